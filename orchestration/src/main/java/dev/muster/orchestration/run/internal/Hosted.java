package dev.muster.orchestration.run.internal;

import dev.muster.core.engine.internal.Engine;
import dev.muster.core.engine.internal.EventCodec;
import dev.muster.core.journal.spi.Journal;
import dev.muster.core.machine.internal.Added;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.workspace.domain.ProjectId;
import dev.muster.orchestration.workspace.internal.Fork;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** The stream {@code hosted/<id>}, whose one event says that another engine drives the run. */
sealed interface Hosted {
  /** The run, the commit that it starts from, and for reviewers what they compare that with. */
  record RunHosted(
      RunSpec spec, String base, Optional<Fork> fork, @Added Optional<ProjectId> project)
      implements Hosted {}

  static String stream(String run) {
    return "hosted/" + run;
  }

  static CompletableFuture<Void> store(Engine engine, String run, RunHosted note) {
    Journal.Event event = new EventCodec<>(Hosted.class).encode(note, engine.scheduler().now());
    return engine.journal().append(List.of(Journal.Append.to(stream(run), 0, List.of(event))));
  }

  static CompletableFuture<Optional<RunHosted>> find(Engine engine, String run) {
    String stream = stream(run);
    return engine
        .journal()
        .readForwards(stream, 0, 1)
        .thenApply(
            page ->
                page.stream()
                    .findFirst()
                    .map(
                        entry -> (RunHosted) new EventCodec<>(Hosted.class).decode(stream, entry)));
  }
}
