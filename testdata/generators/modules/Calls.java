/** Writes lambdas, method references, callbacks and calls of methods that have contracts. */
final class Calls {
    private Calls() {}

    static void lambda(Body body) {
        String function =
                body.dice.pick("n# -> n# + $small", "n# -> n# - c#", "Math::abs", "$module::twice#", "n# -> 6 / n#");
        if (function.contains("twice")) body.member("private static int twice#(int n) { return n + n; }");
        body.line("int c# = t; java.util.function.IntUnaryOperator f# = " + function + ";");
        body.line("t = f#.applyAsInt(t);");
    }

    /** Every line that has a part in an implementation of the interface names {@code Source}. */
    static void interfaceContract(Body body) {
        body.notExhaustive();
        if (body.program.method("get").isEmpty()) {
            Method get = new Method("get", Method.Shape.INTERFACE, true);
            get.ensures.add(Formula.name("result").with(">=", 0));
            get.isExhaustive = false;
            body.program.methods.add(get);
            body.neighbour("interface Source { @Ensures(\"" + get.ensures.get(0).text() + "\") int get(int n); }");
        }
        String value = body.dice.pick("n# - 1", "-1", "n# < 0 ? 0 : n#", "Math.abs(n#)", "2");
        String override = "@Override public int get(int n#) { return " + value + "; }";
        switch (body.dice.between(0, 4)) {
            case 0 -> body.line("Source s# = new Source() { " + override + " };");
            case 1 -> {
                body.member("static final class Source# implements Source { " + override + " }");
                body.line("Source s# = new Source#();");
            }
            case 2 -> {
                body.member("static int forSource#(int n#) { return " + value + "; }");
                body.oneOf("Source s# = $module::forSource#;", "Source s# = Math::negateExact;");
            }
            default -> body.line("Source s# = n# -> " + value + ";");
        }
        body.line("[[probe.Probe.enter(\"get\"); try { ]]t = s#.get(t);[[ probe.Probe.exit(t); }"
                + " catch (Throwable e#) { probe.Probe.threw(e#); throw e#; }]]");
    }

    static void runnable(Body body) {
        body.oneOf(
                "Runnable r# = () -> mark = 5;",
                "Runnable r# = () -> poke();",
                "Runnable r# = " + (body.program.isStatic || body.method.shape.isIndirect() ? "() -> {}" : "this::poke")
                        + ";",
                "Runnable r# = " + (body.program.isStatic ? "$module::poke" : "() -> mark++") + ";",
                "Runnable r# = new Runnable() { @Override public void run() { mark = 5; } };");
        String run = body.dice.pick(
                "r#.run();",
                "r#.run();",
                "new Thread(r#).run();",
                "java.util.concurrent.Executor e# = Runnable::run; e#.execute(r#);",
                "java.util.concurrent.Executor e# = job# -> job#.run(); e#.execute(r#);");
        body.line(poking(body, run));
    }

    static void callback(Body body) {
        body.use(Parameter.Kind.CALLBACK);
        body.line(poking(body, "callback.run();"));
    }

    /** Surrounds a statement that may call {@code poke} with code that shows whether it did. */
    static String poking(Body body, String statement) {
        body.notExhaustive();
        body.program.useMark();
        if (body.program.method("poke").isEmpty()) {
            Method poke = new Method("poke", Method.Shape.CALLEE, body.program.isStatic);
            poke.statements.add("mark = 5;");
            if (body.dice.chance(50)) {
                body.program.useCounter();
                poke.statements.add(body.dice.pick("x = 2; y = 2;", "assert x == y;", "x = 0; y = 0;"));
            }
            body.program.methods.add(poke);
        }
        if (body.program.hasField("x") && body.dice.chance(40)) return "t = x; " + statement + " t -= x;";
        return "mark = 0; " + statement + " t += mark;";
    }

    static void contractCall(Body body) {
        if (body.method.shape == Method.Shape.CALLEE) {
            Numbers.intArithmetic(body);
            return;
        }
        body.notExhaustive();
        int least = body.dice.between(-2, 1);
        Method callee = Generator.callee(body.program, body.fill("callee#"), least, least + 3);
        String guard = "if (t >= " + least + " && t " + body.dice.pick("<", "<", "<=") + " " + (least + 4) + ") ";
        body.line((body.dice.chance(70) ? guard : "") + "t = " + callee.name + "(t);");
    }
}
