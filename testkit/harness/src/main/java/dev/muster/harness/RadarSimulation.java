package dev.muster.harness;

import dev.muster.convergence.Radar;
import dev.muster.convergence.nudge.domain.Nudge;
import dev.muster.convergence.nudge.spi.NudgeDelivery;
import dev.muster.core.MusterException;
import dev.muster.core.session.Session;
import dev.muster.core.session.SessionOptions;
import dev.muster.core.session.Sessions;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** A radar on three worktrees. One has a live session, and the host delivers the others' nudges. */
final class RadarSimulation implements Simulation {
  static final String LIVE = "ann";

  private final SimulatedEnvironment environment;
  private final RadarWorktrees worktrees = new RadarWorktrees();
  private final RadarCheck check;
  private Runnable close = () -> {};
  private Runnable openSession = () -> {};
  private CompletableFuture<Session> opening = new CompletableFuture<>();
  private boolean refusing;

  RadarSimulation(SimulatedEnvironment environment) {
    this.environment = environment;
    this.check = new RadarCheck(environment.log, worktrees);
    environment.disk.observe(check::stored);
  }

  @Override
  public int weight(Action.Kind kind) {
    return switch (kind) {
      case WAIT -> 20;
      case BEGIN -> 10;
      case SAY, FINISH -> 6;
      case CRASH, SPOIL_APPEND -> 4;
      case GIVE_UP, PAUSE, ANSWER, CLOSE, MISBEHAVE, RESTART -> 2;
      case STOP, WORK, JUMP_CLOCK, SLEEP -> 1;
      case DROP, DELAY, DELIVER, REPEAT -> 0;
    };
  }

  @Override
  public void open() {
    SimulatedHost host = environment.host();
    Sessions sessions = environment.sessions();
    Radar radar =
        Radar.builder("simulated", worktrees)
            .scheduler(host)
            .executor(host)
            .sharedJournal(environment.journal())
            .ids(environment::newId)
            .build();
    // Beside one that is never at work, the live session is often the one to make room.
    radar.watch(
        "bob",
        RadarWorktrees.folder("bob"),
        new NudgeDelivery() {
          @Override
          public CompletionStage<?> deliver(Nudge nudge) {
            return RadarSimulation.this.deliver(nudge);
          }

          @Override
          public boolean isAtWork() {
            return false;
          }
        });
    radar.watch("cy", RadarWorktrees.folder("cy"), this::deliver);
    openSession =
        () -> {
          environment.turns.reopening();
          opening =
              sessions.open(
                  SessionOptions.builder(
                          LIVE, environment.agent.on(host), RadarWorktrees.folder(LIVE))
                      .limits(SimulatedLimits.SESSION)
                      .build());
          opening.thenAccept(radar::watch);
        };
    close =
        () -> {
          radar.close();
          sessions.close();
        };
    openSession.run();
  }

  private CompletionStage<?> deliver(Nudge nudge) {
    environment.log.add("nudge", nudge.id() + " for " + nudge.session());
    check.offered(nudge, !refusing);
    if (refusing) {
      environment.log.fault("the host cannot deliver a nudge");
      throw new MusterException("the line is busy");
    }
    return CompletableFuture.allOf();
  }

  /**
   * {@code BEGIN} starts or ends a clash, or sends a prompt. {@code PAUSE} shifts the lines, {@code
   * CLOSE} breaks or mends a worktree, and {@code ANSWER} does so to the host's delivery.
   */
  @Override
  public Optional<Runnable> prepare(Action action) {
    return switch (action.kind()) {
      case BEGIN ->
          Optional.of(
              action.choice() % 5 == 0
                  ? this::prompt
                  : () ->
                      worktrees.toggle(
                          action.pick(RadarWorktrees.PAIRS), action.choice() % 4 != 0));
      case STOP -> session().map(session -> session::abort);
      case PAUSE -> Optional.of(worktrees::shift);
      case CLOSE -> Optional.of(() -> worktrees.toggleBroken(action.pick(RadarWorktrees.SESSIONS)));
      case ANSWER -> Optional.of(() -> refusing = !refusing);
      default -> Optional.empty();
    };
  }

  private Optional<Session> session() {
    return SimulatedEnvironment.opened(opening);
  }

  private void prompt() {
    if (opening.isCompletedExceptionally()) {
      openSession.run();
    } else {
      session().ifPresent(session -> session.send("go"));
    }
  }

  @Override
  public void shutDown() {
    environment.time.advance(Duration.ZERO);
    environment.shutDown(close);
  }

  @Override
  public void finish() {
    worktrees.heal();
    refusing = false;
    Runnable answer =
        () -> {
          session()
              .filter(session -> !session.state().heldTurns().isEmpty())
              .ifPresent(Session::releaseQueue);
          environment
              .agent
              .running()
              .ifPresent(attempt -> environment.agent.finish(attempt, "done"));
          if (opening.isCompletedExceptionally()) {
            openSession.run();
          }
        };
    // A session whose journal has failed tries it again only for a prompt.
    environment.runUntil(() -> session().isPresent(), answer);
    prompt();
    environment.log.require(
        environment.runUntil(() -> check.isSettled() && environment.turns.haveAllEnded(), answer),
        Invariant.RECOVERS,
        () -> "with no more faults, " + worktrees.clashes() + " were not all stored and told");
    shutDown();
  }
}
