package dev.muster.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.harness.PatchedEngine.Patch;
import java.lang.reflect.InvocationTargetException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.io.TempDir;

/**
 * Plants one fault at a time in a copy of the engine, and has the simulator, as shipped, find it.
 */
class PlantedFaultsTest {
  private static final String MACHINE = "session/domain/SessionMachine.java";

  private static final String CHECKS = "reflect/internal/domain/CheckRound.java";

  @TempDir Path folder;
  private String test;

  @BeforeEach
  void name(TestInfo info) {
    test = info.getTestMethod().orElseThrow().getName();
  }

  @Test
  @Tag(Sweep.TAG)
  void aStaleCompletionIsAccepted() throws Exception {
    assertFound(
        Set.of(Invariant.OWN_OUTCOME),
        new Patch(
            "session/internal/AgentLink.java",
            "if (promptNumber == latestPrompt)",
            "if (promptNumber == latestPrompt || event instanceof AgentEvent.Ended)"),
        new Patch(
            MACHINE,
            "if (t.facts().isLatest(ofTurn.turn()))",
            "if (t.facts().isLatest(ofTurn.turn()) || ofTurn instanceof SessionInput.AgentSaid)"));
  }

  @Test
  @Tag(Sweep.TAG)
  void openToolsAreKeptAfterAnAbort() throws Exception {
    assertFound(
        // The kept tool shows in the state, or as a longer allowance, whichever is met first.
        Set.of(Invariant.OWN_TOOLS, Invariant.WATCHED),
        new Patch(
            "session/domain/SessionFacts.java",
            "Optional.of(TurnState.started(e))",
            """
            Optional.of(
                latest.stream()
                    .filter(old -> old.end().orElseThrow().outcome().label().equals("aborted"))
                    .flatMap(old -> old.tools().open().values().stream())
                    .reduce(
                        TurnState.started(e),
                        (turn, call) -> turn.apply(new SessionEvent.ToolStarted(e.turn(), call)),
                        (one, other) -> other))
            """));
  }

  @Test
  @Tag(Sweep.TAG)
  void thereIsNoWatchdogAfterARestart() throws Exception {
    assertFound(
        Set.of(Invariant.WATCHED),
        new Patch(
            MACHINE, "with(Origin.REATTACHED)); watchdog.start(t);", "with(Origin.REATTACHED));"));
  }

  @Test
  @Tag(Sweep.TAG)
  void textIsDroppedOnAbort() throws Exception {
    assertFound(
        Set.of(Invariant.TEXT_KEPT),
        new Patch(
            MACHINE,
            "SessionInput.Abort e) {",
            "SessionInput.Abort e) { t.update(t.activity().with(SessionActivity.Batch.NONE));"));
  }

  @Test
  @Tag(Sweep.TAG)
  void openingRunsThePromptsThatACrashLeft() throws Exception {
    assertFound(Set.of(Invariant.QUEUE_RULES), new Patch(MACHINE, "QueueDecisions.hold(t);", ""));
  }

  @Test
  void anEffectRunsBeforeItsEventIsDurable() throws Exception {
    String append = "Journal.Append.under(lease, position, events);";
    assertFound(
        Set.of(Invariant.DURABLE_FIRST),
        new Patch(
            "engine/internal/JournalDriver.java",
            append,
            append + " performEffects(batch); batch.clear();"));
  }

  @Test
  @Tag(Sweep.TAG)
  void aGateIsNotRunOnACleanCheckout() throws Exception {
    assertFound(
        Scenario.RUN,
        Set.of(Invariant.PROVEN),
        new Patch(
            "orchestration",
            CHECKS,
            "CheckProof.of(runs, edits)",
            "CheckProof.of(List.of(CheckResult.pass()), List.of())"));
  }

  @Test
  @Tag(Sweep.TAG)
  void editsToTestsAreNeverPutBack() throws Exception {
    assertFound(
        Scenario.RUN,
        Set.of(Invariant.PROVEN),
        new Patch(
            "orchestration",
            CHECKS,
            "CheckProof.of(runs, edits)",
            "CheckProof.of(runs, List.of())"));
  }

  @Test
  @Tag(Sweep.TAG)
  void aBlockedRunKeepsItsSessions() throws Exception {
    assertFound(
        Scenario.RUN,
        Set.of(Invariant.NOTHING_LEFT),
        new Patch(
            "orchestration",
            "run/internal/MemberSessions.java",
            "CompletableFuture<Void> close(boolean forGood) {",
            """
            CompletableFuture<Void> close(boolean forGood) {
              opened.values().removeIf(session -> !session.isCompletedExceptionally()
                  && session.isDone()
                  && session.join().state().lastResult().stream()
                      .anyMatch(last -> last.text().contains("[[BLOCKED]]")));
            """));
  }

  @Test
  void aPatchThatNoLongerAppliesFails() {
    Patch outdated = new Patch(MACHINE, "no such code", "");

    assertThatThrownBy(outdated::apply).hasMessageContaining("no such code");
  }

  private void assertFound(Set<Invariant> expected, Patch... patches) throws Exception {
    assertFound(Scenario.SESSION, expected, patches);
  }

  private void assertFound(Scenario scenario, Set<Invariant> expected, Patch... patches)
      throws Exception {
    String report = search(new PatchedEngine(List.of(patches), folder), scenario);

    Matcher head =
        Pattern.compile(scenario + " seed (\\d+), (\\d+) steps: (\\w+): ").matcher(report);
    assertThat(head.lookingAt()).as(report).isTrue();
    assertThat(Invariant.valueOf(head.group(3))).as(report).isIn(expected);
    assertThat(Integer.parseInt(head.group(2)))
        .as(report)
        .isLessThanOrEqualTo(scenario == Scenario.SESSION ? 12 : 20);
    assertThat(report.lines().skip(1)).last().asString().contains("BROKEN");
    Trial unplanted = Simulator.inMemory().run(scenario, Long.parseLong(head.group(1)));
    assertThat(unplanted.violation()).isEmpty();
    Path reports = Files.createDirectories(Path.of("target", "planted-faults"));
    Files.writeString(reports.resolve(test + ".txt"), report + "\n");
  }

  private static String search(ClassLoader planted, Scenario searched)
      throws ReflectiveOperationException {
    Class<?> simulator = planted.loadClass(Simulator.class.getName());
    Class<?> scenario = planted.loadClass(Scenario.class.getName());
    Object instance = simulator.getMethod("inMemory").invoke(null);
    try {
      simulator
          .getMethod("check", scenario, long.class, int.class)
          .invoke(instance, scenario.getField(searched.name()).get(null), 0L, 500);
      return "the fault was not found";
    } catch (InvocationTargetException e) {
      return e.getCause().getMessage();
    }
  }
}
