//! Rewrites real jars in full, and has the JVM verify the result.

use crate::tools::Jdk;
use crate::{class_path, jars, output, root, stdout, unzip};
use anyhow::{Result, anyhow, ensure};
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use threadcheck_reader::archive::Archive;
use threadcheck_reader::class::ClassFile;
use threadcheck_reader::{Classpath, Diagnostics, Program};

pub struct Corpus {
    pub jars: Vec<PathBuf>,
    threadcheck: PathBuf,
    jdk: Jdk,
    folder: PathBuf,
}

#[derive(Debug, Default)]
pub struct Outcome {
    pub classes: usize,
    pub linked: usize,
    /// The methods with code, each of which has been lowered to the IR.
    pub lowered: usize,
    /// With a check on every method, and then at every call too.
    pub checks: [u64; 2],
    /// What was too large for its checks, and was left out as the error said.
    pub excluded: Vec<String>,
}

impl Corpus {
    /// `only_slice` takes the jars that the tests use.
    pub fn fetch(threadcheck: &Path, folder: &Path, only_slice: bool) -> Result<Self> {
        let lines = include_str!("../corpus/jars.txt")
            .lines()
            .filter(|line| line.contains(':') && !line.starts_with('#'));
        let names: Vec<_> = lines
            .filter(|line| !only_slice || line.ends_with('*'))
            .map(|line| line.trim_end_matches([' ', '*']))
            .collect();
        let corpus = Self {
            jars: jars::fetch(&names)?,
            threadcheck: threadcheck.into(),
            jdk: Jdk::of(25)?,
            folder: folder.into(),
        };
        output(corpus.threadcheck().args(["runtime", "-o", "threadcheck.jar"]))?;
        output(
            corpus
                .jdk
                .tool("javac")
                .arg("-d")
                .arg(folder)
                .arg(root().join("xtask/corpus/LinkAll.java")),
        )?;
        let rules = fs::read_to_string(root().join("testdata/support/every-method.xml"))?;
        fs::write(folder.join("calls.xml"), rules.replace("<class ", "<class at=\"call\" "))?;
        fs::write(folder.join("methods.xml"), rules)?;
        fs::write(folder.join("no-rules.toml"), "library-annotations = false")?;
        Ok(corpus)
    }

    pub fn threadcheck(&self) -> Command {
        let mut command = Command::new(&self.threadcheck);
        command.current_dir(&self.folder).env("JAVA_HOME", &self.jdk.0);
        command
    }

    /// Each class, with "linked" or the reason why it did not.
    fn link(&self, jar: &Path) -> Result<BTreeMap<String, String>> {
        self.link_with(self.jdk.tool("java"), jar)
    }

    /// The same as own code under `run`, where each class gets all its events.
    fn link_with_events(&self, jar: &Path) -> Result<BTreeMap<String, String>> {
        let mut run = self.threadcheck();
        run.args(["run", "--own=**", "--config=no-rules.toml", "-o", "events.json", "--"]);
        run.arg(self.jdk.tool("java").get_program());
        let linked = self.link_with(run, jar)?;
        let report = fs::read_to_string(self.folder.join("events.json"))?;
        ensure!(!report.contains("the detectors do not see"), "{report}");
        Ok(linked)
    }

    fn link_with(&self, mut java: Command, jar: &Path) -> Result<BTreeMap<String, String>> {
        java.current_dir(&self.folder)
            .args(["-Xverify:all", "-XX:TieredStopAtLevel=1", "LinkAll"])
            .arg(jar)
            .arg("threadcheck.jar");
        let lines = stdout(java.args(&self.jars))?;
        Ok(lines
            .lines()
            .filter_map(|line| line.split_once('\t'))
            .map(|(class, result)| (class.into(), result.into()))
            .collect())
    }

