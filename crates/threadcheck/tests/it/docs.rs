//! The documentation's examples run, and its tables agree with the source.
//!
//! After a fence's language, a file name has the block saved, and `from=PATH` says that it is an
//! excerpt. In a `console` block, each `$` line is run, and the lines after it must be in its output.
//! It must succeed, unless `$ echo $?` and its exit code follow.

use crate::cases::cases;
use crate::project::Project;
use std::fs;
use threadcheck_reader::limits::*;

fn page(name: &str) -> String {
    fs::read_to_string(xtask::root().join(name)).unwrap()
}

fn run_console(project: &Project, block: &str) {
    let block = format!("\n{block}");
    let mut steps = block.split("\n$ ").skip(1).peekable();
    while let Some(step) = steps.next() {
        let (line, expected) = step.split_once('\n').unwrap_or((step, ""));
        let stated = steps.next_if(|next| next.starts_with("echo $?\n"));
        let code = stated.map_or(0, |echo| echo.lines().nth(1).unwrap().parse().unwrap());
        expected.lines().fold(project.shell(line).exits(code), |ran, line| ran.says(line));
    }
}

fn run_examples(text: &str) -> Project {
    let needs_provers = text.contains("\n$ threadcheck verify");
    let project = if needs_provers { Project::new().with_provers() } else { Project::new() };
    let words = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    for block in text.split("```").skip(1).step_by(2) {
        let (info, body) = block.split_once('\n').unwrap();
        match info.split_once(' ') {
            Some((_, name)) if let Some(source) = name.strip_prefix("from=") => {
                assert!(words(&page(source)).contains(&words(body)), "{source}")
            }
            Some((_, name)) => _ = project.write(name, body),
            None if info == "console" => run_console(&project, body),
            None => {}
        }
    }
    project
}

fn file_of(name: &str) -> String {
    if name == "README" {
        "README.md".into()
    } else {
        format!("docs/{}.md", name.replace('_', "-"))
    }
}

fn pages_with_examples() -> Vec<String> {
    let files = xtask::files(&xtask::root().join("docs"), ".md");
    let names =
        files.iter().map(|file| file.file_stem().unwrap().display().to_string().replace('-', "_"));
    let has_examples = |name: &String| {
        ["```console", " from="].iter().any(|mark| page(&file_of(name)).contains(mark))
    };
    names.chain(["README".into()]).filter(has_examples).collect()
}

cases! {
    examples, |name| run_examples(&page(&file_of(name))), pages_with_examples(),
    [builds, dependencies, detectors, existing_annotations, explore, jar_without_source, monitors, own_predicate, plugins, recipes, rules, run, verify, README]
}

#[test]
fn links_lead_somewhere() {
    let pages = xtask::files(&xtask::root().join("docs"), ".md");
    for file in pages.into_iter().chain([xtask::root().join("README.md")]) {
        let text = fs::read_to_string(&file).unwrap();
        for link in text.split("](").skip(1).map(|rest| rest.split(')').next().unwrap()) {
            let (path, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if path.is_empty() { file.clone() } else { file.with_file_name(path) };
            let slug = |line: &str| {
                line.trim_start_matches(['#', ' '])
                    .to_lowercase()
                    .replace(' ', "-")
                    .replace('\'', "")
            };
            let has_anchor = || {
                fs::read_to_string(&target)
                    .unwrap()
                    .lines()
                    .any(|line| line.starts_with('#') && slug(line) == anchor)
            };
            assert!(target.exists() && (anchor.is_empty() || has_anchor()), "{link} in {file:?}");
        }
    }
}

#[test]
fn the_reference_has_valid_samples_and_the_real_limits() {
    let reference = page("docs/reference.md");
    let project = run_examples(&reference);
    project.javac(
        "classes",
        &[(
            "app/ui/Panel",
            "package app.ui; class Panel { Object cache, lock; void loadAll() {} }",
        )],
    );
    project
        .threadcheck("dump classes --contracts rules.xml")
        .ok()
        .says("label=\"the loading rule\"")
        .says("<guarded-by");
    let table = reference
        .split("| Limit | Value |\n|---|---|\n")
        .nth(1)
        .unwrap()
        .split("\n\n")
        .next()
        .unwrap();
    let figures: Vec<u64> = table.split([' ', ',']).filter_map(|word| word.parse().ok()).collect();
    let sizes =
        [CLASS_SIZE >> 20, NESTED_ARCHIVE_SIZE >> 30, NESTED_ARCHIVE_RATIO, 1, INFLATED_SIZE >> 30];
    let counts = [ARCHIVE_DEPTH, ANNOTATION_DEPTH, COMPOUND_SIZE].map(|n| n as u64);
    assert_eq!(
        figures,
        [
            &sizes[..],
            &counts,
            &[TEXT_FILE_SIZE >> 20, LOG_LINE_SIZE >> 20, HIERARCHY_DEPTH as u64],
            &[EXPRESSION_DEPTH, MACHINE_SIZE, MACHINE_VARIABLES, CARDINALITY].map(|n| n as u64)
        ]
        .concat()
    );
}

#[test]
fn every_built_in_annotation_is_listed() {
    let rules = page("docs/rules.md");
    let sources =
        xtask::files(&xtask::root().join("crates/runtime/java/threadcheck/predicates"), ".java");
    let names: Vec<_> =
        sources.iter().map(|file| format!("`@{}`", file.file_stem().unwrap().display())).collect();
    let mut listed: Vec<_> = rules
        .lines()
        .filter(|line| line.starts_with("| `@"))
        .flat_map(|row| row.split('|').nth(1).unwrap().split(','))
        .map(str::trim)
        .collect();
    listed.sort_by_key(|name| name.trim_end_matches('`'));
    assert_eq!(listed, names);
}

#[test]
fn every_ready_made_protocol_is_listed() {
    let text = page("docs/monitors.md");
    let table = text.split("| Protocol | Reports |").nth(1).unwrap().split("\n\n").next().unwrap();
    let listed: Vec<_> = table.lines().filter_map(|row| row.split('`').nth(1)).collect();
    let sources =
        xtask::files(&xtask::root().join("crates/runtime/java/threadcheck/monitor/jdk"), ".java");
    let protocols =
        sources.iter().filter(|file| fs::read_to_string(file).unwrap().contains("@Protocol("));
    assert_eq!(listed, Vec::from_iter(protocols.map(|file| file.file_stem().unwrap())));
}

#[test]
fn the_architecture_has_the_real_graph_and_only_two_crates_see_bytecode() {
    let text = page("docs/architecture.md");
    for folder in fs::read_dir(xtask::root().join("crates")).unwrap() {
        let folder = folder.unwrap().path();
        let name = folder.file_name().unwrap().to_str().unwrap();
        let manifest = page(&format!("crates/{name}/Cargo.toml"));
        let lines = manifest.lines().take_while(|line| *line != "[dev-dependencies]");
        let mut used: Vec<_> =
            lines.filter_map(|line| line.strip_prefix("threadcheck-")?.split('.').next()).collect();
        used.sort_unstable();
        let row = text.lines().find(|line| line.starts_with(&format!("| `{name}` |"))).unwrap();
        assert_eq!(row.split('|').nth(4).unwrap().trim(), used.join(", "), "{name}");

        let sees_bytecode = xtask::files(&folder.join("src"), ".rs").iter().any(|file| {
            let source = fs::read_to_string(file).unwrap();
            ["opcode::", ".opcode()", "ristretto_"].iter().any(|word| source.contains(word))
        });
        assert_eq!(sees_bytecode, ["reader", "synthesizer"].contains(&name), "{name}");
    }
}
