//! The example project with the recipes that run `instrument`, built by the real Maven and Gradle.

use crate::project::{Project, Ran, jars, testdata};

use std::io::Cursor;
use std::process::Command;
use xtask::tools::{gradle, maven, maven_repository};

const REPORT: &str = "app.Shop.lambda$restore$0() (Shop.java:11) broke @OnOwnerThread calling model.Cart.add() on thread \"loader\"";

fn shop() -> Project {
    let project = Project::new();
    project.copy_in(&testdata("examples/shop"), "my shop");
    for file in ["build.gradle", "model/build.gradle.kts"] {
        std::fs::remove_file(project.path("my shop").join(file)).unwrap();
    }
    project.copy_in(&testdata("examples/shop-exec"), "my shop");
    project.run(project.command().args(["runtime", "--maven-repo"]).arg(maven_repository())).ok();
    project
}

/// Runs a build tool in the example, with the binary on its PATH.
fn build(project: &Project, mut tool: Command, line: &str) -> Ran {
    tool.env("PATH", project.search_path()).current_dir(project.path("my shop"));
    project.run(tool.args(line.split_whitespace()))
}

fn report(project: &Project, log: &str) -> Ran {
    project.run(project.command().arg("report").arg(format!("my shop/app/{log}")))
}

pub(crate) fn fix_the_bug(project: &Project) {
    let shop = "my shop/app/src/main/java/app/Shop.java";
    project.write(shop, project.text(shop).replace("\"loader\"", "\"owner\""));
}

pub(crate) fn add_a_forbidden_dependency(project: &Project) {
    project.write(
        "my shop/app/src/main/java/app/Window.java",
        "package app; class Window { javax.swing.JLabel title; }",
    );
}

pub(crate) fn assert_free_of_checks(project: &Project, jar: &str) {
    let entries = xtask::unzip(&project.path(jar)).unwrap();
    assert!(entries.iter().any(|(name, _)| name == "app/Shop.class"));
    // Maven packs the POM, which names threadcheck.
    for (name, bytes) in entries.iter().filter(|(name, _)| !name.ends_with("/pom.xml")) {
        assert!(!String::from_utf8_lossy(bytes).contains("threadcheck"), "{name}");
    }
}

#[test]
fn maven_fails_on_a_background_violation_and_ships_no_checks() {
    let project = shop();
    build(&project, maven().unwrap(), "package -Pcoverage")
        .exits(1)
        .says(REPORT)
        .says("Tests run: 2, Failures: 1");
    report(&project, "target/threadcheck/log.jsonl").exits(1).says("1 violation at 1 site");

    fix_the_bug(&project);
    build(&project, maven().unwrap(), "package -Pcoverage").ok();
    report(&project, "target/threadcheck/log.jsonl").ok();
    assert_free_of_checks(&project, "my shop/app/target/app-1.jar");
    let mut jacoco = project.jdk.tool("java");
    jacoco
        .current_dir(project.path("my shop/app"))
        .arg("-jar")
        .args(jars(&["org.jacoco:org.jacoco.cli:0.8.16:nodeps"]));
    project.run(jacoco.args("report target/jacoco.exec --classfiles target/threadcheck/classes --csv covered.csv".split(' '))).ok();
    assert!(
        project.text("my shop/app/covered.csv").contains(",app,Shop,0,"),
        "some of Shop is not covered"
    );

    add_a_forbidden_dependency(&project);
    build(&project, maven().unwrap(), "process-classes")
        .exits(1)
        .says("javax.swing.JLabel, as its type");
}

#[test]
#[ignore = "long"]
fn maven_fails_for_junit_4_too_and_runs_no_stale_classes() {
    let project = shop();
    let pom = project.text("my shop/pom.xml").replace("org.junit.jupiter<", "junit<");
    project.write(
        "my shop/pom.xml",
        pom.replace("junit-jupiter<", "junit<").replace("5.14.5", "4.13.2"),
    );
    project.write(
        "my shop/app/src/test/java/app/ShopTest.java",
        "package app; public class ShopTest { @org.junit.Test public void restores() throws Exception { new Shop().restore(); } }",
    );
    build(&project, maven().unwrap(), "test")
        .exits(1)
        .says("Tests run: 1, Failures: 0")
        .says("1 violation at 1 site");

    let shop = "my shop/app/src/main/java/app/Shop.java";
    project.write(shop, project.text(shop).replace("\"loader\"", "\"\".substring(1)"));
    build(&project, maven().unwrap(), "test-compile surefire:test")
        .exits(1)
        .says("StringIndexOutOfBounds");
}

#[test]
#[ignore = "long"]
fn maven_leaves_the_verdict_to_a_baseline_on_any_junit_5() {
    let project = shop();
    let pom = project.text("my shop/pom.xml").replace("5.14.5", "5.11.4");
    let accept = "<argument>--accept-taken</argument>";
    let baseline =
        "<argument>--baseline=known.json</argument><argument>--update-baseline</argument>";
    project.write("my shop/pom.xml", pom.replace(accept, baseline));
    build(&project, maven().unwrap(), "test -Dthreadcheck.junit=off")
        .ok()
        .says("1 in the baseline");
}

