<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.muster</groupId>
    <artifactId>muster-examples</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>muster-hosts</artifactId>
  <name>Muster hosts</name>
  <description>Small hosts that embed the library.</description>

  <dependencies>
    <dependency>
      <groupId>dev.muster</groupId>
      <artifactId>muster-orchestration</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.muster</groupId>
      <artifactId>muster-acp</artifactId>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <scope>runtime</scope>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>dev.muster</groupId>
      <artifactId>muster-harness</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.muster</groupId>
      <artifactId>muster-langchain4j</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
