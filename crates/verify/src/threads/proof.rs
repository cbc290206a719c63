//! Proves sites: follows calls from every place where other code can enter the inputs.
//!
//! A site is proved if its rule holds in every context in which its method can run.

use super::Analysis;
use super::code::{Id, Kind};
use super::context::{Bindings, Context, Tracked};
use super::knowledge::Knowledge;
use super::locks::Locks;
use super::paths::Path;
use super::rules::{Atom, Rule};
use super::sites::Requirement;
use super::starts::Start;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::VecDeque;
use std::rc::Rc;
use threadcheck_flow::ir::{Call, Dispatch, Op, Value};
use threadcheck_flow::jdk::Fact;
use threadcheck_reader::class::Flags;

/// A method is followed in at most this many contexts, and then in what the further ones share.
const MOST_CONTEXTS: usize = 24;

/// An object is not tracked into a call that may run more methods than this.
const MOST_CALLEES: usize = 64;

/// A method and the number of a site in it. `None` is the method's start, for the rules that it adds.
pub(super) type SiteId = (Id, Option<usize>);

/// Where the calls that led to a context began.
pub(super) type Origin = (Id, &'static str);

/// A requirement, by its number, that is not shown at a site.
pub(super) struct Doubt {
    pub(super) requirement: usize,
    pub(super) origin: Origin,
}

#[derive(Default)]
pub(super) struct Proof {
    pub(super) doubts: FxHashMap<SiteId, Doubt>,
    /// The methods that code outside the inputs can call.
    pub(super) entries: Vec<Id>,
    /// The methods that the inputs may call, or hand to other code, while they hold a lock.
    pub(super) under_lock: FxHashSet<Id>,
    /// For each method, those that may call it while they hold a lock, even as one of many overrides.
    pub(super) locked_callers: FxHashMap<Id, Vec<Id>>,
    /// For each method, those that call it or a type of the same top-level class, and hold no lock then.
    pub(super) unlocked_callers: FxHashMap<Id, Vec<Id>>,
    /// Whether it has taken Swing to call listeners and the like on the event thread.
    pub(super) has_inferred: bool,
}

/// The locks before each statement that matters, for those that can be reached.
type States = Rc<[(usize, Locks)]>;

struct Search<'s> {
    analysis: &'s Analysis<'s>,
    /// Whether Swing's callbacks are taken to run where Swing runs them.
    infers: bool,
    /// The methods that can reach a site.
    relevant: Vec<bool>,
    pending: VecDeque<(Id, Context, Origin)>,
    contexts: Vec<Vec<Context>>,
    states: Vec<Option<States>>,
    starts: Vec<Start>,
    escaped: FxHashSet<Kind>,
    /// Whether the inputs may have Swing call one of them on another thread.
    may_fire_elsewhere: bool,
    proof: Proof,
}

pub(super) fn prove<'s>(analysis: &'s Analysis<'s>) -> Proof {
    let mut search = Search::new(analysis, true);
    search.run();
    if search.proof.has_inferred && search.may_fire_elsewhere {
        search = Search::new(analysis, false);
        search.run();
    }
    search.proof
}

impl<'s> Search<'s> {
    fn new(analysis: &'s Analysis<'s>, infers: bool) -> Self {
        let Analysis { code, rules, callers, .. } = analysis;
        let all = || 0..code.methods.len();
        let has_sites = |&id: &Id| !rules[id].sites.is_empty() || !rules[id].added.is_empty();
        let mut relevant = callers.reaching(code, all().filter(has_sites));
        let runs_worker = std::cell::LazyCell::new(|| {
            all().any(|id| code.methods[id].calls().any(|(_, call)| analysis.runs_worker(id, call)))
        });
        let is_trusted = |start: &Start| match start {
            Start::Worker => !*runs_worker,
            _ => infers || !start.is_inferred(),
        };
        let start = |id: Id| Some(code.start_of(id)).filter(is_trusted);
        let starts: Vec<_> = all()
            .map(|id| relevant[id].then(|| start(id)).flatten().unwrap_or(Start::Anywhere))
            .collect();
        if starts.iter().any(Start::is_inferred) {
            let fires = |&id: &Id| {
                code.methods[id].calls().any(|(at, call)| analysis.fires_events(id, at, call))
            };
            relevant = callers.reaching(code, all().filter(|id| has_sites(id) || fires(id)));
        }
        Self {
            analysis,
            infers,
            relevant,
            pending: VecDeque::new(),
            contexts: vec![Vec::new(); code.methods.len()],
            states: vec![None; code.methods.len()],
            starts: all().map(|id| start(id).unwrap_or(Start::Anywhere)).collect(),
            escaped: FxHashSet::default(),
            may_fire_elsewhere: false,
            proof: Proof::default(),
        }
    }

