import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Writes the statements of one method, which all work on its local {@code int t}.
 *
 * <p>In a template, {@code #} is a number that is unique to the feature's use, and a word after
 * {@code $} is filled in at random. Text between {@code [[} and {@code ]]} is in the traced copy only.
 */
final class Body {
    private static final Pattern HOLE = Pattern.compile("\\$(test|small|index|size|module)");
    private static final int MOST_PARAMETERS = 3;
    private static final int MOST_DEPTH = 2;

    final Program program;
    final Method method;
    final Dice dice;
    private int number;
    private int depth;

    Body(Program program, Method method) {
        this.program = program;
        this.method = method;
        dice = program.dice;
    }

    void write(Feature feature) {
        int outer = number;
        number = program.nextNumber();
        method.features.add(feature);
        feature.writer.accept(this);
        number = outer;
    }

    /** Writes a random feature inside the current one. */
    void nested() {
        nested(Feature.random(dice, depth + 1 < MOST_DEPTH));
    }

    /** Writes a random feature inside the current one, and prefers those that can throw or call back. */
    void nestedHazard() {
        if (dice.chance(50)) {
            nested(dice.pick(Feature.HAZARDS));
        } else {
            nested();
        }
    }

    private void nested(Feature feature) {
        depth++;
        write(feature);
        depth--;
    }

    void line(String template) {
        method.statements.add("    ".repeat(depth) + fill(template));
    }

    void oneOf(String... templates) {
        line(dice.pick(templates));
    }

    /** Writes a statement after which the invariants may not hold. */
    void change(String template) {
        line(template + "[[ probe.Probe.step();]]");
    }

    void member(String template) {
        program.members.add(fill(template));
    }

    void neighbour(String template) {
        program.neighbours.add(fill(template));
    }

    /** Declares a class either in the module or beside it. */
    void type(String template) {
        if (dice.chance(50)) {
            member("static " + template);
        } else {
            neighbour(template);
        }
    }

    /** Makes the variable of this kind available, as a parameter if the method can take one more. */
    void use(Parameter.Kind kind) {
        if (method.has(kind)) return;
        String local = kind.type + " " + kind.variable + " = " + kind.example + ";";
        if (method.statements.contains(local)) return;
        if (method.shape == Method.Shape.ENTRY && method.parameters.size() < MOST_PARAMETERS) {
            method.add(Parameter.random(kind, dice));
        } else {
            method.statements.add(0, local);
            notExhaustive();
        }
    }

    /** Says that the verifier may rightly allow for more than the runs can show. */
    void notExhaustive() {
        method.isExhaustive = false;
    }

    String fill(String template) {
        String numbered = template.replace("#", Integer.toString(number));
        return HOLE.matcher(numbered).replaceAll(hole -> Matcher.quoteReplacement(filling(hole.group(1))));
    }

    private String filling(String hole) {
        return switch (hole) {
            case "test" -> "t " + dice.pick("==", "!=", "<", ">", "<=", ">=") + " " + dice.between(-1, 3);
            case "small" -> Integer.toString(dice.between(1, 5));
            case "index" -> dice.pick("t", "t", "t % 3", "t % 2", "t - 1", "t < 1 ? 0 : 1", "0", "1");
                // An array's length stays small, so that no run needs much memory.
            case "size" -> dice.pick("t % 4", "t < 1 ? 1 : 3", "2", "3");
            default -> program.simpleName();
        };
    }
}
