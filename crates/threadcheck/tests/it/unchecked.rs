//! Nothing is called safe, proved or clean when something that bears on it was left out.

use crate::project::Project;
use std::fs;

const RULE: &str = "@threadcheck.PredicateLink(Rule.class) @interface Never {}
    public class Rule { public static boolean check(Object self) { return false; } }";
const USER: &str = "public class User { @Never static void work() {} public static void main(String[] a) { work(); } }";
const PLAIN: &str = "public class Plain { public static void main(String[] a) {} }";

fn without_annotation_type() -> Project {
    let project = Project::new();
    project.javac("classes", &[("Rule", RULE), ("User", USER)]);
    fs::remove_file(project.path("classes/Never.class")).unwrap();
    project
}

fn with_damaged_archive() -> Project {
    let project = Project::new();
    project.javac("classes", &[("Plain", PLAIN)]);
    project.write("classes/lib/cut.jar", &project.read("threadcheck.jar")[..500]);
    project.write("rules.toml", "[deps]\n");
    project
}

#[test]
fn a_missing_annotation_type_makes_explore_and_verify_unknown() {
    let project = without_annotation_type();
    for command in ["explore classes --main User", "verify classes"] {
        project
            .threadcheck(command)
            .exits(3)
            .says("threadcheck: unknown")
            .says("1 left unchecked")
            .lacks("safe");
    }
}

#[test]
fn a_damaged_inner_archive_makes_every_analysis_unknown() {
    let project = with_damaged_archive();
    for command in [
        "explore --main Plain",
        "verify",
        "deps --config rules.toml",
        "deps --list",
        "deps --graph",
    ] {
        project.threadcheck(&format!("{command} classes")).exits(3).says("cut.jar");
    }
}

#[test]
fn a_missing_class_path_entry_or_an_unmatched_rule_makes_verify_unknown() {
    let project = Project::new();
    project.javac("classes", &[("Plain", PLAIN)]);
    project.write("rules.xml", "<threadcheck><class name='Plian'/></threadcheck>");
    project.threadcheck("verify classes").ok();
    project.threadcheck("verify classes --exclude Plian").ok();
    for option in ["--classpath typo.jar", "--contracts rules.xml", "--include Plian"] {
        project.threadcheck(&format!("verify classes {option}")).exits(3);
    }
}

#[test]
fn a_versioned_class_makes_verify_unknown() {
    let project = Project::new();
    project.javac("classes", &[("Plain", PLAIN)]);
    project.write("classes/META-INF/versions/11/Plain.class", project.read("classes/Plain.class"));
    project.threadcheck("verify classes").exits(3).says("multi-release");
}

#[test]
fn what_was_left_unchecked_is_in_every_format() {
    let project = with_damaged_archive();
    project.write(
        "run.log",
        "{\"version\":1,\"type\":\"warning\",\"message\":\"cut.jar is not checked\"}\n",
    );
    for (command, code) in [("deps classes --config rules.toml", 3), ("report run.log", 0)] {
        for format in ["text", "json", "junit", "sarif", "html"] {
            let ran = project.threadcheck(&format!("{command} --format {format}")).exits(code);
            assert!(
                ran.stdout.contains("cut.jar") && ran.stderr.contains("1 left unchecked"),
                "{ran:?}"
            );
        }
    }
    for command in ["instrument classes", "alias classes --main Plain"] {
        let json = project.threadcheck(&format!("{command} --format json")).ok().json();
        assert!(json["unchecked"][0].as_str().unwrap().contains("cut.jar"));
    }
}

#[test]
fn denied_warnings_fail_every_command() {
    let project = with_damaged_archive();
    project.write(
        "run.log",
        "{\"version\":1,\"type\":\"warning\",\"message\":\"x is not checked\"}\n",
    );
    let before = project.tree("");
    for command in [
        "instrument classes -o out",
        "strip classes -o out",
        "dump classes",
        "alias classes --main Plain",
        "deps classes --init",
        "deps classes --config rules.toml --allow-unknown",
        "explore classes --main Plain",
        "verify classes",
        "report run.log",
    ] {
        project.threadcheck(&format!("{command} --deny-warnings")).exits(1);
    }
    assert!(project.tree("") == before);
    fs::remove_file(project.path("classes/lib/cut.jar")).unwrap();
    project.threadcheck("deps classes --config rules.toml --deny-warnings").ok();
}

const DOORS: &str = r#"import threadcheck.monitor.*;
class Door { void shut() {} void pass() {} }
@Protocol("shut, passed; initial open: passed -> open, shut -> closed; closed: shut -> closed, passed -> hit; final hit: passed -> hit;")
class NoPassing {
    @Before("call(* Door.shut()) && target(d)") static void shut(Door d) {}
    @Before("call(* Door.pass()) && target(d)") static void passed(Door d) {}
}
class Early { static { Door d = new Door(); d.pass(); } }
public class Doors extends Early {
    static void leave(Door d) { d.pass(); }
    public static void main(String[] a) throws Exception {
        Thread other = new Thread(() -> leave(new Door()));
        other.start();
        other.join();
        new Door().shut();
    }
}
class Other { public static void main(String[] a) { Door d = new Door(); d.shut(); d.pass(); } }
class Around { public static void main(String[] a) throws Exception { Doors.main(a); } }"#;

