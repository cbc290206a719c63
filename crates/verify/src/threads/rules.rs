//! Threading rules as Boolean formulas.

use super::code::Code;
use super::fields::Step;
use super::paths::{self, Path};
use threadcheck_contracts::{
    Builtin, Contract, Lock, LockKind, Mode, Question, Root, Target, Test,
};
use threadcheck_flow::ir::{Dispatch, Symbol};
use threadcheck_flow::jdk::{self, Fact};
use threadcheck_reader::annotation::Value;
use threadcheck_reader::{descriptor, undo};

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Atom {
    EventThread,
    Virtual,
    /// One of the thread's names or numbers is exactly this, so it is no other.
    Exactly(Question, String),
    /// Another predicate that looks at the thread alone.
    OfThread(String),
    Monitor(Path),
    /// A `Lock`, or one side of a `ReadWriteLock`.
    Lock(Path),
    /// This thread is initialising the object or class, which so needs no lock.
    Building(Path),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Rule {
    Is(Atom),
    /// It may look at anything, so only running it tells.
    Opaque,
    Compound(Mode, Vec<Rule>),
}

impl Atom {
    pub(super) fn path(&self) -> Option<&Path> {
        match self {
            Self::Monitor(path) | Self::Lock(path) | Self::Building(path) => Some(path),
            _ => None,
        }
    }

    /// The same about another object.
    pub(super) fn about(&self, path: Path) -> Self {
        match self {
            Self::Monitor(_) => Self::Monitor(path),
            Self::Lock(_) => Self::Lock(path),
            Self::Building(_) => Self::Building(path),
            _ => self.clone(),
        }
    }

    pub(super) fn renamed(&self, rename: impl FnOnce(&Path) -> Path) -> Self {
        self.path().map_or_else(|| self.clone(), |path| self.about(rename(path)))
    }

    pub(super) fn is_name(&self) -> bool {
        matches!(self, Self::Exactly(..) | Self::OfThread(_))
    }

    pub(super) fn is_named(&self) -> bool {
        self.path().is_none_or(|path| path.root != paths::Root::Unknown)
    }
}

/// What a contract is about. Its rule names objects as the called method does.
#[derive(Clone, Copy)]
pub(super) struct Subject {
    /// Whether `self` is the first parameter.
    pub(super) has_self: bool,
    /// The parameter that is the first of `args`.
    pub(super) first_argument: usize,
    /// Whether `self` is sure to be a Swing component.
    pub(super) is_swing: bool,
    /// Whether it is a write of a field, for which a read lock does not do.
    pub(super) is_write: bool,
}

impl Code<'_> {
    /// Follows the fields and getters of a lock expression.
    pub(super) fn along(&self, mut path: Path, steps: &[Target]) -> Option<Path> {
        for step in steps {
            let [owner, name, descriptor] =
                [&step.owner, &step.name, &step.descriptor].map(|text| self.world.id(text));
            let symbol = Symbol { owner, name, descriptor };
            path = if !step.is_method() {
                let field = self.step(symbol);
                // The field for an enclosing instance may be one that only rewriting adds.
                let is_fixed = self.field(field).is_stable || step.name == undo::OUTER;
                is_fixed.then(|| path.with(&self.canonical(field)))?
            } else if self.has_fact(symbol, Fact::GivesReadSide) {
                path.with(&[Step::READ])
            } else if self.has_fact(symbol, Fact::GivesWriteSide) {
                path.with(&[Step::WRITE])
            } else if self.has_fact(symbol, Fact::TestsLock) {
                path
            } else {
                let result = self.result(self.callees_of(symbol, Dispatch::Virtual).exact()?)?;
                if result.root == paths::Root::Static { result } else { path.with(&result.steps) }
            };
        }
        Some(path)
    }
}

impl Rule {
    pub(super) fn literal(atom: Atom, holds: bool) -> Self {
        Self::Is(atom).negated(!holds)
    }

    pub(super) fn constant(holds: bool) -> Self {
        Self::Compound(if holds { Mode::And } else { Mode::Or }, Vec::new())
    }

    fn negated(self, is_negated: bool) -> Self {
        if is_negated { Self::Compound(Mode::Not, vec![self]) } else { self }
    }

    pub(super) fn of(code: &Code<'_>, contract: &Contract, subject: Subject) -> Self {
        let call = match &contract.test {
            Test::Compound(mode, operands) => {
                let parts =
                    operands.iter().map(|operand| Self::of(code, &operand.contract, subject));
                return Self::Compound(*mode, parts.collect());
            }
            Test::Lock(lock) => {
                return Self::of_lock(code, lock, subject)
                    .map_or(Self::Opaque, |rule| rule.negated(lock.negated));
            }
            Test::Formula(_) => return Self::Opaque,
            Test::Call(call) => call,
        };
        let Some(Builtin { question, answer }) = call.builtin else { return Self::Opaque };
        let event_thread = Self::Is(Atom::EventThread);
        let of_thread = |what: String| Self::Is(Atom::OfThread(what));
        let rule = match (question, &call.values[..]) {
            (Question::AnyThread, _) => Self::Compound(Mode::And, Vec::new()),
            (Question::EventThread, _) => event_thread,
            (Question::EventThreadIfSwing, _) if subject.is_swing => event_thread,
            (Question::EventThreadIfSwing | Question::EventThreadAfterRealized, _) => {
                Self::Compound(Mode::Or, vec![event_thread, Self::Opaque])
            }
            (Question::UiThread, _) => {
                Self::Compound(Mode::Or, vec![event_thread, of_thread("another toolkit's".into())])
            }
            (Question::VirtualThread, _) => Self::Is(Atom::Virtual),
            (
                Question::Name | Question::GroupName,
                [Value::String(text), Value::Boolean(false)],
            ) => Self::Is(Atom::Exactly(question, text.clone())),
            (Question::Id, [id]) => Self::Is(Atom::Exactly(question, format!("{id:?}"))),
            (Question::FutureIsDone | Question::IsNonBlocking | Question::Confined, _) => {
                return Self::Opaque;
            }
            (
                Question::Name
                | Question::GroupName
                | Question::Id
                | Question::JavaFxThread
                | Question::AndroidMainThread,
                values,
            ) => of_thread(format!("{question:?} {values:?}")),
        };
        rule.negated(!answer)
    }

