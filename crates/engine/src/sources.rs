//! Opens the classes of a run, and finds its configuration.

use crate::{Job, Stop};
use std::collections::HashSet;
use std::ffi::OsString;
use std::path::PathBuf;
use threadcheck_contracts::{Config, Detector};
use threadcheck_reader::archive::Archive;
use threadcheck_reader::input::{CONFIG_FILE, unreadable};
use threadcheck_reader::{Classpath, Diagnostic, Program};
use threadcheck_writer::Role;

/// Where rules come from. Each list adds to the configuration's.
#[derive(Clone, Default)]
pub struct Sources {
    /// Without it, the nearest configuration applies.
    pub config: Option<PathBuf>,
    pub classpath: Vec<OsString>,
    pub contracts: Vec<PathBuf>,
    pub presets: Vec<String>,
    pub monitors: Vec<String>,
    pub include: Vec<String>,
    pub exclude: Vec<String>,
    pub own: Vec<String>,
    /// This replaces the configuration's list.
    pub detect: Option<Vec<Detector>>,
    pub also_at_calls: bool,
}

impl Sources {
    /// The configuration, with these lists added to it.
    pub fn configuration(&self, job: &Job) -> Result<Config, Diagnostic> {
        let file = self.config.clone().or_else(nearest_config);
        let mut config =
            file.map(|file| job.read_configuration(&file)).transpose()?.unwrap_or_default();
        config.also_at_calls = self.also_at_calls;
        config.contracts.extend_from_slice(&self.contracts);
        config.presets.extend_from_slice(&self.presets);
        config.monitors.extend_from_slice(&self.monitors);
        config.include.extend_from_slice(&self.include);
        config.exclude.extend_from_slice(&self.exclude);
        config.own.extend_from_slice(&self.own);
        config.detect = self.detect.clone().or(config.detect);
        Ok(config)
    }

    pub fn open<'j>(self, inputs: &[PathBuf], job: &'j Job) -> Result<(Program<'j>, Config), Stop> {
        let config = self.configuration(job)?;
        job.staging.protect(Role::Configuration, job.configuration());
        job.staging.protect(Role::Contracts, &config.contracts);
        let mut classpath = self.classpath;
        classpath.extend(config.classpath.iter().map(OsString::from));
        Ok((job.open(inputs, Classpath::parse(&classpath, &job.diagnostics))?, config))
    }
}

impl Job {
    /// No output of the job may replace what is opened here.
    pub fn open(&self, inputs: &[PathBuf], classpath: Classpath) -> Result<Program<'_>, Stop> {
        self.staging.protect(Role::Input, inputs);
        self.staging.protect(Role::ClassPath, classpath.files());
        let program = Program::open(&distinct(inputs), classpath, runtime()?, &self.diagnostics);
        self.staging.protect_contents(&program);
        self.protect_class_path(&program);
        self.staging.check()?;
        Ok(program)
    }

    /// Call again once the classes have been read: a jar's manifest may have named more of them.
    pub fn protect_class_path(&self, program: &Program<'_>) {
        self.staging.protect(Role::ClassPath, program.classpath_files());
    }
}

pub fn nearest_config() -> Option<PathBuf> {
    let here = std::env::current_dir().ok()?;
    let levels = here.ancestors().position(|folder| folder.join(CONFIG_FILE).is_file())?;
    Some(std::iter::repeat_n("..", levels).chain([CONFIG_FILE]).collect())
}

pub fn runtime() -> Result<Archive, Diagnostic> {
    Archive::from_bytes(threadcheck_runtime::JAR.into())
        .map_err(|why| unreadable("threadcheck.jar", &why))
}

/// A file that is named twice is read once.
pub fn distinct(paths: &[PathBuf]) -> Vec<PathBuf> {
    let mut seen = HashSet::new();
    paths
        .iter()
        .filter(|path| seen.insert(path.canonicalize().unwrap_or_else(|_| path.into())))
        .cloned()
        .collect()
}
