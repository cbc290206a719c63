//! Whether a log is the whole record of a run of rewritten classes.

use std::collections::BTreeMap;

/// What is known of the run from outside its logs.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Expectation {
    #[default]
    Unknown,
    /// The classes have no rules, so a run of them writes nothing.
    NoChecks,
    /// The build ran no test, so nothing was to be written.
    NoTests,
    /// The classes have checks, so a run of them leaves a trace.
    HasChecks,
    /// The classes have rules, and no checks for them.
    NotRewritten,
    /// `threadcheck run` has put the agent into each JVM, which says so if it loads own code.
    Agent,
}

/// The records of one JVM.
#[derive(Default)]
pub(crate) struct Run {
    pub(crate) has_start: bool,
    /// How many records it had tried to write between its start and its end.
    pub(crate) written: Option<u64>,
    pub(crate) found: u64,
}

/// What one log says about itself.
#[derive(Default)]
pub(crate) struct Completeness {
    pub(crate) place: String,
    pub(crate) is_missing: bool,
    /// How many checks the classes have, if `instrument --empty-log` began this log.
    pub(crate) checks: Option<u64>,
    pub(crate) runs: BTreeMap<String, Run>,
    /// Version 1 has no start and no end, so any record of it is taken for a whole run.
    pub(crate) has_version_1: bool,
    /// The first line that is cut short, or that has zeros where a record was.
    pub(crate) damaged_line: Option<u64>,
}

impl Completeness {
    /// Whether it has no trace of a JVM.
    pub(crate) fn is_idle(&self) -> bool {
        self.runs.is_empty() && !self.has_version_1 && self.damaged_line.is_none()
    }

    /// Why the log does not show that a run was clean.
    pub(crate) fn doubts(&self, expectation: Expectation) -> Vec<String> {
        let mut doubts = Vec::new();
        if self.is_idle() {
            doubts.extend(self.why_idle(expectation));
        }
        if let Some(line) = self.damaged_line {
            doubts.push(format!("has lost a record: line {line} is cut short or blanked out"));
        }
        let runs = || self.runs.values();
        if runs().any(|run| !run.has_start) {
            doubts
                .push("has lost the start of a run: it was emptied while a JVM wrote to it".into());
        }
        if runs().any(|run| run.has_start && run.written.is_none()) {
            let why = "the JVM is still running, was killed, or could no longer write to it";
            doubts.push(format!("lacks the end of a run: {why}"));
        }
        if runs().any(|run| run.has_start && run.written.is_some_and(|all| all > run.found)) {
            doubts.push("has fewer records than the JVM wrote".into());
        }
        doubts.into_iter().map(|doubt| format!("{} {doubt}", self.place)).collect()
    }

    fn why_idle(&self, expectation: Expectation) -> Option<String> {
        let needs_no_run = match expectation {
            Expectation::NoTests | Expectation::Agent => true,
            Expectation::HasChecks | Expectation::NotRewritten => false,
            Expectation::NoChecks => self.checks.is_none_or(|checks| checks == 0),
            Expectation::Unknown => self.checks == Some(0),
        };
        if needs_no_run {
            return None;
        }
        let state = if self.is_missing { "does not exist" } else { "records no run" };
        let why = if expectation == Expectation::NotRewritten {
            "the classes given with --classes have rules, but were not rewritten"
        } else {
            "no JVM ran with -Dthreadcheck.log set to it, or the JVM ran the plain classes, reached \
             no check, had checks off, or could not write to it"
        };
        Some(format!("{state}: {why}"))
    }
}
