package dev.muster.orchestration.run.internal;

import dev.muster.convergence.Radar;
import dev.muster.convergence.change.domain.LineRange;
import dev.muster.convergence.collision.domain.Collision;
import dev.muster.convergence.collision.domain.Overlap;
import dev.muster.convergence.collision.domain.RemovedName;
import dev.muster.convergence.nudge.domain.Nudge;
import dev.muster.convergence.nudge.spi.NudgeDelivery;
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
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A radar of a run's own, which keeps no journal. It nudges only those who are at work, within
 * their turns: a further turn is for the run machine to decide on, count against the budget and
 * store.
 */
final class RunRadar {
  private static final int MOST_RANGES = 8;

  private final Radar radar;
  private final boolean verifies;
  private final Set<String> atWork = ConcurrentHashMap.newKeySet();

  /**
   * Starts to watch the members' workspaces. Blocks.
   *
   * @param scratch gets its copies of changed files
   * @param found is told of each collision as it is found, on the scheduler
   * @param interject is given a member and its nudge, on the scheduler
   */
  RunRadar(
      Engine engine,
      Path scratch,
      Site run,
      Map<String, Site> members,
      Optional<TrialGates> gates,
      Consumer<RunEvent> found,
      BiConsumer<String, String> interject) {
    Radar.Builder builder =
        Radar.builder(Path.of(run.folder()))
            .base("refs/heads/" + run.branch().orElseThrow())
            .scratch(scratch)
            .settle(Duration.ofMillis(250))
            .scheduler(engine.scheduler())
            .executor(engine.executor());
    gates.ifPresent(check -> builder.verify(check).trialTimeLimit(check.timeLimit()));
    radar = builder.build();
    verifies = gates.isPresent();
    radar.subscribe(
        engine.scheduler(),
        event ->
            collisionIn(event)
                .flatMap(collision -> hot(collision, List.of()))
                .map(RunEvent.CollisionFound::new)
                .ifPresent(found));
    members.forEach(
        (member, site) ->
            radar.watch(
                member,
                Path.of(site.folder()),
                new NudgeDelivery() {
                  @Override
                  public boolean isAtWork() {
                    return atWork.contains(member);
                  }

                  @Override
                  public CompletionStage<?> deliver(Nudge nudge) {
                    return CompletableFuture.runAsync(
                        () -> {
                          if (isAtWork()) {
                            interject.accept(member, nudge.text());
                          }
                        },
                        engine.scheduler());
                  }
                }));
  }

  /** A member is at work on a task until its turn has ended. */
  void working(String member, String task, CompletableFuture<?> turn) {
    radar.task(member, task);
    atWork.add(member);
    turn.whenComplete((ended, failure) -> atWork.remove(member));
  }

  /** Answers {@link RunEffect.AskRadar}. */
  CompletableFuture<RunInput.Answer> scan(long step) {
    return (verifies ? radar.verify() : radar.scan()).thenApply(report -> answer(step, report));
  }

  private static RunInput.Answer answer(long step, RadarReport report) {
    List<RadarSurvey.Collision> collisions =
        report.collisions().stream()
            .filter(report::isConfirmed)
            .flatMap(collision -> hot(collision, report.landingOrder()).stream())
            .toList();
    List<String> gaps =
        report.unknown().stream()
            .filter(gap -> !gap.reason().equals(TrialGates.POINTLESS))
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

  private static Optional<RadarSurvey.Collision> hot(Collision collision, List<String> order) {
    List<Overlap> files = collision.files().stream().filter(Overlap::isHot).toList();
    return Optional.of(
            new RadarSurvey.Collision(
                collision.sessionA(),
                collision.sessionB(),
                files.stream().map(RunRadar::describe).toList(),
                Optional.of(
                    files.stream().flatMap(file -> breaks(collision, file, order)).toList())))
        .filter(any -> !files.isEmpty());
  }

  /** Of several that fail only together, nothing is broken until the last one lands. */
  private static Stream<String> breaks(Collision collision, Overlap file, List<String> order) {
    return Stream.concat(
        file.names().orElse(List.of()).stream()
            .map(
                name ->
                    Excerpts.line(
                        collision.removerOf(name)
                            + " removed, renamed or moved "
                            + name.name()
                            + " ("
                            + name.removedPath()
                            + ", line "
                            + name.removedLine()
                            + "), and "
                            + collision.peerOf(collision.removerOf(name))
                            + " added a use of it ("
                            + file.path()
                            + ", line "
                            + name.usedLine()
                            + ")",
                        800)),
        file.check().stream()
            .filter(
                check ->
                    collision.involves(
                        Collections.max(check.sessions(), Comparator.comparing(order::indexOf))))
            .map(
                check ->
                    "The gates pass on the work of each of "
                        + String.join(", ", check.sessions())
                        + " alone, and fail on their merge:\n"
                        + check.excerpt()));
  }

  private static String describe(Overlap file) {
    if (file.check().isPresent()) {
      return "their merge fails the gates";
    } else if (file.mergesAndBreaks()) {
      return Excerpts.line(
          file.path()
              + " uses the removed "
              + Excerpts.some(
                  file.names().orElse(List.of()).stream().map(RemovedName::name).toList()),
          300);
    }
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
