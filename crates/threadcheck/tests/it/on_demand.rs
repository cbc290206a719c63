//! The engine's entry for one class, which asks a class source for the rest.

use crate::project::{Project, jars, testdata};
use std::path::{Path, PathBuf};
use threadcheck_contracts::Config;
use threadcheck_engine::{Pipeline, runtime};
use threadcheck_reader::resolve::Resolver;
use threadcheck_reader::{ClassSource, Classpath, Diagnostics, Loader, Program, Supplied};

/// Folders, each of which stands for a loader. The first one's classes are rewritten.
struct Loaders(Vec<PathBuf>);

impl ClassSource for Loaders {
    fn find(&self, name: &str) -> Option<Supplied> {
        (0..).zip(&self.0).find_map(|(number, folder)| {
            let file = folder.join(format!("{name}.class"));
            Some(Supplied {
                bytes: std::fs::read(&file).ok()?,
                place: file.display().to_string(),
                loader: Loader::Numbered(number),
                is_rewritten: number == 0,
            })
        })
    }
}

fn assert_same_as_instrument(name: &str, presets: &[&str], coordinates: &[&str]) {
    let mut project = Project::new().with_support();
    project.libraries.extend(jars(coordinates));
    let mut sources = xtask::files(&testdata(&format!("programs/{name}")), ".java");
    sources.push(testdata(&format!("programs/{name}.java")));
    project.javac_files("classes", &["-g"], &sources);
    let options: String = presets.iter().map(|preset| format!(" --preset {preset}")).collect();
    project.threadcheck_with_libraries(&format!("instrument classes -o checked{options}")).ok();

    let source = Loaders(vec![project.path("classes"), project.path("support")]);
    let diagnostics = Diagnostics::default();
    let libraries: Vec<_> = jars(coordinates).into_iter().map(Into::into).collect();
    let classpath = Classpath::parse(&libraries, &diagnostics);
    let program = Program::on_demand(&source, classpath, runtime().unwrap(), &diagnostics);
    let mut config = Config::default();
    config.presets = presets.iter().map(|&preset| preset.into()).collect();
    let pipeline =
        Pipeline::with_monitors(&program, &config, &threadcheck_engine::Thinning::Local).unwrap();
    let mut changed = 0;
    for (file, original) in project.tree("classes") {
        let class = source.find(file.with_extension("").to_str().unwrap()).unwrap();
        let rewritten = pipeline.rewrite_class(&class, threadcheck_monitors::Level::Local).unwrap();
        changed += usize::from(rewritten.is_some());
        assert!(
            rewritten.unwrap_or(original) == project.read(Path::new("checked").join(&file)),
            "{file:?}"
        );
    }
    assert!(changed > 0 && !diagnostics.has_errors());
}

#[test]
fn inherited_rules() {
    assert_same_as_instrument("Inheritance", &[], &[]);
}

#[test]
fn lambdas() {
    assert_same_as_instrument("Lambdas", &[], &[]);
}

#[test]
fn guarded_fields() {
    assert_same_as_instrument(
        "Guards",
        &[],
        &["net.jcip:jcip-annotations:1.0", xtask::jars::GUAVA[0]],
    );
}

#[test]
fn requirements() {
    assert_same_as_instrument("Required", &[], &[]);
}

#[test]
fn monitors() {
    assert_same_as_instrument("JdkProtocols", &["jdk-protocols"], &[]);
}

/// JVMS 5.3: a run-time package is a name and a loader.
#[test]
fn a_package_private_method_is_not_overridden_from_another_loader() {
    let project = Project::new();
    project.javac(
        "one",
        &[
            ("p/Base", "package p; public class Base { void run() {} }"),
            ("p/Sub", "package p; class Sub extends Base { void run() {} }"),
        ],
    );
    let selected = || {
        let source = Loaders(vec![project.path("one"), project.path("other")]);
        let diagnostics = Diagnostics::default();
        let program =
            Program::on_demand(&source, Classpath::default(), runtime().unwrap(), &diagnostics);
        let resolved = program.resolve_method("p/Base", "run", "()V");
        program.select("p/Sub", "run", "()V", resolved).unwrap().0.name.clone()
    };
    assert_eq!(selected(), "p/Sub");
    project.shell("mkdir -p other/p && mv one/p/Base.class other/p").ok();
    assert_eq!(selected(), "p/Base");
}
