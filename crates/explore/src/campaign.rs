//! The search of one test: it shares the JVMs between the complete search and random schedules, and decides when to stop.

use crate::confirm::Failures;
use crate::discovery::Test;
use crate::job::{Job, Work};
use crate::jvm::{Jvms, Lane};
use crate::reply::{Assumption, Failure, Reply};
use crate::schedule::{Choices, Turns};
use crate::search::Search;
use crate::tree::{Branch, Tree};
use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};
use threadcheck_reader::Diagnostic;

/// `Facts.java` explains this fact.
pub(crate) const RELOADS: &str = "reloads";
/// The sets of random numbers and times of day. `Explorer.java` has this number too.
const VARIANTS: u8 = 8;
const MOST_OUTPUTS: usize = 1000;

/// A job has a tenth as many schedules as there have been so far, within these bounds, and ends after a slice.
const JOB_SCHEDULES: (u64, u64) = (20, 1000);
const SLICE: Duration = Duration::from_millis(500);
/// Most searches end sooner than another JVM would be of use.
const ALONE_FOR: Duration = Duration::from_millis(1500);
/// Every other schedule is random at first. Then one in eight is, until the complete search seems unlikely to end.
const FIRST_SAMPLES: u64 = 1000;
const FAVOURS_COMPLETE_FOR: Duration = Duration::from_secs(15);
/// A JVM runs so many random schedules first, which fill the JDK's caches, and which each shard runs alike.
const WARM_UP: u64 = 50;
const WARM_UP_OF_SHARDS: u64 = 300;
/// After a failure, so many more schedules look for other or shorter ones, if they take no longer than this.
const FURTHER: (u64, Duration) = (150, Duration::from_millis(300));
const RETRACINGS: u64 = 500;
/// The complete search starts again so often at most, when a schedule does something else than it did before.
const MOST_DIVERGENCES: u32 = 8;

/// What the search of one test has shown.
pub(crate) struct Outcome {
    pub(crate) test: Test,
    pub(crate) schedules: u64,
    pub(crate) cut: u64,
    pub(crate) is_exhausted: bool,
    pub(crate) findings: Vec<Failure>,
    pub(crate) unknown: Vec<String>,
    pub(crate) assumed: BTreeSet<Assumption>,
    pub(crate) outputs: BTreeSet<String>,
    pub(crate) unchecked: BTreeSet<String>,
    /// Why JUnit did not run it.
    pub(crate) skipped: Option<String>,
}

impl Outcome {
    fn new(test: Test) -> Self {
        Self {
            test,
            schedules: 0,
            cut: 0,
            is_exhausted: false,
            findings: Vec::new(),
            unknown: Vec::new(),
            assumed: BTreeSet::new(),
            outputs: BTreeSet::new(),
            unchecked: BTreeSet::new(),
            skipped: None,
        }
    }

    pub(crate) fn of_replay(test: Test, schedule: &Turns, mut reply: Reply) -> Self {
        let mut outcome = Self::new(test);
        outcome.add(&mut reply);
        outcome.is_exhausted = true;
        if reply.checksum != schedule.checksum {
            outcome.doubt("the program no longer follows this schedule".into());
        }
        Self { findings: reply.failures, ..outcome }
    }

    fn doubt(&mut self, reason: String) {
        // Reasons that differ only in their place are one.
        let start = |reason: &str| reason.split(" (").next().unwrap_or_default().to_owned();
        if !self.unknown.iter().any(|known| start(known) == start(&reason)) {
            self.unknown.push(reason);
        }
    }

    fn add(&mut self, reply: &mut Reply) {
        if self.schedules == 0 || reply.skipped.is_none() {
            self.skipped = reply.skipped.take();
        }
        self.schedules += reply.schedules;
        self.cut += reply.cut;
        self.assumed.extend(reply.assumed.drain(..));
        self.unchecked.extend(reply.unchecked.drain(..));
        self.outputs.extend(reply.outputs.drain(..));
        reply.unknown.drain(..).for_each(|reason| self.doubt(reason));
        while self.outputs.len() > MOST_OUTPUTS {
            self.outputs.pop_last();
            self.doubt(format!("there are more than {MOST_OUTPUTS} different outputs"));
        }
    }
}

