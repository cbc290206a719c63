//! The violations of one site from one caller, and how several of those are told together.

use crate::baseline::without_numbering;
use crate::frames::{method_of, trimmed};
use crate::log::{Caller, Occurrences, Site};
use crate::{Baseline, Finding, count};
use serde_json::{Value, json};
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// How much evidence is shown, unless all is asked for.
pub(crate) const FRAMES_SHOWN: usize = 12;

pub(crate) const STACKS_SHOWN: usize = 3;

pub(crate) const LINES_SHOWN: usize = 8;

/// The violations of one site from one caller that are findings.
pub(crate) struct Breach<'l> {
    pub(crate) site: &'l Site,
    pub(crate) threw: bool,
    pub(crate) caller: &'l Caller,
    pub(crate) occurrences: &'l Occurrences,
    /// By the thread's name.
    pub(crate) counts: Vec<(&'l str, u64)>,
}

impl Breach<'_> {
    pub(crate) fn total(&self) -> u64 {
        sum(self.counts.iter().map(|(_, times)| *times))
    }

    pub(crate) fn verb(&self) -> &'static str {
        if self.threw { "could not check" } else { "broke" }
    }

    pub(crate) fn message(&self) -> String {
        format!("{} {} {}", self.site.place(), self.verb(), self.site.rule())
    }

    /// The same without line numbers.
    pub(crate) fn identity(&self) -> String {
        format!("{} {} {}", self.site.member(), self.verb(), self.site.rule())
    }

    pub(crate) fn is_in(&self, baseline: &mut Baseline) -> bool {
        let identity = self.identity();
        let entry = |caller: &str| match caller {
            "" => identity.clone(),
            _ => format!("{identity}, from {caller}"),
        };
        // This is all that a log of version 1 knows, and what baselines that were made from one hold.
        let nearest = entry(method_of(&self.caller.frame));
        let Caller { origin: Some(origin), through, .. } = self.caller else {
            return baseline.tolerates(&nearest)
                || baseline.tolerates_start(&format!("{nearest}("));
        };
        let own = match (origin.as_str(), through.as_str()) {
            (only, "") | ("", only) => entry(only),
            _ => entry(&format!("{origin} through {through}")),
        };
        // Before Java 10, the runtime cannot always tell which overload the caller is.
        let lacks_descriptor = !origin.is_empty() && !origin.contains('(');
        baseline.tolerates(&own)
            || lacks_descriptor && baseline.tolerates_start(&format!("{own}("))
            || baseline.tolerates_as_before(&nearest)
    }

    /// Its explanation and its stack.
    pub(crate) fn evidence(&self, in_full: bool) -> Vec<String> {
        let Occurrences { explanation, stack, tests, .. } = self.occurrences;
        let during = shortened(
            tests.iter().map(|test| format!("during the test {test}")).collect(),
            "test",
            in_full,
        );
        let mut lines: Vec<_> =
            during.iter().chain(explanation).map(|line| format!("  {line}")).collect();
        let mut frames = trimmed(stack);
        if stack.is_empty() && !self.caller.frame.is_empty() {
            frames.push(&self.caller.frame);
        }
        let shown = if in_full { frames.len() } else { frames.len().min(FRAMES_SHOWN) };
        lines.extend(frames[..shown].iter().map(|frame| format!("  at {frame}")));
        if shown < frames.len() {
            lines.push(format!("  ... {} more", frames.len() - shown));
        }
        lines
    }

    /// The nearest frame that says something to the user.
    pub(crate) fn own_frame(&self) -> &str {
        let origin = self.caller.origin.as_deref().map_or("", method_of);
        let mut stack = self.occurrences.stack.iter();
        stack.find(|frame| method_of(frame) == origin).map_or(&self.caller.frame, |frame| frame)
    }

    pub(crate) fn data(&self) -> Value {
        let Occurrences { explanation, stack, tests, .. } = self.occurrences;
        let counts: BTreeMap<_, _> = self.counts.iter().copied().collect();
        let mut data = json!({
            "caller": self.caller.frame,
            "count": self.total(),
            "threads": Vec::from_iter(counts.keys()),
            "countsByThread": counts,
            "explanation": explanation,
            "stack": Vec::from_iter(stack.iter().map(|frame| &**frame)),
        });
        if !tests.is_empty() {
            data["tests"] = json!(tests);
        }
        data
    }
}

