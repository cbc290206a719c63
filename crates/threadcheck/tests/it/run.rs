//! `run` and `agent`, which rewrite classes as they load. `programs.rs` runs each program under them too.

use crate::project::{Project, jars, testdata};

const APP: &str = "import threadcheck.predicates.OnlyEventThread;
    public class App {
        @OnlyEventThread static void paint() {}
        public static void main(String[] a) { if (a.length > 0) paint(); System.out.println(\"ran\"); }
        public static class Heir extends App {}
    }";

fn app_on(jdk: u32) -> Project {
    let project = Project::on(jdk);
    project.javac("classes", &[("App", APP)]);
    project
}

/// With the programs in `testdata/loading`.
fn loading() -> Project {
    let project = app_on(17);
    project.javac_files("host", &["-g"], &xtask::files(&testdata("loading"), ".java"));
    project
}

#[test]
fn a_finding_fails_the_run_on_every_jdk_and_no_file_changes() {
    for jdk in [8, 17, 25] {
        let project = app_on(jdk);
        let before = project.tree("");
        project
            .threadcheck("run -- java -cp classes App")
            .ok()
            .says("no violations; 1 JVM checked");
        project
            .threadcheck("run -- java -cp classes App now")
            .exits(1)
            .says("App.paint() (App.java:3) broke");
        assert!(before == project.tree(""));
    }
}

#[test]
fn the_exit_code_is_the_commands_unless_nothing_was_checked() {
    let project = app_on(17);
    project.shell("threadcheck run -- sh -c 'java -cp classes App; exit 7'").exits(7);
    project.shell("threadcheck run -- sh -c 'java -cp classes App now; exit 7'").exits(1);
    project.threadcheck("run -- java -version").exits(3).says("no JVM was checked");
    project.threadcheck("run -- java -Dthreadcheck.mode=off -cp classes App now").exits(3);
    project.threadcheck("run --allow-unknown -- true").ok();
    project.threadcheck("run -- no-such-program").exits(2).says("cannot start `no-such-program`");
    project.threadcheck("run --preset swign -- touch started").exits(2).says("swing");
    assert!(!project.path("started").exists());
}

#[test]
fn jvms_at_any_depth_are_merged_and_a_baseline_accepts_them() {
    let project = app_on(17);
    let twice = "-- sh -c 'java -cp classes App now; cd classes; JAVA_HOME= java App now'";
    project
        .shell(&format!("threadcheck run -o found.sarif {twice}"))
        .exits(1)
        .says("2 violations at 1 site; 2 JVMs");
    assert!(project.text("found.sarif").contains("App.java"));
    project.shell(&format!("threadcheck run --baseline known.json --update-baseline {twice}")).ok();
    project.shell(&format!("threadcheck run --baseline known.json {twice}")).ok();
}

#[test]
fn other_options_another_log_and_a_space_in_the_temporary_folder_are_kept() {
    let project = app_on(17);
    let script = "mkdir 'a b'; TMPDIR=\"$PWD/a b\" JAVA_TOOL_OPTIONS=-Dthreadcheck.log=own.jsonl threadcheck run -- java -cp classes App now";
    project.shell(script).exits(1);
    project.threadcheck("report own.jsonl").exits(1).says("App.paint()");
    assert!(project.path("a b").read_dir().unwrap().next().is_none());
}

#[test]
fn a_violation_that_the_program_takes_fails_the_run_unless_that_is_accepted() {
    let project = app_on(17);
    let main = "public class Taker { public static void main(String[] a) { App.paint(); threadcheck.ThreadCheck.takeViolations(); } }";
    project.javac("classes", &[("Taker", main)]);
    project.under_run("--detect none", "classes", "Taker").exits(1);
    project.under_run("--detect none --accept-taken", "classes", "Taker").ok().says("1 taken");
}

#[test]
fn classes_that_are_rewritten_already_report_once() {
    let project = app_on(17);
    project.threadcheck("instrument classes").ok();
    project.threadcheck("run -- java -cp classes App now").exits(1).says("1 violation at 1 site");
}

#[test]
fn a_library_is_reported_only_where_own_code_takes_part() {
    let project = Project::new();
    let library = "@interface GuardedBy { String value(); }
        public class Lib {
            @GuardedBy(\"this\") int count;
            public int racy() { return count; }
            @GuardedBy(\"this\") public void bump() {}
        }";
    let main = "public class Main { public static void main(String[] a) { new Lib().racy(); if (a.length > 0) new Lib().bump(); } }";
    project.javac("all", &[("Lib", library), ("Main", main)]);
    project.shell("mkdir own; mv all/Main.class own; jar cf lib.jar -C all .").ok();
    let java = "-- java -cp own:lib.jar Main";
    project.threadcheck(&format!("run {java}")).ok().says("1 in libraries");
    project
        .threadcheck(&format!("run {java} bump"))
        .exits(1)
        .says("Lib.bump()")
        .lacks("Lib.racy()");
    project.threadcheck(&format!("run --own Lib {java}")).exits(1).says("Lib.racy()");
    project.write("threadcheck.toml", "own = ['L*']");
    project.threadcheck(&format!("run {java}")).exits(1).says("Lib.racy()");
}

#[test]
fn the_main_jar_and_a_named_module_are_own_code() {
    let project = app_on(17);
    project
        .shell("jar cfe app.jar App -C classes . && threadcheck run -- java -jar app.jar now")
        .exits(1);
    let source = "package app; @interface GuardedBy { String value(); }
        public class Main { @GuardedBy(\"this\") int n; public static void main(String[] a) { new Main().n = 1; } }";
    project.write("src/app/Main.java", source);
    project.write("src/module-info.java", "module app {}");
    project.shell("javac -d module src/module-info.java src/app/Main.java").ok();
    project
        .threadcheck("run -- java -p module -m app/app.Main")
        .exits(1)
        .says("writing app.Main.n");
}

#[test]
fn isolated_loaders_shutdown_hooks_and_classes_without_a_file_are_checked() {
    let project = loading();
    for way in ["isolated", "hook", "defined"] {
        project
            .threadcheck(&format!("run -- java -cp host Host {way}"))
            .exits(1)
            .says("App.paint()");
    }
}

#[test]
fn a_loader_that_hides_the_runtime_is_listed_and_its_classes_run() {
    loading()
        .threadcheck("run -- java -cp host Host hiding")
        .ok()
        .says("ran")
        .says("does not find threadcheck.runtime");
}

#[test]
fn a_loader_that_waits_for_another_threads_class_does_not_deadlock() {
    loading()
        .shell("timeout 120 threadcheck run -- java -cp host Host waiting")
        .exits(1)
        .says("it has waited");
}

#[test]
fn if_the_binary_dies_the_program_goes_on_and_the_run_is_unknown() {
    loading()
        .threadcheck("run -- java -cp host Host killing")
        .exits(3)
        .says("ran")
        .says("has ended");
}

#[test]
fn a_jvm_that_halts_has_lost_its_end() {
    loading()
        .threadcheck("run -- java -cp host Host halting")
        .exits(3)
        .says("lacks the end of a run");
}

#[test]
fn a_class_with_a_faulty_rule_loads_as_it_is() {
    let project = Project::new();
    let source = "public class Bad { @threadcheck.PredicateLink(Bad.class) @interface Unlinked {} @Unlinked static void m() {}
        public static void main(String[] a) { m(); System.out.println(\"ran\"); } }";
    project.javac("classes", &[("Bad", source)]);
    project
        .threadcheck("run -- java -cp classes Bad")
        .ok()
        .says("ran")
        .says("Bad is loaded without checks");
    project.threadcheck("run --deny-warnings -- java -cp classes Bad").exits(1);
}

#[cfg(unix)]
#[test]
fn input_and_signals_reach_the_command_and_nothing_is_left() {
    let project = loading();
    project.shell("echo typed | threadcheck run --allow-unknown -- cat").ok().says("typed");
    let script =
        "mkdir tmp; TMPDIR=$PWD/tmp threadcheck run -- java -cp host Host sleeping & run=$!
        until [ -s server.pid ]; do sleep 0.05; done
        stat -c %a tmp/*; kill $run; wait $run; echo \"exit $?\"
        ! kill -0 $(cat server.pid) && rmdir tmp";
    project.shell(script).ok().says("700\n").says("exit 143").says("1 JVM checked");
}

#[test]
fn the_agent_by_hand_has_the_usual_modes_and_log() {
    let project = app_on(17);
    project.shell("threadcheck agent -o 'my agent.jar'").ok();
    let java = |options: &str| {
        project.shell(&format!("java '-javaagent:my agent.jar' {options} -cp classes App now"))
    };
    java("-Dthreadcheck.log=run.jsonl")
        .ok()
        .says("App.paint() (App.java:3) broke")
        .lacks("warning");
    project.threadcheck("report run.jsonl").exits(1);
    java("-Dthreadcheck.mode=throw").exits(1).says("ViolationError");
    project
        .shell("mv 'my agent.jar' other.jar; java -javaagent:other.jar -cp classes App now")
        .ok()
        .says("broke");
}

fn check_test_name(coordinates: &[&str], annotation: &str, runner: &str) {
    let mut project = Project::new();
    project.libraries.extend(jars(coordinates));
    let test = format!(
        "public class AppTest {{
            @{annotation} public void quiet() {{}}
            @{annotation} public void elsewhere() throws Exception {{ Thread t = new Thread(App::paint); t.start(); t.join(); }}
        }}"
    );
    project.javac("classes", &[("App", APP), ("AppTest", &test)]);
    let ran = project.under_run("", "classes", runner);
    ran.exits(1).says("during the test AppTest.elsewhere").lacks("AppTest.quiet");
}

#[test]
fn a_finding_names_its_junit_4_test() {
    let libraries = ["junit:junit:4.13.2", "org.hamcrest:hamcrest-core:1.3"];
    check_test_name(&libraries, "org.junit.Test", "org.junit.runner.JUnitCore AppTest");
}

#[test]
fn a_finding_names_its_junit_5_test() {
    let libraries = ["org.junit.platform:junit-platform-console-standalone:1.11.4"];
    check_test_name(
        &libraries,
        "org.junit.jupiter.api.Test",
        "org.junit.platform.console.ConsoleLauncher execute -c AppTest",
    );
}

#[test]
fn a_finding_names_its_testng_test() {
    let libraries =
        ["org.testng:testng:7.10.2", "com.beust:jcommander:1.82", "org.slf4j:slf4j-api:1.7.36"];
    check_test_name(
        &libraries,
        "org.testng.annotations.Test",
        "org.testng.TestNG -usedefaultlisteners false -testclass AppTest",
    );
}
