package dev.muster.convergence.radar.internal;

import dev.muster.convergence.collision.domain.PairVerdict;
import dev.muster.convergence.collision.domain.TrialVerdict;
import dev.muster.convergence.collision.spi.MergeCheck;
import dev.muster.convergence.git.internal.LruCache;
import dev.muster.convergence.git.internal.ScannedWorktrees;
import dev.muster.convergence.radar.internal.domain.ScanResult;
import dev.muster.convergence.radar.internal.domain.SessionPair;
import dev.muster.convergence.radar.internal.domain.TrialResults;
import dev.muster.convergence.radar.internal.domain.TrialSearch;
import dev.muster.core.MusterException;
import dev.muster.core.engine.internal.Engine;
import dev.muster.core.internal.Failures;
import dev.muster.core.machine.internal.Immutable;
import dev.muster.core.time.spi.Scheduler;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Starts a round of trial merges, one at a time, among the worktrees that have been quiet. Scans go
 * on meanwhile. It runs on the scheduler.
 */
public final class TrialScheduler {
  private static final int MOST_TREES = 512;
  private static final String CHANGED = "the check was stopped, since the worktrees have changed";

  /**
   * What a builder was given.
   *
   * @param quiet how long a worktree must stay as it is before it is tried
   */
  public record Settings(MergeCheck check, Duration quiet, Duration timeLimit, long mostBytes) {}

  private final Engine engine;
  private final Settings settings;
  private final Runnable scanSoon;
  private final Map<String, List<TrialVerdict>> resultsByTree = new LruCache<>(MOST_TREES);
  private final Map<String, Instant> quietFrom = new HashMap<>();
  private Map<String, String> revisions = Map.of();
  private Map<String, String> revisionsInRound = Map.of();
  private TrialResults results = TrialResults.NONE;
  private Scheduler.@Nullable Timer timer;
  private @Nullable TrialRound round;

  /** Completes when the latest round's verdicts are among the results. */
  private CompletableFuture<Void> recorded = CompletableFuture.allOf();

  private boolean closed;

  TrialScheduler(Engine engine, Settings settings, Runnable scanSoon) {
    this.engine = engine;
    this.settings = settings;
    this.scanSoon = scanSoon;
  }

  TrialResults results() {
    return results;
  }

  /** Starts a round if one is due, or has a scan made when one will be. */
  void scanned(ScanResult scan, ScannedWorktrees worktrees) {
    Instant now = engine.scheduler().now();
    Map<String, String> before = revisions;
    revisions = TrialResults.revisionsOf(scan, scan.withWork());
    quietFrom.keySet().retainAll(revisions.keySet());
    revisions.forEach(
        (session, revision) -> {
          if (!revision.equals(before.get(session))) {
            quietFrom.put(session, now.plus(settings.quiet()));
          }
        });
    long unchanged =
        revisionsInRound.entrySet().stream().filter(revisions.entrySet()::contains).count();
    if (round != null && isRunning() && unchanged < 2) {
      // It can settle no pair now, and would only be in the way of the host's own builds.
      round.stop(CHANGED);
    } else if (!isRunning()) {
      start(
          scan,
          worktrees,
          Immutable.without(
              scan.withWork(), session -> now.isBefore(quietFrom.getOrDefault(session, now))),
          false);
    }
    cancelTimer();
    // When the last of them is quiet, since one round for all costs no more than one for two.
    quietFrom.values().stream()
        .filter(now::isBefore)
        .max(Comparator.naturalOrder())
        .ifPresent(
            next -> timer = engine.scheduler().schedule(Duration.between(now, next), scanSoon));
  }

  /** Completes when every worktree of this scan has been tried, quiet or not. */
  CompletableFuture<Void> tryAll(ScanResult scan, ScannedWorktrees worktrees) {
    TrialRound running = round;
    if (running == null || !isRunning()) {
      return start(scan, worktrees, scan.withWork(), true);
    }
    if (revisionsInRound.equals(TrialResults.revisionsOf(scan, scan.withWork()))) {
      return recorded;
    }
    running.stop(CHANGED);
    return recorded.thenCompose(stopped -> tryAll(scan, worktrees));
  }

  /** Completes when the check has ended. */
  CompletableFuture<Void> close() {
    cancelTimer();
    closed = true;
    TrialRound running = round;
    if (running == null) {
      return CompletableFuture.allOf();
    }
    running.stop("the radar was closed");
    return recorded;
  }

  private CompletableFuture<Void> start(
      ScanResult scan, ScannedWorktrees worktrees, List<String> sessions, boolean again) {
    TrialResults known = results;
    List<SessionPair> wanted = known.wanted(scan, sessions, again);
    if (wanted.isEmpty() || closed) {
      return CompletableFuture.allOf();
    }
    CompletableFuture<Map<SessionPair, PairVerdict>> verdicts;
    if (round != null && round.isBusy()) {
      verdicts =
          CompletableFuture.failedFuture(new MusterException("an earlier check has not stopped"));
    } else {
      revisionsInRound = TrialResults.revisionsOf(scan, sessions);
      round =
          new TrialRound(
              engine,
              settings,
              worktrees.trialsAmong(sessions),
              resultsByTree,
              checker ->
                  TrialSearch.verdicts(
                      sessions, wanted, pair -> known.mayMerge(pair, scan), checker));
      verdicts = round.verdicts();
    }
    recorded =
        verdicts
            .exceptionally(
                failure -> {
                  Map<SessionPair, PairVerdict> unknown = new HashMap<>();
                  wanted.forEach(
                      pair -> unknown.put(pair, PairVerdict.unknown(Failures.describe(failure))));
                  return unknown;
                })
            .thenAccept(
                found -> {
                  results = results.plus(found, scan, sessions);
                  scanSoon.run();
                });
    return recorded;
  }

  private boolean isRunning() {
    return !recorded.isDone();
  }

  private void cancelTimer() {
    Optional.ofNullable(timer).ifPresent(Scheduler.Timer::cancel);
  }
}
