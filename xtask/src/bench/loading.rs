//! What `threadcheck run` adds to a one-class program, to Spring Boot's start, and to `mvn test`.

use super::Bench;
use super::floors::compare;
use super::measure::in_turns;
use anyhow::{Result, ensure};
use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use xtask::jars::fetch;
use xtask::tools::maven;
use xtask::{output, root, unzip};

const JACOCO: &str = "org.jacoco:org.jacoco.agent:0.8.16:runtime";
const PROJECT: [&str; 2] =
    ["commons-cli:commons-cli:1.9.0:sources", "commons-cli:commons-cli:1.9.0:test-sources"];

fn write(file: &Path, bytes: &[u8]) -> Result<()> {
    fs::create_dir_all(file.parent().unwrap_or(file))?;
    Ok(fs::write(file, bytes)?)
}

/// The processor time that a class server has used so far, in seconds, or `None` for another process.
fn time_of_server(process: &Path, binary: &Path) -> Option<f64> {
    let words = fs::read_to_string(process.join("cmdline")).ok()?;
    if !words.split('\0').map(Path::new).take(2).eq([binary, "serve".as_ref()]) {
        return None;
    }
    let mut nanoseconds = 0.0;
    for thread in fs::read_dir(process.join("task")).ok()? {
        let counters = fs::read_to_string(thread.ok()?.path().join("schedstat")).ok()?;
        nanoseconds += counters.split(' ').next()?.parse::<f64>().ok()?;
    }
    Some(nanoseconds / 1e9)
}

/// Prints how much of each run goes into rewriting classes. Only Linux has the files that this reads.
fn rewriting_share(runs: [(&str, &Command); 2]) -> Result<()> {
    for (title, run) in runs {
        let mut command = Command::new(run.get_program());
        command.args(run.get_args()).current_dir(run.get_current_dir().unwrap_or(".".as_ref()));
        let binary = Path::new(run.get_program()).canonicalize()?;
        let start = Instant::now();
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        let mut servers = BTreeMap::new();
        while child.try_wait()?.is_none() {
            for process in fs::read_dir("/proc")?.flatten().map(|entry| entry.path()) {
                if let Some(seconds) = time_of_server(&process, &binary) {
                    servers.insert(process, seconds);
                }
            }
            std::thread::sleep(Duration::from_millis(20));
        }
        ensure!(child.wait()?.success() && !servers.is_empty(), "no class server was seen to work");
        let (rewriting, whole) = (servers.values().sum::<f64>(), start.elapsed().as_secs_f64());
        let percent = 100.0 * rewriting / whole;
        println!("Rewriting for {title}: {rewriting:.3} s of {whole:.1} s, or {percent:.1}%");
    }
    Ok(())
}

impl Bench {
    /// With rules alone, and with all detectors too.
    fn checked(&self, command: &Command) -> [Command; 2] {
        ["--detect none", ""].map(|detectors| {
            // The scratch folder's configuration turns other libraries' annotations off.
            let line = format!("run --config defaults.toml {detectors} --");
            let mut run = self.here(Command::new(&self.threadcheck), &line);
            run.arg(command.get_program()).args(command.get_args());
            run
        })
    }

    fn one_class(&self) -> Result<()> {
        let mut javac = self.here(self.jdk.tool("javac"), "-Xlint:all -Werror -d empty");
        output(javac.arg(root().join("xtask/bench/loading/Empty.java")))?;
        fs::write(self.folder.join("empty.mf"), "Premain-Class: Empty\n")?;
        output(&mut self.here(self.jdk.tool("jar"), "cfm empty.jar empty.mf -C empty ."))?;
        let empty = self.here(self.jdk.tool("java"), "-javaagent:empty.jar -cp empty Empty");
        let [rules, all] = self.checked(&self.here(self.jdk.tool("java"), "-cp empty Empty"));
        let [rules, all, empty] = in_turns([&rules, &all, &empty], 21, || {})?;
        compare("A one-class program", rules, "with an empty agent", empty);
        compare("The same with all detectors", all, "with an empty agent", empty);
        Ok(())
    }

    fn spring_boot(&self) -> Result<()> {
        for file in ["pom.xml", "src/main/java/boot/Application.java"] {
            let bytes = fs::read(root().join("testdata/boot").join(file))?;
            write(&self.folder.join("boot").join(file), &bytes)?;
        }
        output(&mut self.here(maven()?, "-f boot package -Dmaven.test.skip -Dkind=jar"))?;
        fs::copy(&fetch(&[JACOCO])?[0], self.folder.join("jacoco.jar"))?;
        let start = |agent| {
            self.here(self.jdk.tool("java"), &format!("{agent} -jar boot/target/boot-1.jar"))
        };
        let (plain, covered) = (start(""), start("-javaagent:jacoco.jar=append=false"));
        let [rules, all] = self.checked(&plain);
        let [rules, all, plain, covered] = in_turns([&rules, &all, &plain, &covered], 5, || {})?;
        compare("Spring Boot's start", rules, "plain", plain);
        compare("The same with all detectors", all, "plain", plain);
        compare("The same with JaCoCo", covered, "plain", plain);
        Ok(())
    }

    fn maven_tests(&self) -> Result<()> {
        let project = self.folder.join("cli");
        write(&project.join("pom.xml"), &fs::read(root().join("xtask/bench/loading/pom.xml"))?)?;
        for (jar, kind) in fetch(&PROJECT)?.iter().zip(["main", "test"]) {
            for (name, bytes) in unzip(jar)?.iter().filter(|(name, _)| !name.ends_with('/')) {
                let part = if name.ends_with(".java") { "java" } else { "resources" };
                write(&project.join("src").join(kind).join(part).join(name), bytes)?;
            }
        }
        output(&mut self.here(maven()?, "-f cli test"))?;
        let mut plain = self.here(maven()?, "-f cli --offline test");
        plain.env_remove("MAVEN_OPTS");
        let [rules, all] = self.checked(&plain);
        rewriting_share([("rules", &rules), ("all detectors", &all)])?;
        let [rules, all, plain] = in_turns([&rules, &all, &plain], 5, || {})?;
        compare("`mvn test` of Commons CLI", rules, "plain", plain);
        compare("The same with all detectors", all, "plain", plain);
        Ok(())
    }

    pub(super) fn loading(&self) -> Result<()> {
        println!("\nChecking a command");
        fs::write(self.folder.join("defaults.toml"), "")?;
        self.one_class()?;
        self.spring_boot()?;
        self.maven_tests()
    }
}
