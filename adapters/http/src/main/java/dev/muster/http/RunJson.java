package dev.muster.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.core.turn.domain.TurnResult;
import dev.muster.core.turn.domain.Usage;
import dev.muster.orchestration.Muster;
import dev.muster.orchestration.RunLog;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunOutcome;
import dev.muster.orchestration.run.domain.RunResult;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.run.domain.RunState;
import dev.muster.orchestration.run.domain.RunSummary;
import dev.muster.orchestration.team.domain.Member;
import dev.muster.orchestration.workspace.domain.Site;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs as the API writes them. Blocks. */
final class RunJson {
  private static final int GOAL_EXCERPT = 200;

  private final OpenProject project;
  private final RunSpec spec;
  private final List<RunEvent> events;
  private final RunState state;

  private RunJson(OpenProject project, RunSpec spec, List<RunEvent> events) {
    this.project = project;
    this.spec = spec;
    this.events = events;
    RunState folded = RunState.initial();
    for (RunEvent event : events) {
      folded = folded.apply(event);
    }
    this.state = folded;
  }

  static JsonNode list(Muster muster, int offset, int limit) {
    List<RunSummary> read = muster.runs(offset, limit + 1);
    List<RunSummary> page = read.stream().limit(limit).toList();
    return Json.object("runs", Json.array(page, run -> summary(muster, run)))
        .put("more", read.size() > limit);
  }

  private static JsonNode summary(Muster muster, RunSummary run) {
    Optional<RunSpec> spec = run.started().map(RunEvent.RunStarted::spec);
    return Json.object()
        .put("id", run.run())
        .put("team", spec.map(given -> given.team().name()).orElse(null))
        .put("goal", spec.map(given -> Problem.line(given.goal(), GOAL_EXCERPT)).orElse(null))
        .put("startedAt", run.started().map(started -> started.at().toString()).orElse(null))
        .put("outcome", run.outcome().map(RunOutcome::label).orElse(null))
        .put("controllable", run.outcome().isEmpty() && muster.running(run.run()).isPresent())
        .put("problem", run.problem().orElse(null));
  }

  static JsonNode of(OpenProject project, RunLog log) {
    return new RunJson(project, log.started().spec(), log.events().join())
        .whole(log.started(), log.sessions().join());
  }

  static @Nullable Integer limit(RunSpec spec) {
    return spec.maxIterations() == RunSpec.NO_LIMIT ? null : spec.maxIterations();
  }

  private JsonNode whole(RunEvent.RunStarted started, Map<String, List<String>> sessions) {
    Optional<RunResult> result = state.result();
    Optional<Site> site = last(RunEvent.WorkspaceReady.class).map(RunEvent.WorkspaceReady::site);
    boolean drivenHere = project.served().muster().running(started.run()).isPresent();
    ObjectNode run =
        Json.object()
            .put("id", started.run())
            .put("team", spec.team().name())
            .put("goal", spec.goal())
            .put("mode", spec.team().mode().label())
            .put("worktrees", spec.worktrees().label())
            .put("startedAt", started.at().toString())
            .put("state", phase())
            .put("controllable", drivenHere && result.isEmpty())
            .put("iteration", state.iteration())
            .put("maxIterations", limit(spec))
            .put("outcome", result.map(ended -> ended.outcome().label()).orElse(null))
            .put("reason", result.map(RunResult::reason).orElse(null))
            .put("resumable", result.isPresent() && !state.isOver())
            .put("branch", site.flatMap(Site::branch).orElse(null))
            .put("workspace", site.map(Site::folder).orElse(null))
            .put("position", events.size());
    run.set("usageWait", ValueJson.of(state.usageWait()));
    run.set("usage", ValueJson.of(result.flatMap(RunResult::usage).or(this::usageSoFar)));
    run.set(
        "notices",
        Json.strings(all(RunEvent.Noticed.class).map(RunEvent.Noticed::notice).toList()));
    return run.set(
        "members",
        Json.array(
            spec.team().members(),
            member -> member(member, sessions.getOrDefault(member.name(), List.of()))));
  }

  private Optional<Usage> usageSoFar() {
    return all(RunEvent.MemberTurnEnded.class)
        .flatMap(finished -> finished.turn().result().usage().stream())
        .reduce(Usage::plus);
  }

  private String phase() {
    if (state.result().isPresent()) {
      return "ended";
    }
    if (state.isEnding()) {
      return "stopping";
    }
    if (state.isPaused()) {
      return "paused";
    }
    boolean pausing = false;
    for (RunEvent event : events) {
      boolean over = event instanceof RunEvent.RunResumed || event instanceof RunEvent.RunEnded;
      pausing = event instanceof RunEvent.PauseRequested || (pausing && !over);
    }
    return pausing ? "pausing" : state.usageWait().isPresent() ? "waiting" : "running";
  }

  private JsonNode member(Member member, List<String> sessions) {
    String name = member.name();
    boolean working = false;
    Optional<TurnResult> lastTurn = Optional.empty();
    for (RunEvent event : events) {
      if (event instanceof RunEvent.MemberTurnRequested e && e.member().equals(name)) {
        working = true;
      } else if (event instanceof RunEvent.MemberTurnEnded e && e.turn().member().equals(name)) {
        working = false;
        lastTurn = Optional.of(e.turn().result());
      } else if (event instanceof RunEvent.RunEnded || event instanceof RunEvent.RunRewound) {
        working = false;
      }
    }
    Optional<String> folder =
        last(RunEvent.WorkspaceReady.class)
            .map(ready -> ready.members().getOrDefault(name, ready.site()).folder());
    return TeamRoutes.member(spec.team(), member)
        .put("working", working)
        .put("lastOutcome", lastTurn.map(turn -> Json.label(turn.outcome())).orElse(null))
        .<ObjectNode>set("lastCause", ValueJson.of(lastTurn.flatMap(TurnResult::cause)))
        .put("session", sessions.isEmpty() ? null : sessions.get(sessions.size() - 1))
        .put("folder", folder.orElse(null))
        .put("worktree", folder.map(project::worktreeName).orElse(null));
  }

  private <E extends RunEvent> Stream<E> all(Class<E> kind) {
    return events.stream().filter(kind::isInstance).map(kind::cast);
  }

  private <E extends RunEvent> Optional<E> last(Class<E> kind) {
    return all(kind).reduce((earlier, later) -> later);
  }
}
