package dev.muster.orchestration.run.internal;

import dev.muster.core.MusterException;
import dev.muster.core.agent.spi.AgentContext;
import dev.muster.core.agent.spi.AgentException;
import dev.muster.core.engine.internal.Engine;
import dev.muster.core.internal.Failures;
import dev.muster.core.internal.Futures;
import dev.muster.core.session.SessionOptions;
import dev.muster.core.turn.domain.FailureCause;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/**
 * Finds out, before anybody has worked, that a member's agent cannot sign in or lacks its mode or
 * model. A team with one agent and model is spared the time, since its first prompt finds that out.
 */
final class AgentTrials {
  private AgentTrials() {}

  /** Fails only for such a cause. Any other may pass, and is left to the member's turn. */
  static CompletableFuture<Void> of(Engine engine, List<SessionOptions> members) {
    Map<List<Object>, SessionOptions> distinct = new LinkedHashMap<>();
    members.forEach(
        member -> distinct.putIfAbsent(List.of(member.agent(), member.model()), member));
    return distinct.size() < 2
        ? CompletableFuture.allOf()
        : Futures.all(distinct.values().stream().map(member -> trial(engine, member)).toList());
  }

  private static CompletableFuture<Void> trial(Engine engine, SessionOptions member) {
    AgentContext.Builder context =
        AgentContext.builder(member.name(), member.folder(), engine.scheduler(), engine.executor())
            .permissions(member.permissions());
    member.model().ifPresent(context::model);
    CompletableFuture<Void> tried = Futures.guard(() -> member.agent().tryOpening(context.build()));
    CompletableFuture<Void> bounded =
        tried.isDone() ? tried : engine.within(member.limits().open(), "opening", () -> tried);
    return bounded.exceptionallyCompose(
        failure ->
            Failures.unwrap(failure) instanceof AgentException refusal
                    && !(refusal.failureCause() instanceof FailureCause.UsageLimit)
                ? CompletableFuture.failedFuture(
                    new MusterException(
                        member.name() + " cannot start: " + refusal.getMessage(), refusal))
                : CompletableFuture.allOf());
  }
}
