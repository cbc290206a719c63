//! The arguments that say how classes are rewritten as they load.

use crate::inputs::Sources;
use crate::job::Job;
use clap::Args;
use std::path::{Path, PathBuf};
use threadcheck_contracts::Detector;
use threadcheck_engine::{self as engine, Agent, Pipeline, Stop};
use threadcheck_reader::Diagnostic;
use threadcheck_reader::input::read_text;

#[derive(Args)]
pub(crate) struct Loading {
    /// Count these classes as own code, beside those in folders and the main jar
    #[arg(long, value_name = "PATTERN")]
    own: Vec<String>,
    /// A monitor that is in a jar; those in a folder of classes apply by themselves
    #[arg(long, value_name = "CLASS", value_delimiter = ',')]
    monitor: Vec<String>,
    /// The detectors to run: some of races, locks and blocking, or none [default: all]
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    detect: Vec<Detector>,
    #[command(flatten)]
    sources: Sources,
}

/// A JVM may start in any folder, and takes paths as text.
pub(crate) fn absolute(path: &Path) -> Result<String, Diagnostic> {
    let absolute =
        std::path::absolute(path).ok().and_then(|path| path.into_os_string().into_string().ok());
    absolute.ok_or_else(|| {
        Diagnostic::error("a JVM cannot be given this path, as it is no Unicode text")
            .at(path.display())
    })
}

/// That of the running binary.
pub(crate) fn own_file() -> Result<PathBuf, Diagnostic> {
    std::env::current_exe()
        .map_err(|why| Diagnostic::error(format!("cannot find this program's own file: {why}")))
}

impl Loading {
    pub(crate) fn to_engine(&self) -> engine::Sources {
        engine::Sources {
            own: self.own.clone(),
            monitors: self.monitor.clone(),
            detect: (!self.detect.is_empty()).then(|| self.detect.clone()),
            ..self.sources.to_engine()
        }
    }

    /// Reports what can be seen to be wrong without the program's classes.
    pub(crate) fn agent(&self, job: &Job) -> Result<Agent, Stop> {
        let sources = self.to_engine();
        let (program, mut config) = sources.clone().open(&[], job)?;
        for file in std::mem::take(&mut config.contracts) {
            read_text(&file)?;
        }
        let mut presets = threadcheck_contracts::Config::default();
        presets.presets.clone_from(&config.presets);
        Pipeline::with_monitors(&program, &presets, &engine::Thinning::None)?;
        job.stop_on_errors()?;

        let mut server = server_command(&sources, job)?;
        server.extend(self.detect.iter().map(|detector| format!("--detect={}", detector.name())));
        Ok(Agent { server, has_patterns: !config.own.is_empty(), ..Agent::default() })
    }
}

/// The program and the arguments that start a class server with these sources.
pub(crate) fn server_command(
    sources: &engine::Sources,
    job: &Job,
) -> Result<Vec<String>, Diagnostic> {
    let mut server = vec![absolute(&own_file()?)?, "serve".into()];
    if let Some(file) = job.configuration() {
        server.push(format!("--config={}", absolute(file)?));
    }
    for file in &sources.contracts {
        server.push(format!("--contracts={}", absolute(file)?));
    }
    for entry in threadcheck_reader::Classpath::parse(&sources.classpath, &job.diagnostics).files()
    {
        server.push(format!("--classpath={}", absolute(&entry)?));
    }
    let lists = [
        ("preset", &sources.presets),
        ("monitor", &sources.monitors),
        ("include", &sources.include),
        ("exclude", &sources.exclude),
        ("own", &sources.own),
    ];
    for (option, values) in lists {
        server.extend(values.iter().map(|value| format!("--{option}={value}")));
    }
    Ok(server)
}
