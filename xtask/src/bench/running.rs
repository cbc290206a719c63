//! What a passing check and a repeated violation cost, measured by JMH.

use super::Bench;
use anyhow::{Context, Result};
use std::process::Command;
use xtask::{class_path, files, jars, output, root};

const JMH: [&str; 4] = [
    "org.openjdk.jmh:jmh-core:1.37",
    "org.openjdk.jmh:jmh-generator-annprocess:1.37",
    "net.sf.jopt-simple:jopt-simple:5.0.4",
    "org.apache.commons:commons-math3:3.6.1",
];

impl Bench {
    pub(super) fn running(&self) -> Result<()> {
        let (sources, aspectj) = (root().join("xtask/bench/running"), jars::fetch(&jars::ASPECTJ)?);
        let path = class_path(
            [
                // ajc leaves JMH's list of benchmarks behind in `compiled`.
                ["woven", "compiled", "threadcheck.jar"].map(Into::into).into(),
                aspectj[1..].into(),
                jars::fetch(&JMH)?,
            ]
            .concat(),
        )?;
        let java = |tool: &str, line: &str| {
            let mut command = self.jdk.tool(tool);
            command.arg("-cp").arg(&path);
            self.here(command, line)
        };
        output(&mut self.here(Command::new(&self.threadcheck), "runtime -o threadcheck.jar"))?;
        output(
            java("javac", "-g --release 17 -proc:full -d compiled").args(files(&sources, ".java")),
        )?;
        let mut ajc = self.here(self.jdk.tool("java"), "-cp");
        ajc.arg(&aspectj[0]).args([
            "org.aspectj.tools.ajc.Main",
            "-17",
            "-inpath",
            "compiled",
            "-d",
            "woven",
            "-cp",
        ]);
        output(ajc.arg(&path).arg(sources.join("Advice.aj")))?;
        // The folder's own configuration turns `@GuardedBy` off.
        std::fs::write(self.folder.join("guards.toml"), "library-annotations = true\n")?;
        output(
            self.here(
                Command::new(&self.threadcheck),
                "instrument woven --config guards.toml --classpath",
            )
            .arg(&path),
        )?;

        // A check that failed would end its benchmark.
        let options = "-bm avgt -tu ns -f 2 -wi 3 -w 500ms -i 5 -r 500ms -foe true -prof gc -rf json -rff jmh.json";
        let mut jmh = java("java", &format!("org.openjdk.jmh.Main {options} -jvmArgsPrepend"));
        output(jmh.arg("-Djava.awt.headless=true -Dthreadcheck.mode=throw"))?;
        let results: Vec<serde_json::Value> =
            serde_json::from_slice(&std::fs::read(self.folder.join("jmh.json"))?)?;
        let cell = |name: &str| -> Result<String> {
            let result = results
                .iter()
                .find(|result| result["benchmark"] == format!("running.{name}"))
                .context("no such benchmark")?;
            let (time, bytes) =
                (&result["primaryMetric"], &result["secondaryMetrics"]["gc.alloc.rate.norm"]);
            let [time, error, bytes] = [&time["score"], &time["scoreError"], &bytes["score"]]
                .map(|n| n.as_f64().unwrap_or(f64::NAN));
            Ok(format!("{time:>7.2} ±{error:>5.2} ns {bytes:>4.0} B"))
        };
        println!("\nA passing check{:>22}{:>25}{:>25}", "threadcheck", "by hand", "AspectJ");
        for rule in ["name", "event", "lock", "monitor", "compound", "predicate", "regex"] {
            let [checked, by_hand, advised] =
                ["Checked", "ByHand", "Advised"].map(|way| cell(&format!("Checks.{rule}{way}")));
            println!("{rule:<14}{} {} {}", checked?, by_hand?, advised?);
        }
        for other in ["plain", "exempt", "off", "compoundOnTwo", "regexOnTwo"] {
            println!("{other:<14}{}", cell(&format!("Checks.{other}"))?);
        }
        println!("A repeated violation, and the JVM's ways to name a caller");
        for way in ["repeated", "callerClass", "stackTrace"] {
            println!("{way:<14}{}", cell(&format!("Violations.{way}"))?);
        }

        output(&mut java("java", "-Xmx8m -Dthreadcheck.log=repeats.jsonl running.Repeats"))?;
        let log = std::fs::read_to_string(self.folder.join("repeats.jsonl"))?;
        println!(
            "A million violations in a heap of 8 MB: {} lines and {} bytes of log",
            log.lines().count(),
            log.len()
        );
        Ok(())
    }
}
