package dev.muster.fakes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.agent.domain.AgentEvent.Ended;
import dev.muster.core.agent.domain.AgentEvent.Failed;
import dev.muster.core.agent.domain.StopReason;
import dev.muster.core.agent.spi.Agent;
import dev.muster.core.agent.spi.AgentContext;
import dev.muster.core.agent.spi.AgentSession;
import dev.muster.core.turn.domain.Message;
import dev.muster.core.turn.domain.Prompt;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class FunctionAgentTest {
  private final VirtualScheduler time = new VirtualScheduler();
  private final AgentContext.Builder context = AgentContext.builder("a", Path.of("."), time, time);
  private final List<AgentEvent> events = new CopyOnWriteArrayList<>();
  private final List<String> asked = new ArrayList<>();

  private String note(String text) {
    asked.add(text);
    return "answer " + asked.size();
  }

  private void play(AgentSession session, String turn, Prompt prompt) {
    session.prompt(turn, prompt, events::add);
    time.runUntilIdle();
  }

  @Test
  void withNothingElseToTellTheFunctionGetsThePromptAlone() {
    play(Agent.of(this::note).open(context.build()), "t1", Prompt.of("Read").withFile("a.txt"));
    assertThat(asked).containsExactly("Read\n\n[file: a.txt]");
  }

  @Test
  void instructionsAndTheWholeConversationReachTheFunction() {
    context
        .instructions("Be brief.")
        .history(List.of(Message.of("t0", Message.Role.USER, "stored")));
    AgentSession session = Agent.of(this::note).open(context.build());
    play(session, "t1", Prompt.of("first"));
    play(session, "t2", Prompt.of("second"));
    assertThat(asked.get(1))
        .startsWith("Be brief.")
        .containsSubsequence("stored", "first", "answer 1")
        .containsOnlyOnce("first")
        .endsWith("second");
  }

  @Test
  void aNullAnswerFailsTheTurn() {
    play(Agent.of(text -> null).open(context.build()), "t1", Prompt.of("go"));
    assertThat(events).containsExactly(new Failed("the model function returned null"));
  }

  @Test
  void whatTheFunctionThrowsFailsTheTurn() {
    Agent agent =
        Agent.of(
            text -> {
              throw new NoClassDefFoundError("Model");
            });
    play(agent.open(context.build()), "t1", Prompt.of("go"));
    assertThat(events).containsExactly(new Failed("NoClassDefFoundError: Model"));
  }

  @Test
  void anImageIsRefusedRatherThanDropped() {
    Prompt prompt = Prompt.of("Look").withImage("image/png", new byte[1]);
    play(Agent.of(this::note).open(context.build()), "t1", prompt);
    assertThat(events).singleElement().isInstanceOf(Failed.class).asString().contains("image");
    assertThat(asked).isEmpty();
  }

  @Test
  void cancelInterruptsTheFunctionAndDropsItsAnswer() throws Exception {
    var entered = new CountDownLatch(1);
    Agent agent =
        Agent.of(
            text -> {
              entered.countDown();
              return note(FunctionAgentContractTest.waitToBeInterrupted());
            });
    ExecutorService pool = Executors.newSingleThreadExecutor();
    AgentSession session = agent.open(AgentContext.builder("a", Path.of("."), time, pool).build());
    session.prompt("t1", Prompt.of("go"), events::add);
    entered.await();
    session.cancel("t1");
    pool.shutdown();
    assertThat(pool.awaitTermination(30, TimeUnit.SECONDS)).isTrue();
    assertThat(asked).containsExactly("interrupted");
    assertThat(events).containsExactly(new Ended(StopReason.CANCELLED));
  }
}
