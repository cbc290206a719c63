//! The steps of the Maven and Gradle plugins. Each becomes ordinary commands, with the settings of
//! `threadcheck.toml`. A plugin runs only the binary of its own release, so this is no public interface.

use crate::console::{Status, print};
use crate::job::Job;
use clap::{Args, ValueEnum};
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, io};
use threadcheck_contracts::Config;
use threadcheck_engine::{Sources, Stop};
use threadcheck_reader::Diagnostic;
use xxhash_rust::xxh3::Xxh3;

/// In the module's folder.
const BASELINES: &str = "threadcheck-baselines";
/// These are in the step's own folder, where the plugins know the last two.
const LOG: &str = "run.jsonl";
const AGENT: &str = "threadcheck-agent.jar";
const UNJUDGED: &str = "unjudged";

#[derive(Clone, Copy, ValueEnum)]
enum Step {
    /// Print a text that changes with each file that the settings name
    Digest,
    /// Write the agent for the tests, and begin its log
    Prepare,
    /// Report what the log has
    Judge,
    Instrument,
    Verify,
    Deps,
    Explore,
}

/// One step of a build's plugin, in the folder of a module
#[derive(Args)]
pub(crate) struct Arguments {
    step: Step,
    /// The name of the report and of the baseline
    #[arg(long)]
    name: String,
    /// A folder for the step's own files
    #[arg(long)]
    work: PathBuf,
    #[arg(long)]
    reports: PathBuf,
    /// The folder under which all modules are built
    #[arg(long)]
    root: PathBuf,
    #[arg(long)]
    classes: Vec<PathBuf>,
    /// A file that lists the libraries
    #[arg(long)]
    classpath: Option<PathBuf>,
    #[arg(long)]
    test_results: Option<PathBuf>,
    /// What `explore` runs, in place of the configuration's list
    #[arg(long, value_delimiter = ',')]
    test: Vec<String>,
    #[arg(long)]
    update_baseline: bool,
    #[arg(long)]
    tests_failed: bool,
    /// The tests ran in the build tool's own JVM
    #[arg(long)]
    unforked: bool,
}

struct Build<'b> {
    arguments: &'b Arguments,
    config: Config,
    job: &'b Job,
}

fn failed(path: &Path) -> impl Fn(io::Error) -> Diagnostic {
    move |why| Diagnostic::error(format!("cannot use this file: {why}")).at(path.display())
}

fn option(name: &str, value: impl AsRef<OsStr>) -> OsString {
    OsString::from_iter([name.as_ref(), value.as_ref()])
}

pub(crate) fn run(arguments: &Arguments, job: &Job) -> Result<Status, Stop> {
    let build = Build { arguments, config: Sources::default().configuration(job)?, job };
    let has_class = |folder: &PathBuf| {
        let mut files = walkdir::WalkDir::new(folder).into_iter().flatten();
        files.any(|file| file.path().extension().is_some_and(|ending| ending == "class"))
    };
    match arguments.step {
        Step::Digest => build.digest(),
        Step::Prepare => build.prepare(),
        Step::Judge => build.judge(),
        _ if !arguments.classes.iter().any(has_class) => Ok(Status::Clean),
        Step::Instrument => {
            let mut command = build.on_classes("instrument")?;
            build.start(command.arg(option("--output=", arguments.work.join("classes"))))
        }
        Step::Verify => {
            let mut command = build.on_classes("verify")?;
            command.arg(option("--cache=", arguments.work.join("proofs.json")));
            build.with_findings(&mut command, &arguments.name)
        }
        Step::Deps => {
            let mut command = build.command("deps")?;
            build
                .with_findings(command.args(&arguments.classes).arg("--of-module"), &arguments.name)
        }
        Step::Explore => build.explore(),
    }
}

