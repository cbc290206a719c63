import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import javax.lang.model.element.Element;
import javax.lang.model.element.TypeElement;

/** An object as the source names it: a root, followed by fields and by methods without parameters. */
record LockName(Root root, List<Element> steps) {
    sealed interface Root {}

    /** The instance of an enclosing class. */
    record This(TypeElement type) implements Root {}

    /** A class literal. */
    record ClassObject(TypeElement type) implements Root {}

    /** A local variable, a parameter or a static member. */
    record Variable(Element element) implements Root {}

    /** The value of an expression that has no name. It equals only itself. */
    record Unnamed(Object identity) implements Root {}

    static LockName of(Root root) {
        return new LockName(root, List.of());
    }

    static LockName unnamed() {
        return of(new Unnamed(new Object()));
    }

    LockName then(Element step) {
        List<Element> longer = new ArrayList<>(steps);
        longer.add(step);
        return new LockName(root, longer);
    }

    /** Returns the caller's name for this object, given what the callee's roots stand for. */
    LockName substitute(Map<Root, LockName> bindings) {
        LockName name = bindings.getOrDefault(root, of(root));
        for (Element step : steps) {
            name = name.then(step);
        }
        return name;
    }
}
