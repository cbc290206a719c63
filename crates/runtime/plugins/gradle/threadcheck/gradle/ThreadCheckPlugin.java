package threadcheck.gradle;

import java.util.Collections;
import org.gradle.api.Plugin;
import org.gradle.api.Project;
import org.gradle.api.plugins.ExtraPropertiesExtension;
import threadcheck.build.Platform;

/** Applies {@code plugin.gradle}. Gradle compiles that itself, so building threadcheck needs no Gradle. */
public final class ThreadCheckPlugin implements Plugin<Project> {
    @Override
    public void apply(Project project) {
        // A script cannot see the classes of the plugin that applies it.
        ExtraPropertiesExtension properties = project.getExtensions().getExtraProperties();
        properties.set("threadcheckArtifact", String.join(":", Platform.GROUP, Platform.ARTIFACT, Platform.version(),
                Platform.classifier() + "@" + Platform.EXTENSION));
        properties.set("threadcheckWhenMissing", Platform.whenMissing());
        project.apply(Collections.singletonMap("from", getClass().getResource("plugin.gradle")));
    }
}
