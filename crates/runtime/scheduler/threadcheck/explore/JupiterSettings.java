package threadcheck.explore;

import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.util.Optional;
import java.util.Properties;
import java.util.function.Function;
import threadcheck.scheduler.Silence;

/** JUnit's {@code ConfigurationParameters}: {@code junit-platform.properties}, and over that the system properties. */
final class JupiterSettings implements InvocationHandler {
    private final Properties all = new Properties();

    JupiterSettings(ClassLoader loader) throws IOException {
        try (InputStream file = loader.getResourceAsStream("junit-platform.properties")) {
            if (file != null) {
                all.load(file);
            }
        }
        all.putAll(System.getProperties());
        // One test runs at a time, and a hang is a finding.
        all.put("junit.jupiter.execution.parallel.enabled", "false");
        all.put("junit.jupiter.execution.timeout.mode", "disabled");
    }

    /** Whether nothing is added to a test that its class does not show. */
    boolean arePlain() {
        return !all.containsKey("junit.jupiter.extensions.autodetection.enabled")
                && !all.containsKey("junit.jupiter.testinstance.lifecycle.default");
    }

    @Override
    public Object invoke(Object self, Method called, Object[] given) throws ReflectiveOperationException {
        Silence.beginUnscheduled();
        try {
            String value = given == null ? null : all.getProperty(String.valueOf(given[0]));
            switch (called.getName()) {
                case "get":
                    boolean converts = value != null && given.length == 2;
                    return Optional.ofNullable(converts
                            ? Function.class.getMethod("apply", Object.class).invoke(given[1], value) : value);
                case "getBoolean":
                    return Optional.ofNullable(value == null ? null : Boolean.valueOf(value));
                case "keySet":
                    return all.stringPropertyNames();
                case "size":
                case "hashCode":
                    return all.size();
                case "equals":
                    return self == given[0];
                default:
                    return "threadcheck";
            }
        } finally {
            Silence.endUnscheduled();
        }
    }
}
