import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The module of one seed, with the classes around it. It gains state as its methods ask for it. */
final class Program {
    /** This names the set of the nodes whose field {@code isOpen} is true. */
    static final String OPEN = "Open";

    /** An abstract boolean or number, with the annotation that declares it. */
    record Abstraction(String annotation, String name, Formula definition) {}

    final long seed;
    final Dice dice;
    final boolean isStatic;

    final List<Method> methods = new ArrayList<>();
    final List<Formula> invariants = new ArrayList<>();
    final List<Abstraction> abstractions = new ArrayList<>();
    /** These are the declarations of the fields that the runner reads and resets, by name. */
    final Map<String, String> fields = new LinkedHashMap<>();
    /** These are the module's other members, one to a line. */
    final Set<String> members = new LinkedHashSet<>();
    /** These are the top-level classes beside the module, one to a line. */
    final Set<String> neighbours = new LinkedHashSet<>();
    /** These are the classes of another package, by name. */
    final Map<String, String> strangers = new LinkedHashMap<>();

    String plugin;
    boolean hasNodes;
    boolean hasInitialisers;
    boolean hasInterrupts;
    private int lastNumber;

    Program(long seed) {
        this.seed = seed;
        dice = new Dice(seed);
        isStatic = dice.chance(60);
    }

    String packageName() {
        return "p" + seed;
    }

    String simpleName() {
        return "M" + seed;
    }

    String className() {
        return packageName() + "." + simpleName();
    }

    /** Returns a number that makes a name unique. */
    int nextNumber() {
        return ++lastNumber;
    }

    Optional<Method> method(String name) {
        return methods.stream().filter(method -> method.name.equals(name)).findFirst();
    }

    /** Returns the method that makes the first state, which is the last to be added. */
    Method initialiser() {
        return methods.get(methods.size() - 1);
    }

    List<String> abstractNames() {
        List<String> names =
                new ArrayList<>(abstractions.stream().map(Abstraction::name).toList());
        if (hasNodes) names.add(OPEN);
        return names;
    }

    boolean hasField(String name) {
        return fields.containsKey(name);
    }

    /** Adds {@code x} and {@code y}, which are equal and lie between 0 and 2. */
    void useCounter() {
        if (!addField("x", "int x;")) return;
        addField("y", "int y;");
        Formula x = Formula.name("x");
        invariants.add(x.between(0, 2));
        invariants.add(x.with("==", Formula.name("y")));
        if (dice.chance(40)) abstractions.add(new Abstraction("AbstractBoolean", "Low", x.with("<", 1)));
        if (dice.chance(60)) {
            abstractions.add(new Abstraction("AbstractInt", "Size", x));
            if (dice.chance(25))
                abstractions.add(
                        new Abstraction("AbstractInt", "Room", Formula.number(2).with("-", x)));
        }
    }

    void useSwitch() {
        if (addField("isOn", "boolean isOn;"))
            abstractions.add(new Abstraction("AbstractBoolean", "On", Formula.name("isOn")));
    }

    void useNodes() {
        hasNodes = true;
        members.add("static final class Node { private boolean isOpen; }");
    }

    /** Adds a final instance field, which the constructor takes from its parameter. */
    void useLimit() {
        if (addField("limit", "final int limit;"))
            invariants.add(Formula.name("limit").between(1, 3));
    }

    /** Adds a field that a callback changes and that no formula reads. */
    void useMark() {
        members.add("private static int mark;");
    }

    void useObject(String type, String name, String creation) {
        if (!addField(name, "final " + type + " " + name + " = " + creation + ";") || dice.chance(20)) return;
        invariants.add(Formula.name(name).with("!=", Formula.NULL));
        if (type.equals("int[]")) invariants.add(new Formula.Length(Formula.name(name)).with("==", 3));
    }

    private boolean addField(String name, String declaration) {
        return fields.putIfAbsent(name, (isStatic ? "private static " : "private ") + declaration) == null;
    }
}
