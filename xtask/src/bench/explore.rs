//! `explore` on small programs with each reduction, and `alias` on real applications.

use super::Bench;
use super::measure::{in_turns, median};
use anyhow::{Context, Result};
use serde_json::Value;
use std::fmt;
use std::process::Command;
use std::time::Instant;
use xtask::tools::Jdk;
use xtask::{jars, output, root, stdout};

/// On JDK 25, Lincheck 3.7 misses even a lost update.
pub(super) const JDK: u32 = 17;
const APPLICATIONS: [(&str, &str); 3] = [
    ("org.eclipse.jdt:ecj:3.46.100", "org.eclipse.jdt.internal.compiler.batch.Main"),
    ("com.h2database:h2:2.5.252", "org.h2.tools.Server"),
    ("net.sf.saxon:Saxon-HE:12.5", "net.sf.saxon.Transform"),
];
/// Each adds one to those before it.
const REDUCTIONS: [&str; 4] = [
    "--reductions=races,locks",
    "--reductions=races,locks,ample",
    "--reductions=races,locks,sleep,dynamic",
    "--reductions=races,locks,sleep,dynamic,ample",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Answer {
    Finding,
    Safe,
    Unknown,
    Crash,
}

/// One run of `threadcheck explore`.
pub(super) struct Explored {
    pub(super) answer: Answer,
    /// The time of the whole process.
    pub(super) seconds: f64,
    schedules: u64,
    /// The first finding, or the first reason why the answer is unknown.
    reason: String,
}

impl fmt::Display for Explored {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { answer, seconds, schedules, reason } = self;
        write!(out, "{answer:?} in {seconds:.2} s, {schedules} schedules {reason:.160}")
    }
}

/// Each classic bug's class.
fn classics() -> Result<Vec<String>> {
    let text = std::fs::read_to_string(root().join("testdata/schedules/Classics.java"))?;
    let class = |line: &str| {
        let name = line.split_once(" extends Harness { // ")?.0.rsplit(' ').next()?;
        Some(format!("Classics${name}"))
    };
    Ok(text.lines().filter_map(class).collect())
}

impl Bench {
    /// The command `threadcheck explore`, with a line of arguments.
    pub(super) fn explorer(&self, line: &str) -> Result<Command> {
        let line = format!("explore --format json {line}");
        let mut explore = self.here(Command::new(&self.threadcheck), &line);
        explore.env("JAVA_HOME", Jdk::of(JDK)?.0);
        Ok(explore)
    }

    pub(super) fn explored(explore: &mut Command) -> Result<Explored> {
        let start = Instant::now();
        let ran = explore.output().context("cannot run threadcheck")?;
        let seconds = start.elapsed().as_secs_f64();
        let report: Value = serde_json::from_slice(&ran.stdout).unwrap_or_default();
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        let (answer, reason) = match ran.status.code() {
            Some(0) => (Answer::Safe, String::new()),
            Some(1) => (Answer::Finding, text(&report["findings"][0]["message"])),
            Some(3) => (Answer::Unknown, text(&report["unknown"][0])),
            _ => (Answer::Crash, String::from_utf8_lossy(&ran.stderr).into_owned()),
        };
        Ok(Explored {
            answer,
            seconds,
            schedules: report["schedules"].as_u64().unwrap_or(0),
            reason,
        })
    }

    fn explore_small(&self, test: &str, options: &str) -> Result<Explored> {
        Self::explored(&mut self.explorer(&format!("schedules --test {test} {options}"))?)
    }

    /// Compiles the small programs, and runs one so that the patch of the JDK is in the cache.
    pub(super) fn prepare_exploring(&self) -> Result<()> {
        output(&mut self.here(Command::new(&self.threadcheck), "runtime -o threadcheck.jar"))?;
        let sources = ["Harness", "Classics", "Workloads"]
            .map(|name| root().join(format!("testdata/schedules/{name}.java")));
        let line = "-g --release 17 -cp threadcheck.jar -d schedules";
        output(self.here(Jdk::of(JDK)?.tool("javac"), line).args(sources))?;
        self.explore_small("Workloads$SmallDisjoint#fixed", "").map(drop)
    }

    pub(super) fn reductions(&self) -> Result<()> {
        self.prepare_exploring()?;
        let classes = [
            "Workloads$Confined",
            "Workloads$Mixed",
            "Classics$Philosophers",
            "Classics$BoundedBuffer",
        ];
        for class in classes {
            println!("\n{class}");
            for option in REDUCTIONS {
                let options = format!("--time-limit 5 {option}");
                println!(
                    "  {option}: {}",
                    self.explore_small(&format!("{class}#fixed"), &options)?
                );
            }
        }
        println!("\nWorkloads$Contended");
        for option in ["--jvms=1", "--jvms=2"] {
            println!("  {option}: {}", self.explore_small("Workloads$Contended#fixed", option)?);
        }
        println!();
        let (all, mut found) = (classics()?, Vec::new());
        for class in &all {
            let explored = self.explore_small(&format!("{class}#broken"), "")?;
            println!("{class}: {explored}");
            found.extend((explored.answer == Answer::Finding).then_some(explored.seconds));
        }
        let count = found.len();
        println!("{count} of {} classic bugs, at a median of {:.2} s", all.len(), median(found));
        Ok(())
    }

    pub(super) fn aliases(&self) -> Result<()> {
        for (jar, main) in APPLICATIONS {
            let mut alias =
                self.here(Command::new(&self.threadcheck), "alias --format json --main");
            alias.arg(main).args(jars::fetch(&[jar])?);
            let report: Value = serde_json::from_str(&stdout(&mut alias)?)?;
            let [cost] = in_turns([&alias], 3, || {})?;
            println!(
                "{jar}: {:.1} s, {:.0} MB; {}",
                cost.seconds, cost.megabytes, report["summary"]
            );
        }
        Ok(())
    }
}
