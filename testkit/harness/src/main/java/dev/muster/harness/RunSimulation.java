package dev.muster.harness;

import static java.util.Objects.requireNonNull;

import dev.muster.core.MusterException;
import dev.muster.core.permission.domain.PermissionPolicy;
import dev.muster.core.turn.domain.Budget;
import dev.muster.orchestration.Muster;
import dev.muster.orchestration.Run;
import dev.muster.orchestration.RunOptions;
import dev.muster.orchestration.run.domain.RunEvent;
import java.time.Duration;
import java.util.Optional;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/**
 * A user who runs a team, one run after another, and resumes whatever is left unfinished. A blocked
 * run is mostly answered, and its edits to tests are allowed or refused.
 */
final class RunSimulation implements Simulation {
  private final SimulatedEnvironment environment;
  private final SimulatedTeam simulated;
  private final RunOptions options;
  private final RunOptions allowing;
  private @Nullable Muster muster;

  /** The latest run, until the user has been told of its true end. */
  private Optional<RunCheck> unfinished = Optional.empty();

  /** The run that this host drives, until it gives a result. */
  private Optional<Run> driven = Optional.empty();

  private boolean pauseWanted;

  RunSimulation(SimulatedEnvironment environment, Random setUp, SimulatedTeam simulated) {
    this.simulated = simulated;
    this.environment = environment;
    RunOptions.Builder builder =
        RunOptions.builder()
            .maxIterations(RunCheck.MAX_ITERATIONS)
            .sessionLimits(SimulatedLimits.SESSION)
            .permissions(setUp.nextBoolean() ? PermissionPolicy.ASK : PermissionPolicy.WORKSPACE)
            .permissionHandler(environment.user)
            .gate(simulated.exam().gate());
    if (setUp.nextInt(4) == 0) {
      builder.budget(Budget.none().withTokens(80).withTime(Duration.ofSeconds(90)));
    }
    options = builder.build();
    allowing = builder.allowTestChanges(true).build();
    environment.disk.observe(this::stored);
  }

  private void stored(StoredEvent event) {
    if (event.is(RunEvent.RunStarted.class)) {
      unfinished = Optional.of(new RunCheck(event.field("run"), environment, simulated));
    }
    unfinished.ifPresent(run -> run.stored(event));
  }

  @Override
  public int weight(Action.Kind kind) {
    return switch (kind) {
      case FINISH -> 30;
      case WORK, BEGIN -> 16;
      case WAIT, SAY -> 10;
      case ANSWER, DELIVER -> 5;
      case GIVE_UP, REPEAT, SPOIL_APPEND, CRASH, PAUSE -> 3;
      case MISBEHAVE, DELAY -> 2;
      case STOP -> simulated.interventionWeight();
      case DROP, JUMP_CLOCK, SLEEP, RESTART -> 1;
      case CLOSE -> 0;
    };
  }

  @Override
  public void open() {
    SimulatedHost host = environment.host();
    driven = Optional.empty();
    muster =
        simulated
            .configure(Muster.builder(), environment.agent.on(host))
            .project(simulated.project())
            .hook(environment.user)
            .scheduler(host)
            .executor(host)
            .sharedJournal(environment.journal())
            .ids(environment::newId)
            .build();
  }

  @Override
  public Optional<Runnable> prepare(Action action) {
    return switch (action.kind()) {
      case BEGIN ->
          SimulatedEnvironment.when(
              driven.isEmpty() && environment.isAtRest(), () -> begin(action.choice()));
      case STOP -> driven.map(run -> () -> simulated.intervene(run, action.choice()));
      case PAUSE -> driven.map(run -> () -> pauseOrResume(run));
      case FINISH ->
          simulated.running(action.choice()).map(attempt -> () -> answer(attempt, action.choice()));
      default -> Optional.empty();
    };
  }

