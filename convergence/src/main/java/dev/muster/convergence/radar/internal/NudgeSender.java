package dev.muster.convergence.radar.internal;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.convergence.collision.domain.Collision;
import dev.muster.convergence.git.internal.ScannedWorktrees;
import dev.muster.convergence.nudge.domain.Nudge;
import dev.muster.convergence.nudge.internal.NudgeChannel;
import dev.muster.convergence.radar.domain.RadarReport;
import dev.muster.convergence.radar.internal.domain.RadarMachine;
import dev.muster.core.engine.internal.Engine;
import dev.muster.core.internal.Failures;
import dev.muster.core.internal.Futures;
import dev.muster.core.time.spi.Scheduler;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Sends nudges to the sessions that need one. Each has one delivery at a time: wait until the
 * collision has stood for a moment, scan again, gather what the peers have done, and deliver what
 * the machine then raises. It runs on the scheduler.
 */
final class NudgeSender {
  private static final int MOST_ATTEMPTS = 8;
  private static final int MOST_PEERS = 10;
  private static final int AT_WORK = 2;
  private static final Duration FIRST_RETRY = Duration.ofSeconds(2);
  private static final Duration FREE_CHECK_INTERVAL = Duration.ofMillis(200);

  private final Engine engine;
  private final RadarJournal journal;
  private final Supplier<CompletableFuture<RadarReport>> scan;
  private final Supplier<ScannedWorktrees> worktrees;
  private final Duration delay;
  private final Map<String, String> tasks = new TreeMap<>();
  private final Map<String, NudgeChannel> channels = new TreeMap<>();
  private final Map<String, Delivery> deliveries = new TreeMap<>();

  NudgeSender(
      Engine engine,
      RadarJournal journal,
      Supplier<CompletableFuture<RadarReport>> scan,
      Supplier<ScannedWorktrees> worktrees,
      Duration delay) {
    this.engine = engine;
    this.journal = journal;
    this.scan = scan;
    this.worktrees = worktrees;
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

  /** An empty one is forgotten. */
  void setTask(String session, String task) {
    tasks.put(session, task);
    tasks.remove(session, "");
  }

  /** Starts a delivery for each session that needs a nudge and has none. */
  void startDeliveries() {
    channels.forEach(
        (session, channel) -> {
          if (channel.isLive() && journal.isClear(session)) {
            channel.withdraw();
          }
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
            .thenCompose(report -> offer(session, engine.newId(), AT_WORK))
            .thenApply(RadarMachine.Reply::nudge);
  }

  private CompletableFuture<RadarMachine.Reply> offer(String session, String id, int placing) {
    Map<String, RadarMachine.Peer> peers = new ConcurrentHashMap<>();
    ScannedWorktrees scanned = worktrees.get();
    List<CompletableFuture<?>> reads = new ArrayList<>();
    for (Collision collision : journal.notYetTold(session).stream().limit(MOST_PEERS).toList()) {
      String peer = collision.peerOf(session);
      int advantage = placing(peer) - placing;
      reads.add(
          task(peer)
              .thenAcceptBoth(
                  engine
                      .blocking(() -> scanned.hunks(peer, collision))
                      .exceptionally(unreadable -> ""),
                  (task, hunks) -> peers.put(peer, new RadarMachine.Peer(task, hunks, advantage))));
    }
    return Futures.all(reads)
        .thenComposeAsync(
            read -> journal.submit(new RadarMachine.OfferNudge(session, id, Map.copyOf(peers))),
            engine.scheduler());
  }

  /** How cheaply a session could make room: within its turn, with another turn, or not at all. */
  private int placing(String session) {
    NudgeChannel channel = channels.get(session);
    if (channel == null || !channel.isLive()) {
      return 0;
    }
    return channel.isAtWork() ? AT_WORK : channel.givesTurns() ? 1 : 0;
  }

  private CompletableFuture<String> task(String session) {
    NudgeChannel channel = channels.get(session);
    return channel == null || tasks.containsKey(session)
        ? completedFuture(tasks.getOrDefault(session, ""))
        : channel.task();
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
      if (!channel.isLive() || !journal.needsNudge(session)) {
        end();
      } else if (channel.isFree()) {
        then(scan.get(), report -> offerNow());
      } else {
        after(FREE_CHECK_INTERVAL, this::begin);
      }
    }

    private void offerNow() {
      String id = engine.newId();
      then(
          Futures.guard(() -> offer(session, id, placing(session))),
          reply ->
              reply
                  .nudge()
                  .ifPresentOrElse(nudge -> deliver(nudge, !nudge.id().equals(id)), this::end));
    }

    private void deliver(Nudge nudge, boolean again) {
      attempts = again ? attempts + 1 : 1;
      CompletableFuture<Boolean> heard = Futures.guard(() -> channel.deliver(nudge, again, ended));
      then(
          heard.handle((done, failure) -> Optional.ofNullable(failure).map(Failures::describe)),
          failure -> {
            if (failure.isEmpty() && !heard.join()) {
              // What it says may no longer be so, now that the turn is over.
              attempts--;
              after(delay, this::begin);
            } else if (failure.isPresent() && (attempts < MOST_ATTEMPTS || !channel.isLive())) {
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
