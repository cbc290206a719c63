//! `--preset jdk-protocols` on real applications: the shadows that each level leaves, and their cost.

use super::Bench;
use super::measure::in_turns;
use anyhow::{Context, Result};
use std::fs;
use std::path::PathBuf;
use std::process::Command;
use xtask::jars::{ASPECTJ, fetch};
use xtask::{class_path, files, output, root, stdout};

const LEVELS: [&str; 4] = ["none", "local", "orphans", "nop"];

/// Each one's jar, main class, and the arguments of a run if it is timed.
const APPLICATIONS: [(&str, &str, &str); 8] = [
    ("net.java.dev.javacc:javacc:7.0.13", "javacc", "-OUTPUT_DIRECTORY=generated big.jj"),
    ("antlr:antlr:2.7.7", "antlr.Tool", "-o generated big.g"),
    (
        "net.sf.proguard:proguard-base:6.2.2",
        "proguard.ProGuard",
        "-injars subject.jar -outjars generated/small.jar -dontwarn -dontnote -dontoptimize -dontpreverify -keep class org.benf.cfr.reader.Main{*;}",
    ),
    (
        "org.benf:cfr:0.152",
        "org.benf.cfr.reader.Main",
        "antlr.jar --outputdir generated --silent true",
    ),
    ("com.github.vbmacher:java-cup:11b-20160615-3", "java_cup.Main", ""),
    ("sablecc:sablecc:3.2-1", "org.sablecc.sablecc.SableCC", ""),
    ("net.sf.jtidy:jtidy:r938", "org.w3c.tidy.Tidy", ""),
    ("org.ow2.sat4j:org.ow2.sat4j.core:2.3.6", "org.sat4j.BasicLauncher", ""),
];

impl Bench {
    /// Two grammars of many keywords and rules, and two jars to work on.
    fn write_workloads(&self, jars: &[PathBuf]) -> Result<()> {
        let each = |count: usize, line: &dyn Fn(usize, usize, usize) -> String| {
            (0..count).map(|n| line(n, (n + 1) % count, (7 * n + 3) % count)).collect::<String>()
        };
        let rules = each(1500, &|n, next, other| {
            format!(
                "void r{n}(): {{}} {{ \"open{n}\" ( r{next}() | \"mid{n}\" r{other}() )* \"close{n}\" }}\n"
            )
        });
        fs::write(
            self.folder.join("big.jj"),
            format!("PARSER_BEGIN(Big) class Big {{}} PARSER_END(Big)\n{rules}"),
        )?;
        let rules = each(3000, &|n, next, other| {
            format!("r{n}: OPEN{n} ( r{next} | MID{n} r{other} )* CLOSE{n};\n")
        });
        fs::write(self.folder.join("big.g"), format!("class Big extends Parser;\n{rules}"))?;
        fs::copy(&jars[1], self.folder.join("antlr.jar"))?;
        fs::copy(&jars[3], self.folder.join("subject.jar"))?;
        Ok(())
    }

    /// Each method fills a list of its own, loops over it, and calls two more.
    fn many_loops(&self) -> Result<()> {
        for count in [500, 5000] {
            let method = |n: usize| {
                let calls = [2 * n + 1, 2 * n + 2].into_iter().filter(|&callee| callee < count);
                let calls: String = calls.map(|own| format!("K{}.m{own}(); ", own / 10)).collect();
                format!(
                    "static void m{n}() {{ List<String> l = new ArrayList<>(); l.add(\"x\"); for (String s : l) s.length(); {calls}}}\n"
                )
            };
            let class = |k: usize| {
                format!(
                    "class K{k} {{\n{}}}\n",
                    String::from_iter((10 * k..10 * k + 10).map(method))
                )
            };
            let main = "class Loops { public static void main(String[] a) { K0.m0(); } }";
            let classes = String::from_iter((0..count / 10).map(class));
            fs::write(
                self.folder.join("Loops.java"),
                format!("import java.util.*;\n{classes}{main}"),
            )?;
            output(&mut self.here(self.jdk.tool("javac"), &format!("-d loops{count} Loops.java")))?;
            let line = format!(
                "instrument loops{count} -o checked{count} --preset jdk-protocols --main Loops"
            );
            let [cost] = in_turns([&self.here(Command::new(&self.threadcheck), &line)], 3, || {})?;
            println!(
                "{count} methods with a loop each: {:.2} s, {:.0} MB",
                cost.seconds, cost.megabytes
            );
        }
        Ok(())
    }

