//! The arguments about monitors, and the analyses that they ask for.

use crate::inputs::{Sources, Start};
use clap::{Args, ValueEnum};
use threadcheck_engine::{self as engine, Thinning};
use threadcheck_flow::Budget;
use threadcheck_monitors::Level;
use threadcheck_reader::Diagnostic;

#[derive(Clone, Copy, ValueEnum)]
enum Analysis {
    None,
    Local,
    Quick,
    Orphans,
    Nop,
}

#[derive(Args)]
#[command(next_help_heading = "Monitors")]
pub(crate) struct Monitoring {
    /// A monitor on the class path; those among the inputs apply by themselves
    #[arg(long, value_name = "CLASS", value_delimiter = ',')]
    monitor: Vec<String>,
    /// How hard to look for advice that cannot matter [default: nop with --main, else local]
    #[arg(long, value_enum, ignore_case = true, value_name = "LEVEL")]
    analysis: Option<Analysis>,
    /// The memory that one analysis may take before a cheaper one runs; its time grows with it
    #[arg(long, value_name = "MB", default_value_t = Budget::default().megabytes)]
    analysis_budget: u32,
    #[command(flatten)]
    start: Start,
}

impl Monitoring {
    pub(crate) fn with(&self, sources: &Sources) -> engine::Sources {
        engine::Sources { monitors: self.monitor.clone(), ..sources.to_engine() }
    }

    pub(crate) fn thinning(&self) -> Result<Thinning, Diagnostic> {
        let level = match self.analysis {
            Some(Analysis::None) => return Ok(Thinning::None),
            Some(Analysis::Local) => return Ok(Thinning::Local),
            Some(Analysis::Quick) => Level::Quick,
            Some(Analysis::Orphans) => Level::Orphans,
            None if !self.start.is_given() => return Ok(Thinning::Local),
            Some(Analysis::Nop) | None => Level::Nop,
        };
        if !self.start.is_given() {
            let error = Diagnostic::error(format!(
                "--analysis {} assumes the whole program, so it needs its start",
                level.name()
            ));
            return Err(error.help("pass --main CLASS"));
        }
        let (class, test) = self.start.parse()?;
        Ok(Thinning::Whole(
            level,
            engine::Start { class, test },
            Budget { megabytes: self.analysis_budget },
        ))
    }
}
