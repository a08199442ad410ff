package dev.muster.examples.command;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.muster.core.journal.spi.Journal;
import dev.muster.fakes.Script;
import dev.muster.fakes.ScriptedAgent;
import dev.muster.jdbc.JdbcJournal;
import dev.muster.orchestration.Muster;
import dev.muster.orchestration.Run;
import dev.muster.orchestration.team.domain.Member;
import dev.muster.orchestration.team.domain.Team;
import dev.muster.orchestration.team.domain.Teams;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code resume}, {@code report} and {@code runs} on journals that are sound, and that are not. */
class StoredRunsTest {
  private static final String SECRET = "the password is hunter2";

  private Sandbox sandbox;
  private Path journal;

  @BeforeEach
  void makeRepository(@TempDir Path temporary) throws IOException {
    sandbox = Sandbox.in(temporary);
    journal = sandbox.state().resolve("journal.db");
  }

  @Test
  void aRunWhoseJournalFailedSaysHowToResumeItAndThenGivesItsResultAgain() throws Exception {
    paused(Teams.implementAndChallenge(), "Make the tables");
    sql(
        "CREATE TRIGGER fault BEFORE INSERT ON events WHEN CAST(new.type AS TEXT) = 'Judged'"
            + " BEGIN SELECT json('not JSON'); END");
    String agent = AcpTeammate.commandLine();

    Invocation failed = muster("run", "--json", "--agent", agent, "Answer").ended("failed");

    String id = failed.field("run");
    assertThat(failed.json().required("resumable").booleanValue()).isTrue();
    assertThat(failed.err())
        .containsSubsequence(
            "could not be written",
            "it can be resumed:",
            "  muster resume " + id + " -C ",
            "--agent")
        .doesNotContain("muster clean");

    sql("DROP TRIGGER fault");
    Invocation resumed = muster("resume", id, "--json", "--agent", agent).ended("completed");
    assertThat(resumed.turns()).hasSize(4).allMatch(turn -> turn.endsWith("completed"));
    assertThat(resumed.json().required("resumable").booleanValue()).isFalse();

    Invocation again = muster("resume", id, "--json", "--agent", "git").ended("completed");
    assertThat(again.json()).isEqualTo(resumed.json());
    assertThat(again.err()).contains("had already ended").doesNotContain("says:", "resumed in");
  }

  @Test
  void aRunThatFailedForAnotherReasonIsOver() throws IOException {
    Invocation failed =
        muster("run", "--json", "--agent", "git", "--setup", "false", "Answer").ended("failed");

    assertThat(failed.json().required("resumable").booleanValue()).isFalse();
    assertThat(failed.err()).doesNotContain("resume");
  }

  @Test
  void anotherRosterOrPolicyIsRefused() throws IOException {
    Team pair =
        Team.builder("pair")
            .orchestrator(Member.of("lead", "Lead."))
            .worker(Member.of("hand", "Work."))
            .build();
    String id = paused(pair, "Answer");

    assertRefused(
        "different roster", "resume", id, "--agent", "git", "--team", "implement-and-challenge");
    assertRefused("unknown member 'implementer'", "resume", id, "--agent", "implementer=git");
    assertRefused("'lead' has no agent", "resume", id);
    assertRefused(
        "the policy 'workspace'", "resume", id, "--agent", "git", "--permissions", "read-only");
    assertRefused("there is no run 'other'", "resume", "other", "--agent", "git");
    assertRefused("unknown member 'nobody'", "report", id, "nobody");
  }

  @ParameterizedTest
  @CsvSource({
    "PRAGMA user_version = 2, newer Muster",
    "PRAGMA application_id = 7, not a Muster journal"
  })
  void aNewerOrForeignFileIsRefused(String change, String cause) throws Exception {
    String id = paused(Teams.implementAndChallenge(), "Answer");
    sql(change);

    assertRefused(cause, "resume", id, "--agent", "git");
    assertRefused(cause, "report", id);
    assertRefused(cause, "runs");
  }

  @ParameterizedTest
  @CsvSource({
    "RunResumed, 99, upgrade Muster",
    "Teleported, 1, is not an event",
    "WorkSaved, 1, is damaged"
  })
  void anUnreadableEventCostsOnlyItsOwnRun(String type, int version, String cause)
      throws IOException {
    String good = paused(Teams.implementAndChallenge(), "Good");
    String bad = paused(Teams.implementAndChallenge(), "Bad");
    try (Journal stored = JdbcJournal.sqlite(journal)) {
      Journal.Head head = stored.streams("run/" + bad, Long.MAX_VALUE, 1).join().get(0);
      Journal.Event event = new Journal.Event(type, version, Instant.EPOCH, "{}");
      stored
          .append(List.of(Journal.Append.to(head.stream(), head.position(), List.of(event))))
          .join();
    }

    assertRefused(cause, "resume", bad, "--agent", "git");
    assertRefused(cause, "report", bad);
    assertThat(readable(muster("runs", "--json"))).containsExactly(good);
    assertThat(muster("report", good, "--json").field("state")).isEqualTo("paused");
  }