/// What a JVM is doing.
struct Running {
    /// The number of the tree that was current, and the facts that went with it.
    generation: u32,
    facts: Vec<String>,
    part: Part,
}

enum Part {
    /// With whether this is the second try.
    Subtree(Option<Branch>, bool),
    /// With the first seed, and the one after the last.
    Samples(u64, u64),
}

pub(crate) struct Campaign<'c, 'l> {
    search: &'c Search<'c>,
    jvms: &'c mut Jvms<'l>,
    lanes: &'c mut Vec<Lane>,
    start: Instant,
    outcome: Outcome,
    failures: Failures,
    running: BTreeMap<Lane, Running>,
    /// How many schedules of this test each JVM has run.
    experience: BTreeMap<Lane, u64>,

    facts: Vec<String>,
    /// `None` if the complete search has been given up.
    tree: Option<Tree>,
    generation: u32,
    variant: u8,
    draws_on_chance: bool,
    shard: (u16, u16),
    divergences: u32,
    in_tree: u64,
    sampled: u64,
    next_seed: u64,
    /// The number of schedules and the time at which the first failure came that is not yet confirmed.
    first_failure: Option<(u64, Instant)>,
    must_stop: bool,
}

impl<'c, 'l> Campaign<'c, 'l> {
    pub(crate) fn new(
        search: &'c Search<'c>,
        test: Test,
        facts: Vec<String>,
        jvms: &'c mut Jvms<'l>,
        lanes: &'c mut Vec<Lane>,
    ) -> Self {
        Self {
            search,
            jvms,
            lanes,
            start: Instant::now(),
            outcome: Outcome::new(test),
            failures: Failures::default(),
            running: BTreeMap::new(),
            experience: BTreeMap::new(),
            facts,
            tree: Some(Tree::default()),
            generation: 0,
            variant: 0,
            draws_on_chance: false,
            shard: search.shard,
            divergences: 0,
            in_tree: 0,
            sampled: 0,
            next_seed: 0,
            first_failure: None,
            must_stop: false,
        }
    }

    pub(crate) fn run(mut self) -> Result<Outcome, Diagnostic> {
        loop {
            self.hand_out()?;
            if !self.running.is_empty() {
                let (lane, reply) = self.jvms.receive(self.search.limit())?;
                self.take(lane, reply)?;
                continue;
            }
            self.failures.confirm(self.search, self.jvms, &self.outcome.test)?;
            self.first_failure = None;
            if self.is_over() || self.failures.has_findings() && !self.search.all {
                return Ok(self.finish());
            }
        }
    }

    fn time_left(&self) -> Duration {
        self.search.limit().saturating_sub(self.start.elapsed())
    }

    fn is_exhausted(&self) -> bool {
        let searches = |running: &Running| {
            running.generation == self.generation && matches!(running.part, Part::Subtree(..))
        };
        self.tree.as_ref().is_some_and(|tree| !tree.has_open_branch())
            && !self.running.values().any(searches)
    }

    fn is_over(&self) -> bool {
        self.must_stop || self.is_exhausted() || self.time_left().is_zero()
    }

    /// How many more schedules, and how much more time, may go by before the failures are confirmed.
    fn allowance(&self) -> (u64, Duration) {
        match self.first_failure.filter(|_| !self.search.all) {
            Some((schedules, time)) => (
                (schedules + FURTHER.0).saturating_sub(self.outcome.schedules),
                FURTHER.1.saturating_sub(time.elapsed()),
            ),
            None => (u64::MAX, SLICE),
        }
    }

    fn is_warming_shard(&self) -> bool {
        self.search.shard.1 > 1 && self.sampled < WARM_UP_OF_SHARDS
    }

