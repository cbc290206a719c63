//! Seeded random programs over the JDK's collections. Under `jdk-protocols`, every level of analysis
//! must report just what no analysis reports.

use crate::project::Project;
use crate::random::{Random, seeds};

const LISTS: [&str; 9] = [
    "p",
    "q",
    "r",
    "r",
    "shared",
    "boxes.get(0)",
    "own",
    "Collections.unmodifiableList(p)",
    "holder.list",
];

/// `LIST` is one of `LISTS`, `#` a number of its own, `CALL` a later method, and `…` more statements.
const STATEMENTS: [&str; 28] = [
    "for (Object each# : LIST) { … }",
    "for (Object each# : LIST) { … }",
    "for (Object each# : LIST) { steps++; }",
    "for (Object each# : LIST) { if (choose()) break; … }",
    "for (Object key# : map.keySet()) { … }",
    "for (Object entry# : Main.<Map<Object, Object>>same(map).entrySet()) { … }",
    "for (Iterator<Object> it# = LIST.iterator(); it#.hasNext(); ) { it#.next(); if (choose()) it#.remove(); … }",
    "{ Iterator<Object> it# = LIST.iterator(); … for (Object each# : (Iterable<Object>) () -> it#) steps++; }",
    "{ List<Object> out# = new ArrayList<>(); for (Object each# : LIST) out#.add(each#); }",
    "for (Object each# : new Delegate(LIST)) { … }",
    "LIST.add(1);",
    "LIST.add(1);",
    "if (choose()) LIST.remove(0);",
    "if (choose()) LIST.remove(0);",
    "if (choose()) LIST.addAll(List.of(1));",
    "if (choose()) map.put(steps++, 1);",
    "r = filled(new ArrayList<>());",
    "r = filled(new LinkedList<>(LIST));",
    "r = LIST;",
    "shared = LIST;",
    "holder.list = LIST;",
    "boxes.set(0, LIST);",
    "CALL(LIST, LIST);",
    "count(LIST);",
    "LIST.forEach(each# -> { if (choose()) shared.add(1); });",
    "Main.class.getDeclaredMethod(\"CALL\", List.class, List.class).invoke(null, LIST, LIST);",
    "{ List<Object> given# = LIST; Thread other# = new Thread(() -> CALL(given#, shared)); other#.start(); other#.join(); }",
    "Late.touched++;",
];

const SUPPORT: &str = "
    static class Own extends LinkedList<Object> { public boolean add(Object o) { return super.add(o); } }
    static class Delegate extends AbstractCollection<Object> {
        final List<Object> inner;
        Delegate(List<Object> inner) { this.inner = inner; }
        public Iterator<Object> iterator() { return inner.iterator(); }
        public int size() { return inner.size(); }
    }
    static class Holder { List<Object> list = filled(new Vector<>()); }
    static class Late { static int touched; static { shared.remove(0); } }
    static int steps, choices = SEED;
    static boolean choose() { choices = choices * 1103515245 + 12345; return (choices & 1 << 20) != 0; }
    static <T> T same(T value) { return value; }
    static int count(List<Object> list) { return list.size(); }
    static List<Object> filled(List<Object> list) { list.add(1); list.add(2); return list; }
    static List<Object> shared = filled(new ArrayList<>()), own = filled(new Own());
    static final List<List<Object>> boxes = new ArrayList<>(List.of(filled(new LinkedList<>())));
    static final Holder holder = new Holder();
    static final Map<Object, Object> map = new TreeMap<>(Map.of(-1, 1, -2, 2));
    static void m3(List<Object> p, List<Object> q) {}";

