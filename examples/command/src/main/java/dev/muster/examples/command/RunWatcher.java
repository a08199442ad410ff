package dev.muster.examples.command;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.core.MusterException;
import dev.muster.core.Subscription;
import dev.muster.core.permission.spi.PermissionHandler;
import dev.muster.orchestration.Run;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunOutcome;
import dev.muster.orchestration.run.domain.RunResult;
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
  private final boolean json;
  private final Consumer<ObjectNode> documents;
  private final ProgressDisplay display;
  private final long began = System.nanoTime();
  private boolean onFleet;

  RunWatcher(Terminal terminal, Path project, boolean json) {
    this(terminal, project, json, document -> terminal.out().println(CommandJson.write(document)));
  }

  /** As the other, for a command that puts the run's JSON into a document of its own. */
  RunWatcher(Terminal terminal, Path project, boolean json, Consumer<ObjectNode> documents) {
    this.documents = documents;
    this.terminal = terminal;
    this.project = project;
    this.json = json;
    this.display = new ProgressDisplay(terminal.err(), terminal.screen(), this::elapsed);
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
  int watch(Supplier<Run> start, ResumeHint hint) {
    return watch(start, hint, EarlierEvents.NONE);
  }

  /** As {@link #watch}, for a run with events that are over and are not to be shown as news. */
  int watchResumed(Supplier<Run> resume, ResumeHint hint, boolean hadEnded) {
    return watch(resume, hint, hadEnded ? EarlierEvents.ALL : EarlierEvents.UNTIL_RESUMED);
  }

  private int watch(Supplier<Run> start, ResumeHint hint, EarlierEvents past) {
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

    Optional<List<String>> resume = hint.after(result);
    List<String> summary =
        resume
            .map(command -> RunEndText.resumable(result, project, command, elapsed()))
            .orElseGet(
                () ->
                    onFleet
                        ? RunEndText.ofFleet(result, project, elapsed())
                        : RunEndText.of(result, project, progress.leavesFiles(), elapsed()));
    terminal.err().println();
    print(summary, () -> CommandJson.run(result, history, project, resume.isPresent()));
    int exit =
        result.outcome() == RunOutcome.COMPLETED ? ExitCodes.SUCCESS : ExitCodes.OTHER_OUTCOME;
    // A team of reviewers exits as a review does, and with 0 only if its run completed too.
    return progress.onlyReviews()
        ? Math.max(exit, result.teamReview().map(ExitCodes::of).orElse(ExitCodes.NO_VERDICT))
        : exit;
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
    print(
        List.of("Cancelled before the run started. Nothing changed."),
        () -> CommandJson.neverStarted(reason, project));
    return ExitCodes.OTHER_OUTCOME;
  }

  private void print(List<String> summary, Supplier<ObjectNode> document) {
    summary.forEach((json ? terminal.err() : terminal.out())::println);
    if (json) {
      documents.accept(document.get());
    }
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
