package dev.muster.examples.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The command on a real server, with scripted ACP agents as real processes. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class PostgresCommandsIT {
  private static ScratchServer server;
  private static String password;

  @TempDir Path temporary;
  private Sandbox sandbox;

  @BeforeAll
  static void startServer() throws IOException {
    server = ScratchServer.postgres();
    password = server.address().replaceFirst(".*password=", "");
  }

  @AfterAll
  static void stopServer() throws IOException {
    server.close();
  }

  @BeforeEach
  void makeProject() throws IOException {
    sandbox = Sandbox.in(temporary);
  }

  @Test
  void aRestartOfTheServerPausesARunAndItsJournalCanBeCopiedBothWays() throws Exception {
    String url = server.address() + "&currentSchema=first";
    Watched watched = new Watched(url);
    try {
      watched.runIntoAnOutage();
      muster("runs", "--journal", url).refused("the server is down");
      assertThat(watched.command.hasEnded()).isFalse();
    } finally {
      server.order("start");
    }
    Invocation run = watched.command.end().ended("completed");

    assertThat(run.turns())
        .containsExactly(
            "orchestrator completed",
            "implementer completed",
            "challenger completed",
            "orchestrator completed");
    assertThat(run.err()).contains("can be used again").doesNotContain(password);
    assertThat(sandbox.git("show", run.field("branch") + ":answer.txt")).isEqualTo("42");
    assertThat(sandbox.state().resolve("journal.db")).doesNotExist();
    String id = run.field("run");
    assertThat(muster("report", id, "--include-text", "--journal", url).out())
        .contains(id)
        .doesNotContain(password);

    String second = server.address() + "&currentSchema=second";
    assertThat(muster("runs", "--journal", second).out())
        .contains("No runs yet in jdbc:")
        .doesNotContain(password);
    assertThat(muster("copy-journal", "--from", url).exit()).isZero();
    assertThat(muster("copy-journal", "--to", second).out()).doesNotContain(password);
    assertThat(muster("runs", "--journal", second).out())
        .contains(id, "completed")
        .isEqualTo(muster("runs", "--journal", url).out());

    // Another project that shares the journal neither sees the run nor cleans it.
    Sandbox other = Sandbox.in(Files.createDirectory(temporary.resolve("other")));
    assertThat(Invocation.of(other.arguments("runs", "--journal", url)).out())
        .contains("No runs yet");
    assertThat(Invocation.of(other.arguments("clean", "--journal", url)).out())
        .contains("nothing to clean");
    assertThat(muster("clean", "--journal", url).out()).contains("removed");
  }

  @Test
  void aStopInAnOutageLeavesTheRunToBeResumedWithNoPasswordInTheHint() throws Exception {
    String url =
        server.address().replaceFirst("\\?.*", "").replace("//", "//muster:" + password + "@");
    Watched watched = new Watched(url);
    Invocation run;
    try {
      watched.runIntoAnOutage();
      watched.stop.complete(null);
      run = watched.command.end().ended("failed");
    } finally {
      server.order("start");
    }
    assertThat(run.json().path("resumable").asBoolean()).isTrue();
    assertThat(run.err()).contains("muster resume", "--journal", "/postgres?user=muster");
    assertThat(run.err() + run.out()).doesNotContain(password);

    // Its holder left while the server was down. This spares the wait for it to come back.
    try (Connection admin = DriverManager.getConnection(server.address());
        Statement sql = admin.createStatement()) {
      sql.execute(
          "UPDATE muster.holders SET server_start = pg_postmaster_start_time(), seen = 'epoch'");
    }
    List<String> resume =
        sandbox.arguments(
            "resume", run.field("run"), "--json", "--journal", url, "--agent", agent());
    Invocation.of(resume).ended("completed");
  }

  @Test
  void aWrongPasswordAndAMissingDatabaseAreNamedBeforeAnythingIsMade() {
    Invocation wrong =
        muster("run", "--agent", agent(), "--journal", server.address() + "hunter2", "Answer");
    wrong.refused("the password or the user name is wrong");
    assertThat(wrong.err()).doesNotContain(password, "hunter2");
    muster(
            "review",
            "--base",
            "HEAD",
            "--reviewer",
            "a=" + agent(),
            "--journal",
            server.address() + 2)
        .refused("the password or the user name is wrong");
    muster("radar", "--watch", "--journal", server.address() + 2).refused("the password");
    muster("serve", "--port", "0", "--journal", server.address() + 2).refused("the password");
    assertThat(sandbox.state()).doesNotExist();
    muster("runs", "--journal", server.address().replace("/postgres?", "/nowhere?"))
        .refused("the database does not exist");
  }

  @Test
  void thePasswordCanComeFromAFileOrTheEnvironmentAndChildrenDoNotGetIt() throws Exception {
    Path file = Files.writeString(temporary.resolve(".pgpass"), "127.0.0.1:*:*:muster:" + password);
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
    Path seen = temporary.resolve("seen");
    String tell = "printenv >> \"" + seen + "\"";
    Process runs = inAChild(temporary, Map.of(), "listed", "runs");
    Process run =
        inAChild(
            sandbox.project(),
            Map.of("PGPASSWORD", password, "DB_PASS", password, "KEPT", "yes"),
            "worked",
            "run",
            "--setup",
            tell,
            "--agent",
            "sh -c '" + tell + "'",
            "Go");

    assertThat(new String(runs.getInputStream().readAllBytes(), UTF_8)).startsWith("No runs");
    String said = new String(run.getInputStream().readAllBytes(), UTF_8);
    assertThat(seen).as(said).exists();
    List<String> variables = Files.readAllLines(seen);
    assertThat(variables.stream().filter("KEPT=yes"::equals)).as(said).hasSizeGreaterThan(1);
    assertThat(variables.stream().filter(line -> line.endsWith("=" + password))).isEmpty();
  }

  private Process inAChild(
      Path home, Map<String, String> environment, String schema, String command, String... rest)
      throws IOException {
    List<String> words = new ArrayList<>(AcpTeammate.java(MusterCommand.class));
    words.add(1, "-Duser.home=" + home);
    String url = server.address().replaceFirst("password=.*", "currentSchema=" + schema);
    words.addAll(sandbox.arguments(command, "--journal", url));
    words.addAll(List.of(rest));
    ProcessBuilder child = new ProcessBuilder(words).redirectErrorStream(true);
    child.environment().keySet().removeIf(name -> name.startsWith("PG"));
    child.environment().putAll(environment);
    return child.start();
  }

  private Invocation muster(String command, String... rest) {
    return Invocation.of(sandbox.arguments(command, rest));
  }

  private static String agent() {
    return AcpTeammate.commandLine();
  }

  /** A run on another thread, which cannot end before its check is let go. */
  private final class Watched {
    final CompletableFuture<Void> stop = new CompletableFuture<>();
    final BackgroundCommand command;
    private final Path gate = temporary.resolve("gate");

    Watched(String url) {
      // It also runs before any work, and must not wait then.
      String check =
          "[ -e answer.txt ] && while [ -d '%s' ] && [ ! -e '%s' ]; do sleep 0.05; done"
              .formatted(temporary, gate);
      command =
          new BackgroundCommand(
              stop,
              sandbox.arguments(
                  "run", "--json", "--journal", url, "--agent", agent(), "--verify", check, "Go"));
    }

    void runIntoAnOutage() throws IOException {
      command.awaitProgress("implementer is working");
      server.order("stop");
      Files.createFile(gate);
      command.awaitProgress("paused, and trying again");
    }
  }
}
