//! Monitors and their analyses. `programs` has the tests of single advice and of the presets.

use crate::project::{Project, jars, testdata};
use std::collections::BTreeMap;
use std::fs;
use xtask::jars::ASPECTJ;

fn pool() -> String {
    fs::read_to_string(testdata("monitors/Pool.java")).unwrap()
}

#[test]
fn each_level_leaves_less_advice() {
    let (machine, project) = (pool(), Project::new());
    let declared = machine.split("@Dependency(").nth(1).unwrap().lines().next().unwrap();
    let lists =
        machine.replace(declared, "\"dependency { strong shut(c), send(c); weak open(c) }\")");
    for (source, at_nop) in [(lists, "shut open send"), (machine.clone(), "")] {
        project.javac("classes", &[("Pool", &source)]);
        let all = "shut shut open send";
        for (level, expected) in
            [("none", all), ("quick", all), ("orphans", "shut open send"), ("nop", at_nop)]
        {
            project
                .threadcheck(&format!("instrument classes -o out --main Pool --analysis {level}"))
                .ok();
            assert_eq!(project.java("out", "Pool").ok().stdout.trim(), expected, "{level}");
        }
    }
    insta::assert_snapshot!(
        project.threadcheck("instrument classes -o out --main Pool").ok().stderr
    );
    project
        .tool("javap", "-p -v out/Pool.class")
        .ok()
        .says("runtime/Start")
        .lacks("runtime/Protocols");
    insta::assert_snapshot!(
        "shadows",
        project.threadcheck("dump classes --main Pool --analysis orphans").ok().stdout
    );

    project.threadcheck("instrument classes -o out").ok();
    assert_eq!(project.java("out", "-Dthreadcheck.mode=off Pool").ok().stdout.trim(), "");
    project.threadcheck("instrument classes --analysis quick").exits(2).says("pass --main CLASS");
    project.threadcheck("explore classes --main Pool --outputs").ok().says("shut shut open send");
    project.threadcheck("instrument classes --main Pol").exits(2).says("there is no class Pol");
    project.javac("classes", &[("Pool", &machine.replace("used.send();", ""))]);
    project
        .threadcheck("dump classes --main Pool")
        .ok()
        .says("disabled-by=\"quick\" reason=\"there is no shadow of `send`\"");
}

