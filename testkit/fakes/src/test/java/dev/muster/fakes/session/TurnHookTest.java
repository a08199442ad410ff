package dev.muster.fakes.session;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.MusterException;
import dev.muster.core.session.spi.TurnHook;
import dev.muster.core.turn.domain.Prompt;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.core.turn.domain.TurnResult;
import dev.muster.fakes.Script;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class TurnHookTest extends SessionFixture {
  private final List<String> calls = new ArrayList<>();

  private TurnHook hook(boolean required, Function<Prompt, CompletionStage<Prompt>> before) {
    return new TurnHook() {
      @Override
      public CompletionStage<Prompt> before(Context turn, Prompt prompt) {
        calls.add("before " + turn.name());
        return before.apply(prompt);
      }

      @Override
      public CompletionStage<Void> after(Context turn, TurnResult result) {
        calls.add("after " + result.outcome().label() + " with " + agent.openSessions() + " open");
        return CompletableFuture.allOf();
      }

      @Override
      public boolean required() {
        return required;
      }
    };
  }

  @Test
  void hooksAddToThePromptInOrderAndTheHistoryKeepsTheOriginal() {
    open(
        options ->
            options
                .hook(hook(false, p -> completedFuture(p.withText("one"))))
                .hook(hook(false, p -> completedFuture(p.withText("two")))),
        Script.says("ok"));
    turn("ask");
    assertThat(agent.requests().get(0).prompt().text()).isEqualTo("ask\n\none\n\ntwo");
    assertThat(history()).containsExactly("USER ask", "AGENT ok");
  }

  @Test
  void aHookThatHangsIsANoticeAtItsLimit() {
    open(options -> options.hook(hook(false, p -> new CompletableFuture<>())), Script.says("ok"));
    assertThat(timeUntil(TurnOutcome.COMPLETED)).isEqualTo(seconds(30));
    assertThat(session.state().lastResult().orElseThrow().notices())
        .containsExactly("a hook failed before the turn: it took longer than 30s");
  }

  @Test
  void aRequiredHookThatFailsKeepsThePromptFromTheAgent() {
    open(
        options ->
            options.hook(hook(true, p -> failedFuture(new MusterException("buffers not saved")))),
        Script.says("ok"));
    assertThat(turn("ask").reason()).isEqualTo("a hook failed before the turn: buffers not saved");
    assertThat(agent.requests()).isEmpty();
    assertThat(calls).containsExactly("before chat", "after failed with 0 open");
  }

  @Test
  void theLastHooksWaitUntilAStubbornAgentIsGone() {
    open(
        options -> options.hook(hook(false, CompletableFuture::completedFuture)),
        Script.empty().ignoringCancel());
    turn("ask");
    assertThat(calls).containsExactly("before chat", "after stalled with 0 open");
  }

  @Test
  void aStopDuringTheFirstHooksWaitsForThemAndSendsNothing() {
    CompletableFuture<Prompt> slow = new CompletableFuture<>();
    open(options -> options.hook(hook(false, p -> slow)), Script.says("ok"));
    CompletableFuture<TurnResult> turn = session.send("ask");
    session.abort();
    time.advance(seconds(5));
    assertThat(calls).containsExactly("before chat");
    slow.complete(Prompt.of("late"));
    assertThat(time.await(turn).outcome()).isEqualTo(TurnOutcome.ABORTED);
    assertThat(agent.requests()).isEmpty();
  }

  @Test
  void theResultAndTheNextTurnWaitForTheLastHook() {
    CompletableFuture<Void> saved = new CompletableFuture<>();
    TurnHook hook =
        new TurnHook() {
          @Override
          public CompletionStage<Void> after(Context turn, TurnResult result) {
            return saved;
          }
        };
    open(options -> options.hook(hook), Script.says("one"), Script.says("two"));
    CompletableFuture<TurnResult> first = session.send("a");
    session.send("b");
    time.advance(seconds(10));
    assertThat(first).isNotDone();
    assertThat(agent.requests()).hasSize(1);
    saved.completeExceptionally(new MusterException("no space"));
    assertThat(time.await(first).notices())
        .containsExactly("a hook failed after the turn: no space");
  }
}
