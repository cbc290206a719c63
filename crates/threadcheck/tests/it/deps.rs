//! `threadcheck deps`.

use crate::project::{Project, jars, testdata};

/// One class `A` in each package, with a field for each package that it depends on.
fn packages(graph: &[(&str, &[&str])]) -> Project {
    let source = |(package, targets): &(&str, &[&str])| {
        let fields: String =
            targets.iter().enumerate().map(|(n, target)| format!("{target}.A f{n}; ")).collect();
        (
            format!("{}/A", package.replace('.', "/")),
            format!("package {package}; public class A {{ {fields}}}"),
        )
    };
    let (project, sources) = (Project::new(), graph.iter().map(source).collect::<Vec<_>>());
    project.javac(
        "classes",
        &sources.iter().map(|(name, text)| (name.as_str(), text.as_str())).collect::<Vec<_>>(),
    );
    project
}

#[test]
fn every_way_to_name_a_class_is_found_and_rewriting_adds_none() {
    let project = Project::new();
    project.javac_files("classes", &["-g"], &xtask::files(&testdata("deps"), ".java"));
    project.write("threadcheck.toml", "[deps]\nfor-packages = ['app']");
    let found = project.threadcheck("deps classes").exits(1).stdout;
    insta::assert_snapshot!(found);
    for file in xtask::files(&project.path("classes/other"), ".class")
        .iter()
        .filter(|file| !file.ends_with("Types.class"))
    {
        assert!(
            found.contains(&format!("→ other.{},", file.file_stem().unwrap().display())),
            "{file:?}"
        );
    }
    assert!(!found.contains("OnlyAString"));
    let project = project.with_every_method();
    project.write("threadcheck.toml", "");
    project
        .threadcheck("instrument classes -o checked --contracts all.xml --embed-runtime yes")
        .ok();
    assert_eq!(
        project.threadcheck("deps checked --list").ok().stdout,
        project.threadcheck("deps classes --list").stdout
    );
}

#[test]
fn a_wrong_import_inside_an_annotation_is_found_at_any_depth() {
    let project = Project::new();
    let order = "package shop; import other.*; class Order {
        @interface Value { Class<?> type(); }
        @Value(type = IsinType.class) private String isin;
    }";
    let lint = r#"package shop; import other.*;
        @interface Suites { Suite[] value(); }
        @interface Suite { String folder(); Ban[] bans(); }
        @Suites({@Suite(folder = "src/other", bans = {@Ban(value = "exit\\(", except = {"other/Main.java"}), @Ban("gc\\(")})})
        class Lint {}"#;
    let ban =
        "package other; public @interface Ban { String value(); String[] except() default {}; }";
    project.javac(
        "classes",
        &[
            ("shop/Order", order),
            ("shop/Lint", lint),
            ("other/Ban", ban),
            ("other/IsinType", "package other; public class IsinType {}"),
        ],
    );
    project.write("threadcheck.toml", "[deps]");
    let ran = project
        .threadcheck("deps classes")
        .exits(1)
        .says("Order.isin → other.IsinType, in @Value(type = …)\n");
    ran.says("shop.Lint → other.Ban, in @Suites(value = @Suite(bans = …))\n")
        .says("3 forbidden dependencies");
    for format in ["json", "junit", "sarif", "html"] {
        project
            .threadcheck(&format!("deps classes --format {format}"))
            .exits(1)
            .says("forbidden-dependency")
            .says("other.IsinType");
    }
}

#[test]
fn rules_deny_by_default_and_add_up() {
    let project = packages(&[
        ("app.ui", &["lib", "lib.deep", "libx", "util", "app.core"]),
        ("app.core", &["util"]),
        ("lib", &["app.ui"]),
        ("lib.deep", &[]),
        ("libx", &[]),
        ("util", &[]),
    ]);
    let rules = "\u{FEFF}[deps]\r\nfor-packages = [' app.* ']\n\
        [[deps.check]]\npackage = 'app.ui'\nmay-depend-on = ['lib.*', 'spare']\n\
        [[deps.check]]\npackage = 'app.*'\nmay-depend-on = ['util']\n\
        [[deps.check]]\npackage = 'ap'\nmay-depend-on = []\n";
    project.write("threadcheck.toml", rules);
    insta::assert_snapshot!("rules", project.threadcheck("deps classes").exits(1).stdout);
    insta::assert_snapshot!("dot", project.threadcheck("deps classes --graph").ok().stdout);
}

