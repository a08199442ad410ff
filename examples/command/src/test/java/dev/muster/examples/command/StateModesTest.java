package dev.muster.examples.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Who can read the state folder, whichever command made it. */
@DisabledOnOs(OS.WINDOWS)
class StateModesTest {
  private Sandbox sandbox;

  @BeforeEach
  void change(@TempDir Path temporary) throws IOException {
    sandbox = Sandbox.in(temporary);
    Files.writeString(sandbox.project().resolve("README"), "Changed.\n");
  }

  private void muster(String command, String... more) {
    List<String> words = new ArrayList<>(sandbox.arguments(command, more));
    if (command.equals("run")) {
      words.addAll(List.of("--agent", "git", "--setup", "false", "Answer"));
    }
    if (command.equals("review")) {
      words.addAll(List.of("--reviewer", AcpReviewer.named("ann", "0 end_turn NO_FINDINGS")));
    }
    Invocation done = Invocation.of(words);
    assertThat(done.exit()).as(done.err()).isLessThan(2);
  }

  private static String mode(Path path) throws IOException {
    return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
  }

  private Path openToAll(Path folder) throws IOException {
    return Files.setPosixFilePermissions(
        Files.createDirectories(folder), PosixFilePermissions.fromString("rwxr-xr-x"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"run", "review", "checkpoint"})
  void aNewOneIsItsOwnersAloneEvenWithTheJournalElsewhere(String command) throws IOException {
    muster(command, "--journal", "jdbc:sqlite:" + sandbox.state().resolveSibling("journal.db"));
    assertThat(mode(sandbox.state())).isEqualTo("rwx------");
  }

  @ParameterizedTest
  @ValueSource(strings = {"runs", "review", "checkpoints", "radar", "clean"})
  void anExistingOneIsClosed(String command) throws IOException {
    openToAll(sandbox.state().resolve("worktrees"));
    openToAll(sandbox.state());
    muster(command);
    assertThat(mode(sandbox.state())).isEqualTo("rwx------");
  }

  @Test
  void inAFolderThatServesOtherEndsOnlyOurPartsAreClosed() throws IOException {
    Path theirs = openToAll(sandbox.state().resolve("www"));
    openToAll(sandbox.state());
    muster("run");
    muster("review");
    assertThat(List.of(mode(sandbox.state()), mode(theirs))).containsOnly("rwxr-xr-x");
    try (Stream<Path> parts = Files.list(sandbox.state())) {
      assertThat(parts.filter(part -> !part.equals(theirs)))
          .hasSizeGreaterThan(4)
          .allSatisfy(part -> assertThat(mode(part)).as("%s", part).endsWith("------"));
    }
  }
}
