//! What the detectors of `threadcheck run` cost in time and heap, and which blocking calls they
//! find beside BlockHound.

use super::Bench;
use super::measure::{Cost, in_turns, median};
use anyhow::{Context, Result, ensure};
use serde_json::Value;
use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;
use std::process::Command;
use xtask::jars::{GUAVA, fetch};
use xtask::tools::{Jdk, maven};
use xtask::{class_path, files, output, root};

const ROUNDS: usize = 3;
const JDK: u32 = 17;
const JDK_WITH_VIRTUAL_THREADS: u32 = 25;
const BLOCKHOUND: &str = "io.projectreactor.tools:blockhound:1.0.16.RELEASE";

/// The libraries are what is measured, and a finding in one must not stop the benchmark.
const ALL_CLASSES: &str = "--own ** --baseline known.json --update-baseline";
/// No baseline here: these programs are correct, so a finding is a false alarm.
const OWN_CLASSES: &str = "--own detectors.**";
const BLOCKING_ALONE: &str = "--own detectors.** --detect blocking";

struct Workload {
    title: &'static str,
    main: &'static str,
    libraries: &'static [&'static str],
    /// Jars that the program takes as arguments.
    inputs: &'static [&'static str],
}

const WORKLOADS: [Workload; 5] = [
    Workload {
        title: "H2",
        main: "Database",
        libraries: &["com.h2database:h2:2.5.252"],
        inputs: &[],
    },
    Workload {
        title: "Lucene",
        main: "SearchIndex",
        libraries: &["org.apache.lucene:lucene-core:9.12.3"],
        inputs: &[],
    },
    Workload {
        title: "Tomcat",
        main: "Server",
        libraries: &[
            "org.apache.tomcat.embed:tomcat-embed-core:11.0.29",
            "org.apache.tomcat:tomcat-annotations-api:11.0.29",
        ],
        inputs: &[],
    },
    Workload {
        title: "Caffeine",
        main: "Cache",
        libraries: &["com.github.ben-manes.caffeine:caffeine:3.3.1"],
        inputs: &[],
    },
    Workload {
        title: "ecj",
        main: "Compilation",
        libraries: &["org.eclipse.jdt:ecj:3.46.100"],
        inputs: &["commons-cli:commons-cli:1.9.0:sources"],
    },
];

fn source(name: &str) -> PathBuf {
    root().join("xtask/bench/detectors").join(name)
}

/// A compiled program, in a folder of its own. Its first argument is the file for its results.
struct Program {
    main: &'static str,
    jdk: Jdk,
    folder: PathBuf,
    class_path: Vec<PathBuf>,
    jvm_options: &'static [&'static str],
    inputs: Vec<PathBuf>,
}

impl Program {
    fn tool(&self, name: &str, more_jars: &[PathBuf]) -> Result<Command> {
        let path = class_path(self.class_path.iter().chain(more_jars))?;
        let mut command = self.jdk.tool(name);
        command.current_dir(&self.folder).arg("-cp").arg(path);
        Ok(command)
    }

    fn compile(&self, class: &str, more_jars: &[PathBuf]) -> Result<()> {
        let mut javac = self.tool("javac", more_jars)?;
        javac.args(["-Xlint:all,-path,-classfile", "-Werror", "-d", "classes", "-sourcepath"]);
        output(javac.arg(root().join("xtask/bench")).arg(source(&format!("{class}.java"))))?;
        Ok(())
    }

    /// Ends a `java` command with the program and its arguments.
    fn start(&self, mut java: Command, results: &str) -> Command {
        java.arg(format!("detectors.{}", self.main)).arg(results).args(&self.inputs);
        java
    }

    fn plain(&self, results: &str) -> Result<Command> {
        let mut java = self.tool("java", &[])?;
        java.args(self.jvm_options);
        Ok(self.start(java, results))
    }

    /// `report` gets a line for each method in which BlockHound saw a blocking call.
    fn under_blockhound(&self, report: &str, results: &str) -> Result<Command> {
        let blockhound = fetch(&[BLOCKHOUND])?;
        self.compile("WithBlockHound", &blockhound)?;
        let mut java = self.tool("java", &blockhound)?;
        java.args(self.jvm_options);
        java.args(["-XX:+AllowRedefinitionToAddDeleteMethods", "detectors.WithBlockHound", report]);
        Ok(self.start(java, results))
    }

    fn read(&self, file: &str) -> Result<String> {
        let file = self.folder.join(file);
        fs::read_to_string(&file).with_context(|| format!("cannot read {}", file.display()))
    }

