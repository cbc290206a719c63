//! Turns what the search has shown into a report and schedule files.

use crate::campaign::Outcome;
use crate::discovery::Runner;
use crate::reply::{Assumption, Failure};
use crate::schedule::{Schedule, Subject};
use crate::search::Search;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;
use threadcheck_reader::descriptor::simple_name;
use threadcheck_report::{Baseline, Note, Report, count};

pub struct Verdict {
    /// One for each test.
    outcomes: Vec<Outcome>,
    subject: Subject,
    is_replay: bool,
    shard: (u16, u16),
    time: Duration,
    /// Why the alias analysis was not used.
    unreduced: Option<&'static str>,
}

impl Outcome {
    fn is_complete(&self) -> bool {
        self.is_exhausted && self.unknown.is_empty()
    }

    fn word(&self) -> String {
        match &self.skipped {
            _ if !self.findings.is_empty() => count(self.findings.len(), "finding"),
            Some(reason) => format!("skipped ({reason})"),
            None if self.is_complete() => "safe".into(),
            None => "unknown".into(),
        }
    }
}

impl Verdict {
    pub(crate) fn new(
        search: &Search<'_>,
        mut outcomes: Vec<Outcome>,
        time: Duration,
        unreduced: Option<&'static str>,
    ) -> Self {
        for outcome in &mut outcomes {
            outcome.findings.sort_by_key(|found| found.kind);
        }
        let subject = search.subject.clone();
        Self {
            outcomes,
            subject,
            is_replay: search.replay.is_some(),
            shard: search.shard,
            time,
            unreduced,
        }
    }

    /// The name and the text of the file with this number.
    fn schedule_file(&self, outcome: &Outcome, found: &Failure, number: usize) -> (String, String) {
        let test = &outcome.test;
        let subject = Subject {
            test: self.subject.test.as_ref().map(|_| test.method.clone()),
            test_id: (test.runner != Runner::Plain).then(|| test.id.clone()),
            ..self.subject.clone()
        };
        let is_plain = |c: char| c.is_alphanumeric() || "_$".contains(c);
        let method = subject.test.as_ref().map(|method| method.replace(|c| !is_plain(c), "_"));
        let shard = (self.shard.1 > 1).then(|| format!("shard{}", self.shard.0));
        let parts =
            [Some(simple_name(&subject.class).into()), method, shard, Some(number.to_string())];
        let name = Vec::from_iter(parts.into_iter().flatten()).join("-") + ".json";
        (name, Schedule::encode(subject, &found.schedule))
    }

    /// The report, and the schedule files that it names, which belong in `folder`.
    /// `left_out` says whether a rule, or code that may hold one, was left out of the search.
    pub fn report(
        &self,
        folder: &Path,
        baseline: &mut Baseline,
        left_out: bool,
        in_full: bool,
    ) -> (Report, Vec<(PathBuf, String)>) {
        let has_several = self.outcomes.len() > 1;
        let mut findings = Vec::new();
        let mut files = Vec::new();
        let mut unknown = Vec::new();
        for outcome in &self.outcomes {
            let name = &outcome.test.name;
            for found in &outcome.findings {
                let Some(words) = &found.words else { continue };
                let mut finding = words.finding(found.kind, &self.subject.class, in_full);
                if baseline.tolerates(&finding.fingerprint) {
                    continue;
                }
                if has_several {
                    finding.details.insert(0, format!("in the test {name}"));
                    finding.data["test"] = name.clone().into();
                }
                if !self.is_replay {
                    let (file, text) = self.schedule_file(outcome, found, files.len() + 1);
                    let file = folder.join(file);
                    finding.details.push(format!(
                        "to repeat it: --replay {}",
                        quoted(&file.to_string_lossy())
                    ));
                    finding.data["schedule"] = file.to_string_lossy().into();
                    files.push((file, text));
                }
                findings.push(finding);
            }
            let named = |reason: &String| {
                if has_several { format!("{name}: {reason}") } else { reason.clone() }
            };
            unknown.extend(outcome.unknown.iter().map(named));
        }
        let is_complete = self.outcomes.iter().all(Outcome::is_complete) && !left_out;
        let total = |part: fn(&Outcome) -> u64| self.outcomes.iter().map(part).sum::<u64>();
        let schedules = total(|outcome| outcome.schedules);
        let tests = if has_several {
            format!(" of {}", count(self.outcomes.len(), "test"))
        } else {
            String::new()
        };
        let word = self.word(findings.len(), is_complete);
        let report = Report {
            command: "explore",
            summary: format!(
                "{word} in {}{tests}{}",
                count(schedules, "schedule"),
                baseline.summary()
            ),
            findings,
            notes: self.notes(in_full).into_iter().chain([baseline.unseen()]).collect(),
            figures: serde_json::json!({
                "complete": is_complete,
                "schedules": schedules,
                "schedulesCut": total(|outcome| outcome.cut),
                "seconds": self.time.as_secs_f64(),
            }),
            unknown,
            ..Report::default()
        };
        (report, files)
    }

