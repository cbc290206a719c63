//! Follows locks through each method, and sums up what a call of it does to them.

use super::callbacks::Callbacks;
use super::code::{Code, Id};
use super::locks::Locks;
use super::operations::Operation;
use super::paths::{Path, Root};
use super::rules::Atom;
use super::sites::MethodRules;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::VecDeque;
use std::convert::Infallible;
use threadcheck_contracts::Building;
use threadcheck_flow::dataflow::{self, Fact as _};
use threadcheck_flow::ir::{Arithmetic, Call, Comparison, Op, Value};
use threadcheck_reader::class::Flags;

/// A summary that has changed this often becomes "anything", so that recursion comes to an end.
const MOST_CHANGES: usize = 24;

/// How a method ends. `None` stands for a way in which it cannot.
#[derive(Clone, Default, PartialEq)]
struct Summary {
    /// With false or zero, and with anything else.
    returned: [Option<Locks>; 2],
    thrown: Option<Locks>,
}

fn merge(into: &mut Option<Locks>, locks: Locks) {
    match into {
        Some(known) => _ = known.join(locks),
        None => *into = Some(locks),
    }
}

impl Summary {
    fn always(locks: &Locks) -> Self {
        Self { returned: [Some(locks.clone()), Some(locks.clone())], thrown: Some(locks.clone()) }
    }

    fn exits(&self) -> impl Iterator<Item = &Locks> {
        self.returned.iter().chain([&self.thrown]).flatten()
    }

    fn join(&mut self, other: Self) {
        let exits = self.returned.iter_mut().chain([&mut self.thrown]);
        for (own, theirs) in exits.zip(other.returned.into_iter().chain([other.thrown])) {
            theirs.into_iter().for_each(|theirs| merge(own, theirs));
        }
    }
}

pub(super) struct Effects<'e> {
    code: &'e Code<'e>,
    rules: &'e [MethodRules],
    /// A method that has none leaves locks as they are, and tells nothing about the thread.
    summaries: FxHashMap<Id, Summary>,
    pub(super) callbacks: Callbacks,
    /// Whether the summaries of a call's overrides count yet.
    follows_overrides: bool,
}

impl<'e> Effects<'e> {
    pub(super) fn new(
        code: &'e Code<'e>,
        rules: &'e [MethodRules],
        callers: &super::Callers,
    ) -> Self {
        let mut effects = Self {
            code,
            rules,
            summaries: FxHashMap::default(),
            callbacks: Callbacks::default(),
            follows_overrides: false,
        };
        let all = || 0..code.methods.len();
        let operates =
            |id: Id| code.methods[id].calls().any(|(_, call)| code.operation(call).is_some());
        let mut changes = vec![0; code.methods.len()];
        // A method seems to release its caller's lock until the helper that takes it is summed up. In
        // a cycle of calls that error would keep itself alive, and overrides make most cycles.
        effects.settle(all().filter(|&id| operates(id)).collect(), callers, &mut changes);
        effects.follows_overrides = true;
        let mut pending: Vec<Id> =
            effects.summaries.keys().flat_map(|&id| callers.of(id)).collect();
        pending.sort_unstable();
        pending.dedup();
        loop {
            effects.settle(pending, callers, &mut changes);
            let has_grown = effects.note_callbacks();
            let callbacks = &effects.callbacks;
            let is_hit = |id: Id| {
                code.methods[id].ops().any(|(_, op)| callbacks.may_initialise(code, id, op))
                    || code.methods[id]
                        .calls()
                        .any(|(_, call)| callbacks.may_release_in(code, id, call))
            };
            if !has_grown {
                return effects;
            }
            pending = all().filter(|&id| is_hit(id)).collect();
        }
    }

    fn settle(&mut self, first: Vec<Id>, callers: &super::Callers, changes: &mut [usize]) {
        let mut is_pending = FxHashSet::from_iter(first.iter().copied());
        let mut pending = VecDeque::from(first);
        while let Some(id) = pending.pop_front() {
            is_pending.remove(&id);
            let summary = if changes[id] < MOST_CHANGES {
                self.summarise(id)
            } else {
                Summary::always(&Locks::unknown())
            };
            let is_neutral = summary.exits().all(|locks| *locks == Locks::default());
            let summary = (!is_neutral).then_some(summary);
            if self.summaries.get(&id) != summary.as_ref() {
                changes[id] += 1;
                self.summaries.remove(&id);
                self.summaries.extend(summary.map(|summary| (id, summary)));
                pending.extend(callers.of(id).filter(|&caller| is_pending.insert(caller)));
            }
        }
    }

