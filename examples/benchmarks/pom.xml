<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.muster</groupId>
    <artifactId>muster-examples</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>muster-benchmarks</artifactId>
  <name>Muster benchmarks</name>
  <description>The benchmarks that examples/benchmarks/run runs.</description>

  <dependencies>
    <dependency>
      <groupId>dev.muster</groupId>
      <artifactId>muster-orchestration</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.muster</groupId>
      <artifactId>muster-jdbc</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.muster</groupId>
      <artifactId>muster-http</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.muster</groupId>
      <artifactId>muster-temporal</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.muster</groupId>
      <artifactId>muster-fakes</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.muster</groupId>
      <artifactId>muster-harness</artifactId>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
    </dependency>
    <dependency>
      <groupId>org.postgresql</groupId>
      <artifactId>postgresql</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <scope>runtime</scope>
      <optional>true</optional>
    </dependency>
    <!-- The footprint benchmark counts the public types of these two as well. -->
    <dependency>
      <groupId>dev.muster</groupId>
      <artifactId>muster-acp</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>dev.muster</groupId>
      <artifactId>muster-langchain4j</artifactId>
      <scope>runtime</scope>
    </dependency>
  </dependencies>
</project>
