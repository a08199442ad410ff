package dev.muster.core.session.internal;

import dev.muster.core.engine.internal.Engine;
import dev.muster.core.engine.internal.JournalCalls;
import dev.muster.core.internal.Failures;
import dev.muster.core.session.SessionSummary;
import dev.muster.core.session.domain.SessionEvent;
import dev.muster.core.session.domain.SessionState;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;

/** Lists sessions. It folds one at a time, to leave the journal free. */
record SessionLister(Engine engine, SessionStore store, Predicate<String> isOpen) {
  private static final int MAX_SESSIONS = 1000;

  private record Summary(
      String id,
      String name,
      String title,
      String folder,
      Instant updatedAt,
      boolean isOpen,
      SessionState state,
      Optional<String> problem)
      implements SessionSummary {}

  /** Those of these that were not closed for good, the last to be active first. */
  CompletableFuture<List<SessionSummary>> list(List<String> ids) {
    List<SessionSummary> found = new ArrayList<>();
    CompletableFuture<Void> chain = CompletableFuture.allOf();
    for (String id : ids) {
      chain =
          chain.thenCompose(
              done -> found.size() < MAX_SESSIONS ? add(id, found) : CompletableFuture.allOf());
    }
    return chain.thenApply(
        done ->
            found.stream()
                .sorted(Comparator.comparing(SessionSummary::updatedAt).reversed())
                .toList());
  }

  private CompletableFuture<Void> add(String id, List<SessionSummary> found) {
    return find(id)
        .thenAccept(
            summary -> summary.filter(one -> !one.state().isClosed()).ifPresent(found::add));
  }

  CompletableFuture<Optional<SessionSummary>> find(String id) {
    return engine
        .journalCalls()
        .timed(
            () ->
                engine
                    .journal()
                    .readBackwards(SessionRegistry.stream(id), Long.MAX_VALUE, 1)
                    .thenCompose(
                        last ->
                            last.isEmpty()
                                ? CompletableFuture.completedFuture(Optional.empty())
                                : summary(id, last.get(0).event().at()).thenApply(Optional::of)));
  }

  private CompletableFuture<SessionSummary> summary(String id, Instant updatedAt) {
    return store
        .load(SessionRegistry.stream(id))
        .<SessionSummary>thenApply(
            folded -> {
              SessionState state = folded.state();
              SessionEvent.SessionOpened opened = state.opened().orElseThrow();
              return new Summary(
                  id,
                  opened.name(),
                  state.title(),
                  opened.folder(),
                  updatedAt,
                  isOpen.test(id),
                  state,
                  Optional.empty());
            })
        .exceptionallyCompose(
            failure ->
                JournalCalls.isOutage(failure)
                    ? CompletableFuture.failedFuture(failure)
                    : CompletableFuture.completedFuture(
                        new Summary(
                            id,
                            id,
                            id,
                            "",
                            updatedAt,
                            false,
                            SessionState.initial(),
                            Optional.of(Failures.describe(failure)))));
  }
}
