package dev.muster.examples.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RadarCommandTest {
  private Sandbox sandbox;
  private Path alice;
  private Path bob;

  @BeforeEach
  void addWorktrees(@TempDir Path temporary) throws IOException {
    sandbox = Sandbox.in(temporary);
    alice = sandbox.project().resolveSibling("alice");
    bob = sandbox.project().resolveSibling("bob");
    sandbox.git("worktree", "add", "-q", alice.toString());
    sandbox.git("worktree", "add", "-q", bob.toString());
    Files.writeString(alice.resolve("README"), "Alice's.\n");
  }

  @Test
  void aHotCollisionExitsWithOneAndStoresNothing() throws IOException {
    Files.writeString(bob.resolve("README"), "Bob's.\n");
    Invocation json = radar("--json");
    Instant seen = Instant.parse(json.json().at("/collisions/0/firstSeenAt").asText());
    assertThat(json.json().at("/worktrees/1/path").asText()).isEqualTo(alice.toString());
    assertThat(json.json().at("/worktrees/1/branch").asText()).isEqualTo("alice");
    assertThat(((ObjectNode) json.json()).<ObjectNode>without("worktrees"))
        .isEqualTo(
            new ObjectMapper()
                .readTree(
                    """
                    {"collisions": [{"sessionA": "alice", "sessionB": "bob", "severity": "hot",
                       "confirmed": true, "firstSeenAt": "SEEN", "updatedAt": "SEEN", "files": [
                       {"path": "README", "severity": "hot", "kind": "content", "ranges": [{"start": 1, "end": 1}]}]}],
                     "againstBase": [], "unknown": [], "landingOrder": ["Ann's project", "alice", "bob"],
                     "sessions": ["Ann's project", "alice", "bob"]}
                    """
                        .replace("SEEN", seen.toString())));
    assertThat(json.exit()).isEqualTo(1);
    assertThat(radar().out().lines())
        .containsExactly(
            "hot      alice and bob",
            "           README:1 (hot, content)",
            "3 worktrees: 1 hot, 0 soft, 0 against the base, 0 unknown.",
            "Landing order: Ann's project, alice, bob");
    assertThat(sandbox.state()).doesNotExist();
  }

  @Test
  void softCollisionsAndClashesWithTheBaseExitWithZero() throws IOException {
    assertThat(radar().out()).isEqualToIgnoringNewLines("3 worktrees: no collisions.");
    Files.writeString(bob.resolve("README"), "Alice's.\n");
    Files.writeString(sandbox.project().resolve("README"), "Ann's.\n");
    sandbox.git("-c", "user.name=Ann", "-c", "user.email=ann@localhost", "commit", "-qam", "Mine");
    Invocation radar = radar("--json");
    assertThat(radar.json().at("/collisions/0/severity").asText()).isEqualTo("soft");
    assertThat(radar.json().at("/againstBase/0").toString())
        .startsWith("{\"session\":\"alice\",\"files\":[\"README\"],");
    assertThat(radar.json().at("/againstBase/0/overlaps/0/ranges"))
        .hasToString("[{\"start\":1,\"end\":1}]");
    assertThat(radar.exit()).isZero();
    assertThat(radar("--json", "--base", "alice").json().at("/collisions/0/sessionA").asText())
        .isEqualTo("Ann's project");
  }

  @Test
  void aDeletedWorktreeIsPassedOver() throws IOException {
    Files.move(bob, bob.resolveSibling("elsewhere"));
    Invocation radar = radar();
    assertThat(radar.out()).isEqualToIgnoringNewLines("2 worktrees: no collisions.");
    assertThat(radar.exit()).isZero();
  }

  @Test
  void whatIsUnknownIsNoVerdict() throws IOException {
    Files.delete(bob.resolve(".git"));
    Invocation radar = radar("--json");
    assertThat(radar.json().at("/unknown/1/sessions").toString()).isEqualTo("[\"alice\",\"bob\"]");
    assertThat(radar.json().at("/unknown/1/reason").asText()).startsWith("bob: ");
    assertThat(radar.exit()).isEqualTo(3);
    assertThat(radar().out()).contains("2 unknown").doesNotContain("no collisions");
  }

  @Test
  void aFileNameCannotSteerTheTerminal() throws IOException {
    Files.writeString(alice.resolve("\u001b[2J"), "a");
    Files.writeString(bob.resolve("\u001b[2J"), "b");
    assertThat(radar().out()).contains("\\u001b[2J").doesNotContain("\u001b");
  }

  @Test
  void badInputIsRefusedInOneLine() {
    radar("--base", "nowhere").refused("the base 'nowhere' is no branch");
    radar("--watch", "--base", "nowhere").refused("the base 'nowhere' is no branch");
    Invocation.of(List.of("radar", "-C", alice.getParent().toString()))
        .refused("is not a git repository");
    assertThat(sandbox.state()).doesNotExist();
  }

  @ParameterizedTest
  @CsvSource({
    ",git was not found on PATH",
    "2.38.5,'needs git 2.39 or newer, and found git version 2.38.5'"
  })
  void gitThatIsMissingOrTooOldIsNamed(String version, String cause, @TempDir Path programs)
      throws Exception {
    if (version != null) {
      Path git =
          Files.writeString(
              programs.resolve("git"), "#!/bin/sh\necho git version " + version + "\n");
      assertThat(git.toFile().setExecutable(true)).isTrue();
    }
    List<String> words =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                MusterCommand.class.getName()));
    words.addAll(sandbox.arguments("radar", "--json"));
    ProcessBuilder builder = new ProcessBuilder(words);
    builder.environment().clear();
    builder.environment().put("PATH", programs.toString());
    Process process = builder.start();
    String out = new String(process.getInputStream().readAllBytes(), UTF_8);
    String err = new String(process.getErrorStream().readAllBytes(), UTF_8);
    new Invocation(process.waitFor(), out, err).refused(cause);
  }

  @Test
  void watchingPrintsEachChangeUntilItIsStopped() throws Exception {
    BlockingQueue<String> lines = new LinkedBlockingQueue<>();
    PrintWriter out =
        new PrintWriter(new StringWriter()) {
          @Override
          public void println(String line) {
            lines.add(line);
          }
        };
    CompletableFuture<Void> stop = new CompletableFuture<>();
    Terminal terminal =
        new Terminal(
            InputStream.nullInputStream(),
            out,
            new PrintWriter(new StringWriter()),
            false,
            false,
            stop);
    CompletableFuture<Integer> exit =
        CompletableFuture.supplyAsync(
            () ->
                MusterCommand.execute(
                    terminal,
                    sandbox.arguments("radar", "--watch", "--json").toArray(String[]::new)));
    try {
      assertThat(lines.poll(1, TimeUnit.MINUTES)).contains("\"collisions\":[]");
      Files.writeString(bob.resolve("README"), "Bob's.\n");
      assertThat(lines.poll(1, TimeUnit.MINUTES)).contains("\"severity\":\"hot\"");
      assertThat(radar().exit()).as("a single look beside it").isEqualTo(1);
      radar("--watch").refused("another radar");
    } finally {
      stop.complete(null);
    }
    assertThat(exit.get(1, TimeUnit.MINUTES)).isZero();
    assertThat(sandbox.state().resolve("radar")).isEmptyDirectory();
  }

  private Invocation radar(String... options) {
    return Invocation.of(sandbox.arguments("radar", options));
  }
}
