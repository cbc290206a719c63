<?xml version="1.0" encoding="UTF-8"?>
<!-- Only names the libraries, so that Maven finds what they depend on. -->
<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>threadcheck</groupId>
  <artifactId>vertx</artifactId>
  <version>1</version>
  <packaging>pom</packaging>
  <dependencies>
    <dependency>
      <groupId>io.vertx</groupId>
      <artifactId>vertx-core</artifactId>
      <version>5.2.3</version>
    </dependency>
  </dependencies>
</project>