    /// Returns whether there are new ones.
    fn note_callbacks(&mut self) -> bool {
        let before = self.callbacks.size();
        for id in Vec::from_iter(self.summaries.keys().copied()) {
            let (takes, releases) = (self.leaves_lock(id), self.may_release(id));
            if takes || releases {
                self.callbacks.add(self.code, id, takes, releases);
            }
        }
        self.callbacks.find_kept(self.code);
        before != self.callbacks.size()
    }

    fn has_exit(&self, id: Id, is_such: impl Fn(&Locks) -> bool) -> bool {
        self.summaries.get(&id).is_some_and(|summary| summary.exits().any(is_such))
    }

    /// Whether the method's own code shows a way in which it ends with a lock that it has taken.
    pub(super) fn leaves_lock(&self, id: Id) -> bool {
        self.has_exit(id, Locks::seems_to_hold_any)
    }

    pub(super) fn may_release(&self, id: Id) -> bool {
        self.has_exit(id, |locks| !locks.released.is_empty())
    }

    /// Whether it leaves locks as they are, and returns whatever the thread and its locks are.
    pub(super) fn is_plain(&self, id: Id) -> bool {
        !self.leaves_lock(id)
            && !self.may_release(id)
            && !self.has_exit(id, |locks| !locks.certain.tested.is_empty())
    }

    fn summarise(&self, id: Id) -> Summary {
        let mut summary = Summary::default();
        self.follow(id, &mut summary);
        summary
    }

    /// How things stand before each statement that can be reached.
    pub(super) fn states(&self, id: Id) -> Vec<Option<Locks>> {
        self.follow(id, &mut Summary::default())
    }

    fn on_entry(&self, id: Id) -> Locks {
        let method = &self.code.methods[id];
        let class = || self.code.class_path(method.class.name);
        let mut locks = Locks::default();
        if method.has_flag(Flags::SYNCHRONIZED) {
            locks.take(&Atom::Monitor(if method.has_flag(Flags::STATIC) {
                class()
            } else {
                Path::parameter(0)
            }));
        }
        match self.rules[id].building {
            Building::Class => locks.take(&Atom::Building(class())),
            Building::Constructed | Building::Restored => {
                locks.take(&Atom::Building(Path::parameter(0)))
            }
            Building::Others | Building::Nothing => {}
        }
        locks
    }

    fn follow(&self, id: Id, summary: &mut Summary) -> Vec<Option<Locks>> {
        let method = &self.code.methods[id];
        let (values, body) = (method.values(), method.body());
        let start = [(0, self.on_entry(id))];
        let Ok(states) =
            dataflow::solve(body.statements.len(), start, |at, before: Locks, states| {
                let op = &body.statements[at].op;
                let (after, thrown) = self.execute(id, op, before);
                if let Some(thrown) = thrown {
                    let mut is_caught = false;
                    for handler in
                        body.handlers.iter().filter(|handler| handler.covered.contains(&at))
                    {
                        states.send(handler.target, thrown.clone());
                        is_caught = handler.class.is_none_or(|class| {
                            self.code.world.name(class) == "java/lang/Throwable"
                        });
                        if is_caught {
                            break;
                        }
                    }
                    if !is_caught {
                        merge(&mut summary.thrown, thrown.on_exit());
                    }
                }
                let Some(after) = after else { return Ok(()) };
                let assuming = |value, is_true| {
                    let mut locks = after.clone();
                    locks.assume(values.tested(body, value), is_true);
                    locks
                };
                if let Op::Return(value) = *op {
                    let constant = value.and_then(|value| values.constant(body, value));
                    for is_true in [false, true]
                        .into_iter()
                        .filter(|&is_true| constant.is_none_or(|n| (n != 0) == is_true))
                    {
                        let exit = assuming(value.unwrap_or(Value::Null), is_true).on_exit();
                        merge(&mut summary.returned[usize::from(is_true)], exit);
                    }
                }
                for (next, _) in body.edges(at).filter(|(_, is_handler)| !is_handler) {
                    let mut locks = after.clone();
                    if let Op::Branch { comparison, left, right, target } = *op
                        && target != at + 1
                    {
                        let holds = if next == target { comparison } else { comparison.opposite() };
                        self.learn_from_branch(id, &mut locks, left, holds, right);
                    }
                    states.send(next, locks);
                }
                Ok::<_, Infallible>(())
            });
        states
    }

