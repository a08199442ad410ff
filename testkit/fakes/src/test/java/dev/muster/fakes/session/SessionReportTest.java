package dev.muster.fakes.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.session.SessionReport;
import dev.muster.core.session.domain.Watchdog;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.ToolKind;
import dev.muster.fakes.Script;
import dev.muster.fakes.VirtualScheduler;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class SessionReportTest extends SessionFixture {
  private void playSecrets() {
    ToolCall call =
        ToolCall.of("SECRET-id", ToolKind.EXECUTE, "curl SECRET")
            .withInput("SECRET")
            .withPaths(List.of("SECRET"));
    open(
        options -> options.model("small").instructions("SECRET"),
        Script.says("SECRET")
            .think("SECRET")
            .tool(call, "SECRET")
            .ask(call, Script.empty(), Script.empty()),
        Script.empty().emit(new AgentEvent.Failed("SECRET", true)),
        Script.empty().fail("bad key SECRET"),
        Script.empty().emit(new AgentEvent.ToolStarted(call)).hang());
    turn("SECRET");
    turn("SECRET");
    session.send("SECRET");
    time.advance(seconds(5));
  }

  @Test
  void aReportSaysWhereTheSessionStandsAndHoldsNoText() {
    playSecrets();
    SessionReport report = time.await(sessions.report(session.id(), false));
    assertThat(
            List.of(
                report.state(),
                report.tier(),
                report.model(),
                report.folder(),
                report.messageCount()))
        .containsExactly(
            "running",
            Optional.of(Watchdog.Tier.TOOL),
            Optional.of("small"),
            folder.toString(),
            9L);
    assertThat(report.openTools()).extracting(ToolCall::kind).containsExactly(ToolKind.EXECUTE);
    assertThat(report.versions())
        .containsKeys("journalFormat", "java", "os")
        .hasEntrySatisfying("muster", version -> assertThat(version).matches("\\d+\\.\\d+.*"));
    assertThat(report.lastEvents())
        .last()
        .extracting(SessionReport.Moment::type, SessionReport.Moment::at)
        .containsExactly("ToolStarted", time.now().minusSeconds(5));
    assertThat(report.toString()).doesNotContain("SECRET");
  }

  @Test
  void textIsThereWhenAskedForAndAnotherHostCanReadIt() {
    playSecrets();
    VirtualScheduler other = new VirtualScheduler();
    SessionReport report = other.await(host(other).report(session.id(), true));
    assertThat(report.tier()).contains(Watchdog.Tier.TOOL);
    assertThat(report.toString()).contains("bad key SECRET", "curl SECRET");
  }

  @Test
  void anUnknownSessionIsNamed() {
    assertThatThrownBy(() -> time.await(sessions.report("nobody~1", false)))
        .hasMessage("there is no session 'nobody~1'");
  }
}
