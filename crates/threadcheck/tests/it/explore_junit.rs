//! `threadcheck explore` on the JUnit tests in `testdata/schedules/junit`, and `@Explore`.

use crate::cases::cases;
use crate::explore::{Case, compiled_once};
use crate::project::{Project, jars, testdata};
use serde_json::json;

const CONSOLE: &str = "org.junit.platform:junit-platform-console-standalone:1.11.4";
const EVERYDAY: [&str; 13] = [
    CONSOLE,
    "com.github.ben-manes.caffeine:caffeine:3.3.1",
    "com.google.guava:failureaccess:1.0.3",
    "com.google.guava:guava:33.8.0-jre",
    "net.bytebuddy:byte-buddy-agent:1.17.7",
    "net.bytebuddy:byte-buddy:1.17.7",
    "org.apache.commons:commons-pool2:2.12.0",
    "org.assertj:assertj-core:3.26.3",
    "org.jspecify:jspecify:1.0.0",
    "org.mockito:mockito-core:5.20.0",
    "org.objenesis:objenesis:3.3",
    "org.slf4j:slf4j-api:2.0.13",
    "org.slf4j:slf4j-simple:2.0.13",
];

fn project(name: &str, libraries: &[&str]) -> Project {
    let mut project = Project::new();
    project.libraries.extend(jars(libraries));
    compiled_once(&project, 17, &[testdata(&format!("schedules/junit/{name}.java"))]);
    project
}

/// With Jupiter's engine and no launcher, as a project's class path has it.
fn runs_each_shape(jupiter: &str, platform: &str) {
    let of_jupiter = ["api", "engine", "params"]
        .map(|part| format!("org.junit.jupiter:junit-jupiter-{part}:{jupiter}"));
    let of_platform = ["commons", "engine"]
        .map(|part| format!("org.junit.platform:junit-platform-{part}:{platform}"));
    let others = [
        "org.opentest4j:opentest4j:1.3.0",
        "org.apiguardian:apiguardian-api:1.1.2",
        "org.jspecify:jspecify:1.0.0",
    ];
    let all =
        Vec::from_iter(of_jupiter.iter().chain(&of_platform).map(String::as_str).chain(others));
    let project = project("JupiterTest", &all);
    let ran = project
        .threadcheck_with_libraries("explore classes --test JupiterTest --format json")
        .exits(1)
        .json();
    let mut tests: Vec<String> = serde_json::from_value(ran["tests"].clone()).unwrap();
    tests.sort();
    let verdicts =
        tests.iter().map(|line| line.split(" (").next().unwrap().replace("adders = ", ""));
    let expected = [
        "Inner.hasBothSetUps: safe",
        "assumesTooMuch: skipped",
        "expectsAnAssertionFromAFuture: safe",
        "getsAFolder: safe",
        "isDisabled: skipped",
        "leavesAThread: safe",
        "losesAnUpdate: 1 finding",
        "losesWithTwo [1] 1: safe",
        "losesWithTwo [2] 2: 1 finding",
        "needsItsSetUp: safe",
    ];
    assert_eq!(Vec::from_iter(verdicts), expected);
    let of_case =
        ran["findings"].as_array().unwrap().iter().find(|found| found["test"] != "losesAnUpdate");
    let replay =
        format!("explore classes --replay {}", of_case.unwrap()["schedule"].as_str().unwrap());
    project.threadcheck_with_libraries(&replay).exits(1).says("expected: <2> but was: <1>");
}

#[test]
fn junit_5_runs_each_shape_of_test() {
    runs_each_shape("5.8.2", "1.8.2");
}

#[test]
fn junit_6_runs_each_shape_of_test() {
    runs_each_shape("6.0.1", "6.0.1");
}

#[test]
fn one_method_can_be_named() {
    let project = project("JupiterTest", &[CONSOLE]);
    let explore =
        |test: &str| project.threadcheck_with_libraries(&format!("explore classes --test {test}"));
    explore("JupiterTest#assumesTooMuch").ok().says("skipped: no finding");
    explore("JupiterTest$Inner#hasBothSetUps").ok().says("safe");
    explore("JupiterTest#absent").exits(2).says("has no method");
}

