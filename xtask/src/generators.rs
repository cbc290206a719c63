//! The Java programs in `testdata/generators`, which test the verdicts of `verify` against execution.

use crate::tools::{self, Jdk};
use crate::{class_path, files, jars, output, root};
use anyhow::Result;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::Command;

const GSON: &str = "com.google.code.gson:gson:2.15.0";

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Generator {
    /// Small modules with contracts
    Modules,
    /// Threaded programs with rules
    Threads,
}

impl Generator {
    pub fn main_class(self) -> &'static str {
        match self {
            Self::Modules => "Modules",
            Self::Threads => "Threads",
        }
    }

    /// Compiles the generator in `work`, and returns the command that tests `binary` on these seeds.
    /// That command fails if a verdict is wrong.
    pub fn command(self, binary: &Path, work: &Path, seeds: Range<u64>) -> Result<Command> {
        let jdk = Jdk::of(17)?;
        let gson = jars::fetch(&[GSON])?.remove(0);
        let classes = work.join("generator");
        let sources = root().join("testdata/generators").join(self.main_class().to_lowercase());
        let mut javac = jdk.tool("javac");
        javac.args(["-Xlint:all,-path", "-Werror", "-cp"]).arg(&gson).arg("-d").arg(&classes);
        output(javac.args(files(&sources, ".java")))?;

        let runtime = work.join("runtime.jar");
        output(Command::new(binary).args(["runtime", "-o"]).arg(&runtime))?;

        let path = std::env::var_os("PATH").unwrap_or_default();
        let path: Vec<PathBuf> =
            tools::provers()?.into_iter().chain(std::env::split_paths(&path)).collect();
        let mut java = jdk.tool("java");
        java.env("PATH", std::env::join_paths(path)?);
        java.args(["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp"]);
        java.arg(class_path([classes, gson])?).arg(self.main_class());
        java.arg(binary).arg(runtime).arg(work.join("programs"));
        java.args([seeds.start, seeds.end].map(|seed| seed.to_string()));
        Ok(java)
    }
}
