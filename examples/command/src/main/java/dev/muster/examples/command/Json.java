package dev.muster.examples.command;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.core.turn.domain.FailureCause;
import dev.muster.core.turn.domain.TurnResult;
import dev.muster.orchestration.run.domain.MemberTurn;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunOutcome;
import dev.muster.orchestration.run.domain.RunResult;
import dev.muster.orchestration.run.domain.RunSummary;
import dev.muster.review.ReportFormat;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The documents that {@code --json} prints. Each is one line, and as safe as {@link Text}. */
final class Json {
  private Json() {}

  static ObjectNode run(RunResult result, Path project, boolean resumable) {
    ObjectNode json =
        object()
            .put("run", result.run())
            .put("outcome", result.outcome().label())
            .put("reason", result.reason())
            .put("iterations", result.iterations())
            .put("project", project.toString())
            .put("branch", result.branch().orElse(null))
            .put("base", result.base().orElse(null))
            .put("workspace", result.workspace().orElse(null))
            .put("changed", result.changed())
            .put("resumable", resumable);
    result.notices().forEach(json.putArray("notices")::add);
    ArrayNode waits = json.putArray("usageWaits");
    for (RunEvent.UsageWaitStarted wait : result.usageWaits()) {
      ObjectNode entry = waits.addObject();
      wait.metBy().forEach(entry.putArray("metBy")::add);
      entry
          .put("reason", wait.reason())
          .put("resetsAt", wait.resetsAt().map(Instant::toString).orElse(null))
          .put("since", wait.since().toString())
          .put("until", wait.until().toString());
    }
    ArrayNode turns = json.putArray("turns");
    result.turns().forEach(turn -> turns.add(turn(turn)));
    ArrayNode worktrees = json.putArray("worktrees");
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
    json.set(
        "review",
        result.teamReview().map(report -> read(ReportFormat.JSON.write(report))).orElse(null));
    return json;
  }

  /** The fields of {@link #run}, for one that was cancelled before it had an id. */
  static ObjectNode neverStarted(String reason, Path project) {
    ObjectNode json =
        object()
            .putNull("run")
            .put("outcome", RunOutcome.CANCELLED.label())
            .put("reason", reason)
            .put("iterations", 0)
            .put("project", project.toString())
            .putNull("branch")
            .putNull("base")
            .putNull("workspace")
            .put("changed", false)
            .put("resumable", false);
    json.putArray("notices");
    json.putArray("usageWaits");
    json.putArray("turns");
    json.putArray("worktrees");
    return json.putNull("review");
  }

  static String runs(List<RunSummary> runs, Optional<String> damage) {
    ObjectNode json = object();
    ArrayNode list = json.putArray("runs");
    for (RunSummary run : runs) {
      list.addObject()
          .put("run", run.run())
          .put("outcome", run.outcome().map(RunOutcome::label).orElse(null))
          .put("started", run.started().map(start -> start.at().toString()).orElse(null))
          .put("team", run.started().map(start -> start.spec().team().name()).orElse(null))
          .put("goal", run.started().map(start -> start.spec().goal()).orElse(null))
          .put("problem", run.problem().orElse(null));
    }
    damage.ifPresent(problem -> json.put("problem", problem));
    return write(json);
  }

  static String goal(String goal) {
    return write(object().put("goal", goal));
  }

  /** A document over several lines, for a person. */
  static List<String> indent(String document) {
    return Text.lines(read(document).toPrettyString());
  }

  private static JsonNode read(String document) {
    try {
      return new ObjectMapper().readTree(document);
    } catch (JsonProcessingException e) {
      throw new IllegalStateException("not JSON", e);
    }
  }

  private static ObjectNode turn(MemberTurn turn) {
    ObjectNode json =
        object()
            .put("member", turn.member())
            .put("session", turn.session().orElse(null))
            .put("iteration", turn.iteration())
            .put("purpose", turn.purpose().name().toLowerCase(Locale.ROOT))
            .put("outcome", turn.outcome().label())
            .put("reason", turn.result().reason())
            .put("text", turn.text());
    json.set("cause", turn.result().cause().map(Json::cause).orElse(null));
    turn.result().notices().forEach(json.putArray("notices")::add);
    json.set("takenBack", turn.result().takenBack().map(Json::takenBack).orElse(null));
    ArrayNode denials = json.putArray("denials");
    for (TurnResult.Denial denial : turn.result().denials()) {
      ObjectNode entry =
          denials
              .addObject()
              .put("tool", denial.call().title())
              .put("kind", denial.call().kind().name().toLowerCase(Locale.ROOT))
              .put("reason", denial.reason());
      denial.call().paths().forEach(entry.putArray("paths")::add);
    }
    return json;
  }

  private static ObjectNode cause(FailureCause cause) {
    String name = cause.getClass().getSimpleName();
    ObjectNode json =
        object().put("kind", name.replaceAll("\\B(?=[A-Z])", "_").toLowerCase(Locale.ROOT));
    if (cause instanceof FailureCause.SignInNeeded needed) {
      ArrayNode methods = json.putArray("methods");
      needed
          .methods()
          .forEach(
              way ->
                  methods
                      .addObject()
                      .put("id", way.id())
                      .put("name", way.name())
                      .put("description", way.description()));
    } else if (cause instanceof FailureCause.UsageLimit limit) {
      json.put("resetsAt", limit.resetsAt().map(Instant::toString).orElse(null));
    } else if (cause instanceof FailureCause.EditedOutside edited) {
      edited.paths().forEach(json.putArray("paths")::add);
    }
    return json;
  }

  private static ObjectNode takenBack(TurnResult.TakenBack back) {
    ObjectNode json = object();
    back.paths().forEach(json.putArray("paths")::add);
    return json.put("keptIn", back.keptIn());
  }

  static ObjectNode object() {
    return JsonNodeFactory.instance.objectNode();
  }

  /** JSON allows some controls raw. They can only be inside strings, where an escape is equal. */
  static String write(ObjectNode json) {
    return Text.escape(json.toString());
  }
}
