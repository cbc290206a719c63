use crate::console::{Format, Status};
use crate::findings::{Findings, doubt_if_unchecked};
use crate::job::Job;
use clap::Args;
use std::path::PathBuf;
use threadcheck_deps::{Graph, Rules};
use threadcheck_engine::{Stop, nearest_config};
use threadcheck_reader::input::{CONFIG_FILE, read_text};
use threadcheck_reader::{Classpath, Diagnostic};
use threadcheck_writer::{Kind, Role};

/// Check which packages depend on which, and exit with 1 if a dependency is not allowed
#[derive(Args)]
#[command(after_help = "\
Examples:
  threadcheck deps target/classes --init
  threadcheck deps target/classes --format sarif -o deps.sarif
  threadcheck deps app.jar --graph | dot -Tsvg > packages.svg")]
pub(crate) struct Arguments {
    /// Class files, folders and archives
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// The configuration [default: the nearest threadcheck.toml, from the current folder up]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Add rules that allow today's dependencies to the configuration, and print them
    #[arg(long, group = "instead", conflicts_with = "Findings")]
    init: bool,
    /// Print the packages as DOT, with forbidden dependencies marked, and judge nothing
    #[arg(long, group = "instead", conflicts_with = "Findings")]
    graph: bool,
    /// Print every class that each class depends on, and judge nothing
    #[arg(long, group = "instead", conflicts_with = "Findings")]
    list: bool,
    /// For the plugins: the inputs are one module of several, which the rules need not cover
    #[arg(long, hide = true)]
    of_module: bool,
    #[command(flatten)]
    findings: Findings,
}

pub(crate) fn run(arguments: &Arguments, job: &Job) -> Result<Status, Stop> {
    let Arguments { init, graph: draws, list, .. } = *arguments;
    let file = arguments.config.clone().or_else(nearest_config);
    let existing = file.as_deref().filter(|file| !init || file.exists());
    // The rest of the file is read too, so that a misspelt table is not taken for none.
    let rules = existing
        .map(|file| job.read_configuration(file).and_then(|_| Rules::read(file)))
        .transpose()?
        .unwrap_or_default();
    let judges = !(init || draws || list);
    if judges && !rules.are_stated {
        let error =
            Diagnostic::error(format!("there are no rules: no {CONFIG_FILE} has a [deps] table"));
        return Err(error.help("--init writes rules that allow today's dependencies").into());
    } else if !judges && job.console.format != Format::Text {
        return Err(Diagnostic::error("--init, --graph and --list have one format each")
            .help("leave out --format")
            .into());
    }
    let mut baseline = arguments.findings.begin("deps", job)?;
    let extended = file.clone().unwrap_or_else(|| CONFIG_FILE.into());
    if init {
        job.staging.claim(&extended, Kind::Configuration)?;
    } else {
        job.staging.protect(Role::Configuration, existing);
    }
    let program = job.open(&arguments.inputs, Classpath::default())?;
    if arguments.of_module && !rules.judge_any_of(&program) {
        job.stop_on_errors()?;
        return job.succeed_with("", "`for-packages` matches no package of this module");
    }
    let graph = Graph::read(&program, &rules, list)?;
    job.stop_on_errors()?;
    if judges {
        let mut report = graph.judge(&rules, &mut baseline);
        doubt_if_unchecked(&mut report, job);
        return arguments.findings.publish(report, &baseline, job);
    }
    let mut summary = String::new();
    let text = if init {
        let text = graph.as_rules(&rules)?;
        let old = existing.map(read_text).transpose()?.filter(|old| !old.is_empty());
        let old = old.map_or(String::new(), |old| old + "\n");
        job.staging.write(&extended, (old + &text).as_bytes())?;
        summary = format!("added these rules to {}", extended.display());
        text
    } else if draws {
        graph.dot(&rules)
    } else {
        graph.list()
    };
    job.commit()?;
    let is_complete = job.diagnostics.unchecked().is_empty();
    job.succeed_with(&text, &summary)?;
    Ok(if is_complete { Status::Clean } else { Status::Unknown })
}
