//! Proves contracts at build time: those of modules by their plugins, and threading rules by their calls.
//!
//! Internal to threadcheck: the supported interfaces are the command line and the Java API.
#![doc(hidden)]

mod condition;
mod counterexample;
mod gaps;
mod logic;
mod modules;
mod plugins;
mod problem;
mod report;
mod run;
mod threads;
mod values;
mod view;

use plugins::Cache;
use std::path::PathBuf;
use std::time::Duration;
use threadcheck_contracts::Planner;
use threadcheck_flow::World;
use threadcheck_reader::Diagnostic;
use threadcheck_report::{Baseline, Report};

#[derive(Clone)]
pub struct Options {
    /// A program and its arguments.
    pub prover: Vec<String>,
    /// For each condition.
    pub time_limit: Duration,
    /// MONA's, in megabytes.
    pub memory_limit: u64,
    pub cache: Option<PathBuf>,
    pub emit: Option<PathBuf>,
    /// Hashes of conditions.
    pub proved_by_hand: Vec<String>,
}

/// The text of each file to write with the report.
#[derive(Default)]
pub struct Files {
    /// Each is named by a hash of what it is about.
    pub emitted: Vec<(PathBuf, String)>,
    pub cache: Option<String>,
}

/// The result is of no use after an error in the diagnostics.
pub fn verify<'p>(
    world: &'p World<'p>,
    planner: &Planner<'_>,
    options: &Options,
    baseline: &mut Baseline,
) -> (Report, Files) {
    let diagnostics = world.program.diagnostics;
    let inputs: Vec<_> = world.program.input_classes().map(|(header, ..)| header).collect();
    let catalog = threadcheck_formulas::read::catalog(world, &inputs, diagnostics);
    if diagnostics.has_errors() {
        return Default::default();
    }
    let cache =
        options.cache.as_ref().map(|file| Cache::read(file, diagnostics)).unwrap_or_default();
    let (outcome, sites) =
        (modules::verify(&catalog, options, &cache), threads::check(world, planner));
    for hash in options.proved_by_hand.iter().filter(|hash| !outcome.hashes_used.contains(*hash)) {
        diagnostics.report(
            Diagnostic::warning("a condition that is recorded as proved is not open")
                .subject("its hash:", hash)
                .help("the code has changed; remove the hash"),
        );
    }
    if outcome.modules.is_empty() && sites.verdicts.is_empty() {
        diagnostics.report(
            Diagnostic::warning("there is nothing to verify")
                .help("mark a class @Verified, or state threading rules"),
        );
    }
    let (report, emitted) = report::report(outcome, sites, options.emit.as_deref(), baseline);
    (report, Files { emitted, cache: cache.encode() })
}
