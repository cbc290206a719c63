//! Runs a `main` method under Fray and under Lincheck, the peers of `explore`.

use super::Bench;
use super::explore::JDK;
use anyhow::{Result, ensure};
use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use xtask::tools::Jdk;
use xtask::{class_path, jars, output, root, unzip};

const LINCHECK: [&str; 16] = [
    "org.jetbrains.lincheck:lincheck:3.7",
    "org.jetbrains.lincheck:lincheck-common:3.7",
    "org.jetbrains.lincheck:lincheck-jvm-agent:3.7",
    "org.jetbrains.lincheck:lincheck-trace:3.7",
    "org.jetbrains.kotlin:kotlin-stdlib:2.2.0",
    "org.jetbrains.kotlin:kotlin-reflect:2.2.0",
    "org.jetbrains.kotlinx:kotlinx-coroutines-core-jvm:1.7.3",
    "org.jetbrains.kotlinx:atomicfu-jvm:0.27.0",
    "org.ow2.asm:asm:9.9.1",
    "org.ow2.asm:asm-analysis:9.9.1",
    "org.ow2.asm:asm-commons:9.9.1",
    "org.ow2.asm:asm-tree:9.9.1",
    "org.ow2.asm:asm-util:9.9.1",
    "net.bytebuddy:byte-buddy:1.14.12",
    "net.bytebuddy:byte-buddy-agent:1.14.12",
    "org.slf4j:slf4j-api:2.0.13",
];
const FRAY: [&str; 24] = [
    "org.pastalab.fray:fray-core:0.9.2",
    "org.pastalab.fray:fray-rmi:0.9.2",
    "org.pastalab.fray:fray-runtime:0.9.2",
    "org.pastalab.fray:fray-jvmti-linux-x8664:0.9.2",
    "org.pastalab.fray.instrumentation:fray-instrumentation-agent:0.9.2",
    "org.pastalab.fray.instrumentation:fray-instrumentation-base:0.9.2",
    "org.pastalab.fray.instrumentation:fray-instrumentation-jdk:0.9.2",
    "org.jetbrains.kotlin:kotlin-stdlib:2.2.21",
    "org.jetbrains.kotlin:kotlin-reflect:2.2.21",
    "org.jetbrains.kotlinx:kotlinx-serialization-json-jvm:1.9.0",
    "org.jetbrains.kotlinx:kotlinx-serialization-core-jvm:1.9.0",
    "org.ow2.asm:asm:9.9",
    "org.ow2.asm:asm-tree:9.9",
    "org.ow2.asm:asm-commons:9.9",
    "org.ow2.asm:asm-util:9.9",
    "org.ow2.asm:asm-analysis:9.9",
    "com.github.ajalt.clikt:clikt-core-jvm:5.0.3",
    "com.github.ajalt.clikt:clikt-jvm:5.0.3",
    "com.github.ajalt.colormath:colormath-jvm:3.6.0",
    "com.github.ajalt.mordant:mordant-core-jvm:3.0.1",
    "com.github.ajalt.mordant:mordant-jvm-ffm-jvm:3.0.1",
    "com.github.ajalt.mordant:mordant-jvm-graal-ffi-jvm:3.0.1",
    "com.github.ajalt.mordant:mordant-jvm-jna-jvm:3.0.1",
    "com.github.ajalt.mordant:mordant-jvm:3.0.1",
];
/// Fray 0.9.2 runs on no other.
const JDK_OF_FRAY: u32 = 25;

/// A compiled program with a `main` method.
pub(super) struct Program {
    pub(super) class: String,
    /// The folder of its classes, and then its libraries.
    pub(super) path: Vec<PathBuf>,
    pub(super) argument: &'static str,
}

/// The seconds of a process that ends within the limit. Another one is killed.
fn seconds_within(command: &mut Command, limit: u64) -> Result<Option<f64>> {
    let start = Instant::now();
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
    while child.try_wait()?.is_none() {
        if start.elapsed() > Duration::from_secs(limit) {
            child.kill()?;
            child.wait()?;
            return Ok(None);
        }
        std::thread::sleep(Duration::from_millis(5));
    }
    Ok(Some(start.elapsed().as_secs_f64()))
}

/// The path of those jars of Fray whose names pass a test.
fn jars_of_fray(is_wanted: impl Fn(&str) -> bool) -> Result<OsString> {
    let named = |jar: &PathBuf| jar.file_name().and_then(OsStr::to_str).is_some_and(&is_wanted);
    class_path(jars::fetch(&FRAY)?.into_iter().filter(named))
}

