package threadcheck.agent;

import java.util.Arrays;
import java.util.List;

/** What a JVM is for. {@code threadcheck run} reaches the JVMs of build tools and compilers too. */
enum Host {
    /** All that it loads is checked. */
    PROGRAM,
    /** Maven can run tests and programs in its own JVM, so own code is checked there, and no library. */
    MAVEN,
    /** Nothing is checked. It may be a daemon that outlives the run, so the agent leaves nothing in it. */
    TOOL;

    private static final String[] TOOLS = {
        "com.sun.tools.",
        "jdk.compiler/",
        "jdk.jartool/",
        "jdk.javadoc/",
        "jdk.jdeps/",
        "jdk.jlink/",
        "org.gradle.launcher.",
        "org.jetbrains.kotlin.cli.",
        "org.jetbrains.kotlin.daemon.",
        "org.jetbrains.kotlin.preloading.",
        "scala.tools.nsc.Main",
        "sun.tools.",
        "JavaProbe",
    };
    private static final String[] GRADLE_CLIENTS = {
        "org.gradle.wrapper.GradleWrapperMain", "org.gradle.launcher.GradleMain", "gradle-wrapper.jar",
        "gradle-cli-main", "gradle-launcher-",
    };
    /** With one of these arguments, Gradle skips no test as up to date. */
    private static final String[] RERUNS = {"--rerun", "--rerun-tasks", "threadcheck-tests.gradle"};

    private static final String COMMAND = System.getProperty("sun.java.command", "");

    static Host find() {
        if (COMMAND.startsWith("org.codehaus.plexus.classworlds.") || COMMAND.startsWith("org.apache.maven.wrapper.")) {
            return MAVEN;
        }
        boolean isCompiler = COMMAND.contains("'Gradle Worker Daemon");
        for (String start : TOOLS) {
            isCompiler |= COMMAND.startsWith(start);
        }
        return isCompiler || isGradleClient() ? TOOL : PROGRAM;
    }

    /** Whether this JVM asks Gradle for a build in which tests may be skipped as up to date. */
    static boolean maySkipTests() {
        List<String> words = Arrays.asList(COMMAND.split(" "));
        boolean mayRunTests = !words.contains("--version") && !words.contains("--stop") && !words.contains("--status");
        return isGradleClient() && mayRunTests && !containsAny(COMMAND, RERUNS);
    }

    private static boolean isGradleClient() {
        // Only a jar's path can hold a space.
        boolean isJar = COMMAND.contains(".jar") && !COMMAND.startsWith("org.");
        int end = isJar ? COMMAND.indexOf(".jar") + 4 : COMMAND.indexOf(' ');
        return containsAny(end < 0 ? COMMAND : COMMAND.substring(0, end), GRADLE_CLIENTS);
    }

    private static boolean containsAny(String text, String[] parts) {
        for (String part : parts) {
            if (text.contains(part)) {
                return true;
            }
        }
        return false;
    }
}
