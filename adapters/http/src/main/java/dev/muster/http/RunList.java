package dev.muster.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.core.MusterException;
import dev.muster.orchestration.Muster;
import dev.muster.orchestration.RunLog;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunResult;
import dev.muster.orchestration.run.domain.RunState;
import dev.muster.orchestration.run.domain.RunSummary;
import dev.muster.review.finding.domain.ReviewReport;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/**
 * A project's runs, each with how it stands. That takes all of a run's events, so it is remembered
 * until the run has more. Thread-safe; calls block.
 */
final class RunList {
  private static final int GOAL_EXCERPT = 200;
  private static final int KEPT = 1000;

  private record Status(
      long position, String phase, @Nullable Boolean changed, Optional<ReviewReport> review) {}

  private final ServedProject project;
  private final Map<String, Status> known = new LinkedHashMap<>(16, 0.75f, true);

  RunList(ServedProject project) {
    this.project = project;
  }

  JsonNode page(int offset, int limit) {
    List<RunSummary> read = project.muster().runs(offset, limit + 1);
    return WireJson.object("runs", WireJson.array(read.stream().limit(limit).toList(), this::json))
        .put("more", read.size() > limit);
  }

  private JsonNode json(RunSummary run) {
    Muster muster = project.muster();
    ObjectNode json = RunJson.summary(run, muster.running(run.run()).isPresent());
    if (run.started().isEmpty()) {
      return json;
    }
    json.put("goal", Problem.line(run.started().get().spec().goal(), GOAL_EXCERPT));
    try {
      Status status = remembered(run).orElseGet(() -> read(run));
      return json.put("state", status.phase())
          .put("changed", status.changed())
          .put("verdict", RunJson.verdict(status.review(), project))
          .put("abandoned", run.outcome().isEmpty() && RunJson.isAbandoned(muster, log(run)));
    } catch (MusterException | CompletionException unreadable) {
      // One damaged run must not hide the others. Opening it gives the cause.
      return json;
    }
  }

  private RunLog log(RunSummary run) {
    return project
        .muster()
        .log(run.run())
        .orElseThrow(() -> new MusterException("it is forgotten"));
  }

  private synchronized Optional<Status> remembered(RunSummary run) {
    return Optional.ofNullable(known.get(run.run()))
        .filter(status -> status.position() == run.position());
  }

  private Status read(RunSummary run) {
    RunLog log = log(run);
    List<RunEvent> events = log.events().join();
    RunState state = RunJson.fold(events);
    Status status =
        new Status(
            events.size(),
            RunJson.phase(events, state, state.result().isPresent()),
            state.result().map(RunResult::changed).orElse(null),
            RunReview.latest(log, events));
    synchronized (this) {
      known.put(run.run(), status);
      if (known.size() > KEPT) {
        known.remove(known.keySet().iterator().next());
      }
    }
    return status;
  }
}
