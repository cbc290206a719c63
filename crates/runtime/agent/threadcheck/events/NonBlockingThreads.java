package threadcheck.events;

import java.lang.ref.WeakReference;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import threadcheck.runtime.Loading;

/** Tells which threads must not block. All its methods are called on quiet threads. */
final class NonBlockingThreads {
    /** How the interfaces end by which Reactor and RxJava mark their threads, whose packages may be shaded. */
    private static final String[] MARKERS = {
        "reactor.core.scheduler.NonBlocking", ".internal.schedulers.NonBlockingThread",
    };

    private static final List<String> NAMES = new ArrayList<>();
    /** The setting {@code ui-thread}, or "" if the UI thread may block. */
    private static String uiThread = "";
    private static volatile WeakReference<ClassLoader> ownLoader = new WeakReference<>(null);
    private static volatile Method uiPredicate;

    private NonBlockingThreads() {}

    static void configure(List<String> names, String uiSetting) {
        uiThread = uiSetting;
        for (String name : names) {
            try {
                Pattern.compile(name);
                NAMES.add(name);
            } catch (PatternSyntaxException bad) {
                Loading.unknown("`" + name + "` in non-blocking-threads is no regular expression: "
                        + bad.getDescription());
            }
        }
    }

    /** The class of a custom {@code ui-thread} is looked for there. */
    static void ownCodeIsIn(ClassLoader loader) {
        if (ownLoader.get() != loader) {
            ownLoader = new WeakReference<>(loader);
        }
    }

    /** For the current thread, by its class and its name. Null if it may block. */
    static String reasonFor(Thread thread) {
        for (Class<?> type = thread.getClass(); type.getClassLoader() != null; type = type.getSuperclass()) {
            if (isMarked(type)) {
                return "a non-blocking thread";
            }
        }
        for (String name : NAMES) {
            if (threadcheck.runtime.Threads.hasName(null, name, true)) {
                return "a non-blocking thread";
            }
        }
        return null;
    }

    private static boolean isMarked(Class<?> type) {
        boolean isMarked = false;
        for (String marker : MARKERS) {
            isMarked |= type.getName().endsWith(marker);
        }
        for (Class<?> implemented : type.getInterfaces()) {
            isMarked |= isMarked(implemented);
        }
        return isMarked;
    }

    static boolean isUiThread() {
        if (uiThread.isEmpty()) {
            return false;
        } else if (uiThread.equalsIgnoreCase("auto")) {
            return threadcheck.runtime.Threads.isUiThread(null);
        } else if (uiThread.equalsIgnoreCase("awt")) {
            return threadcheck.runtime.Threads.isEventThread(null);
        } else if (uiThread.equalsIgnoreCase("javafx")) {
            return threadcheck.runtime.Threads.isJavaFxThread(null);
        } else if (uiThread.equalsIgnoreCase("android")) {
            return threadcheck.runtime.Threads.isAndroidMainThread(null);
        }
        try {
            Method predicate = uiPredicate != null ? uiPredicate : findPredicate();
            return predicate != null && (Boolean) predicate.invoke(null, new Object[predicate.getParameterCount()]);
        } catch (ReflectiveOperationException | LinkageError failed) {
            Loading.unknown("the ui-thread predicate " + uiThread + " has failed: " + failed);
            return false;
        }
    }

    /** Null until the program's loader finds it. The server reports one that is wrong. */
    private static Method findPredicate() {
        String name = uiThread.replace("()", "").replace('#', '.');
        int dot = name.lastIndexOf('.');
        ClassLoader loader = ownLoader.get();
        try {
            Method[] methods = loader == null || dot < 0
                    ? new Method[0]
                    : Class.forName(name.substring(0, dot), false, loader).getDeclaredMethods();
            for (Method method : methods) {
                boolean fits = Modifier.isStatic(method.getModifiers()) && method.getReturnType() == boolean.class
                        && (method.getParameterCount() == 0 || method.getParameterTypes()[0] == Object.class);
                if (fits && method.getName().equals(name.substring(dot + 1))) {
                    method.setAccessible(true);
                    uiPredicate = method;
                }
            }
        } catch (ClassNotFoundException notYet) {
            // Another loader of own code may come.
        }
        return uiPredicate;
    }
}
