/** Writes uses of final fields, records, enums, class initialisers and overrides. */
final class Classes {
    private Classes() {}

    static void finalField(Body body) {
        if (!body.program.isStatic && body.dice.chance(50)) {
            body.program.useLimit();
            body.oneOf("t += limit;", "t /= limit;", "t = 6 / (limit - 1);", "t = t < limit ? 1 : 0;");
            return;
        }
        String constructor = body.dice.pick(
                "Box#(int n) { size = n; }",
                "Box#(int n) { size = n + $small; }",
                "Box#(int n) { this(n, 2); } Box#(int n, int m) { size = n * m; }",
                "Box#(int n) { int early = size(); size = early + n + 1; }",
                "Box#(int n) { if (n < 0) throw new IllegalArgumentException(\"explicit\"); size = n; }");
        String box = "final class Box# { final int size; " + constructor + " int size() { return size; } }";
        if (body.dice.chance(50)) {
            body.notExhaustive();
            body.neighbour("@Verified(Plugin.FLAG) " + box);
        } else {
            body.type(box);
        }
        body.oneOf(
                "t = new Box#(t).size;",
                "t += new Box#($small).size();",
                "t = 10 / new Box#(5).size;",
                "Box# m# = new Box#(t), n# = new Box#(1); t = m#.size - n#.size;");
    }

    static void constant(Body body) {
        switch (body.dice.between(0, 4)) {
            case 0 -> body.member("static final int K# = $small * 2 - 2;");
            case 1 -> body.member("private static final int K# = Math.max($small, 2);");
            case 2 -> body.member("static final int K#; static { K# = $small; }");
            case 3 -> {
                body.member("private static final int[] TABLE# = {$small, 2};");
                body.member("private static final int K# = TABLE#[0];");
            }
            default -> {
                // The constant is read before it is assigned, so the reader sees zero.
                body.neighbour("final class Reader# { static int read() { return $module.LATE# + 1; } }");
                body.member("static final int K# = Reader#.read(); static final int LATE# = Math.abs(4);");
            }
        }
        body.oneOf("t += K#;", "t = K#;", "t = 12 / K#;");
    }

    static void record(Body body) {
        String inside = body.dice.pick(
                "",
                "@Requires(\"v > 0\") Point# {}",
                "Point# { if (u < 0) u = 0; }",
                "public int u() { return u + 1; }",
                "Point# { if (u > v) throw new IllegalArgumentException(\"explicit\"); }",
                "@Requires(\"v >= 0\") Point# {}");
        if (inside.contains("@Requires")) body.notExhaustive();
        body.type("record Point#(int u, int v) { " + inside + " }");
        body.oneOf(
                "t = new Point#(t, 2).u();",
                "t += new Point#(1, $small).v();",
                "t = 8 / new Point#(t, 2).v();",
                "t = new Point#(t, 2).equals(new Point#(1, 2)) ? 1 : 0;");
    }

    static void enumeration(Body body) {
        body.program.members.add(
                "enum Colour { RED(3), GREEN(5), BLUE(0); final int weight; Colour(int n) { weight = n; } }");
        if (body.dice.chance(50)) {
            body.use(Parameter.Kind.COLOUR);
            body.line("Colour c# = colour;");
        } else {
            body.oneOf("Colour c# = $test ? Colour.RED : Colour.BLUE;", "Colour c# = Colour.values()[$index];");
        }
        body.oneOf(
                "switch (c#) { case RED: t = 4; case GREEN: t++; break; default: t = -1; }",
                "t = c#.ordinal();",
                "t = c#.weight;",
                "t = switch (c#) { case RED -> 1; case GREEN -> 2; case BLUE -> 3; };",
                "t = c# == Colour.BLUE ? 1 : 0;",
                "t = c# != null && c# != Colour.RED && c# != Colour.GREEN && c# != Colour.BLUE ? 1 : 0;");
    }

    static void initialiser(Body body) {
        body.program.hasInitialisers = true;
        if (body.dice.chance(20)) {
            body.type("final class Holder# { static final int VALUE; static { int n = $small; VALUE = n + 1; } }");
            body.line("t += Holder#.VALUE;");
            return;
        }
        body.member("static void stamp() { mark = 5; }");
        String callback = body.program.isStatic && body.dice.chance(60) ? "$module.poke();" : "$module.stamp();";
        String members = "static int count; static void touch() {} static { " + callback + " }";
        String trigger = body.dice.pick(
                "Lazy#.touch();", "new Lazy#();", "Lazy#.count = 1;", "int n# = Lazy#.count;", "new Heir#();");
        body.type("class Lazy# { " + members + " }");
        if (trigger.contains("Heir")) body.member("static final class Heir# extends Lazy# {}");
        body.line(Calls.poking(body, trigger));
    }

    static void override(Body body) {
        body.member("public static class Base# { int step(int n) { return n + 1; } }");
        switch (body.dice.between(0, 3)) {
            case 0 -> {
                body.type("final class Sub# extends $module.Base# { @Override int step(int n) { return super.step(n) -"
                        + " 3; } }");
                body.oneOf("Base# o# = $test ? new Base#() : new Sub#();", "Base# o# = new Sub#();");
            }
            case 1 -> body.line("Base# o# = new Base#() { @Override int step(int n) { return -n; } };");
            case 2 -> {
                // JLS 8.4.8.1: a method in another package does not override a package-private one.
                String base = body.program.className() + ".Base#";
                String stranger =
                        "public final class Far# extends " + base + " { public int step(int n) { return 9; } }";
                body.program.strangers.put(body.fill("Far#"), body.fill(stranger));
                body.line("Base# o# = new " + body.program.packageName() + ".far.Far#();");
            }
            default -> {
                body.member(
                        "static final class Sub# extends Base# { @Override int step(int n) { mark = 5; return n; } }");
                body.member("private static Base# chosen#;");
                body.line("chosen# = $test ? new Base#() : new Sub#();");
                body.program.useMark();
                body.line("mark = 0; chosen#.step(t); t += mark;");
                return;
            }
        }
        body.line("t = o#.step(t);");
    }
}