    fn of_lock(code: &Code<'_>, lock: &Lock, subject: Subject) -> Option<Self> {
        let start = match &lock.root {
            Root::This | Root::Itself => subject.has_self.then(|| Path::parameter(0))?,
            Root::Argument(at) => Path::parameter(subject.first_argument + at),
            Root::Class(class) => {
                code.class_path(code.world.id(descriptor::class_of(&class.descriptor)?))
            }
            Root::Static => Path::new(paths::Root::Static),
        };
        let path = code.along(start, &lock.steps)?;
        let [read, write] = [Step::READ, Step::WRITE].map(|side| Atom::Lock(path.with(&[side])));
        let is_known_test = |step: &Target| {
            jdk::facts(code.world.program, &step.owner, &step.name, &step.descriptor)
                .has(Fact::TestsLock)
        };
        let any = match lock.kind {
            // Holding a lock that has no owner shows that it is held, but not the other way round.
            _ if !lock.has_owner && (lock.negated || !lock.is_guard) => return None,
            LockKind::Monitor => vec![Atom::Monitor(path)],
            LockKind::Exclusive => vec![write, Atom::Lock(path)],
            LockKind::Read => vec![read],
            LockKind::ReadWrite if subject.is_write => vec![write],
            LockKind::Either | LockKind::ReadWrite => vec![write, read],
            LockKind::MonitorOrLock => {
                vec![Atom::Monitor(path.clone()), Atom::Lock(path), write, read]
            }
            LockKind::Asked if lock.steps.last().is_some_and(is_known_test) => {
                vec![Atom::Lock(path)]
            }
            LockKind::Asked | LockKind::Permits(_) => return None,
        };
        Some(Self::Compound(Mode::Or, any.into_iter().map(Self::Is).collect()))
    }

    pub(super) fn atoms(&self) -> Vec<&Atom> {
        match self {
            Self::Is(atom) => vec![atom],
            Self::Opaque => Vec::new(),
            Self::Compound(_, parts) => parts.iter().flat_map(Self::atoms).collect(),
        }
    }

    pub(super) fn has_opaque_part(&self) -> bool {
        match self {
            Self::Compound(_, parts) => parts.iter().any(Self::has_opaque_part),
            _ => *self == Self::Opaque,
        }
    }

    /// Puts a rule in the place of each atom.
    pub(super) fn substituted(&self, by: &mut dyn FnMut(&Atom) -> Self) -> Self {
        match self {
            Self::Is(atom) => by(atom),
            Self::Opaque => Self::Opaque,
            Self::Compound(mode, parts) => {
                Self::Compound(*mode, parts.iter().map(|part| part.substituted(by)).collect())
            }
        }
    }

    /// An atom that has no new name becomes opaque.
    pub(super) fn renamed(&self, rename: impl Fn(&Atom) -> Option<Atom>) -> Self {
        self.substituted(&mut |atom| {
            rename(atom).filter(Atom::is_named).map_or(Self::Opaque, Self::Is)
        })
    }

    /// Its value where the atoms' values alone settle it.
    pub(super) fn evaluate(&self, value_of: &dyn Fn(&Atom) -> Option<bool>) -> Option<bool> {
        let (mode, parts) = match self {
            Self::Is(atom) => return value_of(atom),
            Self::Opaque => return None,
            Self::Compound(mode, parts) => (mode, parts),
        };
        let mut values: Vec<_> = parts.iter().map(|part| part.evaluate(value_of)).collect();
        if *mode == Mode::Implies {
            values[0] = values[0].map(|premise| !premise);
        }
        let is_settled = !values.contains(&None);
        let trues = values.iter().filter(|&&value| value == Some(true)).count();
        match mode {
            Mode::Or | Mode::Implies => (trues > 0 || is_settled).then_some(trues > 0),
            Mode::Not => (trues > 0 || is_settled).then_some(trues == 0),
            Mode::And if values.contains(&Some(false)) => Some(false),
            Mode::And => is_settled.then_some(true),
            Mode::Xor => (trues > 1 || is_settled).then_some(trues == 1),
        }
    }

    /// Whether taking one more lock cannot make it false, or with `false` cannot make it true.
    pub(super) fn is_monotone(&self, is_plain: bool) -> bool {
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
