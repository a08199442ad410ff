package dev.muster.orchestration.fleet.internal;

import dev.muster.core.engine.internal.Engine;
import dev.muster.core.engine.internal.EventCodec;
import dev.muster.core.journal.spi.Journal;
import dev.muster.core.machine.internal.Added;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.run.internal.ExternalRuns;
import dev.muster.orchestration.workspace.domain.ProjectId;
import dev.muster.orchestration.workspace.internal.Fork;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** The streams {@code hosted/<id>}, each with one event, which says that a fleet drives the run. */
public record FleetNotes(Engine engine) implements ExternalRuns {
  sealed interface Event {}

  /** The run, the commit that it starts from, and for reviewers what they compare that with. */
  record RunHosted(
      RunSpec spec, String base, Optional<Fork> fork, @Added Optional<ProjectId> project)
      implements Event, Note {}

  @Override
  public String stream(String run) {
    return "hosted/" + run;
  }

  CompletableFuture<Void> store(String run, RunHosted note) {
    Journal.Event event = new EventCodec<>(Event.class).encode(note, engine.scheduler().now());
    return engine.journal().append(List.of(Journal.Append.to(stream(run), 0, List.of(event))));
  }

  @Override
  public CompletableFuture<Optional<RunHosted>> find(String run) {
    return engine
        .journal()
        .readForwards(stream(run), 0, 1)
        .thenApply(page -> page.stream().findFirst().map(entry -> decode(run, entry)));
  }

  private RunHosted decode(String run, Journal.Entry entry) {
    return (RunHosted) new EventCodec<>(Event.class).decode(stream(run), entry);
  }
}
