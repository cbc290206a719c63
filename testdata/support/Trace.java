package support;

import java.util.ArrayList;
import java.util.List;

/** The order in which advice and methods have run. */
public final class Trace {
    public static final List<String> RAN = new ArrayList<>();

    private Trace() {}

    /** The body adds exactly these entries to {@link #RAN}. If it throws, that is one more. */
    public static void ran(Check.Body body, String expected) {
        try {
            body.run();
        } catch (Throwable thrown) {
            RAN.add("threw " + thrown.getMessage());
        }
        Check.equal(String.join(", ", RAN), expected);
        RAN.clear();
    }
}
