use crate::console::{Console, Status, Stop};
use clap::{ArgGroup, Args};
use std::path::PathBuf;
use threadcheck_reader::Diagnostics;
use threadcheck_runtime::{JAR, POM, SOURCES_JAR, VERSION};
use threadcheck_writer::Staging;

/// Write the jar of annotations and run-time library
#[derive(Args)]
#[command(group = ArgGroup::new("to").required(true).multiple(true), after_help = "\
Examples:
  threadcheck runtime -o threadcheck.jar
  threadcheck runtime --maven-repo ~/.m2/repository")]
pub(crate) struct Arguments {
    /// The jar to write
    #[arg(short, long, value_name = "FILE", group = "to")]
    output: Option<PathBuf>,
    /// Install it as threadcheck:threadcheck in this Maven repository, with its POM and sources
    #[arg(long, value_name = "DIR", group = "to")]
    maven_repo: Option<PathBuf>,
}

pub(crate) fn run(
    arguments: &Arguments,
    console: &Console,
    diagnostics: &Diagnostics,
) -> Result<Status, Stop> {
    let (staging, mut done) = (Staging::default(), Vec::new());
    if let Some(jar) = &arguments.output {
        staging.write(jar, JAR)?;
        done.push(format!("wrote {}", jar.display()));
    }
    if let Some(repository) = &arguments.maven_repo {
        let folder = repository.join("threadcheck").join("threadcheck").join(VERSION);
        for (ending, bytes) in
            [(".jar", JAR), ("-sources.jar", SOURCES_JAR), (".pom", POM.as_bytes())]
        {
            staging.write(&folder.join(format!("threadcheck-{VERSION}{ending}")), bytes)?;
        }
        done.push(format!(
            "installed threadcheck:threadcheck:{VERSION} in {}",
            repository.display()
        ));
    }
    staging.commit()?;
    console.succeed(
        diagnostics,
        &[done.join(", and ")],
        serde_json::json!({ "runtimeVersion": VERSION }),
    )
}