    fn hand_out(&mut self) -> Result<(), Diagnostic> {
        let (schedules, time) = self.allowance();
        if self.is_over() || schedules == 0 || time.is_zero() {
            return Ok(());
        }
        let is_long = self.start.elapsed() > ALONE_FOR && self.outcome.schedules > WARM_UP;
        let wanted = if is_long && !self.is_warming_shard() { self.search.jobs } else { 1 };
        while self.lanes.len() < wanted
            && (self.first_failure.is_none() || self.search.all || self.lanes.is_empty())
        {
            self.lanes.push(self.jvms.start()?);
        }
        for lane in self.lanes.clone().into_iter().take(wanted) {
            if self.running.contains_key(&lane) {
                continue;
            }
            let count = (self.outcome.schedules / 10)
                .clamp(JOB_SCHEDULES.0, JOB_SCHEDULES.1)
                .min(schedules);
            let takes_subtree = self.prefers_tree(lane);
            match self.tree.as_mut().filter(|_| takes_subtree).and_then(Tree::take) {
                Some(subtree) => self.send(
                    lane,
                    Work::Tree(subtree.prefix),
                    count,
                    Part::Subtree(subtree.root, false),
                ),
                // The others are about to open more branches.
                None if takes_subtree && self.tree.is_some() => {
                    self.sample(lane, JOB_SCHEDULES.0.min(count))
                }
                None => self.sample(lane, count),
            }
        }
        Ok(())
    }

