package threadcheck.explore;

import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import threadcheck.scheduler.Silence;

/** A {@code main}, or a method without parameters. It runs on a new object unless it is static. */
final class PlainMethod extends Subject {
    private Class<?> type;
    private Method entry;
    private Constructor<?> constructor;

    @Override
    public void run(ClassLoader loader) throws Throwable {
        Silence.beginUnscheduled();
        try {
            if (type == null || type.getClassLoader() != loader) {
                find(Class.forName(className, false, loader));
            }
        } finally {
            Silence.endUnscheduled();
        }
        try {
            Object receiver = constructor == null ? null : constructor.newInstance();
            entry.invoke(receiver, entry.getParameterCount() == 0 ? new Object[0] : new Object[] {arguments.clone()});
        } catch (InvocationTargetException failed) {
            throw failed.getCause();
        }
    }

    private void find(Class<?> found) throws NoSuchMethodException {
        Class<?>[] parameters = id.startsWith("()") ? new Class<?>[0] : new Class<?>[] {String[].class};
        entry = null;
        for (Class<?> owner = found; entry == null && owner != null; owner = owner.getSuperclass()) {
            try {
                entry = owner.getDeclaredMethod(method, parameters);
            } catch (NoSuchMethodException inherited) {
                // A superclass or an interface has it.
            }
        }
        entry = entry != null ? entry : found.getMethod(method, parameters);
        entry.setAccessible(true);
        constructor = Modifier.isStatic(entry.getModifiers()) ? null : found.getDeclaredConstructor();
        if (constructor != null) {
            constructor.setAccessible(true);
        }
        type = found;
    }
}
