//! `verify`, on the examples, on wrong variants and mutants of them, and with failing provers.

use crate::cases::cases;
use crate::project::{Project, Ran, jars, testdata};
use std::fs;
use std::path::PathBuf;

fn examples(folder: &str) -> Vec<PathBuf> {
    xtask::files(&testdata("examples/verified").join(folder), ".java")
}

fn compiled(sources: &[PathBuf]) -> Project {
    let project = Project::new().with_provers();
    project.javac_files("classes", &["-g"], sources);
    project
}

fn verify(project: &Project, options: &str) -> Ran {
    project.threadcheck(&format!("verify --time-limit 120 {options}"))
}

/// Each `// wrong:` line in place of the code before it is refuted, and no mutant that fails its
/// driver is proved, while at least half of them are refuted.
/// Only `cargo xtask test --long` tries more than every third line.
/// `THREADCHECK_MUTANTS=N` tries so many of each class.
fn check_example(sources: &[PathBuf]) {
    let mut project = compiled(sources);
    verify(&project, "classes").ok();
    assert_eq!(verify(&project, "classes --format json").ok().json()["conditions"]["decided"], 0);

    let texts: Vec<_> = sources
        .iter()
        .map(|file| {
            (file.file_stem().unwrap().to_str().unwrap(), fs::read_to_string(file).unwrap())
        })
        .collect();
    let lines = texts.iter().flat_map(|(name, text)| {
        text.lines().filter_map(move |line| Some((name, line, line.split_once("// wrong: ")?.1)))
    });
    let step = if std::env::var_os("THREADCHECK_LONG").is_some() { 1 } else { 3 };
    let variants = Vec::from_iter(lines.step_by(step));
    let mut files = Vec::new();
    for (at, (changed, line, wrong)) in variants.iter().enumerate() {
        for (name, text) in &texts {
            let text = if name == *changed { text.replace(line, wrong) } else { text.clone() };
            files.push(
                project.write(format!("src/v{at}/{name}.java"), format!("package v{at}; {text}")),
            );
        }
    }
    project.javac_files("wrong", &["-g"], &files);
    for (at, (_, line, _)) in variants.iter().enumerate() {
        let ran = verify(&project, &format!("wrong/v{at}"));
        assert_eq!(ran.code, Some(1), "{line}\n{}{}", ran.stdout, ran.stderr);
    }

    project.javac_files(
        "drivers",
        &["-g"],
        &[examples(""), vec![testdata("verify/Drivers.java")]].concat(),
    );
    project.libraries.extend(jars(&[xtask::jars::ASM]));
    project.javac_files("mutator", &[], &[testdata("verify/Mutants.java")]);
    let (count, names) = (
        std::env::var("THREADCHECK_MUTANTS").unwrap_or("1".into()),
        Vec::from_iter(texts.iter().map(|text| text.0)),
    );
    let mutants =
        project.java("mutator", &format!("Mutants {count} {}", names.join(" "))).ok().stdout;
    let verdicts: Vec<_> = mutants
        .lines()
        .map(|folder| {
            (folder, project.threadcheck(&format!("verify --time-limit 10 {folder} classes")).code)
        })
        .collect();
    println!(
        "{names:?}: {} variants; {} broken mutants, {} refuted",
        variants.len(),
        verdicts.len(),
        verdicts.iter().filter(|own| own.1 == Some(1)).count()
    );
    assert!(verdicts.iter().all(|(_, code)| matches!(code, Some(1 | 3))), "{verdicts:?}");
    let refuted = verdicts.iter().filter(|(_, code)| *code == Some(1)).count();
    assert!(refuted > 0 && 2 * refuted >= verdicts.len(), "too many are unknown: {verdicts:?}");
}

#[test]
fn the_minesweeper_uses_three_plugins() {
    check_example(&examples("minesweeper"));
}

#[test]
fn the_pool_needs_no_prover() {
    check_example(&examples("pool"));
    let project = compiled(&examples("pool"));
    project.run(project.command().args(["verify", "classes"]).env("PATH", "")).ok();
}

fn check_linked(name: &str) {
    check_example(&[testdata(&format!("examples/verified/linked/{name}.java"))]);
}

fn linked_names() -> Vec<String> {
    examples("linked").iter().map(|file| file.file_stem().unwrap().display().to_string()).collect()
}

cases!(linked, check_linked, linked_names(), [Doubly, Singly, Skipping, Tree]);

