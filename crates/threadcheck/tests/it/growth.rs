//! Large inputs within the limits work under a cap of 2 GB and 1,024 open files. `cargo xtask bench`
//! measures how they grow.
#![cfg(target_os = "linux")]

use crate::project::{Project, Ran};
use xtask::growth::{self, Case};

fn run(case: &Case) -> (Project, Ran) {
    let project = Project::new();
    (case.generate)(&project.path(""), case.size).unwrap();
    let script = format!("ulimit -v 2097152 -n 1024; threadcheck --jobs 2 {}", case.arguments);
    let ran = project.shell(&script).exits(case.exit_code);
    (project, ran)
}

#[test]
#[ignore = "long"]
fn thousands_of_inner_archives() {
    run(&growth::INNER_ARCHIVES).1.says("3000 checks");
}

#[test]
fn more_jars_than_open_files() {
    let (project, ran) = run(&growth::JARS);
    ran.says("1500 checks");
    project
        .shell("ulimit -n 1024; threadcheck instrument in/*.jar --contracts rules.xml")
        .ok()
        .says("1500 checks");
}

#[test]
fn a_pattern_for_each_class() {
    run(&growth::PATTERNS).1.says("20000 checks").lacks("warning");
}

#[test]
fn more_sites_than_one_run_of_sarif_may_have() {
    let (project, _) = run(&growth::SITES);
    let sarif: serde_json::Value = serde_json::from_slice(&project.read("out.sarif")).unwrap();
    let runs = sarif["runs"].as_array().unwrap();
    assert_eq!(
        Vec::from_iter(runs.iter().map(|run| run["results"].as_array().unwrap().len())),
        [25_000; 2]
    );
    assert_ne!(runs[0]["automationDetails"], runs[1]["automationDetails"]);
}

#[test]
fn a_rule_for_each_package() {
    run(&growth::PACKAGE_RULES).1.says("10000 packages").lacks("Unused");
}

#[test]
fn a_chain_of_supertypes_past_the_limit_is_refused_in_any_order() {
    let project = Project::new();
    let chain = |length: usize| -> Vec<_> {
        let above =
            |n: usize| if n == 0 { "java/lang/Object".into() } else { format!("C{}", n - 1) };
        (0..length)
            .map(|n| (format!("C{n}.class"), growth::class(&format!("C{n}"), &above(n))))
            .collect()
    };
    for (length, code) in [(512, 0), (513, 2), (20_000, 2)] {
        let mut classes = chain(length);
        for _ in 0..2 {
            project.write(
                "in.jar",
                growth::jar(zip::CompressionMethod::Stored, classes.clone()).unwrap(),
            );
            project.threadcheck("instrument in.jar -o out.jar").exits(code);
            classes.reverse();
        }
    }
}

#[test]
fn chains_of_ten_thousand_calls_are_proved_and_refuted() {
    run(&growth::CALL_CHAINS).1.says("1 proved, 1 refuted").says("more calls");
}
