//! What a search over schedules is asked to do, and the tests that it goes through.

use crate::campaign::{Campaign, Outcome};
use crate::confirm::replay;
use crate::discovery::{Runner, Test};
use crate::job::{Job, Work};
use crate::jvm::{Jvms, Lane, Launch};
use crate::reply::Reply;
use crate::schedule::{Choices, Schedule, Subject};
use crate::unshared;
use crate::verdict::Verdict;
use std::time::{Duration, Instant};
use threadcheck_flow::World;
use threadcheck_reader::Diagnostic;

#[derive(Clone, Copy)]
pub struct Reductions {
    /// An access to an object that no other thread can reach is an ample set by itself, and so no scheduling point.
    pub ample: bool,
    /// A plain access in own code is a scheduling point only once it has raced.
    pub races: bool,
    /// A call on a lock, a latch or a semaphore is one step.
    pub locks: bool,
    /// In the complete search, so is a pool's bookkeeping from one wait or task to the next.
    pub pools: bool,
    pub sleep: bool,
    pub dynamic: bool,
}

pub struct Search<'s> {
    pub subject: &'s Subject,
    pub replay: Option<&'s Schedule>,
    pub reductions: Reductions,
    /// Whether to go on after a finding.
    pub all: bool,
    /// For each test.
    pub seconds: u32,
    pub most_steps: u32,
    /// Which of how many, from 1.
    pub shard: (u16, u16),
    /// How many JVMs may search at once.
    pub jobs: usize,
    pub launch: &'s Launch,
    /// Called with each further number of schedules.
    pub progress: &'s dyn Fn(u64),
}

impl Search<'_> {
    pub(crate) fn limit(&self) -> Duration {
        Duration::from_secs(self.seconds.into())
    }

    /// The switches that decide what a step is.
    pub(crate) fn steps(&self, is_random: bool) -> Vec<String> {
        let switches = [
            ("locks", self.reductions.locks),
            ("pools", self.reductions.pools && !is_random),
            ("every-access", !self.reductions.races),
        ];
        switches.iter().filter(|(_, is_on)| *is_on).map(|(name, _)| (*name).into()).collect()
    }

    pub fn run<'w>(&self, world: &'w World<'w>) -> Result<Verdict, Diagnostic> {
        let start = Instant::now();
        let (named, entry) = Test::of(world, self.subject)?;
        let mut jvms = Jvms::new(self.launch);
        let mut lanes = vec![jvms.start()?];
        let mut unreduced = None;
        let mut outcomes = Vec::new();
        if let Some(Choices::Turns(turns)) = self.replay.map(|schedule| &schedule.choices) {
            let reply = replay(self, &mut jvms, lanes[0], &named, turns)?;
            outcomes.push(Outcome::of_replay(named, turns, reply));
        } else {
            let facts =
                entry.filter(|_| self.reductions.ample).map(|entry| unshared::facts(world, entry));
            unreduced = facts.as_ref().and_then(|facts| facts.as_ref().err().copied());
            let facts = facts.and_then(Result::ok).unwrap_or_default();
            for test in self.tests(named, &mut jvms, &mut lanes)? {
                outcomes
                    .push(Campaign::new(self, test, facts.clone(), &mut jvms, &mut lanes).run()?);
            }
        }
        for message in
            outcomes.iter_mut().flat_map(|outcome| std::mem::take(&mut outcome.unchecked))
        {
            if !world.program.diagnostics.unchecked().contains(&message) {
                world.program.diagnostics.report(Diagnostic::unchecked(message));
            }
        }
        Ok(Verdict::new(self, outcomes, start.elapsed(), unreduced))
    }

    /// Each case of a parameterised test is a test of its own.
    fn tests(
        &self,
        named: Test,
        jvms: &mut Jvms<'_>,
        lanes: &mut Vec<Lane>,
    ) -> Result<Vec<Test>, Diagnostic> {
        if named.runner == Runner::Plain || !named.id.is_empty() {
            return Ok(vec![named]);
        }
        let mut tests = Vec::new();
        for (name, id, holds_tests) in self.run_plainly(&named, jvms, lanes)?.tests {
            let method = name.split('[').next().unwrap_or_default().into();
            let test = Test { method, id, name, ..named.clone() };
            let cases =
                if holds_tests { self.run_plainly(&test, jvms, lanes)?.tests } else { Vec::new() };
            if cases.is_empty() {
                tests.push(test.clone());
            }
            for (case, id, _) in cases {
                tests.push(Test { name: format!("{} {case}", test.name), id, ..test.clone() });
            }
        }
        if tests.is_empty() {
            let method = if named.method.is_empty() {
                String::new()
            } else {
                format!(" `{}`", named.method)
            };
            return Err(Diagnostic::error(format!(
                "JUnit finds no test{method} in {}",
                named.class
            )));
        }
        Ok(tests)
    }

    /// Runs one schedule without preemptions, for the tests that it shows.
    fn run_plainly(
        &self,
        test: &Test,
        jvms: &mut Jvms<'_>,
        lanes: &mut Vec<Lane>,
    ) -> Result<Reply, Diagnostic> {
        let mut facts = Vec::new();
        loop {
            if lanes.is_empty() {
                lanes.push(jvms.start()?);
            }
            let job = Job {
                work: Work::Replay(Vec::new(), Vec::new()),
                facts: &facts,
                steps: &self.steps(false),
                variant: 0,
                shard: (1, 1),
                most_schedules: 1,
                slice: self.limit(),
                limit: self.limit(),
            };
            let reply = jvms.ask(lanes[0], &job.encode(self, test), self.limit())?;
            let reloads = reply.learned.iter().any(|fact| fact == crate::campaign::RELOADS);
            if reply.is_spoiled || reloads {
                jvms.stop(lanes.remove(0));
            }
            if !reloads {
                return Ok(reply);
            }
            facts = reply.learned;
        }
    }
}
