//! Calls on a path that leave the inputs: lock operations, hand-offs, and all the rest.

use super::Search;
use super::branches::Answer;
use super::state::{Hold, Key, State};
use super::symbols::{Identity, NULL, Range, Symbol, Term, Trust};
use crate::threads::code::{Id, Kind};
use crate::threads::fields::Step;
use crate::threads::knowledge::Knowledge;
use crate::threads::operations::Operation;
use crate::threads::rules::{Atom, Rule};
use crate::threads::starts::Start;
use threadcheck_flow::ir::{Call, Comparison, Dispatch};
use threadcheck_flow::jdk::Fact;
use threadcheck_reader::descriptor::{self, OBJECT};

const TRUE: Term = Term::Number(1);
const FALSE: Term = Term::Number(0);

impl Search<'_> {
    pub(super) fn operate(
        &mut self,
        mut state: State,
        call: &Call,
        operation: &Operation,
        arguments: &[Term],
    ) -> Option<State> {
        let code = self.analysis.code;
        if let Some(atom) = &operation.tests {
            let answer = self.with_locks(&mut state, &Rule::Is(atom.clone()), arguments);
            if let Some(answer) = state.thread.decides(&answer) {
                let is_count = answer && code.world.name(call.method.descriptor).ends_with('I');
                let count = Symbol::new(Trust::Fixed, Range::between(1, i32::MAX.into()));
                let result =
                    if is_count { self.symbols.add(count) } else { Term::Number(answer.into()) };
                return self.proceed(state, Some(result));
            } else if atom.path().is_some() || !state.is_thread_chosen {
                let answer = self.symbols.fresh(Trust::Fixed, "I");
                return self.proceed(state, Some(answer));
            }
            self.fork(&state, TRUE, |state| state.thread.add(&Rule::literal(atom.clone(), true)));
            self.fork(&state, FALSE, |state| state.thread.add(&Rule::literal(atom.clone(), false)));
            return None;
        }
        let mut lock_of =
            |state: &mut State, atom: &Atom| self.object_at(state, atom.path()?, arguments);
        let releases: Vec<_> =
            operation.releases.iter().filter_map(|atom| lock_of(&mut state, atom)).collect();
        let wanted = operation
            .takes
            .iter()
            .chain(&operation.tries)
            .next()
            .map(|atom| lock_of(&mut state, atom));
        // What a stamp stands for is not followed, so neither is converting one.
        if !releases.is_empty() {
            let held = releases.into_iter().find(|&lock| state.holds(Hold::Lock, lock));
            state.release(Hold::Lock, held.filter(|_| wanted.is_none())?)?;
            return self.proceed(state, Some(TRUE));
        }
        let lock = wanted??;
        let [name, signature] =
            [call.method.name, call.method.descriptor].map(|id| code.world.name(id));
        if name.ends_with("Interruptibly") || signature.contains("TimeUnit") {
            let interrupted =
                self.throw(state.clone(), code.world.id("java/lang/InterruptedException"));
            self.pending.extend(interrupted);
        }
        let is_blocked = self.would_block(&mut state, lock, call);
        if operation.tries.is_some()
            && (is_blocked
                || !state.holds(Hold::Lock, lock) && self.symbols.identity(lock) != Identity::New)
        {
            self.fork(&state, FALSE, |_| {});
        }
        state.take(Hold::Lock, lock);
        self.proceed(state, Some(TRUE)).filter(|_| !is_blocked)
    }

    /// Whether the thread would wait for itself: no read lock can be upgraded, and a `StampedLock` is not reentrant.
    fn would_block(&mut self, state: &mut State, lock: Term, call: &Call) -> bool {
        let Identity::At(pair, side) = self.symbols.identity(lock) else { return false };
        let is_stamped = self.analysis.code.world.name(call.method.owner).ends_with("StampedLock");
        let [reads, writes] = [Step::READ, Step::WRITE].map(|step| {
            state
                .fixed
                .get(&Key::Field(pair, step))
                .is_some_and(|&own| state.holds(Hold::Lock, own))
        });
        side.is_side() && (is_stamped && writes || side == Step::WRITE && reads && !writes)
    }

    /// Adds the path on which the current call returns this.
    fn fork(&mut self, state: &State, result: Term, change: impl FnOnce(&mut State)) {
        let mut state = state.clone();
        change(&mut state);
        let state = self.proceed(state, Some(result));
        self.pending.extend(state);
    }

    /// Code that is not followed may return on some threads alone.
    pub(super) fn forget_thread(&self, state: &mut State) {
        (state.thread, state.is_thread_chosen) = (Knowledge::default(), false);
    }

    pub(super) fn ends_program(&self, call: &Call) -> bool {
        self.analysis.code.has_fact(call.method, Fact::Exits)
    }

    /// Adds the paths on which a call that is not followed throws a checked exception. As the
    /// compiler allows a handler for one only where it can be thrown, some call there can throw it.
    pub(super) fn raise_checked(&mut self, state: &State) {
        let code = self.analysis.code;
        let handlers = code.methods[state.frame.method].body().handlers.iter();
        for class in
            handlers.filter(|own| own.covered.contains(&state.frame.at)).filter_map(|own| own.class)
        {
            let is = |name| code.is_subtype(class, code.world.id(name));
            if is("java/lang/Exception")
                && !is("java/lang/RuntimeException")
                && code.world.name(class) != "java/lang/Exception"
            {
                let thrown = self.throw(State { is_presumed: true, ..state.clone() }, class);
                self.pending.extend(thrown);
            }
        }
    }

    /// Adds the paths on which a function or executor that other code has given throws what a handler names.
    fn raise_any(&mut self, state: &State, call: &Call, receiver: Term) {
        let code = self.analysis.code;
        let is_given = self.symbols.get(receiver).is_some_and(|symbol| {
            symbol.kind.is_none() && (symbol.is_custom || symbol.identity == Identity::Chosen)
        });
        let is_interface = code
            .world
            .program
            .class_by_id(call.method.owner)
            .is_some_and(|class| class.is_interface());
        if call.dispatch != Dispatch::Virtual || !is_given || !is_interface {
            return;
        }
        let handlers = code.methods[state.frame.method].body().handlers.iter();
        for class in
            handlers.filter(|own| own.covered.contains(&state.frame.at)).filter_map(|own| own.class)
        {
            let thrown = self.throw(State { is_presumed: true, ..state.clone() }, class);
            self.pending.extend(thrown);
        }
    }

    pub(super) fn call_outside(
        &mut self,
        mut state: State,
        call: &Call,
        arguments: &[Term],
    ) -> Option<State> {
        let code = self.analysis.code;
        let has = |fact| code.has_fact(call.method, fact);
        let [name, signature] =
            [call.method.name, call.method.descriptor].map(|id| code.world.name(id));
        let is_library = code.world.is_library(call.method.owner);
        let range = Range::of_type(descriptor::result(signature));
        let result = if has(Fact::Exits) {
            return None;
        } else if let Some(side) = code.side_given_by(call) {
            self.read(&mut state, arguments[0], side, OBJECT)
        } else if has(Fact::ReturnsArgument) {
            self.dereference(&mut state, arguments[0])?
        } else if has(Fact::RequiresTrue) {
            (self.assume(&mut state, arguments[0], Comparison::NotEqual, FALSE) == Answer::Yes)
                .then_some(NULL)?
        } else if name == "currentThread" {
            self.forget_thread(&mut state);
            self.symbols.add(Symbol::new(Trust::Varying, Range::object()))
        } else if has(Fact::AsksAboutThread) {
            self.symbols.add(Symbol::new(Trust::Fixed, range))
        } else if has(Fact::Ordinal) {
            // A `switch` on a constant is no choice after a comparison of it.
            let is_compared =
                state.comparisons.iter().any(|compared| compared.contains(&arguments[0]));
            if is_compared {
                self.symbols.fresh(Trust::Fixed, "I")
            } else {
                self.computed(&mut state, name, arguments, range)
            }
        } else if is_library && code.world.is_pure(call.method) {
            self.result(&mut state, call.method, arguments, range)
        } else {
            self.raise_checked(&state);
            self.raise_any(&state, call, arguments.first().copied().unwrap_or(NULL));
            if let Some(task) = self.own_task(&state, call, arguments).filter(|_| name == "run") {
                let run = self.run_method(task)?;
                let aim = self.aim(&state, run, &[task])?;
                return self.enter(state, run, &[task], aim);
            }
            self.hand_off(&mut state, call, arguments);
            let given = arguments.iter().filter_map(|&argument| self.input_kind(argument));
            for method in Vec::from_iter(
                given.filter(|_| name != "<init>").flat_map(|kind| code.virtual_methods(kind)),
            ) {
                let effects = &self.analysis.effects;
                state.may_hold_lock |= effects.leaves_lock(method);
                if effects.may_release(method) && state.held.iter().any(|held| held.0 == Hold::Lock)
                {
                    return None;
                }
            }
            let is_called_back = |&argument: &Term| self.input_kind(argument).is_some();
            if name != "<init>" && (!is_library || arguments.iter().any(is_called_back)) {
                state.fields.clear();
            }
            // Another library's method may take a lock.
            let sounds_like_lock =
                ["lock", "acquire", "enter"].iter().any(|word| name.to_lowercase().contains(word));
            state.may_hold_lock |=
                !is_library && (sounds_like_lock || signature.contains("/locks/"));
            self.symbols
                .add(Symbol { is_custom: !is_library, ..Symbol::new(Trust::Varying, range) })
        };
        self.proceed(state, Some(result))
    }

    fn input_kind(&self, object: Term) -> Option<Kind> {
        let is_input = |&kind: &Kind| !matches!(kind, Kind::Class(class) if !self.analysis.code.is_input(class));
        self.symbols.kind(object).filter(is_input)
    }

    fn run_method(&self, task: Term) -> Option<Id> {
        let world = self.analysis.code.world;
        let [owner, name, descriptor] =
            ["java/lang/Runnable", "run", "()V"].map(|text| world.id(text));
        self.analysis.code.select(
            self.input_kind(task)?,
            threadcheck_flow::ir::Symbol { owner, name, descriptor },
        )
    }

    /// What the receiver was given to run, if it is a thread that was made on the path.
    fn own_task(&self, state: &State, call: &Call, arguments: &[Term]) -> Option<Term> {
        state
            .fixed
            .get(&Key::Task(*arguments.first().filter(|_| call.dispatch != Dispatch::Static)?))
            .copied()
    }

    /// Adds the paths of the tasks that a call runs.
    fn hand_off(&mut self, state: &mut State, call: &Call, arguments: &[Term]) {
        let code = self.analysis.code;
        let has = |fact| code.has_fact(call.method, fact);
        if has(Fact::RunsOnNewThread) {
            let task = arguments[1..].iter().find(|&&argument| self.run_method(argument).is_some());
            task.into_iter()
                .for_each(|&task| state.fixed.insert_mut(Key::Task(arguments[0]), task));
            self.thread_names.insert(arguments[0], code.thread_name(state.frame.method, call));
            return;
        } else if has(Fact::KeepsThread) && code.world.name(call.method.name) == "start" {
            let thread = arguments[0];
            let task =
                self.run_method(thread).map(|_| thread).or(self.own_task(state, call, arguments));
            let name = self.thread_names.get(&thread).cloned().flatten();
            if let Some((run, task)) = task.and_then(|task| Some((self.run_method(task)?, task))) {
                self.spawn(state, run, task, Some(&Start::NewThread(name)));
            }
            return;
        }
        for (at, &task) in
            arguments.iter().enumerate().skip((call.dispatch != Dispatch::Static).into())
        {
            let Some(kind) = self.input_kind(task) else { continue };
            let start = code.hand_off(state.frame.method, call, at);
            let is_at_once = has(Fact::RunsAtOnce) && code.is_taken_as_function(call, at);
            let may_be_direct = start == Some(Start::Executor)
                && self.symbols.get(arguments[0]).is_some_and(|executor| {
                    executor.is_custom
                        || executor.trust == Trust::Fixed && executor.identity == Identity::Unknown
                });
            if is_at_once
                || start.is_some()
                    && (!may_be_direct
                        || state.held.is_empty() && !state.may_hold_more && !state.may_hold_lock)
            {
                let mut from = state.clone();
                if is_at_once {
                    // A synchronised collection holds its own monitor meanwhile.
                    from.take(Hold::Monitor, arguments[0]);
                    from.is_presumed = true;
                }
                code.task_methods(call, at, kind)
                    .into_iter()
                    .for_each(|id| self.spawn(&from, id, task, start.as_ref()));
            }
        }
    }

    /// Adds the path of a task. Without a start, it runs at once.
    fn spawn(&mut self, from: &State, method: Id, task: Term, start: Option<&Start>) {
        let mut state = from.clone();
        if let Some(start) = start {
            // A lock that has no owner stays held for all threads.
            let is_ownerless = |&(hold, lock, _): &(Hold, Term, usize)| {
                hold == Hold::Lock
                    && matches!(self.symbols.identity(lock), Identity::At(_, step) if step.is_side())
            };
            state.may_hold_more = false;
            state.may_hold_lock =
                state.held.iter().any(is_ownerless) && self.analysis.has_stamped_locks;
            state.held.clear();
            state.thread = self.analysis.lasting(start.knowledge()).after_taking([true; 2]);
            (state.is_thread_chosen, state.frame.is_excused) = (false, false);
        }
        let Some(aim) = self.aim(&state, method, &[task]).filter(|&(_, distance)| distance == 0)
        else {
            return;
        };
        let why = start.map_or("it runs at once", Start::why);
        self.starting = Some(why);
        let state = self.enter(state, method, &[task], aim);
        self.pending.extend(state);
    }
}
