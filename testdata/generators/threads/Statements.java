import java.util.List;

/** Generates blocks, control flow and calls, and fills the holes of templates. */
final class Statements {
    private static final List<Template> CONTROL_FLOW = List.of(
        new Template("if", "if ($cond) {\nBLOCK\n}"),
        new Template("if", "if ($cond) {\nBLOCK\n}"),
        new Template("if-else", "if ($cond) {\nBLOCK\n} else {\nSITE\n}"),
        new Template("switch", "switch (n) {\ncase 0:\nSITE\nbreak;\ncase 1:\nSITE\ndefault:\nsink++;\n}"),
        new Template("loop", "for (int $v = 0; $v < n; $v++) {\nBLOCK\n}"),
        new Template("second round", "for (int $v = 0; $v < 2; $v++) {\nif ($v == 0) continue;\nBLOCK\n}"),
        new Template("division handler", "try {\nsink = 10 / n;\n} catch (ArithmeticException $v) {\nBLOCK\n}"),
        new Template("index handler", """
            try {
            sink = (new int[2])[n];
            SITE
            } catch (ArrayIndexOutOfBoundsException $v) {
            SITE
            }"""),
        new Template("null handler", "try {\nother.hashCode();\n} catch (NullPointerException $v) {\nBLOCK\n}"),
        new Template("handler", "try {\nBLOCK\nif ($cond) fail();\n} catch (RuntimeException $v) {\nSITE\n}"),
        new Template("finally", "try {\nsink = 10 / n;\nBLOCK\n} finally {\nSITE\n}"),
        new Template("after throwing method", "if ($cond) fail();\nBLOCK"),
        new Template("after method that never returns", "if ($cond) {\n$stop\nSITE\n}\nSITE"));

    private static final Template EARLY_RETURN = new Template("after return", "if ($cond) return;\nBLOCK");

    private final Generator generator;

    Statements(Generator generator) {
        this.generator = generator;
    }

    void block(Scope scope) {
        statement(scope);
        if (generator.dice.percent(20)) {
            statement(scope);
        }
    }

    /** Emits a template. The scope is the one for its holes. */
    void expand(Template template, Scope scope) {
        Template filled = template.with("$v", generator.newName("v"));
        if (template.text().contains("$cond")) {
            filled = filled.with("$cond", generator.conditions.any(scope));
        }
        for (String line : filled.text().split("\n")) {
            switch (line) {
                case "BLOCK" -> block(scope);
                case "SITE" -> generator.sites.emit(scope);
                default -> scope.emit(line);
            }
        }
    }

    private void statement(Scope scope) {
        Dice dice = generator.dice;
        if (dice.percent(scope.taken.isEmpty() ? 4 : 20)) {
            assignment(scope);
        }
        if (scope.depth <= 0 || dice.percent(scope.hints.isEmpty() ? 4 : 20)) {
            generator.sites.emit(scope);
        } else if (dice.percent(scope.hints.isEmpty() ? 50 : 18)) {
            generator.locking.emit(scope);
        } else if (dice.percent(scope.hints.isEmpty() ? 28 : 12)) {
            generator.conditions.emitTest(scope);
        } else if (dice.percent(38)) {
            generator.handOffs.emit(scope);
        } else if (dice.percent(50)) {
            call(scope);
        } else {
            controlFlow(scope);
        }
    }

    private void controlFlow(Scope scope) {
        Dice dice = generator.dice;
        Template template = scope.canReturn && dice.percent(10) ? EARLY_RETURN : dice.pick(CONTROL_FLOW);
        String stop = dice.oneOf("fail();", "spin();", "System.exit(1);");
        if (scope.method.kind == Method.Kind.INITIALISER) {
            stop = "fail();";
        }
        expand(template.with("$stop", stop), scope.inside(template.name()));
    }

    /** Changes a field that conditions, receivers or locks depend on. */
    private void assignment(Scope scope) {
        Dice dice = generator.dice;
        Guard guard = dice.pick(generator.program.guards);
        String condition = dice.oneOf("", "", "if (b) ");
        if (guard == Guard.LOOSE_MONITOR || guard == Guard.LOOSE_LOCK) {
            String fresh = guard == Guard.LOOSE_LOCK ? "new ReentrantLock()" : "new Object()";
            String receiver = dice.oneOf(scope.self, scope.self, "other");
            scope.emit(condition + guard.of(receiver) + " = " + fresh + ";");
        } else if (dice.percent(50)) {
            scope.emit(condition + scope.self + dice.oneOf(".cursor = other;", ".moveTo(other);"));
        } else {
            scope.emit(scope.self + ".armed = " + dice.oneOf("a", "true", "false") + ";");
        }
    }

    private void call(Scope scope) {
        Dice dice = generator.dice;
        if (!generator.program.methodsOf(Method.Kind.LISTENER).isEmpty() && dice.percent(40)) {
            scope.method.callees.addAll(generator.program.methodsOf(Method.Kind.LISTENER));
            scope.emit(scope.self + ".button.doClick();");
            return;
        }
        Scope.Hint hint = generator.sites.aim(scope);
        List<Method> finished =
            generator.program.methodsOf(Method.Kind.INSTANCE, Method.Kind.STATIC, Method.Kind.INNER);
        boolean reuses = !finished.isEmpty() && dice.percent(40);
        Method callee = reuses ? dice.pick(finished) : generator.newCallee(scope, hint);
        String arguments = dice.percent(75) ? Method.ARGUMENTS
            : dice.oneOf("b, a, n, other", "true, b, 1, other", "false, b, 0, other", "a, b, n, " + scope.self);
        String target = callee.isInInterface ? "((BoxService) " + hint.receiver() + ")" : hint.receiver();
        generator.sites.call(scope, callee, hint.receiver(), callee.call(target, arguments));
    }
}
