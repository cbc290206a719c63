<?xml version="1.0" encoding="UTF-8"?>
<!-- Maven reads this file only if the POM says <extensions>true</extensions>. -->
<component-set>
  <components>
    <component>
      <role>org.apache.maven.execution.MojoExecutionListener</role>
      <role-hint>threadcheck</role-hint>
      <implementation>threadcheck.maven.TestWatcher</implementation>
      <requirements>
        <requirement>
          <role>org.eclipse.aether.RepositorySystem</role>
          <field-name>repositories</field-name>
        </requirement>
      </requirements>
    </component>
  </components>
</component-set>
