import java.util.ArrayList;
import java.util.List;

/** One generated program. Its class is called {@code Box} until it is rendered. */
final class Program {
    final long seed;
    final List<Guard> guards = new ArrayList<>();
    /** The finished methods. A body calls only those that were finished before it, so nothing is recursive. */
    final List<Method> methods = new ArrayList<>();
    final Members members = new Members();
    boolean hasSubclass;
    boolean hasPrivateLocks;
    private int siteCount;

    Program(long seed) {
        this.seed = seed;
    }

    String className() {
        return "Box" + seed;
    }

    /** Tells whether the program is compiled for Java 8, where nested classes use {@code access$} methods. */
    boolean isForJava8() {
        return seed % 4 == 3;
    }

    Site newSite(Site.Kind kind, String context) {
        return new Site(siteCount++, kind, context);
    }

    List<Method> methodsOf(Method.Kind... kinds) {
        return methods.stream().filter(method -> List.of(kinds).contains(method.kind)).toList();
    }
}
