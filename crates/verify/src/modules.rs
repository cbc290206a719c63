//! Verifies each module with its plugin, and gives each obligation one verdict for all its paths.

use crate::Options;
use crate::condition::{Condition, Obligation};
use crate::counterexample::Counterexample;
use crate::gaps;
use crate::plugins::{self, Answer, Cache, Plugin};
use crate::problem::Problem;
use crate::run::effects::Effects;
use crate::run::method::{Task, Verifier};
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};
use threadcheck_contracts::{Builtin, Question};
use threadcheck_formulas::catalog::{Catalog, Method, Module};
use threadcheck_reader::class::Flags;
use threadcheck_reader::descriptor::binary_name;
use threadcheck_reader::{Diagnostic, Origin};

const FIRST_TRY: Duration = Duration::from_secs(2);

pub(crate) enum Verdict {
    Proved,
    /// With the conditions that are open.
    Unknown(String, Vec<Problem>),
    Refuted(Counterexample),
}

#[derive(Default)]
pub(crate) struct Outcome {
    pub(crate) verdicts: BTreeMap<Obligation, Verdict>,
    pub(crate) assumptions: BTreeSet<String>,
    pub(crate) modules: Vec<String>,
    /// Conditions that went to a plugin, and those that the cache had.
    pub(crate) decided: usize,
    pub(crate) cached: usize,
    pub(crate) hashes_used: BTreeSet<String>,
}

struct Run<'r, 'p> {
    catalog: &'p Catalog<'p>,
    effects: &'r Effects<'p>,
    options: &'r Options,
    cache: &'r Cache,
    /// [`Plugin::prover`], by the plugin's name.
    provers: BTreeMap<&'p str, String>,
    outcome: Outcome,
}

pub(crate) fn verify<'p>(catalog: &'p Catalog<'p>, options: &Options, cache: &Cache) -> Outcome {
    let mut run = Run {
        catalog,
        effects: &Effects::new(catalog),
        options,
        cache,
        provers: BTreeMap::new(),
        outcome: Outcome::default(),
    };
    for module in catalog.modules.iter().filter(|module| module.class().origin == Origin::Input) {
        match plugins::named(&module.plugin) {
            Some(plugin) => run.module(module, plugin),
            None => catalog.program.diagnostics.report(
                Diagnostic::error(format!("there is no plugin {}", module.plugin))
                    .at(module.class().location()),
            ),
        }
    }
    run.note_unverified();
    if !run.outcome.modules.is_empty() {
        run.outcome.assumptions.insert("the JVM does not run out of memory or stack".into());
        run.outcome.assumptions.insert("code outside the inputs keeps each @Requires, and leaves the modules' private state alone; so does reflection that names neither a module nor its field".into());
    }
    run.outcome
}

/// Whether one thread at a time runs the module's methods.
fn is_sequential(module: &Module<'_>, entries: &[Method<'_>]) -> bool {
    let has_static_state =
        module.mentioned.iter().any(|field| field.is_static) || !module.is_per_instance();
    let is_confining = |class: &str| match Builtin::of(class) {
        Some(Builtin { question: Question::EventThread | Question::UiThread, answer }) => answer,
        // Each object has a thread of its own, and all of those share the static fields.
        Some(Builtin { question: Question::Confined, .. }) => !has_static_state,
        _ => false,
    };
    let mut methods = entries.iter().filter(|method| !method.member().name().starts_with('<'));
    let is_locked = |method: &Method<'_>| {
        method.0.name == module.class().name
            && method.member().flags.any(Flags::SYNCHRONIZED)
            && method.member().is_static() == has_static_state
    };
    // A finalizer runs on a thread of its own.
    let has_finalizer = entries.iter().any(|method| method.member().is("finalize", "()V"));
    !has_finalizer
        && module.class().annotations.iter().any(|annotation| is_confining(&annotation.class))
        || methods.all(is_locked)
}

/// A fault often makes a method's other conditions hard too. So each gets a short time first, and
/// the slow ones get the rest only if none has failed.
fn decide_all(plugin: &dyn Plugin, problems: &[Problem], options: &Options) -> Vec<Answer> {
    let hurried = Options { time_limit: options.time_limit.min(FIRST_TRY), ..options.clone() };
    let try_once = |problem: &Problem| {
        let (start, answer) = (Instant::now(), plugin.decide(problem, &hurried));
        let is_late = options.time_limit > FIRST_TRY && start.elapsed() >= FIRST_TRY;
        Some(answer).filter(|answer| !is_late || !matches!(answer, Answer::Unknown(_)))
    };
    let first: Vec<_> = problems.par_iter().map(try_once).collect();
    let has_failed = problems.iter().zip(&first).any(|(problem, answer)| {
        matches!(answer, Some(Answer::Refuted(_))) && problem.condition.why_inexact().is_none()
    });
    let finish = |(problem, answer): (&Problem, Option<Answer>)| match answer {
        Some(answer) => answer,
        None if has_failed => Answer::Unknown(
            "it is slow to decide; settle the method's other obligations first".into(),
        ),
        None => plugin.decide(problem, options),
    };
    problems.par_iter().zip(first).map(finish).collect()
}

