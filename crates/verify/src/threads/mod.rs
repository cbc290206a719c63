//! The thread plugin: threading rules and `@GuardedBy`, at each call and each access of a field.
//!
//! There are two passes. [`proof`] knows only what holds on every path, and proves sites. For the
//! rest, [`witness`] looks for one path that can happen and breaks the rule. What is left is unknown.

mod callbacks;
mod callers;
mod cases;
mod code;
mod context;
mod effects;
mod fields;
mod knowledge;
mod left_out;
mod locks;
mod operations;
mod paths;
mod proof;
mod rules;
mod sites;
mod starts;
mod witness;

use crate::condition::Obligation;
use callers::Callers;
use code::{Code, Id};
use effects::Effects;
use knowledge::Knowledge;
use proof::SiteId;
use rules::Atom;
use sites::{MethodRules, Requirement};
use std::collections::BTreeSet;
use threadcheck_contracts::Planner;
use threadcheck_flow::World;
use threadcheck_flow::ir::{Call, Op};
use threadcheck_flow::jdk::Fact;

pub(crate) enum Verdict {
    Proved,
    /// With the chain of calls, from the innermost out.
    Refuted(Vec<String>),
    /// With the reason.
    Unknown(String),
}

#[derive(Default)]
pub(crate) struct Sites {
    pub(crate) verdicts: Vec<(Obligation, Verdict)>,
    /// Whether any is the access of a field, as opposed to a call.
    pub(crate) has_accesses: bool,
    pub(crate) assumptions: BTreeSet<String>,
}

/// What both passes work from.
struct Analysis<'a> {
    code: &'a Code<'a>,
    rules: &'a [MethodRules],
    callers: &'a Callers,
    effects: Effects<'a>,
    renames_threads: bool,
    has_stamped_locks: bool,
}

pub(crate) fn check<'w>(world: &'w World<'w>, planner: &Planner<'_>) -> Sites {
    if !left_out::report(world, planner) {
        return Sites::default();
    }
    let has_swing_rule =
        !planner.required("javax/swing/JComponent", "setEnabled", "(Z)V").is_empty();
    let code = &Code::new(world, has_swing_rule);
    let rules = &sites::find(code, planner);
    if rules.iter().all(|own| own.sites.is_empty() && own.added.is_empty()) {
        return Sites::default();
    }
    let callers = &Callers::new(code);
    let calls =
        || code.methods.iter().flat_map(|method| method.calls()).map(|(_, call)| call.method);
    let renames_threads = code.calls_any(Fact::RenamesThread);
    let has_stamped_locks =
        calls().any(|method| world.name(method.owner).ends_with("/StampedLock"));
    let analysis = Analysis {
        code,
        rules,
        callers,
        effects: Effects::new(code, rules, callers),
        renames_threads,
        has_stamped_locks,
    };
    let proof = proof::prove(&analysis);
    let mut witnesses = witness::search(&analysis, &proof);

    let mut sites = Sites::default();
    for (id, own) in rules.iter().enumerate() {
        let statements = &code.methods[id].body().statements;
        sites.has_accesses |=
            own.sites.iter().any(|site| !matches!(statements[site.at].op, Op::Call(_)));
        let start = (!own.added.is_empty()).then_some(None);
        for site in
            start.into_iter().chain((0..own.sites.len()).map(Some)).map(|number| (id, number))
        {
            let (requirement, verdict) = match (proof.doubts.get(&site), witnesses.remove(&site)) {
                (None, _) => (0, Verdict::Proved),
                (Some(_), Some(witness)) => (witness.requirement, Verdict::Refuted(witness.chain)),
                (Some(doubt), None) => {
                    (doubt.requirement, Verdict::Unknown(analysis.why_unknown(site, doubt)))
                }
            };
            sites.verdicts.push((analysis.obligation(site, requirement), verdict));
        }
    }
    sites
        .verdicts
        .sort_by(|(one, _), (other, _)| (&one.class, one.line).cmp(&(&other.class, other.line)));
    if sites.verdicts.iter().any(|(_, verdict)| matches!(verdict, Verdict::Proved)) {
        sites.assumptions.extend(ASSUMPTIONS.map(String::from));
        if proof.has_inferred {
            sites.assumptions.insert(CALLBACKS.into());
            sites.assumptions.extend(has_swing_rule.then(|| COMPONENTS.into()));
        }
    }
    sites
}