    fn run(&mut self) {
        let Analysis { code, callers, .. } = self.analysis;
        for (id, method) in code.methods.iter().enumerate() {
            let is_internal = method.has_flag(Flags::PRIVATE)
                || method.is_accessor()
                || method.is_named("<init>") && code.is_hidden(Kind::Class(method.class.name));
            let is_called = || callers.of(id).any(|caller| caller != id);
            if code.hidden_owner(id).is_none() && !(is_internal && is_called()) {
                self.enter(id);
            }
        }
        self.drain();
        // What no entry reaches may still be reached by reflection.
        for id in 0..code.methods.len() {
            if self.relevant[id]
                && self.contexts[id].is_empty()
                && !self.analysis.rules[id].sites.is_empty()
            {
                self.begin(id, &Start::Anywhere, Vec::new());
                self.drain();
            }
        }
    }

    fn drain(&mut self) {
        while let Some((id, context, origin)) = self.pending.pop_front() {
            self.follow(id, &context, origin);
        }
    }

    /// Code outside the inputs can call the method.
    fn enter(&mut self, id: Id) {
        if self.relevant[id] {
            self.proof.entries.push(id);
            self.begin(id, &self.starts[id].clone(), Vec::new());
        }
    }

    fn begin(&mut self, id: Id, start: &Start, tracked: Vec<(usize, Tracked)>) {
        self.proof.has_inferred |= start.is_inferred();
        let knowledge = self.analysis.lasting(start.knowledge());
        self.arrive(id, Context { knowledge, tracked, is_accepted: false }, (id, start.why()));
    }

    /// From now on, any code may have an object of this kind.
    fn escape(&mut self, kind: Kind, is_under_lock: bool) {
        let methods = self.analysis.code.virtual_methods(kind);
        if is_under_lock && self.analysis.code.is_function(kind) {
            self.proof.under_lock.extend(&methods);
        }
        if self.escaped.insert(kind) {
            methods.into_iter().for_each(|id| self.enter(id));
        }
    }

    fn arrive(&mut self, id: Id, mut context: Context, origin: Origin) {
        let rules = &self.analysis.rules[id];
        let code = self.analysis.code;
        context
            .tracked
            .retain(|(_, own)| code.virtual_methods(own.kind).iter().any(|&id| self.relevant[id]));
        if !self.relevant[id] && context.tracked.is_empty() {
            return;
        }
        if !context.is_accepted {
            self.judge((id, None), &rules.added, &context.knowledge, &Path::clone, origin);
        }
        // A caller that may break a rule is in doubt itself, so the rule holds here.
        for requirement in rules.own.iter() {
            if context.knowledge.decides(&requirement.condition()) != Some(true) {
                let mut assuming = context.knowledge.clone();
                assuming.add(&requirement.rule);
                if !assuming.is_possible() {
                    assuming = Knowledge::default();
                    rules.own.iter().for_each(|own| assuming.add(&own.rule));
                }
                context.knowledge = self.analysis.lasting(assuming);
            }
        }
        if self.contexts[id].contains(&context) {
            return;
        }
        if self.contexts[id].len() >= MOST_CONTEXTS {
            for (_, lost) in std::mem::take(&mut context.tracked) {
                self.escape(lost.kind, true);
            }
            if self.contexts[id].len() > MOST_CONTEXTS
                && let Some(shared) = self.contexts[id].pop()
            {
                context.knowledge.intersect(&shared.knowledge);
                context.is_accepted &= shared.is_accepted;
                if context == shared {
                    return self.contexts[id].push(shared);
                }
            }
        }
        self.contexts[id].push(context.clone());
        self.pending.push_back((id, context, origin));
    }

    fn judge(
        &mut self,
        site: SiteId,
        requirements: &[Requirement],
        knowledge: &Knowledge,
        rename: &dyn Fn(&Path) -> Path,
        origin: Origin,
    ) {
        let is_open = |requirement: &Requirement| {
            let condition: Rule =
                requirement.condition().renamed(|atom| Some(atom.renamed(rename)));
            knowledge.decides(&condition) != Some(true)
        };
        if !self.proof.doubts.contains_key(&site)
            && let Some(requirement) = requirements.iter().position(is_open)
        {
            self.proof.doubts.insert(site, Doubt { requirement, origin });
        }
    }

