//! Runs one statement of a path.

use super::Search;
use super::branches::Answer;
use super::state::{Hold, Key, State};
use super::symbols::{NULL, Range, Symbol, Term, Trust};
use crate::threads::code::Kind;
use rustc_hash::FxBuildHasher;
use std::hash::{BuildHasher, Hash};
use threadcheck_flow::ir::{Arithmetic, Comparison, Number, Op, Type, Value};
use threadcheck_reader::{NameId, descriptor};

/// JVMS 6.5, for operands that are known. `None` for a division by zero.
#[expect(clippy::cast_possible_truncation, reason = "an `int` is the low half")]
fn compute(operator: Arithmetic, of: Type, left: i64, right: i64) -> Option<i64> {
    let is_int = of == Type::Int;
    let distance = (right & if is_int { 31 } else { 63 }) as u32;
    let wide = match operator {
        Arithmetic::Add => left.wrapping_add(right),
        Arithmetic::Subtract => left.wrapping_sub(right),
        Arithmetic::Multiply => left.wrapping_mul(right),
        Arithmetic::Divide => (right != 0).then(|| left.wrapping_div(right))?,
        Arithmetic::Remainder => (right != 0).then(|| left.wrapping_rem(right))?,
        Arithmetic::ShiftLeft => left << distance,
        Arithmetic::ShiftRight => left >> distance,
        Arithmetic::ShiftRightUnsigned if is_int => i64::from(left as u32 >> distance),
        Arithmetic::ShiftRightUnsigned => (left.cast_unsigned() >> distance).cast_signed(),
        Arithmetic::And => left & right,
        Arithmetic::Or => left | right,
        Arithmetic::Xor => left ^ right,
    };
    Some(if is_int { (wide as i32).into() } else { wide })
}

fn is_integer(value: Value) -> bool {
    matches!(value.type_of(), Type::Int | Type::Long)
}

