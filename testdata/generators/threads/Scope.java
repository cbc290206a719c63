import java.util.ArrayList;
import java.util.List;

/** The place in a method where the next statement goes. */
final class Scope {
    /**
     * A rule that the code around has established, or only seems to have. Sites prefer these rules, so that most of
     * them are right or nearly right. The oracle never looks at a hint.
     */
    record Hint(Rule rule, String receiver) {}

    final Method method;
    String self;
    /** How many more constructs may be nested. */
    int depth;
    String context;
    List<Hint> hints = List.of();
    /** The locks that the thread would wait for forever if it asked for them here. */
    List<Guard> blocked = List.of();
    /** The locks that the code around has taken. */
    List<Guard> taken = List.of();
    boolean canReturn;

    Scope(Method method, int depth) {
        this.method = method;
        this.self = method.self();
        this.depth = depth;
        this.context = method.name;
        this.canReturn = method.kind != Method.Kind.INITIALISER;
    }

    /** Returns a copy for the inside of a construct. */
    Scope inside(String construct) {
        Scope inner = new Scope(method, depth - 1);
        inner.self = self;
        inner.context = context + " > " + construct;
        inner.hints = hints;
        inner.blocked = blocked;
        inner.taken = taken;
        inner.canReturn = canReturn;
        return inner;
    }

    Scope hint(Rule rule, String receiver) {
        hints = plus(hints, new Hint(rule, receiver));
        return this;
    }

    /** Notes that the code has taken a lock. One that is not reentrant for every use must not be taken again. */
    Scope take(Guard guard, String receiver, boolean isReentrant) {
        method.guards.add(guard);
        taken = plus(taken, guard);
        if (!isReentrant) {
            blocked = plus(blocked, guard);
        }
        return hint(Rule.guardedBy(guard), receiver);
    }

    /** Qualifies {@code this}, for the body of an anonymous class. */
    void qualifyThis() {
        self = qualified(self);
        hints = hints.stream().map(hint -> new Hint(hint.rule(), qualified(hint.receiver()))).toList();
    }

    void emit(String text) {
        method.body.add(Line.of(text));
    }

    private static String qualified(String receiver) {
        return receiver.startsWith("this") ? "Box." + receiver : receiver;
    }

    private static <T> List<T> plus(List<T> list, T last) {
        List<T> longer = new ArrayList<>(list);
        longer.add(last);
        return longer;
    }
}
