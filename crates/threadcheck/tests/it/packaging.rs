//! A program that ran still runs, however it is packaged. Each case uses the real tool.

use crate::project::{Project, Ran, jars};

const MAIN: &str = r#"package app; public class Main {
    @interface GuardedBy { String value(); }
    @GuardedBy("this") int count;
    public static void main(String[] a) { new Main().count = 1; System.out.println("ran"); } }"#;

fn project() -> Project {
    let project = Project::new();
    project.javac("classes", &[("app/Main", MAIN)]);
    project
}

#[track_caller]
fn assert_checked(ran: Ran) {
    ran.ok().says("broke @GuardedBy").says("ran");
}

#[test]
fn a_launcher_gets_the_runtime_for_its_libraries_and_a_plugin_gets_its_own() {
    let project = project();
    let launcher = r#"public class Launch { public static void main(String[] a) throws Exception {
        ClassLoader loader = a.length == 0 ? Launch.class.getClassLoader()
            : new java.net.URLClassLoader(new java.net.URL[] {new java.io.File(a[0]).toURI().toURL()}, null);
        loader.loadClass("app.Main").getMethod("main", String[].class).invoke(null, (Object) a); } }"#;
    project.javac("launcher", &[("Launch", launcher)]);
    project.write("manifest", "Main-Class: Launch\nClass-Path: lib/app.jar\n");
    project
        .shell("mkdir -p dist/lib dist/plugins && jar cf dist/lib/app.jar -C classes . && cp dist/lib/app.jar dist/plugins
                jar cfm dist/run.jar manifest -C launcher . && cp -r dist jars")
        .ok();
    project
        .threadcheck("instrument jars/run.jar jars/lib/app.jar")
        .ok()
        .says("the runtime is embedded")
        .lacks("warning");
    assert_checked(project.tool("java", "-jar jars/run.jar"));
    for (out, option) in [("default", ""), ("forced", "--embed-runtime yes")] {
        project
            .threadcheck(&format!("instrument dist -o {out} {option}"))
            .ok()
            .says("the runtime is embedded");
        assert_checked(project.tool("java", &format!("-jar {out}/run.jar")));
        assert_checked(project.tool("java", &format!("-jar {out}/run.jar {out}/plugins/app.jar")));
        project.threadcheck(&format!("strip {out}")).ok();
        for jar in ["run.jar", "lib/app.jar", "plugins/app.jar"] {
            let entries = |folder: &str| xtask::unzip(&project.path(folder).join(jar)).unwrap();
            assert!(entries(out) == entries("dist"), "{jar}");
        }
    }
}

#[test]
fn modules_link_into_an_image_and_lose_their_stale_hashes() {
    let project = Project::new();
    project.write("src/app/app/Main.java", MAIN);
    project.write("src/app/module-info.java", "module app { requires base; }");
    project.write("src/base/base/B.java", "package base; public class B {}");
    project.write("src/base/module-info.java", "module base { exports base; }");
    project
        .shell("javac --module-source-path src -d m -m app,base && mkdir mods && jar cf mods/app.jar -C m/app . &&
                jar -c -f mods/base.jar --hash-modules app --module-path mods -C m/base .")
        .ok();
    project
        .threadcheck("instrument mods/app.jar mods/base.jar -o out")
        .ok()
        .says("the runtime jar is needed");
    assert_checked(project.tool("java", "-p out:threadcheck.jar -m app/app.Main"));
    project.tool("jlink", "-p out:threadcheck.jar --add-modules app --output image").ok();
    assert_checked(project.shell("image/bin/java -m app/app.Main"));
}

#[test]
fn copies_that_cannot_share_a_module_path_get_a_warning() {
    let project = project();
    project.shell("jar cfe one.jar app.Main -C classes . && cp one.jar two.jar").ok();
    project.threadcheck("instrument one.jar two.jar").ok().says("cannot share a module path");
}

#[test]
fn a_stray_module_info_does_not_keep_the_runtime_out() {
    let project = project();
    project.javac("stray", &[("module-info", "module some.library {}")]);
    for place in ["module-info.class", "META-INF/versions/9/module-info.class"] {
        let entries = [
            ("META-INF/MANIFEST.MF", &b"Main-Class: app.Main\n"[..]),
            ("app/Main.class", &project.read("classes/app/Main.class")),
            (place, &project.read("stray/module-info.class")),
        ];
        project
            .write("fat.jar", crate::archives::zipped(zip::CompressionMethod::Deflated, &entries));
        project.threadcheck("instrument fat.jar").ok();
        assert_checked(project.tool("java", "-jar fat.jar"));
    }
}

#[test]
fn a_bundle_finds_the_runtime_bundle_in_felix() {
    let mut project = project();
    project.libraries = jars(&["org.apache.felix:org.apache.felix.framework:7.0.5"]);
    let start = "package app; import org.osgi.framework.*; public class Start implements BundleActivator {
        public void start(BundleContext c) { Main.main(null); } public void stop(BundleContext c) {} }";
    let host = r#"public class Host { public static void main(String[] jars) throws Exception {
        var felix = new org.apache.felix.framework.FrameworkFactory().newFramework(java.util.Map.of());
        felix.start();
        org.osgi.framework.Bundle last = null;
        for (String jar : jars) last = felix.getBundleContext().installBundle(new java.io.File(jar).toURI().toString());
        try { last.start(); } finally { felix.stop(); } } }"#;
    project.javac("classes", &[("app/Start", start)]);
    project.javac("host", &[("Host", host)]);
    let headers = "Bundle-ManifestVersion: 2\nBundle-SymbolicName: app\nBundle-Activator: app.Start\nImport-Package: org.osgi.framework\n";
    project.write("manifest", headers);
    project.tool("jar", "cfm app.jar manifest -C classes .").ok();
    project.under_run("--own app.*", "host", "Host app.jar").exits(1).says("broke @GuardedBy");
    project.shell("rm -r felix-cache").ok();
    project.threadcheck_with_libraries("instrument app.jar -o out.jar").ok();
    assert_checked(project.java("host", "Host threadcheck.jar out.jar"));
    project.threadcheck("strip out.jar").ok();
    assert!(
        xtask::unzip(&project.path("out.jar")).unwrap()
            == xtask::unzip(&project.path("app.jar")).unwrap()
    );
}

