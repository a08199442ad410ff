<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    child.project.url.inherit.append.path="false"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>dev.muster</groupId>
  <artifactId>muster-parent</artifactId>
  <version>0.1.0-SNAPSHOT</version>
  <packaging>pom</packaging>
  <name>Muster</name>
  <description>Runs teams of coding agents on a git repository and keeps them honest.</description>
  <!-- A release gives muster.url, the address at which the repository is published. -->
  <url>${muster.url}</url>
  <inceptionYear>2026</inceptionYear>

  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0</url>
    </license>
  </licenses>

  <developers>
    <developer>
      <id>muster</id>
      <name>The Muster project</name>
      <url>${muster.url}</url>
    </developer>
  </developers>

  <scm child.scm.connection.inherit.append.path="false" child.scm.url.inherit.append.path="false">
    <connection>scm:git:${muster.url}.git</connection>
    <url>${muster.url}</url>
  </scm>

  <modules>
    <module>core</module>
    <module>testkit/fakes</module>
    <module>checkpoint</module>
    <module>convergence</module>
    <module>review</module>
    <module>orchestration</module>
    <module>adapters/acp</module>
    <module>adapters/jdbc</module>
    <module>adapters/langchain4j</module>
    <module>adapters/http</module>
    <module>adapters/temporal</module>
    <module>adapters/opentelemetry</module>
    <module>testkit/harness</module>
    <module>adapters/bom</module>
    <module>examples</module>
  </modules>

  <properties>
    <maven.compiler.failOnWarning>true</maven.compiler.failOnWarning>
    <!-- Plugins ship our jars, and the names of local variables are a tenth of their size. -->
    <maven.compiler.debuglevel>source,lines</maven.compiler.debuglevel>
    <maven.compiler.release>17</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <!-- The time of every entry in a jar, so that the same sources give the same bytes. -->
    <project.build.outputTimestamp>2026-01-01T00:00:00Z</project.build.outputTimestamp>
    <!-- Internal packages that a bundle exports to our own, as its module-info does. -->
    <osgi.friends/>
    <!-- Test JVMs are short-lived, so the optimising compiler costs more than it gives back. -->
    <argLine>-XX:TieredStopAtLevel=1 -XX:+UseSerialGC</argLine>
    <!-- Each JVM takes seconds to warm up, so a module has more only if it would leave a core idle. -->
    <test.jvms>1</test.jvms>
    <test.launch/>
    <test.excludedTags>sweep</test.excludedTags>
    <test.sweep>false</test.sweep>
    <slf4j.version>2.0.20</slf4j.version>
    <surefire.version>3.5.6</surefire.version>
    <!-- Futures here report through callbacks, so a dropped one is the normal case. -->
    <errorprone>-Xplugin:ErrorProne -Xep:FutureReturnValueIgnored:OFF</errorprone>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>dev.muster</groupId>
        <artifactId>muster-core</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.muster</groupId>
        <artifactId>muster-fakes</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.muster</groupId>
        <artifactId>muster-checkpoint</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.muster</groupId>
        <artifactId>muster-convergence</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.muster</groupId>
        <artifactId>muster-review</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.muster</groupId>
        <artifactId>muster-orchestration</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.muster</groupId>
        <artifactId>muster-acp</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.muster</groupId>
        <artifactId>muster-jdbc</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.muster</groupId>
        <artifactId>muster-langchain4j</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.muster</groupId>
        <artifactId>muster-http</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.muster</groupId>
        <artifactId>muster-temporal</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.muster</groupId>
        <artifactId>muster-opentelemetry</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.muster</groupId>
        <artifactId>muster-harness</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>com.fasterxml.jackson</groupId>
        <artifactId>jackson-bom</artifactId>
        <version>2.23.0</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
      <dependency>
        <groupId>org.junit</groupId>
        <artifactId>junit-bom</artifactId>
        <version>5.14.1</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
      <dependency>
        <groupId>org.slf4j</groupId>
        <artifactId>slf4j-api</artifactId>
        <version>${slf4j.version}</version>
      </dependency>
      <dependency>
        <groupId>org.slf4j</groupId>
        <artifactId>slf4j-simple</artifactId>
        <version>${slf4j.version}</version>
      </dependency>
      <dependency>
        <groupId>org.slf4j</groupId>
        <artifactId>slf4j-nop</artifactId>
        <version>${slf4j.version}</version>
      </dependency>
      <dependency>
        <groupId>org.snakeyaml</groupId>
        <artifactId>snakeyaml-engine</artifactId>
        <version>3.2</version>
      </dependency>
      <dependency>
        <groupId>org.commonmark</groupId>
        <artifactId>commonmark</artifactId>
        <version>0.33.0</version>
      </dependency>
      <dependency>
        <groupId>com.samskivert</groupId>
        <artifactId>jmustache</artifactId>
        <version>1.16</version>
      </dependency>
      <dependency>
        <groupId>org.xerial</groupId>
        <artifactId>sqlite-jdbc</artifactId>
        <version>3.54.1.0</version>
      </dependency>
      <dependency>
        <groupId>org.postgresql</groupId>
        <artifactId>postgresql</artifactId>
        <version>42.7.15</version>
      </dependency>
      <dependency>
        <groupId>com.zaxxer</groupId>
        <artifactId>HikariCP</artifactId>
        <version>7.1.0</version>
      </dependency>
      <dependency>
        <groupId>info.picocli</groupId>
        <artifactId>picocli</artifactId>
        <version>4.7.7</version>
      </dependency>
      <dependency>
        <groupId>com.tngtech.archunit</groupId>
        <artifactId>archunit</artifactId>
        <version>1.5.1</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
      <version>1.0.1</version>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik</artifactId>
      <version>1.9.3</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <version>3.27.7</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-clean-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-resources-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-jar-plugin</artifactId>
          <version>3.5.1</version>
        </plugin>
        <plugin>
          <artifactId>maven-install-plugin</artifactId>
          <version>3.2.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-deploy-plugin</artifactId>
          <version>3.2.0</version>
        </plugin>
        <plugin>
          <groupId>org.codehaus.mojo</groupId>
          <artifactId>flatten-maven-plugin</artifactId>
          <version>1.8.0</version>
          <configuration>
            <outputDirectory>${project.build.directory}</outputDirectory>
            <updatePomFile>true</updatePomFile>
          </configuration>
        </plugin>
        <plugin>
          <artifactId>maven-dependency-plugin</artifactId>
          <version>3.11.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-compiler-plugin</artifactId>
          <version>3.16.0</version>
          <configuration>
            <!-- Linking each concatenation at its first use slows a JVM's start, and takes more bytes. -->
            <compilerArgument>-XDstringConcat=inline</compilerArgument>
          </configuration>
          <executions>
            <execution>
              <id>default-testCompile</id>
              <configuration>
                <useModulePath>false</useModulePath>
              </configuration>
            </execution>
          </executions>
        </plugin>
        <plugin>
          <artifactId>maven-surefire-plugin</artifactId>
          <version>${surefire.version}</version>
          <configuration>
            <useModulePath>false</useModulePath>
            <failIfNoSpecifiedTests>false</failIfNoSpecifiedTests>
            <argLine>${argLine} ${test.launch}</argLine>
            <forkCount>${test.jvms}</forkCount>
            <excludedGroups>${test.excludedTags}</excludedGroups>
            <systemPropertyVariables>
              <muster.sweep>${test.sweep}</muster.sweep>
            </systemPropertyVariables>
            <environmentVariables>
              <!-- So that the command's tests do not list the developer's own agents. -->
              <CLAUDE_CONFIG_DIR>${project.build.directory}/claude</CLAUDE_CONFIG_DIR>
            </environmentVariables>
            <properties>
              <configurationParameters>
                junit.jupiter.execution.timeout.default = 3m
                jqwik.database =
                jqwik.reporting.onlyfailures = true
                jqwik.seeds.whenfixed = ALLOW
              </configurationParameters>
            </properties>
          </configuration>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>

  <profiles>
    <!-- On unless -Dquick is given, as it is by the launcher. -->
    <profile>
      <id>checks</id>
      <activation>
        <property>
          <name>!quick</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <configuration>
              <showWarnings>true</showWarnings>
              <compilerArgs>
                <arg>-Xlint:all,-processing,-serial,-try</arg>
                <arg>-XDcompilePolicy=simple</arg>
                <arg>--should-stop=ifError=FLOW</arg>
              </compilerArgs>
              <annotationProcessorPaths>
                <path>
                  <groupId>com.google.errorprone</groupId>
                  <artifactId>error_prone_core</artifactId>
                  <version>2.42.0</version>
                </path>
                <path>
                  <groupId>com.uber.nullaway</groupId>
                  <artifactId>nullaway</artifactId>
                  <version>0.14.4</version>
                </path>
              </annotationProcessorPaths>
            </configuration>
            <executions>
              <execution>
                <id>default-compile</id>
                <configuration>
                  <compilerArgs combine.children="append">
                    <arg>${errorprone} -Xep:NullAway:ERROR -XepOpt:NullAway:AnnotatedPackages=dev.muster</arg>
                  </compilerArgs>
                </configuration>
              </execution>
              <execution>
                <id>default-testCompile</id>
                <configuration>
                  <compilerArgs combine.children="append">
                    <arg>${errorprone} -Xep:NullAway:OFF -XepOpt:NullAway:AnnotatedPackages=dev.muster</arg>
                  </compilerArgs>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <groupId>com.diffplug.spotless</groupId>
            <artifactId>spotless-maven-plugin</artifactId>
            <version>3.11.0</version>
            <configuration>
              <java>
                <googleJavaFormat>
                  <version>1.28.0</version>
                </googleJavaFormat>
              </java>
            </configuration>
            <executions>
              <execution>
                <goals>
                  <goal>check</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>

    <!-- OSGi headers and a jar of sources. The launcher turns this off. -->
    <profile>
      <id>library</id>
      <activation>
        <file>
          <exists>src/main/java</exists>
        </file>
      </activation>
      <build>
        <plugins>
          <plugin>
            <groupId>biz.aQute.bnd</groupId>
            <artifactId>bnd-maven-plugin</artifactId>
            <version>7.1.0</version>
            <configuration>
              <bnd><![CDATA[
                Bundle-SymbolicName: dev.muster.${replacestring;${project.artifactId};muster-;}
                -exportcontents: ${osgi.friends} !*.internal.*, !dev.muster.http.page.*, !dev.muster.review.prompts.*, dev.muster.*
                Import-Package: \
                  org.jspecify.*;resolution:=optional, \
                  org.junit.*;net.jqwik.*;resolution:=optional, \
                  org.postgresql.*;resolution:=optional, \
                  org.slf4j;version="[1.7,3)", \
                  com.fasterxml.jackson.*;version="[2.18,3)", \
                  *
                -noimportjava: true
                -removeheaders: Private-Package, Bundle-Developers, Bundle-DocURL, Bundle-SCM
                -noextraheaders: true
                -snapshot: SNAPSHOT
                -fixupmessages: "Unused Import-Package instructions";is:=ignore, "macro: muster.url";is:=ignore
              ]]></bnd>
            </configuration>
            <executions>
              <execution>
                <phase>prepare-package</phase>
                <goals>
                  <goal>bnd-process</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-jar-plugin</artifactId>
            <configuration>
              <archive>
                <addMavenDescriptor>false</addMavenDescriptor>
                <manifestFile>${project.build.outputDirectory}/META-INF/MANIFEST.MF</manifestFile>
              </archive>
            </configuration>
          </plugin>
          <plugin>
            <artifactId>maven-source-plugin</artifactId>
            <version>3.4.0</version>
            <executions>
              <execution>
                <goals>
                  <goal>jar-no-fork</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>

    <profile>
      <id>javadoc</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-javadoc-plugin</artifactId>
            <version>3.12.0</version>
            <configuration>
              <doclint>all,-missing</doclint>
              <detectOfflineLinks>false</detectOfflineLinks>
              <notimestamp>true</notimestamp>
              <quiet>true</quiet>
              <bottom>Apache-2.0</bottom>
            </configuration>
            <executions>
              <execution>
                <goals>
                  <goal>jar</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>

    <!-- For Maven Central, together with the javadoc profile; see docs/contributing.md. -->
    <profile>
      <id>release</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-enforcer-plugin</artifactId>
            <version>3.7.0</version>
            <executions>
              <execution>
                <goals>
                  <goal>enforce</goal>
                </goals>
                <configuration>
                  <rules>
                    <requireProperty>
                      <property>muster.url</property>
                      <regex>https://.+</regex>
                      <message>Give the repository's public address: -Dmuster.url=https://...</message>
                    </requireProperty>
                    <requireActiveProfile>
                      <profiles>javadoc</profiles>
                      <message>Maven Central wants Javadoc jars: use -Prelease,javadoc</message>
                    </requireActiveProfile>
                    <requireReleaseVersion/>
                    <requireReleaseDeps/>
                  </rules>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <!-- A published POM stands alone: no parent, no build settings, every property filled in. -->
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>flatten-maven-plugin</artifactId>
            <executions>
              <execution>
                <id>flatten</id>
                <phase>process-resources</phase>
                <goals>
                  <goal>flatten</goal>
                </goals>
                <configuration>
                  <flattenMode>ossrh</flattenMode>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-gpg-plugin</artifactId>
            <version>3.2.8</version>
            <executions>
              <execution>
                <goals>
                  <goal>sign</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <groupId>org.sonatype.central</groupId>
            <artifactId>central-publishing-maven-plugin</artifactId>
            <version>0.12.0</version>
            <extensions>true</extensions>
            <configuration>
              <publishingServerId>central</publishingServerId>
              <excludeArtifacts>muster-parent,muster-examples,muster-benchmarks,muster-checks,muster-command,muster-hosts</excludeArtifacts>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>

    <!-- Not for building: .ci/check-api asks it for the jars of japicmp. -->
    <profile>
      <id>compatibility</id>
      <dependencies>
        <dependency>
          <groupId>com.github.siom79.japicmp</groupId>
          <artifactId>japicmp</artifactId>
          <version>0.27.0</version>
        </dependency>
      </dependencies>
    </profile>

    <!-- Spotless refuses this formatter on JDK 25, and the newer one does not run on 17. -->
    <profile>
      <id>no-formatter</id>
      <activation>
        <jdk>[25,)</jdk>
      </activation>
      <properties>
        <spotless.check.skip>true</spotless.check.skip>
      </properties>
    </profile>

    <!-- Tests start git tens of thousands of times, and this spares a helper process for each.
         Other systems lack it, and JDK 25 deprecates it. The *IT tests keep the JDK's default. -->
    <profile>
      <id>vfork</id>
      <activation>
        <jdk>[17,25)</jdk>
        <os>
          <name>Linux</name>
        </os>
      </activation>
      <properties>
        <test.launch>-Djdk.lang.Process.launchMechanism=VFORK</test.launch>
      </properties>
    </profile>

    <!-- Sweeps at full length, and the tests named *IT. Those need programs beyond a JDK, Maven
         and git; .ci/run installs them. -->
    <profile>
      <id>interop</id>
      <properties>
        <forkCount>2</forkCount>
        <test.excludedTags/>
        <test.sweep>true</test.sweep>
      </properties>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-failsafe-plugin</artifactId>
            <version>${surefire.version}</version>
            <configuration>
              <useModulePath>false</useModulePath>
              <failIfNoSpecifiedTests>false</failIfNoSpecifiedTests>
              <systemPropertyVariables>
                <muster.interop>${maven.multiModuleProjectDirectory}/.interop</muster.interop>
                <muster.sweep>${test.sweep}</muster.sweep>
              </systemPropertyVariables>
            </configuration>
            <executions>
              <execution>
                <goals>
                  <goal>integration-test</goal>
                  <goal>verify</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
