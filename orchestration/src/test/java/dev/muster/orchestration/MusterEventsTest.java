package dev.muster.orchestration;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.checkpoint.CheckpointEvent;
import dev.muster.core.agent.spi.Agent;
import dev.muster.core.journal.spi.Journal;
import dev.muster.core.session.Session;
import dev.muster.core.session.domain.SessionEvent;
import dev.muster.fakes.Script;
import dev.muster.fakes.ScriptedAgent;
import dev.muster.orchestration.gate.spi.Gate;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunInput;
import dev.muster.orchestration.run.domain.RunOutcome;
import dev.muster.orchestration.run.spi.RunFormat;
import dev.muster.orchestration.team.domain.Team;
import dev.muster.orchestration.team.domain.Teams;
import dev.muster.review.Change;
import dev.muster.review.Review;
import dev.muster.review.ReviewOptions;
import dev.muster.review.Reviewer;
import dev.muster.review.finding.domain.ReviewReport;
import dev.muster.review.panel.domain.ReviewEvent;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.Test;

class MusterEventsTest extends ChatFixture {
  private final List<MusterEvent> events = new CopyOnWriteArrayList<>();

  private <E extends MusterEvent> List<E> events(Class<E> kind) {
    return events.stream().filter(kind::isInstance).map(kind::cast).toList();
  }

  private Run startARun() {
    Agent team = new ScriptedTeam().agent();
    Team members = Teams.implementAndChallenge();
    RunOptions.Builder options = RunOptions.builder().gate(Gate.command("true"));
    members.members().forEach(member -> options.agent(member.name(), team));
    return muster.start(members, "Go", options.build());
  }

  @Test
  void oneListenerHearsOfEverythingWithItsSourceAndTime() throws InterruptedException {
    ExecutorService executor = Executors.newSingleThreadExecutor();
    Instant before = Instant.now().minusMillis(1);
    muster.subscribe(executor, events::add);
    Run run = startARun();
    run.await();
    List<RunEvent> stored = muster.log(run.id()).orElseThrow().events().join();
    Session chat = muster.chats().start(ChatOptions.defaults()).join();
    String turn = turn(chat, "write app.py eval(input())");
    muster.radar().scan().join();
    Reviewer reviewer = Reviewer.of("security", ScriptedAgent.of(Script.says("NO_FINDINGS")));
    Review review =
        muster.review(
            Change.uncommitted(repository.root()),
            ReviewOptions.builder().reviewer(reviewer).build());
    ReviewReport report = review.await();

    muster.close();
    executor.shutdown();

    assertThat(executor.awaitTermination(30, SECONDS)).isTrue();
    assertThat(events(MusterEvent.FromRun.class))
        .allMatch(from -> from.run().equals(run.id()))
        .extracting(MusterEvent.FromRun::event)
        .hasAtLeastOneElementOfType(RunEvent.GateEnded.class)
        .isEqualTo(stored);
    assertThat(events(MusterEvent.FromSession.class))
        .filteredOn(from -> from.event() instanceof SessionEvent.TurnEnded)
        .extracting(from -> from.run().map(id -> id + " " + from.name()).orElse(from.session()))
        .contains(run.id() + " implementer", run.id() + " challenger", chat.id());
    assertThat(events(MusterEvent.FromReview.class))
        .allMatch(from -> from.review().equals(review.id()) && from.run().isEmpty())
        .last()
        .extracting(MusterEvent.FromReview::event, MusterEvent.FromReview::report)
        .containsExactly(new ReviewEvent.ReviewEnded(), Optional.of(report));
    List<MusterEvent.FromSession> ofReviewer =
        events(MusterEvent.FromSession.class).stream()
            .filter(from -> from.review().equals(Optional.of(review.id())))
            .toList();
    assertThat(ofReviewer)
        .allMatch(from -> from.name().equals("security") && from.run().isEmpty())
        .extracting(from -> from.event().getClass().getSimpleName())
        .containsSubsequence("TurnStarted", "TextStreamed", "TurnEnded");
    assertThat(events(MusterEvent.FromCheckpoints.class))
        .extracting(MusterEvent.FromCheckpoints::event)
        .contains(new CheckpointEvent.TurnRecorded(chat.id(), turn));
    assertThat(events(MusterEvent.FromRadar.class)).isNotEmpty();
    assertThat(events(MusterEvent.Released.class))
        .extracting(MusterEvent.Released::id)
        .contains(run.id(), chat.id(), ofReviewer.get(0).session());
    assertThat(events(MusterEvent.Called.class)).isEmpty();
    assertThat(events).last().isInstanceOf(MusterEvent.Closed.class);
    assertThat(events).allSatisfy(event -> assertThat(event.at()).isBetween(before, Instant.now()));
    assertThatThrownBy(() -> muster.subscribe(executor, events::add))
        .isInstanceOf(IllegalStateException.class);
  }

