package dev.muster.harness;

import static java.util.Objects.requireNonNull;

import dev.muster.core.agent.spi.Agent;
import dev.muster.core.session.SessionOptions;
import dev.muster.core.session.Sessions;
import dev.muster.core.session.domain.SessionEvent;
import dev.muster.review.Change;
import dev.muster.review.Review;
import dev.muster.review.ReviewOptions;
import dev.muster.review.ReviewPanel;
import dev.muster.review.Reviewer;
import dev.muster.review.change.spi.DiffStore;
import dev.muster.review.panel.domain.ReviewLimits;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A user who has one change after another reviewed by a panel of three. */
final class ReviewSimulation implements Simulation {
  /** Any folder that exists will do, since nothing in it is read. */
  private static final Path FOLDER = Path.of("/");

  private static final String DIFF =
      ReviewCheck.FILES.stream()
          .map(path -> "--- /dev/null\n+++ b/" + path + "\n@@ -0,0 +1 @@\n+x\n")
          .collect(Collectors.joining());

  private final SimulatedEnvironment environment;
  private final ReviewLimits limits;
  private final int quorum;
  private final Set<String> storedDiffs = new HashSet<>();
  private final List<StoredEvent> sessions = new ArrayList<>();
  private @Nullable ReviewPanel panel;
  private Optional<Review> running = Optional.empty();
  private int rows;

  ReviewSimulation(SimulatedEnvironment environment, Random setUp) {
    this.environment = environment;
    quorum = 1 + setUp.nextInt(2);
    limits =
        ReviewLimits.builder()
            // The simulated agent attends to the latest prompt, so beside it another only stalls.
            .atOnce(setUp.nextInt(3) == 0 ? 2 : 1)
            .reviewerTime(Duration.ofSeconds(setUp.nextBoolean() ? 30 : 200))
            .deadline(Duration.ofSeconds(setUp.nextInt(4) == 0 ? 50 : 900))
            .largeDiff(setUp.nextBoolean() ? 0 : 1_000)
            .partFiles(1)
            .parts(setUp.nextInt(4) == 0 ? 1 : 2)
            .tools(1, ReviewCheck.CAP)
            .largeTools(1, ReviewCheck.CAP)
            .build();
    environment.disk.observe(
        event -> {
          if (event.is(SessionEvent.SessionOpened.class)) {
            sessions.add(event);
          }
        });
  }

  @Override
  public int weight(Action.Kind kind) {
    return switch (kind) {
      case WORK -> 36;
      case FINISH -> 24;
      case BEGIN -> 16;
      case WAIT, SAY -> 6;
      case DELIVER -> 5;
      case GIVE_UP, REPEAT, SPOIL_APPEND -> 3;
      case MISBEHAVE, DELAY -> 2;
      case STOP, DROP, JUMP_CLOCK, SLEEP, RESTART, CRASH -> 1;
      default -> 0;
    };
  }

  @Override
  public void open() {
    SimulatedHost host = environment.host();
    running = Optional.empty();
    storedDiffs.clear();
    DiffStore store =
        new DiffStore() {
          @Override
          public String put(String review, String name, String text) {
            storedDiffs.add(review);
            return "/diffs/" + name;
          }

          @Override
          public void clear(String review) {
            storedDiffs.remove(review);
          }
        };
    panel =
        ReviewPanel.builder()
            .scheduler(host)
            .executor(host)
            .sharedJournal(environment.journal())
            .ids(environment::newId)
            .diffs(store)
            .noCheckouts()
            .build();
  }

  @Override
  public Optional<Runnable> prepare(Action action) {
    return switch (action.kind()) {
      case BEGIN -> SimulatedEnvironment.when(running.isEmpty(), this::begin);
      case STOP -> running.map(review -> review::cancel);
      case FINISH ->
          environment.agent.running().map(attempt -> () -> answer(attempt, action.choice()));
      default -> Optional.empty();
    };
  }

  private void begin() {
    Agent agent = environment.agent.on(environment.host());
    ReviewOptions options =
        ReviewOptions.builder()
            .reviewer(Reviewer.builder("ann", agent).lane("shared").build())
            .reviewer(Reviewer.builder("ben", agent).lane("shared").build())
            .reviewer(Reviewer.builder("cy", agent).tools(false).build())
            .quorum(quorum)
            .limits(limits)
            .sessionLimits(SimulatedLimits.SESSION)
            .build();

    Review review = requireNonNull(panel).start(Change.diff(FOLDER, DIFF), options);
    ReviewCheck check = new ReviewCheck(environment, quorum, limits.atOnce());
    running = Optional.of(review);
    review.subscribe(environment.host(), check::told);
    review
        .result()
        .whenComplete(
            (report, failure) -> {
              running = Optional.empty();
              environment.log.require(
                  failure == null, Invariant.NO_ERROR, () -> "the review threw " + failure);
              environment.log.require(
                  !storedDiffs.contains(review.id()),
                  Invariant.NOTHING_LEFT,
                  () -> "the review left its diffs");
              if (report != null) {
                environment.log.add("result", report.verdict().label() + ": " + report.reason());
                check.checkReport(
                    report,
                    sessions.stream()
                        .filter(opened -> opened.field("team").equals("review-" + review.id()))
                        .toList());
              }
            });
  }

  private void answer(AgentAttempt attempt, int choice) {
    String row = "|a.py:1|row" + ++rows + "|mend it|bug";
    String answer =
        switch (choice % 8) {
          case 0 -> "it looks fine";
          case 1 -> "HIGH" + row;
          case 2, 3 -> "LOW" + row + "\nFILES_READ: a.py";
          default -> "NO_FINDINGS";
        };
    environment.agent.finish(attempt, answer);
  }

  @Override
  public void shutDown() {
    environment.shutDown(requireNonNull(panel)::close);
    environment.log.require(
        running.isEmpty(), Invariant.ENDS_ONCE, () -> "a review outlasted its host");
  }

  @Override
  public void checkAtRest() {
    environment.log.require(
        running.isPresent() || environment.agent.openSessions(environment.host()) == 0,
        Invariant.NOTHING_LEFT,
        () -> "an agent outlasted its review");
  }

  @Override
  public void finish() {
    environment.log.require(
        environment.runUntil(
            () -> running.isEmpty(),
            () -> environment.agent.running().ifPresent(attempt -> answer(attempt, 7))),
        Invariant.RECOVERS,
        () -> "with no more faults, the review did not end");
    shutDown();
    closeAbandonedSessions();
  }

  /** A review is not resumed, so a turn that lost its host or its journal ends only in this way. */
  private void closeAbandonedSessions() {
    SimulatedHost host = environment.host();
    Sessions tidier = environment.sessions();
    for (StoredEvent opened : List.copyOf(sessions)) {
      if (environment.turns.all().stream()
          .anyMatch(turn -> turn.stream.equals(opened.stream()) && turn.end().isEmpty())) {
        SessionOptions options =
            SessionOptions.builder(
                    opened.field("name"),
                    environment.agent.on(host),
                    Path.of(opened.field("folder")))
                .team(opened.field("team"))
                .limits(SimulatedLimits.SESSION)
                .build();
        host.await(host.await(tidier.open(options)).close());
      }
    }
    environment.shutDown(tidier::close);
  }
}
