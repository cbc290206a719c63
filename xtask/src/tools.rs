//! The outside programs that tests and chores run: the machine's own, or else the one listed here.

use crate::{lock, output, say, target};
use anyhow::{Context, Result};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

enum Source {
    /// A conda-forge package at this version, without its dependencies.
    Conda(&'static str),
    /// The package of the machine's Debian release, which fixes its version.
    Debian,
}

/// Each program, and where it comes from.
const TOOLS: [(&str, Source); 5] = [
    ("actionlint", Source::Conda("actionlint=1.7.12")),
    ("gradle", Source::Conda("gradle=9.3.1")),
    ("mona", Source::Debian),
    ("mvn", Source::Conda("maven=3.9.16")),
    ("z3", Source::Debian),
];

/// The path of a program in [`TOOLS`].
fn tool(program: &str) -> Result<PathBuf> {
    which::which(program).or_else(|_| fetch(program))
}

fn fetch(program: &str) -> Result<PathBuf> {
    let listed = TOOLS.iter().find(|(name, _)| *name == program);
    let folder = match listed.with_context(|| format!("{program} is no listed tool"))?.1 {
        Source::Conda(package) => conda(package, false)?.join("bin"),
        Source::Debian => debian(program)?.join("usr/bin"),
    };
    Ok(folder.join(program))
}

/// Has `install` fill a folder under `target/tools` unless that is done, and returns the folder.
fn installed(package: &str, install: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
    let prefix = target("tools").join(package.replace('=', "-"));
    let _lock = lock("tools")?;
    if !prefix.join("complete").exists() {
        say(&format!("fetching {package} into {}", prefix.display()));
        _ = fs::remove_dir_all(&prefix);
        install(&prefix).with_context(|| format!("{package} is needed: install it"))?;
        fs::write(prefix.join("complete"), "")?;
    }
    Ok(prefix)
}

fn conda(package: &str, with_dependencies: bool) -> Result<PathBuf> {
    installed(package, |prefix| {
        let mut command = Command::new("micromamba");
        command
            .args(["create", "--yes", "--quiet", "--channel", "conda-forge", "--prefix"])
            .arg(prefix);
        output(command.args((!with_dependencies).then_some("--no-deps")).arg(package))?;
        Ok(())
    })
}

fn debian(package: &str) -> Result<PathBuf> {
    installed(package, |prefix| {
        fs::create_dir_all(prefix)?;
        output(Command::new("apt-get").current_dir(prefix).args(["download", package]))?;
        for file in crate::files(prefix, ".deb") {
            output(Command::new("dpkg").arg("--extract").arg(file).arg(prefix))?;
        }
        Ok(())
    })
}

#[derive(Clone)]
pub struct Jdk(pub PathBuf);

impl Jdk {
    /// The one at `JAVA_HOME` or on the PATH.
    pub fn own() -> Result<Self> {
        threadcheck_jdk::home()
            .map(Self)
            .context("a JDK is needed: put it on the PATH, or set JAVA_HOME")
    }

    /// The machine's own of this feature release, or else conda-forge's.
    pub fn of(version: u32) -> Result<Self> {
        let installed =
            fs::read_dir("/usr/lib/jvm").into_iter().flatten().flatten().map(|entry| entry.path());
        let mut homes = threadcheck_jdk::home().into_iter().chain(installed);
        let fits = |home: &PathBuf| {
            threadcheck_jdk::version(home) == Some(version)
                && which::which(home.join("bin/javac")).is_ok()
        };
        if let Some(home) = homes.find(fits) {
            return Ok(Self(home));
        }
        let prefix = conda(&format!("openjdk={version}"), true)?;
        Ok(Self(if prefix.join("lib/jvm/bin").is_dir() { prefix.join("lib/jvm") } else { prefix }))
    }

    pub fn tool(&self, name: &str) -> Command {
        Command::new(self.0.join("bin").join(name))
    }
}

/// Maven, with its local repository under `target/`.
pub fn maven() -> Result<Command> {
    maven_in(&maven_repository())
}

/// The same, with this local repository. Its own JVM is too short-lived to gain by a second JIT.
pub fn maven_in(repository: &Path) -> Result<Command> {
    let mut command = Command::new(tool("mvn")?);
    let options = std::env::var("MAVEN_OPTS").unwrap_or_default();
    command
        .env("JAVA_HOME", Jdk::own()?.0)
        .env("MAVEN_OPTS", format!("{options} -XX:TieredStopAtLevel=1"))
        .arg("--batch-mode")
        .arg(format!("-Dmaven.repo.local={}", repository.display()));
    Ok(command)
}

pub fn maven_repository() -> PathBuf {
    target("maven")
}

/// Gradle, with its caches under `target/`. A machine's own is often too old for the recipes.
pub fn gradle() -> Result<Command> {
    let mut command = Command::new(fetch("gradle")?);
    command
        .env("JAVA_HOME", Jdk::own()?.0)
        .env("GRADLE_USER_HOME", target("gradle"))
        .args(["--console=plain", "-Dorg.gradle.daemon.idletimeout=20000"]);
    Ok(command)
}

/// The folders that hold Z3 and MONA.
pub fn provers() -> Result<Vec<PathBuf>> {
    ["z3", "mona"].into_iter().map(|prover| Ok(tool(prover)?.with_file_name(""))).collect()
}

pub fn actionlint() -> Result<Command> {
    Ok(Command::new(tool("actionlint")?))
}
