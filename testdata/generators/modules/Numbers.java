/** Writes arithmetic on each primitive type. */
final class Numbers {
    private Numbers() {}

    static void intArithmetic(Body body) {
        if (body.dice.chance(30)) {
            body.use(Parameter.Kind.SECOND_INT);
            body.oneOf("t += b;", "t -= b;", "t *= b;", "t = t < b ? b : t;");
            return;
        }
        body.oneOf(
                "t += $small;",
                "t = -t;",
                "t += Integer.MAX_VALUE;",
                "t -= Integer.MIN_VALUE;",
                "t *= 1 << 30;",
                "t = t++ + ++t;",
                "t = ~t;",
                "t &= $small;",
                "t |= $small;",
                "t ^= -$small;",
                "t = t + 1 > t ? 1 : 0;");
    }

    static void division(Body body) {
        body.oneOf(
                "t = 12 / t;",
                "t = 7 % (t - 1);",
                "t /= -1;",
                "t = (t - 3) / 2;",
                "t = (t - 4) % 3;",
                "t %= -2;",
                "t = Integer.MIN_VALUE / (t < 1 ? -1 : 2);",
                "if (t != 0) t = -7 / t;",
                "t = (int) (9L / t);",
                "t = 6 / (t + 3);");
    }

    static void shift(Body body) {
        body.oneOf(
                "t <<= 31;",
                "t <<= 33;",
                "t = (t - 2) >> 1;",
                "t = (t - 2) >>> 1;",
                "t >>>= 32;",
                "t = 1 << t;",
                "t >>= -1;",
                "t = -8 >>> t;",
                "t = (int) ((long) t << 33 >> 32);",
                "t = (int) ((t - 2L) >>> 62);",
                "t = (int) (1L << t + 62 >> 62);");
    }

    static void narrowTypes(Body body) {
        switch (body.dice.between(0, 4)) {
            case 0 -> {
                body.use(Parameter.Kind.BYTE);
                body.oneOf("t = (byte) (tiny + t);", "t = (char) tiny;", "t = (byte) -tiny;", "t = tiny & 0xff;");
            }
            case 1 -> {
                body.use(Parameter.Kind.SHORT);
                body.oneOf(
                        "t = (short) (half + t);", "t = (byte) half;", "t = (char) half;", "t = (short) (half * 2);");
            }
            case 2 -> {
                body.use(Parameter.Kind.CHAR);
                body.oneOf(
                        "t = (char) (letter + t);", "t = (short) letter;", "t = (char) (letter - 1);", "t -= letter;");
            }
            default -> body.oneOf(
                    "t = (byte) (t + 126);",
                    "t = (char) (t - 2);",
                    "t = (short) (t + 32766);",
                    "byte n# = 126; n# += t; t = n#;",
                    "char n# = (char) t; n#--; t = n#;",
                    "short n# = -1; n# >>>= 1; t += n#;",
                    "byte[] n# = {127}; n#[0] += t; t = n#[0];",
                    "char[] n# = new char[1]; n#[0] -= t; t = n#[0];");
        }
    }

    static void longArithmetic(Body body) {
        if (body.dice.chance(60)) {
            body.use(Parameter.Kind.LONG);
            body.oneOf(
                    "t = (int) wide;",
                    "t = wide + t > wide ? 1 : 0;",
                    "t = (int) (wide >> 32);",
                    "t = (int) (wide % 3);",
                    "t = -wide < 0 ? 1 : 2;",
                    "t = wide * 2 < 0 ? 1 : 0;",
                    "t = wide / -1 == wide ? 1 : 0;",
                    "t += wide;");
            return;
        }
        body.oneOf(
                "t = Long.MAX_VALUE + t < 0 ? 1 : 0;",
                "t = (int) (t * 4294967297L);",
                "t = Long.compare(t, 1L);",
                "long n# = t * 2000000000; t = n# == t * 2000000000L ? 1 : 0;");
    }

    static void floatingPoint(Body body) {
        if (body.dice.chance(50)) {
            body.use(Parameter.Kind.DOUBLE);
            body.oneOf(
                    "t = (int) real;",
                    "t = real == real ? 1 : 0;",
                    "t = real < 0 ? 1 : real >= 0 ? 2 : 3;",
                    "t = real == 0 ? 0 : 1;",
                    "t = !(real > 1) && !(real <= 1) ? 7 : 0;",
                    "t = (int) (long) real;");
            return;
        }
        body.oneOf(
                "t = (int) (t * 2.5);",
                "t = (int) (t / 0.0);",
                "t = (int) (t * 1e10f);",
                "t = (int) (float) (t + 16777216) - 16777216;",
                "double n# = t / 0.0; t = n# != n# ? 1 : 0;",
                "float n# = 0.5f; t = n# > 0 ? t + 1 : t;",
                "double[] n# = {2.5}; t += (int) n#[0];",
                "double n# = 0.1; t = n# + 0.2 == 0.3 ? 1 : 0;");
    }

    static void boxing(Body body) {
        switch (body.dice.between(0, 3)) {
            case 0 -> {
                body.use(Parameter.Kind.BOXED);
                body.oneOf("t += boxed;", "t = boxed == t ? 1 : 0;", "t = boxed == Integer.valueOf(t) ? 1 : 0;");
            }
            case 1 -> {
                // JLS 5.1.7 leaves the identity of boxes above 127 open.
                body.notExhaustive();
                body.line("Integer m# = t + 126, n# = t + 126; t = m# == n# ? 1 : 0;");
            }
            default -> body.oneOf(
                    "Integer n# = t; n#++; t = n#;",
                    "Integer n# = $test ? null : Integer.valueOf(t); t = n#;",
                    "Integer m# = 5, n# = 5; t += m# == n# ? 1 : 0;",
                    "Long n# = (long) t; t = n#.equals(t) ? 1 : 0;",
                    "Boolean n# = $test; t = n# == Boolean.TRUE ? 1 : 0;",
                    "Object n# = t; t = (Integer) n# + 1;",
                    "Character n# = (char) t; t = n#;",
                    "Integer n# = t + 127; t = n#.byteValue();");
        }
    }
}
