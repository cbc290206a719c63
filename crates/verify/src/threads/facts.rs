//! Threading rules as Boolean formulas, and what is known of the thread and its locks.

use super::paths::{Origin, Path};
use super::starts::Start;
use std::collections::{BTreeMap, BTreeSet};
use threadcheck_contracts::{Contract, Lock, LockKind, Mode, Root, Test};
use threadcheck_reader::annotation::Value;
use threadcheck_reader::descriptor;

/// A question about more atoms than this is left to run time.
const MOST_ATOMS: usize = 14;

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Atom {
    EventThread,
    Virtual,
    /// One of the thread's names or numbers is exactly this, so it is no other.
    Exactly(&'static str, String),
    /// Another predicate that looks at the thread alone.
    OfThread(String),
    Monitor(Path),
    /// A `Lock`, or one side of a `ReadWriteLock`.
    Lock(Path),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Rule {
    Is(Atom),
    /// It may look at anything, so only running it tells.
    Opaque,
    Compound(Mode, Vec<Rule>),
}

impl Atom {
    fn path(&self) -> Option<&Path> {
        if let Self::Monitor(path) | Self::Lock(path) = self { Some(path) } else { None }
    }

    fn is_name(&self) -> bool {
        matches!(self, Self::Exactly(..) | Self::OfThread(_))
    }
}

impl Rule {
    pub(super) fn literal(atom: Atom, holds: bool) -> Self {
        Self::Is(atom).negated(!holds)
    }

    fn negated(self, is_negated: bool) -> Self {
        if is_negated { Self::Compound(Mode::Not, vec![self]) } else { self }
    }

    /// `this` and `arguments` are what the contract's `self` and `args` stand for. With
    /// `is_swing`, that `self` is sure to be a Swing component.
    pub(super) fn of(
        contract: &Contract,
        this: Option<&Path>,
        arguments: &[Option<Path>],
        is_swing: bool,
    ) -> Self {
        let call = match &contract.test {
            Test::Compound(mode, operands) => {
                return Self::Compound(
                    *mode,
                    operands
                        .iter()
                        .map(|own| Self::of(&own.contract, this, arguments, is_swing))
                        .collect(),
                );
            }
            Test::Lock(lock) => {
                return Self::of_lock(lock, this, arguments)
                    .map_or(Self::Opaque, |rule| rule.negated(lock.negated));
            }
            Test::Call(call) => call,
        };
        let (name, event_thread) = (call.predicate.name.as_str(), Self::Is(Atom::EventThread));
        let ui_thread = || {
            Self::Compound(
                Mode::Or,
                vec![event_thread.clone(), Self::Is(Atom::OfThread("another toolkit's".into()))],
            )
        };
        let rule = match (
            call.predicate.owner.strip_prefix("threadcheck/runtime/"),
            name,
            &call.values[..],
        ) {
            (Some("Swing"), "ifSwing", _) if is_swing => event_thread,
            (Some("Swing"), ..) => Self::Compound(Mode::Or, vec![event_thread, Self::Opaque]),
            (Some("Threads"), "any", _) => Self::Compound(Mode::And, Vec::new()),
            (Some("Threads"), "isEventThread" | "isNotEventThread", _) => event_thread,
            (Some("Threads"), "isUiThread" | "isNotUiThread", _) => ui_thread(),
            (Some("Threads"), "isVirtual" | "isNotVirtual", _) => Self::Is(Atom::Virtual),
            (Some("Threads"), _, [Value::String(text), Value::Boolean(false)]) => Self::Is(
                Atom::Exactly(if name.contains("Group") { "group" } else { "name" }, text.clone()),
            ),
            (Some("Threads"), "hasId", [id]) => Self::Is(Atom::Exactly("id", format!("{id:?}"))),
            (Some("Threads"), _, values) => {
                Self::Is(Atom::OfThread(format!("{} {values:?}", name.replace("lacks", "has"))))
            }
            _ => return Self::Opaque,
        };
        rule.negated(call.negated != (name.starts_with("isNot") || name.starts_with("lacks")))
    }

    fn of_lock(lock: &Lock, this: Option<&Path>, arguments: &[Option<Path>]) -> Option<Self> {
        let mut path = match &lock.root {
            Root::This => this?.clone(),
            Root::Argument(at) => arguments.get(*at)?.clone()?,
            Root::Class(class) => {
                Path::new(Origin::Class(descriptor::class_of(&class.descriptor)?.into()))
            }
            Root::Static => Path::new(Origin::Static),
            Root::Itself => return None,
        };
        let mut is_pair =
            matches!(lock.kind, LockKind::Read | LockKind::Either | LockKind::ReadWrite);
        for step in &lock.steps {
            is_pair = step.descriptor.ends_with("ReadWriteLock;");
            path = match step.is_method() {
                true if matches!(&*step.name, "readLock" | "writeLock") => path.then(&step.name),
                true => return None,
                false => path.then(format!("{}.{}", step.owner, step.name)),
            };
        }
        let side = |name: &str| Self::Is(Atom::Lock(path.clone().then(name)));
        Some(match lock.kind {
            LockKind::Monitor => Self::Is(Atom::Monitor(path)),
            LockKind::Exclusive if is_pair => side("writeLock"),
            LockKind::Exclusive => Self::Is(Atom::Lock(path)),
            LockKind::Read => side("readLock"),
            LockKind::Either | LockKind::ReadWrite => {
                Self::Compound(Mode::Or, vec![side("writeLock"), side("readLock")])
            }
            LockKind::Asked => return None,
        })
    }

    fn atoms<'r>(&'r self, all: &mut BTreeSet<&'r Atom>) {
        match self {
            Self::Is(atom) => _ = all.insert(atom),
            Self::Opaque => {}
            Self::Compound(_, parts) => parts.iter().for_each(|part| part.atoms(all)),
        }
    }

    /// An atom that has no new name becomes opaque.
    fn renamed(&self, rename: &dyn Fn(&Atom) -> Option<Atom>) -> Self {
        match self {
            Self::Is(atom) => rename(atom).map_or(Self::Opaque, Self::Is),
            Self::Opaque => Self::Opaque,
            Self::Compound(mode, parts) => {
                Self::Compound(*mode, parts.iter().map(|part| part.renamed(rename)).collect())
            }
        }
    }

    /// `None` if it depends on what is opaque.
    fn value(&self, holds: &dyn Fn(&Atom) -> bool) -> Option<bool> {
        let (mode, values) = match self {
            Self::Is(atom) => return Some(holds(atom)),
            Self::Opaque => return None,
            Self::Compound(mode, parts) => {
                (mode, Vec::from_iter(parts.iter().map(|part| part.value(holds))))
            }
        };
        let count = |value| values.iter().filter(|&&own| own == value).count();
        let (held, is_exact) = (count(Some(true)), count(None) == 0);
        match mode {
            Mode::Or => (held > 0 || is_exact).then_some(held > 0),
            Mode::Not => (held > 0 || is_exact).then_some(held == 0),
            Mode::And => (count(Some(false)) > 0 || is_exact).then_some(held == values.len()),
            Mode::Xor => (held > 1 || is_exact).then_some(held == 1),
            Mode::Implies
                if values.first() == Some(&Some(false)) || values.get(1) == Some(&Some(true)) =>
            {
                Some(true)
            }
            Mode::Implies => is_exact.then_some(false),
        }
    }
}

/// What a method's own code shows at one statement, on every path to it.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Local {
    /// Locks that it has taken, with how often, and tests that it has made.
    pub(super) held: BTreeMap<Atom, usize>,
    pub(super) tested: BTreeMap<Atom, bool>,
    /// Whether some path has a lock that is not among those.
    pub(super) may_hold_more: bool,
    /// Whether it may have let go of a `Lock` that it had on entry.
    pub(super) has_released: bool,
}

