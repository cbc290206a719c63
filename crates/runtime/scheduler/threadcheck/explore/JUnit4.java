package threadcheck.explore;

import static threadcheck.explore.Reflection.call;

import java.util.ArrayList;
import java.util.List;
import threadcheck.scheduler.Failures;

/** Runs a test of JUnit 4 or 3 through JUnit 4's own runners. */
final class JUnit4 extends Subject {
    private static final String REQUEST = "org.junit.runner.Request";
    private static final String DESCRIPTION = "org.junit.runner.Description";
    private static final String RESULT = "org.junit.runner.Result";

    /** JUnit 4's own runner makes a new object for each run, and so can be used again. */
    private Object lastingRequest;
    private ClassLoader lastingLoader;

    @Override
    public void run(ClassLoader loader) throws Throwable {
        Object request = loader == lastingLoader ? lastingRequest : find(loader);
        if (request == null) {
            return;
        }
        Object core = Reflection.type("org.junit.runner.JUnitCore").getConstructor().newInstance();
        Object result = call("org.junit.runner.JUnitCore", core, "run", request);
        for (Object failure : (List<?>) call(RESULT, result, "getFailures")) {
            Failures.fails((Throwable) call("org.junit.runner.notification.Failure", failure, "getException"));
        }
        skipped = (Integer) call(RESULT, result, "getIgnoreCount") > 0 ? "it is ignored" : null;
        try {
            skipped = (Integer) call(RESULT, result, "getAssumptionFailureCount") > 0
                    ? "an assumption failed" : skipped;
        } catch (NoSuchMethodException beforeVersion413) {
            // The test then counts as passed, as it does in JUnit's own result.
        }
    }

    /** Null for the listing. A runner may run the program's code, as for the parameters of a test. */
    private Object find(ClassLoader loader) throws Throwable {
        Class<?> type = Class.forName(className, false, loader);
        Object all = call(REQUEST, null, "aClass", type);
        List<Object> leaves = new ArrayList<>();
        addLeaves(call("org.junit.runner.Runner", call(REQUEST, all, "getRunner"), "getDescription"), leaves);
        for (Object leaf : leaves) {
            String name = (String) call(DESCRIPTION, leaf, "getMethodName");
            String whole = (String) call(DESCRIPTION, leaf, "getDisplayName");
            if (whole.equals(id)) {
                Object runner = call(REQUEST, call(REQUEST, all, "filterWith", leaf), "getRunner");
                Object request = call(REQUEST, null, "runner", runner);
                if (runner.getClass().getSimpleName().endsWith("JUnit4")
                        || runner.getClass().getSimpleName().equals("BlockJUnit4ClassRunner")) {
                    lastingRequest = request;
                    lastingLoader = loader;
                }
                return request;
            } else if (id.isEmpty() && name != null
                    && (method.isEmpty() || name.equals(method) || name.startsWith(method + "[")
                            || name.equals("initializationError"))) {
                addTest(name, whole, false);
            }
        }
        problem = id.isEmpty() ? null : className + " has no test " + id;
        return null;
    }

    private static void addLeaves(Object description, List<Object> leaves) throws Throwable {
        List<?> children = (List<?>) call(DESCRIPTION, description, "getChildren");
        if (children.isEmpty()) {
            leaves.add(description);
        }
        for (Object child : children) {
            addLeaves(child, leaves);
        }
    }
}
