package dev.muster.harness;

import dev.muster.core.session.domain.SessionEvent;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.orchestration.gate.domain.CheckEvidence;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunOutcome;
import dev.muster.orchestration.run.domain.RunResult;
import dev.muster.orchestration.team.domain.Member;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Holds one run's stream to its members' sessions, and its outcome to what really happened. */
final class RunCheck {
  static final String VERDICT = "[[GROUP_REFLECT_COMPLETE]]";
  static final String BLOCKED = "[[BLOCKED]]";
  static final int MAX_ITERATIONS = 3;

  final String id;
  private final SimulatedEnvironment environment;
  private final TrialLog log;
  private final SimulatedTeam simulated;
  private final List<String> finished = new ArrayList<>();
  private final Set<String> completedJobs = new HashSet<>();

  /** The requests for the turns in flight, by turn. */
  private final Map<String, StoredEvent> requested = new HashMap<>();

  private Optional<StoredEvent> end = Optional.empty();
  private boolean paused;
  private boolean waiting;

  /** The user's answers in words, each of which allows one more iteration. */
  private int answers;

  /**
   * The turns that were in flight when the run was resumed, whose requests may be repeated once.
   */
  private final Set<String> resumed = new HashSet<>();

  RunCheck(String id, SimulatedEnvironment environment, SimulatedTeam simulated) {
    this.id = id;
    this.environment = environment;
    this.log = environment.log;
    this.simulated = simulated;
  }

  /** Mostly yes; otherwise no, or words that leave doubt. */
  static String verdict(int choice) {
    return choice % 5 != 0 ? VERDICT : choice % 2 == 0 ? "[[NEEDS_ITERATION]]" : "not yet";
  }

  /** Of the event that asks for a turn, or ends one. */
  static boolean isJudging(StoredEvent turn) {
    return turn.field("member").equals("orchestrator")
        && Set.of("JUDGE", "VERDICT").contains(turn.field("purpose"));
  }

  /** What the run asks of its user, while it is blocked. */
  Optional<String> question() {
    return end.map(known -> known.field("question")).filter(text -> !text.isEmpty());
  }

  String stream() {
    return "run/" + id;
  }

  /** The request for a turn, if it is in flight. */
  Optional<StoredEvent> requested(String turn) {
    return Optional.ofNullable(requested.get(turn));
  }

  void stored(StoredEvent event) {
    if (event.is(SessionEvent.TurnStarted.class)) {
      turnStarted(event.field("turn"));
    }
    if (!event.stream().equals(stream())) {
      return;
    }
    if (event.is(RunEvent.RunResumed.class)) {
      end = end.filter(known -> !canBeResumed(known));
    }
    log.require(end.isEmpty(), Invariant.ENDS_ONCE, () -> event + " follows the run's end");
    simulated.stored(event);
    switch (event.type()) {
      case "MemberTurnRequested" -> turnRequested(event);
      case "MemberTurnEnded" -> turnEnded(event);
      case "RunRewound" -> completedJobs.clear();
      case "UserAnswered" -> answered(event);
      case "WorkSaved", "WorkMerged" -> saved(event);
      case "UsageWaitStarted" -> {
        waiting = true;
        require(requested.isEmpty(), "began to wait with a turn in flight");
        require(isAllSaved(), "began to wait with work unsaved");
      }
      case "UsageWaitEnded" -> waiting = false;
      case "TimeSpent" -> require(!waiting, "was charged for a wait");
      case "RunPaused" -> paused = true;
      case "RunResumed" -> {
        paused = false;
        resumed.addAll(requested.keySet());
      }
      case "IterationStarted" ->
          require(
              Integer.parseInt(event.field("iteration")) <= MAX_ITERATIONS + answers,
              "went past its limit on iterations");
      case "RunEnded" -> ended(event);
      default -> {}
    }
  }

  private static boolean canBeResumed(StoredEvent end) {
    return Set.of("USAGE_LIMITED", "BLOCKED").contains(end.field("outcome"))
        || end.field("mayPass").equals("true");
  }

  private void answered(StoredEvent event) {
    if (!event.field("text").isEmpty()) {
      answers++;
      completedJobs.removeIf(job -> job.startsWith("MEND"));
    }
  }

  /** The approver is rightly asked again about code that has changed. */
  private void saved(StoredEvent event) {
    if (event.field("changed").equals("true")) {
      simulated
          .team()
          .approver()
          .ifPresent(name -> completedJobs.removeIf(job -> job.contains(" of " + name + " in ")));
    }
  }

