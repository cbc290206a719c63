//! The verdicts of `verify`, against comments beside the code and against runs of generated programs.

use crate::cases::cases;
use crate::project::{Project, testdata};
use crate::random::seeds;
use std::fs;
use std::path::Path;
use xtask::generators::Generator;

/// A line with `// refuted: words` or `// unknown: words` has to get that verdict, with those words in
/// its message or chain. All else has to be proved.
pub(crate) fn compare_with_comments(source: &Path, report: &serde_json::Value) {
    let file = source.file_name().unwrap().display();
    let refuted = report["findings"].as_array().unwrap().iter();
    let refuted = refuted
        .map(|finding| format!("{} {}", finding["message"].as_str().unwrap(), finding["chain"]));
    let unknown =
        report["unknown"].as_array().unwrap().iter().map(|line| line.as_str().unwrap().into());
    let mut told: Vec<String> = refuted.chain(unknown).collect();
    let text = fs::read_to_string(source).unwrap();
    let mut missing = Vec::new();
    for (number, line) in (1..).zip(text.lines()) {
        let Some((verdict, words)) =
            line.split_once(" // ").and_then(|(_, comment)| comment.split_once(": "))
        else {
            continue;
        };
        // What is about a whole class has no line.
        let class = line.strip_prefix("final class ").and_then(|rest| rest.split(' ').next());
        let place = class.map_or(format!("({file}:{number}): {verdict}"), |class| {
            format!("{class} ({file}): {verdict}")
        });
        if !told.iter().any(|message| message.contains(&place) && message.contains(words)) {
            missing.push(line);
        }
        told.retain(|message| !message.contains(&place));
    }
    assert!(missing.is_empty() && told.is_empty(), "missing: {missing:#?}\nunexpected: {told:#?}");
}

fn verdicts_of(name: &str, release: &str) -> serde_json::Value {
    let source = testdata(&format!("verify/verdicts/{name}.java"));
    let project = Project::new().with_provers();
    project.javac_files("classes", &["-g", "--release", release], &[&source]);
    let preset = if name == "Swing" { "--preset swing" } else { "" };
    let report = project
        .threadcheck(&format!("verify classes --time-limit 120 --format json {preset}"))
        .exits(1)
        .json();
    compare_with_comments(&source, &report);
    report
}

fn check(name: &str) {
    verdicts_of(name, "17");
}

fn names() -> Vec<String> {
    let files = xtask::files(&testdata("verify/verdicts"), ".java");
    files.iter().map(|file| file.file_stem().unwrap().display().to_string()).collect()
}

cases!(
    comments,
    check,
    names(),
    [Escaping, Framework, Guarded, Helping, Ordinary, Pitfalls, Sharing, Swing, Threading]
);

#[test]
fn accessors_of_java_8_change_no_verdict() {
    verdicts_of("Guarded", "8");
}

#[test]
fn an_assumed_lemma_is_listed() {
    let project = Project::new();
    let source = r#"import threadcheck.verify.*;
        @Verified(Plugin.FLAG) @Lemma(value = "count < 10", assumed = true) class A { private static int count; }"#;
    project.javac("classes", &[("A", source)]);
    project.threadcheck("verify classes").ok().says("the lemma `count < 10`");
}

/// `cargo xtask generate` runs many more.
fn check_generated(generator: Generator, count: u32) {
    let project = Project::new();
    let seeds = seeds(0..count);
    let binary = Path::new(env!("CARGO_BIN_EXE_threadcheck"));
    let mut command =
        generator.command(binary, &project.path(""), seeds.start.into()..seeds.end.into()).unwrap();
    project.run(&mut command).ok().says(" proved, ").lacks(": 0 proved").lacks(" 0 refuted");
}

#[test]
fn generated_modules_keep_what_is_proved() {
    check_generated(Generator::Modules, 60);
}

#[test]
fn generated_threads_keep_what_is_proved_and_break_what_is_refuted() {
    check_generated(Generator::Threads, 100);
}
