//! Which method a call reaches. The resolver agrees with the JVM on random hierarchies that span two packages.

use crate::project::{Project, jars, testdata};
use crate::random::{Random, seeds};
use std::collections::{BTreeMap, BTreeSet};
use threadcheck_reader::class::Flags;
use threadcheck_reader::resolve::Resolver;
use threadcheck_reader::{ClassSummary, Classpath, Diagnostics, Program};

const INTERFACES: usize = 4;
const CLASSES: usize = 6;
const METHOD: &str = "()Ljava/lang/String;";

struct Type {
    name: String,
    is_interface: bool,
    /// Itself and all its supertypes, by their numbers.
    above: BTreeSet<usize>,
    /// The flags of its method, or -1.
    method: i32,
}

struct Use {
    instruction: &'static str,
    owner: String,
    receiver: String,
}

/// Appends the lines that `Dispatch.java` reads to `text`.
fn hierarchy(seed: u32, text: &mut String) -> Vec<Type> {
    let [public, private, protected, fixed, bodiless] =
        [Flags::PUBLIC, Flags::PRIVATE, Flags::PROTECTED, Flags::STATIC, Flags::ABSTRACT]
            .map(i32::from);
    let mut random = Random::new(seed);
    let mut types: Vec<Type> = Vec::new();
    for number in 0..INTERFACES + CLASSES {
        let is_interface = number < INTERFACES;
        let name = format!("{}{seed}/T{number}", random.pick(&["a", "b"]));
        let superclass =
            (number > INTERFACES).then(|| INTERFACES.max(number - 1 - random.below(2)));
        let interfaces: Vec<_> =
            (0..number.min(INTERFACES)).filter(|_| random.below(4) == 0).collect();
        let (flags, method) = if is_interface {
            let methods =
                [-1, public, public, public | bodiless, public | bodiless, private, public | fixed];
            (Flags::INTERFACE | Flags::ABSTRACT, random.pick(&methods))
        } else {
            (
                0,
                random.pick(&[
                    -1,
                    -1,
                    -1,
                    -1,
                    0,
                    0,
                    0,
                    public,
                    protected,
                    private,
                    public | bodiless,
                    fixed,
                ]),
            )
        };
        let direct = interfaces.iter().copied().chain(superclass);
        let mut above: BTreeSet<_> = direct.flat_map(|above| types[above].above.clone()).collect();
        // HotSpot can crash while it links a package-private method below an interface's method.
        let is_declared = |&above: &usize| types[above].is_interface && types[above].method >= 0;
        let method = if method == 0 && above.iter().any(is_declared) { public } else { method };
        above.insert(number);
        let field = random.pick(&[-1, -1, public | fixed | i32::from(Flags::FINAL)]);
        *text += &format!(
            "{name} {flags} {method} {field} {}",
            superclass.map_or("java/lang/Object", |above| &types[above].name)
        );
        text.extend(interfaces.iter().map(|&above| format!(" {}", types[above].name)));
        *text += "\n";
        types.push(Type { name, is_interface, above, method });
    }
    types
}

fn uses(types: &[Type]) -> Vec<Use> {
    let mut all = Vec::new();
    for receiver in types {
        let named = |instruction, owner: &Type| Use {
            instruction,
            owner: owner.name.clone(),
            receiver: receiver.name.clone(),
        };
        all.push(named("getstatic", receiver));
        for owner in
            receiver.above.iter().map(|&above| &types[above]).filter(|_| !receiver.is_interface)
        {
            all.push(named(
                if owner.is_interface { "invokeinterface" } else { "invokevirtual" },
                owner,
            ));
        }
    }
    all
}

/// The type whose member is used, or the errors that the JVM may throw instead. It is empty where the
/// JVM is no oracle.
fn predicted(program: &Program<'_>, Use { instruction, owner, receiver }: &Use) -> Vec<String> {
    if *instruction == "getstatic" {
        let found = program.resolve_field(owner, "f", Some("Ljava/lang/String;"));
        return vec![found.map_or("NoSuchFieldError", |(class, _)| &class.name).into()];
    }
    let Some((class, index)) = program.resolve_method(owner, "m", METHOD) else {
        return vec!["NoSuchMethodError".into()];
    };
    if class.methods[index].is_static() {
        return vec!["IncompatibleClassChangeError".into()];
    }
    let has_fixed = |class: &ClassSummary| {
        class.method_index("m", METHOD).is_some_and(|own| !class.methods[own].is_virtual())
    };
    let is_shadowed = program.superclasses(program.class(receiver).unwrap()).any(has_fixed);
    match program.select(receiver, "m", METHOD, Some((class, index))) {
        // Against JVMS 5.4.6, HotSpot lets a superclass's private or static method get in the way.
        Some((class, _)) if class.is_interface() && is_shadowed => Vec::new(),
        Some((class, index)) if !class.methods[index].flags.any(Flags::ABSTRACT) => {
            vec![class.name.clone()]
        }
        _ => vec!["AbstractMethodError".into(), "IncompatibleClassChangeError".into()],
    }
}

