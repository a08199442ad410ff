package dev.muster.examples.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.session.domain.SessionEvent;
import dev.muster.fakes.Script;
import dev.muster.fakes.ScriptedAgent;
import dev.muster.orchestration.Muster;
import dev.muster.orchestration.Run;
import dev.muster.orchestration.RunLog;
import dev.muster.orchestration.RunOptions;
import dev.muster.orchestration.gate.spi.Gate;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.team.domain.Member;
import dev.muster.orchestration.team.domain.Team;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The code and the order of events in docs/events.md. Every agent here is scripted. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class EventsPageTest {
  private static final Team TEAM =
      Team.builder("Greeters").worker(Member.of("writer", "You write.")).build();

  private final CompletableFuture<Void> writerMayBegin = new CompletableFuture<>();
  private Muster muster;

  private static final class View {
    final List<String> shown = new CopyOnWriteArrayList<>();
    final CompletableFuture<String> finished = new CompletableFuture<>();

    void append(String member, String text) {
      shown.add(member + ": " + text);
    }

    void warn(String notice) {
      shown.add("notice: " + notice);
    }

    void finish(String outcome) {
      finished.complete(outcome);
    }
  }

  @BeforeEach
  void open(@TempDir Path temporary) throws IOException {
    SampleProject sandbox = SampleProject.in(temporary);
    muster = Muster.builder().project(sandbox.project()).state(sandbox.state()).build();
  }

  @AfterEach
  void close() {
    writerMayBegin.complete(null);
    muster.close();
  }

  private Run start() {
    Script work =
        Script.empty().run(folder -> writerMayBegin.join()).say("Written.").write("a.txt", "a\n");
    RunOptions options =
        RunOptions.builder()
            .agent(
                "orchestrator",
                ScriptedAgent.of(
                    Script.says("@worker:writer\nWrite a.txt."),
                    Script.says("[[GROUP_REFLECT_COMPLETE]]")))
            .agent("writer", ScriptedAgent.of(work))
            .copy("missing.env")
            .setup("git --version")
            .gate(Gate.command("git status"))
            .build();
    return muster.start(TEAM, "Greet", options);
  }

  @Test
  void aListenerShowsTextNoticesAndTheOutcome() {
    View view = new View();
    Executor uiExecutor = Runnable::run;
    Run run = start();

    Consumer<RunEvent> listener =
        event -> {
          if (event instanceof RunEvent.MemberActivity activity
              && activity.event() instanceof SessionEvent.TextStreamed piece) {
            view.append(activity.member(), piece.text());
          } else if (event instanceof RunEvent.Noticed noticed) {
            view.warn(noticed.notice());
          } else if (event instanceof RunEvent.RunEnded ended) {
            view.finish(ended.outcome().label());
          }
        };
    run.subscribe(uiExecutor, listener);
    writerMayBegin.complete(null);

    assertThat(view.finished.join()).isEqualTo("completed");
    assertThat(view.shown)
        .contains("writer: Written.")
        .anyMatch(line -> line.startsWith("notice: ") && line.contains("missing.env"));
  }

  @Test
  void aLateListenerGetsTheRunsOwnEventsAndNoEarlierActivity() {
    writerMayBegin.complete(null);
    Run run = start();
    run.await();
    List<RunEvent> heard = new CopyOnWriteArrayList<>();
    CompletableFuture<Void> ended = new CompletableFuture<>();

    run.subscribe(
        Runnable::run,
        event -> {
          heard.add(event);
          if (event instanceof RunEvent.RunEnded) {
            ended.complete(null);
          }
        });
    ended.join();

    assertThat(heard).first().isInstanceOf(RunEvent.RunStarted.class);
    assertThat(heard).noneMatch(RunEvent.MemberActivity.class::isInstance);
  }

  @Test
  void aCursorLeadsThroughTheWholeRunInTheOrderThatThePageGives() {
    writerMayBegin.complete(null);
    String runId = start().await().run();
    List<RunEvent> seen = new ArrayList<>();

    RunLog log = muster.log(runId).orElseThrow();
    String cursor = RunLog.START;
    boolean ended = false;
    while (!ended) {
      for (RunLog.Entry entry : log.follow(cursor).join()) {
        seen.add(entry.event());
        cursor = entry.cursor();
        ended |= entry.event() instanceof RunEvent.RunEnded;
      }
    }

    assertThat(seen)
        .map(event -> event instanceof RunEvent.MemberActivity of ? of.event() : (Object) event)
        .map(event -> event.getClass().getSimpleName())
        .containsSubsequence(
            "RunStarted",
            "WorkspaceReady",
            "SetupStarted",
            "SetupEnded",
            "GateStarted",
            "GateEnded",
            "IterationStarted",
            "PlanRead",
            "MemberTurnRequested",
            "TurnStarted",
            "TextStreamed",
            "ToolStarted",
            "ToolEnded",
            "TurnEnded",
            "MemberTurnEnded",
            "WorkSaved",
            "GateStarted",
            "GateEnded",
            "WorkInspected",
            "GateStarted",
            "GateEnded",
            "EvidenceGathered",
            "Judged",
            "IterationEnded",
            "RunEnded");
  }
}
