//! Seeded random programs under random protocols. Every level of analysis must report the events
//! that `Slices.java` finds by running the machine on each binding's slice.

use crate::project::{Project, testdata};
use crate::random::{Random, seeds};
use std::collections::BTreeSet;

/// Each event's advice, parameters, and a statement that causes it. `VAR` is a local.
const EVENTS: [(&str, &[&str], &str); 13] = [
    ("@Before(\"call(* a()) && target(o)\")", &["o"], "VAR.a();"),
    ("@AfterReturning(\"call(* b()) && target(o)\")", &["o"], "VAR.b();"),
    ("@After(\"call(* c()) && target(o)\")", &["o"], "VAR.c();"),
    ("@Before(\"call(* link(..)) && target(o) && args(p)\")", &["o", "p"], "VAR.link(VAR);"),
    (
        "@AfterReturning(value = \"call(* child()) && target(o)\", returning = \"p\")",
        &["o", "p"],
        "VAR = VAR.child();",
    ),
    ("@Before(\"execution(* Res.e()) && this(o)\")", &["o"], "VAR.e();"),
    ("@After(\"execution(@Mark * *(..)) && this(o) && args(p)\")", &["o", "p"], "VAR.marked(VAR);"),
    (
        "@AfterReturning(value = \"get(* Res.other) && target(o)\", returning = \"p\")",
        &["o", "p"],
        "VAR = VAR.other;",
    ),
    ("@After(\"set(* Res.count) && target(o)\")", &["o"], "VAR.count = 1;"),
    ("@Before(\"call(* f()) && target(o) && !withincode(* m2(..))\")", &["o"], "VAR.f();"),
    ("@AfterThrowing(\"call(* risk()) && target(o)\")", &["o"], "VAR.risk();"),
    ("@Before(\"call(* d()) && target(o) && target(Sub)\")", &["o"], "VAR.d();"),
    (
        "@AfterReturning(value = \"call(Res+.new())\", returning = \"o\")",
        &["o"],
        "VAR = new Res();",
    ),
];

/// `EVENT` is one of the program's events, `CALL` calls a later method, and `…` is more statements.
const STATEMENTS: [&[&str]; 7] = [
    &[
        "VAR = new Res();",
        "VAR = new Sub();",
        "VAR = VAR;",
        "VAR = Slices.choose() ? VAR : null;",
        "VAR = Slices.choose() ? VAR : VAR;",
    ],
    &[
        "shared = VAR;",
        "VAR = shared;",
        "VAR.next = VAR;",
        "VAR = VAR.next;",
        "list.add(VAR);",
        "for (Res each : list) VAR = each;",
        "VAR = java.util.Collections.max(list, (a, b) -> 0);",
    ],
    &[
        "for (int iN = 0; iN < 2; iN++) { … }",
        "if (Slices.choose()) { … } else { … }",
        "if (Slices.choose()) return q;",
        "do { … } while (Slices.choose());",
    ],
    &[
        "try { … } catch (RuntimeException eN) { … }",
        "try { … } finally { EVENT }",
        "if (Slices.choose()) throw new IllegalStateException();",
    ],
    &[
        "VAR = CALL(VAR, VAR);",
        "CALL(VAR, new Res());",
        "list.forEach(Res::a);",
        "Late.touch();",
        "if (depth++ < 3) VAR = m1(VAR, VAR);",
    ],
    &[
        "{ Res tN = VAR; Thread hN = new Thread(() -> CALL(tN, shared)); hN.start(); hN.join(); }",
        "{ Res tN = VAR; Helper hN = new Helper(tN); hN.start(); … hN.finish(); }",
        "Class.forName(Main.class.toString().substring(6)).getDeclaredMethod(\"m\".concat(\"3\"), Res.class, Res.class).invoke(null, VAR, VAR);",
    ],
    &[
        "VAR = (Res) Main.class.getDeclaredMethod(\"CALL\", Res.class, Res.class).invoke(null, VAR, VAR);",
        "Res.class.getDeclaredMethod(Slices.choose() ? \"e\" : \"risk\").invoke(VAR);",
        "VAR = VAR.getClass().getDeclaredConstructor().newInstance();",
        "Res.class.getDeclaredField(\"next\").set(VAR, VAR);",
        "VAR = (Res) Main.class.getDeclaredField(\"shared\").get(null);",
        "VAR = (Res) MethodHandles.lookup().findVarHandle(Res.class, \"next\", Res.class).getAndSet(VAR, VAR);",
        "VAR = handle(MethodHandles.lookup().findStatic(Main.class, \"CALL\", TYPE), VAR, VAR);",
    ],
];

