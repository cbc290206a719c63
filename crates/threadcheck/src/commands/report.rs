use crate::console::{Format, Status};
use crate::findings::Findings;
use crate::job::Job;
use clap::Args;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use threadcheck_contracts::Planner;
use threadcheck_engine::{Stop, distinct, runtime};
use threadcheck_reader::input::LEDGER;
use threadcheck_reader::{Classpath, Diagnostic, Diagnostics, Program};
use threadcheck_report::{Expectation, Logs, Reading, count};
use threadcheck_writer::Role;

/// Merge violation logs, and exit with 1 if they hold any
#[derive(Args)]
#[command(after_help = "\
Examples:
  java -Dthreadcheck.log=run.jsonl -jar checked.jar
  threadcheck report run.jsonl
  threadcheck report logs/*.jsonl --format html -o report.html
  threadcheck report run.jsonl --baseline known.json --update-baseline

It exits with 3 if a log does not show a whole run of rewritten classes.")]
pub(crate) struct Arguments {
    /// Files that -Dthreadcheck.log wrote
    #[arg(required = true, value_name = "LOG")]
    logs: Vec<PathBuf>,
    /// Rewritten classes, to list their checks that never ran under -Dthreadcheck.coverage=true
    #[arg(long, value_name = "INPUT")]
    classes: Vec<PathBuf>,
    /// Do not fail on violations that a test took with ThreadCheck.takeViolations
    #[arg(long)]
    accept_taken: bool,
    /// The folder of a build's test results; if none is newer than the logs, no test ran and it passes
    #[arg(long, value_name = "DIR")]
    test_results: Option<PathBuf>,
    /// For the plugins: the agent has written the logs, as under `run`
    #[arg(long, hide = true)]
    of_agent: bool,
    #[command(flatten)]
    findings: Findings,
}

pub(crate) fn run(arguments: &Arguments, job: &Job) -> Result<Status, Stop> {
    job.staging.protect(Role::Log, &arguments.logs);
    let mut baseline = arguments.findings.begin("report", job)?;
    if let Some(file) = arguments.test_results.as_ref().filter(|results| results.is_file()) {
        let error = Diagnostic::error("--test-results names a file").at(file.display());
        return Err(error.help("name the folder that holds it").into());
    }
    let mut logs = Logs::default();
    for log in distinct(&arguments.logs) {
        logs.read(&log, &job.diagnostics);
    }
    job.stop_on_errors()?;
    let classes = (!arguments.classes.is_empty())
        .then(|| job.open(&arguments.classes, Classpath::default()))
        .transpose()?;
    let expectation = match (&classes, &arguments.test_results) {
        _ if arguments.of_agent => Expectation::Agent,
        (_, Some(results)) if logs.are_untouched() && !has_newer_file(results, &arguments.logs) => {
            Expectation::NoTests
        }
        (Some(classes), _) => expectation_of(classes)?,
        (None, _) => Expectation::Unknown,
    };
    if expectation == Expectation::NotRewritten {
        let warning = Diagnostic::warning("the classes have rules, but no checks");
        job.diagnostics
            .report(warning.help("give --classes the output of `threadcheck instrument`"));
    } else if expectation == Expectation::HasChecks && !logs.has_coverage() {
        job.console
            .status("to list the checks that never ran, run with -Dthreadcheck.coverage=true");
    }
    let reading = Reading {
        classes: classes.as_ref(),
        expectation,
        accepts_taken: arguments.accept_taken,
        in_full: job.console.verbose,
        with_data: arguments.findings.format(job) == Format::Json,
    };
    if expectation == Expectation::NoTests {
        baseline.keep_all();
    }
    let mut report = logs.report(&mut baseline, reading);
    if arguments.of_agent {
        report.summary += &format!("; {} checked", count(logs.checked_jvms(), "JVM"));
    }
    arguments.findings.publish(report, &baseline, job)
}

/// Whether a file in the folder was written after the logs were begun.
fn has_newer_file(folder: &Path, logs: &[PathBuf]) -> bool {
    let modified = |file: &Path| file.metadata().and_then(|metadata| metadata.modified()).ok();
    let begun: Option<SystemTime> = logs.iter().map(|log| modified(log)).min().flatten();
    let mut results = folder.read_dir().into_iter().flatten().flatten();
    results.any(|result| modified(&result.path()) >= begun)
}

/// Tells a module that has nothing to check from one that was never rewritten.
fn expectation_of(classes: &Program<'_>) -> Result<Expectation, Stop> {
    if classes.input_classes().any(|(header, ..)| header.rewritten) {
        return Ok(Expectation::HasChecks);
    }
    if classes.inputs.iter().all(|input| input.own_files.contains(&input.path.join(LEDGER))) {
        return Ok(Expectation::NoChecks);
    }
    // Without a class path the planner misses types, which is of no interest here.
    let ignored = Diagnostics::default();
    let paths: Vec<_> = classes.paths().map(PathBuf::from).collect();
    let program = Program::open(&paths, Classpath::default(), runtime()?, &ignored);
    let config = Default::default();
    let planner = Planner::new(&program, &config);
    let has_rules = program.input_classes().any(|(header, ..)| planner.may_check(header));
    Ok(match (has_rules, ignored.is_empty()) {
        (true, _) => Expectation::NotRewritten,
        (false, true) => Expectation::NoChecks,
        (false, false) => Expectation::Unknown,
    })
}
