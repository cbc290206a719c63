//! Which ways a path can take at a branch.

use super::Search;
use super::state::{Key, State};
use super::symbols::{Range, Symbol, Term, Trust};
use crate::threads::code::Id;
use threadcheck_flow::ir::{Comparison, Op, Type, Value};

/// A path compares at most this many pairs of symbols.
const MOST_COMPARISONS: usize = 64;

fn mirrored(comparison: Comparison) -> Comparison {
    match comparison {
        Comparison::Less => Comparison::Greater,
        Comparison::Greater => Comparison::Less,
        Comparison::LessOrEqual => Comparison::GreaterOrEqual,
        Comparison::GreaterOrEqual => Comparison::LessOrEqual,
        equality => equality,
    }
}

/// Whether a condition can hold.
#[derive(PartialEq)]
pub(super) enum Answer {
    /// The state now has it.
    Yes,
    No,
    /// It depends on a value that is fixed and not known.
    InDoubt,
}

impl Search<'_> {
    pub(super) fn range(&self, state: &State, term: Term) -> Range {
        match (term, self.symbols.get(term)) {
            (Term::Number(number), _) => Range::between(number, number),
            (_, symbol) => state
                .ranges
                .get(&term)
                .or(symbol.map(|own| &own.range))
                .cloned()
                .unwrap_or_else(Range::object),
        }
    }

    /// Narrows the state to where `left` compares so with `right`.
    pub(super) fn assume(
        &mut self,
        state: &mut State,
        left: Term,
        comparison: Comparison,
        right: Term,
    ) -> Answer {
        let with = match (left, right) {
            (_, Term::Number(number)) => number,
            (Term::Number(_), _) => return self.assume(state, right, mirrored(comparison), left),
            _ if left == right => {
                return self.assume(state, Term::Number(0), comparison, Term::Number(0));
            }
            _ if left > right => return self.assume(state, right, mirrored(comparison), left),
            _ => {
                let trust = self.symbols.derived(&[left, right]);
                let symbol = Symbol::new(trust, Range::between(-1, 1));
                let sign = self.fixed(state, Key::Sign(left, right), symbol);
                if !state.comparisons.contains(&[left, right, sign]) {
                    if self.have_common_source(left, right)
                        || state.comparisons.len() == MOST_COMPARISONS
                    {
                        return Answer::InDoubt;
                    }
                    state.comparisons.push([left, right, sign]);
                }
                return self.assume(state, sign, comparison, Term::Number(0));
            }
        };
        if let Some((left, right)) =
            self.symbols.get(left).and_then(|symbol| symbol.sign_of).filter(|_| with == 0)
        {
            return self.assume(state, left, comparison, right);
        }
        let range = self.range(state, left);
        let Some(narrowed) = range.narrowed(comparison, with) else { return Answer::No };
        if narrowed != range {
            match self.symbols.get(left).map(|symbol| symbol.trust) {
                Some(Trust::Chosen) => {}
                Some(Trust::Varying) => state.is_presumed = true,
                _ => return Answer::InDoubt,
            }
            // Two tests of one number, through different computations, may exclude each other.
            for source in self.symbols.sources(left) {
                if state.tested_as.get(&source).is_some_and(|&tested| tested != left) {
                    return Answer::InDoubt;
                }
                state.tested_as.insert_mut(source, left);
            }
            state.ranges.insert_mut(left, narrowed);
        }
        let is_met = |&comparison: &[Term; 3]| self.can_compare(state, comparison);
        if state.comparisons.iter().filter(|own| own.contains(&left)).all(is_met) {
            Answer::Yes
        } else {
            Answer::No
        }
    }

    fn have_common_source(&self, one: Term, other: Term) -> bool {
        let sources = self.symbols.sources(one);
        self.symbols.sources(other).iter().any(|source| sources.contains(source))
    }

    /// Whether the bounds of two numbers allow a sign that their difference can still have.
    fn can_compare(&self, state: &State, [left, right, sign]: [Term; 3]) -> bool {
        let [(least, most), (other_least, other_most)] =
            [left, right].map(|term| self.range(state, term).bounds());
        let can_be = |comparison| self.range(state, sign).narrowed(comparison, 0).is_some();
        let is_reference = most.max(other_most) <= 1 && least.min(other_least) >= 0;
        is_reference
            || can_be(Comparison::Less) && least < other_most
            || can_be(Comparison::Greater) && most > other_least
            || can_be(Comparison::Equal) && least <= other_most && other_least <= most
    }

    /// The value with this name, which is `symbol` if the path has not had it yet.
    pub(super) fn fixed(&mut self, state: &mut State, key: Key, symbol: Symbol) -> Term {
        state.fixed.get(&key).copied().unwrap_or_else(|| {
            let term = self.symbols.add(symbol);
            state.fixed.insert_mut(key, term);
            term
        })
    }

    /// The same for two references.
    fn assume_identity(
        &mut self,
        state: &mut State,
        left: Term,
        comparison: Comparison,
        right: Term,
    ) -> Answer {
        use super::symbols::Identity;
        let are_symbols =
            left != right && [left, right].iter().all(|term| matches!(term, Term::Symbol(_)));
        let is_chosen = |term| self.symbols.identity(term) == Identity::Chosen;
        let is_new = |term| self.symbols.identity(term) == Identity::New;
        if are_symbols
            && (!is_chosen(left) && !is_chosen(right) || is_new(left) || is_new(right))
            && self.symbols.can_differ(self.analysis.code, left, right)
        {
            return if comparison == Comparison::Equal { Answer::No } else { Answer::Yes };
        }
        let is_settled = |term: Term| {
            let is_same = |&[one, other, sign]: &[Term; 3]| {
                [one, other].contains(&term)
                    && [one, other] != [left.min(right), left.max(right)]
                    && self.range(state, sign).only() == Some(0)
            };
            state.tested_as.get(&term).is_some_and(|&tested| tested != term)
                || state.comparisons.iter().any(is_same)
        };
        if are_symbols && (is_settled(left) || is_settled(right)) {
            return Answer::InDoubt;
        }
        state.has_aliases |= are_symbols && comparison == Comparison::Equal;
        self.assume(state, left, comparison, right)
    }

    pub(super) fn branch(&mut self, state: State, op: &Op) {
        let mut ways = Vec::new();
        match *op {
            Op::Branch { comparison, left, right, target } => {
                let is_reference = left.type_of() == Type::Reference;
                let [left, right] =
                    [left, right.unwrap_or(Value::Null)].map(|value| self.term(&state, value));
                for (comparison, next) in
                    [(comparison, target), (comparison.opposite(), state.frame.at + 1)]
                {
                    let mut state = state.clone();
                    let assume = if is_reference { Self::assume_identity } else { Self::assume };
                    ways.push((assume(self, &mut state, left, comparison, right), state, next));
                }
            }
            Op::Switch { value, ref cases, default } => {
                let (value, mut rest) = (self.term(&state, value), state.clone());
                let mut has_rest = Answer::Yes;
                for &(key, target) in cases {
                    let (key, mut case) = (Term::Number(key.into()), state.clone());
                    ways.push((
                        self.assume(&mut case, value, Comparison::Equal, key),
                        case,
                        target,
                    ));
                    if has_rest == Answer::Yes {
                        has_rest = self.assume(&mut rest, value, Comparison::NotEqual, key);
                    }
                }
                ways.insert(0, (has_rest, rest, default));
            }
            _ => {}
        }
        if ways.iter().any(|(answer, ..)| *answer == Answer::InDoubt) {
            return self.step_over(state);
        }
        for (_, state, next) in ways.into_iter().filter(|(answer, ..)| *answer == Answer::Yes) {
            let state = self.jump(state, next);
            self.pending.extend(state);
        }
    }

    /// Goes on where the ways of a branch meet again, if they all get there with the same locks.
    pub(super) fn step_over(&mut self, mut state: State) {
        let Some(skipped) = self.region(state.frame.method, state.frame.at) else {
            return self.abandon(state);
        };
        let body = self.analysis.code.methods[state.frame.method].body();
        for at in skipped.clone() {
            match body.statements[at].op {
                Op::Store { slot, .. } | Op::Increment { slot, .. } => {
                    state.frame.slots[slot] = self.symbols.fresh(Trust::Fixed, "J")
                }
                Op::Call(_)
                | Op::Field { is_write: true, .. }
                | Op::Static { is_write: true, .. } => self.unsettle(&mut state),
                _ => {}
            }
            for &(_, to) in body.moves(at, skipped.end) {
                state.frame.values.remove(&to);
            }
        }
        state.frame.at = skipped.end;
        self.pending.push(state);
    }

    /// After code that may or may not have run, the fields that the path has seen are in doubt.
    pub(super) fn unsettle(&mut self, state: &mut State) {
        for (.., value) in &mut state.fields {
            let trust = self.symbols.derived(&[*value]);
            *value = self.symbols.fresh(trust, "J");
        }
    }

    /// The statements up to where the ways of a branch meet, if no path can end or use a lock in them.
    fn region(&self, id: Id, branch: usize) -> Option<std::ops::Range<usize>> {
        let method = &self.analysis.code.methods[id];
        let (body, mut region) = (method.body(), branch..branch + 1);
        loop {
            let before = region.clone();
            for at in before.clone() {
                let is_safe = match &body.statements.get(at)?.op {
                    Op::Return(_) | Op::Throw(_) | Op::Monitor { .. } | Op::Subroutine => false,
                    Op::Call(call) => self.is_sure_to_return(call),
                    _ => true,
                };
                // A loop without a test of its own may never end.
                let mut next =
                    body.edges(at).filter(|(_, is_handler)| !is_handler).map(|(next, _)| next);
                next.try_for_each(|next| {
                    region = region.start.min(next)..region.end.max(next);
                    (next != at).then_some(())
                })?;
                if !is_safe {
                    return None;
                }
            }
            if region == before {
                return Some(region);
            }
        }
    }
}
