//! What a method has done to locks, and learnt of its thread, on every path to a statement.

use super::code::Code;
use super::paths::{Path, Root};
use super::rules::Atom;
use std::collections::{BTreeMap, BTreeSet};
use threadcheck_flow::dataflow::Fact;
use threadcheck_flow::ir::Value;

/// Holds and releases of one lock are counted this far. Counting too few holds is safe, and more
/// releases count as any number.
const MOST_COUNTED: u8 = 6;

/// A summary names at most this many locks of each sort. With more releases, it may release any lock.
const MOST_NAMED: usize = 4;

fn any_lock() -> Atom {
    Atom::Lock(Path::new(Root::Unknown))
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Certain {
    /// The locks that the method has taken, with how often.
    pub(super) held: BTreeMap<Atom, u8>,
    /// The answers of its tests.
    pub(super) tested: BTreeMap<Atom, bool>,
    /// The objects that it has found to be the same, as in `if (node.owner != this) throw`.
    pub(super) same: BTreeSet<[Path; 2]>,
    /// Whether some path has taken a lock that is not among the certain ones.
    pub(super) may_hold_more: bool,
    /// The same without what only some override of a method such as `Runnable.run` may do. No proof
    /// rests on it. It tells where a refutation is in doubt.
    pub(super) holds_at_times: bool,
}

impl Certain {
    /// A lock that has been taken is no longer among the certain ones.
    pub(super) fn lose_track(&mut self) {
        self.may_hold_more = true;
        self.holds_at_times = true;
    }

    fn join(&mut self, other: &Self) {
        self.may_hold_more |= other.may_hold_more;
        self.holds_at_times |= other.holds_at_times;
        if self.held != other.held {
            self.lose_track();
        }
        self.held.retain(|atom, count| {
            *count = other.held.get(atom).map_or(0, |&theirs| theirs.min(*count));
            *count > 0
        });
        self.tested.retain(|atom, answer| other.tested.get(atom) == Some(answer));
        self.same.retain(|pair| other.same.contains(pair));
    }

    fn forget(&mut self, is_stale: impl Fn(&Atom) -> bool) {
        if self.held.keys().any(&is_stale) {
            self.lose_track();
        }
        self.held.retain(|atom, _| !is_stale(atom));
        self.tested.retain(|atom, _| !is_stale(atom));
        self.same.retain(|pair| !pair.iter().any(|path| is_stale(&Atom::Building(path.clone()))));
    }

    /// A lock that is taken may be any of those that were found not to be held.
    fn forget_denials(&mut self) {
        self.tested.retain(|atom, answer| *answer || atom.path().is_none());
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Locks {
    pub(super) certain: Certain,
    /// What is certain as well, if a value is or is not zero, such as the result of `tryLock`.
    implied: BTreeMap<(Value, bool), Certain>,
    /// The locks that it may have released without having taken them, with how often.
    pub(super) released: BTreeMap<Atom, u8>,
}

impl Fact for Locks {
    fn join(&mut self, other: Self) -> bool {
        if *self == other {
            return false;
        }
        let before = self.clone();
        self.certain.join(&other.certain);
        self.implied.retain(|key, certain| {
            other.implied.get(key).map(|theirs| certain.join(theirs)).is_some()
        });
        for (lock, count) in other.released {
            let own = self.released.get(&lock).copied().unwrap_or(0);
            if count > own {
                self.note_released(lock, count - own);
            }
        }
        *self != before
    }
}

impl Locks {
    /// After code that may have done anything.
    pub(super) fn unknown() -> Self {
        let released = [(any_lock(), MOST_COUNTED)].into();
        Self {
            released,
            certain: Certain { may_hold_more: true, ..Certain::default() },
            ..Self::default()
        }
    }

    fn each_case(&mut self, change: impl FnMut(&mut Certain)) {
        self.implied.values_mut().chain([&mut self.certain]).for_each(change);
    }

    pub(super) fn holds(&self, lock: &Atom) -> bool {
        self.certain.held.contains_key(lock)
    }

    pub(super) fn may_hold_any(&self) -> bool {
        self.certain.may_hold_more || !self.certain.held.is_empty()
    }

    /// Whether it holds a lock on some path that the code itself shows.
    pub(super) fn seems_to_hold_any(&self) -> bool {
        self.certain.holds_at_times || !self.certain.held.is_empty()
    }

    /// After code that may have taken any lock.
    pub(super) fn admit_more(&mut self, is_shown_by_code: bool) {
        self.each_case(|case| {
            case.may_hold_more = true;
            case.holds_at_times |= is_shown_by_code;
            case.forget_denials();
        });
    }

    pub(super) fn take(&mut self, lock: &Atom) {
        self.each_case(|case| {
            case.forget_denials();
            if lock.is_named() && case.held.get(lock) != Some(&MOST_COUNTED) {
                *case.held.entry(lock.clone()).or_default() += 1;
            } else {
                case.lose_track();
            }
        });
    }

    fn note_released(&mut self, lock: Atom, count: u8) {
        let is_lock = matches!(lock, Atom::Lock(_));
        if is_lock && self.released.contains_key(&any_lock()) {
            return;
        }
        let count = if lock.is_named() { count } else { MOST_COUNTED };
        let sum = self.released.entry(lock).or_default();
        *sum = MOST_COUNTED.min(*sum + count);
        let locks = self.released.keys().filter(|atom| matches!(atom, Atom::Lock(_)));
        if locks.count() > MOST_NAMED || self.released.contains_key(&any_lock()) {
            self.released.retain(|atom, _| !matches!(atom, Atom::Lock(_)));
            self.released.insert(any_lock(), MOST_COUNTED);
        }
    }

    pub(super) fn release(&mut self, code: &Code<'_>, lock: &Atom) {
        if !self.holds(lock) {
            self.note_released(lock.clone(), 1);
        }
        self.each_case(|case| match case.held.get_mut(lock) {
            Some(count) => {
                *count -= 1;
                case.held.retain(|_, count| *count > 0);
                case.tested.retain(|atom, _| !code.may_be_same(atom, lock));
            }
            None => case.forget(|atom| code.may_be_same(atom, lock)),
        });
    }

    pub(super) fn forget(&mut self, is_stale: impl Fn(&Atom) -> bool) {
        self.each_case(|case| case.forget(&is_stale));
    }

    pub(super) fn learn(&mut self, atom: &Atom, answer: bool) {
        if atom.is_named() {
            self.each_case(|case| _ = case.tested.insert(atom.clone(), answer));
        }
    }

    /// Notes that `case` is how things stand if the value is, or is not, other than zero.
    pub(super) fn imply(&mut self, value: Value, is_true: bool, case: Self) {
        if case.certain != self.certain {
            self.implied.insert((value, is_true), case.certain);
        }
    }

    /// On the side of a branch where the value is, or is not, other than zero.
    pub(super) fn assume(&mut self, value: Value, is_true: bool) {
        let Some(case) = self.implied.get(&(value, is_true)) else { return };
        for (lock, &count) in &case.held {
            let own = self.certain.held.entry(lock.clone()).or_default();
            *own = count.max(*own);
        }
        self.certain.tested.extend(case.tested.clone());
        self.certain.may_hold_more &= case.may_hold_more;
        self.certain.holds_at_times &= case.holds_at_times;
    }

    /// Does what a callee has done. `rename` gives this method's name for a path of the callee's.
    pub(super) fn apply(&mut self, code: &Code<'_>, callee: &Self, rename: &dyn Fn(&Path) -> Path) {
        for (lock, &count) in &callee.released {
            let lock = lock.renamed(rename);
            let count = if lock.is_named() { count } else { 1 };
            (0..count).for_each(|_| self.release(code, &lock));
        }
        for (lock, &count) in &callee.certain.held {
            let lock = lock.renamed(rename);
            (0..count).for_each(|_| self.take(&lock));
        }
        if callee.certain.may_hold_more {
            self.admit_more(callee.certain.holds_at_times);
        }
        for (atom, &answer) in &callee.certain.tested {
            self.learn(&atom.renamed(rename), answer);
        }
    }

    /// The part that outlasts the method. The JVM lets no method keep a monitor, or release its caller's.
    pub(super) fn on_exit(&self) -> Self {
        let is_lock = |atom: &Atom| matches!(atom, Atom::Lock(_));
        let is_local =
            |atom: &Atom| atom.path().is_some_and(|path| matches!(path.root, Root::Local(_)));
        let mut exit = Self { certain: self.certain.clone(), ..Self::default() };
        exit.certain.same.clear();
        exit.certain.held.retain(|atom, _| is_lock(atom));
        exit.certain
            .tested
            .retain(|atom, answer| !*answer || is_lock(atom) || self.is_inherited(atom));
        exit.forget(is_local);
        if exit.certain.held.len().max(exit.certain.tested.len()) > MOST_NAMED {
            exit.forget(|atom| atom.path().is_some());
        }
        for (lock, count) in self.released.iter().filter(|(atom, _)| is_lock(atom)) {
            // A recursive method could make its paths longer without end.
            let is_long = lock.path().is_some_and(|path| path.steps.len() > MOST_COUNTED.into());
            let unnamed = |path: &Path| Path {
                root: Root::Unknown,
                steps: path.steps[path.steps.len().saturating_sub(2)..].into(),
            };
            let lock = if is_local(lock) || is_long { lock.renamed(unnamed) } else { lock.clone() };
            exit.note_released(lock, *count);
        }
        exit
    }

    /// Whether a test cannot have found a monitor that the method itself holds.
    fn is_inherited(&self, atom: &Atom) -> bool {
        atom.path().is_none()
            || !self.certain.held.keys().any(|held| matches!(held, Atom::Monitor(_)))
    }
}

impl Code<'_> {
    pub(super) fn may_be_same(&self, one: &Atom, other: &Atom) -> bool {
        match (one, other) {
            (Atom::Lock(one), Atom::Lock(other)) => self.may_alias(one, other),
            (Atom::Monitor(_), Atom::Monitor(_)) => true,
            _ => false,
        }
    }
}
