//! Runs each program in `testdata/detectors` under `run`, with the detectors that need no annotation.
//!
//! A line that must be reported ends in `// race`, `// cycle` or `// blocks`, and no other may be.
//! A program's first lines may say:
//!
//! - `// jdk: 8 25`: the JDKs that compile and run it, if not just 17;
//! - `// run: …`, `// java: …`: further options;
//! - `// jars: …`: coordinates of libraries;
//! - `// config: …`: a line of `threadcheck.toml`.
//!
//! A line of output that starts with `unchanged:` must be the same in a plain run.

use crate::project::{BINARY, Project, Ran, jars, testdata};
use serde_json::Value;
use std::collections::BTreeSet;
use std::fs;
use std::process::Command;

/// `run` with a report in `found.json`. A hang ends with the code 124.
pub(crate) fn detect(project: &Project, options: &str, launch: &str) -> Ran {
    let mut run = Command::new("timeout");
    run.env("JAVA_HOME", &project.jdk.0).env("PATH", project.search_path());
    run.args(["--kill-after=5", "120", BINARY, "run", "-o", "found.json"]);
    run.args(options.split_whitespace());
    run.args(["--", "java", "-Xverify:all", "-XX:TieredStopAtLevel=1", "-cp"]);
    project.run(run.arg(project.class_path("classes")).args(launch.split_whitespace()))
}

pub(crate) fn findings(project: &Project) -> Vec<Value> {
    let report: Value = serde_json::from_slice(&project.read("found.json")).unwrap();
    report["findings"].as_array().unwrap().clone()
}

/// The file and line of each of a finding's `places`, which read like `A.run(A.java:12)`.
pub(crate) fn places(finding: &Value) -> Vec<(&str, usize)> {
    let frames = finding["places"].as_array().into_iter().flatten();
    frames
        .filter_map(|frame| {
            let (_, place) = frame.as_str()?.strip_suffix(')')?.rsplit_once('(')?;
            let (file, line) = place.split_once(':')?;
            Some((file, line.parse().ok()?))
        })
        .collect()
}

fn rules(project: &Project) -> Vec<String> {
    let found = findings(project);
    let mut rules: Vec<_> = found.iter().map(|f| f["rule"].as_str().unwrap().to_owned()).collect();
    rules.sort();
    rules
}

fn source(name: &str) -> String {
    fs::read_to_string(testdata(&format!("detectors/{name}.java"))).unwrap()
}

fn compiled(jdk: u32, name: &str, libraries: &str) -> Project {
    let mut project = Project::on(jdk);
    project.libraries.extend(jars(&libraries.split_whitespace().collect::<Vec<_>>()));
    let mut files = xtask::files(&testdata("detectors/support"), ".java");
    files.push(testdata(&format!("detectors/{name}.java")));
    project.javac_files("classes", &["-g"], &files);
    project
}

fn lines_marked(text: &str, mark: &str) -> Vec<usize> {
    let comment = format!("// {mark}");
    let numbered = (1..).zip(text.lines());
    numbered.filter(|(_, line)| line.ends_with(&comment)).map(|(number, _)| number).collect()
}

/// The marks that a finding calls for in a file. One that lies wholly elsewhere has the line 0.
fn marks_for<'a>(finding: &'a Value, file: &str) -> Vec<(usize, &'a str)> {
    let own_place = || {
        let line = usize::try_from(finding["line"].as_u64().unwrap_or(0)).unwrap();
        vec![(finding["source"].as_str().unwrap_or(""), line)]
    };
    let (mark, places) = match finding["rule"].as_str().unwrap() {
        "data race" => ("race", places(finding)),
        "lock cycle" => ("cycle", places(finding)),
        rule if rule.contains("blocking") => ("blocks", own_place()),
        rule => (rule, own_place()),
    };
    let in_file = places.into_iter().filter(|(source, _)| *source == file);
    let marks: Vec<_> = in_file.map(|(_, line)| (line, mark)).collect();
    if marks.is_empty() { vec![(0, mark)] } else { marks }
}

fn unchanged(output: &str) -> Vec<&str> {
    output.lines().filter(|line| line.starts_with("unchanged:")).collect()
}

/// Returns the findings on the last JDK.
fn run(name: &str) -> Vec<Value> {
    let text = source(name);
    let all = |key: &str| -> Vec<_> {
        text.lines().filter_map(|line| line.strip_prefix(&format!("// {key}: "))).collect()
    };
    let mut marked = BTreeSet::new();
    for mark in ["race", "cycle", "blocks"] {
        marked.extend(lines_marked(&text, mark).into_iter().map(|line| (line, mark)));
    }
    let file = format!("{name}.java");
    let launch = format!("{} {name}", all("java").join(" "));
    let mut found = Vec::new();
    for jdk in all("jdk").first().unwrap_or(&"17").split(' ') {
        let project = compiled(jdk.parse().unwrap(), name, &all("jars").join(" "));
        project.write("threadcheck.toml", all("config").join("\n"));
        let ran = detect(&project, &all("run").join(" "), &launch).says("all cases ran");
        found = findings(&project);
        let reported: BTreeSet<_> = found.iter().flat_map(|f| marks_for(f, &file)).collect();
        assert!(
            reported == marked,
            "{file} on JDK {jdk}\nmissed: {:?}\nunexpected: {:?}\n{}\n{}",
            marked.difference(&reported).collect::<Vec<_>>(),
            reported.difference(&marked).collect::<Vec<_>>(),
            ran.stdout,
            ran.stderr
        );
        let ran = ran.exits(i32::from(!marked.is_empty()));
        if text.contains("\"unchanged:") {
            let plain = project.java("classes", &launch).ok();
            assert_eq!(unchanged(&ran.stdout), unchanged(&plain.stdout), "JDK {jdk}");
        }
    }
    found
}

