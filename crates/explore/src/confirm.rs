//! Repeats each failure in a new JVM, where nothing is left over from other schedules. Only then is it a finding.

use crate::discovery::Test;
use crate::job::{Job, Work};
use crate::jvm::{Jvms, Lane};
use crate::reply::{Failure, Reply};
use crate::schedule::Turns;
use crate::search::Search;
use std::collections::BTreeMap;
use std::time::Duration;
use threadcheck_reader::Diagnostic;

/// A failure that has not recurred in so many new JVMs is not tried again.
const MOST_ATTEMPTS: u32 = 3;
/// A replay has at least this long, as it is slower than the schedule that it repeats.
const SHORTEST_LIMIT: Duration = Duration::from_secs(30);

/// Each failure of the reply gets the facts and the switches that it needs.
pub(crate) fn replay(
    search: &Search<'_>,
    jvms: &mut Jvms<'_>,
    lane: Lane,
    test: &Test,
    schedule: &Turns,
) -> Result<Reply, Diagnostic> {
    let limit = search.limit().max(SHORTEST_LIMIT);
    let job = Job {
        work: Work::Replay(schedule.turns.clone(), schedule.wakes.clone()),
        facts: &schedule.facts,
        steps: &schedule.steps,
        variant: schedule.variant,
        shard: (1, 1),
        most_schedules: 1,
        slice: limit,
        limit,
    };
    let mut reply = jvms.ask(lane, &job.encode(search, test), limit)?;
    for failure in &mut reply.failures {
        failure.schedule.facts.clone_from(&schedule.facts);
        failure.schedule.steps.clone_from(&schedule.steps);
    }
    Ok(reply)
}

/// The failures of one test, by their keys.
#[derive(Default)]
pub(crate) struct Failures {
    candidates: BTreeMap<String, Failure>,
    confirmed: BTreeMap<String, Failure>,
    attempts: BTreeMap<String, u32>,
    /// A JVM that has been started for the next attempt.
    spare: Option<Lane>,
}

impl Failures {
    /// Keeps the schedule that reads best.
    pub(crate) fn offer(
        &mut self,
        failure: Failure,
        jvms: &mut Jvms<'_>,
    ) -> Result<(), Diagnostic> {
        let key = &failure.key;
        let is_settled =
            self.confirmed.contains_key(key) || self.attempts.get(key) >= Some(&MOST_ATTEMPTS);
        if !is_settled && self.candidates.get(key).is_none_or(|known| failure.cost < known.cost) {
            self.candidates.insert(key.clone(), failure);
            if self.spare.is_none() {
                self.spare = Some(jvms.start()?);
            }
        }
        Ok(())
    }

    pub(crate) fn has_candidates(&self) -> bool {
        !self.candidates.is_empty()
    }

    pub(crate) fn has_findings(&self) -> bool {
        !self.confirmed.is_empty()
    }

    /// No other JVM may have a job meanwhile.
    pub(crate) fn confirm(
        &mut self,
        search: &Search<'_>,
        jvms: &mut Jvms<'_>,
        test: &Test,
    ) -> Result<(), Diagnostic> {
        // The schedule of an exception often shows the race behind it too, which then needs no JVM of its own.
        let mut candidates = Vec::from_iter(std::mem::take(&mut self.candidates).into_values());
        candidates.sort_by_key(|failure| (failure.kind, failure.cost));
        for Failure { key, mut schedule, .. } in candidates {
            while !self.confirmed.contains_key(&key)
                && self.attempts.get(&key) < Some(&MOST_ATTEMPTS)
            {
                *self.attempts.entry(key.clone()).or_default() += 1;
                let lane = self.spare.take().map_or_else(|| jvms.start(), Ok)?;
                let reply = replay(search, jvms, lane, test, &schedule)?;
                jvms.stop(lane);
                for failure in reply.failures {
                    self.confirmed.entry(failure.key.clone()).or_insert(failure);
                }
                // Code that runs only in a new JVM can have races of its own.
                if reply.learned.is_empty() {
                    break;
                }
                schedule.facts.extend(reply.learned);
            }
        }
        Ok(())
    }

    /// The findings, and the keys of the failures that did not recur.
    pub(crate) fn finish(self, jvms: &mut Jvms<'_>) -> (Vec<Failure>, Vec<String>) {
        self.spare.into_iter().for_each(|lane| jvms.stop(lane));
        let unconfirmed = self.attempts.into_keys().filter(|key| !self.confirmed.contains_key(key));
        let unconfirmed = unconfirmed.collect();
        (self.confirmed.into_values().collect(), unconfirmed)
    }
}
