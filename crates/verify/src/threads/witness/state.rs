//! How things stand on one path.

use super::symbols::{Range, Term};
use crate::threads::code::Id;
use crate::threads::fields::Step;
use crate::threads::knowledge::Knowledge;
use rpds::HashTrieMap;
use rustc_hash::FxHashMap;
use threadcheck_flow::ir::Value;
use threadcheck_reader::NameId;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Hold {
    Monitor,
    Lock,
    Building,
}

/// Names a value that does not change.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Key {
    /// A stable field. Null has the static ones.
    Field(Term, Step),
    /// Whether the first is less than, equal to or greater than the second.
    Sign(Term, Term),
    /// The result of an operation without effects, by a hash of the operation.
    Result(u64, Vec<Term>),
    /// What a new thread was given to run.
    Task(Term),
}

/// One call of a method.
#[derive(Clone, Default)]
pub(super) struct Frame {
    pub(super) method: Id,
    pub(super) at: usize,
    pub(super) slots: Vec<Term>,
    pub(super) values: FxHashMap<Value, Term>,
    /// The number of the frame that waits for this one, or that has handed it off.
    pub(super) caller: Option<usize>,
    /// Why it runs, if nothing waits for it.
    pub(super) start: Option<&'static str>,
    /// How many frames lead here.
    pub(super) depth: usize,
    /// Tells this call from all others.
    pub(super) call: usize,
    /// The nearest call that was followed for its sites, as opposed to its effects, and how far it is.
    pub(super) aim: (usize, usize),
    /// What it holds for as long as it runs.
    pub(super) holds: Vec<(Hold, Term)>,
    /// Whether it may break rules, or was called against its own.
    pub(super) is_excused: bool,
    /// Whether a caller holds a lock on some paths to its call, and not on others.
    pub(super) is_conditionally_locked: bool,
}

#[derive(Clone, Default)]
pub(super) struct State {
    pub(super) frame: Frame,
    pub(super) fixed: HashTrieMap<Key, Term>,
    /// What branches have left of the ranges of symbols.
    pub(super) ranges: HashTrieMap<Term, Range>,
    /// For a symbol, the one value through which branches have tested it.
    pub(super) tested_as: HashTrieMap<Term, Term>,
    /// Pairs of numbers that branches have compared, each with the sign of its difference.
    pub(super) comparisons: Vec<[Term; 3]>,
    /// A class that an object is of, where the code declares one.
    pub(super) classes: HashTrieMap<Term, NameId>,
    /// The fields that can change, as last seen.
    pub(super) fields: Vec<(Term, Step, Term)>,
    /// Each with how often.
    pub(super) held: Vec<(Hold, Term, usize)>,
    /// Those of them of which the caller of the entry needs to hold only one.
    pub(super) alternatives: Vec<(Hold, Term)>,
    /// Whether the thread may hold locks that are not among those.
    pub(super) may_hold_more: bool,
    /// The same for `Lock`s alone, as a call cannot leave a monitor held.
    pub(super) may_hold_lock: bool,
    pub(super) thread: Knowledge,
    /// Whether the caller of the entry can choose any thread that fits.
    pub(super) is_thread_chosen: bool,
    /// Whether a branch has depended on a value that varies, and is not chosen.
    pub(super) is_presumed: bool,
    /// Whether a branch has found two symbols to be one object.
    pub(super) has_aliases: bool,
}

impl State {
    pub(super) fn holds(&self, hold: Hold, object: Term) -> bool {
        self.held.iter().any(|&(own, held, _)| (own, held) == (hold, object))
    }

    pub(super) fn take(&mut self, hold: Hold, object: Term) {
        match self.held.iter_mut().find(|(own, held, _)| (*own, *held) == (hold, object)) {
            Some((_, _, count)) => *count += 1,
            None => self.held.push((hold, object, 1)),
        }
    }

    /// `None` if it is not held.
    pub(super) fn release(&mut self, hold: Hold, object: Term) -> Option<()> {
        self.held.iter_mut().find(|(own, held, _)| (*own, *held) == (hold, object))?.2 -= 1;
        self.held.retain(|&(_, _, count)| count > 0);
        if !self.holds(hold, object) && self.alternatives.contains(&(hold, object)) {
            // So this is the one that the caller held.
            for (hold, other) in std::mem::take(&mut self.alternatives) {
                self.release(hold, other);
            }
        }
        Some(())
    }

    /// Whether it is sure to hold no lock.
    pub(super) fn is_bare(&self) -> bool {
        !self.may_hold_more
            && !self.may_hold_lock
            && self.held.iter().all(|held| held.0 == Hold::Building)
    }
}