    /// On the side of a branch where `left` compares so with `right`, or else with zero.
    fn learn_from_branch(
        &self,
        id: Id,
        locks: &mut Locks,
        left: Value,
        comparison: Comparison,
        right: Option<Value>,
    ) {
        let method = &self.code.methods[id];
        let (values, body) = (method.values(), method.body());
        if let (Value::Object(_), Comparison::Equal, Some(right)) = (left, comparison, right) {
            let pair = [left, right].map(|value| self.code.path(id, value));
            let is_named = |path: &Path| matches!(path.root, Root::Parameter(_) | Root::Static);
            if pair.iter().all(is_named) && pair.iter().any(|path| !path.steps.is_empty()) {
                locks.certain.same.insert(pair);
            }
            return;
        }
        let is_true =
            match (comparison, right.map_or(Some(0), |right| values.constant(body, right))) {
                (Comparison::Equal, Some(number)) => number != 0,
                (Comparison::NotEqual, Some(0)) | (Comparison::Greater, Some(0..)) => true,
                _ => return,
            };
        locks.assume(values.tested(body, left), is_true);
    }

    /// How things stand if a statement completes, and if it throws.
    fn execute(&self, id: Id, op: &Op, mut locks: Locks) -> (Option<Locks>, Option<Locks>) {
        let code = self.code;
        if self.callbacks.may_initialise(code, id, op) {
            locks.apply(code, &Locks::unknown(), &Path::clone);
        }
        let is_making = matches!(self.rules[id].building, Building::Restored | Building::Others);
        let thrown = self.can_throw(id, op).then(|| locks.clone());
        match *op {
            Op::Call(ref call) => {
                let (mut after, thrown) = self.call(id, call, locks);
                if is_making
                    && code.world.name(call.method.name) == "clone"
                    && let (Some(after), Some(copy)) = (&mut after, call.result)
                {
                    after.take(&Atom::Building(code.path(id, copy)));
                }
                return (after, thrown);
            }
            Op::Monitor { object, is_enter: true } => {
                locks.take(&Atom::Monitor(code.path(id, object)))
            }
            Op::Monitor { object, .. } => {
                locks.release(code, &Atom::Monitor(code.path(id, object)))
            }
            Op::New { to, .. } if is_making => {
                locks.take(&Atom::Building(Path::new(Root::Local(to))))
            }
            // A constructor may set a stable field after it has let a helper take the lock in it.
            Op::Field { field, is_write: true, .. } | Op::Static { field, is_write: true, .. }
                if self.rules[id].building != Building::Nothing =>
            {
                let step = code.step(field);
                locks.forget(|atom| atom.path().is_some_and(|path| path.steps.contains(&step)));
            }
            _ => {}
        }
        (Some(locks), thrown)
    }

    /// Errors of the JVM's own, such as a lack of memory, are left out.
    fn can_throw(&self, id: Id, op: &Op) -> bool {
        let method = &self.code.methods[id];
        match *op {
            Op::Field { object, .. } => {
                method.has_flag(Flags::STATIC)
                    || method.values().parameter(method.body(), object) != Some(0)
            }
            Op::Static { field, .. } => field.owner != method.class.name,
            Op::Binary { operator, .. } => {
                matches!(operator, Arithmetic::Divide | Arithmetic::Remainder)
            }
            Op::Monitor { is_enter, .. } => is_enter,
            Op::Length { .. } | Op::New { .. } | Op::Cast { .. } | Op::Element { .. } => true,
            Op::Dynamic(_) | Op::Throw(_) => true,
            _ => false,
        }
    }

