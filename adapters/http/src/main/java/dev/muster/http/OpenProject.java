package dev.muster.http;

import dev.muster.checkpoint.rewind.domain.RewindPlan;
import dev.muster.convergence.Radar;
import dev.muster.orchestration.apply.domain.ApplyPlan;
import java.time.Duration;
import java.util.Comparator;

/** What one server holds for a project. */
final class OpenProject {
  /** How soon a worktree that someone else has made is found. */
  private static final Duration RADAR_POLL = Duration.ofSeconds(2);

  private final ServedProject served;
  private final Radar radar;
  private final ProjectFeed feed;
  private final RunLauncher launcher;
  private final RunList runs;
  private final ShownPlans<RewindPlan> rewindPlans = new ShownPlans<>();
  private final ShownPlans<ApplyPlan> applyPlans = new ShownPlans<>();

  OpenProject(ServedProject served, Transport transport) {
    this.served = served;
    Radar.Builder settings =
        Radar.builder(served.folder())
            .allWorktrees()
            .except(served.muster()::ofEndedRuns)
            .poll(RADAR_POLL)
            .settle(Duration.ofMillis(100));
    served.radarSettings().accept(settings);
    radar = settings.build();
    runs = new RunList(served);
    feed = new ProjectFeed(served, runs, radar, transport);
    launcher = new RunLauncher(served, feed::listRuns);
  }

  ServedProject served() {
    return served;
  }

  Radar radar() {
    return radar;
  }

  ProjectFeed feed() {
    return feed;
  }

  RunLauncher launcher() {
    return launcher;
  }

  RunList runs() {
    return runs;
  }

  ShownPlans<RewindPlan> rewindPlans() {
    return rewindPlans;
  }

  ShownPlans<ApplyPlan> applyPlans() {
    return applyPlans;
  }

  /**
   * What the radar calls a worktree: as many of its folder's last names as tell it from the others.
   * If it has not been found yet, that will most likely be one.
   */
  String worktreeName(String folder) {
    String path = "/" + folder.replace('\\', '/');
    return radar.report().sessions().stream()
        .filter(name -> path.endsWith("/" + name))
        .max(Comparator.comparingInt(String::length))
        .orElse(path.substring(path.lastIndexOf('/') + 1));
  }

  void close() {
    feed.close();
    radar.close();
  }
}