#[test]
fn cycles_have_a_short_witness_and_a_baseline_lets_them_shrink_but_not_grow() {
    let rules = |forbids: bool| {
        format!(
            "[deps]\nforbid-cycles = {forbids}\n[[deps.check]]\npackage = '*'\nmay-depend-on = ['*']"
        )
    };
    let project =
        packages(&[("a", &["b"]), ("b", &["c"]), ("c", &["a", "d"]), ("d", &["c"]), ("e", &["a"])]);
    project.write("threadcheck.toml", rules(false));
    project
        .threadcheck("deps classes")
        .ok()
        .says("Cycles, which are not forbidden:\n  a cycle among 4 packages: c → d → c\n");
    project.write("threadcheck.toml", rules(true));
    project
        .threadcheck("deps classes")
        .exits(1)
        .says("  c.A.f1 → d.A, as its type\n  d.A.f0 → c.A, as its type\n");
    project.threadcheck("deps classes --baseline known.json --update-baseline").ok();
    project.javac("classes", &[("d/A", "package d; public class A {}")]);
    project.threadcheck("deps classes --baseline known.json").ok().says("in a cycle: d → c");
    project.javac("classes", &[("b/A", "package b; public class A { c.A f0; e.A added; }")]);
    project.threadcheck("deps classes --baseline known.json").exits(1).says("b → e → a → b");
}

#[test]
fn init_and_a_baseline_each_let_today_pass_and_nothing_more() {
    let project = packages(&[("a", &["b"]), ("b", &[]), ("c", &[])]);
    project.write("threadcheck.toml", "presets = ['swing'] # kept");
    project.write("strict.toml", "[deps]");
    project.threadcheck("deps classes --init").ok();
    insta::assert_snapshot!(project.text("threadcheck.toml"));
    project.threadcheck("deps classes --init").exits(2).says("entries already");
    project
        .threadcheck("deps classes --config strict.toml --baseline known.json --update-baseline")
        .ok();
    let lines = ["deps classes", "deps classes --config strict.toml --baseline known.json"];
    lines.iter().for_each(|line| assert_eq!(project.threadcheck(line).ok().stdout, ""));
    project.javac("classes", &[("a/A", "package a; public class A { b.A f0; c.A added; }")]);
    lines.iter().for_each(|line| {
        assert_eq!(project.threadcheck(line).exits(1).stdout, "a.A.added → c.A, as its type\n")
    });
}

#[test]
fn nothing_passes_by_being_empty() {
    let project = packages(&[("a", &[])]);
    project.write("empty/notes.txt", "");
    project.threadcheck("deps classes").exits(2).says("there are no rules");
    for (rules, input, cause) in [
        ("[deps]", "absent", "this input does not exist"),
        ("[deps]", "empty", "the inputs hold none"),
        ("[deps]\nfor-packages = ['b.*']", "classes", "`for-packages` matches none of the inputs"),
        ("[deps]\nfor_packages = ['a']", "classes", "unknown field `for_packages`"),
        ("[dep]", "classes", "unknown field `dep`"),
        (
            "[deps]\n\nalways-allowed = ['java.**']",
            "classes",
            "`java.**` is no package: write `a.b`, or `a.b.*` for it and all below it\n  --> threadcheck.toml:3",
        ),
        ("[[deps.check]]\npackage = 'a'", "classes", "missing field `may-depend-on`"),
    ] {
        project.write("threadcheck.toml", rules);
        project.threadcheck(&format!("deps {input}")).exits(2).says(cause);
    }
}

#[test]
fn every_edge_that_jdeps_finds_in_guava_is_found() {
    let project = Project::new();
    let guava = &project.path("guava.jar");
    xtask::edges::plain_copy(&jars(&xtask::jars::GUAVA)[0], guava).unwrap();
    let ours = xtask::edges::ours(&mut project.command(), guava).unwrap();
    let theirs = xtask::edges::of_jdeps(&project.jdk, guava).unwrap();
    assert!(theirs.len() > 15_000);
    assert_eq!(theirs.iter().find(|edge| !ours.contains_key(edge)), None);
}

#[test]
fn an_unused_rule_names_the_unnamed_package() {
    let project = packages(&[("app", &[])]);
    let rules = "[deps]
        for-packages = ['app', '']
        check = [{ package = '', may-depend-on = [] }, { package = 'app', may-depend-on = [''] }]";
    project.write("threadcheck.toml", rules);
    let notes = project.threadcheck("deps classes").ok().stdout;
    for line in [
        "(unnamed) in for-packages matches no class",
        "(unnamed) matches no judged package",
        "app may depend on (unnamed)",
    ] {
        assert!(notes.contains(line), "{notes}");
    }
}

