package dev.muster.examples.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class MusterCommandTest {
  @Test
  void helpAndAMistypedNameListEveryCommandAndEachLoadsByItsName() {
    String refusal = Invocation.of(List.of("rusn")).err().strip();
    List<String> names = List.of(refusal.replaceFirst(".*the commands are: ", "").split(", ", -1));
    assertThat(names).hasSize(19).startsWith("demo").endsWith("serve");
    assertThat(Invocation.of(List.of("--help")).out()).containsSubsequence(names);

    for (String name : names) {
      assertThat(Invocation.of(List.of(name, "--help")).out())
          .startsWith("Usage: muster " + name)
          .contains("-h, --help");
    }
  }
}