const SUPPORT: &str = "
class Res {
    final int id = Slices.born();
    Res next = this, other = this;
    int count;
    static int id(Res res) { return res == null ? 0 : res.id; }
    void a() {}
    void b() { if (Slices.choose() && Slices.choose()) throw new IllegalStateException(); }
    void c() { if (Slices.choose() && Slices.choose()) throw new IllegalStateException(); }
    void d() {}
    void e() {}
    void f() {}
    @Mark void marked(Res given) { given = null; if (Slices.choose() && Slices.choose()) throw new IllegalStateException(); }
    void risk() { if (Slices.choose()) throw new IllegalStateException(); }
    void link(Res other) {}
    Res child() { return Slices.choose() ? next : new Res(); }
}
@interface Mark {}
class Sub extends Res {}
class Late { static { Main.m3(Main.shared, Main.shared); } static void touch() {} }
class Helper extends Thread {
    final java.util.concurrent.Semaphore turn = new java.util.concurrent.Semaphore(0);
    final Res res;
    Helper(Res res) { this.res = res; setDaemon(true); }
    public void run() { turn.acquireUninterruptibly(); Main.m3(res, res); }
    void finish() throws InterruptedException { turn.release(); join(); }
}";

struct Generator {
    random: Random,
    events: Vec<usize>,
    kinds: Vec<usize>,
    names: usize,
}

impl Generator {
    fn statements(&mut self, count: usize, method: usize, depth: usize) -> String {
        let one = |_| {
            let kind = self.random.pick(&self.kinds);
            let is_event = depth > 1 || self.random.below(2) == 0;
            let form = if is_event { "EVENT" } else { self.random.pick(STATEMENTS[kind]) };
            let is_last = method == 3
                && ["CALL", "Helper", "Late", "concat"].iter().any(|word| form.contains(word));
            self.names += 1;
            let numbered = ["i", "e", "t", "h"]
                .iter()
                .fold(if is_last { "EVENT" } else { form }.to_owned(), |text, name| {
                    text.replace(&format!("{name}N"), &format!("{name}{}", self.names))
                });
            let mut text = numbered.replace("EVENT", EVENTS[self.random.pick(&self.events)].2);
            while text.contains("VAR") {
                text = text.replacen("VAR", self.random.pick(&["p", "q", "r"]), 1);
            }
            text = text.replace("CALL", &format!("m{}", method + 1));
            while text.contains('…') {
                let count = 1 + self.random.below(3);
                text = text.replacen('…', &self.statements(count, method, depth + 1), 1);
            }
            text + "\n"
        };
        (0..count).map(one).collect()
    }

    /// State 0 is initial, and state 1 final.
    fn machine(&mut self) -> (usize, BTreeSet<[usize; 3]>) {
        loop {
            let (states, mut edges) = (2 + self.random.below(3), BTreeSet::new());
            for (from, symbol) in (0..states)
                .flat_map(|from| (0..self.events.len()).map(move |symbol| (from, symbol)))
            {
                let [stays, moves] = [
                    [true, false],
                    [true, false],
                    [false, true],
                    [false, true],
                    [true, true],
                    [false, false],
                ][self.random.below(6)];
                edges.extend(stays.then_some([from, symbol, from]));
                edges.extend(moves.then(|| [from, symbol, self.random.below(states)]));
            }
            let connects = |start, from: usize, to: usize| {
                let grow = |seen: BTreeSet<usize>, _| {
                    edges
                        .iter()
                        .filter(|edge| seen.contains(&edge[from]))
                        .map(|edge| edge[to])
                        .chain([start])
                        .collect()
                };
                (0..states).fold(BTreeSet::from([start]), grow).len() == states
            };
            if connects(0, 0, 2) && connects(1, 2, 0) {
                return (states, edges);
            }
        }
    }
}

