use crate::console::Status;
use crate::job::Job;
use crate::loading::{Loading, absolute};
use clap::Args;
use std::path::PathBuf;
use threadcheck_engine::{Agent, Stop};
use threadcheck_reader::Diagnostic;
use threadcheck_writer::Kind;

/// Write the jar that checks a JVM which is started with -javaagent
#[derive(Args)]
#[command(after_help = "\
Example:
  threadcheck agent -o threadcheck-agent.jar --preset swing
  java -javaagent:threadcheck-agent.jar -Dthreadcheck.log=run.jsonl -jar app.jar

The jar names this binary and these options, so write it again if the binary moves.")]
pub(crate) struct Arguments {
    /// The jar to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// For the plugins: the log of each JVM, as under `run`
    #[arg(long, hide = true)]
    run_log: Option<PathBuf>,
    /// For the plugins: the folder under which built jars are own code
    #[arg(long, hide = true)]
    project: Option<PathBuf>,
    #[command(flatten)]
    loading: Loading,
}

pub(crate) fn run(arguments: &Arguments, job: &Job) -> Result<Status, Stop> {
    let Arguments { output, run_log, project, loading } = arguments;
    job.staging.claim(output, Kind::Archive)?;
    let file_name = output.file_name().unwrap_or_default().to_string_lossy().into();
    let project = project.as_ref().and_then(|folder| folder.canonicalize().ok());
    let log = run_log.as_deref().map(absolute).transpose()?.unwrap_or_default();
    let folder = project.as_deref().map(absolute).transpose()?.unwrap_or_default();
    let agent = Agent { file_name, log, folder, ..loading.agent(job)? };
    let jar =
        agent.jar().map_err(|why| Diagnostic::error(format!("cannot make the jar: {why}")))?;
    job.staging.write(output, &jar)?;
    job.commit()?;
    let status = format!("wrote {0}; start a JVM with -javaagent:{0}", output.display());
    job.succeed(&[status], serde_json::json!({ "runtimeVersion": threadcheck_runtime::VERSION }))
}
