package org.apache.maven.project;

/** Stands in for the build tool's type at compile time, and is not shipped. */
public abstract class MavenProject {
    public abstract java.io.File getBasedir();

    public abstract MavenProject getParent();

    public abstract java.util.Properties getProperties();

    public abstract org.apache.maven.model.Build getBuild();

    public abstract org.apache.maven.model.Reporting getReporting();

    public abstract org.apache.maven.model.Plugin getPlugin(String key);

    public abstract java.util.List<String> getCompileSourceRoots();

    public abstract java.util.List<String> getTestCompileSourceRoots();

    public abstract java.util.List<org.eclipse.aether.repository.RemoteRepository> getRemotePluginRepositories();

    public abstract Object getContextValue(String key);

    public abstract void setContextValue(String key, Object value);
}
