package threadcheck.agent;

import java.io.File;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.net.URISyntaxException;
import java.util.jar.JarFile;

/**
 * Where the JVM enters the agent. The manifest puts this jar on the boot class path, so that all class
 * loaders share one runtime.
 */
public final class Agent {
    private Agent() {}

    /** The JVM calls this before {@code main}. */
    public static void premain(String arguments, Instrumentation instrumentation)
            throws IOException, URISyntaxException {
        if (Agent.class.getClassLoader() != null) {
            // The manifest has the jar's name, and the jar has been renamed.
            File jar = new File(Agent.class.getProtectionDomain().getCodeSource().getLocation().toURI());
            instrumentation.appendToBootstrapClassLoaderSearch(new JarFile(jar));
        }
        Transformer.install(instrumentation);
    }
}
