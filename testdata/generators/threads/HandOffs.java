import java.util.ArrayList;
import java.util.List;

/** Generates lambdas, method references and anonymous classes, with the code that runs, stores or hands them off. */
final class HandOffs {
    /**
     * A use of a task. {@code TASK} in the text stands for it. The rule is what the task can expect of its thread, and
     * is null if nothing new is known.
     */
    private record Use(String name, Rule rule, boolean waits, String text) {}

    private static final List<Use> USES = List.of(
        new Use("run", null, false, "Runnable $v = TASK;\n$v.run();"),
        new Use("helper that runs", null, false, "runNow(TASK);"),
        new Use("direct executor", null, false, "DIRECT.execute(TASK);"),
        new Use("given executor", null, false, "$self.executor.execute(TASK);"),
        new Use("stored", null, false, "STORED.add(TASK);"),
        new Use("run and stored", null, false, "Runnable $v = TASK;\n$v.run();\nif ($cond) STORED.add($v);"),
        new Use("pool", Rule.NOT_EVENT, false, "POOL.execute(TASK);"),
        new Use("pool", Rule.NOT_EVENT, false, "POOL.submit(TASK);"),
        new Use("invokeLater", Rule.ONLY_EVENT, false, "EventQueue.invokeLater(TASK);"),
        new Use("invokeLater", Rule.ONLY_EVENT, false, "SwingUtilities.invokeLater(TASK);"),
        new Use("helper that invokes later", Rule.ONLY_EVENT, false, "runLater(TASK);"),
        new Use("helper that tests the thread", Rule.ONLY_EVENT, false, "runOnEventThread(TASK);"),
        new Use("run or invokeLater", Rule.ONLY_EVENT, false, """
            Runnable $v = TASK;
            if ($cond) $v.run(); else EventQueue.invokeLater($v);"""),
        new Use("invokeAndWait", Rule.ONLY_EVENT, true, """
            try {
            EventQueue.invokeAndWait(TASK);
            } catch (InterruptedException | InvocationTargetException $v) {
            sink++;
            }"""),
        new Use("Thread.start", Rule.NOT_EVENT, false, "Thread $v = new Thread(TASK);\n$v.start();"),
        new Use("Thread.run", Rule.NOT_EVENT, false, "new Thread(TASK).run();"),
        new Use("Thread.start or run", Rule.NOT_EVENT, false, """
            Thread $v = new Thread(TASK);
            if ($cond) $v.start(); else $v.run();"""),
        new Use("Thread.join", Rule.NOT_EVENT, true, """
            Thread $v = new Thread(TASK);
            $v.start();
            try {
            $v.join();
            } catch (InterruptedException $vFailure) {
            sink++;
            }"""),
        new Use("runAsync", Rule.NOT_EVENT, false, "CompletableFuture.runAsync(TASK);"),
        new Use("runAsync and join", Rule.NOT_EVENT, true, """
            CompletableFuture<Void> $v = CompletableFuture.runAsync(TASK);
            $v.join();"""),
        new Use("runAsync directly", Rule.NOT_EVENT, false, "CompletableFuture.runAsync(TASK, DIRECT);"),
        new Use("runAsync on the event thread", Rule.ONLY_EVENT, false, """
            CompletableFuture.runAsync(TASK, EventQueue::invokeLater);"""),
        new Use("thenRun when complete", null, false, "CompletableFuture.completedFuture(0).thenRun(TASK);"),
        new Use("thenRun", Rule.NOT_EVENT, false, "CompletableFuture.supplyAsync(() -> 0).thenRun(TASK);"));

    private static final List<Template> ITERATIONS = List.of(
        new Template("forEach", "Arrays.asList(1, 2).forEach($v -> {\nBLOCK\n});"),
        new Template("forEach of a stream", "IntStream.range(0, n).forEach($v -> {\nBLOCK\n});"));

    private final Generator generator;

    HandOffs(Generator generator) {
        this.generator = generator;
    }

    void emit(Scope scope) {
        Dice dice = generator.dice;
        if (dice.percent(8)) {
            Template template = dice.pick(ITERATIONS);
            generator.statements.expand(template, scope.inside(template.name()));
        } else if (dice.percent(4)) {
            generator.sites.unboundReference(scope.inside("forEach"));
        } else if (dice.percent(6)) {
            lambdaWithRule(scope);
        } else {
            use(scope);
        }
    }

    /** Emits a {@code Runnable} between two pieces of text. The scope is the one for its body. */
    void task(Scope scope, String before, String after) {
        Dice dice = generator.dice;
        scope.canReturn = true;
        if (dice.percent(25)) {
            generator.sites.reference(scope, before, after);
        } else if (dice.percent(12)) {
            Scope.Hint hint = generator.sites.aim(scope);
            Method callback = generator.newCallback(scope, hint);
            scope.method.callees.add(callback);
            scope.emit(before + hint.receiver() + "::" + callback.name + after);
        } else if (dice.percent(20)) {
            scope.qualifyThis();
            scope.emit(before + "new Runnable() {");
            scope.emit("@Override public void run() {");
            generator.statements.block(scope);
            scope.emit("}");
            scope.emit("}" + after);
        } else {
            scope.emit(before + "() -> {");
            generator.statements.block(scope);
            scope.emit("}" + after);
        }
    }

    private void use(Scope scope) {
        Use use = generator.dice.pick(USES);

        // A class initialiser that waits for a task of its own class never ends.
        while (use.waits() && scope.method.kind == Method.Kind.INITIALISER) {
            use = generator.dice.pick(USES);
        }
        Scope inner = scope.inside(use.name());
        if (use.rule() != null) {
            inner.hint(use.rule(), scope.self);
        }
        if (use.waits()) {
            inner.blocked = new ArrayList<>(scope.taken);
        }
        String text = use.text().replace("$v", generator.newName("v")).replace("$self", scope.self);
        for (String line : text.replace("$cond", generator.conditions.any(scope)).split("\n")) {
            int hole = line.indexOf("TASK");
            if (hole < 0) {
                scope.emit(line);
            } else {
                task(inner, line.substring(0, hole), line.substring(hole + "TASK".length()));
            }
        }
    }

    /** Emits a lambda that has the rule of its interface's method, and a call of that method. */
    private void lambdaWithRule(Scope scope) {
        boolean paints = generator.dice.percent(50);
        Rule rule = paints ? Rule.ONLY_EVENT : Rule.NOT_EVENT;
        String name = generator.newName("v");
        scope.emit((paints ? "Painter " : "Loader ") + name + " = () -> {");
        generator.statements.block(scope.inside("lambda with a rule").hint(rule, scope.self));

        // A refutation in the lambda may rest on its rule, so the driver also gets to call it where the rule holds.
        String extraCall = "Probe.ignoreProofs(); if (" + rule.holds(name) + ") " + name + ".perform();";
        scope.method.body.add(new Line("};", "}; ProbedThreads.store(() -> { " + extraCall + " });", null));
        boolean isLater = generator.dice.percent(50);
        if (isLater) {
            scope.emit(paints ? "EventQueue.invokeLater(() -> {" : "CompletableFuture.runAsync(() -> {");
        }
        generator.sites.statement(scope, Site.Kind.CALL, rule, name, name + ".perform();");
        if (isLater) {
            scope.emit("});");
        }
    }
}
