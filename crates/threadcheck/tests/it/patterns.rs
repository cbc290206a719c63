//! Protocols that are written as patterns, compared with `java.util.regex`, and what a protocol may leave out.

use crate::project::Project;
use crate::random::{self, Random};

const ADVICE: &str = r#"
    @Before("call(* Door.a()) && target(d)") static void a(Door d) {}
    @Before("call(* Door.b()) && target(d)") static void b(Door d) {}
    @Before("call(* Door.c()) && target(d)") static void c(Door d) {}"#;
const DOOR: &str = "class Door { void a() {} void b() {} void c() {} }";

fn expression(random: &mut Random, depth: usize) -> String {
    let symbol = random.pick(&["a", "b", "c"]).to_string();
    let sign = random.pick(&["", "", "*", "+", "?"]).to_string();
    if depth == 0 {
        return symbol + &sign;
    }
    let (left, right) = (expression(random, depth - 1), expression(random, depth - 1));
    match random.below(3) {
        0 => format!("({left} | {right}){sign}"),
        1 => format!("({left} {right}){sign}"),
        _ => format!("{left} {symbol}"),
    }
}

/// Each pattern gets each word of five events, and is broken exactly where a match ends.
#[test]
fn a_pattern_is_broken_where_a_regular_expression_matches() {
    let patterns = Vec::from_iter(random::seeds(0..24).map(|seed| {
        let random = &mut Random::new(seed);
        let (outer, symbol) = (expression(random, 2), random.pick(&["a", "b", "c"]).to_string());
        if seed % 2 == 0 { format!("{outer} {symbol}") } else { format!("{symbol} {outer}") }
    }));
    let protocols = Vec::from_iter(patterns.iter().enumerate().map(|(at, pattern)| {
        format!("@Protocol(pattern = \"{pattern}\") class P{at}_ {{ {ADVICE} }}")
    }));
    let (protocols, listed) = (protocols.join("\n"), patterns.join("\", \"").replace(' ', ""));
    let main = format!(
        r#"import threadcheck.monitor.*; {DOOR} {protocols}
        public class Main {{ public static void main(String[] args) {{
            String[] patterns = {{"{listed}"}}; int broken = 0;
            for (int word = 0; word < 243; word++) {{
                Door door = new Door(); String events = "";
                for (int rest = word; events.length() < 5; rest /= 3) {{
                    if (rest % 3 == 0) door.a(); else if (rest % 3 == 1) door.b(); else door.c();
                    events += (char) ('a' + rest % 3);
                    String reported = threadcheck.ThreadCheck.takeViolations().toString();
                    for (int at = 0; at < patterns.length; at++) {{
                        boolean matches = events.matches(".*(" + patterns[at] + ")");
                        if (matches != reported.contains("P" + at + "_")) throw new Error(patterns[at] + " on " + events);
                        if (matches) broken++;
                    }}
                }}
            }}
            System.out.print(broken > 1000);
        }} }}"#
    );
    let project = Project::new();
    project.javac("classes", &[("Main", &main)]);
    for options in ["", "--main Main"] {
        project.threadcheck(&format!("instrument classes {options}")).ok();
        assert_eq!(project.java("classes", "Main").ok().stdout, "true");
    }
}

#[test]
fn a_fault_in_a_pattern_is_named() {
    let project = Project::new();
    for (members, message) in [
        (r#"pattern = "a d""#, "there is no symbol `d`"),
        (r#"pattern = "a (b""#, "expected `)`"),
        (r#"pattern = "a, b""#, "and found `,`"),
        (r#"pattern = "a* b?""#, "matches when nothing has happened"),
        (r#"value = "a, b", pattern = "a b""#, "`c` is not in the protocol's alphabet"),
        (r#"value = "a; final s", pattern = "a""#, "no state beside a pattern"),
        ("", "states no violation"),
    ] {
        let source = format!(
            "import threadcheck.monitor.*; {DOOR} @Protocol({members}) class P {{ {ADVICE} }}"
        );
        project.javac("classes", &[("P", &source)]);
        project.threadcheck("instrument classes").exits(2).says(message);
    }
}

#[test]
fn a_primitive_may_be_left_out_of_a_symbols_variables() {
    let project = Project::new();
    let source = r#"import threadcheck.monitor.*; import java.util.*;
        @Protocol(value = "asked(i)", pattern = "asked asked") class P {
            @AfterReturning(value = "call(* Iterator.hasNext()) && target(i)", returning = "b")
            static void asked(Iterator<?> i, boolean b) {} }
        public class Main { public static void main(String[] a) {
            Iterator<?> one = List.of(1).iterator(); one.hasNext(); one.hasNext(); } }"#;
    project.javac("classes", &[("Main", source)]);
    project.threadcheck("instrument classes").ok();
    project.java("classes", "Main").ok().says("broke the protocol P");
}

#[test]
fn a_monitor_with_an_unknown_type_is_not_proved() {
    let project = Project::new();
    let source = r#"import threadcheck.monitor.*; import java.io.*;
        @Protocol(pattern = "closed written") class P {
            @After("call(* Closeable.close()) && target(w)") static void closed(Writer w) {}
            @Before("call(* Writer.write(..)) && target(w)") static void written(Writer w) {} }
        public class Main { public static void main(String[] a) throws Exception {
            Writer w = new StringWriter(); w.close(); w.write("late"); } }"#;
    project.javac("classes", &[("Main", source)]);
    project.threadcheck("instrument classes --main Main").ok().lacks("not found");
    project.java("classes", "Main").ok().says("broke the protocol P");
    project.javac("classes", &[("Main", &source.replace("Closeable", "Closable"))]);
    let ran = project.threadcheck("instrument classes --main Main").ok();
    ran.lacks("proved").says("whether it holds is unknown");
}