impl Local {
    /// Returns whether that changes it.
    pub(super) fn join(&mut self, other: &Self) -> bool {
        let before = self.clone();
        self.may_hold_more |= other.may_hold_more || self.held != other.held;
        self.has_released |= other.has_released;
        self.held = self
            .held
            .iter()
            .filter_map(|(atom, &count)| Some((atom.clone(), count.min(*other.held.get(atom)?))))
            .collect();
        self.tested.retain(|atom, holds| other.tested.get(atom) == Some(holds));
        *self != before
    }

    pub(super) fn describe(&self) -> String {
        if self.held.is_empty() { "after a test of the thread" } else { "while it holds a lock" }
            .into()
    }
}

#[derive(Clone, Default, PartialEq)]
pub(super) struct Knowledge {
    rules: Vec<Rule>,
    /// Whether the thread is sure to hold no monitor, and no `Lock`.
    holds_none: [bool; 2],
}

impl Knowledge {
    pub(super) fn of(rules: impl Iterator<Item = Rule>, names_can_change: bool) -> Self {
        let rename =
            |atom: &Atom| Some(atom.clone()).filter(|atom| !names_can_change || !atom.is_name());
        Self { rules: rules.map(|rule| rule.renamed(&rename)).collect(), holds_none: [false; 2] }
    }

