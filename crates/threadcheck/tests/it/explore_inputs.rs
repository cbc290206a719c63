//! `threadcheck explore` on classes from other compilers and in other layouts, and what counts as own code.

use crate::project::{Project, jars};

/// Two threads call `Counter.add`, which another source has.
const ADDS: (&str, &str) = (
    "Adds",
    "public class Adds { public static void main(String[] a) throws Exception {
        Counter counter = new Counter(); Thread other = new Thread(counter::add);
        other.start(); counter.add(); other.join(); assert a.length > 0 || counter.count == 2; } }",
);
const RACY: (&str, &str) =
    ("Counter", "public class Counter { int count; public void add() { count++; } }");

#[test]
fn a_multi_release_jar_runs_as_the_jvm_would_run_it() {
    let project = Project::new();
    let locked = "public class Counter { int count; public void add() { synchronized (this) { count++; } } }";
    for (folder, text, release) in [("old", locked, "8"), ("new", RACY.1, "11")] {
        project.javac_files(
            folder,
            &["-g", "--release", release],
            &[project.write("Counter.java", text)],
        );
    }
    project.javac_files("classes", &["-g", "-cp", "old"], &[project.write("Adds.java", ADDS.1)]);
    project.tool("jar", "--create --file lib.jar -C old . --release 11 -C new .").ok();
    for inputs in ["classes --classpath lib.jar", "classes lib.jar"] {
        project
            .threadcheck(&format!("explore {inputs} --main Adds"))
            .exits(1)
            .says("AssertionError");
    }
}

#[test]
fn a_race_is_reported_only_in_own_code_that_does_not_accept_it() {
    let project = Project::new();
    project.javac("classes", &[ADDS, RACY]);
    project.tool("jar", "--create --file lib.jar -C classes Counter.class").ok();
    let explore =
        |options: &str| project.threadcheck(&format!("explore {options} --main Adds -- unchecked"));
    explore("classes --exclude Counter").ok();
    // A lone class file is found too.
    explore("classes/Adds.class --classpath lib.jar").ok().says("data races inside libraries");
    explore("classes/Adds.class --classpath lib.jar --own Counter").exits(1).says("data race");
    explore("classes/Adds.class lib.jar").exits(1).says("data race");
    project.javac(
        "classes",
        &[(
            "Counter",
            &RACY.1.replace("{ int", "{ @threadcheck.SuppressChecks(\"a statistic\") int"),
        )],
    );
    explore("classes").ok();
    project
        .threadcheck("explore classes --main Adds")
        .exits(1)
        .says("AssertionError")
        .lacks("data race");
}

#[test]
fn classes_for_java_1_4_run() {
    let project = Project::new();
    let source = "public class Old implements Runnable { static int count;
        static synchronized void add() { try { count++; } finally { try { count++; } finally { count--; } } }
        public void run() { add(); }
        public static void main(String[] a) throws Exception { Thread other = new Thread(new Old());
            a.clone(); other.start(); add(); other.join(); System.out.print(count); } }";
    project.write("Old.java", source);
    let ecj = jars(&["org.eclipse.jdt:ecj:3.33.0"]).remove(0);
    project
        .run(
            project
                .jdk
                .tool("java")
                .arg("-jar")
                .arg(ecj)
                .args(["-1.4", "-nowarn", "-d", "classes", "Old.java"]),
        )
        .ok();
    project.tool("javap", "-c -cp classes Old").says("jsr");
    let ran = project.threadcheck("explore classes --main Old --outputs --format json").ok().json();
    assert_eq!((&ran["outputs"], &ran["schedules"]), (&serde_json::json!(["2"]), &2.into()));
}

#[test]
fn an_enum_of_kotlin_runs() {
    let mut project = Project::new();
    project.libraries.extend(jars(&[xtask::jars::KOTLIN[1]]));
    let source = "class Modes { public static void main(String[] a) { assert kotlin.LazyThreadSafetyMode.values().length == 3; } }";
    project.javac("classes", &[("Modes", source)]);
    project.threadcheck_with_libraries("explore classes --main Modes").ok();
}

#[test]
fn previews_and_compact_programs_start() {
    let project = Project::on(25);
    let preview = "class Narrow { public static void main(String[] a) { assert a.length instanceof byte small && small == 0; } }";
    project.javac_files(
        "preview",
        &["--enable-preview", "--release", "25"],
        &[project.write("Narrow.java", preview)],
    );
    project.threadcheck("explore preview --main Narrow").ok();
    project.javac(
        "classes",
        &[(
            "Compact",
            "@threadcheck.predicates.OnlyEventThread void draw() {} void main() { draw(); }",
        )],
    );
    project.threadcheck("explore classes --main Compact").exits(1).says("broke @OnlyEventThread");
    project.threadcheck("verify classes").exits(1).says("the program starts there");
}

