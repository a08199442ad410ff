package dev.muster.fakes.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.muster.core.agent.spi.Agent;
import dev.muster.core.session.Session;
import dev.muster.core.session.SessionOptions;
import dev.muster.core.session.Sessions;
import dev.muster.core.session.domain.SessionEvent;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.core.turn.domain.TurnResult;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The default scheduler and executor. */
class RealThreadsTest {
  @TempDir Path folder;

  private Session open(Sessions sessions, String name, Agent agent) {
    return sessions.open(SessionOptions.builder(name, agent, folder).build()).join();
  }

  @Test
  void aFunctionIsAnAgent() {
    Agent agent = Agent.of(prompt -> "You said: " + prompt);
    try (Sessions sessions = Sessions.builder().build()) {
      Session session = sessions.open(SessionOptions.builder("chat", agent, folder).build()).join();
      TurnResult result = session.send("hello").join();
      assertThat(result.outcome()).isEqualTo(TurnOutcome.COMPLETED);
      assertThat(result.text()).isEqualTo("You said: hello");
    }
  }

  @Test
  void listenersAndCallbacksThatThrowOrBlockHoldNothingUp() {
    CompletableFuture<Void> release = new CompletableFuture<>();
    CompletableFuture<SessionEvent> received = new CompletableFuture<>();
    try (Sessions sessions = Sessions.builder().build()) {
      Session session = open(sessions, "chat", Agent.of(prompt -> "ok"));
      // More blocked listeners than the pool has threads, each on an executor that runs it in
      // place.
      for (int i = 0; i < 10; i++) {
        session.subscribe(Runnable::run, event -> release.join());
      }
      session.subscribe(
          Runnable::run,
          event -> {
            throw new AssertionError("a listener's own fault");
          });
      session.subscribe(
          Runnable::run,
          event -> {
            if (event instanceof SessionEvent.TurnEnded) {
              received.complete(event);
            }
          });
      session.send("one").thenRun(release::join);
      assertThat(session.send("two").join().outcome()).isEqualTo(TurnOutcome.COMPLETED);
      assertThat(received.join()).isNotNull();
      release.complete(null);
    }
  }

  @Test
  void closeInterruptsABlockedTurnAndJoinsOurThreads() {
    Set<Thread> before = Thread.getAllStackTraces().keySet();
    CompletableFuture<Void> called = new CompletableFuture<>();
    CompletableFuture<TurnResult> turn;
    try (Sessions sessions = Sessions.builder().build()) {
      Agent blocked =
          Agent.of(
              prompt -> {
                called.complete(null);
                try {
                  new CountDownLatch(1).await();
                } catch (InterruptedException e) {
                  Thread.currentThread().interrupt();
                }
                return "too late";
              });
      turn = open(sessions, "chat", blocked).send("ask");
      called.join();
    }
    assertThat(turn.getNow(null).outcome()).isEqualTo(TurnOutcome.INTERRUPTED);
    assertThat(Thread.getAllStackTraces().keySet())
        .filteredOn(thread -> !before.contains(thread))
        .extracting(Thread::getName)
        .noneMatch(name -> name.startsWith("muster"));
  }

  @Test
  void closeMayBeCalledFromACallbackAndAgain() {
    Sessions sessions = Sessions.builder().build();
    Session session = open(sessions, "chat", Agent.of(prompt -> "ok"));
    session.send("ask").thenRun(sessions::close).join();
    sessions.close();
    assertThatIllegalStateException()
        .isThrownBy(() -> open(sessions, "other", Agent.of(prompt -> "ok")));
  }
}
