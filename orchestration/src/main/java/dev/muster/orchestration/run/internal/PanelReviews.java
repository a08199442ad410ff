package dev.muster.orchestration.run.internal;

import dev.muster.core.engine.internal.Engine;
import dev.muster.core.engine.internal.EventCodec;
import dev.muster.core.engine.internal.StreamFold;
import dev.muster.core.journal.spi.Journal;
import dev.muster.orchestration.run.domain.RunEvent;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * The reports of a run's review gate, in the stream {@code run-reviews/<id>}. They lie beside the
 * run's own stream since the machine knows only the answer to the gate's check.
 */
record PanelReviews(Engine engine, EventCodec<RunEvent> codec) {
  static String stream(String run) {
    return "run-reviews/" + run;
  }

  CompletableFuture<Void> add(String run, RunEvent.FindingsMerged review) {
    Journal journal = engine.journal();
    List<Journal.Event> events = List.of(codec.encode(review, engine.scheduler().now()));
    return engine
        .journalCalls()
        .end(stream(run))
        .thenCompose(end -> journal.append(List.of(Journal.Append.to(stream(run), end, events))));
  }

  CompletableFuture<List<RunEvent.FindingsMerged>> of(String run) {
    List<RunEvent.FindingsMerged> none = new ArrayList<>();
    return StreamFold.fold(
            engine,
            codec,
            stream(run),
            new StreamFold.Folded<>(none, 0),
            (reviews, event) -> {
              if (event instanceof RunEvent.FindingsMerged review) {
                reviews.add(review);
              }
              return reviews;
            })
        .thenApply(folded -> List.copyOf(folded.state()));
  }
}
