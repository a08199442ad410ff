package dev.muster.orchestration;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.session.SessionReport;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.ToolKind;
import dev.muster.fakes.Script;
import dev.muster.orchestration.gate.domain.CheckResult;
import dev.muster.orchestration.run.domain.RunOutcome;
import dev.muster.orchestration.run.domain.RunResult;
import java.io.IOException;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RunReportTest extends VirtualRuns {
  private Run stuckRun() {
    scripted
        .says(ScriptedTeam.PLAN, ScriptedTeam.BOTH + "\n@worker:SECRET\nSECRET")
        .plays("implementer", Script.says("SECRET").fail("SECRET"), Script.says("SECRET"))
        .plays(
            "challenger",
            Script.empty()
                .emit(new AgentEvent.ToolStarted(ToolCall.of("SECRET", ToolKind.EXECUTE, "SECRET")))
                .hang());
    options
        .model("challenger", "large")
        .gate(
            gate(
                n ->
                    completedFuture(
                        (n == 0 ? CheckResult.fail("SECRET") : CheckResult.pass())
                            .withOutput("SECRET"))));
    Run run = start(TEAM, "SECRET");
    time.advance(Duration.ofSeconds(5));
    return run;
  }

  @Test
  void aReportShowsWhereEachMemberStandsAndNoText() throws IOException {
    Run run = stuckRun();
    RunReport report = muster().report(run.id(), false);
    assertThat(report.sessions())
        .extracting(SessionReport::name, SessionReport::state)
        .containsExactly(
            tuple("orchestrator", "idle"),
            tuple("implementer", "idle"),
            tuple("challenger", "running"));
    assertThat(report.toGoal() + report).doesNotContain("SECRET");
    JsonNode json =
        new ObjectMapper().readTree(muster().report(run.id(), "Challenger", false).toJson());
    assertThat(
            Stream.of(
                    "/state",
                    "/sessions/0/tier",
                    "/sessions/0/model",
                    "/sessions/0/openTools/0/kind",
                    "/sessions/0/messageCount",
                    "/lastEvents/0/at",
                    "/sessions/1")
                .map(path -> json.at(path).asText()))
        .containsExactly("unfinished", "TOOL", "large", "EXECUTE", "2", "2030-01-01T00:00:00Z", "");
    assertThat(muster().report(run.id(), true).toJson()).contains("SECRET");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> muster().report(run.id(), "nobody", false))
        .withMessageContaining("unknown member");
  }

  @Test
  void aReportCanBeTheGoalOfAnotherRun() {
    scripted.says("implementer", "x".repeat(500_000));
    RunResult first = run();
    String goal = muster().report(first.run(), true).toGoal();
    assertEnded(finish(start(TEAM, goal)), RunOutcome.COMPLETED, 1);
    assertThat(scripted.prompt("implementer", 2)).contains("diagnostic report", first.run());
  }
}
