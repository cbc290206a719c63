package threadcheck.maven;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.project.MavenProject;
import org.eclipse.aether.RepositorySystem;

/** The goals {@code instrument}, {@code verify}, {@code deps} and {@code explore}. {@code plugin.xml} sets the fields. */
public final class Goal extends AbstractMojo {
    private RepositorySystem repositories;
    private MavenSession session;
    private MavenProject project;
    private MojoExecution execution;
    private List<String> classPath;

    @Override
    public void execute() throws MojoExecutionException {
        Steps steps = new Steps(repositories, session, project, getLog());
        if (steps.isSet("skip")) {
            return;
        }
        String goal = execution.getGoal();
        List<String> classes = new ArrayList<>();
        addCompiled(project.getBuild().getOutputDirectory(), project.getCompileSourceRoots(), "compile", classes);
        if (goal.equals("explore")) {
            String tests = project.getBuild().getTestOutputDirectory();
            addCompiled(tests, project.getTestCompileSourceRoots(), "test-compile", classes);
        }
        List<String> options = new ArrayList<>();
        classes.forEach(folder -> options.add("--classes=" + folder));
        if (steps.property("test") != null) {
            options.add("--test=" + steps.property("test"));
        }
        List<String> libraries = new ArrayList<>(classPath);
        libraries.removeIf(entry -> classes.contains(entry) || !new File(entry).exists());
        File list = new File(steps.work(goal), "classpath.txt");
        try {
            Files.createDirectories(list.toPath().getParent());
            Files.write(list.toPath(), libraries);
        } catch (IOException failure) {
            throw new MojoExecutionException("threadcheck cannot write " + list, failure);
        }
        options.add("--classpath=" + list);
        steps.run(goal, goal, options);
    }

    /** A module whose sources were never compiled must not pass as one with nothing to check. */
    private void addCompiled(String output, List<String> sources, String phase, List<String> classes)
            throws MojoExecutionException {
        if (new File(output).isDirectory()) {
            classes.add(output);
        } else if (sources.stream().anyMatch(folder -> new File(folder).isDirectory())) {
            throw new MojoExecutionException(
                    "There are no classes in " + output + ". Run `mvn " + phase + " threadcheck:" + execution.getGoal() + "`.");
        }
    }
}