  private void begin(int choice) {
    Muster entry = requireNonNull(muster);
    HostJournal journal = environment.journal();
    environment.turns.reopening();
    Run run;
    try {
      run =
          unfinished.isPresent()
              ? goOn(entry, unfinished.get(), choice)
              : entry.start(simulated.team(), "make it work", options);
    } catch (MusterException refused) {
      environment.log.add("refused", String.valueOf(refused.getMessage()));
      environment.log.require(journal.hasFailed(), Invariant.RECOVERS, refused::toString);
      return;
    }
    if (unfinished.isEmpty()) {
      environment.log.violated(Invariant.DURABLE_FIRST, run.id() + " began before it was stored");
      return;
    }
    RunCheck check = unfinished.get();
    driven = Optional.of(run);
    pauseWanted = false;
    listen(run, check, journal);
    run.result()
        .whenComplete(
            (result, leftPaused) -> {
              driven = Optional.empty();
              if (result != null) {
                environment.log.add("result", result.outcome().label() + ": " + result.reason());
                unfinished =
                    unfinished.filter(known -> !known.checkResult(result, journal.hasFailed()));
              }
            });
  }

  private Run goOn(Muster entry, RunCheck run, int choice) {
    Optional<String> question = run.question().filter(any -> choice % 4 != 0);
    if (question.isEmpty()) {
      return entry.resume(run.id, options);
    }
    if (!question.get().contains("Do you allow") || choice % 4 == 1) {
      return entry.goOn(run.id, "use what there is", options);
    }
    simulated.exam().allowEdits();
    return entry.resume(run.id, allowing);
  }

  private void listen(Run run, RunCheck check, HostJournal journal) {
    ListenerCheck listener = new ListenerCheck(environment, check.stream());
    run.subscribe(
        environment.host(),
        event -> {
          boolean unstorable = event instanceof RunEvent.RunEnded && journal.hasFailed();
          if (!(event instanceof RunEvent.MemberActivity) && !unstorable) {
            listener.told(event);
          }
        });
  }

  private void pauseOrResume(Run run) {
    pauseWanted = !pauseWanted;
    if (!pauseWanted) {
      run.resume();
      return;
    }
    RunCheck check = unfinished.orElseThrow();
    run.pause()
        .thenAccept(
            paused -> {
              if (paused) {
                check.checkPaused();
              }
            });
  }

  private void answer(AgentAttempt attempt, int choice) {
    if (choice % 11 == 7) {
      environment.agent.meetUsageLimit(
          attempt, choice % 3 == 0 ? Duration.ofDays(3) : Duration.ofSeconds(25));
      return;
    }
    String turn = attempt.channel().turn;
    if (choice % 23 == 5) {
      environment.agent.finish(attempt, RunCheck.BLOCKED + " which port?");
      return;
    }
    boolean inItsTurn =
        environment
            .turns
            .find(turn)
            .filter(known -> known.end().isEmpty() && !known.isCutOff())
            .isPresent();
    environment.agent.finish(
        attempt,
        unfinished
            .flatMap(run -> run.requested(turn))
            .map(request -> simulated.answer(request, inItsTurn, choice))
            .orElse(RunCheck.VERDICT));
  }

  @Override
  public void shutDown() {
    environment.shutDown(requireNonNull(muster)::close);
    environment.log.require(
        driven.isEmpty(), Invariant.ENDS_ONCE, () -> "a run outlasted its host");
  }

  @Override
  public void finish() {
    Runnable keepGoing =
        () -> {
          if (driven.isEmpty() && unfinished.isPresent() && environment.isAtRest()) {
            begin(3);
          }
          driven.filter(run -> pauseWanted).ifPresent(this::pauseOrResume);
          simulated.running(0).ifPresent(attempt -> answer(attempt, 3));
        };
    environment.log.require(
        environment.runUntil(() -> unfinished.isEmpty() && driven.isEmpty(), keepGoing),
        Invariant.RECOVERS,
        () -> "with no more faults, the run did not end");
    shutDown();
  }
}
