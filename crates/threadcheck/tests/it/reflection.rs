//! What the analyses make of reflection, handles, services and multi-release jars.

use crate::cases::cases;
use crate::monitors::CLOSED;
use crate::project::{Project, jars};
use std::collections::BTreeSet;

/// Each closes and then writes one `R`, in a way that no plain call shows. `unused` never runs.
const WAYS: [(&str, &str); 18] = [
    (
        "ConstantName",
        "public static void hidden() { bad(); } static void go() throws Throwable { Main.class.getMethod(\"hidden\").invoke(null); }",
    ),
    (
        "ComputedName",
        "public static class T { public void use(R r) { r.write(); } } static void go() throws Throwable { Object t = new T(); t.getClass().getMethod(\"USE\".toLowerCase(), R.class).invoke(t, closed()); }",
    ),
    (
        "ComputedClass",
        "public static class T implements Runnable { public void run() { bad(); } } static void go() throws Throwable { ((Runnable) Class.forName(\"Main$\".concat(\"T\")).getConstructor().newInstance()).run(); }",
    ),
    (
        "Initialiser",
        "static class T { static { bad(); } } static void go() throws Throwable { Class.forName(\"Main$T\"); }",
    ),
    (
        "Result",
        "public static R get() { return closed(); } static void go() throws Throwable { ((R) Main.class.getMethod(\"get\").invoke(null)).write(); }",
    ),
    (
        "Superclass",
        "static class A { private void use(R r) { r.write(); } } static class B extends A {} static void go() throws Throwable { Object[] given = {closed()}; for (var m : B.class.getSuperclass().getDeclaredMethods()) if (!m.isSynthetic()) m.invoke(new B(), given); }",
    ),
    (
        "WrittenField",
        "R kept = new R(); static void go() throws Throwable { Main m = new Main(); Main.class.getDeclaredField(\"kept\").set(m, closed()); m.kept.write(); }",
    ),
    (
        "ReadField",
        "static R kept = closed(); static void go() throws Throwable { for (var f : Main.class.getDeclaredFields()) if (!f.isSynthetic()) ((R) f.get(null)).write(); }",
    ),
    (
        "JdkMethod",
        "static void go() throws Throwable { List<R> all = new ArrayList<>(); List.class.getMethod(\"add\", Object.class).invoke(all, closed()); all.get(0).write(); }",
    ),
    (
        "Handle",
        "static void use(R r) { r.write(); } static void go() throws Throwable { MethodHandles.lookup().findStatic(Main.class, \"use\", MethodType.methodType(void.class, R.class)).bindTo(closed()).invoke(); }",
    ),
    (
        "Unreflected",
        "public static void use(R r) { r.write(); } static void go() throws Throwable { MethodHandles.lookup().unreflect(Main.class.getMethod(\"use\", R.class)).invoke(closed()); }",
    ),
    (
        "VariableHandle",
        "R kept = new R(); static void go() throws Throwable { Main m = new Main(); MethodHandles.lookup().findVarHandle(Main.class, \"kept\", R.class).set(m, closed()); m.kept.write(); }",
    ),
    (
        "Updater",
        "volatile R kept = new R(); static void go() { Main m = new Main(); AtomicReferenceFieldUpdater.newUpdater(Main.class, R.class, \"kept\").set(m, closed()); m.kept.write(); }",
    ),
    (
        "AnnotationValue",
        "enum E { A; static { bad(); } } @java.lang.annotation.Retention(java.lang.annotation.RetentionPolicy.RUNTIME) @interface N { E value(); } @N(E.A) static class T {} static void go() { T.class.getAnnotations(); }",
    ),
    (
        "InheritedToString",
        "static void go() { new Object() { public int hashCode() { bad(); return 0; } }.toString(); }",
    ),
    (
        "Service",
        "public static class T implements Runnable { public void run() { bad(); } } static void go() { for (Runnable each : ServiceLoader.load(Runnable.class)) each.run(); }",
    ),
    (
        "SecurityProperty",
        "public static class T { public T() { bad(); } } static void go() { java.security.Security.setProperty(\"ssl.SocketFactory.provider\", \"Main$T\"); javax.net.ssl.SSLSocketFactory.getDefault(); }",
    ),
    (
        "SystemProperty",
        "public static class T { public T() { bad(); } } static void go() { System.setProperty(\"java.util.logging.config.class\", \"Main$T\"); java.util.logging.Logger.getLogger(\"\"); }",
    ),
];

