//! `threadcheck alias`: O, OR, dependent statements and ample sets.

use crate::explore::compiled;
use crate::project::{Project, testdata};
use serde_json::{Value, json};
use std::collections::BTreeSet;

fn source(name: &str) -> String {
    std::fs::read_to_string(testdata(&format!("schedules/{name}.java"))).unwrap()
}

/// `Examples.java:12`, for the statement with this comment.
fn line(label: &str) -> String {
    let index = source("Examples").lines().position(|line| line.ends_with(&format!("// {label}")));
    format!("Examples.java:{}", index.unwrap() + 1)
}

/// Each name without its place.
fn names(objects: &Value) -> String {
    let all = objects
        .as_array()
        .into_iter()
        .flatten()
        .map(|name| name.as_str().unwrap().split('@').next().unwrap());
    Vec::from_iter(BTreeSet::from_iter(all)).join(" ")
}

pub(crate) fn rows(report: &Value) -> impl Iterator<Item = &Value> {
    report["threads"]
        .as_array()
        .unwrap()
        .iter()
        .flat_map(|thread| thread["accesses"].as_array().unwrap())
}

fn at(project: &Project, class: &str, labels: &[&str]) -> Value {
    let lines: Vec<_> =
        labels.iter().map(|label| line(&format!("{} {label}", class.to_lowercase()))).collect();
    project
        .threadcheck(&format!(
            "alias classes --main Examples${class} --format json --at {}",
            lines.join(",")
        ))
        .ok()
        .json()
}

#[test]
fn the_three_examples_have_their_aliases_and_ample_sets() {
    let project = compiled(17, "Examples");
    for (class, label, o, or) in [
        ("One", "s0", "x", "x"),
        ("One", "s1", "y", "y"),
        ("Two", "s0", "x", "x"),
        ("Two", "s1", "y", "x y"),
        ("Two", "s2", "", "x"),
        ("Two", "s3", "x", "x"),
        // The thread that is not started yet counts too.
        ("Two", "s0'", "", "x y"),
        ("Three", "s0", "x", "x"),
    ] {
        let state = &at(&project, class, &[label])["state"][0];
        assert_eq!(
            [names(&state["O"]["Cell.value"]), names(&state["OR"]["Cell.value"])],
            [o, or],
            "{class} {label}"
        );
    }
    let started = &at(&project, "Two", &["s0'", "s1"])["state"][0];
    assert_eq!(
        [names(&started["O"]["Cell.value"]), names(&started["OR"]["Cell.value"])],
        ["", "x"]
    );
    for (class, labels, sets) in [
        ("One", &["s0", "s1"][..], json!([["main"], ["T1"]])),
        ("Two", &["s0", "s1"], json!([["T1"]])),
        ("Two", &["s0", "s2"], json!([["T1"]])),
        ("Two", &["s0", "s3"], json!([["main", "T1"]])),
        ("One", &["s0'", "s1"], json!([["main"], ["T1"]])),
        ("Two", &["s0'", "s1"], json!([["main"], ["T1"]])),
        ("Three", &["s0", "s1", "s1"], json!([["main"], ["T1"], ["T2"]])),
    ] {
        assert_eq!(at(&project, class, labels)["ampleSets"], sets, "{class} {labels:?}");
    }
    let text = |line: &str| {
        project.threadcheck(&format!("alias classes --main Examples${line}")).ok().stdout
    };
    insta::assert_snapshot!(
        "examples",
        [
            text("Two"),
            text("Three"),
            text(&format!("Two --at main={} --at T1={}", line("two s0"), line("two s1")))
        ]
        .join("\n")
    );
    project
        .threadcheck("alias classes --main Examples$Two --at T1=Examples.java:1")
        .exits(2)
        .says("T1 never runs code on that line");
    project.threadcheck("alias classes --main Two").exits(2).says("did you mean Examples$Two?");
}

