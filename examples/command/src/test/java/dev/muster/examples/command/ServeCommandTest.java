package dev.muster.examples.command;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.fakes.Script;
import dev.muster.fakes.ScriptedAgent;
import dev.muster.jdbc.JdbcJournal;
import dev.muster.orchestration.Muster;
import dev.muster.orchestration.preset.Presets;
import dev.muster.orchestration.team.domain.Member;
import dev.muster.orchestration.team.domain.Team;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ServeCommandTest {
  private final CompletableFuture<Void> stop = new CompletableFuture<>();
  private Sandbox sandbox;
  private ServedApi api;

  @BeforeEach
  void makeProject(@TempDir Path temporary) throws IOException {
    sandbox = Sandbox.in(temporary);
  }

  @AfterEach
  void stopsWhenAskedTo() {
    stop.complete(null);
    if (api != null) {
      assertThat(api.exit()).isZero();
    }
  }

  @Test
  void withNoAgentItWatchesWorktreesWhoeverMadeThem() throws Exception {
    serve();
    sandbox.git("worktree", "add", "--quiet", "../other");
    Files.writeString(sandbox.project().resolve("README"), "Mine.\n");
    Files.writeString(sandbox.project().resolveSibling("other").resolve("README"), "Theirs.\n");

    JsonNode collision = api.get("/collisions").at("/collisions/0");

    assertThat(api.page.toString()).matches("http://127\\.0\\.0\\.1:\\d+/#token=[\\w-]{43}");
    assertThat(api.project.path("canStart").booleanValue()).isFalse();
    assertThat(
            Stream.of("sessionA", "sessionB", "severity")
                .map(name -> collision.path(name).asText()))
        .containsExactly("Ann's project", "other", "hot");
    Invocation.of(sandbox.arguments("serve", "--port", String.valueOf(api.page.getPort())))
        .refused("port " + api.page.getPort() + " is in use");
  }

  @Test
  void withNoAgentItTakesACheckToTryMergesWith() throws Exception {
    serve("--verify", "true");
    sandbox.git("worktree", "add", "--quiet", "../other");
    Files.writeString(sandbox.project().resolve("mine.txt"), "Mine.\n");
    Files.writeString(sandbox.project().resolveSibling("other").resolve("theirs.txt"), "Theirs.\n");

    assertThat(api.project.path("canStart").booleanValue()).isFalse();
    assertThat(api.get("/collisions").at("/unknown/0/sessions"))
        .as("a pair whose merge is still to be tried")
        .hasSize(2);
  }

  @Test
  void aRunThatAClientStartsHasTheCommandsAgentAndEndsWithTheServer() throws Exception {
    String agent = AcpTeammate.commandLine(AcpTeammate.Quirk.HANGS);
    // Only another team has this member.
    serve("--agent", agent, "--agent", "correctness=" + agent, "--model", "correctness=small");

    readUntil(api.start("implement-and-challenge"), "run.plan_read");
    stop.complete(null);
    assertThat(api.exit()).isZero();

    assertThat(
            Invocation.of(sandbox.arguments("runs", "--json"))
                .json()
                .at("/runs/0/outcome")
                .asText())
        .isEqualTo("cancelled");
  }

  @Test
  void aRunThatAClientStartsHasTheCommandsTeamsChecksAndBudget() throws Exception {
    Path teams = sandbox.project().resolveSibling("mine.json");
    Presets.of(sandbox.project())
        .withUserFile(teams)
        .save(
            Team.builder("Mine")
                .mode(Team.Mode.REFLECT)
                .worker(Member.of("implementer", ""))
                .build());
    Path checked = teams.resolveSibling("checked");
    serve(
        "--agent",
        AcpTeammate.commandLine(AcpTeammate.Quirk.SPENDS),
        "--user-file",
        teams.toString(),
        "--setup",
        "echo ready > note",
        "--verify",
        "cp note \"" + checked + "\"",
        "--max-tokens",
        "50");

    String run = api.start("Mine");
    readUntil(run, "run.run_ended");

    assertThat(api.get(run).path("outcome").asText()).isEqualTo("budget_exhausted");
    assertThat(checked).hasContent("ready");
  }

  @Test
  void aTeamOfReviewersReviewsFromTheBase() throws Exception {
    sandbox.git("branch", "develop");
    serve("--agent", AcpTeammate.commandLine(AcpTeammate.Quirk.NO_PLAN), "--base", "develop");

    String run = api.start("pr-review-squad");
    readUntil(run, "run.run_ended");

    assertThat(api.get(run + "/reviews").at("/reviews/0/base/name").asText()).isEqualTo("develop");
  }

  @Test
  void aFindingThatAClientDismissesNoLongerStopsALaterRun() throws Exception {
    String reviewer =
        AcpReviewer.named("picky", "0 end_turn HIGH|answer.txt:1|A magic number|Name it|style");
    serve("--agent", AcpTeammate.commandLine(), "--reviewer", reviewer);
    Map<String, ?> once =
        Map.of("team", "implement-and-challenge", "goal", "Answer", "maxIterations", 1);
    String first = "/runs/" + api.post("/runs", once).path("id").asText();
    readUntil(first, "run.run_ended");
    assertThat(api.get(first).path("verdict").asText()).isEqualTo("changes_requested");

    api.post(
        first + "/dismissals",
        Map.of("findings", api.get(first + "/reviews").findValuesAsText("fingerprint")));
    String second = "/runs/" + api.post("/runs", once).path("id").asText();
    readUntil(second, "run.run_ended");

    assertThat(api.get(second).path("outcome").asText()).isEqualTo("completed");
    assertThat(sandbox.state().resolve("dismissed.json")).content().contains("A magic number");
  }

  @ParameterizedTest
  @CsvSource({
    "--port, 70000, the port is 70000",
    "--permissions, all, unknown policy 'all'",
    "--agent, nobody=x, unknown member 'nobody'",
    "--agent, /no/such/agent, /no/such/agent",
    "--agent, correctness=, is empty",
    "--model, nobody=x, unknown member 'nobody'",
    "--model, small, has no agent",
    "--base, nowhere, nowhere",
    "--setup, true, has no agent",
    "--max-tokens, 5, has no agent",
    "--max-tokens, 0, token",
    "--verify, '', empty",
    "--user-file, '', --user-file is empty"
  })
  void badOptionsAreRefusedBeforeItServes(String option, String value, String cause) {
    Invocation.of("", completedFuture(null), sandbox.arguments("serve", option, value))
        .refused(cause);
  }

  private void serve(String... options) throws IOException {
    api = new ServedApi(stop, sandbox.arguments("serve", options));
  }

  private void readUntil(String run, String event) throws IOException {
    Iterator<String> lines = api.follow(run + "/events");
    assertThat(Stream.generate(lines::next).anyMatch(line -> line.contains(event))).isTrue();
  }

  @Test
  void theWorktreesOfEndedRunsAreNotOnTheRadar() throws Exception {
    try (Muster muster =
        Muster.builder()
            .project(sandbox.project())
            .state(sandbox.state())
            .journal(JdbcJournal.sqlite(sandbox.state().resolve("journal.db")))
            .agent(
                ScriptedAgent.answering(
                    request ->
                        Script.empty().write("README", request.prompt().text()).say("Done.")))
            .build()) {
      Team team =
          Team.builder("Solo").mode(Team.Mode.BROADCAST).worker(Member.of("writer", "")).build();
      for (String goal : List.of("One", "Two")) {
        assertThat(muster.start(team, goal).await().changed()).isTrue();
      }
    }
    serve();
    for (JsonNode report :
        List.of(
            api.get("/collisions"), Invocation.of(sandbox.arguments("radar", "--json")).json())) {
      assertThat(report.required("collisions")).isEmpty();
      assertThat(report.required("unknown")).isEmpty();
    }
  }
}
