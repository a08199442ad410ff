package dev.muster.temporal.internal;

import dev.muster.core.MusterException;
import dev.muster.core.journal.spi.Journal;
import dev.muster.core.machine.domain.Step;
import dev.muster.orchestration.Muster;
import dev.muster.orchestration.Run;
import dev.muster.orchestration.RunOptions;
import dev.muster.orchestration.WorkflowBridge;
import dev.muster.orchestration.run.domain.RunEffect;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunInput;
import dev.muster.orchestration.run.domain.RunMachine;
import dev.muster.orchestration.run.domain.RunResult;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.run.domain.RunState;
import dev.muster.orchestration.run.spi.RunFormat;
import dev.muster.orchestration.team.domain.Team;
import io.temporal.worker.Worker;
import io.temporal.worker.WorkerFactory;
import io.temporal.worker.WorkerOptions;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Supplier;

/** One process's part in a fleet: it starts and follows runs, and may work on them. */
public final class FleetProcess implements AutoCloseable {
  private static final Duration JOURNAL_LIMIT = Duration.ofSeconds(10);

  /** A team's members may all work at once, each with a stop on its way. */
  private static final int CALLS_PER_SLOT = 100;

  private final Deque<Runnable> toClose = new ArrayDeque<>();
  private final RunFormat format = new RunFormat();
  private final Journal journal;
  private final int historyLimit;
  private final TemporalConnection temporal;
  private final WorkflowBridge bridge;
  private boolean working;
  private boolean closed;

