package threadcheck.maven;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.logging.Log;
import org.apache.maven.project.MavenProject;
import org.eclipse.aether.RepositorySystem;
import org.eclipse.aether.artifact.DefaultArtifact;
import org.eclipse.aether.resolution.ArtifactRequest;
import org.eclipse.aether.resolution.ArtifactResolutionException;
import threadcheck.build.Platform;

/** Runs the steps of {@code threadcheck build} for one module. The binary reads all settings itself. */
final class Steps {
    private final RepositorySystem repositories;
    private final MavenSession session;
    private final MavenProject project;
    private final Log log;

    Steps(RepositorySystem repositories, MavenSession session, MavenProject project, Log log) {
        this.repositories = repositories;
        this.session = session;
        this.project = project;
        this.log = log;
    }

    /** From the command line, or else from the POM. Null if it is not set. */
    String property(String name) {
        String key = "threadcheck." + name;
        return session.getUserProperties().getProperty(key, project.getProperties().getProperty(key));
    }

    boolean isSet(String name) {
        return property(name) != null && !property(name).trim().equalsIgnoreCase("false");
    }

    /** Where the step with this name keeps its own files. */
    File work(String name) {
        return new File(project.getBuild().getDirectory(), "threadcheck/" + name);
    }

    File binary() throws MojoExecutionException {
        if (property("binary") != null) {
            return new File(property("binary")).getAbsoluteFile();
        }
        DefaultArtifact artifact = new DefaultArtifact(
                Platform.GROUP, Platform.ARTIFACT, Platform.classifier(), Platform.EXTENSION, Platform.version());
        ArtifactRequest request = new ArtifactRequest(artifact, project.getRemotePluginRepositories(), "plugin");
        try {
            File file = repositories.resolveArtifact(session.getRepositorySession(), request).getArtifact().getFile();
            file.setExecutable(true);
            return file;
        } catch (ArtifactResolutionException missing) {
            throw new MojoExecutionException(Platform.whenMissing(), missing);
        }
    }

    /** The folder of the outermost parent that is part of the same source tree. */
    private File root() {
        MavenProject root = project;
        while (root.getParent() != null && root.getParent().getBasedir() != null) {
            root = root.getParent();
        }
        File named = root.getBasedir();
        // A parent may lie beside its modules.
        while (!project.getBasedir().toPath().startsWith(named.toPath()) && named.getParentFile() != null) {
            named = named.getParentFile();
        }
        return named;
    }

    /** Prints what the step says, and throws unless it passes. */
    void run(String step, String name, List<String> options) throws MojoExecutionException {
        File reports = project.getBasedir().toPath().resolve(project.getReporting().getOutputDirectory()).toFile();
        List<String> command = new ArrayList<>(Arrays.asList(binary().getPath(), "build", step, "--name=" + name,
                "--work=" + work(name), "--reports=" + new File(reports, "threadcheck"), "--root=" + root()));
        command.addAll(options);
        if (isSet("update-baseline")) {
            command.add("--update-baseline");
        }
        ProcessBuilder builder = new ProcessBuilder(command).directory(project.getBasedir()).redirectErrorStream(true);
        builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
        List<String> lines;
        int status;
        try {
            Process process = builder.start();
            try (BufferedReader output =
                    new BufferedReader(new InputStreamReader(process.getInputStream(), StandardCharsets.UTF_8))) {
                lines = output.lines().collect(Collectors.toList());
                status = process.waitFor();
            } finally {
                process.destroy();
            }
        } catch (IOException failure) {
            throw new MojoExecutionException("threadcheck could not be started from " + command.get(0)
                    + ". Name a binary that runs on this machine with -Dthreadcheck.binary=FILE.", failure);
        } catch (InterruptedException interrupt) {
            Thread.currentThread().interrupt();
            throw new MojoExecutionException("threadcheck was interrupted", interrupt);
        }
        lines.forEach(status == 0 ? log::info : log::error);
        if (status != 0) {
            throw new MojoExecutionException("threadcheck fails the build, for the reasons above");
        }
    }
}