#[test]
fn a_deny_rule_wins_and_alone_allows_all_else() {
    let project = packages(&[
        ("a.web", &["a.store", "a.store.sql", "a.storefront", "b"]),
        ("a.store", &[]),
        ("a.store.sql", &["a.store"]),
        ("a.storefront", &[]),
        ("b", &[]),
    ]);
    let deny = "[[deps.forbid]]\npackage = 'a.web'\nmust-not-depend-on = ['a.store.*']\nbecause = 'pages use services'\n";
    project.write("threadcheck.toml", deny);
    let ran = project.threadcheck("deps classes").exits(1).says("2 forbidden dependencies");
    ran.says("→ a.store.A").says("→ a.store.sql.A").says("forbidden because pages use services");
    let drawn = project.threadcheck("deps classes --graph").ok();
    drawn.says("\"a.web\" -> \"a.store\" [color=red").says("\"a.web\" -> \"b\";");
    project.write(
        "threadcheck.toml",
        format!("{deny}[[deps.check]]\npackage = '*'\nmay-depend-on = ['a.*']"),
    );
    project.threadcheck("deps classes").exits(1).says("3 forbidden dependencies").says("→ b.A");
    project.write("threadcheck.toml", deny.replace("a.web", "a.wbe"));
    project.threadcheck("deps classes").says("a.wbe matches no judged package");
}

#[test]
fn a_deny_rule_can_name_a_class_or_a_member() {
    let project = Project::new();
    let source = "package app; class Use { static class Worker extends Thread {}
        void direct(Thread thread) { thread.interrupt(); thread.start(); }
        void inherited(Worker worker) { worker.interrupt(); }
        Runnable referred(Thread thread) { return thread::interrupt; }
        void allowed(Thread thread) { thread.start(); }
        Object field() { return System.out; }
        java.util.Map.Entry<?, ?> nested;
        java.util.Date whole; java.util.List<?> other; }";
    project.javac("classes", &[("app/Use", source)]);
    let run = |targets: &str| {
        let rule = format!("[[deps.forbid]]\npackage = '*'\nmust-not-depend-on = [{targets}]");
        project.write("threadcheck.toml", rule);
        project.threadcheck("deps classes")
    };
    let ran = run("'java.lang.Thread#interrupt', 'java.lang.System#out'").exits(1);
    let ran = ran
        .says("4 forbidden dependencies")
        .says("→ java.lang.Thread#interrupt, by calling Worker.interrupt");
    ran.says("Use.referred").says("→ java.lang.System#out").lacks("Use.allowed");
    run("'java.util.Date', 'java.util.Map.Entry'").exits(1).says("2 forbidden dependencies");
    run("'java.util.Map$Entry'").exits(1).says("Use.nested");
    run("'java.lang.Thread#interupt'").exits(3).says("java.lang.Thread has no member `interupt`");
    run("'java.lang.Thread#stop()'").exits(2).says("is no member");
}

#[test]
fn the_enum_of_a_pattern_switchs_label_counts() {
    let project = Project::on(25);
    let user = "package app; class Use { int of(Object o) { return switch (o) { case other.Colour.RED -> 1; default -> 0; }; } }";
    let colour = "package other; public enum Colour { RED }";
    project.javac("classes", &[("app/Use", user), ("other/Colour", colour)]);
    project.write("threadcheck.toml", "[deps]");
    project.threadcheck("deps classes").exits(1).says("→ other.Colour, in a label of a switch");
}

#[test]
fn the_services_of_a_module_count() {
    let project = Project::new();
    let provider = "package app.impl; public class Tool { public static java.sql.Driver provider() { return null; } }";
    let module = "module app { requires java.sql; uses other.Service; provides java.sql.Driver with app.impl.Tool; }";
    let service = "package other; public interface Service {}";
    let sources =
        [("module-info", module), ("app/impl/Tool", provider), ("other/Service", service)];
    project.javac("classes", &sources);
    project.write(
        "threadcheck.toml",
        "[[deps.forbid]]\npackage = 'app.*'\nmust-not-depend-on = ['other', 'java.sql']",
    );
    project
        .threadcheck("deps classes --verbose")
        .exits(1)
        .says("app.module-info → other.Service, as a service that the module uses")
        .says("app.impl.Tool → java.sql.Driver, as a service that its module provides with it");
}
