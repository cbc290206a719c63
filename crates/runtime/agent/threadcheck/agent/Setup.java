package threadcheck.agent;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;

/** What the binary has written into this jar. */
final class Setup {
    /** The log of {@code threadcheck run}, or "". */
    final String log;
    /** The folder in which that was started, or "". */
    final String folder;
    /** Whether own code may be named by patterns. */
    final boolean hasPatterns;
    /** The command that starts the class server. */
    final List<String> server = new ArrayList<>();
    /** The classes that rewritten code calls for its events, and all that those use. */
    final List<String> hookClasses = new ArrayList<>();
    /** The archives that are own code wherever they lie. */
    final List<String> ownFiles = new ArrayList<>();
    /** For {@code threadcheck explore}, the file with the sites of the JDK's patched classes. Otherwise "". */
    final String patchedSites;
    /** The packages of those classes, such as {@code java/util}. */
    final List<String> patchedPackages = new ArrayList<>();

    Setup() throws IOException {
        try (InputStream resource = Setup.class.getResourceAsStream("setup")) {
            DataInputStream in = new DataInputStream(resource);
            log = Wire.readText(in);
            folder = Wire.readText(in);
            hasPatterns = in.readBoolean();
            server.addAll(Wire.readTexts(in));
            hookClasses.addAll(Wire.readTexts(in));
            ownFiles.addAll(Wire.readTexts(in));
            patchedSites = Wire.readText(in);
            patchedPackages.addAll(Wire.readTexts(in));
        }
    }
}
