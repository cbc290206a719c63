use crate::console::Status;
use crate::inputs::Sources;
use crate::job::Job;
use crate::monitoring::Monitoring;
use clap::{Args, ValueEnum};
use serde::Serialize;
use std::path::{Path, PathBuf};
use threadcheck_engine::{Describe, Pipeline, Rewriter, Stop, distinct};
use threadcheck_monitors::Summary;
use threadcheck_reader::Diagnostic;
use threadcheck_report::{count, new_log};
use threadcheck_writer::{Kind, Options, PROBE, Totals, Transform, prepare, survey, write};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Answer {
    Yes,
    No,
}

/// The arguments of a command that writes classes.
#[derive(Args)]
pub(super) struct Files {
    /// Class files, folders and archives
    #[arg(required = true, value_name = "INPUT")]
    pub(super) inputs: Vec<PathBuf>,
    /// Write here instead of in place: the same kind as a single input, or a folder for several
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Remove the signature of a signed jar that changes, instead of refusing it
    #[arg(long)]
    strip_signatures: bool,
}

/// Add checks to classes
#[derive(Args)]
#[command(after_help = "\
Examples:
  threadcheck instrument target/classes -o target/checked --classpath 'lib/*'
  threadcheck instrument app.jar -o checked.jar --preset swing
  threadcheck instrument lib.jar -o checked.jar --contracts rules.xml --xml applied.xml
  threadcheck instrument app.jar -o checked.jar --preset jdk-protocols --main app.Main")]
pub(crate) struct Arguments {
    #[command(flatten)]
    files: Files,
    /// Also write the contracts to this file, as `dump` prints them
    #[arg(long, value_name = "FILE")]
    xml: Option<PathBuf>,
    /// List every member's value in that file, defaults included
    #[arg(long, requires = "xml")]
    values: bool,
    /// Whether to add the runtime's classes [default: where a runnable jar or web application needs them]
    #[arg(
        long,
        value_enum,
        ignore_case = true,
        value_name = "yes|no",
        hide_possible_values = true
    )]
    embed_runtime: Option<Answer>,
    /// Also start this violation log anew, for the next run of these classes
    #[arg(long, value_name = "FILE")]
    empty_log: Option<PathBuf>,
    /// Skip inputs that do not exist, as in a module without classes
    #[arg(long)]
    allow_missing: bool,
    #[command(flatten)]
    sources: Sources,
    #[command(flatten)]
    monitoring: Monitoring,
}

#[derive(Serialize)]
struct Figures {
    #[serde(flatten)]
    totals: Totals,
    #[serde(skip_serializing_if = "Option::is_none")]
    monitors: Option<Summary>,
}

impl Files {
    /// Call before the inputs are opened.
    pub(super) fn prepare(&self, inputs: &[PathBuf], job: &Job) -> Result<(), Diagnostic> {
        let waiting = |path: &Path| {
            job.console
                .status(&format!("waiting for another process that holds {}", path.display()))
        };
        prepare(&distinct(inputs), self.output.as_deref(), &job.staging, &waiting)
    }

    /// Stages the outputs. After an error in the inputs it only looks for further errors.
    pub(super) fn stage(
        &self,
        rewriter: &Rewriter<'_, '_>,
        missing: &[PathBuf],
        embed_runtime: Option<bool>,
        job: &Job,
    ) -> Totals {
        if job.diagnostics.has_errors() {
            return survey(rewriter);
        }
        let bar = job.console.progress(rewriter.program().input_classes().count());
        let progress = &|| bar.iter().for_each(|bar| bar.inc(1));
        let options = Options {
            out: self.output.as_deref(),
            missing,
            embed_runtime,
            strip_signatures: self.strip_signatures,
            progress,
        };
        write(rewriter, &options, &job.staging)
    }
}

pub(crate) fn run(arguments: &Arguments, job: &Job) -> Result<Status, Stop> {
    let (missing, inputs): (Vec<_>, Vec<_>) = arguments
        .files
        .inputs
        .iter()
        .cloned()
        .partition(|input| arguments.allow_missing && !input.exists());
    let staging = &job.staging;
    arguments.xml.iter().try_for_each(|xml| staging.claim(xml, Kind::Dump))?;
    arguments.empty_log.iter().try_for_each(|log| staging.claim(log, Kind::Log))?;
    arguments.files.prepare(&inputs, job)?;
    let (program, config) = arguments.monitoring.with(&arguments.sources).open(&inputs, job)?;
    let thinning = arguments.monitoring.thinning()?;
    let mut pipeline = Pipeline::with_monitors(&program, &config, &thinning)?.with_requirements();
    let describe = match arguments.xml {
        None => Describe::Nothing,
        Some(_) if arguments.values => Describe::Values,
        Some(_) => Describe::Contracts,
    };
    let embed_runtime = arguments.embed_runtime.map(|answer| answer == Answer::Yes);
    let mut totals =
        arguments.files.stage(&pipeline.rewriter(describe), &missing, embed_runtime, job);
    let xml = pipeline.finish(std::mem::take(&mut totals.dump), describe);
    let summary = pipeline.summary.take();
    // The process is about to end, which frees its many small objects at once.
    std::mem::forget(pipeline);
    job.protect_class_path(&program);
    job.stop_on_errors()?;
    if let Some((file, xml)) = arguments.xml.as_ref().zip(xml) {
        staging.write(file, xml.as_bytes())?;
    }
    if let Some(log) = &arguments.empty_log {
        // A class that has only advice needs a run as much as one that has a check.
        let checks = totals.checks.max(totals.classes_with_checks);
        staging.renew(log, new_log(checks, &job.diagnostics.unchecked()).as_bytes())?;
    }

    let mut status = format!(
        "{} in {} of {}",
        count(totals.checks, "check"),
        totals.classes_with_checks,
        count(totals.classes, "class")
    );
    let checks_nothing = totals.checks == 0 && !summary.as_ref().is_some_and(Summary::has_shadows);
    if checks_nothing {
        let help = match totals.classes {
            0 => {
                "the inputs hold no classes; compile first, and name the folder or jar of class files"
            }
            _ if !job.diagnostics.is_empty() => "the other warnings may say why",
            _ => {
                "annotate a method, or pass --contracts or --preset; `threadcheck dump --annotations` lists what the classes have"
            }
        };
        job.diagnostics.report(Diagnostic::warning("nothing is checked").help(help));
    }
    let files_changed = job.commit()? - usize::from(arguments.empty_log.is_some());
    if files_changed == 0 && !checks_nothing {
        status += ", all up to date";
    }
    if totals.runtime_needed {
        status += "; the runtime jar is needed to run the result";
        if !program.is_on_classpath(PROBE) {
            status += " (threadcheck runtime -o threadcheck.jar)";
        }
    } else if totals.runtime_embedded {
        status += "; the runtime is embedded";
    }
    // As for the pipeline, the end of the process frees it.
    std::mem::forget(program);
    let lines: Vec<_> = summary.iter().flat_map(Summary::lines).chain([status]).collect();
    job.succeed(&lines, Figures { totals, monitors: summary })
}
