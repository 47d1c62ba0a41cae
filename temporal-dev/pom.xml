<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.pawl</groupId>
    <artifactId>pawl</artifactId>
    <version>0.2.0-SNAPSHOT</version>
  </parent>

  <artifactId>pawl-temporal-dev</artifactId>
  <description>The whole stack in one command, and the end-to-end tests.</description>

  <properties>
    <!-- These tests wait about half of the time. -->
    <forkCount>2</forkCount>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.pawl</groupId>
      <artifactId>pawl-worker</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.pawl</groupId>
      <artifactId>pawl-starter-api</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.pawl</groupId>
      <artifactId>e2b-local</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.pawl</groupId>
      <artifactId>pawl-cli</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.temporal</groupId>
      <artifactId>temporal-testing</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.pawl</groupId>
      <artifactId>pawl-store</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
