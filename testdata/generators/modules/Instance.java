import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.locks.ReentrantLock;

/** A loaded module, whose methods are called and whose state is read and set by reflection. */
final class Instance {
    private static final int NODES = 2;

    private final Program program;
    private final Class<?> module;
    private final Map<String, Field> fields = new HashMap<>();
    private final Map<String, java.lang.reflect.Method> methods = new HashMap<>();
    private final List<Object> nodes = new ArrayList<>();
    private Field isOpen;
    private Object self;

    /** Loads the module, and does not initialise it. */
    Instance(Program program, ClassLoader loader) throws ReflectiveOperationException {
        this.program = program;
        module = Class.forName(program.className(), false, loader);
        for (String name : program.fields.keySet()) {
            fields.put(name, module.getDeclaredField(name));
            fields.get(name).setAccessible(true);
        }
        for (java.lang.reflect.Method method : module.getDeclaredMethods()) {
            method.setAccessible(true);
            methods.put(method.getName(), method);
        }
        if (program.hasNodes) {
            Constructor<?> constructor = nested("Node").getDeclaredConstructor();
            constructor.setAccessible(true);
            while (nodes.size() < NODES) nodes.add(constructor.newInstance());
            isOpen = nested("Node").getDeclaredField("isOpen");
            isOpen.setAccessible(true);
        }
    }

    Object call(Method method, Object[] arguments) throws ReflectiveOperationException {
        if (method.shape == Method.Shape.CLASS_INITIALISER) {
            Class.forName(module.getName(), true, module.getClassLoader());
            return null;
        }
        if (method.shape == Method.Shape.CONSTRUCTOR) {
            Constructor<?> constructor = module.getDeclaredConstructors()[0];
            constructor.setAccessible(true);
            self = constructor.newInstance(arguments);
            return null;
        }
        java.lang.reflect.Method declared = methods.get(method.name);
        Object result = declared.invoke(self, arguments);
        if (!method.shape.isIndirect()) return result;
        java.lang.reflect.Method only = declared.getReturnType().getDeclaredMethods()[0];
        only.setAccessible(true);
        return only.invoke(result);
    }

    /** Returns new arguments for the values, so that no call sees what another did to an array. */
    Object[] arguments(Method method, List<Object> values) throws ReflectiveOperationException {
        Object[] arguments = new Object[values.size()];
        Object array = new int[] {1};
        for (int i = 0; i < arguments.length; i++) {
            Object value = values.get(i);
            if (value instanceof Parameter.Placeholder placeholder) {
                arguments[i] = resolve(placeholder, array);
            } else {
                arguments[i] = value instanceof int[] elements ? elements.clone() : value;
            }
            if (method.parameters.get(i).kind() == Parameter.Kind.ARRAY) array = arguments[i];
        }
        return arguments;
    }

    private Object resolve(Parameter.Placeholder placeholder, Object array) throws ReflectiveOperationException {
        return switch (placeholder) {
            case RED, GREEN, BLUE -> nested("Colour").getEnumConstants()[placeholder.ordinal()];
            case NODE_0 -> nodes.get(0);
            case NODE_1 -> nodes.get(1);
            case SAME_ARRAY -> array;
            case DO_NOTHING -> (Runnable) () -> {};
            case CALL_POKE -> (Runnable) this::poke;
            case THROW -> (Runnable) () -> {
                throw new IllegalStateException("explicit");
            };
        };
    }

    private void poke() {
        try {
            methods.get("poke").invoke(self);
        } catch (ReflectiveOperationException e) {
            if (e.getCause() instanceof Error error) throw error;
            throw new IllegalStateException(e);
        }
    }

    /** Returns the value that a formula sees. A node is the set of its number. */
    Object valueOf(Object object) {
        if (object instanceof Double || object instanceof Float) return ((Number) object).doubleValue();
        if (object instanceof Number number) return BigInteger.valueOf(number.longValue());
        if (object instanceof Character character) return BigInteger.valueOf(character);
        if (object instanceof int[] elements) return elements.clone();
        return nodes.contains(object) ? Set.of(nodes.indexOf(object)) : object;
    }

    /** Returns the values of the fields and of the abstractions. */
    Map<String, Object> state() {
        Map<String, Object> state = new HashMap<>();
        Set<Integer> open = new TreeSet<>();
        try {
            for (Field field : fields.values()) state.put(field.getName(), valueOf(field.get(self)));
            for (int i = 0; i < nodes.size(); i++) {
                if (isOpen.getBoolean(nodes.get(i))) open.add(i);
            }
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
        if (program.hasNodes) state.put(Program.OPEN, open);
        program.abstractions.forEach(abstraction ->
                state.put(abstraction.name(), abstraction.definition().value(state)));
        return state;
    }

    /** Sets the fields that the program has, and empties its collections, its array and its lock. */
    void force(int counter, boolean isOn, int openNodes) throws IllegalAccessException {
        for (Field field : fields.values()) {
            Object value = field.get(self);
            if (field.getName().equals("x") || field.getName().equals("y")) field.set(self, counter);
            if (value instanceof Boolean) field.set(self, isOn);
            if (value instanceof Collection<?> collection) collection.clear();
            if (value instanceof Map<?, ?> map) map.clear();
            if (value instanceof int[] elements) Arrays.fill(elements, 0);
            while (value instanceof ReentrantLock lock && lock.isHeldByCurrentThread()) lock.unlock();
        }
        for (int i = 0; i < nodes.size(); i++) isOpen.set(nodes.get(i), (openNodes >> i & 1) == 1);
    }

    private Class<?> nested(String name) throws ClassNotFoundException {
        return Class.forName(module.getName() + "$" + name, false, module.getClassLoader());
    }
}
