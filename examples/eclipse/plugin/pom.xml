<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.muster</groupId>
    <artifactId>muster-eclipse-build</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>muster-eclipse</artifactId>
  <name>Muster for Eclipse</name>
  <description>Chats, reviews and teams in Eclipse.</description>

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
      <groupId>org.commonmark</groupId>
      <artifactId>commonmark</artifactId>
    </dependency>
    <dependency>
      <groupId>org.eclipse.platform</groupId>
      <artifactId>org.eclipse.ui.editors</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.eclipse.platform</groupId>
      <artifactId>org.eclipse.ui.ide</artifactId>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>biz.aQute.bnd</groupId>
        <artifactId>bnd-maven-plugin</artifactId>
        <configuration>
          <bnd><![CDATA[
            Bundle-SymbolicName: dev.muster.eclipse;singleton:=true
            Bundle-Activator: dev.muster.examples.eclipse.MusterPlugin
            Bundle-ActivationPolicy: lazy
            -exportcontents: dev.muster.examples.eclipse;x-friends:=dev.muster.eclipse.driver
            # Eclipse splits packages over bundles, so those are required and not imported.
            Require-Bundle: org.eclipse.core.filebuffers, org.eclipse.core.resources, org.eclipse.core.runtime, \
              org.eclipse.jface.text, org.eclipse.ui, org.eclipse.ui.editors, org.eclipse.ui.ide, \
              org.eclipse.ui.workbench.texteditor
            Import-Package: !org.eclipse.*, !org.jspecify.*, *
            -noimportjava: true
            -noextraheaders: true
            -removeheaders: Private-Package, Bundle-Developers, Bundle-DocURL, Bundle-SCM
            -snapshot: SNAPSHOT
            -fixupmessages: "macro: muster.url";is:=ignore
          ]]></bnd>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <outputDirectory>${project.build.directory}/plugins</outputDirectory>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>copy-dependencies</goal>
            </goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <!-- Eclipse has its own SLF4J. -->
              <excludeGroupIds>org.slf4j,org.jspecify</excludeGroupIds>
              <outputDirectory>${project.build.directory}/plugins</outputDirectory>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