    fn states(&mut self, id: Id) -> States {
        let Analysis { code, effects, .. } = self.analysis;
        let read = || {
            let states = effects.states(id).into_iter().zip(code.methods[id].ops());
            states
                .filter(|(_, (_, op))| !op.is_local())
                .filter_map(|(locks, (at, _))| Some((at, locks?)))
                .collect()
        };
        self.states[id].get_or_insert_with(read).clone()
    }

    fn follow(&mut self, id: Id, context: &Context, origin: Origin) {
        let Analysis { code, rules, .. } = self.analysis;
        let method = &code.methods[id];
        let is_accepted = context.is_accepted || rules[id].is_accepting;
        let tracked = |object| context.tracked(code, id, &code.path(id, Value::Object(object)));
        let mut latest: Option<(&Locks, Option<Knowledge>)> = None;
        let states = self.states(id);
        for (at, locks) in states.iter() {
            if latest.as_ref().is_none_or(|(before, _)| *before != locks) {
                latest = Some((
                    locks,
                    Some(self.analysis.despite_callbacks(context.knowledge.after(code, locks)))
                        .filter(Knowledge::is_possible),
                ));
            }
            let Some((_, Some(knowledge))) = &latest else { continue };
            for (number, site) in rules[id].sites_at(*at).filter(|_| !is_accepted) {
                let arguments = code.paths(id, &site.arguments);
                let rename = |path: &Path| code.in_caller(id, path, &arguments);
                self.judge((id, Some(number)), &site.requirements, knowledge, &rename, origin);
            }
            let is_under_lock =
                locks.certain.holds_at_times || !locks.released.is_empty() || knowledge.has_lock();
            let is_left_under_lock = match method.body().statements[*at].op {
                // Where the function that captures it runs is not followed.
                Op::Lambda(_) => true,
                Op::Field { field, .. } => code.world.name(field.name).starts_with("val$"),
                Op::Static { .. } => false,
                _ => is_under_lock,
            };
            let let_out = match method.body().statements[*at].op {
                Op::Call(ref call) => {
                    let caller = Caller {
                        id,
                        at: *at,
                        context,
                        knowledge,
                        origin,
                        is_accepted,
                        is_under_lock,
                    };
                    self.call(&caller, call);
                    continue;
                }
                Op::Field { value, is_write: true, .. } => Vec::from_iter(value.object()),
                Op::Field { .. } | Op::Capture { .. } | Op::Cast { .. } | Op::Monitor { .. } => {
                    continue;
                }
                ref op => op.uses().collect(),
            };
            let_out
                .into_iter()
                .filter_map(tracked)
                .for_each(|lost| self.escape(lost.kind, is_left_under_lock));
        }
        let root = |object| method.values().root(Value::Object(object));
        for &(from, _) in method.body().copies.iter().filter(|&&(from, to)| root(from) != root(to))
        {
            tracked(from).into_iter().for_each(|lost| self.escape(lost.kind, true));
        }
    }

