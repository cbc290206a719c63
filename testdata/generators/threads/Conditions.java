import java.util.ArrayList;
import java.util.List;

/** Generates conditions, and the statements that ask about the thread or a lock. */
final class Conditions {
    private static final List<String> ON_INPUTS =
        List.of("a", "a", "!a", "b", "a && b", "a || b", "n > 0", "n == 0", "n > 1", "$self.armed", "$self == other");

    private static final List<String> ON_VALUES = List.of(
        "ON && a", "LEVEL > 2", "LEVEL == 0", "neverSet", "!neverSet", "$self.neverCleared", "!$self.neverCleared",
        "$self.limit == 5", "$self.limit == 0", "n < $self.limit - 4",
        "$self.title.equals(\"a\")", "$self.title == \"b\"", "label(a) == \"a\"", "label(true).equals(\"b\")",
        "$self.ratio > 2.0", "$self.ratio == 0.0", "n / 2.0 > 0.25", "0.0 / n != 0.0 / n", "!(0.0 / n < 1.0)");

    private static final List<String> ON_RECORDS =
        List.of("new Pair(n, 3).right() == 3", "new Pair(n, 3).right() == 0", "new Pair(n, 3).left() > 0");

    private static final List<Template> TESTS = List.of(
        new Template("test", "if ($test) {\nBLOCK\n}"),
        new Template("test", "if ($test) {\nBLOCK\n}"),
        new Template("test with else", "if ($test) {\nBLOCK\n} else {\nSITE\n}"),
        new Template("test and condition", "if (($cond) && $test) {\nBLOCK\n}"),
        new Template("test or condition", "if (($cond) || $test) {\nBLOCK\n}"),
        new Template("saved test", "boolean $v = $test;\nif ($v) {\nBLOCK\n}"),
        new Template("test that throws", "if (!($test)) throw new IllegalStateException();\nBLOCK"),
        new Template("test that never returns", "if (!($test)) fail();\nBLOCK"),
        new Template("checking helper", "$check\nBLOCK"),
        new Template("caught check", "try {\n$check\nSITE\n} catch (IllegalStateException $v) {\nsink++;\n}\nSITE"));

    private static final Template RETURNING_TEST = new Template("test that returns", "if (!($test)) return;\nBLOCK");

    private final Generator generator;

    Conditions(Generator generator) {
        this.generator = generator;
    }

    /** Returns a condition that asks about neither the thread nor a lock. */
    String any(Scope scope) {
        Dice dice = generator.dice;
        List<String> options = ON_INPUTS;
        if (dice.percent(45)) {
            options = !generator.program.isForJava8() && dice.percent(20) ? ON_RECORDS : ON_VALUES;
        }
        return dice.pick(options).replace("$self", scope.self);
    }

    /** Emits statements that depend on a test of the thread or of a lock. */
    void emitTest(Scope scope) {
        Dice dice = generator.dice;
        Template template = scope.canReturn && dice.percent(15) ? RETURNING_TEST : dice.pick(TESTS);
        Scope.Hint aim = generator.sites.aim(scope);
        Rule rule = aim.rule();
        String receiver = aim.receiver();
        if (rule.guard() != null) {
            scope.method.guards.add(rule.guard());
        }
        String helper = "keeps_" + rule.methodName();
        String checker = "check_" + rule.methodName();
        Members members = generator.program.members;
        members.offer(helper, "private boolean " + helper + "() { return " + rule.holds("this") + "; }");
        members.offer(checker, "private void " + checker + "() { if (!" + helper + "()) fail(); }");

        String test = dice.percent(25) ? receiver + "." + helper + "()" : dice.pick(testsOf(rule, receiver));
        template = template.with("$test", test).with("$check", receiver + "." + checker + "();");
        generator.statements.expand(template, scope.inside(template.name()).hint(rule, receiver));
    }

    /** Returns tests that establish the rule, and some that only look as if they did. */
    private static List<String> testsOf(Rule rule, String receiver) {
        List<String> tests = new ArrayList<>(List.of(rule.holds(receiver), rule.holds(receiver)));
        Guard guard = rule.guard();
        if (guard == null) {
            String sign = rule.equals(Rule.ONLY_EVENT) ? "" : "!";
            tests.add(sign + "SwingUtilities.isEventDispatchThread()");
            tests.add(sign + "onEventThread()");
        } else if (guard == Guard.LOCK || guard == Guard.LOOSE_LOCK) {
            tests.add(guard.of(receiver) + ".getHoldCount() > 0");
            tests.add(guard.of(receiver) + ".isLocked()");
        } else if (guard == Guard.READ_WRITE) {
            tests.add(guard.of(receiver) + ".getReadHoldCount() > 0");
            tests.add(guard.of(receiver) + ".isWriteLockedByCurrentThread()");
            tests.add(guard.of(receiver) + ".isWriteLocked()");
        }
        return tests;
    }
}