    /// The median of the rounds, each of which has added a line to the file.
    fn live_megabytes(&self, results: &str) -> Result<f64> {
        let bytes = self.read(results)?.lines().map(str::parse).collect::<Result<_, _>>()?;
        Ok(median(bytes) / 1e6)
    }
}

/// Under `run`, as multiples of the plain figures.
struct Overhead {
    time: f64,
    live_heap: f64,
}

/// Each program sleeps this long before it measures its heap, as `Workload.java` says.
fn without_clearing(cost: Cost) -> Cost {
    Cost { seconds: cost.seconds - 0.6, ..cost }
}

fn geometric_mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    values.product::<f64>().powf(count.recip())
}

/// The names of the methods that a JSON report has findings in.
fn reported_methods(report: &str) -> Result<BTreeSet<String>> {
    let report: Value = serde_json::from_str(report)?;
    let mut methods = BTreeSet::new();
    for finding in report["findings"].as_array().context("the report has no `findings`")? {
        let member = finding["member"].as_str().context("a finding has no `member`")?;
        methods.insert(member.split_once('(').map_or(member, |(name, _)| name).to_owned());
    }
    Ok(methods)
}

/// A path of a service, named after the method that serves it.
struct Endpoint<'a> {
    name: &'a str,
    blocks: bool,
}

fn parse_endpoints(list: &str) -> Result<Vec<Endpoint<'_>>> {
    let parse = |line| {
        let (name, expected) = str::split_once(line, ' ').context("an endpoint has no verdict")?;
        Ok(Endpoint { name, blocks: expected == "FINDING" })
    };
    list.lines().map(parse).collect()
}

fn print_verdicts(endpoints: &[Endpoint], ours: &BTreeSet<String>, theirs: &BTreeSet<String>) {
    let row = |[name, expected, ours, theirs]: [&str; 4]| {
        println!("  {name:<14}{expected:<10}{ours:<13}{theirs}");
    };
    row(["endpoint", "expected", "threadcheck", "BlockHound"]);
    for endpoint in endpoints {
        let verdict = |reported| match (endpoint.blocks, reported) {
            (true, true) => "finding",
            (true, false) => "MISSED",
            (false, true) => "FALSE ALARM",
            (false, false) => "-",
        };
        let [ours, theirs] = [ours, theirs].map(|methods| verdict(methods.contains(endpoint.name)));
        row([endpoint.name, verdict(endpoint.blocks), ours, theirs]);
    }
    let blocking: BTreeSet<_> = endpoints.iter().filter(|e| e.blocks).map(|e| e.name).collect();
    for (tool, methods) in [("threadcheck", ours), ("BlockHound", theirs)] {
        let (found, false_alarms): (Vec<_>, Vec<_>) =
            methods.iter().partition(|method| blocking.contains(method.as_str()));
        println!(
            "  {tool} found {} of {}; other findings: {false_alarms:?}",
            found.len(),
            blocking.len()
        );
    }
}

impl Bench {
    fn program(&self, main: &'static str, jdk: u32, libraries: &[PathBuf]) -> Result<Program> {
        let folder = self.folder.join("detectors").join(main);
        fs::create_dir_all(&folder)?;
        // The scratch folder's configuration turns other libraries' annotations off.
        fs::write(folder.join("defaults.toml"), "")?;
        let program = Program {
            main,
            jdk: Jdk::of(jdk)?,
            class_path: [&[folder.join("classes")], libraries].concat(),
            folder,
            jvm_options: &[],
            inputs: Vec::new(),
        };
        program.compile(main, &[])?;
        Ok(program)
    }

    /// The jars that the POM of this name depends on, directly or not.
    fn resolve(&self, name: &str) -> Result<Vec<PathBuf>> {
        let folder = self.folder.join("detectors").join(name);
        fs::create_dir_all(&folder)?;
        fs::copy(source(&format!("{name}.xml")), folder.join("pom.xml"))?;
        let goal = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies";
        output(maven()?.current_dir(&folder).args(["--quiet", goal]))?;
        Ok(files(&folder, ".jar"))
    }

    fn under_run(&self, program: &Program, options: &str, results: &str) -> Result<Command> {
        let java = program.plain(results)?;
        let mut run = Command::new(&self.threadcheck);
        run.current_dir(&program.folder).args(["run", "--config", "defaults.toml"]);
        run.args(options.split_whitespace()).arg("--");
        run.arg(java.get_program()).args(java.get_args());
        Ok(run)
    }

