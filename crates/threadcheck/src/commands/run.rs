use crate::console::{Format, Status};
use crate::findings::Findings;
use crate::job::Job;
use crate::loading::{Loading, absolute};
use clap::Args;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, BufReader};
use std::path::Path;
use std::process::{Command, ExitStatus};
use threadcheck_engine::{Agent, Stop};
use threadcheck_reader::Diagnostic;
use threadcheck_report::{Expectation, Logs, Reading, count};

const OPTIONS: &str = "JAVA_TOOL_OPTIONS";
const JAR: &str = "threadcheck-agent.jar";
const LOG: &str = "run.jsonl";

/// The agent's `Host` knows this name.
const GRADLE_SCRIPT: &str = "threadcheck-tests.gradle";

/// A test that Gradle skips as up to date, or takes from its cache, would not be checked.
const RERUN_TESTS: &str = "\
allprojects {
    tasks.withType(Test).configureEach {
        outputs.upToDateWhen { false }
        outputs.cacheIf { false }
    }
}
";

/// Run a command, check every JVM that it starts, and report what they broke
#[derive(Args)]
#[command(after_help = "\
Examples:
  threadcheck run -- mvn test
  threadcheck run -- ./gradlew test
  threadcheck run --preset swing -- java -jar app.jar

It exits with 1 on a finding, and otherwise as the command does. If that is 0 but no JVM was
checked, or a record was lost, it exits with 3.")]
pub(crate) struct Arguments {
    /// The program and its arguments
    #[arg(last = true, required = true, value_name = "COMMAND")]
    command: Vec<OsString>,
    /// Do not fail on violations that a test took with ThreadCheck.takeViolations
    #[arg(long)]
    accept_taken: bool,
    #[command(flatten)]
    loading: Loading,
    #[command(flatten)]
    findings: Findings,
}

pub(crate) fn run(arguments: &Arguments, job: &Job) -> Result<Status, Stop> {
    // Its findings are those of `report`, and so are its baselines.
    let mut baseline = arguments.findings.begin("report", job)?;
    let agent = arguments.loading.agent(job)?;
    let unwritable =
        |why: io::Error| Diagnostic::error(format!("cannot use the temporary folder: {why}"));
    let folder = threadcheck_scratch::PrivateFolder::create().map_err(unwritable)?;
    let log = folder.path().join(LOG);
    let here = Path::new(".").canonicalize().unwrap_or_else(|_| ".".into());
    let agent =
        Agent { file_name: JAR.into(), log: absolute(&log)?, folder: absolute(&here)?, ..agent };
    fs::write(folder.path().join(JAR), agent.jar().map_err(unwritable)?).map_err(unwritable)?;
    fs::write(folder.path().join(GRADLE_SCRIPT), RERUN_TESTS).map_err(unwritable)?;
    File::create(&log).map_err(unwritable)?;

    let mut command = command_in(&arguments.command, folder.path())?;
    let exit = threadcheck_scratch::run_in_foreground(&mut command).map_err(|why| {
        Diagnostic::error(format!("cannot start `{}`: {why}", arguments.command[0].display()))
    })?;

    let mut logs = Logs::default();
    logs.read_from(
        BufReader::new(File::open(&log).map_err(unwritable)?),
        "the run's log",
        &job.diagnostics,
    );
    drop(folder);
    let reading = Reading {
        classes: None,
        expectation: Expectation::Agent,
        accepts_taken: arguments.accept_taken,
        in_full: job.console.verbose,
        with_data: arguments.findings.format(job) == Format::Json,
    };
    let mut report = logs.report(&mut baseline, reading);
    report.summary += &format!("; {} checked", count(logs.checked_jvms(), "JVM"));
    if !exit.success() {
        // A baseline must not lose the findings of tests that did not run.
        report.unknown.push(format!("the command failed, with {exit}"));
    }
    let has_findings = !report.findings.is_empty();
    let status = arguments.findings.publish(report, &baseline, job)?;
    Ok(if has_findings || exit.success() { status } else { Status::Command(code_of(exit)) })
}

/// The user's command, with the agent in `folder` for each JVM that it starts.
fn command_in(words: &[OsString], folder: &Path) -> Result<Command, Diagnostic> {
    let jar = absolute(&folder.join(JAR))?;
    // The JVM ends the path at a `=`, and has no way to escape a quote.
    if jar.contains(['=', '"']) {
        let error =
            Diagnostic::error("a JVM cannot load an agent from this temporary folder").at(jar);
        return Err(error.help("set TMPDIR to a folder whose path has no = and no quote"));
    }
    // Ours goes first, so that it is the one in effect under another `threadcheck run`.
    let mut options = OsString::from(if jar.contains([' ', '\'']) {
        format!("\"-javaagent:{jar}\"")
    } else {
        format!("-javaagent:{jar}")
    });
    if let Some(given) = std::env::var_os(OPTIONS).filter(|given| !given.is_empty()) {
        options.extend([" ".into(), given]);
    }
    let mut command = Command::new(&words[0]);
    if Path::new(&words[0]).file_stem().is_some_and(|name| name == "gradle" || name == "gradlew") {
        command.arg("--init-script").arg(folder.join(GRADLE_SCRIPT));
    }
    command.args(&words[1..]).env(OPTIONS, options);
    Ok(command)
}

/// As a shell has it.
fn code_of(exit: ExitStatus) -> u8 {
    #[cfg(unix)]
    let code = exit
        .code()
        .or(std::os::unix::process::ExitStatusExt::signal(&exit).map(|signal| 128 + signal));
    #[cfg(not(unix))]
    let code = exit.code();
    code.and_then(|code| u8::try_from(code).ok()).unwrap_or(u8::MAX)
}
