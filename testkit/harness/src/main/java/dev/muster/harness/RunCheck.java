package dev.muster.harness;

import dev.muster.core.session.domain.SessionEvent;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunOutcome;
import dev.muster.orchestration.run.domain.RunResult;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Holds one run's stream to its members' sessions, and its outcome to what really happened. */
final class RunCheck {
  static final String VERDICT = "[[GROUP_REFLECT_COMPLETE]]";
  static final int MAX_ITERATIONS = 3;

  final String id;
  private final World world;
  private final Log log;
  private final SimulatedProject project;
  private final List<String> finished = new ArrayList<>();
  private final Set<String> completedJobs = new HashSet<>();
  private final Set<String> succeeded = new HashSet<>();
  private Optional<Stored> requested = Optional.empty();
  private Optional<Stored> end = Optional.empty();
  private Optional<String> approvedCode = Optional.empty();
  private String expectedEffect = "";
  private boolean judgedComplete;
  private boolean paused;

  /** Whether the run was resumed since its last request, which may then be repeated once. */
  private boolean resumed;

  RunCheck(String id, World world, SimulatedProject project) {
    this.id = id;
    this.world = world;
    this.log = world.log;
    this.project = project;
  }

  String stream() {
    return "run/" + id;
  }

  /** The request for the turn in flight. */
  Optional<Stored> requested() {
    return requested;
  }

  void stored(Stored event) {
    if (event.is(SessionEvent.TurnStarted.class)) {
      turnStarted(event.field("turn"));
    }
    if (!event.stream().equals(stream())) {
      return;
    }
    log.require(end.isEmpty(), Invariant.ENDS_ONCE, () -> event + " follows the run's end");
    switch (event.type()) {
      case "TurnRequested" -> turnRequested(event);
      case "TurnFinished" -> turnFinished(event);
      case "GateStarted" -> expectedEffect = "check";
      case "GateChecked" -> expectedEffect = "save";
      case "WorkSaved" -> expectedEffect = "";
      case "RunPaused" -> paused = true;
      case "RunResumed" -> {
        paused = false;
        resumed = true;
      }
      case "IterationStarted" ->
          require(
              Integer.parseInt(event.field("iteration")) <= MAX_ITERATIONS,
              "went past its limit on iterations");
      case "RunEnded" -> ended(event);
      default -> {}
    }
  }

  void effect(String what) {
    log.add("project", what);
    log.require(
        what.equals(expectedEffect),
        Invariant.DURABLE_FIRST,
        () -> "a " + what + " came before its cause was stored");
  }

  private void turnRequested(Stored event) {
    boolean inFlight = resumed && requested.map(RunCheck::job).equals(Optional.of(job(event)));
    resumed = false;
    require(!paused, "asked for a turn while paused");
    require(inFlight || project.isSaved(), "asked for a turn before the last one's work was saved");
    log.require(
        (inFlight || requested.isEmpty()) && !completedJobs.contains(job(event)),
        Invariant.PROMPTED_ONCE,
        () -> "the " + job(event) + " was asked for again");
    requested = Optional.of(event);
  }

  private void turnStarted(String turn) {
    log.require(
        requested.isPresent(),
        Invariant.DURABLE_FIRST,
        () -> turn + " started before the run's request for it was stored");
    for (TurnCheck earlier : world.turns.all()) {
      log.require(
          earlier.id.equals(turn) || !isMine(earlier) || finished.contains(earlier.id),
          Invariant.PROMPTED_ONCE,
          () -> turn + " started, though the run had not taken the result of " + earlier.id);
    }
  }

  private boolean isMine(TurnCheck turn) {
    return turn.stream.startsWith("session/" + id + ".");
  }

  private void turnFinished(Stored event) {
    Stored result = event.inside("result");
    String turn = result.field("turn");
    TurnOutcome outcome = TurnOutcome.valueOf(result.field("outcome"));
    String text = result.field("text");
    log.require(!finished.contains(turn), Invariant.ENDS_ONCE, () -> turn + " finished twice");
    // Unlike a caller, a run may not take a failure that the member's own stream lacks.
    world.turns.checkResult(turn, outcome, result.field("reason"), text, false);
    finished.add(turn);
    requested = Optional.empty();
    expectedEffect = "save";

    boolean completed = outcome == TurnOutcome.COMPLETED;
    boolean verdict = completed && text.contains(VERDICT);
    String member = event.field("member");
    if (completed && !event.field("purpose").equals("PLAN")) {
      completedJobs.add(job(event));
      succeeded.add(member);
    }
    if (member.equals("challenger")) {
      approvedCode = Optional.of(project.code()).filter(code -> verdict);
    }
    judgedComplete = verdict && event.field("purpose").equals("JUDGE");
  }

  private static String job(Stored event) {
    return event.field("purpose")
        + " of "
        + event.field("member")
        + " in iteration "
        + event.field("iteration");
  }

  private void ended(Stored event) {
    end = Optional.of(event);
    log.require(
        !event.field("reason").contains("internal error"), Invariant.NO_ERROR, event::toString);
    require(project.isSaved(), "ended with work unsaved");
    require(requested.isEmpty(), "ended with a turn in flight");
    if (event.field("outcome").equals(RunOutcome.COMPLETED.name())) {
      require(judgedComplete, "completed without the judge's verdict");
      require(
          succeeded.containsAll(List.of("implementer", "challenger")),
          "completed before every worker had a successful turn");
      require(
          approvedCode.equals(Optional.of(project.code())),
          "completed with code that the challenger had not approved");
      require(project.hasPassed(), "completed with code that had not passed the gate");
    }
  }

  void checkPaused() {
    log.require(
        world.disk.stream(stream()).stream().anyMatch(event -> event.is(RunEvent.RunPaused.class)),
        Invariant.DURABLE_FIRST,
        () -> "a pause was confirmed before it was stored");
  }

  /** Says whether this is the run's true end, and not a journal failure that can be resumed. */
  boolean checkResult(RunResult result, boolean journalFailed) {
    if (end.filter(known -> known.field("outcome").equals(result.outcome().name())).isEmpty()
        || !end.get().field("reason").equals(result.reason())) {
      log.require(
          journalFailed
              && result.outcome() == RunOutcome.FAILED
              && result.reason().contains("the journal"),
          Invariant.DURABLE_FIRST,
          () -> id + " was reported as " + result.outcome() + ", but the journal has " + end);
      return false;
    }
    List<String> turns = result.turns().stream().map(turn -> turn.result().turn()).toList();
    log.require(
        turns.equals(finished),
        Invariant.ACKNOWLEDGED_KEPT,
        () -> id + " reported the turns " + turns + ", but the journal has " + finished);
    return true;
  }

  private void require(boolean holds, String fault) {
    log.require(holds, Invariant.RUN_RULES, () -> id + " " + fault);
  }
}
