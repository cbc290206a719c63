package threadcheck.explore;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.Map;
import threadcheck.scheduler.Silence;

/** Calls JUnit, which is on the program's class path and so cannot be named from the boot class path. */
final class Reflection {
    private static final Map<String, Method> METHODS = new HashMap<>();

    private Reflection() {}

    static Class<?> type(String name) throws ClassNotFoundException {
        return Class.forName(name, false, ClassLoader.getSystemClassLoader());
    }

    /**
     * Calls a public method of the named type that takes these arguments. {@code receiver} is null for a static one.
     */
    static Object call(String type, Object receiver, String name, Object... arguments) throws Throwable {
        Method method;
        Silence.beginUnscheduled();
        try {
            StringBuilder key = new StringBuilder(type).append('.').append(name);
            for (Object argument : arguments) {
                key.append(' ').append(argument.getClass().getName());
            }
            method = METHODS.get(key.toString());
            if (method == null) {
                method = find(type(type), name, arguments);
                METHODS.put(key.toString(), method);
            }
        } finally {
            Silence.endUnscheduled();
        }
        try {
            return method.invoke(receiver, arguments);
        } catch (InvocationTargetException failed) {
            throw failed.getCause();
        }
    }

    private static Method find(Class<?> type, String name, Object[] arguments) throws NoSuchMethodException {
        for (Method method : type.getMethods()) {
            boolean fits = method.getName().equals(name) && method.getParameterCount() == arguments.length;
            for (int at = 0; fits && at < arguments.length; at++) {
                fits = method.getParameterTypes()[at].isInstance(arguments[at]);
            }
            if (fits) {
                return method;
            }
        }
        throw new NoSuchMethodException(type.getName() + "." + name);
    }
}