#[test]
fn what_a_jvm_draws_anew_is_the_same_in_each_run() {
    let project = Project::new();
    let source = "import java.util.*; class Drawn { enum Suit { A, B, C } public static void main(String[] a) {
        System.out.print(List.of(Set.of(1, 2, 3, 4, 5), new Object(), Suit.B.hashCode(), Drawn.class.hashCode(),
            Thread.currentThread().hashCode(), new Thread().getId())); } }";
    project.javac("classes", &[("Drawn", source)]);
    let run = || {
        project
            .threadcheck("explore classes --main Drawn --outputs")
            .ok()
            .says("identity hash codes")
            .stdout
    };
    assert_eq!(run(), run());
}

#[test]
fn a_spin_on_an_exchange_waits() {
    let project = Project::new();
    let source = "import java.util.concurrent.atomic.*; class Counter { final AtomicInteger lock = new AtomicInteger(); int count;
        void add() { while (lock.compareAndExchange(0, 1) == 1) { } count++; lock.set(0); } }";
    project.javac("classes", &[ADDS, ("Counter", source)]);
    project.threadcheck("explore classes --main Adds").ok().says("safe");
}

#[test]
fn a_protocol_is_checked_in_each_schedule() {
    let project = Project::new();
    let protocol = r#"import threadcheck.monitor.*;
        @Protocol("closed, written; initial open: written -> open, closed -> shut; shut: written -> bad; final bad;")
        public class Closed {
            @Before("call(* close()) && target(o)") static void closed(Object o) {}
            @Before("call(* write()) && target(o)") static void written(Object o) {}
        }"#;
    let source = "class Sink { void close() {} void write() {} public static void main(String[] a) throws Exception {
        Sink sink = new Sink(); Thread other = new Thread(() -> sink.close());
        if (a.length > 0) sink.write(); other.start(); if (a.length == 0) sink.write(); } }";
    project.javac("classes", &[("Closed", protocol), ("Sink", source)]);
    project.threadcheck("explore classes --main Sink").exits(1).says("Closed");
    project.threadcheck("explore classes --main Sink -- early").ok();
}

#[test]
fn a_use_before_a_hand_over_is_found() {
    let project = Project::new();
    let source = "class Pen { @threadcheck.predicates.ThreadConfined void use() {} public static void main(String[] a) {
        Pen pen = new Pen(); pen.use(); new Thread(() -> pen.use()).start(); threadcheck.ThreadCheck.handOver(pen); } }";
    project.javac("classes", &[("Pen", source)]);
    project.threadcheck("explore classes --main Pen").exits(1).says("broke @ThreadConfined");
}

#[test]
fn a_missing_class_is_no_finding() {
    let project = Project::new();
    project.javac("classes", &[ADDS, RACY]);
    std::fs::remove_file(project.path("classes/Counter.class")).unwrap();
    project
        .threadcheck("explore classes --main Adds")
        .exits(3)
        .says("ClassNotFoundException: Counter");
}

#[test]
fn the_verifier_accepts_each_class_that_the_scheduler_patches() {
    for jdk in [8, 17, 25] {
        let project = Project::on(jdk);
        let source = r#"import java.util.*; import java.util.jar.*; class Links { public static void main(String[] a) throws Exception {
            String option = java.lang.management.ManagementFactory.getRuntimeMXBean().getInputArguments().toString();
            String patch = option.replaceFirst(".*(/p:|java.base=)(.*?\\.jar).*", "$2"); int linked = 0;
            for (JarEntry entry : Collections.list(new JarFile(patch).entries())) {
                String name = entry.getName().replace(".class", "").replace('/', '.');
                if (!name.startsWith("threadcheck.") && !name.endsWith(".Trampoline")) { Class.forName(name, false, null).getDeclaredMethods(); linked++; } }
            System.out.print(linked > 1500); } }"#;
        project.javac("classes", &[("Links", source)]);
        let ran = project.threadcheck("explore classes --main Links --outputs --format json --allow-unknown --jvm-arg=-Xverify:all");
        assert_eq!(ran.ok().lacks("cannot run").json()["outputs"], serde_json::json!(["true"]));
    }
}
