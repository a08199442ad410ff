package dev.muster.orchestration.run.internal;

import dev.muster.convergence.Radar;
import dev.muster.convergence.change.domain.LineRange;
import dev.muster.convergence.collision.domain.Collision;
import dev.muster.convergence.collision.domain.CollisionSeverity;
import dev.muster.convergence.collision.domain.Overlap;
import dev.muster.convergence.radar.domain.RadarEvent;
import dev.muster.convergence.radar.domain.RadarReport;
import dev.muster.core.engine.internal.Engine;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.orchestration.run.domain.RunEffect;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunInput;
import dev.muster.orchestration.workspace.domain.RadarSurvey;
import dev.muster.orchestration.workspace.domain.Site;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * A radar of a run's own. It delivers no nudge and keeps no journal: a nudge is a turn, which the
 * run machine decides on, counts against the budget and stores.
 */
final class RunRadar {
  private static final int MOST_RANGES = 8;

  private final Radar radar;

  /**
   * Starts to watch the members' workspaces. Blocks.
   *
   * @param scratch gets its copies of changed files
   * @param found is told of each collision as it is found, on the scheduler
   */
  RunRadar(
      Engine engine, Path scratch, Site run, Map<String, Site> members, Consumer<RunEvent> found) {
    radar =
        Radar.builder(Path.of(run.folder()))
            .base("refs/heads/" + run.branch().orElseThrow())
            .scratch(scratch)
            .settle(Duration.ofMillis(250))
            .scheduler(engine.scheduler())
            .executor(engine.executor())
            .build();
    radar.subscribe(
        engine.scheduler(),
        event ->
            collisionIn(event)
                .flatMap(RunRadar::hot)
                .map(RunEvent.CollisionFound::new)
                .ifPresent(found));
    members.forEach((member, site) -> radar.watch(member, Path.of(site.folder())));
  }

  /** Answers {@link RunEffect.AskRadar}. */
  CompletableFuture<RunInput.Answer> scan(long step) {
    return radar.scan().thenApply(report -> answer(step, report));
  }

  private static RunInput.Answer answer(long step, RadarReport report) {
    List<RadarSurvey.Collision> collisions =
        report.collisions().stream()
            .filter(report::isConfirmed)
            .flatMap(collision -> hot(collision).stream())
            .toList();
    List<String> gaps =
        report.unknown().stream()
            .limit(3)
            .map(
                gap ->
                    "the radar could not check "
                        + String.join(" and ", gap.sessions())
                        + ": "
                        + Excerpts.line(gap.reason(), 300))
            .toList();
    return new RunInput.RadarRead(step, new RadarSurvey(report.landingOrder(), collisions), gaps);
  }

  private static Optional<Collision> collisionIn(RadarEvent event) {
    if (event instanceof RadarEvent.CollisionFound e) {
      return Optional.of(e.collision());
    }
    return event instanceof RadarEvent.CollisionChanged e
        ? Optional.of(e.collision())
        : Optional.empty();
  }

  private static Optional<RadarSurvey.Collision> hot(Collision collision) {
    return collision.severity() == CollisionSeverity.HOT
        ? Optional.of(
            new RadarSurvey.Collision(
                collision.sessionA(),
                collision.sessionB(),
                collision.files().stream().filter(Overlap::isHot).map(RunRadar::describe).toList()))
        : Optional.empty();
  }

  private static String describe(Overlap file) {
    List<LineRange> ranges = file.ranges();
    boolean one = ranges.size() == 1 && ranges.get(0).start() == ranges.get(0).end();
    String lines =
        ranges.stream()
            .limit(MOST_RANGES)
            .map(LineRange::toString)
            .collect(Collectors.joining(", "));
    return Excerpts.line(file.path(), 300)
        + (ranges.isEmpty() ? " (" + file.kind() + ")" : (one ? ", line " : ", lines ") + lines);
  }

  /** Blocks. */
  void close() {
    radar.close();
  }
}