impl<'p> Run<'_, 'p> {
    fn module(&mut self, module: &'p Module<'p>, plugin: &dyn Plugin) {
        let Self { catalog, effects, options, cache, .. } = *self;
        let verifier =
            Verifier { catalog, module, effects, plugin, cache, time_limit: options.time_limit };
        let prover =
            self.provers.entry(&module.plugin).or_insert_with(|| plugin.prover(options)).clone();
        let (name, entries) = (binary_name(&module.class().name), verifier.entries());
        for class in verifier.made_only_here(&entries) {
            self.outcome.assumptions.insert(format!("code outside the inputs makes no {class}"));
        }
        if !is_sequential(module, &entries) {
            self.outcome
                .assumptions
                .insert(format!("one thread at a time uses {name}, whose proofs are sequential"));
        }
        self.outcome
            .modules
            .push(format!("{name}, by the {} plugin", module.plugin.to_lowercase()));
        let mut seen: FxHashSet<_> = entries.iter().map(|method| method.key()).collect();
        let mut tasks: Vec<_> = entries
            .into_iter()
            .flat_map(|method| verifier.tasks_of(method))
            .chain([Task::Start, Task::Between])
            .collect();
        while let Some(task) = tasks.pop() {
            let walked = verifier.walk(task, false);
            self.outcome.assumptions.extend(walked.assumptions);
            tasks.extend(
                walked
                    .relied_on
                    .into_iter()
                    .filter(|method| {
                        !method.member().flags.any(Flags::ABSTRACT) && seen.insert(method.key())
                    })
                    .flat_map(|method| verifier.tasks_of(method)),
            );
            if !catalog.program.diagnostics.has_errors()
                && self.judge(plugin, &prover, walked.conditions, false)
            {
                let unrolled = verifier.walk(task, true).conditions;
                self.judge(plugin, &prover, unrolled, true);
            }
        }
    }

    /// Returns whether unrolling the loops may tell more. With `is_bounded`, only refutations count.
    fn judge(
        &mut self,
        plugin: &dyn Plugin,
        prover: &str,
        conditions: Vec<Condition>,
        is_bounded: bool,
    ) -> bool {
        let (mut problems, mut may_unroll) = (Vec::new(), false);
        for condition in conditions {
            if !is_bounded {
                self.outcome
                    .verdicts
                    .entry(condition.obligation.clone())
                    .or_insert(Verdict::Proved);
            }
            if condition.goal.as_bool() == Some(true)
                || is_bounded && condition.why_inexact().is_some()
                || matches!(
                    self.outcome.verdicts.get(&condition.obligation),
                    Some(Verdict::Refuted(_))
                )
            {
                continue;
            }
            let problem = Problem::new(self.catalog, condition);
            if self.cache.has_proved(prover, &problem.hash) {
                self.cache.keep_proved(prover, &problem.hash);
                self.outcome.cached += 1;
            } else if self.options.proved_by_hand.contains(&problem.hash) {
                let Obligation { subject, claim, .. } = &problem.condition.obligation;
                self.outcome.assumptions.insert(format!(
                    "condition {} was proved by hand: in {subject}, {claim}",
                    problem.hash
                ));
                self.outcome.hashes_used.insert(problem.hash);
            } else {
                problems.push(problem);
            }
        }
        let options = self.options;
        let answers = match is_bounded {
            true => problems.par_iter().map(|problem| plugin.refute(problem, options)).collect(),
            false => decide_all(plugin, &problems, options),
        };
        self.outcome.decided += problems.len();
        for (problem, answer) in problems.into_iter().zip(answers) {
            let condition = &problem.condition;
            let obligation = condition.obligation.clone();
            let weak = || {
                condition.has_loop.then(|| "a loop's invariant does not show it, and no short run refutes it; state more with Spec.invariant".into())
            };
            let why = match (answer, condition.why_inexact().or_else(weak)) {
                (Answer::Proved, _) => {
                    self.cache.keep_proved(prover, &problem.hash);
                    continue;
                }
                (Answer::Refuted(found), None) => {
                    if !matches!(self.outcome.verdicts.get(&obligation), Some(Verdict::Refuted(_)))
                    {
                        self.outcome.verdicts.insert(obligation, Verdict::Refuted(found));
                    }
                    continue;
                }
                (Answer::Refuted(_), Some(why)) | (Answer::Unknown(why), _) => why,
            };
            may_unroll |= condition.has_loop || obligation.rule == "loop-invariant";
            match self.outcome.verdicts.get_mut(&obligation).filter(|_| !is_bounded) {
                Some(verdict @ Verdict::Proved) => *verdict = Verdict::Unknown(why, vec![problem]),
                Some(Verdict::Unknown(_, open)) => open.push(problem),
                _ => {}
            }
        }
        may_unroll
    }

    /// Contracts among the inputs that nothing has verified, and the ways around the others.
    fn note_unverified(&mut self) {
        let catalog = self.catalog;
        let gaps = gaps::find(catalog, self.effects).into_iter();
        self.outcome
            .verdicts
            .extend(gaps.map(|(obligation, why)| (obligation, Verdict::Unknown(why, Vec::new()))));
    }
}
