import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** A generated method whose calls are recorded and checked against its contract. */
final class Method {
    enum Shape {
        /** Only the runner calls it. */
        ENTRY,
        /** The program calls it too, so it reports its own calls. */
        CALLEE,
        CONSTRUCTOR,
        CLASS_INITIALISER,
        /** It is the body of a lambda, which a method of this name returns. */
        LAMBDA,
        /** It overrides {@code Task.go} in an anonymous class, which a method of this name returns. */
        ANONYMOUS,
        /** It overrides {@code Task.go} in a nested class, which a method of this name returns. */
        NESTED,
        /** It is {@code Source.get}, and stands for all implementations. */
        INTERFACE;

        boolean isIndirect() {
            return this == LAMBDA || this == ANONYMOUS || this == NESTED;
        }
    }

    final String name;
    final Shape shape;
    final boolean isStatic;
    String returnType = "void";
    final List<Parameter> parameters = new ArrayList<>();
    final List<String> statements = new ArrayList<>();
    final Set<Feature> features = new TreeSet<>();

    final List<Formula> requires = new ArrayList<>();
    final List<Formula> ensures = new ArrayList<>();
    final Set<String> modifies = new TreeSet<>();

    /** These are the lines of the listing on which its obligations can lie. */
    final Set<Integer> lines = new HashSet<>();

    /**
     * This stays true while the runs cover all that the verifier has to allow for. A sampled input,
     * a state that is not enumerated, and a callee that is known by its contract each end that.
     */
    boolean isExhaustive = true;

    Method(String name, Shape shape, boolean isStatic) {
        this.name = name;
        this.shape = shape;
        this.isStatic = isStatic;
    }

    void add(Parameter parameter) {
        parameters.add(parameter);
        requires.addAll(parameter.requirements());
        isExhaustive &= parameter.isComplete();
    }

    boolean has(Parameter.Kind kind) {
        return parameters.stream().anyMatch(parameter -> parameter.kind() == kind);
    }

    /** Tells whether it can carry a {@code @Modifies}, and so has to keep to one. */
    boolean hasFrame() {
        return shape == Shape.ENTRY || shape == Shape.CALLEE;
    }
}
