//! A violation that repeats very often is counted by a shortcut, which must not hide another.

use crate::project::Project;

const MAIN: &str = r#"import java.util.*;
    import threadcheck.*;
    public class Main {
        @threadcheck.predicates.OnlyEventThread static void draw(Object what) {}
        static void store(int id) { draw(null); }
        static void store(long id) { draw(null); }
        static void known() { Collections.singleton(1).forEach(Main::draw); }
        static void fresh() { Collections.singleton(1).forEach(Main::draw); }
        @SuppressChecks("it may") static void allowed() { draw(null); }
        static void often() { for (int i = 0; i < 1000; i++) { store(1); known(); } }
        public static void main(String[] args) {
            often();
            if (args.length > 0) {
                store(1L);
                fresh();
                ThreadCheck.takeViolations();
                store(1);
                System.out.println("kept " + ThreadCheck.takeViolations().size());
                List<Violation> seen = new ArrayList<>();
                often();
                try (ThreadCheck.Scope scope = ThreadCheck.addHandler(seen::add)) { often(); }
                System.out.println("handled " + seen.size());
                allowed();
            }
        }
    }"#;

fn assert_rare_events_are_seen_after_many_repeats(jdk: u32) {
    let project = Project::on(jdk);
    project.javac("classes", &[("Main", MAIN)]);
    project.threadcheck("instrument classes").ok();
    project.java("classes", "-Dthreadcheck.log=old.log Main").ok().says("2000 times");
    project.threadcheck("report old.log --baseline known.json --update-baseline").ok();
    let ran = project.java("classes", "-Dthreadcheck.log=new.log Main new").ok();
    ran.says("kept 1").says("handled 2000").says("6003 times");
    let report = project.threadcheck("report new.log --baseline known.json").exits(1);
    report.says("Main.fresh").says("Main.store(Main.java:6)").lacks("Main.allowed");
}

#[test]
fn a_new_caller_a_handler_and_a_suppression_count_on_java_8() {
    assert_rare_events_are_seen_after_many_repeats(8);
}

#[test]
fn a_new_caller_a_handler_and_a_suppression_count_on_java_25() {
    assert_rare_events_are_seen_after_many_repeats(25);
}

#[test]
fn own_code_is_reported_after_a_library_has_often_broken_the_same_rule() {
    let project = Project::new();
    let library = r#"@interface GuardedBy { String value(); }
        public class Lib {
            @GuardedBy("this") int count;
            @GuardedBy("this") public void bump() { count++; }
            public void churn() { for (int i = 0; i < 1000; i++) bump(); }
        }"#;
    let main = "public class Main {
        public static void main(String[] a) { new Lib().churn(); new Lib().bump(); } }";
    project.javac("all", &[("Lib", library), ("Main", main)]);
    project.shell("mkdir own; mv all/Main.class own; jar cf lib.jar -C all .").ok();
    let ran = project.threadcheck("run --detect none -- java -cp own:lib.jar Main").exits(1);
    ran.says("1 violation at 1 site").says("3002 in libraries");
}

#[test]
fn a_call_and_its_callee_stay_one_violation() {
    let project = Project::new();
    let main = r#"import javax.swing.*;
        public class Main {
            static void clear(JLabel label) { label.setText(""); }
            static class Label extends JLabel { @Override public void setText(String text) {} }
            public static void main(String[] args) throws Exception {
                JLabel[] labels = new JLabel[2];
                SwingUtilities.invokeAndWait(() -> { labels[0] = new JLabel(); labels[1] = new Label(); });
                for (int i = 0; i < 2000; i++) clear(labels[i / 1000]);
            }
        }"#;
    let rules = r#"<threadcheck version="1"><class name="javax.swing.JLabel"><method name="setText">
        <predicate type="threadcheck.predicates.OnlyEventThread"/></method></class></threadcheck>"#;
    project.javac("classes", &[("Main", main)]);
    project.write("rules.xml", rules);
    project.threadcheck("instrument classes --contracts rules.xml").ok();
    project.java("classes", "-Djava.awt.headless=true -Dthreadcheck.log=run.log Main").ok();
    project.threadcheck("report run.log").exits(1).says("2000 violations at 1 site");
}

#[test]
fn a_violation_at_each_level_of_a_stack_overflow_leaves_a_whole_log() {
    let project = Project::new();
    let main = "public class Main {
        @threadcheck.predicates.OnlyEventThread static void draw() {}
        static void descend() { draw(); descend(); }
        static void fresh() { draw(); }
        public static void main(String[] args) {
            for (int i = 0; i < 20; i++) try { descend(); } catch (StackOverflowError expected) {}
            fresh();
        } }";
    project.javac("classes", &[("Main", main)]);
    project.threadcheck("instrument classes").ok();
    project.java("classes", "-Xss256k -Dthreadcheck.log=run.log Main").ok();
    let report = project.threadcheck("report run.log --format json").exits(1).says("Main.fresh");
    assert_eq!(report.json()["unknown"], serde_json::json!([]));
}
