package dev.muster.convergence;

import dev.muster.convergence.collision.domain.Collision;
import dev.muster.convergence.collision.domain.Overlap;
import dev.muster.convergence.radar.domain.RadarEvent;
import dev.muster.convergence.radar.domain.RadarReport;
import dev.muster.core.journal.spi.Journal;
import dev.muster.fakes.VirtualScheduler;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Radars on a real repository, in virtual time, with a journal that outlives them. */
abstract class RadarFixture {
  final VirtualScheduler time = new VirtualScheduler();
  final Journal journal = Journal.inMemory();
  final List<RadarEvent> events = new ArrayList<>();
  private final List<Radar> radars = new ArrayList<>();
  Path folder;
  TestWorktree main;

  @BeforeEach
  void createRepository(@TempDir Path temporary) throws IOException {
    folder = temporary.toRealPath();
    main = TestWorktree.create(folder.resolve("main"));
  }

  @AfterEach
  void closeRadars() {
    radars.forEach(Radar::close);
  }

  Radar.Builder builder(TestWorktree repo) {
    return Radar.builder(repo.root())
        .sharedJournal(journal)
        .scheduler(time)
        .executor(time)
        .poll(Duration.ofSeconds(2))
        .scratch(folder.resolve("scratch"));
  }

  Radar start(Radar.Builder builder) {
    Radar radar = builder.build();
    radars.add(radar);
    radar.subscribe(Runnable::run, events::add);
    return radar;
  }

  /** A radar on all the worktrees, which has had its first scan. */
  Radar radar() {
    Radar radar = start(builder(main).allWorktrees());
    scan(radar);
    return radar;
  }

  RadarReport scan(Radar radar) {
    RadarReport report = time.await(radar.scan());
    time.runUntilIdle();
    return report;
  }

  RadarReport scanOnce(Radar.Builder builder) {
    try (Radar radar = builder.allWorktrees().build()) {
      return scan(radar);
    }
  }

  /** All that a new radar finds, a line each. */
  List<String> found() {
    return describe(scanOnce(builder(main)));
  }

  static List<String> describe(RadarReport report) {
    List<String> lines = new ArrayList<>();
    for (Collision collision : report.collisions()) {
      for (Overlap file : collision.files()) {
        lines.add(
            String.join(
                    " ",
                    collision.sessionA(),
                    collision.sessionB(),
                    file.severity().label(),
                    file.kind(),
                    file.path())
                + (file.ranges().isEmpty() ? "" : " " + file.ranges()));
      }
    }
    report
        .againstBase()
        .forEach(clash -> lines.add(clash.session() + " against the base " + clash.files()));
    report.unknown().forEach(unknown -> lines.add("unknown " + unknown.sessions()));
    return lines;
  }

  /** The types of the events in the journal's radar streams. */
  List<String> stored() {
    return journal.streams("radar/", Long.MAX_VALUE, 10).join().stream()
        .flatMap(head -> journal.readForwards(head.stream(), 0, Journal.MAX_PAGE).join().stream())
        .map(entry -> entry.event().type())
        .toList();
  }
}