fn option(name: &str, value: &OsStr) -> OsString {
    [name.as_ref(), value].join(OsStr::new(""))
}

fn is_in_frays_jdk(jar: &str) -> bool {
    ["fray-runtime", "fray-instrumentation-base", "fray-instrumentation-jdk"]
        .iter()
        .any(|start| jar.starts_with(start))
}

impl Bench {
    /// Links the instrumented JDK that Fray runs on, as its Maven plugin does.
    pub(super) fn prepare_fray(&self) -> Result<()> {
        let native = jars_of_fray(|jar| jar.starts_with("fray-jvmti"))?;
        for (name, bytes) in unzip(native.as_ref())? {
            if name == "libjvmti.so" {
                fs::write(self.folder.join(name), bytes)?;
            }
        }
        let path = jars_of_fray(|jar| {
            is_in_frays_jdk(jar) || jar.starts_with("asm") || jar.starts_with("kotlin-")
        })?;
        let agent = jars_of_fray(|jar| jar.starts_with("fray-instrumentation-jdk"))?;
        let line = "-J--add-modules=org.pastalab.fray.instrumentation.jdk --output=fray-jdk \
            --add-modules=java.se,jdk.unsupported,jdk.management,jdk.zipfs \
            --release-info add:IMPLEMENTOR=Fray --fray-instrumentation";
        let mut jlink = self.here(Jdk::of(JDK_OF_FRAY)?.tool("jlink"), line);
        jlink.arg(option("-J-javaagent:", &agent));
        output(
            jlink.args(["-J--module-path=", "-J--class-path="].map(|name| option(name, &path))),
        )?;
        Ok(())
    }

    /// The seconds until Fray reports a failure, with partial-order sampling.
    pub(super) fn fray(&self, program: &Program, limit: u64) -> Result<Option<f64>> {
        let java = Jdk(self.folder.join("fray-jdk")).tool("java");
        let agent = jars_of_fray(|jar| jar.starts_with("fray-instrumentation-agent"))?;
        let mut fray = self.here(java, "-ea -agentpath:./libjvmti.so");
        fray.arg(option("-javaagent:", &agent))
            .arg("-cp")
            .arg(jars_of_fray(|jar| !is_in_frays_jdk(jar))?);
        let line = format!(
            "org.pastalab.fray.core.MainKt --run-config cli --clazz {} --method main --args {} \
            --scheduler pos --memory --iter -1 -o fray-report --classpath",
            program.class, program.argument
        );
        let seconds =
            seconds_within(self.here(fray, &line).arg(class_path(&program.path)?), limit)?;
        let log = fs::read_to_string(self.folder.join("fray-report/fray.log"))?;
        let could_not_run = ["ClassNotFoundException", "NoClassDefFoundError", "NoSuchMethod"];
        ensure!(
            !could_not_run.iter().any(|error| log.contains(error)),
            "Fray cannot run it: {log}"
        );
        Ok(seconds.filter(|_| log.contains("Error found at iter")))
    }

    /// The seconds until Lincheck reports a failure.
    pub(super) fn lincheck(&self, program: &Program, limit: u64) -> Result<Option<f64>> {
        let Program { class, path, argument } = program;
        let text = format!(
            "class Subject {{ static void run() throws Exception {{ {class}.main(new String[] {{\"{argument}\"}}); }} }}"
        );
        fs::write(self.folder.join("Subject.java"), text)?;
        // The program's own release of a library comes before Lincheck's.
        let path =
            class_path([vec!["lincheck".into()], path.clone(), jars::fetch(&LINCHECK)?].concat())?;
        let mut javac = self.here(Jdk::of(JDK)?.tool("javac"), "-d lincheck Subject.java -cp");
        output(javac.arg(&path).arg(root().join("xtask/bench/explore/WithLincheck.java")))?;
        let finding = self.folder.join("lincheck-finding.txt");
        fs::write(&finding, "")?;
        let mut java = self.here(Jdk::of(JDK)?.tool("java"), "-ea -cp");
        let seconds = seconds_within(java.arg(path).arg("WithLincheck").arg(&finding), limit)?;
        let finding = fs::read_to_string(finding)?;
        Ok(seconds.filter(|_| !finding.is_empty()))
    }
}