    fn overhead(&self, title: &str, program: &Program, options: &str) -> Result<Overhead> {
        let checked = self.under_run(program, options, "checked.txt")?;
        let [checked, plain] = in_turns([&checked, &program.plain("plain.txt")?], ROUNDS, || {})?;
        let [checked, plain] = [checked, plain].map(without_clearing);
        let checked_heap = program.live_megabytes("checked.txt")?;
        let plain_heap = program.live_megabytes("plain.txt")?;
        let overhead = Overhead {
            time: checked.seconds / plain.seconds,
            live_heap: checked_heap / plain_heap,
        };
        println!(
            "{title}: {:.1} s, {checked_heap:.1} MB live; plain: {:.1} s, {plain_heap:.1} MB live; \
             ratio of times {:.2}, of live heaps {:.2}",
            checked.seconds, plain.seconds, overhead.time, overhead.live_heap
        );
        Ok(overhead)
    }

    fn real_workloads(&self) -> Result<()> {
        println!("\nAll detectors, on every class outside the JDK");
        let mut overheads = Vec::new();
        for workload in &WORKLOADS {
            let mut program = self.program(workload.main, JDK, &fetch(workload.libraries)?)?;
            program.inputs = fetch(workload.inputs)?;
            overheads.push(self.overhead(workload.title, &program, ALL_CLASSES)?);
        }
        println!(
            "Geometric means: ratio of times {:.2}, of live heaps {:.2}",
            geometric_mean(overheads.iter().map(|overhead| overhead.time)),
            geometric_mean(overheads.iter().map(|overhead| overhead.live_heap))
        );
        Ok(())
    }

    fn blocking_alone(&self, reactor: &[PathBuf]) -> Result<()> {
        println!("\nBlocking calls alone, on Reactor Netty, start included");
        let program = self.program("ReactorLoad", JDK, reactor)?;
        let ours = self.under_run(&program, BLOCKING_ALONE, "checked.txt")?;
        let theirs = program.under_blockhound("methods.txt", "blockhound.txt")?;
        let [ours, theirs, plain] =
            in_turns([&ours, &theirs, &program.plain("plain.txt")?], ROUNDS, || {})?;
        let [ours, theirs, plain] = [ours, theirs, plain].map(without_clearing);
        for (tool, cost) in [("threadcheck", ours), ("BlockHound", theirs)] {
            println!(
                "{tool}: {:.1} s; plain: {:.1} s; ratio of times {:.2}",
                cost.seconds,
                plain.seconds,
                cost.seconds / plain.seconds
            );
        }
        Ok(())
    }

    fn many_threads_and_objects(&self) -> Result<()> {
        println!("\nAll detectors, on many threads and many objects");
        let threads = self.program("VirtualThreads", JDK_WITH_VIRTUAL_THREADS, &[])?;
        self.overhead("100,000 virtual threads", &threads, OWN_CLASSES)?;
        let objects =
            Program { jvm_options: &["-Xmx64m"], ..self.program("ShortLived", JDK, &[])? };
        self.overhead("Ten million short-lived objects, in 64 MB", &objects, OWN_CLASSES)?;
        Ok(())
    }

    fn service(&self, title: &str, main: &'static str, framework: &[PathBuf]) -> Result<()> {
        println!("\nBlocking calls in a {title} service");
        let program = self.program(main, JDK, &[framework, &fetch(&GUAVA)?].concat())?;
        let options = format!("{BLOCKING_ALONE} -o findings.json");
        let ran = self.under_run(&program, &options, "endpoints.txt")?.output()?;
        // The exit code is 1 for findings too. The list is written once every endpoint has answered.
        ensure!(
            matches!(ran.status.code(), Some(0 | 1))
                && program.folder.join("endpoints.txt").exists(),
            "{main} failed under `run` with {}:\n{}",
            ran.status,
            String::from_utf8_lossy(&ran.stderr)
        );
        output(&mut program.under_blockhound("methods.txt", "endpoints.txt")?)?;
        let ours = reported_methods(&program.read("findings.json")?)?;
        let theirs = program.read("methods.txt")?.lines().map(str::to_owned).collect();
        print_verdicts(&parse_endpoints(&program.read("endpoints.txt")?)?, &ours, &theirs);
        Ok(())
    }

    pub(super) fn detectors(&self) -> Result<()> {
        let reactor = self.resolve("reactor")?;
        self.service("Vert.x", "VertxService", &self.resolve("vertx")?)?;
        self.service("Reactor Netty", "ReactorService", &reactor)?;
        self.blocking_alone(&reactor)?;
        self.many_threads_and_objects()?;
        self.real_workloads()
    }
}