    pub(super) fn at(start: &Start, names_can_change: bool) -> Self {
        Self { holds_none: [true; 2], ..Self::of(start.facts().into_iter(), names_can_change) }
    }

    pub(super) fn after(&self, local: &Local) -> Self {
        let is_stale = |atom: &Atom| matches!(atom, Atom::Lock(_)) && local.has_released;
        // A lock that is taken may be any of those that were not held.
        let takes = [true, false].map(|is_monitor| {
            local.may_hold_more
                || local.held.keys().any(|atom| matches!(atom, Atom::Monitor(_)) == is_monitor)
        });
        let keeps = |rule: &Rule| {
            let stays = |atom: &Atom| {
                atom.path().is_none()
                    || !takes[usize::from(matches!(atom, Atom::Lock(_)))]
                    || rule.is_monotone(true)
            };
            rule.renamed(&|atom| Some(atom.clone()).filter(|atom| !is_stale(atom) && stays(atom)))
        };
        let own =
            local.held.keys().map(|atom| Rule::Is(atom.clone())).chain(
                local.tested.iter().map(|(atom, &holds)| Rule::literal(atom.clone(), holds)),
            );
        Self {
            rules: self.rules.iter().map(keeps).chain(own).collect(),
            holds_none: [0, 1].map(|kind| self.holds_none[kind] && !takes[kind]),
        }
        .tidied()
    }

    pub(super) fn in_callee(&self, arguments: &[Option<Path>]) -> Self {
        let rename = |atom: &Atom| match atom {
            Atom::Monitor(path) => path.in_callee(arguments).map(Atom::Monitor),
            Atom::Lock(path) => path.in_callee(arguments).map(Atom::Lock),
            other => Some(other.clone()),
        };
        Self { rules: self.rules.iter().map(|rule| rule.renamed(&rename)).collect(), ..*self }
            .tidied()
    }

    fn tidied(mut self) -> Self {
        for rule in std::mem::take(&mut self.rules) {
            let mut atoms = BTreeSet::new();
            rule.atoms(&mut atoms);
            if !atoms.is_empty() && !self.rules.contains(&rule) {
                self.rules.push(rule);
            }
        }
        self
    }

    /// The rule's value in each case that is possible, unless there are too many.
    fn cases(&self, rule: &Rule) -> Option<Vec<Option<bool>>> {
        let mut atoms = BTreeSet::new();
        self.rules.iter().chain([rule]).for_each(|rule| rule.atoms(&mut atoms));
        let atoms = Some(Vec::from_iter(atoms)).filter(|atoms| atoms.len() <= MOST_ATOMS)?;
        let case = |bits: u32| {
            let held =
                || atoms.iter().enumerate().filter(|(at, _)| bits & 1 << at != 0).map(|own| *own.1);
            let clashes = |atom: &Atom| {
                match atom {
                Atom::Exactly(kind, text) => held().any(|other| matches!(other, Atom::Exactly(own, theirs) if own == kind && theirs != text)),
                Atom::Virtual => held().any(|other| *other == Atom::EventThread),
                Atom::Monitor(_) => self.holds_none[0],
                Atom::Lock(_) => self.holds_none[1],
                _ => false,
            }
            };
            let holds = |atom: &Atom| held().any(|other| other == atom);
            (!held().any(clashes)
                && self.rules.iter().all(|known| known.value(&holds) != Some(false)))
            .then(|| rule.value(&holds))
        };
        Some((0..1 << atoms.len()).filter_map(case).collect())
    }

    pub(super) fn is_possible(&self) -> bool {
        self.cases(&Rule::Opaque).is_none_or(|cases| !cases.is_empty())
    }

    pub(super) fn decides(&self, rule: &Rule) -> Option<bool> {
        let cases = self.cases(rule)?;
        (*cases.first()?).filter(|_| cases.iter().all(|case| *case == cases[0]))
    }
}

impl Rule {
    /// Whether taking one more lock cannot make it false, or with `false` cannot make it true.
    fn is_monotone(&self, is_plain: bool) -> bool {
        match self {
            Self::Is(atom) => is_plain || atom.path().is_none(),
            Self::Opaque => true,
            Self::Compound(Mode::Or | Mode::And, parts) => {
                parts.iter().all(|part| part.is_monotone(is_plain))
            }
            Self::Compound(Mode::Not, parts) => {
                parts.iter().all(|part| part.is_monotone(!is_plain))
            }
            Self::Compound(_, parts) => {
                parts.iter().all(|part| part.is_monotone(true) && part.is_monotone(false))
            }
        }
    }
}