const ASSUMPTIONS: [&str; 2] = [
    "code outside the inputs keeps the threading rules of what it calls, and does not call private methods or `main`",
    "code outside the inputs leaves locks, their fields and thread names as it finds them, and its overrides do as the methods that they override",
];

const CALLBACKS: &str = "code outside the inputs calls Swing's listeners, models and components' overrides only where Swing does";

const COMPONENTS: &str = "code outside the inputs keeps Swing's rule: it makes and uses the inputs' components, and passes components and their events, only on the event thread";

impl Analysis<'_> {
    /// Without what the inputs can change at any time.
    fn lasting(&self, knowledge: Knowledge) -> Knowledge {
        if self.renames_threads { knowledge.without(Atom::is_name) } else { knowledge }
    }

    /// Without what the JDK can change in any call, by running a function of the inputs that takes a lock.
    fn despite_callbacks(&self, knowledge: Knowledge) -> Knowledge {
        if self.effects.callbacks.may_take {
            knowledge.after_taking([false, true])
        } else {
            knowledge
        }
    }

    /// Whether a call may have a `SwingWorker` do its background work on any thread.
    fn runs_worker(&self, id: Id, call: &Call) -> bool {
        let (code, world) = (self.code, self.code.world);
        let is_worker = |&value: &_| {
            code.declared_class(id, value)
                .is_some_and(|class| code.is_subtype(class, world.id("javax/swing/SwingWorker")))
        };
        let runs_task = world.name(call.method.name) == "run"
            || world.name(call.method.descriptor).contains("Ljava/lang/Runnable;");
        runs_task && call.arguments.iter().any(is_worker)
    }

    /// Whether a call may have Swing run a callback at once, and no rule keeps it on the event thread.
    fn fires_events(&self, id: Id, at: usize, call: &Call) -> bool {
        let code = self.code;
        code.has_fact(call.method, Fact::FiresEvents)
            && code.callees(call, None).is_open
            && code.may_run_library(call.method)
            && self.rules[id].sites_at(at).next().is_none()
    }

    fn requirements(&self, (id, number): SiteId) -> &[Requirement] {
        number.map_or(&self.rules[id].added, |number| &self.rules[id].sites[number].requirements)
    }

    fn why_unknown(&self, site: SiteId, doubt: &proof::Doubt) -> String {
        let rule = &self.requirements(site)[doubt.requirement].rule;
        if rule.atoms().is_empty() {
            return "only a run can check it".into();
        }
        let (entry, why) = doubt.origin;
        format!("it is not shown on the way from {}: {why}", self.code.methods[entry].name())
    }

    fn place(&self, id: Id, at: Option<usize>, claim: String) -> Obligation {
        let method = &self.code.methods[id];
        let class = &method.class.summary;
        Obligation {
            class: class.name.clone(),
            source: class.source.clone(),
            line: method.body().statements[at.unwrap_or(0)].line,
            subject: method.name(),
            rule: "thread",
            claim,
        }
    }

    fn obligation(&self, site @ (id, number): SiteId, requirement: usize) -> Obligation {
        let requirement = &self.requirements(site)[requirement];
        match number {
            Some(number) => {
                self.place(id, Some(self.rules[id].sites[number].at), requirement.claim())
            }
            None => self.place(
                id,
                None,
                format!("it is started as it requires: {}", requirement.contract.label),
            ),
        }
    }
}
