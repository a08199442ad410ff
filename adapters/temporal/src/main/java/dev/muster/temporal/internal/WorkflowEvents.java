package dev.muster.temporal.internal;

import static java.util.stream.Collectors.joining;

import dev.muster.core.journal.spi.Journal;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunState;
import dev.muster.orchestration.run.spi.RunFormat;
import io.temporal.activity.ActivityOptions;
import io.temporal.common.RetryOptions;
import io.temporal.workflow.Promise;
import io.temporal.workflow.Workflow;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;

/** A run's events within its workflow, and how far the journal has them. */
final class WorkflowEvents {
  private record Waiter(int position, Runnable then) {}

  private final RunFormat format;
  private final Consumer<Runnable> inbox;
  private final List<Journal.Event> events = new ArrayList<>();
  private final Deque<Waiter> waiters = new ArrayDeque<>();
  private String run = "";
  private int copied;
  private boolean copying;

  WorkflowEvents(RunFormat format, Consumer<Runnable> inbox) {
    this.format = format;
    this.inbox = inbox;
  }

  static String kinds(List<Journal.Event> events) {
    return events.stream().map(Journal.Event::type).collect(joining(" "));
  }

  void begin(String run, List<Journal.Event> stored) {
    this.run = run;
    events.addAll(stored);
    copied = stored.size();
  }

  /** Whatever else is in the inbox goes first, so that its events go out with these. */
  void add(List<RunEvent> more, Instant at) {
    more.forEach(event -> events.add(format.write(event, at)));
    inbox.accept(this::copy);
  }

  /** Runs once the journal has every event so far. */
  void whenCopied(Runnable then) {
    if (isComplete()) {
      then.run();
    } else {
      waiters.add(new Waiter(events.size(), then));
    }
  }

  boolean isComplete() {
    return copied == events.size();
  }

  int size() {
    return events.size();
  }

  List<Journal.Event> events() {
    return List.copyOf(events);
  }

  RunState fold() {
    RunState state = RunState.initial();
    for (Journal.Event event : events) {
      state = state.apply(format.event(event));
    }
    return state;
  }

  /** No local activity, which could write what the history then fails to keep. */
  private void copy() {
    if (copying || isComplete()) {
      return;
    }
    copying = true;
    List<Journal.Event> batch = List.copyOf(events.subList(copied, events.size()));
    Promise<String> done =
        Workflow.newUntypedActivityStub(
                ActivityOptions.newBuilder()
                    .setStartToCloseTimeout(JournalWriter.TIME_LIMIT.plusSeconds(2))
                    .setRetryOptions(
                        RetryOptions.newBuilder().setMaximumInterval(Duration.ofSeconds(5)).build())
                    .build())
            .executeAsync("Copy", String.class, run, (long) copied, batch);
    done.handle(
        (kinds, failure) -> {
          inbox.accept(() -> copied(batch, done.get()));
          return null;
        });
  }

  /**
   * Temporal checks only that a replay asks for the same activities. This also holds the machine to
   * the events that it gave the first time.
   */
  private void copied(List<Journal.Event> batch, String stored) {
    if (!stored.equals(kinds(batch))) {
      throw new IllegalStateException(
          "this version of Muster decides run "
              + run
              + " differently: after event "
              + copied
              + " the history has ["
              + stored
              + "], and the machine now gives ["
              + kinds(batch)
              + "]");
    }
    copying = false;
    copied += batch.size();
    while (!waiters.isEmpty() && waiters.element().position() <= copied) {
      waiters.remove().then().run();
    }
    copy();
  }
}