    fn retraces(&self) -> Option<&'c Vec<i32>> {
        match self.search.replay.map(|schedule| &schedule.choices) {
            Some(Choices::Threads(threads)) if self.sampled < RETRACINGS => Some(threads),
            _ => None,
        }
    }

    fn prefers_tree(&self, lane: Lane) -> bool {
        let is_cold =
            lane != self.lanes[0] && self.experience.get(&lane).is_none_or(|&run| run < WARM_UP);
        let may_end =
            self.outcome.unknown.is_empty() && self.start.elapsed() < FAVOURS_COMPLETE_FOR;
        let share = if self.sampled >= FIRST_SAMPLES && may_end { 7 } else { 1 };
        !is_cold
            && !self.is_warming_shard()
            && self.retraces().is_none()
            && self.in_tree <= share * self.sampled
    }

    fn sample(&mut self, lane: Lane, count: u64) {
        let first = self.next_seed;
        self.next_seed += count;
        let work = self
            .retraces()
            .map_or(Work::Sample(first), |threads| Work::Retrace(threads.clone(), first));
        self.send(lane, work, count, Part::Samples(first, first + count));
    }

    fn send(&mut self, lane: Lane, work: Work, most_schedules: u64, part: Part) {
        let job = Job {
            variant: if matches!(part, Part::Subtree(..)) {
                self.variant
            } else {
                self.draws_on_chance.into()
            },
            work,
            facts: &self.facts,
            steps: &self.search.steps(matches!(part, Part::Samples(..))),
            shard: self.shard,
            most_schedules,
            slice: if self.is_warming_shard() {
                self.time_left()
            } else {
                self.allowance().1.min(self.time_left())
            },
            limit: self.time_left(),
        };
        self.jvms.send(lane, &job.encode(self.search, &self.outcome.test));
        self.running
            .insert(lane, Running { generation: self.generation, facts: self.facts.clone(), part });
    }

    fn restart_tree(&mut self) {
        self.generation += 1;
        self.tree = self.tree.take().map(|_| Tree::default());
    }

    fn take(&mut self, lane: Lane, mut reply: Reply) -> Result<(), Diagnostic> {
        let Some(Running { generation, facts, part }) = self.running.remove(&lane) else {
            return Ok(());
        };
        (self.search.progress)(reply.schedules);
        self.outcome.add(&mut reply);
        if !self.experience.contains_key(&lane) {
            let core = self.lanes.iter().position(|&known| known == lane).unwrap_or(0);
            self.jvms.pin(lane, &reply.thread, core);
        }
        *self.experience.entry(lane).or_default() += reply.schedules;
        self.draws_on_chance |= reply.draws_on_chance;
        for mut failure in std::mem::take(&mut reply.failures) {
            failure.schedule.facts.clone_from(&facts);
            failure.schedule.steps = self.search.steps(matches!(part, Part::Samples(..)));
            self.failures.offer(failure, self.jvms)?;
        }
        if self.first_failure.is_none() && self.failures.has_candidates() {
            self.first_failure = Some((self.outcome.schedules, Instant::now()));
        }
        let is_new_fact = self.learn(&reply.learned);
        if reply.is_spoiled {
            self.lanes.retain(|&known| known != lane);
            self.jvms.stop(lane);
            if !is_new_fact && !reply.is_late && self.outcome.unknown.is_empty() {
                self.outcome
                    .doubt("a thread of the program could not be ended after a schedule".into());
            }
        }
        self.must_stop |= reply.is_late || reply.is_spoiled && !is_new_fact;
        match part {
            Part::Samples(first, end) => {
                self.sampled += reply.schedules;
                // The schedule that has shown a race is the best one to try with that race in view.
                if self.next_seed == end {
                    self.next_seed = first + reply.schedules - u64::from(is_new_fact);
                }
            }
            Part::Subtree(root, is_retry) => {
                self.in_tree += reply.schedules;
                if generation == self.generation {
                    self.take_subtree(lane, root, is_retry, &reply);
                }
            }
        }
        Ok(())
    }

    /// Returns whether any of them is new.
    fn learn(&mut self, learned: &[String]) -> bool {
        let new = Vec::from_iter(learned.iter().filter(|fact| !self.facts.contains(fact)).cloned());
        if new.is_empty() {
            return false;
        }
        // The other shards may not meet this, and then have another tree. So this one searches all of its own.
        if !self.is_warming_shard() {
            self.shard = (1, 1);
        }
        self.facts.extend(new);
        self.restart_tree();
        true
    }

    fn take_subtree(&mut self, lane: Lane, root: Option<Branch>, is_retry: bool, reply: &Reply) {
        let Some(tree) = &mut self.tree else { return };
        if reply.is_late || reply.is_spoiled {
            self.tree = None;
        } else if reply.is_too_deep {
            self.tree = None;
            self.outcome.doubt(
                "a schedule has too many choices for a complete search, so only random ones ran"
                    .into(),
            );
        } else if reply.has_diverged {
            // Some cache was cold in one of the two schedules, which is now warm.
            self.outcome.assumed.insert(Assumption::LeftOver);
            let prefix = tree.subtree(root).prefix;
            if !is_retry {
                return self.send(
                    lane,
                    Work::Tree(prefix),
                    JOB_SCHEDULES.0,
                    Part::Subtree(root, true),
                );
            }
            self.divergences += 1;
            self.shard = (1, 1);
            self.restart_tree();
            if self.divergences > MOST_DIVERGENCES {
                self.tree = None;
                self.outcome.doubt("the program is not deterministic: it did something else under the same schedule".into());
            }
        } else {
            tree.merge(root, &reply.path);
            if self.is_exhausted() && self.draws_on_chance && self.variant + 1 < VARIANTS {
                self.variant += 1;
                self.restart_tree();
            }
        }
    }

    fn finish(mut self) -> Outcome {
        self.outcome.is_exhausted = self.is_exhausted();
        let is_late =
            self.time_left().is_zero() || self.must_stop && self.outcome.unknown.is_empty();
        if self.facts.iter().any(|fact| fact == RELOADS) {
            // A class of theirs may be left half initialised.
            self.lanes.drain(..).for_each(|lane| self.jvms.stop(lane));
        }
        let (findings, unconfirmed) = self.failures.finish(self.jvms);
        let mut outcome = Outcome { findings, ..self.outcome };
        for key in unconfirmed {
            outcome.doubt(format!(
                "a failure did not recur in a new JVM, so left-over state may have caused it: {key}"
            ));
        }
        if !outcome.is_exhausted && is_late {
            let seconds = self.search.seconds;
            outcome.doubt(format!("the time limit of {seconds} s was reached (--time-limit)"));
        } else if !outcome.is_exhausted && !self.must_stop {
            outcome.doubt("the search stopped soon after its first finding; --all goes on".into());
        } else if !outcome.is_exhausted {
            outcome.doubt("the search stopped there".into());
        }
        if self.search.replay.is_some() && outcome.findings.is_empty() {
            outcome.doubt("the program no longer follows this schedule".into());
        }
        outcome
    }
}