#[test]
fn a_test_does_not_run_without_its_engine() {
    let mut project = project("JupiterTest", &[CONSOLE]);
    project.libraries = jars(&["org.junit.jupiter:junit-jupiter-api:5.8.2"]);
    let ran =
        project.threadcheck_with_libraries("explore classes --test JupiterTest#needsItsSetUp");
    ran.exits(2).says("add junit-jupiter-engine");
}

#[test]
fn junit_4_runs_each_shape_of_test() {
    let project = project("VintageTest", &["junit:junit:4.13.2", "org.hamcrest:hamcrest-core:1.3"]);
    let ran = project
        .threadcheck_with_libraries("explore classes --test VintageTest --format json")
        .exits(1)
        .json();
    let expected = [
        "adds[1]: safe",
        "throwsAsExpected[1]: safe",
        "adds[2]: 1 finding",
        "throwsAsExpected[2]: skipped (an assumption failed)",
    ];
    assert_eq!(ran["tests"], json!(expected));
}

fn everyday_cases() -> Vec<Case> {
    let text = std::fs::read_to_string(testdata("schedules/junit/EverydayTest.java")).unwrap();
    let case = |line: &str| {
        let (head, comment) = line.trim().strip_prefix("@Test void ")?.split_once("{ // ")?;
        Case::parse(head.split('(').next()?, comment)
    };
    text.lines().filter_map(case).collect()
}

fn meets_expectations(name: &str) {
    let case = everyday_cases().into_iter().find(|case| case.name == name).unwrap();
    let line = format!("explore classes --test EverydayTest#{name} {}", case.options());
    case.check(project("EverydayTest", &EVERYDAY).threadcheck_with_libraries(&line));
}

cases! {
    everyday, meets_expectations, Vec::from_iter(everyday_cases().into_iter().map(|case| case.name)),
    [withAssertJ, withLogging, withAMock, withGuava, withAnObjectPool, withAnExecutor, withALongAdder,
     withCaffeine, withManyTasks, withRandomIds, losesInTheCommonPool, losesBesideALog, loadsTwice,
     losesToATimer]
}

#[test]
fn the_annotation_explores_a_test_inside_a_run_and_says_how_to_debug_it() {
    let project = project("AnnotatedTest", &[CONSOLE]);
    let console = jars(&[CONSOLE]).remove(0);
    let line = "execute -cp classes:threadcheck.jar -c AnnotatedTest --disable-ansi-colors";
    let ran = project
        .shell(&format!("java -XX:TieredStopAtLevel=1 -jar '{}' {line}", console.display()))
        .exits(1);
    let ran = ran.says("2 tests successful").says("1 tests aborted").says("1 tests failed");
    let ran = ran
        .says("own code reads the clock")
        .says("after these steps:")
        .says("calls AtomicInteger.set");
    let command = ran
        .stdout
        .lines()
        .find_map(|line| line.trim_start_matches([' ', '│']).strip_suffix(" --debug 5005"))
        .unwrap();
    project.shell(command).exits(1).says("expected: <2> but was: <1>");

    // The replay waits for a debugger, stops at a breakpoint, and then runs to its failure.
    let port = 20_000 + std::process::id() % 10_000;
    let script = format!(
        "timeout 40 {command} --debug {port} > replay.txt 2>&1 & replay=$!
         until grep -qs ':{port:04X} 0*:0000 0A' /proc/net/tcp /proc/net/tcp6 || ! kill -0 $replay; do sleep 0.2; done
         {{ sleep 2; echo 'ignore uncaught java.lang.Throwable'; echo 'stop at AnnotatedTest:16';
           while kill -0 $replay; do echo cont; sleep 1; done; }} |
             timeout 40 jdb -attach localhost:{port} > jdb.txt 2>&1; wait; cat jdb.txt replay.txt"
    );
    project
        .shell(&script)
        .says("AnnotatedTest.twice(), line=16")
        .says("expected: <2> but was: <1>");
}