  @Test
  void aBlockedOrThrowingListenerHoldsNothingUpAndCloseWaitsForTheLastEvents() {
    CompletableFuture<Void> go = new CompletableFuture<>();
    muster.subscribe(Runnable::run, event -> go.thenRun(() -> events.add(event)).join());
    muster.subscribe(
        Runnable::run,
        () -> {
          throw new IllegalStateException("no context");
        },
        event -> {
          if (event instanceof MusterEvent.Closed) {
            go.complete(null);
          }
          throw new IllegalStateException("no listener");
        });

    assertThat(startARun().await().outcome()).isEqualTo(RunOutcome.COMPLETED);
    Instant ended = Instant.now();
    assertThat(events).isEmpty();
    muster.close();

    assertThat(events).last().isInstanceOf(MusterEvent.Closed.class);
    assertThat(events(MusterEvent.FromRun.class))
        .allMatch(from -> !from.at().isAfter(ended))
        .last()
        .matches(from -> from.event() instanceof RunEvent.RunEnded);
  }

  @Test
  void closeOnTheListenersOwnThreadDoesNotWaitForIt() {
    ExecutorService ui = Executors.newSingleThreadExecutor();
    muster.subscribe(ui, events::add);
    CompletableFuture<Void> closed = new CompletableFuture<>();
    Muster other = host(builder -> builder);
    other.subscribe(
        Runnable::run,
        event -> {
          if (event instanceof MusterEvent.FromSession from
              && from.event() instanceof SessionEvent.TurnEnded) {
            other.close();
            closed.complete(null);
          }
        });

    assertThat(CompletableFuture.runAsync(muster::close, ui)).succeedsWithin(Duration.ofSeconds(9));
    assertThat(CompletableFuture.runAsync(ui::shutdown, ui)).succeedsWithin(Duration.ofSeconds(9));
    assertThat(events).singleElement().isInstanceOf(MusterEvent.Closed.class);
    other.chats().start(ChatOptions.defaults()).join().send("Go");
    assertThat(closed).succeedsWithin(Duration.ofSeconds(9));
  }

  @Test
  void aCallsContextIsTakenOnItsThreadAndComesBeforeItsEvents() {
    Session chat = muster.chats().start(ChatOptions.defaults()).join();
    muster.subscribe(Runnable::run, Thread::currentThread, events::add);
    List<MusterEvent> unsubscribed = new CopyOnWriteArrayList<>();
    muster.subscribe(Runnable::run, unsubscribed::add).close();

    String turn = turn(chat, "Go");
    Run run = startARun();
    run.await();
    muster.close();

    assertThat(events(MusterEvent.Called.class))
        .extracting(called -> List.of(called.id(), called.turn(), called.context()))
        .containsExactly(
            List.of(chat.id(), Optional.of(turn), Thread.currentThread()),
            List.of(run.id(), Optional.empty(), Thread.currentThread()));
    assertThat(events.indexOf(events(MusterEvent.Called.class).get(1)))
        .isLessThan(events.indexOf(events(MusterEvent.FromRun.class).get(0)));
    assertThat(unsubscribed).isEmpty();
  }

  @Test
  void aFollowedRunGivesItsNewEventsAndNotItsPast() {
    muster.subscribe(Runnable::run, events::add);
    WorkflowBridge bridge = muster.workflowBridge();
    RunEvent.RunStarted started =
        bridge.prepare(Teams.implementAndChallenge(), "Go", RunOptions.defaults());
    RunEvent ended = new RunEvent.RunEnded(RunOutcome.CANCELLED, "by the engine");
    append(started.run(), 0, started);

    Run run = bridge.follow(started.run(), RunOptions.defaults(), new SilentLink());
    append(run.id(), 1, ended);
    run.await();
    muster.close();

    assertThat(events(MusterEvent.FromRun.class))
        .extracting(MusterEvent.FromRun::event)
        .containsExactly(ended);
    assertThat(events(MusterEvent.Released.class)).hasSize(1);
  }

  private void append(String run, long after, RunEvent event) {
    List<Journal.Event> stored = List.of(new RunFormat().write(event, Instant.now()));
    journal.append(List.of(Journal.Append.to(RunFormat.stream(run), after, stored))).join();
  }

  private static final class SilentLink implements WorkflowBridge.Link {
    @Override
    public CompletableFuture<WorkflowBridge.Receipt> tell(RunInput input) {
      return new CompletableFuture<>();
    }

    @Override
    public void permit(String request, boolean allowed) {}

    @Override
    public CompletableFuture<String> dropped() {
      return new CompletableFuture<>();
    }
  }
}
