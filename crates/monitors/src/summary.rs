//! How many shadows each stage disabled.

use crate::fate::Level;
use crate::shadows::{Monitors, PlacedShadow};
use serde::Serialize;
use std::sync::atomic::Ordering;
use threadcheck_reader::Origin;
use threadcheck_reader::descriptor::binary_name;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Counts {
    shadows: usize,
    disabled_by_local: usize,
    disabled_by_quick: usize,
    disabled_by_orphans: usize,
    disabled_by_nop: usize,
    left: usize,
}

#[derive(Serialize)]
struct Row {
    monitor: String,
    #[serde(flatten)]
    counts: Counts,
    /// Whether an analysis left no shadow, and none can be missing.
    proved: bool,
    #[serde(skip)]
    is_in_doubt: bool,
    #[serde(skip)]
    is_shown: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    analysis: Level,
    #[serde(flatten)]
    total: Counts,
    each: Vec<Row>,
    /// Why the analyses could disable little.
    unknown_code: Option<String>,
    /// Each analysis that went past its budget, and what ran in its place.
    fallbacks: Vec<String>,
}

impl Counts {
    fn of<'s>(sites: impl Iterator<Item = &'s PlacedShadow>) -> Self {
        let mut counts = [0; 5];
        sites.for_each(|site| counts[site.fate.disabled_by.unwrap_or(Level::None) as usize] += 1);
        let [left, disabled_by_local, disabled_by_quick, disabled_by_orphans, disabled_by_nop] =
            counts;
        Self {
            shadows: counts.iter().sum(),
            disabled_by_local,
            disabled_by_quick,
            disabled_by_orphans,
            disabled_by_nop,
            left,
        }
    }

    fn text(&self, level: Level) -> String {
        let stages = [
            (Level::Local, self.disabled_by_local),
            (Level::Quick, self.disabled_by_quick),
            (Level::Orphans, self.disabled_by_orphans),
            (Level::Nop, self.disabled_by_nop),
        ];
        let stages: Vec<_> = stages
            .iter()
            .filter(|&&(stage, count)| stage <= level && (stage != Level::Local || count > 0))
            .map(|(stage, count)| format!("{count} by {}", stage.name()))
            .collect();
        let shadows =
            format!("{} shadow{}", self.shadows, if self.shadows == 1 { "" } else { "s" });
        if stages.is_empty() {
            shadows
        } else {
            format!("{shadows}; disabled {}; {} left", stages.join(", "), self.left)
        }
    }
}

impl Monitors<'_> {
    /// Call once the analyses up to this level have run.
    pub fn summary(&mut self, analysis: Level) -> Summary {
        for site in self.sites.iter_mut().filter(|site| site.fate.reason.is_empty()) {
            let is_dependent = self.all[site.monitor].advice[site.advice].is_dependent;
            let reason = match analysis {
                _ if !is_dependent => "its advice is not dependent",
                Level::None => "no analysis ran",
                _ => "no analysis of the whole program ran",
            };
            site.fate.reason = reason.into();
        }
        let row = |(monitor, (name, sites)): (&crate::declaration::Monitor<'_>, (&str, _))| {
            let counts = Counts::of(sites);
            let is_idle =
                analysis >= Level::Quick && counts.left == 0 && !monitor.dependencies.is_empty();
            let lacks_type =
                monitor.advice.iter().any(|advice| advice.may_lack_shadows.load(Ordering::Relaxed));
            Row {
                monitor: binary_name(name),
                is_shown: counts.shadows > 0 || monitor.class.origin != Origin::Runtime,
                counts,
                proved: is_idle && !lacks_type,
                is_in_doubt: is_idle && lacks_type,
            }
        };
        Summary {
            analysis,
            total: Counts::of(self.sites.iter()),
            each: self.all.iter().zip(self.listed()).map(row).collect(),
            unknown_code: self.opened_by.clone(),
            fallbacks: self.fallbacks.clone(),
        }
    }
}

impl Summary {
    pub fn has_shadows(&self) -> bool {
        self.total.shadows > 0
    }

    pub fn lines(&self) -> Vec<String> {
        let line = |row: &Row| {
            format!(
                "{}: {}{}",
                row.monitor,
                row.counts.text(self.analysis),
                match (row.proved, row.is_in_doubt) {
                    (true, _) => ": it is proved, and needs no monitor",
                    (_, true) => ": whether it holds is unknown, as a type was not found",
                    _ => "",
                }
            )
        };
        let mut lines: Vec<_> = self.each.iter().filter(|row| row.is_shown).map(line).collect();
        if lines.len() != 1 {
            lines.push(format!("all monitors: {}", self.total.text(self.analysis)));
        }
        lines.extend(
            self.unknown_code
                .iter()
                .map(|why| format!("any method may run, on any thread, because {why}")),
        );
        lines.extend_from_slice(&self.fallbacks);
        lines
    }
}
