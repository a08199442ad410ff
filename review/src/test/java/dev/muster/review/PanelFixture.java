package dev.muster.review;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.ToolKind;
import dev.muster.fakes.Script;
import dev.muster.fakes.ScriptedAgent;
import dev.muster.fakes.VirtualScheduler;
import dev.muster.review.change.spi.DiffStore;
import dev.muster.review.finding.domain.ReviewReport;
import dev.muster.review.panel.domain.ReviewEvent;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A panel in virtual time, which must leave nothing behind. */
abstract class PanelFixture {
  static final String HIGH = "HIGH|src/app.py:6|The query is built from input|Bind it|security";
  static final String LOW = "LOW|src/app.py:15|Count is off by one|Drop the line|correctness";
  static final Script CLEAN = Script.says("NO_FINDINGS");

  @TempDir Path folder;
  @TempDir Path diffs;
  final VirtualScheduler time = new VirtualScheduler();
  final ReviewOptions.Builder options = ReviewOptions.builder();
  final List<ReviewEvent> events = new ArrayList<>();
  private final List<ScriptedAgent> agents = new ArrayList<>();
  ReviewPanel panel;

  @BeforeEach
  void open() {
    panel = ReviewPanel.builder().scheduler(time).executor(time).diffs(DiffStore.in(diffs)).build();
  }

  @AfterEach
  void nothingIsLeft() {
    time.runUntilIdle();
    assertThat(agents).allMatch(agent -> agent.openSessions() == 0);
    assertThat(time.pendingTimers()).isZero();
    assertThat(diffs).isEmptyDirectory();
    panel.close();
  }

  ScriptedAgent reviewer(String name, Script... turns) {
    return reviewer(name, ScriptedAgent.of(turns), builder -> builder);
  }

  ScriptedAgent reviewer(String name, ScriptedAgent agent, UnaryOperator<Reviewer.Builder> setUp) {
    agents.add(agent);
    options.reviewer(setUp.apply(Reviewer.builder(name, agent)).build());
    return agent;
  }

  Review start(String diff) {
    Review review = panel.start(Change.diff(folder, diff), options.build());
    review.subscribe(Runnable::run, events::add);
    return review;
  }

  ReviewReport review(String diff) {
    return start(diff).await();
  }

  static List<String> statuses(ReviewReport report) {
    return report.reviewers().stream()
        .map(result -> result.name() + " " + result.status().label())
        .toList();
  }

  /** So many different reads, a second apart. */
  static Script reads(int count) {
    Script script = Script.empty();
    for (int n = 0; n < count; n++) {
      script =
          script
              .tool(ToolCall.of("c" + n, ToolKind.READ, "read " + n), "text " + n)
              .pause(Duration.ofSeconds(1));
    }
    return script;
  }

  static String prompt(ScriptedAgent agent, int index) {
    return agent.requests().get(index).prompt().text();
  }
}
