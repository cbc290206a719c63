//! JDKs and build tools: the machine's own where it has them, and otherwise conda-forge's.

use crate::{lock, output, say, target};
use anyhow::{Context, Result};
use std::env::{self, consts::EXE_SUFFIX};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

const GRADLE: &str = "gradle=9.3.1";

fn on_path(program: &str) -> Option<PathBuf> {
    let names = [format!("{program}{EXE_SUFFIX}"), format!("{program}.cmd")];
    env::split_paths(&env::var_os("PATH")?)
        .flat_map(|folder| names.clone().map(|name| folder.join(name)))
        .find(|file| file.is_file())
}

/// Installs a conda-forge package under `target/tools`, and returns its prefix.
fn conda(package: &str, with_dependencies: bool) -> Result<PathBuf> {
    let prefix = target("tools").join(package.replace('=', "-"));
    let _lock = lock("tools")?;
    if !prefix.join("complete").exists() {
        let client = ["micromamba", "mamba", "conda"].into_iter().find_map(on_path);
        let client = client.with_context(|| {
            format!(
                "{package} is needed: install it, or install micromamba so that it can be fetched"
            )
        })?;
        say(&format!("fetching {package} from conda-forge into {}", prefix.display()));
        _ = fs::remove_dir_all(&prefix);
        let mut command = Command::new(client);
        command
            .args(["create", "--yes", "--quiet", "--channel", "conda-forge", "--prefix"])
            .arg(&prefix);
        output(command.args((!with_dependencies).then_some("--no-deps")).arg(package))?;
        fs::write(prefix.join("complete"), "")?;
    }
    Ok(prefix)
}

#[derive(Clone)]
pub struct Jdk(pub PathBuf);

impl Jdk {
    /// The one at `JAVA_HOME` or on the PATH.
    pub fn own() -> Result<Self> {
        let of_javac =
            || Some(on_path("javac")?.canonicalize().ok()?.parent()?.parent()?.to_owned());
        let home = env::var_os("JAVA_HOME")
            .filter(|home| !home.is_empty())
            .map(PathBuf::from)
            .or_else(of_javac);
        home.map(Self).context("a JDK is needed: put `javac` on the PATH, or set JAVA_HOME")
    }

    /// Looks at `JAVA_HOME_<version>` and the installed JDKs before it fetches one.
    pub fn of(version: u32) -> Result<Self> {
        let named = env::var_os(format!("JAVA_HOME_{version}")).map(PathBuf::from);
        let installed =
            fs::read_dir("/usr/lib/jvm").into_iter().flatten().flatten().map(|entry| entry.path());
        let mut homes = named.into_iter().chain(Self::own().ok().map(|jdk| jdk.0)).chain(installed);
        if let Some(home) = homes.find(|home| has_version(home, version)) {
            return Ok(Self(home));
        }
        let prefix = conda(&format!("openjdk={version}"), true)?;
        Ok(Self(if prefix.join("lib/jvm/bin").is_dir() { prefix.join("lib/jvm") } else { prefix }))
    }

    pub fn tool(&self, name: &str) -> Command {
        Command::new(self.0.join("bin").join(name))
    }
}

fn has_version(home: &Path, version: u32) -> bool {
    let release = fs::read_to_string(home.join("release")).unwrap_or_default();
    let stated = release.lines().find_map(|line| line.strip_prefix("JAVA_VERSION=\""));
    let major = stated
        .and_then(|full| full.trim_start_matches("1.").split(['.', '"', '-']).next()?.parse().ok());
    major == Some(version) && home.join(format!("bin/javac{EXE_SUFFIX}")).is_file()
}

/// Maven, with its local repository under `target/`.
pub fn maven() -> Result<Command> {
    let mut command = Command::new(
        on_path("mvn")
            .map_or_else(|| conda("maven", false).map(|prefix| prefix.join("bin/mvn")), Ok)?,
    );
    command
        .env("JAVA_HOME", Jdk::own()?.0)
        .arg("--batch-mode")
        .arg(format!("-Dmaven.repo.local={}", maven_repository().display()));
    Ok(command)
}

pub fn maven_repository() -> PathBuf {
    target("maven")
}

/// Gradle, with its caches under `target/`.
pub fn gradle() -> Result<Command> {
    let mut command = Command::new(conda(GRADLE, false)?.join("bin/gradle"));
    command
        .env("JAVA_HOME", Jdk::own()?.0)
        .env("GRADLE_USER_HOME", target("gradle"))
        .arg("--console=plain");
    Ok(command)
}

/// The folders that hold Z3 and MONA: the machine's own, or else Debian's packages, unpacked.
pub fn provers() -> Result<Vec<PathBuf>> {
    let folder = |program: &str| -> Result<PathBuf> {
        if let Some(found) = on_path(program) {
            return Ok(found.with_file_name(""));
        }
        let (prefix, _lock) = (target("tools").join(program), lock("tools")?);
        if !prefix.join("usr/bin").join(program).exists() {
            say(&format!("fetching {program} from Debian into {}", prefix.display()));
            fs::create_dir_all(&prefix)?;
            let fetched =
                output(Command::new("apt-get").current_dir(&prefix).args(["download", program]));
            fetched.with_context(|| format!("{program} is needed: install it"))?;
            for package in crate::files(&prefix, ".deb") {
                output(Command::new("dpkg").arg("--extract").arg(package).arg(&prefix))?;
            }
        }
        Ok(prefix.join("usr/bin"))
    };
    ["z3", "mona"].into_iter().map(folder).collect()
}

pub fn actionlint() -> Result<Command> {
    Ok(Command::new(on_path("actionlint").map_or_else(
        || conda("actionlint", false).map(|prefix| prefix.join("bin/actionlint")),
        Ok,
    )?))
}
