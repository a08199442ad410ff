package dev.muster.orchestration.run.internal;

import dev.muster.checkpoint.Checkpoints;
import dev.muster.core.MusterException;
import dev.muster.core.engine.internal.Engine;
import dev.muster.core.internal.Failures;
import dev.muster.core.journal.spi.Journal;
import dev.muster.core.session.internal.SessionRegistry;
import dev.muster.orchestration.workspace.domain.Cleanup;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Deletes all that the journal and the checkpoints hold of a run. Every method blocks. */
record RunEraser(Engine engine, SessionRegistry sessions, PanelReviews reviews) {
  /** The team under which a review's sessions are stored is this and the review's id. */
  private static final String REVIEW = "review-";

  Cleanup erase(List<String> runs, Optional<Checkpoints> checkpoints) {
    List<String> members = runs.stream().flatMap(run -> sessionsOf(run).stream()).toList();
    checkpoints.ifPresent(all -> engine.scheduler().await(all.forgetSessions(members)));
    Cleanup done = Cleanup.NOTHING;
    for (String run : runs) {
      try {
        delete(RunStore.stream(run), () -> deleteOtherStreams(run));
        done = done.plus(Cleanup.forgetting(run));
      } catch (MusterException e) {
        done = done.plus(Cleanup.keeping(List.of(run), Failures.describe(e)));
      }
    }
    return done;
  }

  private void deleteOtherStreams(String run) {
    Stream<String> teams =
        engine.journalCalls().await(() -> reviews.of(run)).stream()
            .flatMap(review -> review.review().stream())
            .map(id -> REVIEW + id);
    Stream.concat(
            Stream.concat(teams, Stream.of(run))
                .flatMap(team -> sessionsOf(team).stream())
                .map(SessionRegistry::stream),
            Stream.of(PanelReviews.stream(run), Hosted.stream(run)))
        .toList()
        .forEach(stream -> delete(stream, () -> {}));
  }

  private List<String> sessionsOf(String team) {
    return engine.journalCalls().await(() -> sessions.ofTeam(team));
  }

  /**
   * What hangs on a stream goes before it, so that a deletion that was cut short can be repeated.
   */
  private void delete(String stream, Runnable first) {
    Leases leases = new Leases(engine);
    try {
      Journal.Lease lease = engine.scheduler().await(leases.acquire(stream, stream + " is in use"));
      first.run();
      engine.journalCalls().await(() -> engine.journal().delete(lease));
    } finally {
      engine.scheduler().await(leases.release());
    }
  }
}
