import java.util.List;

/** Makes the code of a program and its preconditions. {@link Contracts} adds the rest after the runs. */
final class Generator {
    private Generator() {}

    static Program program(long seed) {
        Program program = new Program(seed);
        entry(program, "first");
        if (program.dice.chance(25)) entry(program, "next");
        if (program.dice.chance(8)) indirect(program);
        program.methods.add(program.isStatic ? classInitialiser(program) : constructor(program));
        // Each condition of THEOREM starts a prover, and an invariant adds conditions at every exit.
        program.plugin = program.dice.chance(program.invariants.isEmpty() ? 30 : 5) ? "THEOREM" : "FLAG";
        return program;
    }

    static Method callee(Program program, String name, int least, int most) {
        Method method = new Method(name, Method.Shape.CALLEE, program.isStatic);
        method.add(Parameter.range(Parameter.Kind.INT, least, most, n -> (int) n));
        method.returnType = "int";
        Body body = new Body(program, method);
        body.line("int t = a;");
        body.write(program.dice.chance(40) ? Feature.COUNTER : Feature.random(program.dice, false));
        body.line("return t;");
        program.methods.add(method);
        return method;
    }

    private static void entry(Program program, String name) {
        Method method = new Method(name, Method.Shape.ENTRY, program.isStatic);
        Body body = new Body(program, method);
        body.use(Parameter.Kind.INT);
        body.line("int t = a;");
        body.write(Feature.random(program.dice, true));
        if (program.dice.chance(40)) body.write(Feature.random(program.dice, true));
        result(body);
        if (!program.abstractions.isEmpty() && program.dice.chance(30)) {
            Program.Abstraction abstraction = program.dice.pick(program.abstractions);
            Formula value = Formula.name(abstraction.name());
            boolean isNumber = abstraction.annotation().equals("AbstractInt");
            method.requires.add(
                    isNumber ? value.with("<", 2) : program.dice.pick(List.of(value, new Formula.Not(value))));
        }
        program.methods.add(method);
    }

    private static void result(Body body) {
        String type = body.dice.chance(70)
                ? "int"
                : body.dice.pick("long", "boolean", "double", "float", "char", "byte", "int[]");
        body.method.returnType = type;
        switch (type) {
            case "int" -> body.line("return t;");
            case "long" -> body.oneOf("return t * 3000000000L;", "return t + Long.MAX_VALUE;");
            case "boolean" -> body.line("return $test;");
            case "double" -> body.oneOf("return t / 2.0;", "return t;", "return 2.5;", "return t / 0.0;");
            case "float" -> body.oneOf("return t + 0.5f;", "return Float.NaN;");
            case "char", "byte" -> body.line("return (" + type + ") (t - 1);");
            case "int[]" -> body.line(
                    body.method.has(Parameter.Kind.ARRAY) ? "return array;" : "return new int[] {t, 1};");
            default -> {}
        }
    }

    /** Adds code of the module that other code runs through a type without a contract. */
    private static void indirect(Program program) {
        Method.Shape shape =
                program.dice.pick(List.of(Method.Shape.LAMBDA, Method.Shape.ANONYMOUS, Method.Shape.NESTED));
        Method method = new Method("task", shape, program.isStatic);
        method.isExhaustive = false;
        if (shape != Method.Shape.LAMBDA) program.neighbours.add("abstract class Task { abstract void go(); }");
        Body body = new Body(program, method);
        body.line("int t = " + program.dice.between(0, 3) + ";");
        body.write(program.dice.pick(List.of(Feature.COUNTER, Feature.COUNTER, Feature.DIVISION, Feature.ASSERT)));
        if (program.hasField("x") && program.dice.chance(30)) body.line("x = -1;");
        program.methods.add(method);
    }

    private static Method constructor(Program program) {
        Method method = new Method("<init>", Method.Shape.CONSTRUCTOR, false);
        if (program.hasField("limit")) {
            method.add(Parameter.range(Parameter.Kind.INT, program.dice.chance(85) ? 1 : 0, 3, n -> (int) n));
            method.statements.add("limit = a;");
            if (program.hasField("x"))
                method.statements.add(program.dice.pick("x = y = a - 1;", "x = y = limit / 2;", "x = y = limit;"));
        } else if (program.hasField("x") && program.dice.chance(30)) {
            method.statements.add(program.dice.pick("x = y = 1;", "x = 2; y = x;", "y = x++;"));
        }
        if (program.hasField("isOn") && program.dice.chance(50)) method.statements.add("isOn = true;");
        // The constructor also runs the initialisers of the fields, which call the JDK.
        method.isExhaustive = program.fields.values().stream().noneMatch(declaration -> declaration.contains("new "));
        return method;
    }

    private static Method classInitialiser(Program program) {
        Method method = new Method("<clinit>", Method.Shape.CLASS_INITIALISER, true);
        method.isExhaustive = false;
        if (!program.hasField("x") || program.dice.chance(60)) return method;
        method.features.add(Feature.CLASS_INITIALISER);
        Body body = new Body(program, method);
        if (program.dice.chance(80)) {
            body.oneOf("x = y = 1;", "x = 2; y = x;", "y = x++;", "x = y = Math.max(1, 2);");
            return method;
        }
        Method gap = new Method("gap", Method.Shape.CALLEE, true);
        gap.returnType = "int";
        gap.statements.add("return x - y;");
        gap.ensures.add(Formula.name("result").with("==", 0));
        program.methods.add(gap);
        body.neighbour("final class Early { static final int GAP = $module.gap(); }");
        body.change("x = 1;");
        body.line("int seen = Early.GAP;");
        body.line("y = 1;");
        return method;
    }
}