#[test]
fn faults_point_into_the_formula() {
    let project = compiled(&[testdata("errors/Formulas.java")]);
    insta::assert_snapshot!(verify(&project, "classes").exits(2).stderr);
    project.threadcheck("instrument classes").ok().says("no @Requires is checked at run time");
    let stated = |formula: &str| {
        format!(
            "import threadcheck.verify.*; @Verified(Plugin.FLAG) @Invariant(\"{formula}\") class F {{}}"
        )
    };
    for (formula, words) in [
        ("a &&", "expected a value, and found the end"),
        (&"(".repeat(60_000), "nested past the limit"),
    ] {
        project.javac("other", &[("F", &stated(formula))]);
        verify(&project, "other").exits(2).says(words);
    }
}

#[test]
fn a_refutation_shows_its_heap() {
    let (project, source) = (
        Project::new().with_provers(),
        fs::read_to_string(testdata("examples/verified/linked/Singly.java")).unwrap(),
    );
    project.javac("classes", &[("Singly", &source.replace("node.next = null; //", "//"))]);
    verify(&project, "classes --emit out -o out/found.sarif")
        .exits(1)
        .says("no two @Backbone fields")
        .says("next = Node#");
    assert!(
        fs::read_to_string(&xtask::files(&project.path("out"), ".dot")[0])
            .unwrap()
            .contains("[label=\"next\"]")
            && project.text("out/found.sarif").contains("Singly.java")
    );
}

#[test]
fn a_failing_prover_gives_unknown_and_conditions_can_be_proved_by_hand() {
    let project = Project::new().with_provers();
    let source = "import threadcheck.verify.*; @Verified(Plugin.THEOREM) class A { @Requires(\"0 <= a && a < 9\") @Ensures(\"result > a\") static int next(int a) { return a + 1; } }";
    project.javac("classes", &[("A", source)]);
    let with = |prover: &str| {
        project
            .run(project.command().args([
                "verify",
                "classes",
                "--time-limit",
                "1",
                "--prover",
                prover,
            ]))
            .exits(3)
    };
    with("absent").says("install Z3");
    with("sh -c 'kill -SEGV $$'").says("failed with");
    with("sh -c 'exec sleep 60'").says("no answer after 1 s");
    with("sh -c 'echo unknown'").says("gave up");

    let report =
        verify(&project, "classes --prover absent --emit open --format json").exits(3).json();
    let open = report["obligations"]
        .as_array()
        .unwrap()
        .iter()
        .find(|own| own["verdict"] == "unknown")
        .unwrap();
    let hash = open["conditions"][0].as_str().unwrap();
    assert!(project.text(&format!("open/C{hash}.thy")).starts_with(&format!("theory C{hash}")));
    let mut z3 = std::process::Command::new("z3");
    assert_eq!(
        project.run(z3.env("PATH", project.search_path()).arg(format!("open/C{hash}.smt2"))).stdout,
        "unsat\n"
    );
    project.write("threadcheck.toml", format!("proved-by-hand = [\"{hash}\"]"));
    project.javac("classes", &[("A", &format!("\n\n{source}"))]);
    verify(&project, "classes --prover absent").ok().says("was proved by hand");
    project.write(".threadcheck-proofs.json", "{");
    project.javac("classes", &[("A", &source.replace("a + 1", "a + 2"))]);
    verify(&project, "classes").ok().says("is not open").says("everything is proved again");

    let project = compiled(&examples("linked")[..1]);
    project
        .run(project.command().args(["verify", "classes"]).env("PATH", project.path("none")))
        .exits(3)
        .says("MONA");
}

#[test]
fn explore_checks_what_is_required() {
    let project = Project::new();
    let source = "import threadcheck.verify.*; @Verified(Plugin.FLAG) @AbstractSet(\"Open = { Door d | d.isOpen }\") public class Door { private boolean isOpen; @Requires(\"door in Open\") static void shut(Door door) {} public static void main(String[] a) { shut(new Door()); } }";
    project.javac("classes", &[("Door", source)]);
    project.threadcheck("explore classes --main Door").exits(1).says("door in Open");
}

#[test]
fn confined_objects_share_their_static_fields() {
    for (rule, modifier, is_assumed) in [
        ("ThreadConfined", "", false),
        ("ThreadConfined", "static", true),
        ("OnlyEventThread", "static", false),
        ("NotEventThread", "", true),
    ] {
        let project = Project::new();
        let source = format!(
            r#"import threadcheck.verify.*;
            @Verified(Plugin.FLAG) @threadcheck.predicates.{rule} @Invariant("x == y")
            final class M {{ private {modifier} boolean x, y; void set(boolean b) {{ x = b; y = b; }} }}"#
        );
        project.javac("classes", &[("M", &source)]);
        let ran = project.threadcheck("verify classes").ok();
        assert_eq!(ran.stdout.contains("one thread at a time uses M"), is_assumed, "{ran:?}");
    }
}