macro_rules! programs {
    ($($test:ident: $name:literal,)*) => {
        $(#[test] fn $test() { run($name); })*

        #[test]
        fn every_program_is_listed() {
            for file in fs::read_dir(testdata("detectors")).unwrap() {
                let file = file.unwrap().path();
                let name = file.file_stem().unwrap().to_str().unwrap();
                assert!(file.is_dir() || ["Advice", $($name),*].contains(&name), "{file:?}");
            }
        }
    };
}

programs! {
    blocking: "Blocking",
    blocking_frameworks: "BlockingFrameworks",
    blocking_ui: "BlockingUi",
    cycles: "Cycles",
    races: "Races",
    races_virtual: "RacesVirtual",
    synchronised: "Synchronised",
    synchronised_modern: "SynchronisedModern",
    synchronised_virtual: "SynchronisedVirtual",
    unchanged_behaviour: "Unchanged",
}

#[test]
fn a_race_is_reported_with_its_threads_its_locks_and_a_fix() {
    let found = run("Advice");
    assert_eq!(found.len(), 3, "{found:#?}");
    let starts = lines_marked(&source("Advice"), "starts");
    for (field, guard, lock_class) in [
        ("Advice.underThis", "this", "Advice"),
        ("Advice.underLock", "lock", "Object"),
        ("Advice.underMutex", "mutex", "ReentrantLock"),
    ] {
        let finding = found.iter().find(|finding| finding["subject"] == field).expect(field);
        let lines = finding["details"].as_array().unwrap().iter();
        let details = lines.map(|line| line.as_str().unwrap()).collect::<Vec<_>>().join("\n");
        let fix = format!("@GuardedBy(\"{guard}\")");
        let mut parts = vec!["careful-writer".to_owned(), "careless-reader".to_owned()];
        parts.extend(starts.iter().map(|line| format!("Advice.java:{line}")));
        parts.push(fix.clone());
        for part in parts {
            assert!(details.contains(&part), "no `{part}` in\n{details}");
        }
        let rest = details.replace(&fix, "");
        assert!(rest.contains(guard) || rest.contains(lock_class), "no held lock in\n{details}");
    }
}

fn deadlocks(jdk: u32, launches: &[&str]) {
    let project = compiled(jdk, "other/Deadlocks", "");
    for arguments in launches {
        detect(&project, "", &format!("Deadlocks {arguments}")).exits(1);
        let found = findings(&project);
        let deadlock = found.iter().find(|finding| finding["rule"] == "deadlock");
        let in_program = |f| places(f).iter().any(|(file, _)| *file == "Deadlocks.java");
        assert!(deadlock.is_some_and(in_program), "{arguments}: {found:#?}");
    }
}

#[test]
fn a_real_deadlock_ends_the_run() {
    deadlocks(17, &["blocks platform", "methods platform", "locks platform", "join platform"]);
}

#[test]
fn a_real_deadlock_of_virtual_threads_ends_the_run() {
    deadlocks(25, &["methods virtual", "locks virtual"]);
}

#[test]
fn detectors_can_be_chosen() {
    let project = compiled(17, "other/OneOfEach", "");
    detect(&project, "--detect none", "OneOfEach").ok();
    detect(&project, "--detect locks", "OneOfEach").exits(1);
    assert_eq!(rules(&project), ["lock cycle"]);
    detect(&project, "--detect races,blocking", "OneOfEach").exits(1);
    assert_eq!(rules(&project), ["data race"]);
    detect(&project, "--detect rases", "OneOfEach").exits(2).says("races");
}

#[test]
fn a_baseline_accepts_a_race_and_nothing_else() {
    let project = compiled(17, "other/OneOfEach", "");
    detect(&project, "--detect races --baseline known.json --update-baseline", "OneOfEach").ok();
    detect(&project, "--detect races --baseline known.json", "OneOfEach").ok();
    detect(&project, "--baseline known.json", "OneOfEach").exits(1).says("lock cycle");
}

#[test]
fn mocks_of_the_jdks_classes_work() {
    let mockito = "org.mockito:mockito-core:5.20.0 net.bytebuddy:byte-buddy:1.17.7 \
        net.bytebuddy:byte-buddy-agent:1.17.7 org.objenesis:objenesis:3.4";
    let project = compiled(17, "other/Mocked", mockito);
    detect(&project, "", "Mocked").ok().lacks("StackOverflowError");
}

#[test]
fn a_jvm_with_only_the_base_modules_starts() {
    let project = compiled(17, "other/OneOfEach", "");
    detect(&project, "", "--limit-modules=java.base,java.instrument OneOfEach")
        .exits(1)
        .says("data race");
}