#[test]
fn ample_sets_alone_separate_threads_by_their_actual_objects() {
    let project = compiled(17, "Examples");
    project
        .threadcheck("alias classes --main Examples$InALoop")
        .ok()
        .says("perhaps many times")
        .says("= task.arg$1")
        .says("Not independent");
    for class in ["One", "Three", "InALoop"] {
        project
            .threadcheck(&format!("explore classes --main Examples${class}"))
            .ok()
            .says("in 1 schedule");
    }
    project.threadcheck("explore classes --main Examples$Two").exits(1).says("data race");

    // Without the analysis, each of the 1,200 uses of an object that is not shared is a step.
    let line = "explore classes --test Workloads$Confined#fixed --max-steps 100 --time-limit 1";
    let project = compiled(17, "Workloads");
    project.threadcheck(line).lacks("--max-steps");
    project
        .threadcheck(&format!("{line} --reductions races,locks,sleep,dynamic"))
        .says("--max-steps");
}

#[test]
fn objects_are_followed_everywhere_and_unknown_code_gives_anything() {
    for jdk in [8, 25] {
        let project = compiled(jdk, "Flows");
        std::fs::remove_file(project.path("classes/Flows$Absent.class")).unwrap();
        let reports = ["", "$Reflects", "$Native", "$Missing"].map(|class| {
            project
                .threadcheck(&format!("alias classes --main Flows{class} --format json"))
                .ok()
                .json()
        });
        for (index, line) in source("Flows").lines().enumerate() {
            if let Some((_, expected)) = line.split_once("// O: ") {
                let is_it = |row: &&Value| {
                    row["at"] == format!("Flows.java:{}", index + 1) && row["part"] == "Cell.value"
                };
                let found: Vec<_> = reports
                    .iter()
                    .flat_map(rows)
                    .filter(is_it)
                    .map(|row| names(&row["O"]))
                    .collect();
                assert!(
                    !found.is_empty() && found.iter().all(|names| names == expected),
                    "JDK {jdk}: {found:?} for {line}"
                );
            }
        }
    }
}

#[test]
fn a_program_too_large_for_contexts_loses_no_object_and_no_call() {
    let (project, each) = (Project::new(), |line: &str| -> String {
        (0..150).map(|n| line.replace('#', &n.to_string())).collect()
    });
    let text = format!(
        "import java.util.*; class Big {{
            static class Cell {{ int value; Cell next; void visit() {{ }} Cell same(Cell c) {{ return c; }} }}
            static class Last extends Cell {{ Cell same(Cell c) {{ return next; }} public String toString() {{ value++; return \"\"; }} }}
            static List<Cell> all = new ArrayList<>();
            static void fill() {{ {} Cell last = new Last(), hidden = new Cell(); last.next = hidden; all.add(last); }}
            static void visit(Cell cell) {{ {} }}
            public static void main(String[] args) {{
                fill();
                Cell given = new Cell(); visit(all.get(0));
                new Thread(() -> all.get(0).same(given).value = 1).start();
                new Thread(() -> System.out.println(all)).start();
                given.value = 2;
            }}
        }}",
        each("Cell c# = new Cell(); all.add(c#);"),
        each("cell.visit();")
    );
    project.javac("classes", &[("Big", &text)]);
    let ran = project.threadcheck("alias classes --main Big --format json --verbose").ok();
    let report = ran.says("too large to tell calling contexts apart").json();
    let objects = |line: &str| {
        let is_it = |row: &&Value| row["at"] == line && row["part"] == "Cell.value";
        names(&rows(&report).find(is_it).unwrap()["O"])
    };
    assert_eq!(
        ["Big.java:3", "Big.java:10", "Big.java:12"].map(objects),
        ["last", "given hidden", "given"]
    );
    let pairs = report["dependent"].as_array().unwrap();
    assert!(
        pairs.iter().any(|pair| pair[0]["at"] == "Big.java:10" && pair[1]["at"] == "Big.java:12")
    );
}
