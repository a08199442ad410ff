package dev.muster.convergence;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.convergence.collision.domain.Collision;
import dev.muster.convergence.collision.domain.FailedCheck;
import dev.muster.convergence.collision.domain.Overlap;
import dev.muster.convergence.collision.domain.RemovedName;
import dev.muster.convergence.collision.spi.CollisionRule;
import dev.muster.convergence.nudge.domain.Nudge;
import dev.muster.convergence.radar.domain.RadarEvent;
import dev.muster.convergence.radar.domain.RadarReport;
import dev.muster.core.MusterException;
import dev.muster.core.journal.spi.Journal;
import dev.muster.core.journal.spi.JournalException;
import dev.muster.fakes.VirtualScheduler;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What is stored, and what happens when it cannot be. */
class StorageTest {
  private static final String STREAM = "radar/test";

  private final VirtualScheduler time = new VirtualScheduler();
  private final Journal journal = Journal.inMemory();
  private final ScriptedDiffer differ = new ScriptedDiffer().lines("a", 5).lines("b", 5);
  private final List<RadarEvent> events = new ArrayList<>();
  private boolean full;
  private int ids;

  @Test
  void todaysEventsAreTheCheckedInSample() throws IOException {
    differ.lines("c", 5);
    try (Radar radar = builder().allWorktrees().build()) {
      radar.watch("a", Path.of("a"), nudge -> CompletableFuture.allOf());
      radar.watch(
          "b",
          Path.of("b"),
          nudge -> CompletableFuture.failedFuture(new MusterException("no line")));
      time.advance(Duration.ofMinutes(5));
      differ.lines("a", 5, 9).lines("b", 5, 9).lines("c");
      time.advance(Duration.ofSeconds(4));
      differ.lines("a", 12).lines("b", 12);
      time.advance(Duration.ofSeconds(10));
    }
    List<String> lines =
        entries().stream()
            .map(Journal.Entry::event)
            .map(event -> event.type() + " " + event.version() + " " + event.json())
            .toList();
    assertThat(Stream.concat(sample().stream(), sample("radar-events-v1-more.txt").stream()))
        .containsAll(lines);
    assertThat(lines.stream().map(line -> line.split(" ", 2)[0]).distinct())
        .containsExactlyInAnyOrderElementsOf(
            Stream.of(RadarEvent.class.getPermittedSubclasses())
                .map(Class::getSimpleName)
                .filter(name -> !name.matches("Reported|Missed"))
                .toList());
  }

  @Test
  void theSampleIsReadAndItsSignaturesStillHold() throws IOException {
    differ.lines("a", 12).lines("b", 12);
    for (String line : sample()) {
      String[] parts = line.split(" ", 3);
      append(parts[0], Integer.parseInt(parts[1]), parts[2]);
    }
    try (Radar radar = builder().allWorktrees().build()) {
      radar.watch("a", Path.of("a"), nudge -> CompletableFuture.allOf());
      time.advance(Duration.ofMinutes(1));
      assertThat(RadarFixture.describe(radar.report()))
          .containsExactly("a b hot content f.txt [12]");
    }
    assertThat(entries()).hasSameSizeAs(sample());
  }

  @Test
  void storedNamesAndChecksAreKeptWhileTheirWorktreesAreNotWatched() throws IOException {
    for (String line : sample("radar-events-v1-more.txt")) {
      if (line.startsWith("CollisionFound")) {
        append("CollisionFound", 1, line.split(" ", 3)[2]);
      }
    }
    try (Radar radar = builder().build()) {
      assertThat(time.await(radar.scan()).collisions())
          .flatExtracting(Collision::files)
          .containsExactly(
              Overlap.ofNames("use.py", List.of(new RemovedName("total", true, "lib.py", 3, 9))),
              Overlap.ofCheck(new FailedCheck(List.of("x", "z"), "boom")));
    }
  }

  @ParameterizedTest
  @CsvSource({"CollisionResolved,2,NEWER", "Unheard,1,FOREIGN", "CollisionFound,1,DAMAGED"})
  void aStreamThatCannotBeReadIsRefusedAndLeftAlone(
      String type, int version, JournalException.Kind kind) {
    append(type, version, "{}");
    try (Radar radar = builder().allWorktrees().build()) {
      assertThatThrownBy(() -> time.await(radar.scan()))
          .isInstanceOfSatisfying(
              JournalException.class, e -> assertThat(e.kind()).isEqualTo(kind));
      assertThat(radar.report().unknown())
          .singleElement()
          .asString()
          .contains("entry 1 of radar/test");
    }
    assertThat(entries()).hasSize(1);
    assertThat(journal.acquire(STREAM)).isCompleted();
  }