#[test]
fn a_protocol_makes_verify_unknown_and_applies_in_explore() {
    let project = Project::new();
    project.javac("classes", &[("Doors", DOORS)]);
    project.threadcheck("verify classes").exits(3).says("does not run monitors").lacks("safe");
    project.threadcheck("explore classes --main Other").exits(1).says("broke");
    project.threadcheck("explore classes --main Doors").ok();
}

#[test]
fn classes_that_were_thinned_for_one_start_report_any_other() {
    let mut project = Project::new();
    project.javac("classes", &[("Doors", DOORS)]);
    project.libraries.push("classes".into());
    let test = "class Test { public static void main(String[] a) { Doors.leave(new Door()); } }";
    project.javac("tests", &[("Test", test)]);
    project.threadcheck("instrument classes --main Doors").ok().says("it is proved");
    project.java("tests", "-Dthreadcheck.log=Doors.log Doors").ok().lacks("threadcheck");
    project.threadcheck("report Doors.log").ok();
    for start in ["Other", "Around", "Test"] {
        project.java("tests", &format!("-Dthreadcheck.log={start}.log {start}")).ok();
        let ran = project.threadcheck(&format!("report {start}.log")).exits(1);
        ran.says("broke the assumption that the program starts at Doors.main");
    }
}

#[test]
fn a_call_that_only_a_run_can_check_is_unknown_until_it_is_accepted() {
    let project = Project::new();
    let source = "class Maybe { @threadcheck.predicates.OnlyEventThread static void draw() {}
        static void sometimes(boolean now) { if (now) draw(); } }";
    project.javac("classes", &[("Maybe", source)]);
    project
        .threadcheck("verify classes")
        .exits(3)
        .says("Maybe.sometimes(boolean) (Maybe.java:2): unknown");
    project.threadcheck("verify classes --allow-unknown").ok();
    project.threadcheck("verify classes --baseline known.json --update-baseline").ok();
    project.threadcheck("verify classes --baseline known.json").ok();
}

#[test]
fn a_lock_that_cannot_tell_its_owner_makes_explore_unknown() {
    let project = Project::new();
    let source = r#"import java.util.concurrent.locks.*;
        public class Reader { static final Lock LOCK = new StampedLock().asReadLock();
            @threadcheck.predicates.Holding("LOCK") static void read() {}
            public static void main(String[] a) { read(); } }"#;
    project.javac("classes", &[("Reader", source)]);
    project
        .threadcheck("explore classes --main Reader")
        .exits(3)
        .says("cannot tell which thread holds it");
}

#[test]
fn explore_checks_rules_whatever_the_mode() {
    let project = Project::new();
    project.javac("classes", &[("Rule", RULE), ("User", USER)]);
    project.threadcheck("explore classes --main User --jvm-arg=-Dthreadcheck.mode=off").exits(1);
}

#[test]
fn explore_says_why_the_jvm_did_not_start() {
    let project = Project::new();
    project.javac("classes", &[("Plain", PLAIN)]);
    project
        .threadcheck("explore classes --main Plain --jvm-arg=-Xmx1k")
        .exits(2)
        .says("Too small maximum heap");
}

#[test]
fn members_that_could_be_swapped_are_an_error() {
    let project = Project::new();
    let source = "public class Span { @threadcheck.PredicateLink(Span.class) @interface Within { int from(); int to(); }
        public static boolean check(Object self, int to, int from) { return from <= to; }
        @Within(from = 2, to = 1) void work() {} }";
    project.javac_files("bare", &[], &[project.write("Span.java", source)]);
    project.threadcheck("instrument bare").exits(2).says("not certain which are `from` and `to`");
    project.javac_files("named", &["-parameters"], &["Span.java"]);
    project.threadcheck("instrument named").ok();
}

#[test]
fn the_summary_names_the_configuration() {
    let project = Project::new();
    project.javac("classes", &[("Plain", PLAIN)]);
    project.write("threadcheck.toml", "[deps]\n");
    for command in ["instrument", "dump", "deps", "verify", "explore --main Plain"] {
        let script = format!("cd src && threadcheck {command} ../classes");
        project.shell(&script).ok().says("configured by ../threadcheck.toml");
    }
}

#[test]
fn a_cached_proof_counts_only_for_its_prover() {
    let project = Project::new().with_provers();
    let source = r#"import threadcheck.verify.*;
        @Verified(Plugin.THEOREM) final class Twice {
            @Requires("n >= 0 && n < 9") @Ensures("result > n") static int of(int n) { return n + n; } }"#;
    project.javac("classes", &[("Twice", source)]);
    project.shell("printf '#!/bin/sh\\necho unsat\\n' > prover; chmod +x prover").ok();
    project.threadcheck("verify classes --prover ./prover").ok();
    project.threadcheck("verify classes").exits(1);
    project.shell("printf '#!/bin/sh\\nexec z3 \"$1\"\\n' > prover").ok();
    project.threadcheck("verify classes --prover ./prover").exits(1);
}

#[test]
fn a_cycle_through_an_always_allowed_package_is_a_cycle() {
    let project = Project::new();
    project.javac(
        "classes",
        &[
            ("a/order/Order", "package a.order; public class Order { a.util.Format format; }"),
            ("a/util/Format", "package a.util; public class Format { a.order.Order last; }"),
        ],
    );
    for rules in [
        "always-allowed = ['*']",
        "always-allowed = ['java.*', 'a.util']\nfor-packages = ['a.order']",
    ] {
        project.write("threadcheck.toml", format!("[deps]\nforbid-cycles = true\n{rules}"));
        project.threadcheck("deps classes").exits(1).says("a cycle among 2 packages");
    }
}
