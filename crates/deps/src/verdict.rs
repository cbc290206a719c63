//! Turns the graph into findings and notes.

use crate::cycles::{self, Component};
use crate::edges::IN_NESTING;
use crate::graph::Edge;
use crate::rules::Packages;
use crate::rules::shown;
use crate::{Graph, Rules};
use rustc_hash::FxHashSet;
use serde_json::json;
use std::collections::{BTreeMap, BTreeSet};
use threadcheck_report::{Baseline, Finding, Note, Report, count, without_numbering};

fn finding(
    at: &Edge,
    rule: &str,
    message: String,
    identity: &str,
    details: Vec<String>,
    data: serde_json::Value,
) -> Finding {
    Finding {
        rule: rule.into(),
        message,
        class: at.class.clone(),
        member: at.member.as_ref().map(|(name, descriptor)| format!("{name}{descriptor}")),
        source: at.source.clone(),
        line: at.line.ok().map(Into::into),
        fingerprint: without_numbering(identity),
        details,
        data,
        ..Finding::default()
    }
}

/// `edges` are those from one member to one class.
fn forbidden(edges: &[&Edge], baseline: &mut Baseline) -> Option<Finding> {
    let (first, others) = edges.split_first()?;
    let identity = format!("{} → {}", first.origin(), first.target);
    let also = |edge: &&Edge| {
        format!(
            "also {}{}",
            edge.way,
            edge.line.map_or(String::new(), |line| format!(", at line {line}"))
        )
    };
    let mut data = json!({ "target": first.target, "ways": edges.iter().map(|edge| &edge.way).collect::<Vec<_>>() });
    let mut details: Vec<_> = others.iter().map(also).collect();
    if let Some(because) = &first.because {
        details.push(format!("forbidden because {because}"));
        data["because"] = because.as_str().into();
    }
    (!baseline.tolerates(&identity))
        .then(|| finding(first, "forbidden-dependency", first.describe(), &identity, details, data))
}

impl Graph {
    pub fn judge(&self, rules: &Rules, baseline: &mut Baseline) -> Report {
        // Naming `Outer$Inner` puts `Outer` in that table too, which is no further news.
        let outers: BTreeSet<_> = self
            .edges
            .iter()
            .flat_map(|edge| {
                edge.target
                    .match_indices('$')
                    .map(move |(at, _)| (&*edge.class, &edge.target[..at]))
            })
            .collect();
        let is_news = |edge: &&Edge| {
            edge.way != IN_NESTING || !outers.contains(&(&*edge.class, &*edge.target))
        };
        let edges: Vec<_> = self.edges.iter().filter(is_news).collect();
        let groups = edges
            .chunk_by(|a, b| (&a.class, &a.member, &a.target) == (&b.class, &b.member, &b.target));
        let mut findings: Vec<_> = groups.filter_map(|edges| forbidden(edges, baseline)).collect();
        let mut summary = format!(
            "{} in {} of {}",
            count(findings.len(), "forbidden dependency"),
            count(self.classes, "class"),
            count(self.judged_packages(rules).count(), "package")
        );

        // A baseline holds each dependency inside a component, so one may shrink but not grow.
        let mut is_new = |(from, to): &(&str, &str)| {
            !rules.forbid_cycles
                || !baseline.tolerates(&format!("in a cycle: {} → {}", shown(from), shown(to)))
        };
        let new_cycle = |component: &Component<'_>| {
            self.cycle(component, &component.dependencies().filter(&mut is_new).collect::<Vec<_>>())
        };
        let mut components = cycles::components(self);
        components.retain(|component| component.packages.iter().any(|p| rules.judges(p)));
        let mut cycles: Vec<_> = components.iter().filter_map(new_cycle).collect();
        summary.extend((!cycles.is_empty()).then(|| format!("; {}", count(cycles.len(), "cycle"))));
        if rules.forbid_cycles {
            findings.append(&mut cycles);
        }
        let cycles = Note {
            key: "cycles",
            title: "Cycles, which are not forbidden",
            lines: cycles.into_iter().map(|cycle| cycle.message).collect(),
        };
        let notes = vec![cycles, self.unused_permissions(rules), baseline.unseen()];
        Report {
            command: "deps",
            summary: summary + &baseline.summary(),
            findings,
            notes,
            ..Report::default()
        }
    }

    fn cycle<'g>(
        &self,
        component: &Component<'g>,
        through: &[(&'g str, &'g str)],
    ) -> Option<Finding> {
        let witness = component.witness(through)?;
        let examples: Vec<_> =
            witness.array_windows().map(|[from, to]| &self.packages[*from][*to]).collect();
        let path = witness.iter().map(|package| shown(package)).collect::<Vec<_>>().join(" → ");
        let message =
            format!("a cycle among {}: {path}", count(component.packages.len(), "package"));
        let data = json!({ "packages": component.packages, "witness": witness });
        Some(finding(
            examples.first()?,
            "package-cycle",
            message,
            &path,
            examples.iter().map(|edge| edge.describe()).collect(),
            data,
        ))
    }

    fn unused_permissions(&self, rules: &Rules) -> Note {
        let judged: BTreeMap<_, _> = self.judged_packages(rules).map(|p| (p.into(), ())).collect();
        let is_idle = |packages: &Packages| packages.among(&judged).next().is_none();
        let mut lines = Vec::new();
        for idle in rules.for_packages.iter().filter(|packages| is_idle(packages)) {
            lines.push(format!("{idle} in for-packages matches no class"));
        }
        for idle in rules.forbid.iter().filter(|denial| is_idle(&denial.package)) {
            lines.push(format!("{} matches no judged package", idle.package));
        }
        let needed = self.pairs().filter(|(from, to, _)| rules.needs_permission(from, to));
        let used: FxHashSet<_> =
            needed.flat_map(|(from, to, _)| rules.permissions(from, to)).collect();
        for (number, check) in rules.check.iter().enumerate() {
            if is_idle(&check.package) {
                lines.push(format!("{} matches no judged package", check.package));
                continue;
            }
            for (position, allowed) in check.may_depend_on.iter().enumerate() {
                if !used.contains(&(number, position)) {
                    lines.push(format!("{} may depend on {allowed}", check.package));
                }
            }
        }
        Note { key: "unusedPermissions", title: "Unused rules and permissions", lines }
    }
}
