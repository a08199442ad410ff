package dev.muster.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.core.json.internal.Json;
import dev.muster.core.turn.domain.TurnResult;
import dev.muster.core.turn.domain.Usage;
import dev.muster.orchestration.Muster;
import dev.muster.orchestration.RunLog;
import dev.muster.orchestration.gate.domain.CheckEvidence;
import dev.muster.orchestration.gate.domain.Evidence;
import dev.muster.orchestration.run.domain.MemberTurn;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunOutcome;
import dev.muster.orchestration.run.domain.RunResult;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.run.domain.RunState;
import dev.muster.orchestration.run.domain.RunSummary;
import dev.muster.orchestration.team.domain.Member;
import dev.muster.orchestration.team.domain.Team;
import dev.muster.orchestration.workspace.domain.Site;
import dev.muster.review.ReportFormat;
import dev.muster.review.finding.domain.ReviewReport;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A run as the API and the command write it.
 *
 * @param events the run's own
 * @param result apart from the state, since a broken journal does not hold the run's end
 * @param abandoned whether it has not ended and nobody drives it
 * @param session gives a member's latest
 * @param worktreeName gives what collisions call a folder
 */
record RunJson(
    Path project,
    List<RunEvent> events,
    RunState state,
    Optional<RunResult> result,
    boolean drivenHere,
    boolean abandoned,
    Function<String, Optional<String>> session,
    UnaryOperator<String> worktreeName) {
  static ObjectNode summary(RunSummary run, boolean drivenHere) {
    return heading(run.run(), run.started())
        .put("outcome", run.outcome().map(RunOutcome::label).orElse(null))
        .put("controllable", drivenHere && run.outcome().isEmpty())
        .put("problem", run.problem().orElse(null));
  }

  /** The id and the time each have two names: the API's, and the command's. */
  private static ObjectNode heading(@Nullable String run, Optional<RunEvent.RunStarted> started) {
    String at = started.map(event -> event.at().toString()).orElse(null);
    return Json.object()
        .put("run", run)
        .put("id", run)
        .put("team", started.map(event -> event.spec().team().name()).orElse(null))
        .put("goal", started.map(event -> event.spec().goal()).orElse(null))
        .put("started", at)
        .put("startedAt", at);
  }

  /** Blocks. */
  static JsonNode of(OpenProject project, RunLog log) {
    List<RunEvent> events = log.events().join();
    RunState state = fold(events);
    Muster muster = project.served().muster();
    Map<String, List<String>> sessions = log.sessions().join();
    return new RunJson(
            project.served().folder(),
            events,
            state,
            state.result(),
            muster.running(log.started().run()).isPresent(),
            state.result().isEmpty() && isAbandoned(muster, log),
            member ->
                sessions.getOrDefault(member, List.of()).stream().reduce((earlier, later) -> later),
            project::worktreeName)
        .tree()
        .put("verdict", verdict(RunReview.latest(log, events), project.served()));
  }

  static RunState fold(List<RunEvent> events) {
    RunState state = RunState.initial();
    for (RunEvent event : events) {
      state = state.apply(event);
    }
    return state;
  }

  /** For a run that had not ended a moment ago. One that has since has no driver either. Blocks. */
  static boolean isAbandoned(Muster muster, RunLog log) {
    return muster.running(log.started().run()).isEmpty()
        && !log.isDriven().join()
        && log.state().join().result().isEmpty();
  }

  static @Nullable String verdict(Optional<ReviewReport> review, ServedProject project) {
    return review
        .map(report -> report.dismissing(project.dismissed()).verdict().label())
        .orElse(null);
  }

  /** The commit that a run's change is measured from. */
  static Optional<String> start(RunState state) {
    return state.site().flatMap(site -> site.start().commit());
  }

  static @Nullable Integer limit(int iterations) {
    return iterations == RunSpec.NO_LIMIT ? null : iterations;
  }

  /** Each follow-up may take its own number of iterations, which count on from the run's. */
  private @Nullable Integer lastIteration(RunSpec spec) {
    NavigableMap<Integer, Integer> allowedAfter = new TreeMap<>(Map.of(0, spec.maxIterations()));
    int iteration = 0;
    for (RunEvent event : events) {
      if (event instanceof RunEvent.IterationStarted e) {
        iteration = e.iteration();
      } else if (event instanceof RunEvent.FollowUpRequested e) {
        allowedAfter.put(iteration, e.maxIterations());
      } else if (event instanceof RunEvent.RunRewound e) {
        allowedAfter.tailMap(e.iteration()).clear();
      }
    }
    Map.Entry<Integer, Integer> latest = allowedAfter.lastEntry();
    return latest.getValue() == RunSpec.NO_LIMIT ? null : latest.getKey() + latest.getValue();
  }

  ObjectNode tree() {
    Optional<RunEvent.RunStarted> started = last(RunEvent.RunStarted.class);
    Optional<RunSpec> spec = started.map(RunEvent.RunStarted::spec);
    Optional<Site> site = last(RunEvent.WorkspaceReady.class).map(RunEvent.WorkspaceReady::site);
    int iteration = result.map(RunResult::iterations).orElseGet(state::iteration);
    String id =
        result.map(RunResult::run).or(() -> started.map(RunEvent.RunStarted::run)).orElse(null);
    ObjectNode run =
        heading(id, started)
            .put("outcome", result.map(ended -> ended.outcome().label()).orElse(null))
            .put("reason", result.map(RunResult::reason).orElse(null))
            .put("question", result.flatMap(RunResult::question).orElse(null))
            .put("answer", result.flatMap(RunResult::answer).orElse(null))
            .put("mode", spec.map(given -> given.team().mode().label()).orElse(null))
            .put("worktrees", spec.map(given -> given.worktrees().label()).orElse(null))
            .put("state", phase(events, state, result.isPresent()))
            .put("abandoned", abandoned)
            .put("start", result.flatMap(RunResult::base).or(() -> start(state)).orElse(null))
            .put(
                "verdict",
                result
                    .flatMap(RunResult::teamReview)
                    .map(report -> report.verdict().label())
                    .orElse(null))
            .put("controllable", drivenHere && result.isEmpty())
            .put("iteration", iteration)
            .put("iterations", iteration)
            .put("maxIterations", spec.map(this::lastIteration).orElse(null))
            .put("resumable", result.filter(RunResult::canBeResumed).isPresent())
            .put("project", project.toString())
            .put(
                "branch",
                result.map(RunResult::branch).orElse(site.flatMap(Site::branch)).orElse(null))
            .put("base", result.flatMap(RunResult::base).orElse(null))
            .put(
                "workspace",
                result.map(RunResult::workspace).orElse(site.map(Site::folder)).orElse(null))
            .put("changed", result.filter(RunResult::changed).isPresent())
            .put("position", events.size());
    Evidence evidence = result.map(RunResult::evidence).orElseGet(Evidence::none);
    // Work that nobody has looked at, as after a cancel, must not read as no work.
    boolean known =
        result.filter(ended -> !ended.changed()).isPresent() || !evidence.files().isEmpty();
    run.set("files", known ? Json.tree(evidence.files()) : null);
    run.set("evidence", evidence(evidence));
    run.set("usageWait", Json.tree(state.usageWait()));
    run.set("usageWaits", Json.tree(result.map(RunResult::usageWaits).orElse(List.of())));
    run.set("usage", Json.tree(result.flatMap(RunResult::usage).or(this::usageSoFar)));
    run.set("notices", Json.tree(result.map(RunResult::notices).orElseGet(this::noticesSoFar)));
    run.set("turns", WireJson.array(result.map(RunResult::turns).orElse(List.of()), RunJson::turn));
    run.set(
        "review",
        result
            .flatMap(RunResult::teamReview)
            .map(ReportFormat.JSON::write)
            .map(WireJson::parse)
            .orElse(null));
    ArrayNode worktrees = run.putArray("memberWorktrees");
    result.ifPresent(ended -> addWorktrees(ended, worktrees));
    ArrayNode members = run.putArray("members");
    spec.map(RunSpec::team)
        .ifPresent(team -> team.members().forEach(member -> members.add(member(team, member))));
    return run;
  }

  private static void addWorktrees(RunResult result, ArrayNode worktrees) {
    result
        .worktrees()
        .forEach(
            (member, site) ->
                worktrees
                    .addObject()
                    .put("member", member)
                    .put("path", site.folder())
                    .put("branch", site.branch().orElse(null))
                    .put("unmerged", result.unmerged().contains(member)));
  }

  static ObjectNode evidence(Evidence evidence) {
    ObjectNode json = WireJson.object("checks", WireJson.array(evidence.checks(), RunJson::check));
    json.set("files", Json.tree(evidence.files()));
    json.set("changedChecks", Json.tree(evidence.changedChecks()));
    json.set("editsToAllow", Json.tree(evidence.editsToAllow()));
    return json.set("conflictMarkers", Json.tree(evidence.conflictMarkers()));
  }

  private static JsonNode check(CheckEvidence check) {
    return Json.object()
        .put("name", check.name())
        .put("passed", check.passed())
        .put("status", check.status().label())
        .put("onCleanCheckout", check.onCleanCheckout())
        .put("failedBeforeWork", check.failedBeforeWork())
        .put("summary", check.summary())
        .set("changedFiles", Json.tree(check.changedFiles()));
  }

  static ObjectNode turn(MemberTurn turn) {
    TurnResult ended = turn.result();
    ObjectNode json =
        Json.object()
            .put("member", turn.member())
            .put("session", turn.session().orElse(null))
            .put("iteration", turn.iteration())
            .put("purpose", WireJson.label(turn.purpose()))
            .put("turn", ended.turn())
            .put("outcome", WireJson.label(ended.outcome()))
            .put("reason", ended.reason())
            .put("text", turn.text());
    json.set("cause", WireJson.cause(ended.cause()));
    json.set("notices", Json.tree(ended.notices()));
    json.set("takenBack", Json.tree(ended.takenBack()));
    json.set("usage", Json.tree(ended.usage()));
    return json.set("denials", WireJson.array(ended.denials(), RunJson::denial));
  }

  private static JsonNode denial(TurnResult.Denial denial) {
    return Json.object()
        .put("tool", denial.call().title())
        .put("kind", WireJson.label(denial.call().kind()))
        .put("reason", denial.reason())
        .set("paths", Json.tree(denial.call().paths()));
  }

  private List<String> noticesSoFar() {
    return all(RunEvent.Noticed.class).map(RunEvent.Noticed::notice).toList();
  }

  private Optional<Usage> usageSoFar() {
    return all(RunEvent.MemberTurnEnded.class)
        .flatMap(finished -> finished.turn().result().usage().stream())
        .reduce(Usage::plus);
  }

  static String phase(List<RunEvent> events, RunState state, boolean ended) {
    if (ended) {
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

  private JsonNode member(Team team, Member member) {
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
    return TeamRoutes.member(team, member)
        .put("working", working && !abandoned)
        .put("lastOutcome", lastTurn.map(turn -> WireJson.label(turn.outcome())).orElse(null))
        .<ObjectNode>set("lastCause", WireJson.cause(lastTurn.flatMap(TurnResult::cause)))
        .put("session", session.apply(name).orElse(null))
        .put("folder", folder.orElse(null))
        .put("worktree", folder.map(worktreeName).orElse(null));
  }

  private <E extends RunEvent> Stream<E> all(Class<E> kind) {
    return events.stream().filter(kind::isInstance).map(kind::cast);
  }

  private <E extends RunEvent> Optional<E> last(Class<E> kind) {
    return all(kind).reduce((earlier, later) -> later);
  }
}
