/** Writes uses of arrays, strings and the JDK's methods, many of which can throw. */
final class Library {
    private Library() {}

    static void math(Body body) {
        body.oneOf(
                "t = Math.addExact(t, Integer.MAX_VALUE - 1);",
                "t = Math.multiplyExact(t, 1 << 30);",
                "t = Math.negateExact(t);",
                "t = Math.floorDiv(t - 3, 2);",
                "t = Math.floorDiv(-7, t);",
                "t = Math.floorMod(t - 3, 3);",
                "t = Math.floorMod(5, t);",
                "t = Math.abs(t);",
                "t = Math.abs(t + Integer.MIN_VALUE);",
                "t = Math.abs(t + Long.MIN_VALUE) < 0 ? 1 : 0;",
                "t = Math.min(t, 1);",
                "t = Math.max(t, 1);",
                "t = (int) Math.max(t, Double.NaN);",
                "t = Math.toIntExact(t + 2147483646L);",
                "t = Integer.compare(t, 1);",
                "t = Integer.signum(t);");
    }

    static void array(Body body) {
        body.oneOf("int[] v# = {4, 5, 6};", "int[] v# = new int[$size];");
        body.oneOf(
                "t = v#[$index];",
                "v#[$index] = 9; t = v#[0];",
                "t = v#.length;",
                "int[] w# = v#; w#[0] = t + 1; t = v#[0];",
                "int[] w# = v#.clone(); w#[0] = 8; t += v#[0];",
                "for (int e# : v#) t += e#;",
                "int[][] w# = {v#, v#}; w#[0][0] = 2; t += w#[1][0];",
                "int[][] w# = new int[2][2]; w#[0][1] = t; t = w#[1][1];");
    }

    static void arrayParameter(Body body) {
        body.use(Parameter.Kind.ARRAY);
        if (body.dice.chance(25)) {
            body.use(Parameter.Kind.SECOND_ARRAY);
            body.line("if (array.length > 0 && second.length > 0) { array[0] = 1; second[0] = 2; t = array[0]; }");
            return;
        }
        body.oneOf(
                "t = array[$index];",
                "if (array.length > 0) array[0] = t;",
                "if (array.length > 1) t = array[1]++;",
                "t += array.length;",
                "for (int i# = 0; i# < array.length; i#++) array[i#] = t;",
                "java.util.Arrays.fill(array, t);",
                "if (array.length > 1) { t = array[0]; array[0] = array[1]; array[1] = t; }",
                "array = new int[] {t, t};",
                "if (array.length > 1) System.arraycopy(array, 0, array, 1, 1);");
    }

    static void arrayMethods(Body body) {
        body.line("int[] v# = {4, 5, 6};");
        switch (body.dice.between(0, 5)) {
            case 0 -> body.oneOf(
                    "java.util.Arrays.fill(v#, 0, t, 7);",
                    "java.util.Arrays.fill(v#, $index, 2, 7);",
                    "java.util.Arrays.fill(v#, 1, $size, 7);",
                    "java.util.Arrays.fill(v#, t);");
            case 1 -> body.oneOf(
                    "System.arraycopy(v#, 0, v#, 1, $index);",
                    "System.arraycopy(v#, $index, v#, 0, 2);",
                    "System.arraycopy(new int[2], 0, v#, $index, 2);",
                    "System.arraycopy(v#, t + 2, v#, 0, 0);");
            case 2 -> body.oneOf(
                    "v# = java.util.Arrays.copyOf(v#, $size);",
                    "v# = java.util.Arrays.copyOf(v#, 4);",
                    "v# = java.util.Arrays.copyOfRange(v#, 1, $size);");
            case 3, 4 -> {
                body.notExhaustive();
                body.neighbour("@Verified(Plugin.FLAG) final class Wiper# { @Requires(\"v != null\")"
                        + " static void wipe(int[] v, int n) { java.util.Arrays.fill(v, 0, n, 0); } }");
                body.line("Wiper#.wipe(v#, t);");
            }
            default -> body.line("java.util.Arrays.fill(v#, t, t + 1, 0);");
        }
        body.oneOf("t = v#.length > 1 ? v#[1] : -1;", "t = v#.length > 0 ? v#[v#.length - 1] : -1;");
    }

    static void stringIdentity(Body body) {
        if (body.dice.chance(25)) {
            body.use(Parameter.Kind.STRING);
            body.oneOf(
                    "t = text == \"a\" ? 1 : 0;",
                    "t = \"a\".equals(text) && text != \"a\" ? 1 : 0;",
                    "t = text + \"\" == text ? 1 : 0;");
            return;
        }
        String other = body.dice.pick(
                "\"a1\"",
                "\"b\"",
                "\"\"",
                "\"a\" + 1",
                "\"a\" + t",
                "new String(\"a1\")",
                "(\"a\" + t).intern()",
                "$test ? \"a1\" : \"b\"",
                "String.class");
        body.line("Object r# = \"a1\", s# = " + other + ";");
        body.oneOf("t = r# == s# ? 1 : 0;", "t = r# != s# ? t : 9;", "assert r# != s#;", "t = r#.equals(s#) ? 1 : 0;");
    }

