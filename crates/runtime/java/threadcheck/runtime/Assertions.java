package threadcheck.runtime;

import java.util.Arrays;

/** Tells whether a test expects the running code to throw. */
final class Assertions {
    /** The methods of JUnit, TestNG and AssertJ that run code to catch its exception. */
    private static final String METHODS = "assertThrows assertThrowsExactly expectThrows catchThrowable";
    /** What runs a JUnit 4 test with {@code @Test(expected = …)}. */
    private static final String STATEMENT = "org.junit.internal.runners.statements.ExpectException";

    private Assertions() {}

    static boolean expectException() {
        for (StackTraceElement frame : new Throwable().getStackTrace()) {
            if (Arrays.asList(METHODS.split(" ")).contains(frame.getMethodName())
                    || frame.getClassName().equals(STATEMENT)) {
                return true;
            }
        }
        return false;
    }
}
