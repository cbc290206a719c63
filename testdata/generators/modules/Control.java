/** Writes branches, loops, throws and handlers. */
final class Control {
    private Control() {}

    static void explicitThrow(Body body) {
        String type =
                body.dice.pick("IllegalArgumentException", "IllegalStateException", "ArithmeticException", "Error");
        body.line("if ($test) throw new " + type + "(\"explicit\");");
    }

    static void assertion(Body body) {
        String claim = body.dice.pick("$test", "t != $small", "t > -3", "t < 200");
        body.line("assert " + claim + body.dice.pick(";", " : \"bad\";", " : \"t is \" + t;", " : t;"));
    }

    static void intSwitch(Body body) {
        body.oneOf(
                "switch (t) { case 0: t = 5; case 1: t++; break; case 2: break; default: t = -1; }",
                "t = switch (t) { case -1, 128 -> 1; case Integer.MAX_VALUE -> 2; case 2 -> 3; default -> 0; };");
    }

    static void branch(Body body) {
        body.line("if ($test) {");
        body.nested();
        body.line("} else {");
        body.nested();
        body.line("}");
    }

    static void loop(Body body) {
        body.oneOf(
                "for (int i# = 0; i# < 2; i#++) {",
                "for (int i# = 0, n# = t; i# < n# && i# < 3; i#++) {",
                "for (int i# = 3; i# > 0; i# -= 2) {",
                "for (byte i# = 126; i# > 0; i#++) {");
        if (body.dice.chance(25)) body.oneOf("    if ($test) break;", "    if ($test) continue;");
        body.nested();
        body.line("}");
    }

    static void handler(Body body) {
        body.line("try {");
        body.nestedHazard();
        if (body.dice.chance(25)) body.nested();
        String type = body.dice.pick(
                "RuntimeException",
                "RuntimeException",
                "RuntimeException",
                "Throwable",
                "ArithmeticException | IndexOutOfBoundsException",
                "IllegalArgumentException",
                "NullPointerException");
        body.line("} catch (" + type + " caught#) {[[ probe.Probe.passed(caught#);]]");
        body.oneOf(
                "    t = 40;", "    t = -t - 1;", "    throw new IllegalStateException(\"explicit\");", "    t += 40;");
        body.line("}");
    }

    static void finallyBlock(Body body) {
        if (body.dice.chance(50)) {
            guarded(body, "t += 10;");
            return;
        }
        body.program.useCounter();
        body.change("y = -1;");
        guarded(body, "y = x;");
    }

    /** Writes a random feature with a statement that runs however it ends. */
    static void guarded(Body body, String last) {
        body.line("try {");
        body.nested();
        body.line("}[[ catch (Throwable passing#) { probe.Probe.passed(passing#); throw passing#; }]] finally {");
        body.line("    " + last);
        body.line("}");
    }
}
