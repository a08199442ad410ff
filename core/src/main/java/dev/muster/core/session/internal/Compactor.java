package dev.muster.core.session.internal;

import static java.util.Objects.requireNonNull;

import dev.muster.core.engine.internal.BlockingCall;
import dev.muster.core.engine.internal.Engine;
import dev.muster.core.internal.Failures;
import dev.muster.core.internal.Futures;
import dev.muster.core.session.SessionOptions;
import dev.muster.core.session.domain.SessionInput;
import dev.muster.core.session.spi.Summariser;
import dev.muster.core.turn.domain.Message;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;

/** Has the host's summariser stand a summary in for the conversation so far. */
final class Compactor {
  static final int INPUT_CHARACTERS = 4_000_000;

  private Compactor() {}

  /** Never fails. */
  static CompletableFuture<SessionInput> summarise(
      Engine engine, SessionOptions options, HistoryReader history, String turn) {
    Summariser summariser = options.summariser().orElseThrow();
    CompletableFuture<BlockingCall<CompletionStage<String>>> call =
        Futures.<List<Message>>guard(() -> history.sinceSummary(Long.MAX_VALUE, INPUT_CHARACTERS))
            .thenApply(
                messages ->
                    BlockingCall.start(engine.executor(), () -> summariser.summarise(messages)));
    return engine
        .within(
            options.limits().summary(),
            "it",
            () -> call.thenCompose(BlockingCall::result).thenCompose(Function.identity()))
        .whenComplete((summary, failure) -> call.thenAccept(BlockingCall::interrupt))
        .<SessionInput>thenApply(
            summary ->
                new SessionInput.Summarised(
                    turn, requireNonNull(summary, "the summariser gave no text")))
        .exceptionally(failure -> new SessionInput.SummaryFailed(turn, Failures.describe(failure)));
  }
}
