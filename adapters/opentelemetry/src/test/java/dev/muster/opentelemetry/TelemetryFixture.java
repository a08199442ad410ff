package dev.muster.opentelemetry;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.agent.spi.Agent;
import dev.muster.core.journal.spi.Journal;
import dev.muster.core.session.domain.SessionEvent;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.ToolKind;
import dev.muster.core.turn.domain.Usage;
import dev.muster.fakes.Script;
import dev.muster.fakes.ScriptedAgent;
import dev.muster.orchestration.Muster;
import dev.muster.orchestration.MusterEvent;
import dev.muster.orchestration.team.domain.Member;
import dev.muster.orchestration.team.domain.Team;
import dev.muster.review.ReviewOptions;
import dev.muster.review.Reviewer;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Real git and threads, and a scripted agent. Every text in it has the word "private". */
abstract class TelemetryFixture {
  static final Team TEAM = Team.builder("Crew").worker(Member.of("ann", "private role")).build();
  static final String RUN = "invoke_workflow Crew";
  static final Script SPENDS =
      Script.empty().emit(new AgentEvent.Used(Usage.of(100, 20).withCost(new BigDecimal("0.25"))));
  static final ToolCall CALL =
      ToolCall.of("call-1", ToolKind.EXECUTE, "cat private.txt").withInput("{\"private\":1}");
  static final Script WORKS =
      SPENDS.tool(CALL, "private output").write("private.txt", "hi\n").say("A \"private\"\nanswer");

  final Recording recording = new Recording();
  final Journal journal = Journal.inMemory();
  final CompletableFuture<Void> atWork = new CompletableFuture<>();
  final Script hangs = SPENDS.emit(new AgentEvent.ToolStarted(CALL)).hang();
  private final List<Muster> hosts = new ArrayList<>();
  @TempDir Path temp;

  /** The worker and any chat play the script, and the orchestrator is content. */
  static Agent agent(Script work) {
    return ScriptedAgent.answering(
        request ->
            !request.name().equals("orchestrator")
                ? work
                : Script.says(
                    request.prompt().text().startsWith("Judge ")
                        ? "[[GROUP_REFLECT_COMPLETE]]"
                        : "@worker:ann\nA private task.\n@end"));
  }

  static Muster.Builder project(Path temp, Agent agent) {
    return Muster.builder()
        .project(temp.resolve("private"))
        .state(temp.resolve("state"))
        .agent(agent);
  }

  @BeforeEach
  void createTheRepository() throws IOException {
    Files.createDirectory(temp.resolve("private"));
    git("init", "--quiet", "--initial-branch=main");
    git("-c", "user.name=A", "-c", "user.email=a@localhost", "commit", "--allow-empty", "-qm", "A");
  }

  private void git(String... arguments) throws IOException {
    ProcessBuilder git =
        new ProcessBuilder(Stream.concat(Stream.of("git"), Stream.of(arguments)).toList());
    git.environment().keySet().removeIf(name -> name.startsWith("GIT_"));
    git.environment().putAll(Map.of("GIT_CONFIG_GLOBAL", "/dev/null", "GIT_CONFIG_NOSYSTEM", "1"));
    assertThat(git.directory(temp.resolve("private").toFile()).start().onExit().join().exitValue())
        .isZero();
  }

  Muster.Builder builder(Script work) {
    return project(temp, agent(work)).sharedJournal(journal).noRadar().noCheckpoints();
  }

  Muster observed(Muster.Builder builder) {
    return observed(builder, Telemetry.builder(recording.sdk));
  }

  Muster observed(Muster.Builder builder, Telemetry.Builder telemetry) {
    Muster muster = builder.build();
    hosts.add(muster);
    telemetry.build().observe(muster);
    muster.subscribe(
        Runnable::run,
        event -> {
          if (event instanceof MusterEvent.FromSession from
              && from.event() instanceof SessionEvent.ToolStarted) {
            atWork.complete(null);
          }
        });
    return muster;
  }

  static ReviewOptions panel(Script script) {
    return ReviewOptions.builder()
        .reviewer(Reviewer.of("security", ScriptedAgent.of(script)))
        .build();
  }

  @AfterEach
  void noSpanIsLeftOpen() {
    hosts.forEach(Muster::close);
    assertThat(recording.open).hasValue(0);
  }
}