impl Build<'_> {
    fn command(&self, name: &str) -> Result<Command, Stop> {
        let work = &self.arguments.work;
        fs::create_dir_all(work).map_err(failed(work))?;
        let mut command = Command::new(crate::loading::own_file()?);
        command.arg(name);
        Ok(command)
    }

    fn on_classes(&self, name: &str) -> Result<Command, Stop> {
        let mut command = self.command(name)?;
        let classpath = self.arguments.classpath.iter().map(|list| option("--classpath=@", list));
        command.args(&self.arguments.classes).args(classpath);
        Ok(command)
    }

    fn start(&self, command: &mut Command) -> Result<Status, Stop> {
        let exit = command.status().map_err(failed(command.get_program().as_ref()))?;
        Ok(match exit.code() {
            Some(0) => Status::Clean,
            Some(1) => Status::Findings,
            Some(3) => Status::Unknown,
            _ => Status::Failed,
        })
    }

    /// Runs a command that has findings, with the report and the baseline of this name.
    fn with_findings(&self, command: &mut Command, name: &str) -> Result<Status, Stop> {
        let Arguments { reports, update_baseline, tests_failed, .. } = self.arguments;
        let settings = &self.config.build;
        fs::create_dir_all(reports).map_err(failed(reports))?;
        let report = reports.join(format!("{name}.{}", settings.report.ending()));
        command.arg(option("--output=", &report));
        command.args(settings.allow_unknown.then_some("--allow-unknown"));
        let source_roots = ["src/main/java", "src/main/kotlin", "src/test/java", "src/test/kotlin"];
        let source_roots = source_roots.into_iter().filter(|root| Path::new(root).is_dir());
        command.args(source_roots.map(|root| option("--source-root=", root)));

        // Tests that did not all run would take entries out of a baseline.
        let updates = *update_baseline && !tests_failed;
        let baseline = Path::new(BASELINES).join(format!("{name}.json"));
        if updates {
            fs::create_dir_all(BASELINES).map_err(failed(BASELINES.as_ref()))?;
            command.arg("--update-baseline");
        }
        command.args((updates || baseline.exists()).then(|| option("--baseline=", &baseline)));
        let status = self.start(command)?;
        if updates {
            remove_if_empty(&baseline);
        }
        let advice = match status {
            Status::Findings => {
                "To accept today's findings, run the build once with -Dthreadcheck.update-baseline."
            }
            Status::Unknown => {
                "To accept an unknown result, set `allow-unknown = true` under [build] in threadcheck.toml."
            }
            _ => return Ok(status),
        };
        print(&format!("The report is {}. {advice}\n", report.display()))?;
        Ok(status)
    }

    fn digest(&self) -> Result<Status, Stop> {
        let baselines =
            fs::read_dir(BASELINES).into_iter().flatten().flatten().map(|own| own.path());
        let is_own = |file: &PathBuf| {
            let stem = file.file_stem().unwrap_or_default().to_string_lossy();
            stem.strip_prefix(&self.arguments.name)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with('-'))
        };
        let mut named = Vec::from_iter(baselines.filter(is_own));
        named.sort();
        named.extend(self.job.configuration().map(PathBuf::from));
        named.extend(self.config.contracts.iter().chain(&self.config.classpath).cloned());
        let mut digest = Xxh3::new();
        for path in named {
            // `dir/*` stands for the jars in that folder.
            let path = if path.ends_with("*") { path.with_file_name("") } else { path };
            for file in walkdir::WalkDir::new(path)
                .follow_links(true)
                .sort_by_file_name()
                .into_iter()
                .flatten()
            {
                digest.update(file.file_name().as_encoded_bytes());
                if file.file_type().is_file() {
                    digest.update(&fs::read(file.path()).map_err(failed(file.path()))?);
                }
            }
        }
        print(&format!("{:032x}\n", digest.digest128()))?;
        Ok(Status::Clean)
    }

    fn prepare(&self) -> Result<Status, Stop> {
        let Arguments { work, root, .. } = self.arguments;
        let agent = work.join(AGENT);
        // The JVM ends the path of an agent there.
        if agent.to_string_lossy().contains('=') {
            let error = Diagnostic::error("a JVM cannot load an agent from a path that has a `=`");
            return Err(error.at(agent.display()).help("build in another folder").into());
        }
        let mut command = self.command("agent")?;
        for file in [LOG, UNJUDGED].map(|name| work.join(name)) {
            fs::write(&file, "").map_err(failed(&file))?;
        }
        command.args([
            option("--output=", agent),
            option("--run-log=", work.join(LOG)),
            option("--project=", root),
        ]);
        self.start(command.arg("--quiet"))
    }

    fn judge(&self) -> Result<Status, Stop> {
        let Arguments { work, name, test_results, unforked, .. } = self.arguments;
        let (log, marker) = (work.join(LOG), work.join(UNJUDGED));
        let begun = marker.metadata().and_then(|own| own.modified()).map_err(failed(&marker))?;
        fs::remove_file(&marker).map_err(failed(&marker))?;
        let is_new_result = |file: fs::DirEntry| {
            let name = file.file_name().to_string_lossy().into_owned();
            (name.starts_with("TEST-") || name.ends_with(".txt"))
                && file.metadata().and_then(|own| own.modified()).is_ok_and(|time| time >= begun)
        };
        let mut results = test_results.iter().flat_map(fs::read_dir).flatten().flatten();
        let has_records = log.metadata().map_err(failed(&log))?.len() > 0;
        if !has_records && !results.any(is_new_result) {
            return Ok(Status::Clean);
        } else if !has_records && *unforked {
            let error =
                Diagnostic::error("the tests ran inside Maven, where the plugin cannot check them");
            return Err(error
                .help("set forkCount to 1 or more, or use `threadcheck run -- mvn test`")
                .into());
        }
        self.with_findings(
            self.command("report")?.arg(log).args(["--of-agent", "--accept-taken"]),
            name,
        )
    }

    /// Each module runs those of the tests that it has.
    fn explore(&self) -> Result<Status, Stop> {
        let Arguments { classes, test, name, work, .. } = self.arguments;
        let settings = &self.config.build;
        let tests = if test.is_empty() { &settings.explore } else { test };
        if tests.is_empty() {
            let help = "list them as `explore = [\"CLASS#METHOD\"]` under [build] in threadcheck.toml, \
                        or pass -Dthreadcheck.test=CLASS#METHOD";
            return Err(Diagnostic::error("no test is named for `explore`").help(help).into());
        }
        let mut verdict = Status::Clean;
        for test in tests.iter().map(|test| test.trim()) {
            let class = test.split('#').next().unwrap_or_default();
            let file = format!("{}.class", class.replace('.', "/"));
            if !classes.iter().any(|folder| folder.join(&file).is_file()) {
                self.job.console.status(&format!("{test} is not in this module"));
                continue;
            }
            let mut command = self.on_classes("explore")?;
            command.args([option("--test=", test), option("--schedules=", work.join("schedules"))]);
            command.args(settings.explore_seconds.map(|seconds| format!("--time-limit={seconds}")));
            let status =
                self.with_findings(&mut command, &format!("{name}-{}", test.replace('#', "-")))?;
            if !matches!(status, Status::Clean) {
                verdict = status;
            }
        }
        Ok(verdict)
    }
}

/// A module without findings gets no baseline.
fn remove_if_empty(baseline: &Path) {
    let stored = fs::read(baseline).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
    if stored.is_some_and(|own: serde_json::Value| own["findings"] == serde_json::json!([])) {
        _ = fs::remove_file(baseline);
    }
    // This fails unless the folder is empty.
    _ = fs::remove_dir(BASELINES);
}
