//! Classes from the real Kotlin compiler.

use crate::project::{Project, Ran, jars, testdata};
use std::path::Path;
use xtask::jars::KOTLIN;

fn project() -> Project {
    let mut project = Project::new().with_support();
    project.libraries.extend(jars(&KOTLIN[1..3]));
    project
}

fn kotlinc(project: &Project, out: &str, options: &[&str], source: &Path) -> Ran {
    let mut java = project.jdk.tool("java");
    java.args(["-XX:TieredStopAtLevel=1", "-cp"]).arg(xtask::class_path(jars(&KOTLIN)).unwrap());
    java.args([
        "org.jetbrains.kotlin.cli.jvm.K2JVMCompiler",
        "-no-stdlib",
        "-no-reflect",
        "-d",
        out,
        "-cp",
    ]);
    project
        .run(java.arg(xtask::class_path(&project.libraries).unwrap()).args(options).arg(source))
        .ok()
}

#[test]
fn each_call_is_checked_once_and_inlined_copies_stay_whole() {
    let mut project = project();
    kotlinc(&project, "library", &[], &testdata("kotlin/Library.kt"));
    insta::assert_snapshot!(project.threadcheck_with_libraries("instrument library").ok().stderr);
    project.libraries.push("library".into());
    for (out, mode) in [("new", "-jvm-default=enable"), ("old", "-jvm-default=disable")] {
        kotlinc(&project, out, &[mode], &testdata("kotlin/Main.kt"));
        let stderr = project.threadcheck_with_libraries(&format!("instrument {out}")).ok().stderr;
        assert!(!stderr.contains("not checked") && !stderr.contains("left out"), "{stderr}");
        project.java(out, "-ea MainKt").ok().says("expectations met, 0 not");
    }
}

#[test]
fn guarded_properties_are_verified() {
    let project = project();
    let source = testdata("kotlin/Guarded.kt");
    kotlinc(&project, "classes", &[], &source);
    let report = project.threadcheck_with_libraries("verify classes --format json").exits(1).json();
    crate::verdicts::compare_with_comments(&source, &report);
}

#[test]
fn a_predicate_in_an_object_is_told_to_be_static() {
    let project = project();
    let source = "object Rules { fun check(self: Any?) = true }
        class Outer { companion object { fun check(self: Any?) = true } }
        @threadcheck.PredicateLink(Rules::class) annotation class InObject
        @threadcheck.PredicateLink(Outer::class) annotation class InCompanion";
    kotlinc(&project, "classes", &[], &project.write("Rules.kt", source));
    assert_eq!(
        project
            .threadcheck("instrument classes")
            .exits(2)
            .stderr
            .matches("mark it @JvmStatic")
            .count(),
        2
    );
}

#[test]
fn an_inlined_function_and_a_value_class_are_dependencies() {
    let project = project();
    project.write("src/Maths.kt", "package maths\ninline fun cube(n: Int) = n * n * n");
    project.write("src/Units.kt", "package units\n@JvmInline value class Grams(val value: Int)");
    project.write(
        "src/App.kt",
        "package app\nfun size() = maths.cube(2)\nfun keep(mass: units.Grams) = mass",
    );
    kotlinc(&project, "classes", &[], &project.path("src"));
    let rule = "[[deps.forbid]]\npackage = 'app'\nmust-not-depend-on = ['maths', 'units']";
    project.write("threadcheck.toml", rule);
    let ran = project.threadcheck("deps classes").exits(1);
    ran.says("→ maths.MathsKt, by an inlined function")
        .says("→ units.Grams, in a Kotlin declaration");
}