  private void turnRequested(StoredEvent event) {
    String turn = event.field("turn");
    boolean again =
        resumed.remove(turn) && requested(turn).map(RunCheck::job).equals(Optional.of(job(event)));
    boolean free =
        requested.values().stream()
            .allMatch(
                other ->
                    simulated.isParallel() && !other.field("member").equals(event.field("member")));
    require(!paused, "asked for a turn while paused");
    require(!waiting, "asked for a turn while waiting for a usage limit");
    require(
        again || simulated.isSaved(event.field("member")),
        "asked for a turn before the last one's work was saved");
    log.require(
        (again || free) && !finished.contains(turn) && !completedJobs.contains(job(event)),
        Invariant.PROMPTED_ONCE,
        () -> "the " + job(event) + " was asked for again");
    requested.put(turn, event);
  }

  private void turnStarted(String turn) {
    log.require(
        requested.containsKey(turn),
        Invariant.DURABLE_FIRST,
        () -> turn + " started before the run's request for it was stored");
    for (TurnCheck earlier : environment.turns.all()) {
      log.require(
          requested.containsKey(earlier.id) || !isMine(earlier) || finished.contains(earlier.id),
          Invariant.PROMPTED_ONCE,
          () -> turn + " started, though the run had not taken the result of " + earlier.id);
    }
  }

  private boolean isMine(TurnCheck turn) {
    return turn.stream.startsWith("session/" + id + ".");
  }

  private void turnEnded(StoredEvent event) {
    StoredEvent result = event.inside("result");
    String turn = result.field("turn");
    TurnOutcome outcome = TurnOutcome.valueOf(result.field("outcome"));
    String text = result.field("text");
    log.require(!finished.contains(turn), Invariant.ENDS_ONCE, () -> turn + " finished twice");
    // Unlike a caller, a run may not take a failure that the member's own stream lacks.
    environment.turns.checkResult(turn, outcome, result.field("reason"), text, false);
    finished.add(turn);
    requested.remove(turn);
    if (outcome == TurnOutcome.COMPLETED
        && !text.contains(BLOCKED)
        && !Set.of("PLAN", "RESOLVE", "MESSAGE").contains(event.field("purpose"))) {
      completedJobs.add(job(event));
    }
  }

  private static String job(StoredEvent event) {
    return event.field("purpose")
        + " of "
        + event.field("member")
        + " in iteration "
        + event.field("iteration");
  }

  private void ended(StoredEvent event) {
    end = Optional.of(event);
    log.require(
        !event.field("reason").contains("internal error"), Invariant.NO_ERROR, event::toString);
    require(isAllSaved(), "ended with work unsaved");
    require(requested.isEmpty(), "ended with a turn in flight");
    if (event.field("outcome").equals(RunOutcome.COMPLETED.name())) {
      simulated.whyIncomplete().ifPresent(why -> require(false, "completed " + why));
      simulated
          .exam()
          .whyUnproven()
          .ifPresent(why -> log.violated(Invariant.PROVEN, id + " completed " + why));
    }
  }

  private boolean isAllSaved() {
    return simulated.team().members().stream().map(Member::name).allMatch(simulated::isSaved);
  }

  void checkPaused() {
    log.require(
        environment.disk.stream(stream()).stream()
            .anyMatch(event -> event.is(RunEvent.RunPaused.class)),
        Invariant.DURABLE_FIRST,
        () -> "a pause was confirmed before it was stored");
  }

  /** Says whether this is the run's true end, and not one that can be resumed. */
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
    List<String> turns =
        Stream.concat(result.takenBack().stream(), result.turns().stream())
            .map(turn -> turn.result().turn())
            .toList();
    log.require(
        result.takenBack().isEmpty()
            ? turns.equals(finished)
            : turns.size() == finished.size() && turns.containsAll(finished),
        Invariant.ACKNOWLEDGED_KEPT,
        () -> id + " reported the turns " + turns + ", but the journal has " + finished);
    if (result.outcome() == RunOutcome.COMPLETED) {
      List<CheckEvidence> checks = result.evidence().checks();
      log.require(
          checks.size() == 1 && checks.get(0).passed() && checks.get(0).onCleanCheckout(),
          Invariant.PROVEN,
          () -> id + " completed with the evidence " + checks);
    } else if (result.outcome() == RunOutcome.BLOCKED && !journalFailed) {
      long sessions = environment.agent.openSessions(environment.host());
      log.require(
          sessions == 0 && environment.journal().leases().isEmpty(),
          Invariant.NOTHING_LEFT,
          () ->
              id
                  + " is blocked, and holds "
                  + sessions
                  + " agent sessions and the leases "
                  + environment.journal().leases());
    }
    return !result.canBeResumed();
  }

  private void require(boolean holds, String fault) {
    log.require(holds, Invariant.RUN_RULES, () -> id + " " + fault);
  }
}
