package threadcheck.explore;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import threadcheck.scheduler.Options;

/** What is run: a plain method, one JUnit test, or the listing of a class's tests. */
abstract class Subject implements Options.Program {
    String className;
    /** "" for all of the class's tests. */
    String method;
    /** How the framework names the test, or "" for the listing. For a plain method it is its descriptor. */
    String id;
    String[] arguments;
    /** Whether the test has to run as it does in a build, with no shortcut. */
    boolean needsFramework;

    /** For each test that was found, its name, its id, and whether it has to run to show the tests that it holds. */
    final List<List<Object>> tests = new ArrayList<>();
    /** Why the latest run did not run the test, or null. */
    String skipped;
    /** Why no test can be run, or null. */
    String problem;

    static Subject read(Channel.Message job) {
        String runner = job.text();
        Subject subject =
                runner.equals("jupiter") ? new Jupiter() : runner.equals("junit4") ? new JUnit4() : new PlainMethod();
        subject.className = job.text();
        subject.method = job.text();
        subject.id = job.text();
        subject.arguments = job.texts();
        return subject;
    }

    final boolean isSameAs(Subject other) {
        return getClass() == other.getClass() && className.equals(other.className) && method.equals(other.method)
                && id.equals(other.id);
    }

    final boolean isTest() {
        return !(this instanceof PlainMethod);
    }

    final void addTest(String name, String testId, boolean holdsTests) {
        tests.add(Arrays.<Object>asList(name, testId, holdsTests));
    }

    final void addTo(Map<String, Object> result) {
        result.put("tests", new ArrayList<>(tests));
        result.put("skipped", skipped);
        result.put("problem", problem);
        tests.clear();
    }
}