    /// Writes `checked.jar`, and returns how many checks it has.
    pub fn instrument(
        &self,
        jar: &Path,
        options: &[&str],
        excluded: &mut Vec<String>,
    ) -> Result<u64> {
        let mut command = self.threadcheck();
        command
            .arg("instrument")
            .arg(jar)
            .args([
                "-o",
                "checked.jar",
                "--strip-signatures",
                "--embed-runtime=no",
                "--format=json",
            ])
            .args(options);
        command
            .arg("--classpath")
            .arg(class_path(&self.jars)?)
            .args(excluded.iter().map(|filter| format!("--exclude={filter}")));
        let result: serde_json::Value = serde_json::from_slice(&command.output()?.stdout)?;
        if let Some(checks) = result["summary"]["checks"].as_u64() {
            return Ok(checks);
        }
        for error in result["diagnostics"]
            .as_array()
            .into_iter()
            .flatten()
            .filter(|d| d["severity"] == "error")
        {
            let filter =
                error["help"].as_str().and_then(|help| help.split('\'').nth(1)).unwrap_or_default();
            ensure!(
                error["message"].to_string().contains("65,535")
                    && excluded.iter().rev().skip(20).all(|f| f != filter),
                "{error}"
            );
            excluded.push(filter.into());
        }
        self.instrument(jar, options, excluded)
    }

    /// Fails if a method has no IR, if a class stops linking, or if `strip` does not restore it.
    pub fn check(&self, jar: &Path) -> Result<Outcome> {
        let classes = |jar: &Path| {
            unzip(jar).map(|all| {
                all.into_iter().filter(|(name, _)| name.ends_with(".class")).collect::<Vec<_>>()
            })
        };
        let (before, original, checked) =
            (self.link(jar)?, classes(jar)?, self.folder.join("checked.jar"));
        let linked: Vec<_> = before
            .iter()
            .filter(|(_, result)| *result == "linked")
            .map(|(class, _)| class)
            .collect();
        let mut outcome = Outcome {
            lowered: lower_all(&original)?,
            classes: original.len(),
            linked: linked.len(),
            ..Outcome::default()
        };
        let still_link = |after: BTreeMap<String, String>, change: &str| {
            let results = linked.iter().map(|class| (class, &after[*class]));
            let broken = Vec::from_iter(results.filter(|(_, result)| *result != "linked"));
            ensure!(
                broken.is_empty(),
                "{} classes no longer link with {change}: {:?}",
                broken.len(),
                broken[0]
            );
            Ok(())
        };
        still_link(self.link_with_events(jar)?, "events")?;
        for (pass, options) in
            [&["--contracts=methods.xml"][..], &["--contracts=calls.xml", "--also-at-calls"]]
                .into_iter()
                .enumerate()
        {
            outcome.checks[pass] = self.instrument(jar, options, &mut outcome.excluded)?;
            still_link(self.link(&checked)?, &format!("{options:?}"))?;
            output(self.threadcheck().args(["strip", "checked.jar"]))?;
            ensure!(
                classes(&checked)? == original,
                "strip does not restore the classes after {options:?}"
            );
        }
        Ok(outcome)
    }
}

/// Builds the IR of each method of these named classes, and returns how many have code.
pub fn lower_all(classes: &[(String, Vec<u8>)]) -> Result<usize> {
    let empty = zip::ZipWriter::new(std::io::Cursor::new(Vec::new())).finish()?.into_inner();
    let no_runtime = Archive::from_bytes(empty.into()).map_err(|why| anyhow!("{why}"))?;
    let diagnostics = Diagnostics::default();
    let program = Program::open(&[], Classpath::default(), no_runtime, &diagnostics);
    let lower = |bytes: &[u8]| -> threadcheck_reader::Result<usize> {
        let file = ClassFile::parse(bytes)?;
        let bootstraps = file.bootstraps()?;
        let bodies = file
            .methods
            .iter()
            .map(|method| threadcheck_flow::lower(&program, &file, &bootstraps, method));
        bodies.map(|body| Ok(usize::from(body?.is_some()))).sum()
    };
    classes
        .iter()
        .map(|(name, bytes)| lower(bytes).map_err(|why| anyhow!("{name} has no IR: {why}")))
        .sum()
}
