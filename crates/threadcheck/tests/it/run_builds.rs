//! `run` around the real Maven and Gradle, on a build that knows nothing of threadcheck.

use crate::project::{Project, Ran, testdata};
use std::process::Command;
use xtask::tools::{gradle, maven};

const TEST: &str = "during the test app.CounterTest.counts";

fn untouched() -> Project {
    let project = Project::new();
    project.copy_in(&testdata("untouched"), "");
    project
}

fn fix_the_bug(project: &Project) {
    let file = "src/main/java/app/Counter.java";
    project.write(file, project.text(file).replace("public int", "public synchronized int"));
}

/// `before` stands between `--` and the tool.
fn checked(project: &Project, before: &[&str], tool: &Command, line: &str) -> Ran {
    let mut run = project.command();
    run.envs(tool.get_envs().filter_map(|(name, value)| Some((name, value?))));
    run.args(["run", "--"]).args(before).arg(tool.get_program()).args(tool.get_args());
    project.run(run.args(line.split_whitespace()))
}

#[test]
fn maven_is_checked_beside_jacoco_and_in_its_own_jvm() {
    let project = untouched();
    let run = |line: &str| checked(&project, &[], &maven().unwrap(), line);
    let jacoco = "org.jacoco:jacoco-maven-plugin:0.8.16";
    run(&format!("{jacoco}:prepare-agent test {jacoco}:report"))
        .exits(1)
        .says("BUILD SUCCESS")
        .says(TEST);
    assert!(project.text("target/site/jacoco/jacoco.csv").contains(",app,Counter,0,"));
    run("test -DforkCount=0").exits(1).says(TEST);
    fix_the_bug(&project);
    run("test -DskipTests").exits(3).says("no JVM was checked");
    run("test").ok().says("Tests run: 1, Failures: 0").says("no violations; 1 JVM checked");
}

#[test]
#[ignore = "long"]
fn a_gradle_daemon_gives_checked_tests_and_keeps_nothing_of_ours() {
    let project = untouched();
    // The JIT's level keeps the daemons apart, also from those of other tests.
    let options = |level: u32| format!("test -Dorg.gradle.jvmargs=-XX:TieredStopAtLevel={level}");
    let plain = |line: &str| project.run(gradle().unwrap().args(line.split_whitespace()));
    let run = |before: &[&str], line: &str| checked(&project, before, &gradle().unwrap(), line);

    run(&[], &options(1)).exits(1).says(TEST);
    plain(&(options(1) + " --rerun-tasks")).ok().lacks("Starting a Gradle").lacks("threadcheck");

    plain(&options(2)).ok();
    run(&[], &options(2)).exits(1).says(TEST).lacks("Starting a Gradle");
    run(&["env"], &options(2)).exits(3).says("up to date");
    fix_the_bug(&project);
    run(&[], &options(2)).ok().says("no violations; 1 JVM checked");
}