fn program(seed: u32) -> String {
    let mut random = Random::new(seed);
    let events: BTreeSet<_> =
        (0..2 + random.below(3)).map(|_| random.below(EVENTS.len())).collect();
    let kinds = (0..STATEMENTS.len()).filter(|&kind| kind == 0 || random.below(2) == 0).collect();
    let mut generator = Generator { random, events: events.into_iter().collect(), kinds, names: 0 };
    let (states, edges) = generator.machine();
    let (mut alphabet, mut variables, mut logging, mut advice) =
        (Vec::new(), String::new(), String::new(), String::new());
    let most = 1 + generator.random.below(3);
    for (symbol, &event) in generator.events.iter().enumerate() {
        let ((pointcut, parameters, _), first) = (EVENTS[event], generator.random.below(most));
        let own: Vec<_> = (0..parameters.len())
            .map(|at| {
                (generator.random.below(12) > 0)
                    .then_some((first + at) % most.max(parameters.len()))
            })
            .collect();
        let list = |name: fn(usize) -> String, any: &str| {
            own.iter().map(|own| own.map_or(any.into(), name)).collect::<Vec<_>>().join(", ")
        };
        alphabet.push(format!("e{symbol}({})", list(|variable| format!("v{variable}"), "*")));
        variables += &format!("{{{}}}, ", list(|variable| variable.to_string(), "-1"));
        let head = format!("{pointcut} static void e{symbol}(Res {})", parameters.join(", Res "));
        let id = |at: usize| {
            own.get(at)
                .copied()
                .flatten()
                .map_or("-1".into(), |_| format!("Res.id({})", parameters[at]))
        };
        logging += &format!("{head} {{ Slices.event({symbol}, {}, {}); }}\n", id(0), id(1));
        advice += &format!("{head} {{}}\n");
    }
    let mut machine = alphabet.join(", ") + ";";
    for state in 0..states {
        let own: Vec<_> = edges
            .iter()
            .filter(|edge| edge[0] == state)
            .map(|[_, symbol, to]| format!("e{symbol} -> s{to}"))
            .collect();
        machine += &format!(
            " {} s{state}: {};",
            ["initial", "final"].get(state).unwrap_or(&""),
            own.join(", ")
        );
    }
    let edges: String =
        edges.iter().map(|[from, symbol, to]| format!("{{{from}, {symbol}, {to}}}, ")).collect();
    let method = |method| {
        let count =
            if method == 0 { 3 + generator.random.below(6) } else { generator.random.below(4) };
        let body = generator.statements(count, method, 0);
        format!(
            "static Res m{method}(Res p, Res q) {{ Res r = new Res(); try {{\n{body}}} catch (Exception e) {{}} return r; }}\n"
        )
    };
    let methods: String = (0..4).map(method).collect();
    format!(
        "package p{seed}; import oracle.Slices; import java.lang.invoke.*; import threadcheck.monitor.*; {SUPPORT}
        @Monitor class Log {{\n{logging}}}
        @Protocol(\"{machine}\") class Rule {{\n{advice}}}
        public class Main {{
        public static final int[][] VARIABLES = {{{variables}}}, EDGES = {{{edges}}};
        static Res shared = new Res(); static int depth;
        static final java.util.List<Res> list = new java.util.ArrayList<>();
        static final MethodType TYPE = MethodType.methodType(Res.class, Res.class, Res.class);
        static Res handle(MethodHandle handle, Res p, Res q) {{ try {{ return (Res) handle.invoke(p, q); }} catch (Throwable thrown) {{ return p; }} }}
        {methods}
        public static void main(String[] args) {{ m0(new Res(), new Res()); }} }}"
    )
}

#[test]
fn every_level_reports_the_violations_of_every_slice() {
    let (mut project, seeds) = (Project::new(), seeds(0..100));
    project.javac_files("oracle", &[], &[testdata("monitors/Slices.java")]);
    project.libraries.push("oracle".into());
    let sources: Vec<_> =
        seeds.clone().map(|seed| (format!("p{seed}/Main"), program(seed))).collect();
    project.javac(
        "classes",
        &sources.iter().map(|(name, text)| (&**name, &**text)).collect::<Vec<_>>(),
    );
    let packages: Vec<_> = seeds.map(|seed| format!("p{seed}")).collect();
    let mut left = Vec::new();
    for level in ["none", "quick", "orphans", "nop"] {
        let instrument = |name| {
            let line = format!(
                "instrument classes/{name} -o {level}/{name} --main {name}.Main --analysis {level} --format json"
            );
            project.threadcheck_with_libraries(&line).ok().json()["summary"]["monitors"]["each"][1]
                ["left"]
                .as_u64()
                .unwrap()
        };
        left.push(packages.iter().map(instrument).sum::<u64>());
        let ran = project.java(level, &format!("oracle.Slices {}", packages.join(" "))).ok();
        let rows: Vec<Vec<_>> = ran.stdout.lines().map(|line| line.split('\t').collect()).collect();
        for (row, (_, source)) in rows.iter().zip(&sources) {
            assert_eq!(row[1], row[2], "at {level}:\n{source}");
        }
        let violating = rows.iter().filter(|row| row[1] != "[]").count();
        println!(
            "{level}: {} shadows left, {violating} of {} programs have violations",
            left[left.len() - 1],
            rows.len()
        );
        assert!(rows.len() == packages.len() && violating * 4 > rows.len());
    }
    assert!(
        left.is_sorted_by(|earlier, later| earlier > later),
        "a level removes nothing: {left:?}"
    );
}