const RUNNER: &str = "public class Runner { public static void main(String[] names) throws Exception {
    threadcheck.ThreadCheck.addHandler(violation -> System.out.println(violation.toString().lines().findFirst().get().split(\" on thread\")[0]));
    for (String name : names) Class.forName(name + \".Main\").getMethod(\"main\", String[].class).invoke(null, (Object) names);
} }";

fn statements(
    random: &mut Random,
    lists: &[&str],
    names: &mut usize,
    method: usize,
    depth: usize,
) -> String {
    let mut all = String::new();
    for _ in 0..1 + random.below(if depth == 0 { 5 } else { 2 }) {
        // The first ten are loops, and the next six change a collection.
        let forms = match (depth, random.below(3)) {
            (0, 0) => &STATEMENTS[..10],
            (1.., 0) => &STATEMENTS[10..16],
            (2.., _) => &STATEMENTS[10..],
            _ => &STATEMENTS[..],
        };
        let form = random.pick(forms);
        *names += 1;
        let mut text =
            form.replace('#', &names.to_string()).replace("CALL", &format!("m{}", method + 1));
        while text.contains("LIST") {
            text = text.replacen("LIST", random.pick(lists), 1);
        }
        if text.contains('…') {
            text = text.replace('…', &statements(random, lists, names, method, depth + 1));
        }
        let guarded =
            format!("try {{ {text} }} catch (Exception | LinkageError any{names}) {{ steps++; }}");
        all += &format!("\n{}", if depth == 0 { guarded } else { text });
    }
    all
}

fn program(seed: u32) -> String {
    let (random, mut names) = (&mut Random::new(seed), 0);
    let lists = [(); 2].map(|()| random.pick(&LISTS));
    let method = |method| {
        let body = statements(random, &lists, &mut names, method, 0);
        format!(
            "static void m{method}(List<Object> p, List<Object> q) {{ List<Object> r = filled(new ArrayList<>()); {body} }}\n"
        )
    };
    let methods: String = (0..3).map(method).collect();
    format!(
        "package p{seed}; import java.util.*; public class Main {{ {} {methods}
        public static void main(String[] args) {{ m0(filled(new ArrayList<>()), filled(new LinkedList<>())); }} }}",
        SUPPORT.replace("SEED", &seed.to_string())
    )
}

#[test]
fn every_level_reports_what_no_analysis_does() {
    let (mut project, seeds) = (Project::new(), seeds(0..40));
    project.javac("runner", &[("Runner", RUNNER)]);
    project.libraries.push("runner".into());
    let sources: Vec<_> =
        seeds.clone().map(|seed| (format!("p{seed}/Main"), program(seed))).collect();
    project
        .javac("classes", &Vec::from_iter(sources.iter().map(|(name, text)| (&**name, &**text))));
    let packages: Vec<_> = seeds.map(|seed| format!("p{seed}")).collect();
    let (mut left, mut expected) = (Vec::new(), None);
    for level in ["none", "local", "orphans", "nop"] {
        let instrument = |name| {
            let line = format!(
                "instrument classes/{name} -o {level}/{name} --main {name}.Main --analysis {level} --preset jdk-protocols --embed-runtime no --format json"
            );
            project.threadcheck(&line).ok().json()["summary"]["monitors"]["left"].as_u64().unwrap()
        };
        left.push(packages.iter().map(instrument).sum::<u64>());
        let reported = project.java(level, &format!("Runner {}", packages.join(" "))).ok().stdout;
        let expected: &String = expected.get_or_insert_with(|| reported.clone());
        let difference = expected.lines().zip(reported.lines()).find(|(one, other)| one != other);
        let package = difference.and_then(|(one, _)| one.split('.').next());
        let source = package.map(|package| project.text(&format!("src/{package}/Main.java")));
        assert!(
            reported == *expected,
            "at {level}: {difference:?}\n{}",
            source.unwrap_or_default()
        );
        assert!(reported.lines().count() > packages.len() / 2, "too few violations:\n{reported}");
    }
    println!("shadows left: {left:?}");
    assert!(
        left.is_sorted_by(|earlier, later| earlier > later),
        "a level removes nothing: {left:?}"
    );
}

#[test]
fn a_loop_that_changes_nothing_keeps_one_shadow_for_other_threads() {
    let project = Project::new();
    let main = "import java.util.*; public class Main {
        static int sum(List<Integer> all) { int sum = 0; for (int each : all) sum += each; return sum; }
        public static void main(String[] args) throws Exception {
            List<Integer> all = new Vector<>(Collections.nCopies(100_000, 1));
            Thread other = new Thread(() -> { for (;;) { all.add(1); all.remove(100_000); } });
            other.setDaemon(true);
            other.start();
            for (;;) sum(all);
        } }";
    project.javac("classes", &[("Main", main)]);
    let dump = project.threadcheck("dump classes --preset jdk-protocols").ok().stdout;
    let is_left = |line: &&str| line.contains("method=\"sum\"") && !line.contains("disabled-by");
    let left: Vec<_> =
        dump.lines().filter(is_left).map(|line| line.split('"').nth(1).unwrap()).collect();
    assert_eq!(left, ["failed", "iterated"]);
    let report = "Main.sum(List) (Main.java:2) broke the protocol IteratorAfterChange";
    project.threadcheck("instrument classes -o out --preset jdk-protocols").ok().says("4 by local");
    project.java("out", "Main").exits(1).says(report);
    project
        .under_run("--detect none --preset jdk-protocols", "classes", "Main")
        .says(report)
        .lacks("created at");
}