  @Test
  void aSecondRadarWaitsItsTurn() {
    Radar first = builder().allWorktrees().build();
    time.await(first.scan());
    try (Radar second = builder().allWorktrees().build()) {
      assertThatThrownBy(() -> time.await(second.scan())).hasMessageContaining("another radar");
      first.close();
      time.advance(Duration.ofSeconds(2));
      assertThat(second.report().collisions()).hasSize(1).allMatch(second.report()::isConfirmed);
    }
    assertThat(entries()).hasSize(1);
    assertThatThrownBy(first::scan).isInstanceOf(IllegalStateException.class);
  }

  @Test
  void whileTheJournalFailsNothingIsClearAndNobodyIsNudged() {
    List<Nudge> nudges = new ArrayList<>();
    full = true;
    try (Radar radar = builder().allWorktrees().build()) {
      assertThat(radar.report().unknown()).singleElement().asString().contains("not looked yet");
      radar.subscribe(Runnable::run, events::add);
      radar.watch("a", Path.of("a"), nudge -> completedFuture(nudges.add(nudge)));
      time.advance(Duration.ofSeconds(30));
      assertThat(radar.report().unknown()).singleElement().asString().contains("the disk is full");
      assertThatThrownBy(() -> radar.report().whoElseChanged("a", "f.txt"))
          .hasMessageContaining("not known");
      assertThat(nudges).isEmpty();
      full = false;
      time.advance(Duration.ofSeconds(30));
      assertThat(nudges).hasSize(1);
    }
    assertThat(events)
        .extracting(event -> event.getClass().getSimpleName())
        .containsExactly("Reported", "CollisionFound", "Reported", "NudgeRaised", "NudgeDelivered");
  }

  @Test
  void collisionsOutlastARestartUntilTheirSessionsAreUnwatched() {
    try (Radar radar = builder().allWorktrees().build()) {
      time.await(radar.scan());
    }
    try (Radar radar = builder().build()) {
      radar.watch("a", Path.of("a"));
      RadarReport report = time.await(radar.scan());
      assertThat(report.collisions()).hasSize(1).noneMatch(report::isConfirmed);
      assertThat(report.unknown()).singleElement().asString().contains("b is not being watched");
      radar.unwatch("b");
    }
    assertThat(entries())
        .extracting(entry -> entry.event().type())
        .containsExactly("CollisionFound", "CollisionResolved");
  }

  @Test
  void aLongStreamIsReopenedFromItsFold() {
    try (Radar radar = builder().allWorktrees().build()) {
      radar.watch("a", Path.of("a"), nudge -> CompletableFuture.allOf());
      for (int line = 1; line <= 200; line++) {
        differ.lines("a", line).lines("b", line);
        time.advance(Duration.ofSeconds(4));
      }
    }
    assertThat(entries()).hasSize(600);
    assertThat(journal.loadFold(STREAM).join()).isPresent();
    differ.lines("a", 3).lines("b", 3);
    try (Radar radar = builder().allWorktrees().build()) {
      radar.watch("a", Path.of("a"), nudge -> CompletableFuture.allOf());
      time.advance(Duration.ofSeconds(4));
    }
    assertThat(entries()).as("it was told of line 3 before the fold").hasSize(601);
  }

  @Test
  void aRuleThatThrowsMakesItsPairUnknownAndHidesNoConflict() {
    CollisionRule broken =
        (a, b) -> {
          throw new IllegalStateException("no parser");
        };
    try (Radar radar = builder().allWorktrees().rules(List.of(broken)).build()) {
      assertThat(RadarFixture.describe(time.await(radar.scan())))
          .containsExactly("a b hot content f.txt [5]", "unknown [a, b]");
    }
  }

  private Radar.Builder builder() {
    Journal flaky =
        (Journal)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Journal.class},
                (proxy, method, arguments) ->
                    full && method.getName().equals("append")
                        ? CompletableFuture.failedFuture(
                            new JournalException(
                                JournalException.Kind.UNAVAILABLE, "the disk is full"))
                        : method.invoke(journal, arguments));
    return Radar.builder("test", differ)
        .sharedJournal(flaky)
        .scheduler(time)
        .executor(time)
        .poll(Duration.ofSeconds(2))
        .ids(() -> "id" + ++ids);
  }

  private void append(String type, int version, String json) {
    journal
        .append(
            List.of(
                Journal.Append.to(
                    STREAM,
                    entries().size(),
                    List.of(new Journal.Event(type, version, time.now(), json)))))
        .join();
  }

  private List<Journal.Entry> entries() {
    return journal.readForwards(STREAM, 0, Journal.MAX_PAGE).join();
  }

  private static List<String> sample() throws IOException {
    return sample("radar-events-v1.txt");
  }

  private static List<String> sample(String name) throws IOException {
    return Files.readAllLines(Path.of("src/test/resources", name));
  }
}