#[test]
fn members_resolve_and_calls_select_as_on_the_jvm() {
    let mut project = Project::on(25);
    let mut types = String::new();
    let all: Vec<_> = seeds(0..150).flat_map(|seed| uses(&hierarchy(seed, &mut types))).collect();
    // A use stands in the package of the type that it names.
    let line = |(number, Use { instruction, owner, receiver }): (usize, &Use)| {
        format!("{owner}Use{number} {instruction} {owner} {receiver}\n")
    };
    project.write("types.txt", &types);
    project.write("uses.txt", all.iter().enumerate().map(line).collect::<String>());
    project.libraries.extend(jars(&[xtask::jars::ASM]));
    project.javac_files(
        "oracle",
        &[],
        &["Dispatch", "Assembly"].map(|name| testdata(&format!("support/{name}.java"))),
    );
    let results = project.java("oracle", "Dispatch").ok().stdout;
    assert_eq!(results.lines().count(), all.len());

    let diagnostics = Diagnostics::default();
    let runtime = threadcheck_engine::runtime().unwrap();
    let program =
        Program::open(&[project.path("classes")], Classpath::default(), runtime, &diagnostics);
    let mut counts = BTreeMap::<&str, usize>::new();
    // Access control comes after resolution, and is no part of it.
    for (used, result) in
        all.iter().zip(results.lines()).filter(|(_, result)| *result != "IllegalAccessError")
    {
        let predicted = predicted(&program, used);
        if predicted.is_empty() {
            continue;
        }
        let Use { instruction, owner, receiver } = used;
        let seed = |name: &str| name[1..name.find('/').unwrap()].to_owned();
        assert!(
            predicted.iter().any(|one| one == result),
            "{instruction} {owner} on {receiver}: {result}, not {predicted:?}, in {:#?}",
            types.lines().filter(|line| seed(line) == seed(owner)).collect::<Vec<_>>()
        );
        *counts.entry(if result.contains('/') { instruction } else { result }).or_default() += 1;
    }
    println!("{counts:?}");
    assert!(counts.len() == 7 && counts.values().sum::<usize>() * 2 > all.len(), "{counts:?}");
}

#[test]
fn a_package_private_rule_is_inherited_just_where_the_method_is_overridden() {
    let project = Project::new();
    let main = "package a; public class Main { public static void main(String[] x) { \
        Base[] all = {new b.Stranger(), new Back(), new b.Opened()}; for (Base one : all) one.run(); b.Stranger.own(); } }";
    project.javac(
        "classes",
        &[
            ("a/Base", "package a; public class Base { @threadcheck.predicates.OnlyEventThread void run() {} }"),
            ("b/Stranger", "package b; public class Stranger extends a.Base { void run() {} public static void own() { new Stranger().run(); } }"),
            ("a/Back", "package a; public class Back extends b.Stranger { void run() {} }"),
            ("a/Opener", "package a; public class Opener extends Base { public void run() {} }"),
            ("b/Opened", "package b; public class Opened extends a.Opener { public void run() {} }"),
            ("a/Main", main),
        ],
    );
    project.threadcheck("instrument classes").ok();
    project
        .java("classes", "a.Main")
        .ok()
        .says("a.Base.run()")
        .says("a.Back.run()")
        .says("b.Opened.run()")
        .lacks("b.Stranger.run()");
}

#[test]
fn a_rule_on_an_interface_is_checked_at_calls_of_a_method_that_the_jdk_implements() {
    let project = Project::new();
    let source = "interface Key { Object get(); }
        class Weak extends java.lang.ref.WeakReference<Object> implements Key { Weak() { super(null); } }
        class Main { public static void main(String[] a) { new Weak().get(); } }";
    project.javac("classes", &[("Main", source)]);
    let rule = "<threadcheck><class name='K*'><method name='get'>
        <predicate type='threadcheck.predicates.OnlyEventThread'/></method></class></threadcheck>";
    project.write("rule.xml", rule);
    project.threadcheck("instrument classes --contracts rule.xml").ok();
    project.java("classes", "Main").says("broke @OnlyEventThread calling Weak.get()");
}
