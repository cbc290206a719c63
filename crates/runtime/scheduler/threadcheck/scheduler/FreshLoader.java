package threadcheck.scheduler;

import java.net.URL;
import java.net.URLClassLoader;

/** Loads the program again for one schedule. Test frameworks and their helpers come from the class path's loader. */
public final class FreshLoader extends URLClassLoader {
    private static final String[] SHARED_PACKAGES = {
        "junit.", "net.bytebuddy.", "org.apiguardian.", "org.assertj.core.", "org.hamcrest.", "org.junit.",
        "org.mockito.", "org.objenesis.", "org.opentest4j.", "threadcheck.",
    };

    static FreshLoader current;

    static {
        registerAsParallelCapable();
    }

    FreshLoader(URL[] path) {
        super(path, getSystemClassLoader().getParent());
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        Silence.beginUnscheduled();
        try {
            for (String start : SHARED_PACKAGES) {
                if (name.startsWith(start) && !name.startsWith("org.mockito.kotlin.")) {
                    return getSystemClassLoader().loadClass(name);
                }
            }
            return super.loadClass(name, resolve);
        } finally {
            Silence.endUnscheduled();
        }
    }
}
