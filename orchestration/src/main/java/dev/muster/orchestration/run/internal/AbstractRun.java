package dev.muster.orchestration.run.internal;

import dev.muster.core.MusterException;
import dev.muster.core.Subscription;
import dev.muster.core.engine.internal.Engine;
import dev.muster.core.engine.internal.Listeners;
import dev.muster.orchestration.Run;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunInput;
import dev.muster.orchestration.run.domain.RunResult;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.run.domain.RunState;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/**
 * A run as its host sees it, wherever its machine runs: calls become the machine's requests, and
 * stored events become a state and reach the listeners.
 */
public abstract class AbstractRun implements Run {
  protected final Engine engine;
  protected final RunSpec spec;

  private final String id;
  private final Listeners<RunEvent> listeners;
  private final CompletableFuture<RunResult> result = new CompletableFuture<>();

  /** The run's own events so far, for a listener that comes late. Guarded by itself. */
  private final List<RunEvent> past;

  private volatile RunState state;

  protected AbstractRun(Engine engine, RunStore.Stored from) {
    this.engine = engine;
    this.id = from.id();
    this.spec = from.spec();
    this.state = from.folded().state();
    this.past = new ArrayList<>(from.events());
    this.listeners = new Listeners<>(engine, RunEvent.Missed::new);
  }

  /** Completes with any refusal, once what the request caused is durable. */
  protected abstract CompletableFuture<Optional<String>> ask(RunInput.Request request);

  /** The result, for a subclass to complete. */
  protected final CompletableFuture<RunResult> ended() {
    return result;
  }

  /** The reply to a request, which the run's end gives if nothing has before. */
  protected final CompletableFuture<Optional<String>> newReply() {
    CompletableFuture<Optional<String>> reply = new CompletableFuture<>();
    result.whenComplete((done, failure) -> reply.complete(Optional.of("the run has ended")));
    return reply;
  }

  /** Tells of events of the run's own, and the state that they have led to. */
  protected final void advance(RunState next, List<RunEvent> events) {
    state = next;
    synchronized (past) {
      past.addAll(events);
      events.forEach(listeners::publish);
    }
  }

  /** Tells of an event that a later listener does not get. */
  protected final void relay(RunEvent event) {
    listeners.publish(event);
  }

  @Override
  public final Subscription subscribe(Executor executor, Consumer<? super RunEvent> listener) {
    synchronized (past) {
      return listeners.add(executor, listener, past);
    }
  }

  @Override
  public final RunState state() {
    return state;
  }

  @Override
  public final String id() {
    return id;
  }

  @Override
  public final CompletableFuture<Void> send(String message) {
    return require("the message was not taken", new RunInput.Send(Optional.empty(), message));
  }

  @Override
  public final CompletableFuture<Void> send(String member, String message) {
    return require(
        "the message was not taken",
        new RunInput.Send(Optional.of(Rosters.member(spec.team(), member).name()), message));
  }

  @Override
  public final CompletableFuture<Boolean> stop(String member) {
    return engine.forHost(
        ask(new RunInput.StopMember(Rosters.member(spec.team(), member).name()))
            .thenApply(Optional::isEmpty));
  }

  @Override
  public final CompletableFuture<Void> rewind(int iteration, String instruction) {
    return require("run " + id + " cannot be rewound", new RunInput.Rewind(iteration, instruction));
  }

  private CompletableFuture<Void> require(String otherwise, RunInput.Request request) {
    return engine.forHost(
        ask(request)
            .thenAccept(
                refusal ->
                    refusal.ifPresent(
                        why -> {
                          throw new MusterException(otherwise + ": " + why);
                        })));
  }

  @Override
  public final CompletableFuture<RunResult> result() {
    return engine.forHost(ended());
  }

  @Override
  public final RunResult await() {
    return engine.scheduler().await(ended());
  }
}
