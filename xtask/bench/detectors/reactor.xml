<?xml version="1.0" encoding="UTF-8"?>
<!-- Only names the libraries, so that Maven finds what they depend on. -->
<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>threadcheck</groupId>
  <artifactId>reactor</artifactId>
  <version>1</version>
  <packaging>pom</packaging>
  <dependencies>
    <dependency>
      <groupId>io.projectreactor.netty</groupId>
      <artifactId>reactor-netty-http</artifactId>
      <version>1.4.0</version>
    </dependency>
  </dependencies>
</project>