#[test]
#[ignore = "long"]
fn maven_passes_when_the_tests_reach_no_check() {
    let project = shop();
    project.write(
        "my shop/app/src/test/java/app/ShopTest.java",
        "package app; class ShopTest { @org.junit.jupiter.api.Test void nothing() {} }",
    );
    build(&project, maven().unwrap(), "test").ok().says("no test ran").says("no violations");
}

#[test]
#[ignore = "long"]
fn gradle_does_too_and_keeps_its_up_to_date_check_and_cache() {
    let project = shop();
    project.write(
        "my shop/settings.gradle",
        project.text("my shop/settings.gradle") + "buildCache.local.directory = file('cache')\n",
    );
    let run = |tasks: &str| {
        let mut gradle = gradle().unwrap();
        gradle.arg(format!("-Dmaven.repo.local={}", maven_repository().display()));
        build(&project, gradle, &format!("--build-cache --configuration-cache {tasks}"))
    };
    run("build").exits(1).says(REPORT).says("2 tests completed, 1 failed");
    report(&project, "build/threadcheck/test.jsonl").exits(1).says("1 violation at 1 site");

    fix_the_bug(&project);
    run("build jacocoTestReport").ok().says(":app:threadcheckTestReport\n");
    report(&project, "build/threadcheck/test.jsonl").ok();
    assert_free_of_checks(&project, "my shop/app/build/libs/app.jar");
    assert!(
        project
            .text("my shop/app/build/reports/jacoco/test/jacocoTestReport.csv")
            .contains(",app,Shop,0,")
    );
    run("build").ok().says(":app:test UP-TO-DATE");
    run("clean build").ok().says(":app:test FROM-CACHE");

    // A contract file is read again although Gradle does not know of it.
    project.write(
        "my shop/threadcheck.toml",
        "contracts = ['more.xml']\n".to_owned() + &project.text("my shop/threadcheck.toml"),
    );
    project.write("my shop/more.xml", "<threadcheck/>");
    run("test").ok();
    let rule =
        "<class name='app.Shop'><predicate type='threadcheck.predicates.OnlyEventThread'/></class>";
    project.write("my shop/more.xml", format!("<threadcheck>{rule}</threadcheck>"));
    // Without the JUnit 5 extension, as with any other framework, the report fails the build.
    for _ in 0..2 {
        run("test -Dthreadcheck.junit=off")
            .exits(1)
            .says("broke @OnlyEventThread")
            .lacks("tests completed");
    }

    add_a_forbidden_dependency(&project);
    run("packageRules").exits(1).says("javax.swing.JLabel, as its type");
}

fn boot_starts_with_a_check_on_every_method(kind: &str) -> Project {
    let project = Project::new().with_every_method();
    project.copy_in(&testdata("boot"), "");
    project
        .run(maven().unwrap().args([
            "--quiet",
            "package",
            "-Dmaven.test.skip",
            &format!("-Dkind={kind}"),
        ]))
        .ok();
    project
        .threadcheck(&format!(
            "instrument target/boot-1.{kind} -o checked.{kind} --contracts all.xml"
        ))
        .ok();
    let ran = project
        .tool("java", &format!("-Xverify:all -XX:TieredStopAtLevel=1 -jar checked.{kind}"))
        .ok()
        .says("Started whole");
    ran.says("threadcheck: boot.Application.greet()")
        .says("threadcheck: org.springframework.util.StringUtils.capitalize");
    let start = format!("java -Xverify:all -XX:TieredStopAtLevel=1 -jar target/boot-1.{kind}");
    project
        .threadcheck(&format!("run --contracts all.xml -- {start}"))
        .exits(1)
        .says("Started whole")
        .says("boot.Application.greet()")
        .says("org.springframework.util.StringUtils.capitalize");
    assert!(project.read(format!("checked.{kind}")).starts_with(b"#!/bin/bash"));
    project
}

#[test]
#[ignore = "long"]
fn a_spring_boot_war_starts_with_a_check_on_every_method() {
    boot_starts_with_a_check_on_every_method("war");
}

#[test]
fn a_spring_boot_jar_starts_with_a_check_on_every_method_and_can_be_extracted() {
    let project = boot_starts_with_a_check_on_every_method("jar");

    // Spring Boot's tools cannot extract an archive that has a launch script.
    let mut checked = zip::ZipArchive::new(Cursor::new(project.read("checked.jar"))).unwrap();
    let mut plain = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for index in 0..checked.len() {
        plain.raw_copy_file(checked.by_index_raw(index).unwrap()).unwrap();
    }
    project.write("plain.jar", plain.finish().unwrap().into_inner());
    let extract = "java -Djarmode=tools -jar plain.jar extract";
    for script in [
        format!("{extract} --destination thin && java -XX:TieredStopAtLevel=1 -jar thin/plain.jar"),
        format!(
            "{extract} --layers --launcher --destination layers && mkdir image && cp -r layers/*/. image &&
             java -XX:TieredStopAtLevel=1 -cp image org.springframework.boot.loader.launch.JarLauncher"
        ),
    ] {
        project.shell(&script).ok().says("Started whole").says("threadcheck: boot.Application.greet()");
    }
}

#[test]
fn the_release_workflow_is_valid() {
    let workflow = xtask::root().join(".github/workflows/release.yml");
    xtask::output(xtask::tools::actionlint().unwrap().arg(workflow)).unwrap();
}
