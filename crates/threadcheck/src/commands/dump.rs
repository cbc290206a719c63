use crate::console::{Format, Status};
use crate::inputs::Sources;
use crate::job::Job;
use crate::monitoring::Monitoring;
use clap::Args;
use std::path::PathBuf;
use threadcheck_engine::{Describe, Pipeline, Stop};
use threadcheck_reader::Diagnostic;
use threadcheck_writer::{dump_annotations, survey};

/// Print each member's contracts as XML, and change nothing
#[derive(Args)]
#[command(after_help = "\
Examples:
  threadcheck dump app.jar --values
  threadcheck dump classes --annotations")]
pub(crate) struct Arguments {
    /// Class files, folders and archives
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// List every member's value, with defaults marked
    #[arg(long)]
    values: bool,
    /// Print every annotation instead, checker or not
    #[arg(long)]
    annotations: bool,
    #[command(flatten)]
    sources: Sources,
    #[command(flatten)]
    monitoring: Monitoring,
}

pub(crate) fn run(arguments: &Arguments, job: &Job) -> Result<Status, Stop> {
    if job.console.format != Format::Text {
        return Err(Diagnostic::error("`dump` prints only XML").help("leave out --format").into());
    }
    let (program, config) =
        arguments.monitoring.with(&arguments.sources).open(&arguments.inputs, job)?;
    let xml = if arguments.annotations {
        dump_annotations(&program, arguments.values)
    } else {
        let thinning = arguments.monitoring.thinning()?;
        let pipeline = Pipeline::with_monitors(&program, &config, &thinning)?;
        let describe = if arguments.values { Describe::Values } else { Describe::Contracts };
        let totals = survey(&pipeline.rewriter(describe));
        pipeline.finish(totals.dump, describe).unwrap_or_default()
    };
    job.commit()?;
    job.succeed_with(&xml, "")
}
