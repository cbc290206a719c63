//! What is known of the thread and its locks at a statement.

use super::cases::Cases;
use super::code::Code;
use super::locks::Locks;
use super::paths::Path;
use super::rules::{Atom, Rule};
use std::collections::BTreeMap;
use threadcheck_contracts::Mode;

#[derive(Clone, Default, PartialEq)]
pub(super) struct Knowledge {
    literals: BTreeMap<Atom, bool>,
    /// Rules that hold, and that are more than a list of literals.
    compounds: Vec<Rule>,
    /// Whether the thread is sure to hold no monitor, and no `Lock`.
    holds_none: [bool; 2],
    /// Whether two literals contradict each other.
    is_absurd: bool,
}

impl Knowledge {
    /// At the very start of a thread.
    pub(super) fn holding_nothing() -> Self {
        Self { holds_none: [true; 2], ..Self::default() }
    }

    pub(super) fn add(&mut self, rule: &Rule) {
        self.add_as(rule, true);
    }

    fn add_as(&mut self, rule: &Rule, holds: bool) {
        match (rule, holds) {
            (Rule::Is(atom), _) => {
                self.is_absurd |= self.value_of(atom) == Some(!holds);
                self.literals.insert(atom.clone(), holds);
            }
            (Rule::Compound(Mode::Not, parts), _) if holds || parts.len() == 1 => {
                parts.iter().for_each(|part| self.add_as(part, !holds))
            }
            (Rule::Compound(mode @ (Mode::And | Mode::Or), parts), _)
                if parts.len() == 1 || holds == (*mode == Mode::And) =>
            {
                parts.iter().for_each(|part| self.add_as(part, holds))
            }
            _ => {
                let rule = if holds {
                    rule.clone()
                } else {
                    Rule::Compound(Mode::Not, vec![rule.clone()])
                };
                let is_void = matches!(&rule, Rule::Compound(Mode::Or, parts) if parts.contains(&Rule::Opaque));
                if !is_void && !rule.atoms().is_empty() && !self.compounds.contains(&rule) {
                    self.compounds.push(rule);
                }
            }
        }
    }

    fn value_of(&self, atom: &Atom) -> Option<bool> {
        match atom {
            Atom::Monitor(_) if self.holds_none[0] => Some(false),
            Atom::Lock(_) if self.holds_none[1] => Some(false),
            _ => self.literals.get(atom).copied(),
        }
    }

    /// Whether it speaks of any lock as held, or of any object as being built.
    pub(super) fn has_lock(&self) -> bool {
        let is_about_lock = |rule: &Rule| rule.atoms().iter().any(|atom| atom.path().is_some());
        self.literals.iter().any(|(atom, &holds)| holds && atom.path().is_some())
            || self.compounds.iter().any(is_about_lock)
    }

    /// `names` gives the atoms that say the same as one that is known. The rest is forgotten.
    pub(super) fn translated(&self, names: impl Fn(&Atom) -> Vec<Atom>) -> Self {
        let mut new =
            Self { holds_none: self.holds_none, is_absurd: self.is_absurd, ..Self::default() };
        for (atom, &holds) in &self.literals {
            new.literals.extend(names(atom).into_iter().map(|atom| (atom, holds)));
        }
        for rule in &self.compounds {
            new.add(&rule.renamed(|atom| names(atom).into_iter().next()));
        }
        new
    }

    /// With each path under the names that `names` gives it.
    pub(super) fn renamed(&self, names: impl Fn(&Path) -> Vec<Path>) -> Self {
        self.translated(|atom| match atom.path() {
            Some(path) => names(path).into_iter().map(|path| atom.about(path)).collect(),
            None => vec![atom.clone()],
        })
    }

    pub(super) fn without(&self, is_stale: impl Fn(&Atom) -> bool) -> Self {
        self.translated(|atom| Vec::from_iter((!is_stale(atom)).then(|| atom.clone())))
    }

    /// After a monitor, a `Lock` or both have been taken, which may be any of those that were not held.
    pub(super) fn after_taking(mut self, takes: [bool; 2]) -> Self {
        let is_taken = |atom: &Atom| match atom {
            Atom::Monitor(_) => takes[0],
            Atom::Lock(_) => takes[1],
            _ => false,
        };
        self.literals.retain(|atom, holds| *holds || !is_taken(atom));
        self.compounds
            .retain(|rule| rule.is_monotone(true) || !rule.atoms().into_iter().any(is_taken));
        self.holds_none = [0, 1].map(|kind| self.holds_none[kind] && !takes[kind]);
        self
    }

    /// At a statement of a method on whose entry this was known.
    pub(super) fn after(&self, code: &Code<'_>, locks: &Locks) -> Self {
        let held = || locks.certain.held.keys();
        let takes = [
            locks.certain.may_hold_more || held().any(|atom| matches!(atom, Atom::Monitor(_))),
            locks.certain.may_hold_more || held().any(|atom| matches!(atom, Atom::Lock(_))),
        ];
        let is_released =
            |atom: &Atom| locks.released.keys().any(|lock| code.may_be_same(atom, lock));
        let mut now = self.without(is_released).after_taking(takes);
        now.literals.extend(held().map(|atom| (atom.clone(), true)));
        for (atom, &answer) in &locks.certain.tested {
            now.add_as(&Rule::Is(atom.clone()), answer);
        }
        for [one, other] in &locks.certain.same {
            let mut copies = Vec::new();
            for (atom, _) in now.literals.iter().filter(|(_, holds)| **holds) {
                for (from, to) in [(one, other), (other, one)] {
                    let steps = atom.path().and_then(|path| path.after(from));
                    copies.extend(steps.map(|steps| (atom.about(to.with(steps)), true)));
                }
            }
            now.literals.extend(copies);
        }
        now
    }

    /// Keeps what the other knows too.
    pub(super) fn intersect(&mut self, other: &Self) {
        self.literals.retain(|atom, holds| other.value_of(atom) == Some(*holds));
        self.compounds.retain(|rule| other.compounds.contains(rule));
        self.holds_none = [0, 1].map(|kind| self.holds_none[kind] && other.holds_none[kind]);
    }

    fn rules(&self) -> Vec<Rule> {
        let literals =
            self.literals.iter().map(|(atom, &holds)| Rule::literal(atom.clone(), holds));
        literals.chain(self.compounds.iter().cloned()).collect()
    }

    pub(super) fn is_possible(&self) -> bool {
        !self.is_absurd
            && (self.compounds.is_empty() || Cases::new(&self.rules(), self.holds_none).exist())
    }

    /// The value that the rule has in every case that is possible.
    pub(super) fn decides(&self, rule: &Rule) -> Option<bool> {
        rule.evaluate(&|atom| self.value_of(atom)).or_else(|| {
            let atoms = rule.atoms();
            let is_plain = |(at, atom): (usize, &&Atom)| {
                !atom.is_name() && **atom != Atom::Virtual && !atoms[..at].contains(atom)
            };
            let needs_search = !self.compounds.is_empty()
                || self.literals.get(&Atom::Virtual) == Some(&true)
                || !atoms.iter().enumerate().all(is_plain);
            needs_search.then(|| Cases::new(&self.rules(), self.holds_none).decide(rule)).flatten()
        })
    }
}