  /** Blocks until Temporal, the journal and the remote have answered. */
  public FleetProcess(FleetSettings settings, Journal journal, Muster.Builder musterBuilder) {
    this.journal = journal;
    this.historyLimit = settings.historyLimit();
    try {
      ExecutorService threads = Executors.newCachedThreadPool(FleetProcess::thread);
      toClose.push(threads::shutdownNow);
      // A worker with another journal could not read a run, so it never gets to see one.
      Supplier<String> queue =
          () -> settings.queue() + "@" + BlockingJournalCalls.identity(journal, JOURNAL_LIMIT);
      temporal = new TemporalConnection(settings, queue, journal, format, threads);
      toClose.push(temporal::close);
      Muster muster = musterBuilder.sharedJournal(new FleetJournal(journal)).build();
      toClose.push(muster::close);
      bridge = settings.remote().map(muster::workflowBridge).orElseGet(muster::workflowBridge);
      bridge.check();
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  private static Thread thread(Runnable work) {
    Thread thread = new Thread(work, "muster-fleet");
    thread.setDaemon(true);
    return thread;
  }

  public Run start(Team team, String goal, RunOptions options) {
    check();
    RunEvent.RunStarted started = bridge.prepare(team, goal, options);
    List<Journal.Event> events = List.of(format.write(started, started.at()));
    // The workflow copies it too, but only once there is a worker.
    new JournalWriter(journal).copy(started.run(), 0, events);
    return follow(started.run(), options, () -> temporal.start(started.run(), handover(events)));
  }

  /** The answer is for a blocked run, and may be blank. */
  public Run attach(String run, String answer, RunOptions options) {
    check();
    if (!bridge.isUnfinished(run) && answer.isBlank()) {
      return follow(run, options, () -> {});
    }
    List<Journal.Event> events =
        new ArrayList<>(BlockingJournalCalls.all(journal, RunFormat.stream(run), JOURNAL_LIMIT));
    RunState state = RunState.initial();
    for (Journal.Event event : events) {
      state = state.apply(format.event(event));
    }
    if (!answer.isBlank() && state.result().flatMap(RunResult::question).isEmpty()) {
      throw new MusterException(
          "run "
              + run
              + " is not blocked, and on a fleet only such a run takes an instruction; send it a message, or once it has ended start a new run from its branch");
    }
    Instant now = Instant.now();
    List<RunEvent> undoing =
        undoEnd(run, state, new RunInput.UserAnswer(answer, options.allowsTestChanges()), now);
    if (!undoing.isEmpty()) {
      // Undone here and not by the workflow, so that no follower takes that end for the last.
      temporal.awaitClosed(run);
      List<Journal.Event> stored = undoing.stream().map(event -> format.write(event, now)).toList();
      append(run, events.size(), stored);
      events.addAll(stored);
    } else if (state.result().isPresent()) {
      return follow(run, options, () -> {});
    }
    return follow(run, options, () -> temporal.start(run, handover(events)));
  }

  /**
   * The run's resumption and any answer, as the machine stores them once a worker has taken over.
   * None for a run that has not ended, or that stays as it ended.
   */
  private static List<RunEvent> undoEnd(
      String run, RunState state, RunInput.UserAnswer answer, Instant now) {
    Step<RunState, RunEvent, RunEffect> asked =
        RunMachine.next(
            state,
            new RunInput.Restart(
                Optional.empty(), Optional.empty(), Optional.empty(), Optional.of(answer)),
            now);
    RunEffect effect = asked.effects().get(0);
    if (effect instanceof RunEffect.GiveUp refusal) {
      throw new MusterException("run " + run + " cannot be resumed: " + refusal.reason());
    }
    if (state.result().isPresent() && effect instanceof RunEffect.TakeOver task) {
      List<RunEvent> events =
          RunMachine.next(asked.state(), new RunInput.TakenOver(task.step(), List.of()), now)
              .events();
      // What follows these belongs to tasks, which only the workflow can have carried out.
      int end = 0;
      for (int i = 0; i < events.size(); i++) {
        if (events.get(i) instanceof RunEvent.RunResumed
            || events.get(i) instanceof RunEvent.UserAnswered) {
          end = i + 1;
        }
      }
      return events.subList(0, end);
    }
    return List.of();
  }

  /** Two hosts may both resume a run. Of two answers, only the first may count as taken. */
  private void append(String run, long position, List<Journal.Event> events) {
    if (events.size() == 1) {
      new JournalWriter(journal).copy(run, position, events);
    } else if (!BlockingJournalCalls.appendIfAt(
        journal, RunFormat.stream(run), position, events, JOURNAL_LIMIT)) {
      throw new MusterException("run " + run + " has just been answered by somebody else");
    }
  }

  /** All that can throw comes before the workflow, which would go on with nobody following it. */
  private Run follow(String run, RunOptions options, Runnable startWorkflow) {
    WorkflowLink link = temporal.link(run);
    Run followed = bridge.follow(run, options, link);
    link.begin(startWorkflow);
    return followed;
  }

  private RunWorkflow.Handover handover(List<Journal.Event> events) {
    return new RunWorkflow.Handover(RunWorkflow.VERSION, events, null, 0, false, historyLimit);
  }

  public boolean hasWorkers() {
    requireOpen();
    return temporal.hasWorkers();
  }

  private void check() {
    requireOpen();
    temporal.check();
    BlockingJournalCalls.identity(journal, JOURNAL_LIMIT);
  }

  private synchronized void requireOpen() {
    if (closed) {
      throw new IllegalStateException("this fleet is closed");
    }
  }

  public synchronized void work(
      int slots, Duration silenceLimit, BiConsumer<RunSpec, RunOptions.Builder> options) {
    requireOpen();
    if (working) {
      throw new IllegalStateException("this process is a worker already");
    }
    working = true;
    SlotActivities activities = new SlotActivities(temporal, bridge, format, options, silenceLimit);
    WorkerFactory factory = WorkerFactory.newInstance(temporal.client());
    Worker workflows =
        factory.newWorker(
            temporal.queue(),
            WorkerOptions.newBuilder()
                // Folding a long run, or loading the machine's classes, can take over the usual 1
                // s.
                .setDefaultDeadlockDetectionTimeout(TimeUnit.SECONDS.toMillis(9))
                .setStickyQueueScheduleToStartTimeout(Duration.ofSeconds(2))
                .build());
    workflows.registerWorkflowImplementationFactory(
        RunWorkflow.class, () -> new WorkflowDriver(format, RunMachine::next));
    workflows.registerActivitiesImplementations(new JournalWriter(journal));
    factory
        .newWorker(
            Activities.claims(temporal.queue()),
            WorkerOptions.newBuilder().setMaxConcurrentActivityExecutionSize(slots).build())
        .registerActivitiesImplementations(activities);
    factory
        .newWorker(
            activities.queue(),
            WorkerOptions.newBuilder()
                .setMaxConcurrentActivityExecutionSize(slots * CALLS_PER_SLOT)
                .setMaxHeartbeatThrottleInterval(activities.heartbeat())
                .setAllowActivityHeartbeatDuringShutdown(true)
                .build())
        .registerActivitiesImplementations(activities);
    toClose.push(
        () -> {
          factory.shutdown();
          activities.close();
          factory.awaitTermination(2, TimeUnit.SECONDS);
          factory.shutdownNow();
        });
    factory.start();
  }

  @Override
  public synchronized void close() {
    closed = true;
    Runnable next = toClose.poll();
    if (next != null) {
      try {
        next.run();
      } finally {
        close();
      }
    }
  }
}
