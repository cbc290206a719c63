import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongFunction;
import java.util.stream.LongStream;

/**
 * A parameter, with what the method requires of it and the values that it is run on.
 *
 * @param isComplete whether the values are all those that the requirements allow
 */
record Parameter(Kind kind, List<Formula> requirements, List<Object> values, boolean isComplete) {
    enum Kind {
        INT("int", "a", "1"),
        SECOND_INT("int", "b", "2"),
        LONG("long", "wide", "4294967297L"),
        BYTE("byte", "tiny", "-128"),
        SHORT("short", "half", "32767"),
        CHAR("char", "letter", "65535"),
        BOOLEAN("boolean", "flag", "true"),
        DOUBLE("double", "real", "Double.NaN"),
        STRING("String", "text", "\"Aa\""),
        OBJECT("Object", "any", "\"a\""),
        BOXED("Integer", "boxed", "128"),
        ARRAY("int[]", "array", "{0, 1}"),
        SECOND_ARRAY("int[]", "second", "{1, 0}"),
        COLOUR("Colour", "colour", "Colour.GREEN"),
        NODE("Node", "node", "new Node()"),
        CALLBACK("Runnable", "callback", "() -> {}");

        final String type;
        final String variable;
        /** This initialises a local variable in its place, where the signature is fixed. */
        final String example;

        Kind(String type, String variable, String example) {
            this.type = type;
            this.variable = variable;
            this.example = example;
        }
    }

    /** Stands for an argument that exists only once the module is loaded. */
    enum Placeholder {
        RED,
        GREEN,
        BLUE,
        NODE_0,
        NODE_1,
        SAME_ARRAY,
        DO_NOTHING,
        CALL_POKE,
        THROW
    }

    String name() {
        return kind.variable;
    }

    static Parameter random(Kind kind, Dice dice) {
        return switch (kind) {
            case INT, SECOND_INT -> integer(kind, dice);
            case LONG -> window(
                    kind,
                    dice.pick(List.of(-2L, 2147483646L, 4294967294L, Long.MAX_VALUE - 3, Long.MIN_VALUE)),
                    n -> n);
            case BYTE -> window(kind, dice.pick(List.of(-128, -2, 124)), n -> (byte) n);
            case SHORT -> window(kind, dice.pick(List.of(-32768, -2, 32764)), n -> (short) n);
            case CHAR -> window(kind, dice.pick(List.of(0, 32766, 65532)), n -> (char) n);
            case BOOLEAN -> new Parameter(kind, List.of(), List.of(false, true), true);
            case DOUBLE -> real(dice);
            case STRING -> reference(kind, dice, false, "", "a", new String("a"), "Aa", "BB", "12", "-1");
            case OBJECT -> reference(kind, dice, false, "a", 1, 1L, new int[] {1});
            case BOXED -> reference(kind, dice, false, 0, 1, 128);
            case ARRAY -> array(dice);
            case SECOND_ARRAY -> reference(kind, dice, false, Placeholder.SAME_ARRAY, new int[] {3, 4});
            case COLOUR -> reference(kind, dice, true, Placeholder.RED, Placeholder.GREEN, Placeholder.BLUE);
            case NODE -> node();
            case CALLBACK -> reference(
                    kind, dice, false, Placeholder.DO_NOTHING, Placeholder.CALL_POKE, Placeholder.THROW);
        };
    }

    static Parameter range(Kind kind, long least, long most, LongFunction<Object> box) {
        List<Object> values = LongStream.rangeClosed(least, most).mapToObj(box).toList();
        return new Parameter(kind, List.of(Formula.name(kind.variable).between(least, most)), values, true);
    }

    private static Parameter window(Kind kind, long least, LongFunction<Object> box) {
        return range(kind, least, least + 3, box);
    }

    private static Parameter integer(Kind kind, Dice dice) {
        if (dice.chance(15)) {
            return new Parameter(
                    kind, List.of(), List.of(Integer.MIN_VALUE, -1, 0, 1, 2, 3, 128, Integer.MAX_VALUE), false);
        }
        List<Integer> starts =
                dice.chance(75) ? List.of(-2, -1, 0, 0, 1) : List.of(30, 126, Integer.MAX_VALUE - 3, Integer.MIN_VALUE);
        return window(kind, dice.pick(starts), n -> (int) n);
    }

    private static Parameter real(Dice dice) {
        List<Object> values = List.of(Double.NaN, -0.0, 0.0, 0.5, -2.5, 1.0, 1e10, Double.NEGATIVE_INFINITY);
        Formula real = Formula.name(Kind.DOUBLE.variable);
        List<Formula> bounds = List.of(real.with(">", 0), real.with("!=", 0), new Formula.Not(real.with("<", 0)));
        return new Parameter(Kind.DOUBLE, dice.chance(30) ? List.of(dice.pick(bounds)) : List.of(), values, false);
    }

    private static Parameter node() {
        Formula exists = new Formula.Cardinality(Formula.name(Kind.NODE.variable)).with("==", 1);
        return new Parameter(Kind.NODE, List.of(exists), List.of(Placeholder.NODE_0, Placeholder.NODE_1), true);
    }

    private static Parameter array(Dice dice) {
        if (dice.chance(35)) {
            return reference(
                    Kind.ARRAY, dice, false, new int[0], new int[] {1}, new int[] {0, 1}, new int[] {2, -1, 5});
        }
        Formula array = Formula.name(Kind.ARRAY.variable);
        Formula bits =
                new Formula.ForEachIndex(array, new Formula.Element(array, Formula.ForEachIndex.INDEX).between(0, 1));
        List<Formula> requirements =
                List.of(array.with("!=", Formula.NULL), new Formula.Length(array).with("==", 2), bits);
        List<Object> values = List.of(new int[] {0, 0}, new int[] {0, 1}, new int[] {1, 0}, new int[] {1, 1});
        return new Parameter(Kind.ARRAY, requirements, values, true);
    }

    private static Parameter reference(Kind kind, Dice dice, boolean isComplete, Object... samples) {
        List<Object> values = new ArrayList<>(Arrays.asList(samples));
        if (dice.chance(80)) {
            return new Parameter(
                    kind, List.of(Formula.name(kind.variable).with("!=", Formula.NULL)), values, isComplete);
        }
        values.add(null);
        return new Parameter(kind, List.of(), values, isComplete);
    }
}
