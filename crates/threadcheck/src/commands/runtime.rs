use crate::console::Status;
use crate::job::Job;
use clap::{ArgGroup, Args};
use std::path::PathBuf;
use threadcheck_engine::Stop;
use threadcheck_reader::input::unreadable;
use threadcheck_runtime::{JAR, VERSION, platform, repository};
use threadcheck_writer::Kind;

/// Write the jar of annotations and run-time library, or a Maven repository with the plugins
#[derive(Args)]
#[command(group = ArgGroup::new("to").required(true).multiple(true), after_help = "\
Examples:
  threadcheck runtime -o threadcheck.jar
  threadcheck runtime --maven-repo ~/.m2/repository")]
pub(crate) struct Arguments {
    /// The jar to write
    #[arg(short, long, value_name = "FILE", group = "to")]
    output: Option<PathBuf>,
    /// Put that jar, the Maven and Gradle plugins and this binary into this Maven repository
    #[arg(long, value_name = "DIR", group = "to")]
    maven_repo: Option<PathBuf>,
}

pub(crate) fn run(arguments: &Arguments, job: &Job) -> Result<Status, Stop> {
    let staging = &job.staging;
    let mut done = Vec::new();
    if let Some(jar) = &arguments.output {
        staging.claim(jar, Kind::Archive)?;
        staging.write(jar, JAR)?;
        done.push(format!("wrote {}", jar.display()));
    }
    if let Some(folder) = &arguments.maven_repo {
        let binary = crate::loading::own_file()?;
        let bytes =
            std::fs::read(&binary).map_err(|why| unreadable(binary.display(), &why.into()))?;
        for (path, bytes) in repository(&bytes) {
            let file = folder.join(&path);
            staging
                .claim(&file, if path.ends_with(".jar") { Kind::Archive } else { Kind::Other })?;
            staging.write(&file, &bytes)?;
        }
        done.push(format!(
            "installed threadcheck:threadcheck:{VERSION}, the plugins and the binary for {} in {}",
            platform(),
            folder.display()
        ));
    }
    job.commit()?;
    job.succeed(&[done.join(", and ")], serde_json::json!({ "runtimeVersion": VERSION }))
}
