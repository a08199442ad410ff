package dev.muster.temporal.internal;

import dev.muster.core.journal.spi.Journal;
import io.temporal.activity.ActivityOptions;
import io.temporal.common.RetryOptions;
import io.temporal.failure.TimeoutFailure;
import io.temporal.workflow.CancellationScope;
import io.temporal.workflow.Promise;
import io.temporal.workflow.Workflow;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Calls a run's slot from its workflow: it claims one when the first task needs it, and calls it on
 * its worker's own queue.
 *
 * <p>A missed heartbeat only repeats the call, since Temporal itself may have been down. The worker
 * counts as lost when it then fails to pick the call up twice.
 */
final class SlotCaller {
  private static final Duration LONGEST_TASK = Duration.ofDays(30);
  private static final Duration CLAIM_LIMIT = Duration.ofSeconds(10);
  private static final Duration SHORT_CALL_LIMIT = Duration.ofSeconds(30);

  private final Consumer<Runnable> inbox;
  private final List<CancellationScope> underWay = new ArrayList<>();
  private final List<Runnable> waiting = new ArrayList<>();
  private String run = "";
  private Optional<Activities.Address> slot = Optional.empty();
  private long epoch;

  /** Whether a delay or a claim has to end before any call is made. */
  private boolean blocked;

  SlotCaller(Consumer<Runnable> inbox) {
    this.inbox = inbox;
  }

  void begin(String run, Optional<Activities.Address> slot) {
    this.run = run;
    this.slot = slot;
    this.epoch = slot.map(Activities.Address::epoch).orElse(0L);
  }

  Optional<Activities.Address> slot() {
    return slot;
  }

  /**
   * @param call given the slot's id, at the last moment
   */
  void perform(
      String summary,
      Function<String, Activities.Call> call,
      Consumer<Journal.Event> answered,
      Consumer<RuntimeException> failed) {
    waiting.add(
        () ->
            startWithOneRetry(
                () ->
                    Workflow.newUntypedActivityStub(
                            atSlot(LONGEST_TASK)
                                .setHeartbeatTimeout(silenceLimit())
                                .setSummary(summary)
                                .build())
                        .executeAsync(
                            "Perform", Journal.Event.class, call.apply(slot.orElseThrow().id())),
                answered,
                failed));
    proceed();
  }

  /** If the slot is gone, the task that this is about will show that. */
  void notify(String activity, Object... arguments) {
    if (slot.isPresent()) {
      startWithOneRetry(() -> shortCall(activity, arguments), done -> {}, failure -> {});
    }
  }

  void leave(boolean forGood, Runnable then) {
    if (slot.isEmpty()) {
      then.run();
    } else {
      startWithOneRetry(
          () -> shortCall(forGood ? "Leave" : "Release"),
          done -> then.run(),
          failure -> then.run());
    }
  }

  /** Drops what is under way. A slot that is not kept finds that out by asking. */
  void reset(boolean keepSlot, Duration delay) {
    underWay.forEach(CancellationScope::cancel);
    underWay.clear();
    waiting.clear();
    slot = slot.filter(held -> keepSlot);
    blocked = !delay.isZero();
    if (blocked) {
      start(() -> Workflow.newTimer(delay), due -> unblock(), failure -> unblock());
    }
  }

  private void unblock() {
    blocked = false;
    proceed();
  }

  private void proceed() {
    if (blocked || waiting.isEmpty()) {
      return;
    }
    if (slot.isEmpty()) {
      claim();
      return;
    }
    List<Runnable> due = List.copyOf(waiting);
    waiting.clear();
    due.forEach(Runnable::run);
  }

  /** An epoch is the server's time, so it goes on rising in a workflow that is started afresh. */
  private void claim() {
    blocked = true;
    epoch = Math.max(epoch + 1, Workflow.currentTimeMillis());
    ActivityOptions options =
        ActivityOptions.newBuilder()
            .setTaskQueue(Activities.claims(Workflow.getInfo().getTaskQueue()))
            .setStartToCloseTimeout(CLAIM_LIMIT)
            .setRetryOptions(retries())
            .build();
    start(
        () ->
            Workflow.newUntypedActivityStub(options)
                .executeAsync("Claim", Activities.Address.class, run, epoch),
        claimed -> {
          slot = Optional.of(claimed);
          unblock();
        },
        failure -> unblock());
  }

  private Promise<Void> shortCall(String activity, Object... arguments) {
    return Workflow.newUntypedActivityStub(atSlot(SHORT_CALL_LIMIT).build())
        .executeAsync(
            activity,
            Void.class,
            Stream.concat(Stream.of(slot.orElseThrow().id()), Stream.of(arguments)).toArray());
  }

  private ActivityOptions.Builder atSlot(Duration limit) {
    return ActivityOptions.newBuilder()
        .setTaskQueue(slot.orElseThrow().queue())
        .setScheduleToStartTimeout(silenceLimit())
        .setStartToCloseTimeout(limit)
        .setRetryOptions(retries());
  }

  private Duration silenceLimit() {
    return Duration.ofMillis(slot.orElseThrow().patienceMillis());
  }

  private static RetryOptions retries() {
    return RetryOptions.newBuilder()
        .setInitialInterval(Duration.ofMillis(100))
        .setMaximumInterval(Duration.ofSeconds(5))
        .build();
  }

  private <T> void startWithOneRetry(
      Supplier<Promise<T>> call, Consumer<T> done, Consumer<RuntimeException> failed) {
    start(
        call,
        done,
        failure -> {
          if (failure.getCause() instanceof TimeoutFailure) {
            start(call, done, failed);
          } else {
            failed.accept(failure);
          }
        });
  }

  /** The outcome comes through the inbox, unless there was a reset first. */
  private <T> void start(
      Supplier<Promise<T>> call, Consumer<T> done, Consumer<RuntimeException> failed) {
    Workflow.newCancellationScope(
            scope -> {
              underWay.add(scope);
              call.get()
                  .handle(
                      (value, failure) -> {
                        inbox.accept(
                            () -> {
                              if (!underWay.remove(scope)) {
                                return;
                              }
                              if (failure == null) {
                                done.accept(value);
                              } else {
                                failed.accept(failure);
                              }
                            });
                        return null;
                      });
            })
        .run();
  }
}