  @Test
  void aCutOffFileStillGivesTheRunsBeforeTheCut() throws IOException {
    // A whole run, so that the events outgrow their first page, which moves them, before the cut.
    String older =
        muster("run", "--json", "--agent", AcpTeammate.commandLine(), "Older").field("run");
    String good = paused(Teams.implementAndChallenge(), "Good");
    String bad = paused(Teams.implementAndChallenge(), "Bad ".repeat(10_000));
    byte[] whole = Files.readAllBytes(journal);
    byte[] cut =
        Arrays.copyOf(whole, new String(whole, ISO_8859_1).lastIndexOf("Bad Bad ") - 10_000);
    Files.write(journal, cut);

    assertRefused("cut off", "resume", bad, "--agent", "git");
    assertRefused("cut off", "resume", good, "--agent", "git");
    assertRefused("cut off", "report", bad);
    assertRefused("cut off", "run", "--agent", "git", "Answer");
    Invocation runs = muster("runs", "--json");
    assertThat(readable(runs)).containsExactly(good, older);
    assertThat(runs.json().at("/runs/0/problem").asText()).contains(bad, "cut off");
    assertThat(runs.field("problem")).contains("cut off");
    assertThat(runs.err()).contains("cut off").hasLineCount(1);
    assertThat(muster("report", good, "--json").field("state")).isEqualTo("paused");
    assertThat(journal).hasBinaryContent(cut);
  }

  @Test
  void aReportLeavesTextOutUnlessAskedAndCanBeTheNextRunsGoal() throws IOException {
    String agent = AcpTeammate.commandLine();
    String id = muster("run", "--json", "--agent", agent, SECRET).ended("completed").field("run");

    Invocation report = muster("report", id, "--json");
    assertThat(report.field("state")).isEqualTo("completed");
    assertThat(report.json().path("sessions")).hasSize(3);
    assertThat(report.out()).doesNotContain(SECRET, "Voilà");
    assertThat(new ObjectMapper().readTree(muster("report", id).out()).path("lastEvents"))
        .isEqualTo(report.json().path("lastEvents"));

    Invocation one = muster("report", id, "implementer", "--include-text", "--json");
    assertThat(one.json().path("sessions"))
        .extracting(session -> session.path("name").asText())
        .containsExactly("implementer");
    assertThat(one.out()).contains("Voilà");

    String goal = muster("report", id, "--as-goal").out();
    assertThat(muster("report", id, "--as-goal", "--json").field("goal"))
        .contains(id, "went wrong");
    Invocation.of(
            goal,
            new CompletableFuture<>(),
            sandbox.arguments("run", "--json", "--agent", agent, "-"))
        .ended("completed");
    assertThat(muster("runs", "--json").json().at("/runs/0/goal").asText())
        .isEqualToIgnoringNewLines(goal);
  }

  /** Leaves an unfinished run in the journal. */
  private String paused(Team team, String goal) {
    try (Muster muster =
        Muster.builder()
            .project(sandbox.project())
            .state(sandbox.state())
            .agent(ScriptedAgent.answering(request -> Script.says("Hm.")))
            .journal(JdbcJournal.sqlite(journal))
            .build()) {
      Run run = muster.start(team, goal);
      assertThat(run.pause().join()).isTrue();
      return run.id();
    }
  }

  private static List<String> readable(Invocation runs) throws IOException {
    assertThat(runs.exit()).isZero();
    return runs.json()
        .path("runs")
        .valueStream()
        .filter(run -> run.required("problem").isNull())
        .map(run -> run.path("run"))
        .map(JsonNode::asText)
        .toList();
  }

  private void sql(String statement) throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + journal.toUri());
        Statement sql = connection.createStatement()) {
      sql.execute(statement);
    }
  }

  private Invocation muster(String command, String... arguments) {
    return Invocation.of(sandbox.arguments(command, arguments));
  }

  private void assertRefused(String cause, String command, String... arguments) throws IOException {
    byte[] before = Files.readAllBytes(journal);
    muster(command, arguments).refused(cause);
    assertThat(journal).hasBinaryContent(before);
  }
}
