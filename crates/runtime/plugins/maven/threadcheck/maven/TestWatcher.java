package threadcheck.maven;

import java.io.File;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.maven.execution.MojoExecutionEvent;
import org.apache.maven.execution.MojoExecutionListener;
import org.apache.maven.plugin.Mojo;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.plugin.MojoExecutionException;
import org.eclipse.aether.RepositorySystem;

/**
 * Puts the agent into the JVMs of Surefire and Failsafe, and judges their log. It adds to the
 * {@code argLine} that the goal has in the end, so it does not matter who has set that, or how.
 */
public final class TestWatcher implements MojoExecutionListener {
    private static final String PLUGIN = "threadcheck:threadcheck-maven-plugin";
    /** The key under which a project keeps its runs that have not been judged. */
    private static final String RUNS = "threadcheck.runs";

    /** {@code components.xml} sets it. */
    private RepositorySystem repositories;

    /** What {@code threadcheck build judge} needs of one execution of the tests. */
    private static final class Run {
        final String name;
        final List<String> options;
        final Run earlier;

        Run(String name, List<String> options, Run earlier) {
            this.name = name;
            this.options = options;
            this.earlier = earlier;
        }
    }

    private static boolean is(MojoExecutionEvent event, String plugin, String goal) {
        MojoExecution execution = event.getExecution();
        return execution.getArtifactId().equals("maven-" + plugin + "-plugin") && execution.getGoal().equals(goal);
    }

    private Steps steps(MojoExecutionEvent event) {
        return new Steps(repositories, event.getSession(), event.getProject(), event.getMojo().getLog());
    }

    @Override
    public void beforeMojoExecution(MojoExecutionEvent event) throws MojoExecutionException {
        boolean runsTests = is(event, "surefire", "test") || is(event, "failsafe", "integration-test");
        if (!runsTests || event.getProject().getPlugin(PLUGIN) == null) {
            return;
        }
        Mojo tests = event.getMojo();
        Steps steps = steps(event);
        if (steps.isSet("skip") || (Boolean) get(tests, "isSkip") || (Boolean) get(tests, "isSkipTests")) {
            return;
        }
        String goal = event.getExecution().getGoal();
        String id = event.getExecution().getExecutionId();
        String name = id.startsWith("default") || id.equals(goal) ? goal : goal + "-" + id.replaceAll("[^\\w.-]", "_");
        steps.run("prepare", name, new ArrayList<>());

        Object given = get(tests, "getArgLine");
        String agent = quoted("-javaagent:" + new File(steps.work(name), "threadcheck-agent.jar"));
        String line = agent + " " + quoted("-Dthreadcheck.binary=" + steps.binary()) + " " + (given == null ? "" : given);
        try {
            tests.getClass().getMethod("setArgLine", String.class).invoke(tests, line);
        } catch (ReflectiveOperationException failure) {
            throw unsupported(failure);
        }
        List<String> options = new ArrayList<>(Arrays.asList("--test-results=" + get(tests, "getReportsDirectory")));
        if ("0".equals(get(tests, "getForkCount"))) {
            options.add("--unforked");
        }
        event.getProject().setContextValue(key(event), new Run(name, options, pending(event)));
    }

    /** Failsafe's verdict waits for its goal {@code verify}, so that the build first tears down what it set up. */
    @Override
    public void afterMojoExecutionSuccess(MojoExecutionEvent event) throws MojoExecutionException {
        if (is(event, "surefire", "test") || is(event, "failsafe", "verify")) {
            judge(event, false);
        }
    }

    /** The findings may say why the tests have failed, as after a deadlock. */
    @Override
    public void afterExecutionFailure(MojoExecutionEvent event) {
        try {
            judge(event, true);
        } catch (MojoExecutionException printed) {
            // The build has failed already.
        }
    }

    private void judge(MojoExecutionEvent event, boolean hasFailed) throws MojoExecutionException {
        Run latest = pending(event);
        event.getProject().setContextValue(key(event), null);
        MojoExecutionException failure = null;
        for (Run run = latest; run != null; run = run.earlier) {
            if (hasFailed) {
                run.options.add("--tests-failed");
            }
            try {
                steps(event).run("judge", run.name, run.options);
            } catch (MojoExecutionException found) {
                failure = found;
            }
        }
        if (failure != null) {
            throw failure;
        }
    }

    private static String key(MojoExecutionEvent event) {
        return RUNS + "." + event.getExecution().getArtifactId();
    }

    private static Run pending(MojoExecutionEvent event) {
        return (Run) event.getProject().getContextValue(key(event));
    }

    /** Surefire splits the line at spaces outside quotes, and has no way to escape a quote. */
    private static String quoted(String word) {
        return word.contains("\"") ? "'" + word + "'" : "\"" + word + "\"";
    }

    private static Object get(Mojo tests, String getter) throws MojoExecutionException {
        try {
            return tests.getClass().getMethod(getter).invoke(tests);
        } catch (ReflectiveOperationException failure) {
            throw unsupported(failure);
        }
    }

    private static MojoExecutionException unsupported(Exception cause) {
        return new MojoExecutionException("threadcheck cannot put its agent into the tests of this version of Surefire"
                + " or Failsafe. Use version 2.14 or later, or `threadcheck run -- mvn test`.", cause);
    }
}
