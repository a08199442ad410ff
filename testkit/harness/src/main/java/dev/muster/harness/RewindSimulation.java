package dev.muster.harness;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.checkpoint.Checkpoints;
import dev.muster.checkpoint.rewind.domain.RewindPlan;
import dev.muster.checkpoint.rewind.domain.RewindResult;
import dev.muster.checkpoint.snapshot.spi.SnapshotStore;
import dev.muster.core.files.spi.FileEvents;
import dev.muster.core.session.Session;
import dev.muster.core.session.SessionOptions;
import dev.muster.core.session.Sessions;
import dev.muster.core.session.domain.SessionEvent;
import dev.muster.core.session.spi.TurnHook;
import dev.muster.core.turn.domain.Prompt;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.core.turn.domain.TurnResult;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A user whose agent edits real files, and who takes its turns back, code and conversation
 * together. {@code CLOSE} rewinds, {@code PAUSE} redoes, and {@code MISBEHAVE} fills the snapshot
 * store.
 */
final class RewindSimulation implements Simulation {
  private final SimulatedEnvironment environment;
  private final boolean compacts;
  private final ScratchFolder files = new ScratchFolder();
  private final ScratchFolder announcements = new ScratchFolder();
  private final SnapshotStore disk = SnapshotStore.inMemory();

  /** The files at the start of each turn that has a checkpoint. */
  private final Map<String, Map<String, String>> filesAtTurnStart = new LinkedHashMap<>();

  private @Nullable HostSnapshotStore store;
  private @Nullable Sessions sessions;
  private @Nullable Checkpoints checkpoints;
  private CompletableFuture<Session> opening = new CompletableFuture<>();
  private CompletableFuture<TurnResult> turn = new CompletableFuture<>();
  private Optional<Rewind> unchecked = Optional.empty();
  private Optional<Rewind> redoable = Optional.empty();
  private CompletableFuture<?> pendingCall = CompletableFuture.allOf();
  private int moves;
  private int hosts;

  /** A rewind that was asked for, and the two states that it may leave. */
  private record Rewind(Map<String, String> before, Map<String, String> after, int movesBefore) {}

  /** Stored events have a folder that is the same in every trial, and checkpoints the real one. */
  private record TurnInRealFolder(String session, String name, String turn, Path folder)
      implements TurnHook.Context {}

  RewindSimulation(SimulatedEnvironment environment, Random setUp) {
    this.environment = environment;
    this.compacts = setUp.nextBoolean();
    environment.disk.observe(event -> moves += event.is(SessionEvent.Rewound.class) ? 1 : 0);
  }

  @Override
  public int weight(Action.Kind kind) {
    return switch (kind) {
      case WORK -> 16;
      case CLOSE -> 12;
      case BEGIN, FINISH, PAUSE, WAIT -> 8;
      case CRASH -> 5;
      case SPOIL_APPEND, MISBEHAVE -> 3;
      case SAY, STOP, RESTART -> 1;
      default -> 0;
    };
  }

  @Override
  public void open() {
    SimulatedHost host = environment.host();
    store = new HostSnapshotStore(disk, environment.log, this::onNoteStored);
    sessions = environment.sessions();
    checkpoints =
        Checkpoints.builder()
            .store(store)
            .conversations(sessions.conversations())
            .fileEvents(FileEvents.none())
            // A simulated crash leaves the process alive, and so its turns would still count.
            .announceTurnsIn(announcements.root.resolve("host-" + hosts++))
            .scheduler(host)
            .executor(host)
            .ids(environment::newId)
            .build();
    turn = completedFuture(TurnResult.of("none", TurnOutcome.COMPLETED, "", ""));
    pendingCall = CompletableFuture.allOf();
    openSession();
  }

  private void openSession() {
    SessionOptions.Builder options =
        SessionOptions.builder(
                "chat", environment.agent.on(environment.host()), Path.of("/simulated"))
            .limits(SimulatedLimits.SESSION)
            .hook(inScratch(requireNonNull(checkpoints).hook()));
    if (compacts) {
      options.summariser(messages -> completedFuture(messages.size() + " messages"));
    }
    environment.turns.reopening();
    opening = requireNonNull(sessions).open(options.build());
  }

  private TurnHook inScratch(TurnHook hook) {
    UnaryOperator<TurnHook.Context> moved =
        turn -> new TurnInRealFolder(turn.session(), turn.name(), turn.turn(), files.root);
    return new TurnHook() {
      @Override
      public CompletionStage<Prompt> before(Context turn, Prompt prompt) {
        return hook.before(moved.apply(turn), prompt);
      }

      @Override
      public CompletionStage<Void> after(Context turn, TurnResult result) {
        return hook.after(moved.apply(turn), result);
      }

      @Override
      public CompletionStage<Void> abandoned(Context turn) {
        return hook.abandoned(moved.apply(turn));
      }
    };
  }

  private void onNoteStored(String text) {
    StoredEvent note = new StoredEvent("", text.split(" ", 3)[1], text, 0);
    if (note.type().equals("Taken")) {
      filesAtTurnStart.put(note.field("id"), files.copy());
    }
  }

  private Optional<Session> session() {
    return SimulatedEnvironment.opened(opening);
  }

