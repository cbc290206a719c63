//! Which methods are worth searching for a path to a site that is in doubt.

use crate::threads::Analysis;
use crate::threads::code::Id;
use crate::threads::knowledge::Knowledge;
use crate::threads::proof::Proof;
use crate::threads::rules::Rule;
use crate::threads::sites::Requirement;
use threadcheck_flow::jdk::Fact;

/// With more distinct rules about the thread than this, any thread may break one.
const MOST_RULES: usize = 16;

/// The calls after which a path may know more of its thread.
const TELLING: [Fact; 6] = [
    Fact::RunsOnEventThread,
    Fact::RunsOnNewThread,
    Fact::RunsInBackground,
    Fact::KeepsThread,
    Fact::Executes,
    Fact::TestsEventThread,
];

pub(super) struct Relevance {
    /// The methods that lead to a site which any thread may break.
    on_any_thread: Vec<bool>,
    /// Those that lead to a site which only some threads break, and the rules of those sites.
    on_some_threads: Vec<bool>,
    thread_rules: Vec<Rule>,
}

impl Relevance {
    pub(super) fn new(analysis: &Analysis<'_>, proof: &Proof) -> Self {
        let Analysis { code, callers, rules, .. } = analysis;
        let mut needing_locks = Vec::new();
        let mut needing_threads = Vec::new();
        let mut others = Vec::new();
        let mut thread_rules = Vec::new();
        let mut sites = Vec::from_iter(proof.doubts.keys().copied());
        sites.sort_unstable();
        for site in sites {
            for Requirement { rule, .. } in analysis.requirements(site) {
                let can_fail = rule.evaluate(&|_| Some(false)).is_some()
                    || rule.evaluate(&|_| Some(true)) == Some(false);
                let atoms = rule.atoms();
                let locks = atoms.iter().filter(|atom| atom.path().is_some()).count();
                if !can_fail {
                } else if locks == atoms.len() && rule.is_monotone(true) && site.1.is_some() {
                    needing_locks.push(site.0);
                } else if locks == 0
                    && (thread_rules.contains(rule) || thread_rules.len() < MOST_RULES)
                {
                    thread_rules.extend((!thread_rules.contains(rule)).then(|| rule.clone()));
                    needing_threads.push(site.0);
                } else {
                    others.push(site.0);
                }
            }
        }
        // No caller of a public method holds fewer locks than other code can, or knows better what
        // thread that method starts.
        let is_end = |id: Id| code.is_public(id) && rules[id].own.is_empty();
        let on_some_threads = callers.leading_to(code, needing_threads.into_iter(), &|_| false);
        let may_change_thread = |&id: &Id| {
            let method = &code.methods[id];
            let makes_task =
                |(at, _)| code.made_at(id, at).is_some_and(|kind| code.is_hidden(kind));
            on_some_threads[id]
                && (method
                    .calls()
                    .any(|(_, call)| TELLING.iter().any(|&fact| code.has_fact(call.method, fact)))
                    || method.ops().any(makes_task))
        };
        needing_locks.extend((0..code.methods.len()).filter(may_change_thread));
        let nearby = callers.leading_to(code, needing_locks.into_iter(), &is_end);
        let far = callers.leading_to(code, others.into_iter(), &|_| false);
        let on_any_thread = nearby.into_iter().zip(far).map(|(one, other)| one || other).collect();
        Self { on_any_thread, on_some_threads, thread_rules }
    }

    pub(super) fn may_lead_to_doubt(&self, id: Id) -> bool {
        self.on_any_thread[id] || self.on_some_threads[id]
    }

    /// Whether a call of the method on this thread may lead to a broken rule.
    pub(super) fn is_promising(&self, id: Id, thread: &Knowledge) -> bool {
        self.on_any_thread[id]
            || self.on_some_threads[id]
                && self.thread_rules.iter().any(|rule| thread.decides(rule) == Some(false))
    }
}