    fn call(&self, id: Id, call: &Call, before: Locks) -> (Option<Locks>, Option<Locks>) {
        let code = self.code;
        let (operation, may_call_back) =
            (code.operation(call), self.callbacks.may_release_in(code, id, call));
        let has_summary = |callee: &Id| self.summaries.contains_key(callee);
        if operation.is_none()
            && !may_call_back
            && !code.callees(call, None).inputs.iter().any(has_summary)
        {
            return (Some(before.clone()), Some(before));
        }
        let arguments = code.paths(id, &call.arguments);
        let rename = |path: &Path| code.in_caller(id, path, &arguments);
        let callees =
            code.callees(call, arguments.first().and_then(|receiver| code.kind(id, receiver)));
        if !self.follows_overrides && operation.is_none() && callees.exact().is_none() {
            return (Some(before.clone()), Some(before));
        }
        // One override that leaves locks alone hides all that the others hold or have tested.
        if operation.is_none()
            && !may_call_back
            && (callees.is_open || !callees.inputs.iter().all(has_summary))
        {
            let summaries =
                || callees.inputs.iter().filter_map(|callee| self.summaries.get(callee));
            if summaries().flat_map(Summary::exits).all(|exit| exit.released.is_empty()) {
                let mut after = before;
                if summaries().flat_map(Summary::exits).any(Locks::may_hold_any) {
                    let is_nearby =
                        |&callee: &Id| self.leaves_lock(callee) && code.are_neighbours(id, callee);
                    after.admit_more(callees.inputs.iter().any(is_nearby));
                }
                return (Some(after.clone()), Some(after));
            }
        }
        let mut outcome = Summary::default();
        let has_say = |&callee: &Id| {
            operation.as_ref().is_none_or(|own| !own.is_test() && code.overrides_operation(callee))
        };
        let inputs: Vec<_> = callees.inputs.iter().copied().filter(has_say).collect();
        if let Some(operation) = &operation {
            if callees.is_open || inputs.len() < callees.inputs.len() {
                outcome = self.operate(operation, &before, &rename);
                // One of the JDK's own locks throws only for an interrupt, or if it is not held.
                let is_sure = code
                    .kind(id, &arguments[..].first().map_or(Path::new(Root::Unknown), without_side))
                    .is_some();
                let is_held =
                    operation.releases.iter().all(|lock| before.holds(&lock.renamed(rename)));
                if is_sure
                    && is_held
                    && ["lock", "unlock"].contains(&code.world.name(call.method.name))
                {
                    outcome.thrown = None;
                }
            }
        } else if callees.is_open && may_call_back {
            let mut after = before.clone();
            after.apply(code, &Locks::unknown(), &rename);
            outcome = Summary::always(&after);
        } else if callees.is_open || !inputs.iter().all(has_summary) {
            outcome = Summary::always(&before);
        }
        for callee in inputs {
            let apply = |exit: &Option<Locks>| {
                let mut after = before.clone();
                after.apply(code, exit.as_ref()?, &rename);
                Some(after)
            };
            match self.summaries.get(&callee) {
                Some(own) => outcome.join(Summary {
                    returned: own.returned.each_ref().map(apply),
                    thrown: apply(&own.thrown),
                }),
                None if operation.is_some() => outcome.join(Summary::always(&before)),
                None => {}
            }
        }
        // The receiver may be null, and a class may fail to initialise.
        if operation.is_none() {
            merge(&mut outcome.thrown, before);
        }
        let mut after = None;
        outcome.returned.iter().flatten().for_each(|case| merge(&mut after, case.clone()));
        if let (Some(after), Some(result @ Value::Primitive(..))) = (&mut after, call.result) {
            for (is_true, case) in [false, true].into_iter().zip(outcome.returned) {
                case.into_iter().for_each(|case| after.imply(result, is_true, case));
            }
        }
        (after, outcome.thrown)
    }

    fn operate(
        &self,
        operation: &Operation,
        before: &Locks,
        rename: &dyn Fn(&Path) -> Path,
    ) -> Summary {
        let mut locks = before.clone();
        let releases: Vec<_> = operation.releases.iter().map(|lock| lock.renamed(rename)).collect();
        match releases.iter().find(|lock| before.holds(lock)) {
            Some(held) => locks.release(self.code, held),
            None => releases.iter().for_each(|lock| locks.release(self.code, lock)),
        }
        let thrown = Some(locks.clone());
        operation.takes.iter().for_each(|lock| locks.take(&lock.renamed(rename)));
        let returned = [false, true].map(|is_true| {
            let mut case = locks.clone();
            operation.tests.iter().for_each(|atom| case.learn(&atom.renamed(rename), is_true));
            if is_true {
                operation.tries.iter().for_each(|lock| case.take(&lock.renamed(rename)));
            } else {
                // A stamp that could not be converted is still held.
                if operation.tries.is_some() && !releases.is_empty() {
                    case.admit_more(true);
                }
            }
            Some(case)
        });
        Summary { returned, thrown }
    }
}

/// The lock, or the pair that it is a side of.
fn without_side(path: &Path) -> Path {
    Path {
        root: path.root,
        steps: path.steps.iter().copied().filter(|step| !step.is_side()).collect(),
    }
}
