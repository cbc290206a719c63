<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>example</groupId>
    <artifactId>shop</artifactId>
    <version>1</version>
  </parent>
  <artifactId>app</artifactId>

  <dependencies>
    <dependency>
      <groupId>example</groupId>
      <artifactId>model</artifactId>
      <version>1</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>threadcheck</groupId>
        <artifactId>threadcheck-maven-plugin</artifactId>
        <executions>
          <execution><goals><goal>deps</goal></goals></execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
