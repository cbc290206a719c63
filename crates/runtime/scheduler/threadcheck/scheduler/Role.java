package threadcheck.scheduler;

/** Whose code a class is. */
public enum Role {
    OWN,
    LIBRARY,
    /** A library for logging or mocking. It is scheduled, but its static state lasts from schedule to schedule. */
    KEPT,
    /** A test framework, whose state lasts too. */
    FRAMEWORK,
    JDK;

    private static final String[] KEPT_PACKAGES = {
        "ch.qos.logback.", "org.apache.commons.logging.", "org.apache.log4j.", "org.apache.logging.log4j.",
        "org.mockito.", "org.objenesis.", "org.slf4j.", "net.bytebuddy.", "org.assertj.core.", "org.hamcrest.",
        "org.opentest4j.", "org.jacoco.",
    };

    /** For a class that is neither own code nor a test framework's. */
    public static Role ofLibrary(String className) {
        for (String start : KEPT_PACKAGES) {
            if (className.startsWith(start)) {
                return KEPT;
            }
        }
        return LIBRARY;
    }

    /** Whether each schedule finds its static state as the first did. */
    boolean isReset() {
        return this == OWN || this == LIBRARY;
    }
}