    fn call(&mut self, caller: &Caller<'_>, call: &Call) {
        let code = self.analysis.code;
        let paths = code.paths(caller.id, &call.arguments);
        let tracked: Vec<_> =
            paths.iter().map(|path| caller.context.tracked(code, caller.id, path)).collect();
        let receiver = tracked.first().and_then(|own| Some(own.as_ref()?.kind));
        let receiver = receiver.or_else(|| code.kind(caller.id, paths.first()?));
        let callees = code.callees(call, receiver);
        let captured = tracked.iter().map(|own| own.as_ref().map_or(&[][..], |own| &own.captured));
        let bindings = Bindings::new(paths.iter().zip(captured));
        let is_passed = code.has_fact(call.method, Fact::ReturnsArgument);
        let carried =
            || tracked.iter().enumerate().filter_map(|(at, own)| Some((at, own.as_ref()?)));
        let carries = carried().next().is_some();
        let is_followed = callees.inputs.len() <= MOST_CALLEES && !is_passed;

        for &callee in &callees.inputs {
            let is_exact = callees.exact().is_some();
            if caller.is_under_lock {
                self.proof.under_lock.extend(is_exact.then_some(callee));
                let callers = self.proof.locked_callers.entry(callee).or_default();
                callers.extend((callers.last() != Some(&caller.id)).then_some(caller.id));
            } else if is_exact
                || code.is_input(call.method.owner) && code.are_neighbours(caller.id, callee)
            {
                self.proof.unlocked_callers.entry(callee).or_default().push(caller.id);
            }
            // Any other callee can be called from anywhere, or has no object that this call can get.
            // One with rules takes them to hold, which they need not where a constructor is exempt.
            let has_rules = !self.analysis.rules[callee].own.is_empty();
            let is_needed = is_exact
                || has_rules
                || carries && is_followed
                || self.starts[callee] != Start::Anywhere;
            if is_needed && (self.relevant[callee] || carries) {
                let method = &code.methods[callee];
                let is_helper = (method.has_flag(Flags::PRIVATE) || method.is_accessor())
                    && method.class.name == code.methods[caller.id].class.name;
                let carried =
                    carried().filter(|&(at, _)| is_followed || at == 0 && is_exact && !is_passed);
                let context = Context {
                    knowledge: caller.knowledge.renamed(|path| bindings.in_callee(path)),
                    tracked: carried
                        .map(|(at, own)| (at, bindings.tracked_in_callee(at, own)))
                        .collect(),
                    is_accepted: caller.is_accepted && is_helper,
                };
                self.arrive(callee, context, caller.origin);
            }
        }
        if self.infers && callees.is_open && self.analysis.fires_events(caller.id, caller.at, call)
        {
            self.may_fire_elsewhere |=
                caller.knowledge.decides(&Rule::Is(Atom::EventThread)) != Some(true);
        }
        for (at, own) in carried() {
            // The result of such a call has the argument's name, and so is tracked as well.
            if is_passed && at == 0 {
            } else if !is_followed {
                self.escape(own.kind, caller.is_under_lock);
            } else if callees.is_open {
                self.hand_out(caller, call, (at, &paths[at]), own);
            }
        }
    }

    /// Gives a tracked object, which is the argument with this number, to code outside the inputs.
    fn hand_out(
        &mut self,
        caller: &Caller<'_>,
        call: &Call,
        (at, path): (usize, &Path),
        own: &Tracked,
    ) {
        let code = self.analysis.code;
        let has = |fact| code.has_fact(call.method, fact);
        let is_receiver = at == 0 && call.dispatch != Dispatch::Static;
        let tasks = || code.task_methods(call, at, own.kind);
        match code.hand_off(caller.id, call, at) {
            Some(Start::Executor) => self.escape(own.kind, caller.is_under_lock),
            Some(start) => {
                if is_receiver {
                    // Any code can get a running thread, as by `currentThread()`.
                    let others = code
                        .virtual_methods(own.kind)
                        .into_iter()
                        .filter(|id| !tasks().contains(id));
                    others
                        .filter(|&id| !code.overridden(id).is_empty())
                        .for_each(|id| self.enter(id));
                }
                let itself = Tracked { kind: own.kind, captured: Vec::new() };
                tasks()
                    .into_iter()
                    .for_each(|task| self.begin(task, &start, vec![(0, itself.clone())]));
            }
            None if is_receiver && (has(Fact::KeepsNewObject) || has(Fact::KeepsThread)) => {}
            None if is_receiver && code.world.name(call.method.name) == "getClass" => {}
            None if !is_receiver
                && has(Fact::RunsAtOnce)
                && code.is_taken_as_function(call, at) =>
            {
                let bindings = Bindings::new([(path, &own.captured[..])].into_iter());
                // A synchronised collection holds its own lock meanwhile.
                let knowledge = caller
                    .knowledge
                    .renamed(|path| bindings.in_callee(path))
                    .after_taking([true; 2]);
                // It may run more than once.
                let releases =
                    tasks().into_iter().any(|task| self.analysis.effects.may_release(task));
                let knowledge = knowledge.without(|atom| releases && matches!(atom, Atom::Lock(_)));
                let tracked = vec![(0, bindings.tracked_in_callee(0, own))];
                let context = Context { knowledge, tracked, is_accepted: false };
                tasks()
                    .into_iter()
                    .for_each(|task| self.arrive(task, context.clone(), caller.origin));
            }
            None => self.escape(own.kind, caller.is_under_lock),
        }
    }
}

/// How things stand at a call.
struct Caller<'c> {
    id: Id,
    at: usize,
    context: &'c Context,
    knowledge: &'c Knowledge,
    origin: Origin,
    is_accepted: bool,
    is_under_lock: bool,
}
