import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** A generated body with its declaration. Every body can use {@code a}, {@code b}, {@code n} and {@code other}. */
final class Method {
    static final String PARAMETERS = "boolean a, boolean b, int n, Box other";
    static final String ARGUMENTS = "a, b, n, other";

    enum Kind {
        INSTANCE,
        /** A static method, whose first parameter is {@code self}. */
        STATIC,
        /** A method of the inner class. */
        INNER,
        /** The subclass's override of an instance method. */
        OVERRIDE,
        /** A private method without parameters, for method references. */
        CALLBACK,
        LISTENER,
        CONSTRUCTOR,
        INITIALISER,
        MAIN
    }

    final Kind kind;
    final String name;
    final List<Line> body = new ArrayList<>();
    /** The locks that the body or the rule mentions. */
    final Set<Guard> guards = EnumSet.noneOf(Guard.class);
    /** The generated methods that the body may run, and the override that may run in its place. */
    final Set<Method> callees = new LinkedHashSet<>();
    /** The method's own rule, or null. */
    Rule rule;
    boolean isPrivate;
    boolean isSynchronized;
    boolean isInInterface;

    Method(Kind kind, String name) {
        this.kind = kind;
        this.name = name;
    }

    /**
     * Tells whether the driver starts this body. A refutation in a private method may rest on the method's own rule,
     * even if no caller keeps it. So the driver calls such a method too, but only to confirm refutations.
     */
    boolean isEntry() {
        return (!isPrivate || rule != null) && kind != Kind.OVERRIDE;
    }

    /** Returns the expression by which the body names the object that it works on. */
    String self() {
        return switch (kind) {
            case INSTANCE, CALLBACK, LISTENER, CONSTRUCTOR -> "this";
            case INNER -> "Box.this";
            case STATIC, OVERRIDE, INITIALISER, MAIN -> "self";
        };
    }

    /** Returns a statement that calls an instance, static or inner method. */
    String call(String receiver, String arguments) {
        return switch (kind) {
            case STATIC -> name + "(" + receiver + ", " + arguments + ");";
            case INNER -> receiver + ".inner." + name + "(" + arguments + ");";
            default -> receiver + "." + name + "(" + arguments + ");";
        };
    }

    /** Returns this method and all that it may run. */
    Set<Method> reach() {
        Set<Method> reach = new LinkedHashSet<>(List.of(this));
        for (Method callee : callees) {
            reach.addAll(callee.reach());
        }
        return reach;
    }
}
