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
 * The workflow's line to a seat: it claims one when the first task needs it, and calls it on its
 * worker's own queue.
 *
 * <p>A missed heartbeat only repeats the call, since Temporal itself may have been down. The worker
 * counts as lost when it then fails to pick the call up twice.
 */
final class SeatLine {
  private static final Duration LONGEST_TASK = Duration.ofDays(30);
  private static final Duration CLAIM_LIMIT = Duration.ofSeconds(10);
  private static final Duration NOTE_LIMIT = Duration.ofSeconds(30);

  private final Consumer<Runnable> inbox;
  private final List<CancellationScope> underWay = new ArrayList<>();
  private final List<Runnable> waiting = new ArrayList<>();
  private String run = "";
  private Optional<Activities.Address> seat = Optional.empty();
  private long epoch;

  /** Whether a delay or a claim has to end before any call is made. */
  private boolean blocked;

  SeatLine(Consumer<Runnable> inbox) {
    this.inbox = inbox;
  }

  void begin(String run, Optional<Activities.Address> seat) {
    this.run = run;
    this.seat = seat;
    this.epoch = seat.map(Activities.Address::epoch).orElse(0L);
  }

  Optional<Activities.Address> seat() {
    return seat;
  }

  /**
   * @param call given the seat's id, at the last moment
   */
  void perform(
      String summary,
      Function<String, Activities.Call> call,
      Consumer<Journal.Event> answered,
      Consumer<RuntimeException> failed) {
    waiting.add(
        () ->
            twice(
                () ->
                    Workflow.newUntypedActivityStub(
                            atSeat(LONGEST_TASK)
                                .setHeartbeatTimeout(patience())
                                .setSummary(summary)
                                .build())
                        .executeAsync(
                            "Perform", Journal.Event.class, call.apply(seat.orElseThrow().id())),
                answered,
                failed));
    proceed();
  }

  /** If the seat is gone, the task that this is about will show that. */
  void notify(String activity, Object... arguments) {
    if (seat.isPresent()) {
      twice(() -> note(activity, arguments), done -> {}, failure -> {});
    }
  }

  void leave(boolean forGood, Runnable then) {
    if (seat.isEmpty()) {
      then.run();
    } else {
      twice(() -> note(forGood ? "Leave" : "Release"), done -> then.run(), failure -> then.run());
    }
  }

  /** Drops what is under way. A seat that is not kept finds that out by asking. */
  void reset(boolean keepSeat, Duration delay) {
    underWay.forEach(CancellationScope::cancel);
    underWay.clear();
    waiting.clear();
    seat = seat.filter(held -> keepSeat);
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
    if (seat.isEmpty()) {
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
          seat = Optional.of(claimed);
          unblock();
        },
        failure -> unblock());
  }

  private Promise<Void> note(String activity, Object... arguments) {
    return Workflow.newUntypedActivityStub(atSeat(NOTE_LIMIT).build())
        .executeAsync(
            activity,
            Void.class,
            Stream.concat(Stream.of(seat.orElseThrow().id()), Stream.of(arguments)).toArray());
  }

  private ActivityOptions.Builder atSeat(Duration limit) {
    return ActivityOptions.newBuilder()
        .setTaskQueue(seat.orElseThrow().queue())
        .setScheduleToStartTimeout(patience())
        .setStartToCloseTimeout(limit)
        .setRetryOptions(retries());
  }

  private Duration patience() {
    return Duration.ofMillis(seat.orElseThrow().patienceMillis());
  }

  private static RetryOptions retries() {
    return RetryOptions.newBuilder()
        .setInitialInterval(Duration.ofMillis(100))
        .setMaximumInterval(Duration.ofSeconds(5))
        .build();
  }

  private <T> void twice(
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
