<?xml version="1.0" encoding="UTF-8"?>
<!-- A project that knows only the release's Maven repository. bin/test-release fills in the two blanks. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>example</groupId>
  <artifactId>outside</artifactId>
  <version>1</version>

  <repositories>
    <repository>
      <id>pawl</id>
      <url>file://@RELEASE@/maven</url>
    </repository>
  </repositories>

  <dependencies>
    <dependency>
      <groupId>dev.pawl</groupId>
      <artifactId>e2b-client</artifactId>
      <version>@VERSION@</version>
    </dependency>
  </dependencies>
</project>
