//! The values on a path: numbers that are known, and symbols for all else.

use crate::threads::code::{Code, Kind};
use crate::threads::fields::Step;
use threadcheck_flow::ir::Comparison;

/// Null is the number 0, and any other reference counts as 1 when it is compared with a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Term {
    Number(i64),
    Symbol(usize),
}

pub(super) const NULL: Term = Term::Number(0);

/// How sure it is that a symbol can have each value of its range.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Trust {
    /// It has one value, and which is not known. No path may depend on it.
    Fixed,
    /// It depends on input, or on state that changes, in a way that is not followed.
    Varying,
    /// The caller of the entry chooses it.
    Chosen,
}

/// What tells an object from others.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Identity {
    /// It was made on the path.
    New,
    /// The caller of the entry can choose one that is no other.
    Chosen,
    /// It is what this step leads to from that object.
    At(Term, Step),
    Unknown,
}

/// Disjoint intervals, in order.
#[derive(Clone, PartialEq)]
pub(super) struct Range(Vec<(i64, i64)>);

impl Range {
    pub(super) fn between(low: i64, high: i64) -> Self {
        Self(vec![(low, high)])
    }

    pub(super) fn object() -> Self {
        Self::between(1, 1)
    }

    pub(super) fn of_type(descriptor: &str) -> Self {
        match descriptor {
            "B" => Self::between(i8::MIN.into(), i8::MAX.into()),
            "C" => Self::between(0, u16::MAX.into()),
            "S" => Self::between(i16::MIN.into(), i16::MAX.into()),
            "I" => Self::between(i32::MIN.into(), i32::MAX.into()),
            "J" | "F" | "D" => Self::between(i64::MIN, i64::MAX),
            _ => Self::between(0, 1),
        }
    }

    pub(super) fn of_numbers(mut numbers: Vec<i64>) -> Self {
        numbers.sort_unstable();
        numbers.dedup();
        Self(numbers.into_iter().map(|number| (number, number)).collect())
    }

    /// The least and the greatest.
    pub(super) fn bounds(&self) -> (i64, i64) {
        (self.0[0].0, self.0[self.0.len() - 1].1)
    }

    pub(super) fn only(&self) -> Option<i64> {
        if let [(low, high)] = self.0[..] { (low == high).then_some(low) } else { None }
    }

    /// The part that compares so with a number, unless that is empty.
    pub(super) fn narrowed(&self, comparison: Comparison, with: i64) -> Option<Self> {
        let below = with.checked_sub(1).map(|high| (i64::MIN, high));
        let above = with.checked_add(1).map(|low| (low, i64::MAX));
        let allowed = match comparison {
            Comparison::Equal => [Some((with, with)), None],
            Comparison::NotEqual => [below, above],
            Comparison::Less => [below, None],
            Comparison::LessOrEqual => [Some((i64::MIN, with)), None],
            Comparison::Greater => [above, None],
            Comparison::GreaterOrEqual => [Some((with, i64::MAX)), None],
        };
        let mut parts = Vec::new();
        for &(low, high) in &self.0 {
            let common = allowed.iter().flatten().map(|&(from, to)| (low.max(from), high.min(to)));
            parts.extend(common.filter(|(low, high)| low <= high));
        }
        (!parts.is_empty()).then_some(Self(parts))
    }
}

#[derive(Clone)]
pub(super) struct Symbol {
    pub(super) trust: Trust,
    /// Before any branch has narrowed it.
    pub(super) range: Range,
    pub(super) identity: Identity,
    pub(super) kind: Option<Kind>,
    /// For the result of comparing two `long`s, those.
    pub(super) sign_of: Option<(Term, Term)>,
    /// For a number that is computed in a way that is not followed, the symbols that it depends on.
    pub(super) sources: Vec<Term>,
    /// Whether code other than the JDK's has made it. As an executor, it may then run tasks at once.
    pub(super) is_custom: bool,
}

impl Symbol {
    pub(super) fn new(trust: Trust, range: Range) -> Self {
        Self {
            trust,
            range,
            identity: Identity::Unknown,
            kind: None,
            sign_of: None,
            sources: Vec::new(),
            is_custom: false,
        }
    }
}

#[derive(Default)]
pub(super) struct Symbols(Vec<Symbol>);

impl Symbols {
    pub(super) fn add(&mut self, symbol: Symbol) -> Term {
        self.0.push(symbol);
        Term::Symbol(self.0.len() - 1)
    }

    pub(super) fn fresh(&mut self, trust: Trust, descriptor: &str) -> Term {
        self.add(Symbol::new(trust, Range::of_type(descriptor)))
    }

    pub(super) fn get(&self, term: Term) -> Option<&Symbol> {
        if let Term::Symbol(number) = term { self.0.get(number) } else { None }
    }

    pub(super) fn kind(&self, term: Term) -> Option<Kind> {
        self.get(term)?.kind
    }

    pub(super) fn identity(&self, term: Term) -> Identity {
        self.get(term).map_or(Identity::Unknown, |symbol| symbol.identity)
    }

    /// That of a value which is computed from these in a way that is not followed.
    pub(super) fn derived(&self, operands: &[Term]) -> Trust {
        let varies =
            |&term: &Term| self.get(term).is_some_and(|symbol| symbol.trust > Trust::Fixed);
        if operands.iter().any(varies) { Trust::Varying } else { Trust::Fixed }
    }

    /// Whether an object was there before another was made.
    fn is_older(&self, object: Term, new: Term) -> bool {
        match self.identity(object) {
            Identity::At(holder, _) => self.is_older(holder, new),
            Identity::New => false,
            Identity::Chosen | Identity::Unknown => object < new,
        }
    }

    /// The symbols that a number is computed from, or else itself.
    pub(super) fn sources(&self, term: Term) -> Vec<Term> {
        match self.get(term) {
            Some(symbol) if symbol.sources.is_empty() => vec![term],
            Some(symbol) => symbol.sources.clone(),
            None => Vec::new(),
        }
    }

    /// Whether there is a run along the path in which these are two objects.
    pub(super) fn can_differ(&self, code: &Code<'_>, one: Term, other: Term) -> bool {
        let (older, newer) = (one.min(other), one.max(other));
        match (self.identity(older), self.identity(newer)) {
            _ if one == other => false,
            (_, Identity::New) => true,
            (Identity::At(holder, step), Identity::At(other_holder, other_step))
                if step.is_side() && other_step.is_side() =>
            {
                step != other_step || self.can_differ(code, holder, other_holder)
            }
            (_, Identity::At(pair, step)) if step.is_side() => {
                pair == older || self.can_differ(code, pair, older)
            }
            (Identity::At(pair, step), _) if step.is_side() => self.can_differ(code, pair, newer),
            (Identity::At(holder, step), Identity::At(other_holder, other_step)) => {
                [step, other_step].iter().all(|&step| code.field(step).is_unique)
                    && (step != other_step || self.can_differ(code, holder, other_holder))
            }
            (Identity::At(_, step), Identity::Chosen)
            | (Identity::Chosen, Identity::At(_, step)) => code.field(step).is_unique,
            (Identity::New, Identity::At(holder, _)) => self.is_older(holder, older),
            (Identity::Unknown, Identity::At(holder, step)) => {
                holder == older && code.field(step).is_unique
            }
            (Identity::Chosen | Identity::New, Identity::Chosen) => true,
            _ => false,
        }
    }
}