    static void stringMethods(Body body) {
        if (body.dice.chance(35)) {
            body.use(Parameter.Kind.STRING);
            body.oneOf(
                    "t = Integer.parseInt(text);",
                    "t = text.charAt($index);",
                    "t = text.length();",
                    "t = (text + t).length();");
            return;
        }
        body.oneOf(
                "t = \"abc\".charAt($index);",
                "t = \"abc\".substring($index).length();",
                "t = \"abc\".substring(1, $size).length();",
                "t = Integer.parseInt($test ? \"12\" : \"x\");",
                "t = Integer.parseInt(\"1\" + t);",
                "t = (\"a\" + t).length();",
                "t += \"\\u00e9\\ud83d\\ude00\\0\".length();",
                "t = java.util.List.of(4, 5).get($index);");
    }

    static void stringSwitch(Body body) {
        // "Aa" and "BB" have the same hash code.
        String subject =
                body.dice.pick("text", "$test ? \"Aa\" : \"BB\"", "$test ? \"a\" : \"b\"", "$test ? null : \"BB\"");
        if (subject.equals("text")) body.use(Parameter.Kind.STRING);
        body.line("switch (" + subject
                + ") { case \"Aa\": t = 1; break; case \"BB\": t = 2; break; case \"a\": t = 3; default: t++; }");
    }

    static void nullAndCast(Body body) {
        if (body.dice.chance(40)) {
            body.use(Parameter.Kind.OBJECT);
            body.line("Object o# = any;");
        } else {
            body.oneOf(
                    "Object o# = $test ? null : \"a\";",
                    "Object o# = $test ? new int[1] : \"a\";",
                    "Object o# = $test ? t : new Object();");
        }
        body.oneOf(
                "java.util.Objects.requireNonNull(o#);",
                "java.util.Objects.requireNonNull(o#, \"o\"); t++;",
                "t = (String) o# == null ? 1 : 2;",
                "t = o# instanceof CharSequence ? 1 : 0;",
                "if (o# instanceof int[] v#) t = v#.length;",
                "if (o# instanceof Number) t = (Integer) o#;",
                "synchronized (o#) { t++; }",
                "t = o# instanceof Cloneable ? 1 : 0;");
    }

    static void collection(Body body) {
        body.notExhaustive();
        switch (body.dice.between(0, 2)) {
            case 0 -> {
                body.program.useObject("java.util.ArrayList<Integer>", "list", "new java.util.ArrayList<>()");
                body.oneOf(
                        "list.add(t);",
                        "list.add(t);",
                        "list.clear();",
                        "list.add(null);",
                        "list.remove(Integer.valueOf(t));");
                body.oneOf(
                        "t = list.size();",
                        "t = list.get($index);",
                        "t = list.isEmpty() ? 1 : 0;",
                        "list.remove(0);",
                        "t = list.contains(1) ? 1 : 0;",
                        "for (int e# : list) t += e#;",
                        "for (Integer e# : list) list.add(e#);");
            }
            case 1 -> {
                body.program.useObject("java.util.HashSet<Object>", "set", "new java.util.HashSet<>()");
                if (body.dice.chance(35)) {
                    // The set calls back into the module through the key's own method.
                    body.line(Calls.poking(
                            body, "set.add(new Object() { @Override public int hashCode() { poke(); return 1; } });"));
                    return;
                }
                body.oneOf(
                        "t = set.add(t) ? 1 : 0;",
                        "set.add(t); set.add(1); t = set.size();",
                        "t = set.remove(t) ? 1 : 0;",
                        "set.clear(); set.add(\"a\"); set.add(new String(\"a\")); t = set.size();");
            }
            default -> {
                body.program.useObject("java.util.HashMap<Integer, Integer>", "map", "new java.util.HashMap<>()");
                body.oneOf("map.put(t, 3);", "map.put(1, t);", "map.remove(t);");
                body.oneOf(
                        "t = map.get(1);",
                        "t = map.getOrDefault(1, -1);",
                        "t = map.size();",
                        "t = map.containsKey(1) ? 1 : 0;",
                        "t = map.computeIfAbsent(2, k# -> k# + 1);");
            }
        }
    }

    static void interrupt(Body body) {
        body.notExhaustive();
        body.program.hasInterrupts = true;
        body.oneOf(
                "if (Thread.interrupted()) t = 8;",
                "t = Thread.interrupted() == Thread.interrupted() ? 0 : 1;",
                "Thread.currentThread().interrupt(); t = Thread.interrupted() ? 1 : 0;",
                "try { Thread.sleep(0); } catch (InterruptedException e#) { t = 8; }",
                "if (Thread.interrupted()) throw new IllegalStateException(\"explicit\");");
    }
}