impl Search<'_> {
    pub(super) fn term(&mut self, state: &State, value: Value) -> Term {
        match value {
            Value::Null => NULL,
            _ => state
                .frame
                .values
                .get(&value)
                .copied()
                .unwrap_or_else(|| self.symbols.fresh(Trust::Fixed, "J")),
        }
    }

    pub(super) fn terms(&mut self, state: &State, values: &[Value]) -> Vec<Term> {
        values.iter().map(|&value| self.term(state, value)).collect()
    }

    /// The result of an operation that is not followed, and that has no effects.
    pub(super) fn result(
        &mut self,
        state: &mut State,
        operation: impl Hash,
        operands: &[Term],
        range: Range,
    ) -> Term {
        let key = Key::Result(FxBuildHasher.hash_one(operation), operands.into());
        self.fixed(state, key, Symbol::new(self.symbols.derived(operands), range))
    }

    /// The same for an operation on numbers, whose result says something of its operands.
    pub(super) fn computed(
        &mut self,
        state: &mut State,
        operation: impl Hash,
        operands: &[Term],
        range: Range,
    ) -> Term {
        let mut sources =
            Vec::from_iter(operands.iter().flat_map(|&term| self.symbols.sources(term)));
        sources.sort_unstable();
        sources.dedup();
        let key = Key::Result(FxBuildHasher.hash_one(operation), operands.into());
        self.fixed(
            state,
            key,
            Symbol { sources, ..Symbol::new(self.symbols.derived(operands), range) },
        )
    }

    /// The object, on a path that goes on after using it.
    pub(super) fn dereference(&mut self, state: &mut State, object: Term) -> Option<Term> {
        let range = self.range(state, object);
        let narrowed = range.narrowed(Comparison::NotEqual, 0)?;
        if narrowed != range {
            state.ranges.insert_mut(object, narrowed);
        }
        Some(object)
    }

    pub(super) fn jump(&mut self, mut state: State, next: usize) -> Option<State> {
        let body = self.analysis.code.methods[state.frame.method].body();
        let moved: Vec<_> = body
            .moves(state.frame.at, next)
            .iter()
            .map(|&(from, to)| (to, self.term(&state, from)))
            .collect();
        state.frame.values.extend(moved);
        state.frame.at = next;
        (next < body.statements.len()).then_some(state)
    }

    /// Goes on with the next statement, with this as the result of the current one.
    pub(super) fn proceed(&mut self, mut state: State, result: Option<Term>) -> Option<State> {
        let at = state.frame.at;
        let defined =
            self.analysis.code.methods[state.frame.method].body().statements[at].op.result();
        state.frame.values.extend(defined.zip(result));
        self.jump(state, at + 1)
    }

    /// `None` if the path ends here, or its continuations are pending.
    pub(super) fn step(&mut self, mut state: State) -> Option<State> {
        let code = self.analysis.code;
        let (id, at) = (state.frame.method, state.frame.at);
        let op = &code.methods[id].body().statements[at].op;
        let steps = &mut self.steps[state.frame.aim.0];
        *steps = steps.checked_sub(1)?;
        if matches!(op, Op::Branch { .. } | Op::Switch { .. } | Op::Goto { .. } | Op::Call(_)) {
            match self.count_visit(&state) {
                super::Visit::Allowed => {}
                super::Visit::Last
                    if matches!(op, Op::Branch { .. }) && self.is_loop_test(id, at) =>
                {
                    self.step_over(state);
                    return None;
                }
                _ => return None,
            }
        }
        let holder = match *op {
            Op::Field { object, .. }
            | Op::Element { array: object, .. }
            | Op::Length { array: object, .. }
            | Op::Monitor { object, .. } => {
                let object = self.term(&state, object);
                self.dereference(&mut state, object)?
            }
            _ => NULL,
        };
        let is_kept = self.judge(&mut state);
        let result = match *op {
            Op::Nothing | Op::Element { is_write: true, .. } => None,
            Op::Subroutine => return None,
            Op::Load { slot, value } => {
                let term = state.frame.slots[slot];
                state.frame.values.insert(value, term);
                None
            }
            Op::Store { slot, value } => {
                state.frame.slots[slot] = self.term(&state, value);
                None
            }
            Op::Increment { slot, amount, .. } => {
                let operands = [state.frame.slots[slot], Term::Number(amount.into())];
                state.frame.slots[slot] =
                    self.arithmetic(&mut state, Arithmetic::Add, Type::Int, operands)?;
                None
            }
            Op::Number { number: Number::Int(number), .. } => Some(Term::Number(number.into())),
            Op::Number { number: Number::Long(number), .. } => Some(Term::Number(number)),
            Op::Number { .. } => Some(self.symbols.fresh(Trust::Fixed, "D")),
            Op::Binary { operator, left, right, .. } => {
                let operands = [left, right].map(|value| self.term(&state, value));
                if is_integer(right)
                    && matches!(operator, Arithmetic::Divide | Arithmetic::Remainder)
                {
                    // The path goes on only if the divisor is not zero.
                    match self.assume(&mut state, operands[1], Comparison::NotEqual, NULL) {
                        Answer::No => {
                            return self
                                .throw(state, code.world.id("java/lang/ArithmeticException"));
                        }
                        Answer::InDoubt if self.symbols.derived(&operands[1..]) > Trust::Fixed => {
                            return None;
                        }
                        Answer::InDoubt | Answer::Yes => {}
                    }
                }
                Some(self.arithmetic(&mut state, operator, left.type_of(), operands)?)
            }
            Op::Negate { from, .. } => {
                let operands = [Term::Number(0), self.term(&state, from)];
                self.arithmetic(&mut state, Arithmetic::Subtract, from.type_of(), operands)
            }
            Op::Convert { from, descriptor, .. } => Some(match self.term(&state, from) {
                term if is_integer(from) && descriptor == "J" => term,
                term => self.computed(&mut state, descriptor, &[term], Range::of_type(descriptor)),
            }),
            Op::Compare { left, right, unordered, .. } => {
                let operands = [left, right].map(|value| self.term(&state, value));
                Some(if is_integer(left) {
                    let sign = Symbol::new(Trust::Fixed, Range::between(-1, 1));
                    self.symbols.add(Symbol { sign_of: Some(operands.into()), ..sign })
                } else {
                    self.computed(&mut state, unordered, &operands, Range::between(-1, 1))
                })
            }
            Op::Length { .. } => Some(self.result(
                &mut state,
                "length",
                &[holder],
                Range::between(0, i32::MAX.into()),
            )),
            Op::InstanceOf { object, class, .. } => {
                let object = self.term(&state, object);
                Some(match self.symbols.kind(object) {
                    _ if object == NULL => Term::Number(0),
                    Some(Kind::Class(own)) => Term::Number(code.is_subtype(own, class).into()),
                    _ => self.result(&mut state, class, &[object], Range::of_type("Z")),
                })
            }
            Op::Branch { .. } | Op::Switch { .. } => {
                self.branch(state, op);
                return None;
            }
            Op::Goto { target } => return self.jump(state, target),
            Op::New { ref lengths, .. } => {
                let object = self.allocate(&mut state, code.made_at(id, at));
                if let Some(&length) = lengths.first() {
                    let key = Key::Result(FxBuildHasher.hash_one("length"), vec![object]);
                    let length = self.term(&state, length);
                    state.fixed.insert_mut(key, length);
                }
                self.note_made(&mut state, object);
                Some(object)
            }
            Op::Lambda(ref lambda) => {
                let function = self.allocate(&mut state, code.made_at(id, at));
                for (index, captured) in
                    self.terms(&state, &lambda.captured).into_iter().enumerate()
                {
                    self.write(&mut state, function, code.capture_step(index), captured);
                }
                Some(function)
            }
            Op::Constant { ref text, .. } => Some(match text {
                Some(text) => self.result(&mut state, text, &[], Range::object()),
                None => self.symbols.fresh(Trust::Fixed, "J"),
            }),
            Op::ClassConstant { class, .. } => {
                Some(self.read(&mut state, NULL, code.class_step(class), descriptor::CLASS))
            }
            Op::Cast { from, class, .. } => {
                let object = self.term(&state, from);
                if matches!(self.symbols.kind(object), Some(Kind::Class(own)) if !code.is_subtype(own, class))
                {
                    return self.throw(state, code.world.id("java/lang/ClassCastException"));
                }
                Some(object)
            }
            Op::Field { field, value, is_write: true, .. }
            | Op::Static { field, value, is_write: true } => {
                let value = self.term(&state, value);
                self.write(&mut state, holder, code.step(field), value);
                None
            }
            // Assertions are off, unless the JVM is told otherwise.
            Op::Static { field, .. } if code.world.name(field.name) == "$assertionsDisabled" => {
                Some(Term::Number(1))
            }
            Op::Field { field, .. } | Op::Static { field, .. } => Some(self.read(
                &mut state,
                holder,
                code.step(field),
                code.world.name(field.descriptor),
            )),
            Op::Capture { lambda, field, .. } => {
                let function = self.term(&state, Value::Object(lambda));
                Some(self.read(&mut state, function, code.fixed_step(field), "J"))
            }
            Op::Element { array, index, value, .. } => {
                let operands = self.terms(&state, &[array, index]);
                let element = Symbol::new(
                    self.symbols.derived(&operands),
                    Range::of_type(value.type_of().descriptor()),
                );
                // That of a table for a `switch` says which constant it is.
                let sources = self
                    .symbols
                    .get(operands[1])
                    .filter(|_| is_integer(value))
                    .map(|index| index.sources.clone());
                Some(self.symbols.add(Symbol { sources: sources.unwrap_or_default(), ..element }))
            }
            Op::Monitor { object, is_enter: true } => {
                if let Some(class) = code.declared_class(id, object) {
                    state.classes.insert_mut(holder, class);
                }
                state.take(Hold::Monitor, holder);
                None
            }
            Op::Monitor { .. } => state.release(Hold::Monitor, holder).map(|()| None)?,
            Op::Call(ref call) => return self.call(state, call, is_kept),
            Op::Dynamic(ref call) => {
                let operands = self.terms(&state, &call.arguments);
                let range = call
                    .result
                    .map_or(Range::object(), |value| Range::of_type(value.type_of().descriptor()));
                Some(self.result(&mut state, (id, at), &operands, range))
            }
            Op::Return(value) => {
                let result = value.map(|value| self.term(&state, value));
                let state = self.leave(state)?;
                return self.proceed(state, result);
            }
            Op::Throw(exception) => {
                let exception = self.term(&state, exception);
                let Kind::Class(class) = self.symbols.kind(exception)? else { return None };
                return self.throw(state, class);
            }
        };
        self.proceed(state, result)
    }

    fn is_loop_test(&self, id: usize, at: usize) -> bool {
        self.analysis.code.methods[id].body().repeats(at)
    }

    fn arithmetic(
        &mut self,
        state: &mut State,
        operator: Arithmetic,
        of: Type,
        operands: [Term; 2],
    ) -> Option<Term> {
        let is_integer = matches!(of, Type::Int | Type::Long);
        let range = match (operator, operands) {
            _ if !is_integer => Range::of_type("D"),
            (_, [Term::Number(left), Term::Number(right)]) => {
                return compute(operator, of, left, right).map(Term::Number);
            }
            (Arithmetic::Divide | Arithmetic::Remainder, [_, NULL]) => return None,
            (Arithmetic::Multiply | Arithmetic::And, [NULL, _] | [_, NULL]) => {
                return Some(Term::Number(0));
            }
            (Arithmetic::Subtract | Arithmetic::Xor, [left, right]) if left == right => {
                return Some(Term::Number(0));
            }
            (Arithmetic::And, [_, Term::Number(mask @ 1..)]) => Range::between(0, mask),
            (Arithmetic::Remainder, [_, Term::Number(divisor @ 1..)]) => {
                Range::between(1 - divisor, divisor - 1)
            }
            _ => Range::of_type(of.descriptor()),
        };
        // One operand that is fixed may settle the result of these.
        let is_fixed = |&term: &Term| {
            self.symbols.get(term).is_some_and(|symbol| symbol.trust == Trust::Fixed)
        };
        if matches!(operator, Arithmetic::And | Arithmetic::Or | Arithmetic::Multiply)
            && operands.iter().any(is_fixed)
        {
            return Some(self.symbols.add(Symbol::new(Trust::Fixed, range)));
        }
        Some(self.computed(state, (operator as u8, of), &operands, range))
    }

    /// Goes on at the handler for an exception of this class.
    pub(super) fn throw(&mut self, mut state: State, class: NameId) -> Option<State> {
        let code = self.analysis.code;
        loop {
            let mut handlers = code.methods[state.frame.method].body().handlers.iter();
            let catches =
                |caught: Option<NameId>| caught.is_none_or(|caught| code.is_subtype(class, caught));
            if let Some(handler) =
                handlers.find(|own| own.covered.contains(&state.frame.at) && catches(own.class))
            {
                let exception = Symbol {
                    kind: Some(Kind::Class(class)),
                    ..Symbol::new(Trust::Varying, Range::object())
                };
                state
                    .frame
                    .values
                    .extend(handler.exception.map(|value| (value, self.symbols.add(exception))));
                state.frame.at = handler.target;
                return (self.count_visit(&state) == super::Visit::Allowed).then_some(state);
            }
            state = self.leave(state)?;
        }
    }
}
