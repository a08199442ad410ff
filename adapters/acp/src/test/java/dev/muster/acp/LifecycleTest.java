package dev.muster.acp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.agent.spi.AgentSession;
import dev.muster.core.process.internal.ProcessTree;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LifecycleTest extends AcpFixture {
  @Test
  void closingTheInputEndsAnAgentCleanly() throws Exception {
    AgentSession session =
        open(agent(AcpScript.opened()).closeGrace(Duration.ofMinutes(10)), context());
    assertThat(Thread.getAllStackTraces().keySet())
        .filteredOn(thread -> thread.getName().startsWith("muster-acp"))
        .hasSize(4)
        .allMatch(Thread::isDaemon);

    await(session.close());

    assertThat(folder.resolve("saw-end-of-input")).exists();
    assertThat(session.isAlive()).isFalse();
    assertThat(failure(prompt(session, "go").rest())).endsWith("was closed");
  }

  @Test
  void closeGivesARunningTurnItsLastEventOnce() throws Exception {
    AgentSession session =
        open(AcpScript.inTurn().says("a").awaits("session/cancel").says("late").finishes());
    ReceivedEvents events = prompt(session, "go");
    events.next();

    await(session.close());
    await(session.close());

    assertThat(events.next()).isEqualTo(CANCELLED);
    assertThat(events.isEmpty()).isTrue();
  }

  @Test
  void aSessionCanBeClosedAtAnyPointOfOpening() throws Exception {
    AcpAgent.Builder agent = agent(AcpScript.blank().sends("up").hangs()).closeGrace(Duration.ZERO);
    AgentSession atOnce = begin(agent, context());
    await(atOnce.close());
    AgentSession started = begin(agent, context());
    awaitReceived("up");
    await(started.close());

    assertThat(whyNotOpened(atOnce)).endsWith("was closed");
    assertThat(whyNotOpened(started)).endsWith("was closed");
    assertThat(scheduler.pendingTimers()).isZero();
  }

  @Test
  void anAgentThatNeverReadsBlocksNoCaller() throws Exception {
    AgentSession session =
        open(agent(AcpScript.opened().hangs()).closeGrace(Duration.ofMillis(100)), context());

    ReceivedEvents events = prompt(session, "x".repeat(5_000_000));
    session.cancel("t");
    await(session.close());

    assertThat(events.rest()).containsExactly(CANCELLED);
  }

  @Test
  void answersThatAnAgentNeverReadsDoNotPileUpForEver() throws Exception {
    AcpScript script =
        AcpScript.inTurn().step("repeat", "50000 {\"id\":$n,\"method\":\"x\"}").hangs();

    assertThat(failure(play(script))).contains("is not reading its input");
  }

  @Test
  void anExitInMidTurnComesAfterAllThatWasSent() throws Exception {
    AcpScript script =
        AcpScript.inTurn()
            .step("repeat", "2000 " + AcpScript.quoted(AcpScript.chunk("s", "$n")))
            .raw(AcpScript.chunk("s", "no line break"))
            .step("stderr", "segfault")
            .step("exit", 7);
    AgentSession session = open(script);

    List<AgentEvent> events = prompt(session, "go").rest();

    assertThat(events).hasSize(2002).contains(text("no line break"));
    assertThat(failure(events)).endsWith("exited with code 7; its standard error ends: segfault");
    assertThat(session.isAlive()).isFalse();
    assertThat(failure(prompt(session, "again").rest())).contains("exited with code 7");
  }

  @Test
  void anAnswerJustBeforeTheExitCounts() throws Exception {
    assertThat(play(AcpScript.inTurn().finishes().step("exit", 0))).containsExactly(FINISHED);
  }

  @Test
  void anAgentThatClosesItsOutputButLivesOnFailsTheTurn() throws Exception {
    assertThat(failure(play(AcpScript.inTurn().step("close-output", "").hangs())))
        .endsWith("closed its standard output");
  }

  @ParameterizedTest
  @EnabledOnOs(OS.LINUX)
  @ValueSource(strings = {"", "env -i", "env -i setsid"})
  void anExitIsNoticedThoughAnOrphanHoldsThePipes(String wrapper) throws Exception {
    AcpScript script =
        AcpScript.inTurn()
            .step("shell", wrapper + " sleep 600 & echo $! > pid")
            .says("last words")
            .step("exit", 1);

    List<AgentEvent> events = play(script);

    assertThat(events).startsWith(text("last words"));
    assertThat(failure(events)).endsWith("exited with code 1");
    assertThat(orphan()).isEmpty();
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void closeEndsAnAgentThatWillNotGoAndItsOrphanThatIgnoresTerm() throws Exception {
    AcpScript script =
        AcpScript.inTurn()
            .step("shell", "trap '' TERM; sleep 600 & echo $! > pid")
            .says("started")
            .hangs();
    AgentSession session = open(agent(script).closeGrace(Duration.ofMillis(100)), context());
    prompt(session, "go").next();
    assertThat(orphan()).isPresent();

    await(session.close());

    assertThat(orphan()).isEmpty();
  }

  private Optional<ProcessHandle> orphan() throws IOException {
    return ProcessHandle.of(Long.parseLong(Files.readString(folder.resolve("pid")).strip()))
        .filter(ProcessTree::isRunning);
  }
}