pub(crate) const CLOSED: &str = "import threadcheck.monitor.*;
    @Protocol(\"closed, written; initial open: written -> open, closed -> shut; shut: closed -> shut, written -> bad; final bad;\")
    public class Closed {
        @Before(\"call(* close()) && target(o)\") static void closed(Object o) {}
        @Before(\"call(* write()) && target(o)\") static void written(Object o) {}
    }";

/// The violation is in code to which no plain call leads, or on an object that the JDK hands over.
#[test]
fn hidden_ways_keep_their_shadows() {
    let programs = [
        "public static class Text extends java.util.ListResourceBundle { protected Object[][] getContents() { R r = new R(); r.close(); r.write(); return new Object[0][]; } }
         static void go() { java.util.ResourceBundle.getBundle(\"Main$Text\").getKeys(); }",
        "static void use(R r) { r.write(); } static void end(R r) { r.close(); } static void go() { R r = new R(); for (int i = 0; i < 2; i++) { use(r); end(r); } }",
        "public static class Made { public Made(R r) { r.write(); } } static void go() throws Exception { R r = new R(); r.close(); Made.class.getConstructors()[0].newInstance(r); }",
        "public static class Made extends R {} static void go() throws Exception { R r = Made.class.newInstance(); r.close(); r.write(); }",
        "record Pair(Object o) {} static void go() { new Pair(new Object() { public int hashCode() { R r = new R(); r.close(); r.write(); return 0; } }).hashCode(); }",
        "interface I { default void d() { R r = new R(); r.close(); r.write(); } } static void go() { Runnable r = (Runnable & I) () -> {}; ((I) r).d(); }",
        "static int bad() { R r = new R(); r.close(); r.write(); return 0; } interface I { int K = bad(); default void d() {} void e(); } static void go() { I i = () -> {}; }",
        "enum E { A; void close() {} void write() {} } static void go() { E.A.close(); E.valueOf(\"A\").write(); }",
        "static volatile boolean done; static class F extends R { protected void finalize() { close(); write(); done = true; } }
         static void go() { new F(); while (!done) System.gc(); }",
        "static void go() { R r = new R(); r.close(); r.close(); r.write(); }",
        "static void go() { R earlier = null; for (int i = 0; i < 2; i++) { R r = new R(); if (earlier != null) earlier.write(); r.write(); r.close(); earlier = r; } }",
    ];
    let project = Project::new();
    let main = |at: usize| {
        format!(
            "package p{at}; class R {{ void close() {{}} void write() {{}} }} public class Main {{ {} public static void main(String[] a) throws Exception {{ go(); }} }}",
            programs[at].replace("\"Main$", &format!("\"p{at}.Main$"))
        )
    };
    let sources: Vec<_> = (0..programs.len()).map(|at| (format!("p{at}/Main"), main(at))).collect();
    project.javac("rules", &[("Closed", CLOSED)]);
    project.javac(
        "classes",
        &sources.iter().map(|(name, text)| (&**name, &**text)).collect::<Vec<_>>(),
    );
    for (at, program) in programs.iter().enumerate() {
        project
            .threadcheck(&format!("instrument classes/p{at} rules -o out/p{at} --main p{at}.Main"))
            .ok();
        let ran = project.java("out", &format!("p{at}.Main")).ok();
        assert!(ran.stderr.contains("broke the protocol Closed"), "{program}");
    }
}

#[test]
fn the_class_that_inherits_main_is_initialised() {
    let project = Project::new();
    let main =
        "class Base { void close() {} void write() {} public static void main(String[] a) {} }
        class Main extends Base { static { Base b = new Base(); b.close(); b.write(); } }";
    project.javac("classes", &[("Closed", CLOSED), ("Main", main)]);
    project.threadcheck("instrument classes --main Main").ok();
    project.java("classes", "Main").ok().says("broke the protocol Closed");
}

#[test]
fn iterators_are_told_apart_unless_they_may_be_the_empty_one() {
    let rule = CLOSED.replace("close()", "hasNext()").replace("write()", "toString()");
    let main = |make: &str| {
        format!(
            "public class Main {{ public static void main(String[] a) {{ var c = {make}; var d = {make}; c.keySet().iterator().hasNext(); d.keySet().iterator().toString(); c.keySet().iterator().toString(); }} }}"
        )
    };
    let project = Project::new();
    project.javac("classes", &[("Closed", &rule), ("Main", &main("new java.util.HashMap<>()"))]);
    project
        .threadcheck("instrument classes -o out --main Main --analysis orphans")
        .ok()
        .says("3 by orphans; 0 left");
    project.javac("classes", &[("Main", &main("new java.util.Hashtable<>()"))]);
    project.threadcheck("instrument classes -o out --main Main").ok();
    project.java("out", "Main").ok().says("broke the protocol Closed");
}

#[test]
fn a_protocol_spans_modules_and_reports_like_a_contract() {
    let mut project = Project::new();
    project.javac("library", &[("Closed", CLOSED), ("R", "public class R { public void close() {} public void write() {}\n public void finish() { close(); } }")]);
    project.threadcheck("instrument library").ok();
    project.libraries.push("library".into());
    project.javac("classes", &[("Main", "public class Main { public static void main(String[] a) { R r = new R(); r.finish(); r.write(); } }")]);
    project
        .threadcheck_with_libraries("instrument classes --monitor Close")
        .exits(2)
        .says("the monitor Close was not found");
    project.write("threadcheck.toml", "monitors = [\"Closed\"]");
    project
        .threadcheck_with_libraries("instrument classes --main Main")
        .ok()
        .says("no shadow is disabled, because a class outside the inputs");
    project
        .java("classes", "-Dthreadcheck.mode=throw -Dthreadcheck.log=log.jsonl Main")
        .exits(1)
        .says("ViolationError");
    project
        .threadcheck("report log.jsonl")
        .exits(1)
        .says("broke the protocol Closed calling R.write()")
        .says("closed at R.java:2");
}

#[test]
fn tracking_is_weak_and_safe_between_threads() {
    let project = Project::new();
    project.javac_files("classes", &["-g"], &[testdata("monitors/Churn.java")]);
    project.threadcheck("instrument classes --preset jdk-protocols").ok();
    project
        .java("classes", "-Xmx48m Churn 1000000")
        .ok()
        .says("collected: true")
        .says("violations: 1010");
}

#[test]
fn faults_point_into_the_declaration() {
    let project = Project::new();
    project.javac_files("classes", &["-g"], &[testdata("errors/monitors/Faulty.java")]);
    insta::assert_snapshot!(project.threadcheck("instrument classes --verbose").exits(2).stderr);
    project.javac_files("bare", &[], &[testdata("monitors/Pool.java")]);
    project
        .threadcheck("instrument bare")
        .exits(2)
        .says("compile the monitor with -g or -parameters");
    let deep = format!(
        "@threadcheck.monitor.Monitor class Deep {{ @threadcheck.monitor.Before(\"{}\") static void a() {{}} }}",
        "(".repeat(60_000)
    );
    project.javac("deep", &[("Deep", &deep)]);
    project.threadcheck("instrument deep").exits(2).says("nested past the limit of 200");
}

/// Stands in for the line of an execution, which the two tools choose differently.
const EXECUTION: &str = "execution";

#[test]
fn shadows_are_those_of_aspectj() {
    let (project, jar, aspectj) =
        (Project::new(), &jars(&["com.google.code.gson:gson:2.15.0"])[0], jars(&ASPECTJ));
    let pointcuts = fs::read_to_string(testdata("monitors/pointcuts.txt")).unwrap();
    let pointcuts: Vec<_> = pointcuts.lines().collect();
    let each = |line: &dyn Fn(usize, &str) -> String| {
        pointcuts.iter().enumerate().map(|(at, pointcut)| line(at, pointcut)).collect::<String>()
    };
    project.write(
        "Peer.aj",
        format!(
            "aspect Peer {{ {} }}",
            each(&|_, pointcut| format!("before(): ({pointcut}) && !within(Peer) {{}}\n"))
        ),
    );
    let advice = each(&|at, pointcut| {
        format!("@threadcheck.monitor.Before(\"{pointcut}\") static void a{at}() {{}}\n")
    });
    project.javac(
        "rules",
        &[("Own", &format!("@threadcheck.monitor.Monitor class Own {{ {advice} }}"))],
    );

    project.javac_files("shapes", &["-g"], &[testdata("monitors/Annotated.java")]);

    // By pointcut, class and line: how many more shadows we have.
    let (mut surplus, mut total) = (BTreeMap::<(usize, String, String), i32>::new(), 0);
    let mut dump = project.command();
    let dump = project
        .run(dump.args(["dump", "--classpath", "rules", "--monitor", "Own", "shapes"]).arg(jar))
        .ok()
        .stdout;
    let after = |line: &str, start: &str, end: char| {
        line.split(start).nth(1).unwrap().split(end).next().unwrap().to_owned()
    };
    for line in
        dump.lines().filter(|line| line.contains("<shadow ") && !line.contains(" refers-to="))
    {
        let at = after(line, "advice=\"a", '"').parse().unwrap();
        let number = if line.contains(" executes=") {
            EXECUTION.into()
        } else {
            after(line, " line=\"", '"')
        };
        *surplus.entry((at, after(line, " class=\"", '"'), number)).or_default() += 1;
    }
    let mut ajc = project.jdk.tool("java");
    ajc.arg("-cp").arg(&aspectj[0]).args([
        "org.aspectj.tools.ajc.Main",
        "-17",
        "-showWeaveInfo",
        "-Xlint:ignore",
        "-proceedOnError",
        "Peer.aj",
        "-outjar",
        "woven.jar",
        "-cp",
    ]);
    let woven = project.run(
        ajc.arg(&aspectj[1])
            .arg("-inpath")
            .arg(xtask::class_path([jar, &project.path("shapes")]).unwrap()),
    );
    let mut matched = vec![0; pointcuts.len()];
    for line in woven.stdout.lines().filter(|line| line.contains("Join point '")) {
        let at = after(line, "(Peer.aj:", ')').parse::<usize>().unwrap() - 1;
        let number = if line.contains("-execution(") {
            EXECUTION.into()
        } else {
            after(line, ".java:", ' ')
        };
        *surplus.entry((at, after(line, "in Type '", '\''), number)).or_default() -= 1;
        (matched[at], total) = (matched[at] + 1, total + 1);
    }
    surplus.retain(|_, more| *more != 0);
    let differences: Vec<_> = surplus
        .iter()
        .map(|((at, class, line), more)| format!("{} {class}:{line} {more:+}", pointcuts[*at]))
        .collect();
    println!("{total} shadows; by pointcut: {matched:?}");
    // AspectJ misses a call of `ConcurrentMap.putAll`, and holds that no `Set` can be a `List` too.
    assert!(total > 1000 && !matched.contains(&0), "{}", woven.stderr);
    insta::assert_snapshot!(differences.join("\n"));
}
