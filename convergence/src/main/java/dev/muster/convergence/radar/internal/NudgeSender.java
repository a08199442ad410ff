package dev.muster.convergence.radar.internal;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.convergence.nudge.domain.Nudge;
import dev.muster.convergence.nudge.internal.NudgeChannel;
import dev.muster.convergence.radar.domain.RadarReport;
import dev.muster.convergence.radar.internal.domain.RadarMachine;
import dev.muster.core.engine.internal.Engine;
import dev.muster.core.internal.Failures;
import dev.muster.core.internal.Futures;
import dev.muster.core.time.spi.Scheduler;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Sends nudges to the sessions that need one. Each has one delivery at a time: wait until the
 * collision has stood for a moment and the session is free, scan again, and deliver what the
 * machine then raises. It runs on the scheduler.
 */
final class NudgeSender {
  private static final int MOST_ATTEMPTS = 8;
  private static final Duration FIRST_RETRY = Duration.ofSeconds(2);
  private static final Duration FREE_CHECK_INTERVAL = Duration.ofMillis(200);

  private final Engine engine;
  private final RadarJournal journal;
  private final Supplier<CompletableFuture<RadarReport>> scan;
  private final Duration delay;
  private final Map<String, NudgeChannel> channels = new TreeMap<>();
  private final Map<String, Delivery> deliveries = new TreeMap<>();

  NudgeSender(
      Engine engine,
      RadarJournal journal,
      Supplier<CompletableFuture<RadarReport>> scan,
      Duration delay) {
    this.engine = engine;
    this.journal = journal;
    this.scan = scan;
    this.delay = delay;
  }

  void setChannel(String session, Optional<NudgeChannel> channel) {
    channels.remove(session);
    channel.ifPresent(given -> channels.put(session, given));
    Delivery delivery = deliveries.get(session);
    if (delivery != null) {
      delivery.end();
    }
  }

  /** Starts a delivery for each session that needs a nudge and has none. */
  void startDeliveries() {
    channels.forEach(
        (session, channel) -> {
          if (!deliveries.containsKey(session) && channel.isLive() && journal.needsNudge(session)) {
            Delivery delivery = new Delivery(session, channel);
            deliveries.put(session, delivery);
            delivery.after(delay, delivery::begin);
          }
        });
  }

  /** What to add to a prompt, for a session that is nudged in no other way. */
  CompletableFuture<Optional<Nudge>> nudgeForPrompt(String session) {
    return channels.containsKey(session)
        ? completedFuture(Optional.empty())
        : scan.get()
            .thenCompose(
                report -> journal.submit(new RadarMachine.OfferNudge(session, engine.newId())))
            .thenApply(RadarMachine.Reply::nudge);
  }

  CompletableFuture<RadarMachine.Reply> delivered(Nudge nudge) {
    return journal.submit(
        new RadarMachine.NudgeEnded(nudge.session(), nudge.id(), Optional.empty()));
  }

  void close() {
    channels.clear();
    List.copyOf(deliveries.values()).forEach(Delivery::end);
  }

  private final class Delivery {
    private final String session;
    private final NudgeChannel channel;
    private final CompletableFuture<Void> ended = new CompletableFuture<>();
    private Scheduler.@Nullable Timer timer;
    private int attempts;

    Delivery(String session, NudgeChannel channel) {
      this.session = session;
      this.channel = channel;
    }

    void begin() {
      awaitFree(channel.whenFree());
    }

    private void awaitFree(BooleanSupplier free) {
      if (!channel.isLive() || !journal.needsNudge(session)) {
        end();
      } else if (free.getAsBoolean()) {
        then(scan.get(), report -> offer());
      } else {
        after(FREE_CHECK_INTERVAL, () -> awaitFree(free));
      }
    }

    private void offer() {
      String id = engine.newId();
      then(
          journal.submit(new RadarMachine.OfferNudge(session, id)),
          reply ->
              reply
                  .nudge()
                  .ifPresentOrElse(nudge -> deliver(nudge, !nudge.id().equals(id)), this::end));
    }

    private void deliver(Nudge nudge, boolean again) {
      attempts = again ? attempts + 1 : 1;
      then(
          Futures.guard(() -> channel.deliver(nudge, again, ended).thenRun(() -> {}))
              .handle((done, failure) -> Optional.ofNullable(failure).map(Failures::describe)),
          failure -> {
            if (failure.isPresent() && (attempts < MOST_ATTEMPTS || !channel.isLive())) {
              after(FIRST_RETRY.multipliedBy(1L << (attempts - 1)), this::begin);
            } else {
              then(
                  journal.submit(new RadarMachine.NudgeEnded(session, nudge.id(), failure)),
                  reply -> {
                    end();
                    startDeliveries();
                  });
            }
          });
    }

    /** If the radar itself fails, the delivery ends, and the next good scan starts another. */
    private <T> void then(CompletableFuture<T> step, Consumer<T> next) {
      step.whenCompleteAsync(
          (value, failure) -> {
            if (failure != null) {
              end();
            } else if (!ended.isDone()) {
              next.accept(value);
            }
          },
          engine.scheduler());
    }

    void after(Duration wait, Runnable task) {
      timer = engine.scheduler().schedule(wait, task);
    }

    void end() {
      if (timer != null) {
        timer.cancel();
      }
      deliveries.remove(session, this);
      ended.complete(null);
    }
  }
}