  @Override
  public Optional<Runnable> prepare(Action action) {
    boolean free = unchecked.isEmpty() && turn.isDone() && session().isPresent();
    return switch (action.kind()) {
      case BEGIN ->
          opening.isCompletedExceptionally()
              ? Optional.of(this::openSession)
              : SimulatedEnvironment.when(free, () -> turn = session().orElseThrow().send("go"));
      case WORK ->
          mayEdit()
              ? Optional.of(() -> edit(action.choice()))
              : SimulatedEnvironment.when(!turn.isDone() || !free, () -> {});
      case STOP -> session().map(session -> session::abort);
      case CLOSE ->
          SimulatedEnvironment.when(
              free && !filesAtTurnStart.isEmpty(),
              () -> rewind(action.pick(List.copyOf(filesAtTurnStart.keySet()))));
      case PAUSE -> SimulatedEnvironment.when(free && redoable.isPresent(), this::redo);
      case MISBEHAVE -> Optional.of(() -> requireNonNull(store).failAfter(action.choice() % 3));
      default -> Optional.empty();
    };
  }

  /** Only inside a turn that has a checkpoint, so that every edit is the agent's to take back. */
  private boolean mayEdit() {
    return environment.isAtRest()
        && !turn.isDone()
        && environment
            .agent
            .running()
            .filter(
                attempt ->
                    attempt.channel().host.isAlive()
                        && filesAtTurnStart.containsKey(attempt.channel().turn))
            .isPresent();
  }

  private void edit(int choice) {
    files.edit(choice);
    redoable = Optional.empty();
  }

  private void rewind(String id) {
    apply(requireNonNull(checkpoints).plan(id), requireNonNull(filesAtTurnStart.get(id)));
  }

  private void redo() {
    apply(requireNonNull(checkpoints).planRedo(files.root), redoable.orElseThrow().before());
  }

  private void apply(CompletableFuture<RewindPlan> planning, Map<String, String> after) {
    Rewind rewind = new Rewind(files.copy(), after, moves);
    Checkpoints mine = requireNonNull(checkpoints);
    unchecked = Optional.of(rewind);
    redoable = Optional.empty();
    pendingCall =
        planning
            // With the conversation there already, the journal could not tell which state is right.
            .thenCompose(
                plan ->
                    plan.move().isEmpty()
                        ? completedFuture(Optional.<RewindResult>empty())
                        : mine.force(plan).thenApply(Optional::of))
            .handle(
                (result, failure) -> {
                  if (failure == null) {
                    result.ifPresent(told -> check(rewind, told));
                  }
                  return true;
                });
  }

  private void check(Rewind rewind, RewindResult result) {
    RewindResult.Outcome outcome = result.outcome();
    environment.log.add("rewind", outcome);
    if (outcome != RewindResult.Outcome.UNFINISHED) {
      boolean applied = outcome == RewindResult.Outcome.APPLIED;
      environment.log.require(
          applied == (moves > rewind.movesBefore()),
          Invariant.ALL_OR_NOTHING,
          () -> "the rewind was reported as " + outcome + ", and the journal differs");
      checkFiles(rewind);
      redoable = Optional.of(rewind).filter(done -> applied && !result.plan().target().redo());
    }
  }

  private void checkFiles(Rewind rewind) {
    boolean moved = moves > rewind.movesBefore();
    Map<String, String> expected = moved ? rewind.after() : rewind.before();
    environment.log.require(
        files.copy().equals(expected),
        Invariant.ALL_OR_NOTHING,
        () ->
            "the conversation "
                + (moved ? "moved" : "stayed")
                + ", and the files are "
                + files.copy()
                + ", not "
                + expected);
  }

  /** Any use of the folder must first settle a rewind, whatever became of it. */
  @Override
  public void checkAtRest() {
    if (pendingCall.isDone() && unchecked.isPresent()) {
      Rewind rewind = unchecked.get();
      pendingCall =
          requireNonNull(checkpoints)
              .list(files.root)
              .thenRun(
                  () -> {
                    environment.log.add(
                        "settled", moves > rewind.movesBefore() ? "forwards" : "as it was");
                    checkFiles(rewind);
                    unchecked = Optional.empty();
                  });
    }
  }

  @Override
  public void crashed() {
    requireNonNull(store).hostDied();
  }

  @Override
  public void shutDown() {
    environment.time.advance(Duration.ZERO);
    environment.shutDown(
        () -> {
          requireNonNull(sessions).close();
          requireNonNull(checkpoints).close();
        });
    int locks = requireNonNull(store).locksHeld();
    environment.log.require(
        locks == 0, Invariant.NOTHING_LEFT, () -> "the host left " + locks + " locks");
  }

  @Override
  public void finish() {
    requireNonNull(store).failAfter(-1);
    environment.log.require(
        environment.runUntil(
            () ->
                unchecked.isEmpty()
                    && turn.isDone()
                    && session().isPresent()
                    && environment.turns.haveAllEnded(),
            () -> {
              checkAtRest();
              session().ifPresent(Session::releaseQueue);
              if (opening.isCompletedExceptionally()) {
                openSession();
              }
            }),
        Invariant.RECOVERS,
        () -> "with no more faults, a rewind or a turn never came to rest");
    shutDown();
  }

  @Override
  public void close() {
    ScratchFolder.remove(files.root);
    ScratchFolder.remove(announcements.root);
  }
}
