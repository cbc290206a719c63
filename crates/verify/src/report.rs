//! The verdicts as a report, and the files that go with it.

use crate::condition::Obligation;
use crate::modules::{Outcome, Verdict};
use crate::plugins::{isabelle, smt};
use crate::threads::{self, Sites};
use serde_json::json;
use std::path::{Path, PathBuf};
use threadcheck_reader::descriptor::binary_name;
use threadcheck_reader::text::printable;
use threadcheck_report::{Baseline, Finding, Note, Report, count, without_numbering};

impl Obligation {
    pub(crate) fn place(&self) -> String {
        match (&self.source, self.line) {
            (Some(source), Some(line)) => format!("{} ({source}:{line})", self.subject),
            (Some(source), None) => format!("{} ({source})", self.subject),
            (None, _) => self.subject.clone(),
        }
    }

    fn finding(&self, details: Vec<String>, data: serde_json::Value) -> Finding {
        let member = self.subject.split_once('(').and_then(|(name, _)| name.rsplit('.').next());
        Finding {
            rule: self.rule.into(),
            message: format!("{}: refuted that {}", self.place(), self.claim),
            class: binary_name(&self.class),
            member: member.map(Into::into),
            source: self.source.clone(),
            line: self.line.map(Into::into),
            fingerprint: self.fingerprint(),
            details,
            data,
            ..Finding::default()
        }
    }

    fn entry(&self) -> serde_json::Value {
        json!({ "subject": self.subject, "source": self.source, "line": self.line, "rule": self.rule, "claim": self.claim })
    }

    fn fingerprint(&self) -> String {
        format!("{} {}", without_numbering(&self.subject), self.claim)
    }

    /// The line that says so, unless the baseline accepts that it is unknown.
    fn unknown(&self, why: &str, baseline: &mut Baseline) -> Option<String> {
        let is_accepted = baseline.tolerates(&format!("unknown: {}", self.fingerprint()));
        (!is_accepted).then(|| format!("{}: unknown whether {}: {why}", self.place(), self.claim))
    }
}

pub(crate) fn report(
    outcome: Outcome,
    sites: Sites,
    emit: Option<&Path>,
    baseline: &mut Baseline,
) -> (Report, Vec<(PathBuf, String)>) {
    let mut report = Report { command: "verify", ..Report::default() };
    let mut files = Vec::new();
    let mut listed = Vec::new();
    for (obligation, verdict) in &outcome.verdicts {
        let mut entry = obligation.entry();
        let word = match verdict {
            Verdict::Proved => "proved",
            Verdict::Refuted(found) => {
                let drawn = emit.zip(found.drawing.clone()).map(|(folder, drawing)| {
                    let hash = xxhash_rust::xxh3::xxh3_64(drawing.as_bytes());
                    (folder.join(format!("refuted-{hash:016x}.dot")), drawing)
                });
                let details = found
                    .lines
                    .iter()
                    .cloned()
                    .chain(drawn.iter().map(|file| format!("drawn in {}", file.0.display())))
                    .collect();
                report.findings.push(obligation.finding(
                    details,
                    json!({ "counterexample": found.lines, "drawing": found.drawing }),
                ));
                files.extend(drawn);
                "refuted"
            }
            Verdict::Unknown(why, open) => {
                let hashes: Vec<_> = open.iter().map(|problem| problem.hash.as_str()).collect();
                let named = if emit.is_some() && !hashes.is_empty() {
                    format!(" [{}]", hashes.join(", "))
                } else {
                    String::new()
                };
                report.unknown.extend(obligation.unknown(&format!("{why}{named}"), baseline));
                (entry["reason"], entry["conditions"]) = (why.as_str().into(), hashes.into());
                for (folder, problem) in
                    emit.iter().flat_map(|folder| open.iter().map(move |problem| (folder, problem)))
                {
                    let (name, about) = (
                        format!("C{}", problem.hash),
                        printable(&format!("{}: {}", obligation.place(), obligation.claim)),
                    );
                    files.push((
                        folder.join(format!("{name}.smt2")),
                        format!("; {about}\n{}", smt::script(&problem.formulas, &[])),
                    ));
                    files.push((
                        folder.join(format!("{name}.thy")),
                        isabelle::theory(&name, &problem.formulas),
                    ));
                }
                "unknown"
            }
        };
        entry["verdict"] = word.into();
        listed.push(entry);
    }
    files.sort();
    files.dedup_by(|a, b| a.0 == b.0);
    let mut parts = Vec::new();
    if !outcome.modules.is_empty() {
        let verdicts = || outcome.verdicts.values();
        let proved = verdicts().filter(|verdict| matches!(verdict, Verdict::Proved)).count();
        let refuted = verdicts().filter(|verdict| matches!(verdict, Verdict::Refuted(_))).count();
        let unknown = listed.len() - proved - refuted;
        parts.push(format!(
            "{} in {}: {proved} proved, {refuted} refuted, {unknown} unknown",
            count(listed.len(), "obligation"),
            count(outcome.modules.len(), "module")
        ));
    }
    let (mut proved, mut refuted, mut unknown) = (0, 0, 0);
    for (obligation, verdict) in &sites.verdicts {
        let mut entry = obligation.entry();
        entry["verdict"] = match verdict {
            threads::Verdict::Proved => {
                proved += 1;
                "proved".into()
            }
            threads::Verdict::Refuted(chain) => {
                refuted += 1;
                report.findings.push(obligation.finding(chain.clone(), json!({ "chain": chain })));
                "refuted".into()
            }
            threads::Verdict::Unknown(why) => {
                unknown += 1;
                report.unknown.extend(obligation.unknown(why, baseline));
                entry["reason"] = why.as_str().into();
                "unknown".into()
            }
        };
        listed.push(entry);
    }
    let threading = json!({ "proved": proved, "refuted": refuted, "checkedAtRunTime": unknown });
    if !sites.verdicts.is_empty() || parts.is_empty() {
        let total = match sites.verdicts.len() {
            total if !sites.has_accesses => count(total, "call"),
            1 => "1 access".into(),
            total => format!("{total} calls and accesses"),
        };
        parts.push(format!(
            "{total} with threading rules: {proved} proved, {refuted} refuted, {unknown} checked at run time"
        ));
    }
    report.findings.retain(|finding| !baseline.tolerates(&finding.fingerprint));
    report.summary = parts.join("; ") + &baseline.summary();
    let assumed = outcome.assumptions.into_iter().chain(sites.assumptions).collect();
    report.notes =
        vec![Note { key: "assumed", title: "Assumed", lines: assumed }, baseline.unseen()];
    report.figures = json!({ "modules": outcome.modules, "obligations": listed, "calls": threading, "conditions": { "decided": outcome.decided, "cached": outcome.cached } });
    (report, files)
}
