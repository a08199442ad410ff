package dev.muster.examples.embedding;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The jars that the build has made or fetched, found on this test's class path. */
final class Jars {
  static final List<String> FIVE =
      List.of("core", "checkpoint", "convergence", "review", "orchestration");

  private static final List<String> JACKSON =
      List.of(
          "jackson-core",
          "jackson-annotations",
          "jackson-databind",
          "jackson-dataformat-toml",
          "jackson-datatype-jdk8");

  private Jars() {}

  static Path named(String artifact) {
    List<Path> found =
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
            .map(Path::of)
            .filter(path -> path.getFileName().toString().matches(artifact + "-\\d.*\\.jar"))
            .toList();
    assertThat(found).as("the jar of %s; run mvn verify -Pinterop", artifact).hasSize(1);
    return found.get(0);
  }

  /** Ours that the plugin uses, with what they need besides Jackson and SQLite's driver. */
  static Stream<Path> ofThePlugin() {
    return Stream.concat(
            Stream.concat(FIVE.stream(), Stream.of("jdbc", "fakes")).map("muster-"::concat),
            Stream.of(
                "slf4j-api", "java-diff-utils", "snakeyaml-engine", "commonmark", "jmustache"))
        .map(Jars::named);
  }

  /** The same, with the Jackson that we build on. */
  static Stream<Path> withJackson() {
    return Stream.concat(ofThePlugin(), JACKSON.stream().map(Jars::named));
  }

  /** The oldest Jackson that the bundles' headers accept. */
  static Stream<Path> oldJackson() {
    return JACKSON.stream().map(name -> Path.of("target/old", name + ".jar").toAbsolutePath());
  }

  static String path(Stream<Path> jars, Path... more) {
    return Stream.concat(jars, Stream.of(more))
        .map(Path::toString)
        .collect(Collectors.joining(File.pathSeparator));
  }
}
