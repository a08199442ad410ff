package dev.muster.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.convergence.change.domain.LineRange;
import dev.muster.convergence.collision.domain.Collision;
import dev.muster.convergence.collision.domain.CollisionSeverity;
import dev.muster.convergence.collision.domain.Overlap;
import dev.muster.convergence.collision.domain.RemovedName;
import dev.muster.convergence.radar.domain.RadarReport;
import dev.muster.core.json.internal.Json;
import dev.muster.orchestration.apply.domain.WorkChange;
import dev.muster.orchestration.run.domain.MemberTurn;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunOutcome;
import dev.muster.orchestration.run.domain.RunResult;
import dev.muster.orchestration.run.domain.RunState;
import dev.muster.orchestration.run.domain.RunSummary;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * Runs, their changes and collisions in the API's JSON, for a host that prints them without a
 * server. Each is one line, and may gain fields. The schemas named here are in {@code
 * openapi.json}.
 */
public final class JsonDocuments {
  private JsonDocuments() {}

  /**
   * A run that has ended, as a {@code Run}. The journal is not read, since it may be what failed.
   *
   * @param events all that a listener of the run was told, of which the members' activity may be
   *     left out
   */
  public static String run(Path project, List<RunEvent> events, RunResult result) {
    return Json.write(tree(project, events, Optional.of(result)));
  }

  /**
   * The fields of {@link #run} for one that was cancelled before it had an id, most of them null.
   */
  public static String cancelledBeforeStart(Path project, String reason) {
    return Json.write(
        tree(project, List.of(), Optional.empty())
            .put("state", "ended")
            .put("outcome", RunOutcome.CANCELLED.label())
            .put("reason", reason));
  }

  private static ObjectNode tree(Path project, List<RunEvent> events, Optional<RunResult> result) {
    List<MemberTurn> turns = result.map(RunResult::turns).orElse(List.of());
    return new RunJson(
            project,
            events.stream().filter(JsonDocuments::isInRunsStream).toList(),
            RunState.initial(),
            result,
            false,
            false,
            member ->
                turns.stream()
                    .filter(turn -> turn.member().equals(member))
                    .flatMap(turn -> turn.session().stream())
                    .reduce((earlier, later) -> later),
            folder -> String.valueOf(Path.of(folder).getFileName()))
        .tree();
  }

  private static boolean isInRunsStream(RunEvent event) {
    return !(event instanceof RunEvent.MemberActivity
        || event instanceof RunEvent.CollisionFound
        || event instanceof RunEvent.Missed);
  }

  /** All of these, as {@code Runs}, with their goals whole. */
  public static String runs(List<RunSummary> runs) {
    return Json.write(
        WireJson.object("runs", WireJson.array(runs, run -> RunJson.summary(run, false)))
            .put("more", false));
  }

  /** A run's change, as {@code Change} without its diffs or {@code iterations}. */
  public static String change(String run, WorkChange change) {
    return Json.write(ChangeRoutes.json(run, change, change.files()));
  }

  /** A radar's report, as {@code Collisions}. */
  public static String collisions(RadarReport report) {
    return Json.write(collisionTree(report));
  }

  static JsonNode collisionTree(RadarReport report) {
    ObjectNode json =
        WireJson.object(
            "collisions", WireJson.array(report.collisions(), one -> collision(report, one)));
    json.set("sessions", Json.tree(report.sessions()));
    json.set("worktrees", WireJson.array(report.worktrees(), JsonDocuments::worktree));
    json.set("againstBase", WireJson.array(report.againstBase(), JsonDocuments::clash));
    json.set("unknown", Json.tree(report.unknown()));
    return json.set("landingOrder", Json.tree(report.landingOrder()));
  }

  private static JsonNode worktree(RadarReport.WatchedWorktree worktree) {
    // Muster's worktrees and their branches are named after a run or a chat. A member's has a dot
    // and more.
    Path folder = Path.of(worktree.folder());
    String name = String.valueOf(folder.getFileName());
    boolean ofRun =
        folder.resolveSibling("").endsWith("worktrees")
            && !name.startsWith("chat-")
            && worktree
                .branch()
                .filter(branch -> branch.startsWith("muster/") && branch.endsWith(name))
                .isPresent();
    return Json.object()
        .put("name", worktree.session())
        .put("path", worktree.folder())
        .put("branch", worktree.branch().orElse(null))
        .put("run", ofRun ? name.replaceFirst("\\..*", "") : null);
  }

  private static JsonNode clash(RadarReport.BaseClash clash) {
    ObjectNode json = Json.object().put("session", clash.session());
    json.set("files", Json.tree(clash.files()));
    ArrayNode overlaps = json.putArray("overlaps");
    for (String path : clash.files()) {
      List<LineRange> lines = clash.lines().getOrDefault(path, List.of());
      overlaps
          .addObject()
          .put("path", path)
          .put("severity", CollisionSeverity.HOT.label())
          .put("kind", lines.isEmpty() ? "file" : "content")
          .set("ranges", Json.tree(lines));
    }
    return json;
  }

  private static JsonNode collision(RadarReport report, Collision collision) {
    return Json.object()
        .put("sessionA", collision.sessionA())
        .put("sessionB", collision.sessionB())
        .put("severity", collision.severity().label())
        .put("confirmed", report.isConfirmed(collision))
        .put("firstSeenAt", collision.firstSeenAt().toString())
        .put("updatedAt", collision.updatedAt().toString())
        .set("files", WireJson.array(collision.files(), file -> overlap(collision, file)));
  }

  private static JsonNode overlap(Collision collision, Overlap file) {
    ObjectNode json =
        Json.object()
            .put("path", file.path())
            .put("severity", file.severity().label())
            .put("kind", file.kind())
            .set("ranges", Json.tree(file.ranges()));
    file.names()
        .ifPresent(
            names -> json.set("names", WireJson.array(names, name -> name(collision, file, name))));
    file.check().ifPresent(check -> json.set("check", Json.tree(check)));
    return json;
  }

  private static JsonNode name(Collision collision, Overlap file, RemovedName name) {
    String remover = collision.removerOf(name);
    ObjectNode json = Json.object().put("name", name.name());
    json.putObject("removed")
        .put("session", remover)
        .put("path", name.removedPath())
        .put("line", name.removedLine());
    json.putObject("used")
        .put("session", collision.peerOf(remover))
        .put("path", file.path())
        .put("line", name.usedLine());
    return json;
  }
}
