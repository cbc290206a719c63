//! Calls of the inputs' own methods on a path.

use super::Search;
use super::state::{Frame, Hold, State};
use super::symbols::{Identity, NULL, Symbol, Term, Trust};
use crate::threads::code::Id;
use crate::threads::rules::{Atom, Rule};
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;
use threadcheck_contracts::Building;
use threadcheck_flow::ir::{Call, Dispatch, Op};
use threadcheck_reader::class::Flags;
use threadcheck_reader::descriptor;

/// A method is searched for its sites in at most this many situations.
const MOST_SITUATIONS: usize = 16;

/// A method that is followed only for its effects is at most this long and this deep, and one call
/// that is searched for its sites leads to at most this many such calls.
const MOST_STATEMENTS: usize = 120;
const MOST_DEPTH: usize = 4;
const MOST_DETOURS: usize = 200;

/// More distinct locks than this end a path.
const MOST_HELD: usize = 32;

impl Search<'_> {
    /// `is_kept` tells whether the call may keep the callee's rules.
    pub(super) fn call(&mut self, mut state: State, call: &Call, is_kept: bool) -> Option<State> {
        let code = self.analysis.code;
        let arguments = self.terms(&state, &call.arguments);
        let mut receiver = None;
        if call.dispatch != Dispatch::Static {
            self.dereference(&mut state, arguments[0])?;
            receiver = self.symbols.kind(arguments[0]);
        }
        let callees = code.callees(call, receiver);
        if let Some(operation) = code.operation(call)
            && !callees.exact().is_some_and(|callee| code.overrides_operation(callee))
        {
            return self.operate(state, call, &operation, &arguments);
        }
        // If the inputs have one implementation of a method of their own, that can be the one.
        let only = Some(&callees.inputs[..])
            .filter(|all| all.len() == 1 && code.is_input(call.method.owner));
        if let Some(callee) = callees.exact().or(only.map(|all| all[0]))
            && let Some(aim) = self.aim(&state, callee, &arguments)
        {
            state.is_presumed |= callees.exact().is_none();
            let method = &code.methods[callee];
            let is_helper = (method.has_flag(Flags::PRIVATE) || method.is_accessor())
                && method.class.name == code.methods[state.frame.method].class.name;
            let is_accepted = is_helper && self.analysis.rules[state.frame.method].is_accepting;
            let mut state = self.enter(state, callee, &arguments, aim)?;
            state.frame.is_excused |= is_accepted || !is_kept;
            return Some(state);
        }
        // Of many overrides, a path can take one that is far away and plain.
        let effects = &self.analysis.effects;
        let has_choice =
            callees.is_open || callees.inputs.iter().any(|&callee| effects.is_plain(callee));
        let counts = |&callee: &Id| !has_choice || code.are_neighbours(state.frame.method, callee);
        let unusual = Vec::from_iter(
            callees
                .inputs
                .iter()
                .copied()
                .filter(|callee| !effects.is_plain(*callee) && counts(callee)),
        );
        let returns =
            |&callee: &Id| code.methods[callee].ops().any(|(_, op)| matches!(op, Op::Return(_)));
        if !unusual.is_empty() {
            // What is not followed may take a lock, or refuse the thread.
            let holds_lock = state.held.iter().any(|held| held.0 == Hold::Lock);
            if holds_lock && unusual.iter().any(|&callee| effects.may_release(callee)) {
                return None;
            }
            state.may_hold_lock |= unusual.iter().any(|&callee| effects.leaves_lock(callee));
            self.forget_thread(&mut state);
        }
        if callees.is_open {
            return self.call_outside(state, call, &arguments);
        }
        callees.inputs.iter().any(returns).then_some(())?;
        self.raise_checked(&state);
        state.fields.clear();
        let result = Symbol::new(
            Trust::Varying,
            super::symbols::Range::of_type(descriptor::result(
                code.world.name(call.method.descriptor),
            )),
        );
        let result = self.symbols.add(Symbol { is_custom: true, ..result });
        self.proceed(state, Some(result))
    }

    /// Whether a call comes back, with the locks as they were, as far as the callee's own code shows.
    pub(super) fn is_sure_to_return(&self, call: &Call) -> bool {
        let code = self.analysis.code;
        let returns = |&callee: &Id| {
            let ops = || code.methods[callee].ops().map(|(_, op)| op);
            self.analysis.effects.is_plain(callee) && ops().any(|op| matches!(op, Op::Return(_)))
        };
        let callees = code.callees(call, None);
        code.operation(call).is_none()
            && !self.ends_program(call)
            && (callees.is_open || callees.inputs.iter().all(returns))
    }

    /// The aim of the callee's frame, if it is worth following.
    pub(super) fn aim(
        &mut self,
        state: &State,
        callee: Id,
        arguments: &[Term],
    ) -> Option<(usize, usize)> {
        let code = self.analysis.code;
        let has_task = |&argument: &Term| {
            let kind = self.symbols.kind(argument).filter(|&kind| code.is_hidden(kind));
            kind.is_some_and(|kind| {
                code.virtual_methods(kind).iter().any(|&id| self.relevance.may_lead_to_doubt(id))
            })
        };
        let is_promising = self.relevance.is_promising(callee, &state.thread);
        if is_promising || arguments.iter().any(has_task) {
            let shape = |&term: &Term| match (term, self.symbols.identity(term)) {
                (Term::Number(number), _) => (Some(number), None, None),
                (_, Identity::At(_, step)) => (None, self.symbols.kind(term), Some(step)),
                _ => (None, self.symbols.kind(term), None),
            };
            let held = state.held.iter().map(|(hold, object, _)| {
                (hold, shape(object), arguments.iter().position(|own| own == object))
            });
            let flags = [
                state.is_presumed,
                state.may_hold_more,
                state.may_hold_lock,
                state.frame.is_excused,
                state.frame.is_conditionally_locked,
            ];
            let thread = state.thread.decides(&Rule::Is(Atom::EventThread));
            let situation = FxBuildHasher.hash_one((
                Vec::from_iter(held),
                Vec::from_iter(arguments.iter().map(shape)),
                flags,
                thread,
            ));
            let seen = &mut self.situations[callee];
            let is_helper = !is_promising;
            if (is_helper || seen.len() < MOST_SITUATIONS) && !seen.contains(&situation) {
                seen.insert(situation);
                return Some((self.add_aim(callee), 0));
            }
        }
        let (aim, distance) = state.frame.aim;
        let is_short = code.methods[callee].body().statements.len() <= MOST_STATEMENTS;
        self.detours[aim] += 1;
        // The last steps are kept for the method's own statements.
        let has_steps = self.steps[aim] > super::LEAST_STEPS / 2;
        (is_short && has_steps && distance < MOST_DEPTH && self.detours[aim] <= MOST_DETOURS)
            .then_some((aim, distance + 1))
    }

    /// Goes into a method. The current frame waits for it.
    pub(super) fn enter(
        &mut self,
        mut state: State,
        id: Id,
        arguments: &[Term],
        aim: (usize, usize),
    ) -> Option<State> {
        let is_conditionally_locked = self.is_conditionally_locked(&state.frame);
        let caller = std::mem::take(&mut state.frame);
        state.frame = Frame {
            caller: Some(self.frames.len()),
            depth: caller.depth + 1,
            aim,
            is_excused: caller.is_excused,
            is_conditionally_locked,
            ..Frame::default()
        };
        self.frames.push(caller);
        self.begin(state, id, arguments)
    }

    /// Makes the current frame that of a method at its start.
    pub(super) fn begin(&mut self, mut state: State, id: Id, arguments: &[Term]) -> Option<State> {
        let code = self.analysis.code;
        let (method, body) = (&code.methods[id], code.methods[id].body());
        self.calls += 1;
        (state.frame.method, state.frame.call) = (id, self.calls);
        for (at, &parameter) in body.parameters.iter().enumerate() {
            let term = arguments.get(at).copied().unwrap_or_else(|| {
                self.symbols.fresh(Trust::Varying, parameter.type_of().descriptor())
            });
            state.frame.values.insert(parameter, term);
            state.frame.slots.extend(std::iter::repeat_n(term, parameter.type_of().slots()));
        }
        let this = state.frame.slots.first().copied().unwrap_or(NULL);
        state.frame.slots.resize(body.slots, NULL);
        if !method.has_flag(Flags::STATIC) && method.lambda().is_none() {
            state.classes.insert_mut(this, method.class.name);
        }
        let mut class = |state: &mut State| {
            self.read(state, NULL, code.class_step(method.class.name), descriptor::CLASS)
        };
        let mut holds = Vec::new();
        if method.has_flag(Flags::SYNCHRONIZED) {
            holds.push((
                Hold::Monitor,
                if method.has_flag(Flags::STATIC) { class(&mut state) } else { this },
            ));
        }
        match self.analysis.rules[id].building {
            Building::Class => holds.push((
                Hold::Building,
                self.read(&mut state, NULL, code.class_step(method.class.name), descriptor::CLASS),
            )),
            Building::Constructed | Building::Restored => holds.push((Hold::Building, this)),
            // It may make objects by reflection or by `clone`.
            Building::Others => state.may_hold_more = true,
            Building::Nothing => {}
        }
        holds.iter().for_each(|&(hold, object)| state.take(hold, object));
        state.frame.holds = holds;
        self.judge_start(&mut state, arguments);
        (state.held.len() <= MOST_HELD).then_some(state)
    }

    /// What a method such as `readObject` makes needs no lock until that returns.
    pub(super) fn note_made(&self, state: &mut State, object: Term) {
        if self.analysis.rules[state.frame.method].building == Building::Restored {
            state.take(Hold::Building, object);
            state.frame.holds.push((Hold::Building, object));
        }
    }

    /// Goes back to the caller's call.
    pub(super) fn leave(&mut self, mut state: State) -> Option<State> {
        let caller =
            self.frames[state.frame.caller.filter(|_| state.frame.start.is_none())?].clone();
        for (hold, object) in std::mem::replace(&mut state.frame, caller).holds {
            state.release(hold, object)?;
        }
        Some(state)
    }

    /// Leaves a method whose way on is in doubt, if any way returns and leaves the locks alone.
    pub(super) fn abandon(&mut self, mut state: State) {
        let method = &self.analysis.code.methods[state.frame.method];
        let is_safe = |(_, op): (usize, &Op)| match op {
            Op::Throw(_) | Op::Monitor { .. } => false,
            Op::Call(call) => self.is_sure_to_return(call),
            _ => true,
        };
        if method.ops().all(is_safe) {
            self.unsettle(&mut state);
            let result = self.symbols.fresh(Trust::Fixed, "J");
            let state = self.leave(state).and_then(|state| self.proceed(state, Some(result)));
            self.pending.extend(state);
        }
    }
}
