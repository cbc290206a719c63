//! What `threadcheck run` adds to a one-class program, to Spring Boot's start, and to `mvn test`.

use super::Bench;
use super::floors::compare;
use super::measure::in_turns;
use anyhow::Result;
use std::fs;
use std::path::Path;
use std::process::Command;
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