fn compiled(way: &str) -> Project {
    let main = format!(
        "import java.lang.invoke.*; import java.util.*; import java.util.concurrent.atomic.*;
        class R {{ void close() {{}} void write() {{}} }}
        class Other {{ static void unused(R r) {{ r.write(); }} }}
        public class Main {{
            static R closed() {{ R r = new R(); r.close(); return r; }}
            static void bad() {{ closed().write(); }}
            {way}
            public static void main(String[] a) throws Throwable {{ go(); }} }}"
    );
    let project = Project::new();
    project.javac("classes", &[("Closed", CLOSED), ("Main", &main)]);
    project.write("classes/META-INF/services/java.lang.Runnable", "Main$T");
    project
}

fn is_followed(name: &str) {
    let project = compiled(WAYS.iter().find(|way| way.0 == name).unwrap().1);
    let dump = project.threadcheck("dump classes --main Main").ok().stdout;
    let unused = dump.lines().find(|line| line.contains("method=\"unused\"")).unwrap();
    assert!(unused.contains("its method cannot run"), "{unused}");
    project.threadcheck("instrument classes --main Main").ok().lacks("any method may run");
    project.java("classes", "Main").ok().says("broke the protocol Closed").lacks("assumption");
}

cases! {
    ways, is_followed, WAYS.map(|way| way.0),
    [ConstantName, ComputedName, ComputedClass, Initialiser, Result, Superclass, WrittenField,
     ReadField, JdkMethod, Handle, Unreflected, VariableHandle, Updater, AnnotationValue, InheritedToString, Service,
     SecurityProperty, SystemProperty]
}

/// Each writes `kept` after it was closed, in code that the JDK calls at a moment that is easy to miss.
const CALLBACKS: [(&str, &str); 7] = [
    (
        "BeneathAPrinter",
        "var out = new java.io.PrintStream(new java.io.OutputStream() { public void write(int b) { use(); } }); end(); out.print(1);",
    ),
    (
        "Comparator",
        "var all = new TreeSet<Object>((a, b) -> { use(); return 0; }); end(); all.add(1);",
    ),
    (
        "Cancelled",
        "var task = new java.util.concurrent.FutureTask<Object>(() -> 1) { protected void done() { use(); } }; end(); task.cancel(true);",
    ),
    (
        "InheritedValue",
        "new InheritableThreadLocal<Object>() { protected Object childValue(Object o) { use(); return o; } }.set(1); end(); new Thread();",
    ),
    (
        "StackTrace",
        "end(); new Error() { public Throwable fillInStackTrace() { use(); return this; } };",
    ),
    (
        "UncaughtException",
        "var error = new Error() { public String getMessage() { use(); return null; } }; end(); throw error;",
    ),
    (
        "Property",
        "end(); new java.beans.PropertyDescriptor(\"size\", Main.class, null, \"setSize\").getWriteMethod().invoke(new Main(), 1);",
    ),
];

fn is_called_back(name: &str) {
    let code = CALLBACKS.iter().find(|case| case.0 == name).unwrap().1;
    let project = compiled(&format!(
        "static final R kept = new R(); static void end() {{ kept.close(); }} static void use() {{ kept.write(); }}
        public void setSize(int size) {{ use(); }} static void go() throws Throwable {{ {code} }}"
    ));
    project.threadcheck("instrument classes --main Main").ok();
    project.java("classes", "Main").says("broke the protocol Closed").lacks("assumption");
}

cases! {
    callbacks, is_called_back, CALLBACKS.map(|case| case.0),
    [BeneathAPrinter, Comparator, Cancelled, InheritedValue, StackTrace, UncaughtException, Property]
}

#[test]
fn a_version_that_inherits_what_another_overrides_is_unknown_code() {
    let mut project = Project::new();
    let main = "class Base { void close() {} void write() {} void run() { close(); write(); } }
        class Versioned extends Base { void run() {} }
        public class Main { public static void main(String[] a) { new Versioned().run(); } }";
    project.javac("classes", &[("Closed", CLOSED), ("Main", main)]);
    project.libraries.push("classes".into());
    project.javac("newer", &[("Versioned", "class Versioned extends Base {}")]);
    project.libraries.pop();
    project
        .tool("jar", "--create --file app.jar -C classes . --release 11 -C newer Versioned.class")
        .ok();
    project.threadcheck("instrument app.jar --main Main").ok().says("any method may run");
    project.java("app.jar", "Main").ok().says("broke the protocol Closed");
}

