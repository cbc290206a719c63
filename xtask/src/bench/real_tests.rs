//! `explore` on real libraries: their past bugs, short tests of them, and their own tests.

use super::Bench;
use super::explore::{Answer, Explored, JDK};
use super::explorers::Program;
use super::measure::median;
use anyhow::{Context, Result};
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use xtask::tools::Jdk;
use xtask::{class_path, files, jars, output, root};

/// The seconds that a tool's whole process has for a bug.
const TO_FIND: u64 = 10;
/// The seconds in which a correct test is to be shown safe.
const TO_PROVE: u64 = 15;
/// The seconds of a search that is to show no false finding.
const TO_DOUBT: u64 = 2;
const TOOLS: [&str; 3] = ["threadcheck", "Fray", "Lincheck"];

fn fetch_all(coordinates: &str) -> Result<Vec<PathBuf>> {
    jars::fetch(&Vec::from_iter(coordinates.split_whitespace()))
}

fn inputs(name: &str) -> PathBuf {
    root().join("xtask/bench/explore").join(name)
}

/// Prints how many bugs each tool found and how soon, from a row of seconds for each bug.
fn compare(rows: &[[Option<f64>; 3]]) {
    for (column, tool) in TOOLS.into_iter().enumerate() {
        let found = Vec::from_iter(rows.iter().filter_map(|row| row[column]));
        let (ours, theirs): (Vec<_>, Vec<_>) =
            rows.iter().filter_map(|row| row[0].zip(row[column])).unzip();
        print!("{tool} finds {} of {}", found.len(), rows.len());
        if !ours.is_empty() {
            let [all, ours, theirs] = [found, ours, theirs].map(median);
            print!(
                ", at a median of {all:.2} s; where both find one, {theirs:.2} s against {ours:.2} s"
            );
        }
        println!();
    }
}

impl Bench {
    /// Compiles a source against the jars that its comment line with this key names.
    fn compiled_against(
        &self,
        source: &Path,
        key: &str,
        argument: &'static str,
    ) -> Result<Program> {
        let (text, start) = (fs::read_to_string(source)?, format!("// {key}:"));
        let line = text.lines().find_map(|line| line.strip_prefix(&start));
        let libraries = fetch_all(line.with_context(|| format!("{source:?} lacks {start}"))?)?;
        let class = source.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let classes = self.folder.join(format!("{class}-{key}"));
        let mut javac = self.here(Jdk::of(JDK)?.tool("javac"), "-g -cp");
        javac.arg(class_path(&libraries)?).arg("-d").arg(&classes);
        output(javac.arg(source).arg(inputs("support/Concurrently.java")))?;
        Ok(Program { class, path: [vec![classes], libraries].concat(), argument })
    }

    fn explore_program(&self, program: &Program, limit: u64) -> Result<Explored> {
        let Program { class, path, argument } = program;
        let mut explore = self.explorer(&format!("--main {class} --time-limit {limit}"))?;
        explore.arg(&path[0]).arg("--classpath").arg(class_path(&path[1..])?);
        Self::explored(explore.args(["--", argument]))
    }

    /// The seconds that each tool takes to find the program's bug.
    fn hunt(&self, program: &Program) -> Result<[Option<f64>; 3]> {
        let ours = self.explore_program(program, TO_FIND)?;
        let (fray, lincheck) = (self.fray(program, TO_FIND)?, self.lincheck(program, TO_FIND)?);
        println!("{}: Fray {fray:.2?}, Lincheck {lincheck:.2?}, {ours}", program.class);
        let is_found = ours.answer == Answer::Finding && ours.seconds <= TO_FIND as f64;
        Ok([is_found.then_some(ours.seconds), fray, lincheck])
    }

    pub(super) fn real_bugs(&self) -> Result<()> {
        self.prepare_exploring()?;
        self.prepare_fray()?;
        let sets = [
            ("bugs", "broken", "fixed", TO_DOUBT),
            ("libraries", "libraries", "libraries", TO_PROVE),
        ];
        for (folder, key_of_broken, key_of_correct, limit) in sets {
            println!("\nThe programs in xtask/bench/explore/{folder}");
            let (mut rows, mut answers) = (Vec::new(), BTreeMap::<_, usize>::new());
            for source in files(&inputs(folder), ".java") {
                rows.push(self.hunt(&self.compiled_against(
                    &source,
                    key_of_broken,
                    "broken",
                )?)?);
                let correct = self.compiled_against(&source, key_of_correct, "correct")?;
                let explored = self.explore_program(&correct, limit)?;
                println!("  without the bug: {explored}");
                *answers.entry(explored.answer).or_default() += 1;
            }
            compare(&rows);
            println!("Without the bugs, in {limit} s: {answers:?}");
        }
        Ok(())
    }

    pub(super) fn existing_tests(&self) -> Result<()> {
        self.prepare_exploring()?;
        let (mut tests, mut libraries) = (Vec::new(), Vec::new());
        let mut answers = BTreeMap::<_, usize>::new();
        let list = fs::read_to_string(inputs("existing.txt"))?;
        for line in list.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
            match line.split_once(' ') {
                Some(("tests", jar)) => tests = fetch_all(jar)?,
                Some((_, jars)) => libraries = fetch_all(jars)?,
                None => {
                    let mut explore =
                        self.explorer(&format!("--test {line} --time-limit {TO_DOUBT}"))?;
                    explore.args(&tests).arg("--classpath").arg(class_path(&libraries)?);
                    let explored = Self::explored(&mut explore)?;
                    println!("{line}: {explored}");
                    *answers.entry(explored.answer).or_default() += 1;
                }
            }
        }
        println!("{answers:?}");
        Ok(())
    }
}
