<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.muster</groupId>
    <artifactId>muster-examples</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>muster-command</artifactId>
  <name>Muster command</name>
  <description>The muster command.</description>

  <properties>
    <test.jvms>2</test.jvms>
  </properties>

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
    <!-- The demo plays scripted agents. -->
    <dependency>
      <groupId>dev.muster</groupId>
      <artifactId>muster-fakes</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
    </dependency>
    <dependency>
      <groupId>org.snakeyaml</groupId>
      <artifactId>snakeyaml-engine</artifactId>
    </dependency>
    <dependency>
      <groupId>org.postgresql</groupId>
      <artifactId>postgresql</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>com.networknt</groupId>
      <artifactId>json-schema-validator</artifactId>
      <version>2.0.8</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