#[test]
fn any_method_of_any_class_is_unknown_code() {
    let project = compiled(
        "public static void hidden() { bad(); }
        static void go() throws Throwable { Class.forName(\"MAIN\".replace(\"AIN\", \"ain\")).getMethod(\"HIDDEN\".toLowerCase()).invoke(null); }",
    );
    project
        .threadcheck("instrument classes --main Main")
        .ok()
        .says("any method may run, on any thread, because reflection");
    project.java("classes", "Main").ok().says("broke the protocol Closed");
}

#[test]
fn past_its_budget_an_analysis_falls_back_and_says_so() {
    let project = compiled("static void go() { bad(); }");
    project
        .threadcheck("instrument classes --main Main --analysis-budget 0")
        .ok()
        .says("only `quick` ran, because the points-to analysis is past its budget of 0 MB")
        .says("disabled 0 by quick; 3 left");
    project.java("classes", "Main").ok().says("broke the protocol Closed");
}

#[test]
fn each_version_in_a_multi_release_jar_is_analysed() {
    let mut project = Project::new();
    let main = "class R { void close() {} void write() {} }
        class Other { static void unused(R r) { r.write(); } }
        class Versioned { static R pick(R r) { return new R(); } }
        public class Main { public static void main(String[] a) { R r = new R(); r.close(); Versioned.pick(r).write(); } }";
    project.javac("classes", &[("Closed", CLOSED), ("Main", main)]);
    project.threadcheck("instrument classes -o plain --main Main").ok().says("it is proved");

    let newer = "class Versioned { static R pick(R r) { return same(r); } private static R same(R r) { return r; } }";
    project.libraries.push("classes".into());
    project.javac("newer", &[("Versioned", newer)]);
    project.libraries.pop();
    project
        .tool("jar", "--create --file app.jar -C classes . --release 11 -C newer Versioned.class")
        .ok();
    project
        .threadcheck("instrument app.jar --main Main")
        .ok()
        .says("1 by orphans")
        .lacks("any method may run");
    project.java("app.jar", "Main").ok().says("broke the protocol Closed");
    project.java("app.jar", "-Djdk.util.jar.enableMultiRelease=false Main").ok().lacks("broke");
}

/// Each object that is ever kept in a field is reported at every method that is then called on it.
/// A method that the analysis takes never to run reports that it does.
const KEPT_AND_CALLED: &str =
    "import threadcheck.monitor.*; @Protocol(pattern = \"kept called+\") class Seen {
    @Before(\"set(Object+ *) && args(o)\") static void kept(Object o) {}
    @Before(\"execution(!static * *(..)) && this(o)\") static void called(Object o) {} }";

fn has_the_objects_and_calls_of_a_real_run(jar: &str, main: &str, file: (&str, &str)) {
    let project = Project::new();
    project.javac("rules", &[("Seen", KEPT_AND_CALLED)]);
    project.write("app.jar", std::fs::read(&jars(&[jar])[0]).unwrap());
    project.write(file.0, file.1);
    let [(all, plain), (left, thinned)] = ["none", "nop"].map(|level| {
        let line = format!(
            "instrument app.jar -o {level}.jar --classpath rules --monitor Seen --main {main} --analysis {level} --format json"
        );
        let summary = project.threadcheck(&line).ok().json()["summary"]["monitors"].take();
        assert!(summary["unknownCode"].is_null(), "{summary}");
        let ran = project.java(&format!("{level}.jar"), &format!("{main} {}", file.0));
        let reports = ran.stderr.lines().filter_map(|line| line.split_once(" on thread "));
        (summary["left"].as_u64().unwrap(), BTreeSet::from_iter(reports.map(|own| own.0.to_owned())))
    });
    assert!(plain.len() > 30 && left * 10 < all * 9, "{} reports; {left} of {all}", plain.len());
    assert_eq!(Vec::from_iter(plain.symmetric_difference(&thinned)), Vec::<&String>::new());
}

#[test]
fn jtidy_runs_as_it_was_analysed() {
    let page =
        ("page.html", "<title>t</title><p align=left>one <b>two<table><tr><td>three</table>");
    has_the_objects_and_calls_of_a_real_run("net.sf.jtidy:jtidy:r938", "org.w3c.tidy.Tidy", page);
}

#[test]
fn sat4j_runs_as_it_was_analysed() {
    let formula = ("small.cnf", "p cnf 3 4\n1 2 0\n-1 3 0\n-2 -3 0\n1 -3 0\n");
    let jar = "org.ow2.sat4j:org.ow2.sat4j.core:2.3.6";
    has_the_objects_and_calls_of_a_real_run(jar, "org.sat4j.BasicLauncher", formula);
}
