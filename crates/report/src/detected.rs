//! Data races, lock cycles and deadlocks, which the agent has put into words already.

use crate::breach::shortened;
use crate::log::Site;
use crate::{Finding, count, without_numbering};
use serde_json::json;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Default)]
pub(crate) struct Detected {
    /// Its first place. The contract is the kind of finding, and the target is what it is about.
    pub(crate) site: Site,
    /// What it is known by in a baseline.
    pub(crate) identity: String,
    pub(crate) places: Vec<String>,
    pub(crate) explanation: Vec<String>,
    pub(crate) tests: BTreeSet<String>,
}

impl Detected {
    pub(crate) fn finding(&self, message: &str, in_full: bool) -> Finding {
        let Self { site, places, tests, .. } = self;
        let during = tests.iter().map(|test| format!("during the test {test}"));
        let details =
            [shortened(during.collect(), "test", in_full), self.explanation.clone()].concat();
        let mut data =
            json!({ "subject": site.target, "places": places, "details": self.explanation });
        if !tests.is_empty() {
            data["tests"] = json!(tests);
        }
        Finding {
            rule: site.contract.clone(),
            message: message.into(),
            class: site.class.clone(),
            member: (!site.method.is_empty()).then(|| site.method.clone()),
            source: (!site.source.is_empty()).then(|| site.source.clone()),
            line: (site.line > 0).then_some(site.line),
            fingerprint: without_numbering(&self.identity),
            details,
            threads: Vec::new(),
            data,
        }
    }
}

/// Such as `2 data races`, for each kind.
pub(crate) fn counts<'d>(all: impl Iterator<Item = &'d Detected>) -> Vec<String> {
    let mut by_rule = BTreeMap::<&str, usize>::new();
    for found in all {
        *by_rule.entry(&found.site.contract).or_default() += 1;
    }
    by_rule.iter().map(|(rule, &times)| count(times, rule)).collect()
}
