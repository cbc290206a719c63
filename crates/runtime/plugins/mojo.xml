    <mojo>
      <goal>GOAL</goal>
      <description>DESCRIPTION</description>
      <phase>PHASE</phase>
      <requiresDependencyResolution>SCOPE</requiresDependencyResolution>
      <requiresProject>true</requiresProject>
      <threadSafe>true</threadSafe>
      <implementation>threadcheck.maven.Goal</implementation>
      <language>java</language>
      <instantiationStrategy>per-lookup</instantiationStrategy>
      <parameters>
        <parameter><name>session</name><type>org.apache.maven.execution.MavenSession</type><editable>false</editable></parameter>
        <parameter><name>project</name><type>org.apache.maven.project.MavenProject</type><editable>false</editable></parameter>
        <parameter><name>execution</name><type>org.apache.maven.plugin.MojoExecution</type><editable>false</editable></parameter>
        <parameter><name>classPath</name><type>java.util.List</type><editable>false</editable></parameter>
      </parameters>
      <configuration>
        <session implementation="org.apache.maven.execution.MavenSession" default-value="${session}"/>
        <project implementation="org.apache.maven.project.MavenProject" default-value="${project}"/>
        <execution implementation="org.apache.maven.plugin.MojoExecution" default-value="${mojoExecution}"/>
        <classPath implementation="java.util.List" default-value="${project.SCOPEClasspathElements}"/>
      </configuration>
      <requirements>
        <requirement><role>org.eclipse.aether.RepositorySystem</role><field-name>repositories</field-name></requirement>
      </requirements>
    </mojo>
