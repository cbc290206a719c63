//! Turns merged logs into findings: one for each site that broke a rule, and those of the detectors.

use crate::breach::{Breach, by_site, of_site, total};
use crate::{Baseline, Expectation, Logs, Report, count, detected, faults};
use serde_json::json;
use threadcheck_reader::Program;

const NO_JVM: &str = "no JVM was checked: the command started none, cleared JAVA_TOOL_OPTIONS, turned checks off, \
    or loaded no own code, which is what comes from a folder or the main jar, or what --own names";

/// How the logs are to be read.
#[derive(Clone, Copy, Default)]
pub struct Reading<'r> {
    /// The checks in these classes that never ran are listed too.
    pub classes: Option<&'r Program<'r>>,
    pub expectation: Expectation,
    /// Whether a violation that the program took through the Java API is no finding.
    pub accepts_taken: bool,
    /// Whether no list is cut short.
    pub in_full: bool,
    /// Whether each finding needs its fields for JSON, which repeat its stacks.
    pub with_data: bool,
}

impl Logs {
    pub fn report(&self, baseline: &mut Baseline, reading: Reading<'_>) -> Report {
        let (breaches, taken) = self.breaches(baseline, reading.accepts_taken);
        let breaches: Vec<_> = breaches.iter().collect();
        let mut findings = Vec::new();
        for site in by_site(&breaches) {
            let mut finding = of_site(&site, reading.in_full);
            if reading.with_data {
                finding.data = json!({
                    "kind": site[0].site.kind,
                    "target": site[0].site.target,
                    "threw": site[0].threw,
                    "count": total(&site),
                    "callers": Vec::from_iter(site.iter().map(|breach| breach.data())),
                });
            }
            findings.push(finding);
        }
        let mut groups = faults::group(&breaches, reading.in_full);
        let new = self.detected.iter().filter(|(_, found)| !baseline.tolerates(&found.identity));
        let new = Vec::from_iter(new);
        let mut counts = detected::counts(new.iter().map(|(_, found)| *found));
        if !findings.is_empty() {
            let violations = count(total(&breaches), "violation");
            let in_groups = (groups.len() < findings.len())
                .then(|| format!(", in {}", count(groups.len(), "group")));
            counts.insert(
                0,
                format!(
                    "{violations} at {}{}",
                    count(findings.len(), "site"),
                    in_groups.unwrap_or_default()
                ),
            );
        }
        for list in [&mut findings, &mut groups] {
            list.extend(new.iter().map(|(message, found)| found.finding(message, reading.in_full)));
        }

        let doubts = self.files.iter().flat_map(|file| file.doubts(reading.expectation));
        let mut doubts: Vec<_> = doubts.chain(self.unknown.iter().cloned()).collect();
        if reading.expectation == Expectation::Agent && self.checked.is_empty() {
            doubts.push(NO_JVM.into());
        }
        let mut report = Report { command: "report", unknown: doubts, ..Report::default() };
        let coverage = self.coverage(reading.classes, &mut report);
        report.summary = if !findings.is_empty() {
            counts.join("; ")
        } else if reading.expectation == Expectation::NoTests {
            "no test ran".into()
        } else if report.unknown.is_empty() {
            "no violations".into()
        } else if reading.expectation == Expectation::Agent {
            "unknown: no violations, but not all was checked".into()
        } else {
            "unknown: the logs are no whole record of a checked run".into()
        };
        if self.in_libraries > 0 {
            report.summary +=
                &format!("; {} in libraries, which --own would report", self.in_libraries);
        }
        if taken > 0 {
            report.summary += &format!("; {taken} taken by the program");
        }
        report.summary += &(baseline.summary() + &coverage);
        report.notes.push(baseline.unseen());
        Report { findings, groups: Some(groups), ..report }
    }

    /// In the order of their sites. Also gives the number that were accepted as taken.
    fn breaches(&self, baseline: &mut Baseline, accepts_taken: bool) -> (Vec<Breach<'_>>, u64) {
        let mut breaches = Vec::new();
        let mut all_taken = 0_u64;
        for ((site, threw), callers) in &self.violations {
            for (caller, occurrences) in callers {
                let mut counts = Vec::new();
                for (thread, &times) in &occurrences.counts {
                    let taken = occurrences.taken.get(thread).filter(|_| accepts_taken);
                    let taken = taken.map_or(0, |&taken| taken.min(times));
                    all_taken = all_taken.saturating_add(taken);
                    if taken < times {
                        counts.push((thread.as_str(), times - taken));
                    }
                }
                let breach = Breach { site, threw: *threw, caller, occurrences, counts };
                if !breach.counts.is_empty() && !breach.is_in(baseline) {
                    breaches.push(breach);
                }
            }
        }
        (breaches, all_taken)
    }
}