    pub(super) fn monitors(&self) -> Result<()> {
        let (jars, aspectj) = (fetch(&APPLICATIONS.map(|own| own.0))?, fetch(&ASPECTJ)?);
        let threadcheck = |line: &str| self.here(Command::new(&self.threadcheck), line);
        let java = |line: &str| self.here(self.jdk.tool("java"), line);
        self.write_workloads(&jars)?;
        output(&mut threadcheck("runtime -o threadcheck.jar"))?;
        let presets = files(&root().join("crates/runtime/java/threadcheck/monitor/jdk"), ".java");
        let protocols = presets
            .iter()
            .filter(|file| fs::read_to_string(file).is_ok_and(|text| text.contains("@Protocol(")));
        let aspect = stdout(
            java("-cp threadcheck.jar")
                .arg(root().join("xtask/bench/monitors/AsAspect.java"))
                .args(protocols.filter_map(|file| file.file_stem())),
        )?;
        fs::write(self.folder.join("Peer.aj"), aspect)?;

        println!(
            "\nShadows left at {LEVELS:?}, the cost of `nop`, and run time against the plain program"
        );
        for ((name, main, arguments), jar) in APPLICATIONS.iter().zip(&jars) {
            let instrument = |level: &str| {
                let mut command = threadcheck(&format!(
                    "instrument --preset jdk-protocols --embed-runtime=no --format json --main {main} --analysis {level} -o {level}.jar"
                ));
                command.arg(jar);
                command
            };
            let left = |level| {
                let result: serde_json::Value =
                    serde_json::from_str(&stdout(&mut instrument(level))?)?;
                let monitors = &result["summary"]["monitors"];
                Ok((
                    monitors["left"].as_u64().context("no summary")?,
                    monitors["unknownCode"].is_string(),
                ))
            };
            let (left, is_open): (Vec<_>, Vec<_>) =
                LEVELS.into_iter().map(left).collect::<Result<_>>()?;
            let [cost] = in_turns([&instrument("nop")], 1, || {})?;
            let (share, note) = (
                100.0 - 100.0 * left[3] as f64 / left[0] as f64,
                if is_open[3] { ", with unknown code" } else { "" },
            );
            println!(
                "{name}: {left:?}, {share:.0}% disabled in {:.1} s and {:.0} MB{note}",
                cost.seconds, cost.megabytes
            );
            if arguments.is_empty() {
                continue;
            }
            let runtime = ["threadcheck.jar".into(), aspectj[1].clone()];
            let mut ajc = java("-cp");
            ajc.arg(&aspectj[0]).args(
                "org.aspectj.tools.ajc.Main -17 -Xlint:ignore Peer.aj -outjar aspectj.jar -cp"
                    .split(' '),
            );
            output(ajc.arg(class_path(&runtime)?).arg("-inpath").arg(jar))?;
            let run = |jar: PathBuf| -> Result<Command> {
                let mut command = java("-cp");
                command.arg(class_path([&jar].into_iter().chain(&runtime))?);
                Ok(self.here(command, &format!("{main} {arguments}")))
            };
            let [none, local, orphans, nop, peer] = ["none", "local", "orphans", "nop", "aspectj"]
                .map(|name| run(format!("{name}.jar").into()));
            let clean = || {
                _ = fs::remove_dir_all(self.folder.join("generated"));
                _ = fs::create_dir(self.folder.join("generated"));
            };
            let [plain, woven @ .., peer] = in_turns(
                [&run(jar.clone())?, &none?, &local?, &orphans?, &nop?, &peer?],
                3,
                clean,
            )?;
            let ratios =
                woven.map(|cost| format!("{:.2}", cost.seconds / plain.seconds)).join(", ");
            println!(
                "  plain {:.1} s; times that: {ratios}; AspectJ {:.2}",
                plain.seconds,
                peer.seconds / plain.seconds
            );
        }

        self.many_loops()?;

        let mut javac = self.here(self.jdk.tool("javac"), "-g -cp threadcheck.jar -d churn");
        output(javac.arg(root().join("testdata/monitors/Churn.java")))?;
        output(&mut threadcheck("instrument churn --preset jdk-protocols"))?;
        let printed = stdout(
            java("-Xmx64m -cp")
                .arg(class_path(["churn", "threadcheck.jar"])?)
                .args(["Churn", "10000000"]),
        )?;
        let heaps: Vec<_> =
            printed.lines().filter_map(|line| line.strip_prefix("kilobytes: ")).collect();
        println!(
            "Kilobytes of heap after each of ten million objects and iterators: {}",
            heaps.join(", ")
        );
        Ok(())
    }
}
