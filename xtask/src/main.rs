//! `cargo xtask`: the project's chores.

mod bench;
mod demo;
mod dist;
mod guards;
mod install;
mod test;
mod trials;

use anyhow::Result;
use clap::Parser;
use std::path::PathBuf;
use std::process::Command;
use xtask::generators::Generator;

#[derive(Parser)]
enum Chore {
    /// Show a data race in a program without annotations, and then a broken rule
    Demo,
    /// Build the files of a release for this platform, in target/dist
    Dist,
    /// Run the formatter's check, the linters and all tests
    Test {
        /// Accept the current diagnostics and dumps as the expected ones
        #[arg(long)]
        bless: bool,
        /// Also run the tests that are too slow for every commit
        #[arg(long)]
        long: bool,
    },
    /// Measure the rewriter and its checks beside their peers
    Bench {
        /// By default, all
        parts: Vec<bench::Part>,
    },
    #[command(hide = true)]
    Floor { job: String, paths: Vec<PathBuf> },
    /// Rewrite and verify popular jars, and run a compiler and a test suite with checks
    Corpus {
        /// Only the jars whose names hold this, or with `behaviour` only the two programs
        only: Option<String>,
    },
    /// Test the verdicts of `verify` against runs of generated programs
    Generate {
        generator: Generator,
        /// The first seed
        #[arg(long, default_value_t = 0)]
        first: u64,
        #[arg(long, default_value_t = 10_000)]
        count: u64,
    },
    /// Check `@GuardedBy` in real libraries and in their mutants, beside Error Prone
    Guards {
        /// Only the libraries whose names hold this
        only: Option<String>,
    },
    /// Install the committed tree from git and from its packages, and run the demo with each
    Install,
    #[command(hide = true)]
    Launch { line: Vec<std::ffi::OsString> },
}

fn main() -> Result<()> {
    match Chore::parse() {
        Chore::Demo => demo::run(),
        Chore::Corpus { only } => trials::run(only.as_deref()),
        Chore::Generate { generator, first, count } => {
            let binary = build("threadcheck", "release")?;
            let work = xtask::scratch(&format!("generated/{}-{first}", generator.main_class()))?;
            xtask::show(&mut generator.command(&binary, &work, first..first + count)?)
        }
        Chore::Guards { only } => guards::run(&build("threadcheck", "release")?, only.as_deref()),
        Chore::Install => install::run(),
        Chore::Bench { parts } => bench::run(&parts),
        Chore::Floor { job, paths } => bench::floors::run(&job, &paths),
        Chore::Launch { line } => bench::measure::launch(&line),
        Chore::Test { bless, long } => test::run(bless, long),
        Chore::Dist => dist::run(),
    }
}

fn cargo(arguments: &[&str]) -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    command.current_dir(xtask::root()).args(arguments);
    command
}

/// Builds a package's binary, and returns its path.
fn build(package: &str, profile: &str) -> Result<PathBuf> {
    let mut command =
        cargo(&["build", "--locked", "--package", package, "--profile", profile, "--target-dir"]);
    xtask::show(command.arg(xtask::target("")))?;
    let folder = xtask::target(if profile == "dev" { "debug" } else { profile });
    Ok(folder.join(format!("{package}{}", std::env::consts::EXE_SUFFIX)))
}
