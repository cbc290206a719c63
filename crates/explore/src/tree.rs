//! The part of the tree of choices that no JVM is searching: its open branches, and the paths to them.
//!
//! A job is one open branch. The JVM returns the path at which it stopped, with the branches that it wants but has not
//! tried, also above its own. A branch sleeps on the siblings that were handed out before it, whether or not those are
//! finished (Lång and Sagonas, ATVA 2020). So the JVMs together try what one would.
//!
//! On the wire a choice is its fingerprint, the position of the chosen alternative, and then the thread and the marks of
//! each alternative. `Tree.java` is the other end.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

const ASLEEP: i32 = 1;
const WANTED: i32 = 2;
const DONE: i32 = 4;

/// A choice, and the position of one of its alternatives.
pub(crate) type Branch = (usize, usize);

#[derive(Clone, Copy)]
enum State {
    Unwanted,
    Asleep,
    Open,
    /// With its place in the order in which the alternatives were handed out.
    Started(usize),
}

struct Choice {
    parent: Option<Branch>,
    depth: usize,
    fingerprint: i32,
    /// Each with its thread.
    alternatives: Vec<(i32, State)>,
}

#[derive(Default)]
pub(crate) struct Tree {
    choices: Vec<Choice>,
    /// The highest come first, as they hold the most work.
    open: BinaryHeap<Reverse<(usize, Branch)>>,
    has_begun: bool,
}

/// A subtree to search.
pub(crate) struct Subtree {
    /// `None` for the whole tree.
    pub(crate) root: Option<Branch>,
    pub(crate) prefix: Vec<Vec<i32>>,
}

impl Tree {
    pub(crate) fn has_open_branch(&self) -> bool {
        !self.has_begun || !self.open.is_empty()
    }

    pub(crate) fn take(&mut self) -> Option<Subtree> {
        if !std::mem::replace(&mut self.has_begun, true) {
            return Some(self.subtree(None));
        }
        let Reverse((_, (choice, position))) = self.open.pop()?;
        let alternatives = &mut self.choices[choice].alternatives;
        let started =
            alternatives.iter().filter(|(_, state)| matches!(state, State::Started(_))).count();
        alternatives[position].1 = State::Started(started + 1);
        Some(self.subtree(Some((choice, position))))
    }

    /// The branches from this one up to the top.
    fn ancestry(&self, branch: Option<Branch>) -> impl Iterator<Item = Branch> {
        std::iter::successors(branch, |&(choice, _)| self.choices[choice].parent)
    }

    pub(crate) fn subtree(&self, root: Option<Branch>) -> Subtree {
        let encode = |(choice, chosen): Branch| {
            let Choice { fingerprint, alternatives, .. } = &self.choices[choice];
            let mut numbers = vec![*fingerprint, i32::try_from(chosen).unwrap_or(i32::MAX)];
            for &(thread, state) in alternatives {
                let marks = match (state, alternatives[chosen].1) {
                    (State::Unwanted, _) => 0,
                    (State::Asleep, _) => ASLEEP,
                    (State::Started(order), State::Started(own)) if order < own => WANTED | DONE,
                    _ => WANTED,
                };
                numbers.extend([thread, marks]);
            }
            numbers
        };
        let mut prefix = Vec::from_iter(self.ancestry(root).map(encode));
        prefix.reverse();
        Subtree { root, prefix }
    }

    /// Takes the path at which the search of a subtree has stopped. Its last choice has not been tried.
    pub(crate) fn merge(&mut self, root: Option<Branch>, path: &[Vec<i32>]) {
        let mut above = Vec::from_iter(self.ancestry(root));
        above.reverse();
        for (&(choice, _), numbers) in above.iter().zip(path) {
            for (position, (_, marks)) in alternatives(numbers).enumerate() {
                let Choice { depth, alternatives, .. } = &mut self.choices[choice];
                if let Some((_, state @ State::Unwanted)) =
                    alternatives.get_mut(position).filter(|_| marks == WANTED)
                {
                    *state = State::Open;
                    self.open.push(Reverse((*depth, (choice, position))));
                }
            }
        }
        let mut parent = root;
        for (depth, numbers) in path.iter().enumerate().skip(above.len()) {
            let &[fingerprint, chosen, ..] = &numbers[..] else { return };
            let (choice, chosen) = (self.choices.len(), chosen.unsigned_abs() as usize);
            let mut all = Vec::new();
            for (position, (thread, marks)) in alternatives(numbers).enumerate() {
                let state = match marks {
                    _ if marks & ASLEEP != 0 => State::Asleep,
                    _ if marks & DONE != 0 => State::Started(0),
                    _ if position == chosen && depth + 1 < path.len() => State::Started(1),
                    WANTED => State::Open,
                    _ => State::Unwanted,
                };
                if matches!(state, State::Open) {
                    self.open.push(Reverse((depth, (choice, position))));
                }
                all.push((thread, state));
            }
            self.choices.push(Choice { parent, depth, fingerprint, alternatives: all });
            parent = Some((choice, chosen));
        }
    }
}

fn alternatives(numbers: &[i32]) -> impl Iterator<Item = (i32, i32)> {
    numbers.as_chunks::<2>().0.iter().skip(1).map(|&[thread, marks]| (thread, marks))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_branch_sleeps_only_on_those_that_were_handed_out_before_it() {
        let mut tree = Tree::default();
        assert!(tree.take().unwrap().prefix.is_empty());
        tree.merge(
            None,
            &[vec![7, 0, 1, WANTED, 2, WANTED, 3, 0], vec![8, 1, 1, WANTED | DONE, 2, WANTED]],
        );
        let high = tree.take().unwrap();
        assert_eq!(high.prefix, [[7, 1, 1, WANTED | DONE, 2, WANTED, 3, 0]]);
        let low = tree.take().unwrap();
        assert_eq!(low.prefix[0], [7, 0, 1, WANTED, 2, WANTED, 3, 0]);
        assert!(!tree.has_open_branch());

        // Both jobs want the third thread at the top, which is then tried once.
        tree.merge(high.root, &[vec![7, 1, 1, WANTED | DONE, 2, WANTED, 3, WANTED]]);
        tree.merge(low.root, &[vec![7, 0, 1, WANTED, 2, WANTED, 3, WANTED], low.prefix[1].clone()]);
        assert_eq!(
            tree.take().unwrap().prefix,
            [[7, 2, 1, WANTED | DONE, 2, WANTED | DONE, 3, WANTED]]
        );
        assert!(tree.take().is_none());
    }
}
