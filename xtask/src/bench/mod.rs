//! `cargo xtask bench`: every figure is a ratio to something else that is measured in the same run.

mod deps;
mod detectors;
mod explore;
mod explorers;
pub(crate) mod floors;
mod growth;
mod loading;
pub(crate) mod measure;
mod monitors;
mod peers;
mod proofs;
mod real_tests;
mod running;

use anyhow::Result;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use xtask::jars::{GUAVA, KOTLIN, fetch};
use xtask::root;
use xtask::tools::Jdk;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub(crate) enum Part {
    /// Guava, beside ASM and the baselines
    Guava,
    /// The same for the Kotlin compiler
    Large,
    /// A rerun, a long class path, and ten times the input
    Scale,
    /// Each kind of large input beside a tenth of it, and the cost of syncing
    Growth,
    /// Byte Buddy and AspectJ on both jars
    Peers,
    /// The checks at run time
    Checks,
    /// What `run` adds, beside an empty agent and JaCoCo
    Run,
    /// The detectors of races, lock orders and blocking calls, beside plain runs and BlockHound
    Detectors,
    /// `deps` beside jdeps, JDepend and ArchUnit
    Deps,
    /// `explore` with each reduction, on one core and two, and on the classic bugs
    Explore,
    /// `explore` on bugs of real libraries, beside Fray and Lincheck
    Bugs,
    /// `explore` on existing tests of real projects
    Existing,
    /// `alias` on real applications
    Alias,
    /// Protocols at each level of analysis, beside AspectJ
    Monitors,
    /// `verify` on the examples and on Guava
    Proofs,
}

struct Bench {
    threadcheck: PathBuf,
    /// An optimised build of this program, for the baselines.
    xtask: PathBuf,
    jdk: Jdk,
    folder: PathBuf,
    /// What the rewritten jars need, for the peers that load supertypes.
    libraries: Vec<PathBuf>,
}

impl Bench {
    /// Puts a check into every method of the matching classes.
    fn command(&self, input: &Path, classes: &str, options: &[&str]) -> Result<Command> {
        let rules = fs::read_to_string(root().join("testdata/support/every-method.xml"))?;
        let file = format!("rules-{}.xml", classes.trim_end_matches('*'));
        fs::write(self.folder.join(&file), rules.replace("**", classes))?;
        let mut command = Command::new(&self.threadcheck);
        command
            .current_dir(&self.folder)
            .arg("instrument")
            .arg(input)
            .args(["--contracts", &file, "--embed-runtime=no"])
            .args(options);
        Ok(command)
    }

    /// The same, into `out.jar`.
    fn instrument(&self, input: &Path, classes: &str, options: &[&str]) -> Result<Command> {
        self.command(input, classes, &[options, &["-o", "out.jar"]].concat())
    }

    /// A command in the scratch folder, with a line of arguments.
    fn here(&self, mut command: Command, line: &str) -> Command {
        command.current_dir(&self.folder).args(line.split_whitespace());
        command
    }

    fn clean(&self) {
        _ = fs::remove_file(self.folder.join("out.jar"));
    }
}

pub(crate) fn run(parts: &[Part]) -> Result<()> {
    let (guava, kotlin) = (fetch(&GUAVA)?, fetch(&KOTLIN)?);
    let bench = Bench {
        threadcheck: crate::build("threadcheck", "release")?,
        xtask: crate::build("xtask", "release")?,
        jdk: Jdk::of(25)?,
        folder: xtask::scratch("bench")?,
        libraries: [&guava[1..], &kotlin[1..]].concat(),
    };
    // The peers insert nothing for Guava's own `@GuardedBy`.
    fs::write(bench.folder.join("threadcheck.toml"), "library-annotations = false\n")?;
    bench.compile_peers()?;
    let wants = |part| parts.is_empty() || parts.contains(&part);
    let subjects = [
        (Part::Guava, &guava[0], "com.google.common.cache", 11, peers::MAY_DIFFER),
        (Part::Large, &kotlin[0], "com.intellij.openapi.editor", 3, peers::MAY_DIFFER_IN_KOTLIN),
    ];
    for (part, jar, package, rounds, percent) in
        subjects.into_iter().filter(|subject| wants(subject.0) || wants(Part::Peers))
    {
        println!("\nA check on every method of {}", jar.file_name().unwrap_or_default().display());
        bench.every_method(jar, rounds, percent, wants(Part::Peers))?;
        if wants(part) {
            bench.beside_the_floor(jar, 2 * rounds + 1)?;
            bench.two_threads(jar, 2 * rounds + 1)?;
            bench.size(jar)?;
            println!("Checks in {package}");
            bench.one_package(jar, package, rounds)?;
        }
    }
    if wants(Part::Scale) {
        println!();
        bench.rerun(&kotlin[0], subjects[1].2)?;
        bench.long_class_path(&guava, &kotlin[1..])?;
        bench.scaling(&guava[0])?;
    }
    if wants(Part::Growth) {
        bench.growth(&guava[0])?;
    }
    if wants(Part::Run) {
        bench.loading()?;
    }
    if wants(Part::Detectors) {
        bench.detectors()?;
    }
    if wants(Part::Deps) {
        bench.dependencies()?;
    }
    if wants(Part::Explore) {
        bench.reductions()?;
    }
    if wants(Part::Bugs) {
        bench.real_bugs()?;
    }
    if wants(Part::Existing) {
        bench.existing_tests()?;
    }
    if wants(Part::Alias) {
        bench.aliases()?;
    }
    if wants(Part::Monitors) {
        bench.monitors()?;
    }
    if wants(Part::Proofs) {
        bench.proofs(&guava)?;
    }
    if wants(Part::Checks) { bench.running() } else { Ok(()) }
}