pub(crate) fn sum(counts: impl IntoIterator<Item = u64>) -> u64 {
    counts.into_iter().fold(0, u64::saturating_add)
}

pub(crate) fn total(breaches: &[&Breach<'_>]) -> u64 {
    sum(breaches.iter().map(|breach| breach.total()))
}

/// The most often first.
pub(crate) fn by_thread(breaches: &[&Breach<'_>]) -> Vec<(String, u64)> {
    let mut counts = BTreeMap::<&str, u64>::new();
    for &(thread, times) in breaches.iter().flat_map(|breach| &breach.counts) {
        let count = counts.entry(thread).or_default();
        *count = count.saturating_add(times);
    }
    let mut all: Vec<_> = counts.into_iter().map(|(name, times)| (name.into(), times)).collect();
    all.sort_by_key(|&(_, times)| Reverse(times));
    all
}

/// The first few of these lines, and a line that counts the others by `noun`.
pub(crate) fn shortened(mut lines: Vec<String>, noun: &str, in_full: bool) -> Vec<String> {
    if !in_full && lines.len() > LINES_SHOWN + 1 {
        let more = count(lines.len() - LINES_SHOWN, &format!("more {noun}"));
        lines.truncate(LINES_SHOWN);
        lines.push(format!("... and {more}; --verbose shows all"));
    }
    lines
}

pub(crate) fn thread_lines(breaches: &[&Breach<'_>], in_full: bool) -> Vec<String> {
    let line = |(name, times)| format!("{} on thread \"{name}\"", count(times, "time"));
    shortened(by_thread(breaches).into_iter().map(line).collect(), "thread", in_full)
}

/// `breaches` are those of one site, the most frequent first.
pub(crate) fn of_site(breaches: &[&Breach<'_>], in_full: bool) -> Finding {
    let shown = if in_full { breaches.len() } else { breaches.len().min(STACKS_SHOWN) };
    let mut details = Vec::new();
    for breach in &breaches[..shown] {
        details.extend(thread_lines(&[breach], in_full));
        details.extend(breach.evidence(in_full));
    }
    let further = breaches[shown..].iter().map(|breach| {
        format!("{}, from {}", thread_lines(&[breach], false).join(", "), breach.own_frame())
    });
    details.extend(shortened(further.collect(), "caller", in_full));
    let first = breaches[0];
    let site = first.site;
    Finding {
        rule: site.contract.clone(),
        message: first.message(),
        class: site.class.clone(),
        member: Some(format!("{}{}", site.method, site.descriptor)),
        source: (!site.source.is_empty()).then(|| site.source.clone()),
        line: (site.line > 0).then_some(site.line),
        fingerprint: without_numbering(&first.identity()),
        details,
        threads: by_thread(breaches),
        data: Value::Null,
    }
}

/// The breaches of each site. Both the sites and their breaches have the most frequent first.
pub(crate) fn by_site<'b, 'l>(breaches: &[&'b Breach<'l>]) -> Vec<Vec<&'b Breach<'l>>> {
    let same_site = |a: &&Breach<'_>, b: &&Breach<'_>| std::ptr::eq(a.site, b.site);
    let mut sites: Vec<_> = breaches.chunk_by(same_site).map(<[_]>::to_vec).collect();
    for site in &mut sites {
        site.sort_by_cached_key(|breach| Reverse(breach.total()));
    }
    sites.sort_by_cached_key(|site| Reverse(total(site)));
    sites
}
