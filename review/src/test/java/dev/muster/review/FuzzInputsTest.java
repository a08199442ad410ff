package dev.muster.review;

import dev.muster.review.change.internal.domain.DiffFuzz;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Replays the seeds of .ci/fuzz, and each input with which it found a fault. */
class FuzzInputsTest {
  static List<Path> inputs() throws IOException {
    try (Stream<Path> paths = Files.walk(Path.of("src/test/resources/fuzz"))) {
      return paths.filter(Files::isRegularFile).toList();
    }
  }

  @ParameterizedTest
  @MethodSource("inputs")
  void theInvariantsHold(Path input) throws Exception {
    byte[] bytes = Files.readAllBytes(input);
    switch (input.getParent().getFileName().toString()) {
      case "DiffFuzz" -> DiffFuzz.fuzzerTestOneInput(bytes);
      case "FindingsFuzz" -> FindingsFuzz.fuzzerTestOneInput(bytes);
      default -> throw new AssertionError("no target takes " + input);
    }
  }
}