#[test]
fn a_war_runs_in_tomcat_and_its_loader_is_collected() {
    let mut project = project();
    project.libraries = jars(&[
        "org.apache.tomcat.embed:tomcat-embed-core:11.0.29",
        "org.apache.tomcat:tomcat-annotations-api:11.0.29",
    ]);
    let listener = "package app; import jakarta.servlet.*; @jakarta.servlet.annotation.WebListener
        public class Start implements ServletContextListener {
        public void contextInitialized(ServletContextEvent e) { Main.main(null); Main.main(null); } }";
    let host = r#"public class Host { public static void main(String[] a) throws Exception {
        var tomcat = new org.apache.catalina.startup.Tomcat();
        tomcat.setAddDefaultWebXmlToWebapp(false);
        var context = tomcat.addWebapp("", new java.io.File(a[0]).getAbsolutePath());
        tomcat.start();
        var loader = new java.lang.ref.WeakReference<>(context.getLoader().getClassLoader());
        tomcat.getHost().removeChild(context);
        context = null;
        for (int i = 0; i < 100 && loader.get() != null; i++) { Thread.sleep(100); System.gc(); }
        System.out.println(loader.get() == null ? "collected" : "leaked");
        tomcat.stop(); } }"#;
    project.javac("classes", &[("app/Start", listener)]);
    project.javac("host", &[("Host", host)]);
    project.shell("mkdir -p war/WEB-INF && mv classes war/WEB-INF && jar cf app.war -C war .").ok();
    for input in ["app.war", "war"] {
        let loaded = project.under_run("", "host", &format!("Host {input}"));
        loaded.exits(1).says("2 violations").says("collected");
        project
            .threadcheck_with_libraries(&format!("instrument {input}"))
            .ok()
            .says("the runtime is embedded");
        assert_checked(
            project
                .java("host", &format!("-Dthreadcheck.log={input}.log Host {input}"))
                .says("collected"),
        );
        project
            .threadcheck(&format!("report {input}.log"))
            .exits(1)
            .says("2 violations")
            .lacks("not whole");
    }
}

#[test]
fn mocks_and_spies_break_no_rule() {
    let mut project = Project::new().with_support();
    project.libraries.extend(jars(&[
        "org.mockito:mockito-core:5.20.0",
        "net.bytebuddy:byte-buddy:1.17.7",
        "net.bytebuddy:byte-buddy-agent:1.17.7",
        "org.objenesis:objenesis:3.4",
    ]));
    let main = r#"import static org.mockito.Mockito.*; import static support.Check.*;
        public class Main {
        @interface GuardedBy { String value(); }
        public interface Api { @support.Never int size(); }
        @support.Never public static class Screen { public int size() { return 0; } }
        public static class Service {
            final Object lock = new Object();
            public void add() { synchronized (lock) { bump(); } }
            @GuardedBy("lock") public void bump() {} }
        public static void main(String[] a) {
            holds(() -> { Screen screen = mock(Screen.class); when(screen.size()).thenReturn(1); equal(screen.size(), 1); });
            holds(() -> { Api api = mock(Api.class); when(api.size()).thenReturn(1); equal(api.size(), 1); });
            Service spy = spy(new Service());
            holds(() -> { spy.add(); verify(spy).bump(); });
            breaks(spy::bump, "@GuardedBy");
            done(); } }"#;
    let user = "public class User { public static void main(String[] a) { org.mockito.Mockito.mock(Main.Api.class).size(); } }";
    project.javac("classes", &[("Main", main), ("User", user)]);
    project.under_run("", "classes", "Main").says("expectations met, 0 not").says("1 violation at");
    project.under_run("", "classes", "User").exits(1).says("size() broke @Never");
    project.threadcheck_with_libraries("instrument classes").ok();
    project.java("classes", "Main").ok().says("expectations met, 0 not");
}
