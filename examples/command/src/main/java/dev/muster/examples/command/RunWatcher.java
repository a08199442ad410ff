package dev.muster.examples.command;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.core.MusterException;
import dev.muster.core.Subscription;
import dev.muster.core.permission.spi.PermissionHandler;
import dev.muster.orchestration.Muster;
import dev.muster.orchestration.Run;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunOutcome;
import dev.muster.orchestration.run.domain.RunResult;
import dev.muster.orchestration.workspace.domain.FileTally;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Sees one run through for the user: shows its progress, passes on a stop, and prints its end. */
final class RunWatcher {
  private static final Duration TICK = Duration.ofMillis(250);

  /** An error in the JVM can lose the last events on their way here. */
  private static final int MOST_TICKS_AFTER_END = 20;

  private final Terminal terminal;
  private final Path project;
  private final Consumer<Ending> endings;
  private final ProgressDisplay display;
  private final long began = System.nanoTime();
  private boolean onFleet;
  private Optional<Muster> muster = Optional.empty();

  /** What there is to print once a run has ended. */
  record Ending(List<String> summary, Supplier<ObjectNode> document) {
    void print(Terminal terminal, boolean json) {
      summary.forEach((json ? terminal.err() : terminal.out())::println);
      if (json) {
        terminal.out().println(CommandJson.write(document.get()));
      }
    }
  }

  RunWatcher(Terminal terminal, Path project, boolean json) {
    this(terminal, project, ending -> ending.print(terminal, json));
  }

  /** As the other, for a command that prints the end in its own way. */
  RunWatcher(Terminal terminal, Path project, Consumer<Ending> endings) {
    this.endings = endings;
    this.terminal = terminal;
    this.project = project;
    this.display = new ProgressDisplay(terminal.err(), terminal.screen(), this::elapsed);
  }

  /** Gives it the instance that can tell the files of work which the run never looked at. */
  RunWatcher on(Muster host) {
    muster = Optional.of(host);
    return this;
  }

  /** Notes that the run's worktrees are on another machine. */
  RunWatcher onFleet() {
    onFleet = true;
    return this;
  }

  /** A handler that asks the user, in among the progress. */
  PermissionHandler prompt() {
    return new PermissionPrompt(terminal, display);
  }

  /** Starts the run, unless the user has already said to stop. Returns the exit code at its end. */
  int watch(Supplier<Run> start, RunHints hints) {
    return watch(start, hints, EarlierEvents.NONE);
  }

  /** As {@link #watch}, for a run with events that are over and are not to be shown as news. */
  int watchResumed(Supplier<Run> resume, RunHints hints, boolean hadEnded) {
    return watch(resume, hints, hadEnded ? EarlierEvents.ALL : EarlierEvents.UNTIL_RESUMED);
  }

  private int watch(Supplier<Run> start, RunHints hints, EarlierEvents past) {
    if (terminal.stop().isDone()) {
      return neverStarted();
    }
    Run run;
    try {
      run = start.get();
    } catch (MusterException e) {
      // Ctrl-C also reaches a git that is just starting, whose death is no fault in the input.
      if (terminal.stop().isDone()) {
        return neverStarted();
      }
      throw e;
    }
    terminal.stop().thenRun(run::cancel);
    RunProgress progress = new RunProgress(display);
    List<RunEvent> history = new ArrayList<>();
    RunResult result = follow(run, progress, past, history);

    Optional<List<FileTally>> files = files(result);
    RunEndText text = new RunEndText(result, files.orElse(List.of()), project, hints, elapsed());
    terminal.err().println();
    endings.accept(
        new Ending(
            onFleet ? text.ofFleet() : text.ofThisMachine(),
            () -> CommandJson.run(result, files, history, project)));
    int exit =
        result.outcome() == RunOutcome.COMPLETED ? ExitCodes.SUCCESS : ExitCodes.OTHER_OUTCOME;
    // A team of reviewers exits as a review does, and with 0 only if its run completed too.
    return progress.onlyReviews()
        ? Math.max(exit, result.teamReview().map(ExitCodes::of).orElse(ExitCodes.NO_VERDICT))
        : exit;
  }

  /** Empty if they cannot be told, which must not read as no work. */
  private Optional<List<FileTally>> files(RunResult result) {
    if (!result.changed() || !result.evidence().files().isEmpty()) {
      return Optional.of(result.evidence().files());
    }
    try {
      return muster.map(
          host ->
              host.change(result.run()).files().stream()
                  .map(file -> new FileTally(file.path(), file.added(), file.removed()))
                  .toList());
    } catch (MusterException unreadable) {
      // The journal or git may be why the run ended, and its reason says so.
      return Optional.empty();
    }
  }

  /** Listens on this thread, so that every event is shown before the summary is. */
  private RunResult follow(
      Run run, RunProgress progress, EarlierEvents past, List<RunEvent> history) {
    BlockingQueue<Runnable> inbox = new LinkedBlockingQueue<>();
    CompletableFuture<RunResult> result = run.result();
    result.whenComplete((done, failure) -> inbox.add(() -> {}));
    List<RunEvent> events = new ArrayList<>();
    Consumer<RunEvent> listener =
        event -> {
          events.add(event);
          if (!(event instanceof RunEvent.MemberActivity)) {
            history.add(event);
          }
        };
    try (Subscription listening = run.subscribe(inbox::add, listener)) {
      // The first delivery holds all that had happened by the time we subscribed.
      while (events.isEmpty()) {
        inbox.take().run();
      }
      List<RunEvent> earlier = events.subList(0, past.lengthIn(events));
      progress.recall(earlier);
      earlier.clear();
      int quietTicks = 0;
      while (true) {
        events.forEach(progress::show);
        events.clear();
        if ((result.isDone() && (progress.sawEnd() || quietTicks > MOST_TICKS_AFTER_END))
            || result.isCompletedExceptionally()) {
          break;
        }
        display.status(progress.status());
        Runnable delivery = inbox.poll(TICK.toMillis(), TimeUnit.MILLISECONDS);
        if (delivery != null) {
          delivery.run();
        } else if (result.isDone()) {
          quietTicks++;
        }
      }
    } catch (InterruptedException e) {
      run.cancel();
      Thread.currentThread().interrupt();
    } finally {
      display.close();
    }
    return result.join();
  }

  private int neverStarted() {
    String reason = "cancelled before the run started";
    endings.accept(
        new Ending(
            List.of("Cancelled before the run started. Nothing changed."),
            () -> CommandJson.neverStarted(reason, project)));
    return ExitCodes.OTHER_OUTCOME;
  }

  private Duration elapsed() {
    return Duration.ofNanos(System.nanoTime() - began);
  }

  /** Which of a run's events happened before this command did. */
  private enum EarlierEvents {
    NONE,
    UNTIL_RESUMED,
    ALL;

    int lengthIn(List<RunEvent> events) {
      return switch (this) {
        case NONE -> 0;
        case UNTIL_RESUMED -> events.lastIndexOf(new RunEvent.RunResumed()) + 1;
        case ALL -> events.size();
      };
    }
  }
}
