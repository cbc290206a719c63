package threadcheck.build;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Locale;
import java.util.Properties;

/** Names the Maven artifact that is the binary for this machine. */
public final class Platform {
    public static final String GROUP = "threadcheck";
    public static final String ARTIFACT = "threadcheck-binary";
    public static final String EXTENSION = "exe";

    private Platform() {}

    /** That of the plugin, which runs only the binary of the same release. */
    public static String version() {
        try (InputStream resource = Platform.class.getResourceAsStream("release.properties")) {
            Properties release = new Properties();
            release.load(resource);
            return release.getProperty("version");
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }

    /** Such as {@code linux-x86_64}, in the words that Rust has for the system and the processor. */
    public static String classifier() {
        String system = System.getProperty("os.name").toLowerCase(Locale.ROOT).split(" ")[0];
        String processor = System.getProperty("os.arch").toLowerCase(Locale.ROOT);
        return (system.equals("mac") ? "macos" : system) + "-" + (processor.equals("amd64") ? "x86_64" : processor);
    }

    /** Says what to do if no repository has the binary. */
    public static String whenMissing() {
        return "No repository of this build has threadcheck " + version() + " for " + classifier() + ". "
                + "Build it on such a machine with `cargo install`, and add it to the plugin's repository with "
                + "`threadcheck runtime --maven-repo DIR`. Or name a binary with -Dthreadcheck.binary=FILE, "
                + "or leave the checks out with -Dthreadcheck.skip.";
    }
}