    fn word(&self, new_findings: usize, is_complete: bool) -> String {
        match new_findings {
            0 if !is_complete => "unknown: no finding".into(),
            0 if self.is_replay => "no finding".into(),
            0 if self.outcomes.iter().all(|outcome| outcome.skipped.is_some()) => {
                "skipped: no finding".into()
            }
            0 if self.shard.1 > 1 => {
                format!("shard {}/{} is safe: no finding", self.shard.0, self.shard.1)
            }
            0 if self.outcomes.iter().any(|outcome| !outcome.findings.is_empty()) => {
                "no new finding".into()
            }
            0 => "safe: no finding".into(),
            found => count(found, "finding"),
        }
    }

    fn notes(&self, in_full: bool) -> [Note; 4] {
        let outcomes = self.outcomes.iter();
        let listed =
            outcomes.clone().filter(|outcome| self.outcomes.len() > 1 || outcome.skipped.is_some());
        let tests = listed.map(|outcome| format!("{}: {}", outcome.test.name, outcome.word()));
        // What was assumed matters only where nothing was found.
        let clean = outcomes.clone().filter(|outcome| outcome.findings.is_empty() || in_full);
        let assumed = BTreeSet::from_iter(clean.flat_map(|outcome| &outcome.assumed));
        let outputs = outcomes.flat_map(|outcome| &outcome.outputs);
        [
            Note { key: "tests", title: "Tests", lines: tests.collect() },
            Note {
                key: "assumed",
                title: "It assumes that",
                lines: assumed.into_iter().map(|&assumption| self.explain(assumption)).collect(),
            },
            Note {
                key: "outputs",
                title: "The program printed one of",
                lines: outputs.map(|output| output.trim_end().replace("\r\n", "\n")).collect(),
            },
            Note {
                key: "unreduced",
                title: "The alias analysis was not used, because",
                lines: self.unreduced.filter(|_| in_full).into_iter().map(Into::into).collect(),
            },
        ]
    }

    fn explain(&self, assumption: Assumption) -> String {
        let text = match assumption {
            Assumption::Collector => {
                "the garbage collector clears no reference that the program still looks at"
            }
            Assumption::Expiries => {
                "a thread's timeout at one call expires early three times at most"
            }
            Assumption::Identities => {
                "other identity hash codes, and another order of Set.of, make no difference"
            }
            Assumption::Initialisers => {
                "it does not matter when, or on which thread, a library's classes are initialised"
            }
            Assumption::LeftOver => {
                "what a schedule leaves in the JDK's caches, a logger or a mock makes no difference"
            }
            Assumption::LibraryChance => {
                "a library's random numbers and readings of the clock make no difference"
            }
            Assumption::LibraryRaces => {
                "data races inside libraries do no harm beyond what an interleaving can show"
            }
            Assumption::Pools => {
                "a preemption inside the bookkeeping of a pool or a future, which only random schedules try, makes no difference"
            }
            Assumption::Printing => "printf holds no lock while it calls toString",
            Assumption::Processors => "there are three processors",
            Assumption::Races => {
                "data races do no harm beyond what an interleaving can show (--allow-races)"
            }
            Assumption::Timeouts => {
                return format!(
                    "a library's timeout of {} ms or more expires only when no thread can run (--long-timeout)",
                    self.subject.long_timeout_millis
                );
            }
            Assumption::Wakeups => "no thread wakes from a wait without a cause",
            Assumption::WeakOrder => {
                "lazySet and other weak accesses order memory as volatile ones do"
            }
            Assumption::Watchdogs => {
                "a timeout that only guards against a hang expires only when no thread can run"
            }
        };
        text.into()
    }
}

/// A path as one word of a command line.
fn quoted(path: &str) -> String {
    if cfg!(windows) {
        format!("\"{path}\"")
    } else {
        shlex::try_quote(path).unwrap_or(path.into()).into_owned()
    }
}
