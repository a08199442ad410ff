package dev.muster.core.session.internal;

import static java.util.Objects.requireNonNull;

import dev.muster.core.engine.internal.BlockingCall;
import dev.muster.core.engine.internal.Engine;
import dev.muster.core.internal.Failures;
import dev.muster.core.internal.Futures;
import dev.muster.core.permission.domain.PermissionAnswer;
import dev.muster.core.permission.spi.PermissionHandler;
import dev.muster.core.session.SessionOptions;
import dev.muster.core.session.domain.SessionEffect;
import dev.muster.core.session.domain.SessionInput;
import dev.muster.core.session.spi.QuestionHandler;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Puts permission requests and questions to the host, and takes them back. Runs on the scheduler.
 */
final class HostQuestions {
  private final Engine engine;
  private final SessionOptions options;
  private final Consumer<SessionInput> machine;

  /** How to withdraw each that is open, by its request's id. */
  private final Map<String, Runnable> open = new LinkedHashMap<>();

  /**
   * @param machine may be called on any thread
   */
  HostQuestions(Engine engine, SessionOptions options, Consumer<SessionInput> machine) {
    this.engine = engine;
    this.options = options;
    this.machine = machine;
  }

  void ask(SessionEffect.AskHost effect) {
    if (open.containsKey(effect.requestId())) {
      return;
    }
    PermissionHandler handler = options.permissionHandler().orElseThrow();
    call(effect.requestId(), () -> handler.decide(options.name(), effect.call()))
        .thenApply(answer -> requireNonNull(answer, "it gave no answer"))
        .whenComplete(
            (answer, failure) -> {
              Optional<String> denial =
                  failure != null
                      ? Optional.of("the host could not answer: " + Failures.describe(failure))
                      : answer == PermissionAnswer.DENY
                          ? Optional.of("the user said no")
                          : Optional.empty();
              machine.accept(
                  new SessionInput.HostAnswered(
                      effect.turn(),
                      effect.requestId(),
                      denial,
                      effect.grantable() && answer == PermissionAnswer.ALLOW_ALWAYS));
            });
  }

  void ask(SessionEffect.AskUser effect) {
    QuestionHandler handler =
        options
            .questionHandler()
            .orElse((name, question) -> CompletableFuture.completedFuture(Optional.empty()));
    call(effect.requestId(), () -> handler.ask(options.name(), effect.question()))
        .thenApply(answer -> answer.map(HostQuestions::copy))
        .exceptionally(failure -> Optional.empty())
        .thenAccept(
            answer ->
                machine.accept(
                    new SessionInput.UserReplied(effect.turn(), effect.requestId(), answer)));
  }

  /** In a fixed order, and out of the handler's reach. */
  private static Map<String, List<String>> copy(Map<String, List<String>> answer) {
    Map<String, List<String>> copy = new TreeMap<>();
    answer.forEach((field, values) -> copy.put(field, List.copyOf(values)));
    return Collections.unmodifiableMap(copy);
  }

  /** Once it is withdrawn it never completes, since its id may be used again. */
  private <T> CompletableFuture<T> call(String requestId, Callable<CompletionStage<T>> handler) {
    BlockingCall<CompletionStage<T>> call = BlockingCall.start(engine.executor(), handler);
    AtomicBoolean withdrawn = new AtomicBoolean();
    open.put(
        requestId,
        () -> {
          withdrawn.set(true);
          call.interrupt();
          call.result()
              .thenAccept(
                  answer ->
                      engine.runOffScheduler(() -> answer.toCompletableFuture().cancel(false)));
        });
    CompletableFuture<T> result = new CompletableFuture<>();
    call.result()
        .thenCompose(Function.identity())
        .whenComplete(
            (answer, failure) -> {
              if (!withdrawn.get()) {
                Futures.settle(result, answer, failure);
              }
            });
    return result;
  }

  void withdraw(String requestId) {
    Runnable withdraw = open.remove(requestId);
    if (withdraw != null) {
      withdraw.run();
    }
  }

  void withdrawAll() {
    List.copyOf(open.keySet()).forEach(this::withdraw);
  }
}
