package threadcheck.runtime;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Evaluates a part of a {@code @Requires}, which the rewriter has written in prefix form. */
public final class Requirements {
    private static final ClassValue<Map<String, Node>> PARSED = new ClassValue<Map<String, Node>>() {
        @Override
        protected Map<String, Node> computeValue(Class<?> owner) {
            return new ConcurrentHashMap<>();
        }
    };

    private Requirements() {}

    private interface Node {
        Object value(Object self, Object[] args) throws ReflectiveOperationException;
    }

    /** {@code owner} is the class that states it. */
    public static boolean hold(Object self, Object[] args, Class<?> owner, String code)
            throws ReflectiveOperationException {
        Node root = PARSED.get(owner).get(code);
        if (root == null) {
            root = parse(Text.fields(code).iterator(), owner.getClassLoader());
            PARSED.get(owner).put(code, root);
        }
        return isTrue(root.value(self, args));
    }

    /** A field of null has no value. The formula's guards make that harmless. */
    private static boolean isTrue(Object value) {
        return Boolean.TRUE.equals(value);
    }

    private static long number(Object value) {
        return value instanceof Number ? ((Number) value).longValue()
                : value instanceof Character ? (Character) value : isTrue(value) ? 1 : 0;
    }

    private static Node parse(Iterator<String> code, ClassLoader loader) throws ReflectiveOperationException {
        String word = code.next();
        switch (word) {
            case "true":
            case "false":
            case "null":
            case "number":
                Object constant = word.equals("null") ? null
                        : word.equals("number") ? (Object) Long.valueOf(code.next()) : Boolean.valueOf(word);
                return (self, args) -> constant;
            case "this":
                return (self, args) -> self;
            case "argument":
                int index = Integer.parseInt(code.next());
                return (self, args) -> args[index];
            case "static":
            case "field":
                Field field = Class.forName(code.next(), false, loader).getDeclaredField(code.next());
                field.setAccessible(true);
                if (word.equals("static")) {
                    return (self, args) -> field.get(null);
                }
                Node holder = parse(code, loader);
                return (self, args) -> {
                    Object object = holder.value(self, args);
                    return field.getDeclaringClass().isInstance(object) ? field.get(object) : null;
                };
            case "is":
                Class<?> type = Class.forName(code.next(), false, loader);
                Node tested = parse(code, loader);
                return (self, args) -> type.isInstance(tested.value(self, args));
            case "and":
                List<Node> parts = new ArrayList<>();
                for (int count = Integer.parseInt(code.next()); count > 0; count--) {
                    parts.add(parse(code, loader));
                }
                return (self, args) -> {
                    for (Node part : parts) {
                        if (!isTrue(part.value(self, args))) {
                            return false;
                        }
                    }
                    return true;
                };
            default:
                return operation(word, code, loader);
        }
    }

    private static Node operation(String word, Iterator<String> code, ClassLoader loader)
            throws ReflectiveOperationException {
        Node a = parse(code, loader);
        switch (word) {
            case "not":
                return (self, args) -> !isTrue(a.value(self, args));
            case "exists":
                return (self, args) -> a.value(self, args) != null;
            case "length":
                return (self, args) -> a.value(self, args) == null ? 0 : Array.getLength(a.value(self, args));
            default:
                break;
        }
        Node b = parse(code, loader);
        switch (word) {
            case "same":
                return (self, args) -> a.value(self, args) == b.value(self, args);
            case "equal":
                return (self, args) -> number(a.value(self, args)) == number(b.value(self, args));
            case "atMost":
                return (self, args) -> number(a.value(self, args)) <= number(b.value(self, args));
            case "add":
                return (self, args) -> Math.addExact(number(a.value(self, args)), number(b.value(self, args)));
            case "subtract":
                return (self, args) -> Math.subtractExact(number(a.value(self, args)), number(b.value(self, args)));
            default:
                Node c = parse(code, loader);
                return (self, args) -> (isTrue(a.value(self, args)) ? b : c).value(self, args);
        }
    }
}
