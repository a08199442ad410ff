package dev.muster.core.session.internal;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.muster.core.MusterException;
import dev.muster.core.engine.internal.Engine;
import dev.muster.core.internal.Failures;
import dev.muster.core.internal.Futures;
import dev.muster.core.journal.spi.Journal;
import dev.muster.core.journal.spi.JournalException;
import dev.muster.core.machine.domain.Step;
import dev.muster.core.permission.domain.PermissionPolicy;
import dev.muster.core.session.Conversations;
import dev.muster.core.session.Session;
import dev.muster.core.session.SessionOptions;
import dev.muster.core.session.domain.SessionEffect;
import dev.muster.core.session.domain.SessionEvent;
import dev.muster.core.session.domain.SessionInput;
import dev.muster.core.session.domain.SessionLimits;
import dev.muster.core.session.domain.SessionMachine;
import dev.muster.core.session.domain.SessionState;
import dev.muster.core.turn.domain.Message;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Rewinds a session through its driver if it is open here, and else straight in the journal. */
record JournalConversations(Engine engine, SessionStore store, SessionRegistry registry)
    implements Conversations {

  private static final int FORK_CHARACTERS = 16_000_000;

  @Override
  public CompletableFuture<Outline> outline(String session) {
    return engine.forHost(tree(session).thenApply(tree -> tree));
  }

  @Override
  public CompletableFuture<Optional<String>> rewind(
      String session, String id, String from, String to) {
    return engine.forHost(
        tree(session)
            .thenCompose(
                tree -> {
                  Optional<String> refusal =
                      tree.obstacle(to)
                          .or(
                              () ->
                                  Optional.of("the conversation has moved on since")
                                      .filter(moved -> !tree.mark().equals(from)));
                  return refusal.isPresent()
                      ? completedFuture(refusal)
                      : input(session, tree, id, to).thenCompose(input -> submit(session, input));
                }));
  }

  /** Reading the messages also shows that the next turn will be able to. */
  private CompletableFuture<SessionInput.Rewind> input(
      String session, TurnTree tree, String id, String to) {
    long position = tree.position(to);
    return timed(
            () -> store.history(session).sinceSummary(position + 1, HistoryReader.SUMMARY_INPUT))
        .thenApply(
            messages ->
                new SessionInput.Rewind(
                    new SessionEvent.Rewound(
                        id,
                        to,
                        position,
                        messages.stream()
                            .filter(message -> message.role() != Message.Role.SUMMARY)
                            .mapToLong(message -> message.text().length())
                            .sum()),
                    tree.latestTurn()));
  }

  private CompletableFuture<Optional<String>> submit(String session, SessionInput.Rewind input) {
    Optional<SessionDriver> live = registry.live(session);
    if (live.isPresent()) {
      return live.get().rewind(input);
    }
    Journal journal = engine.journal();
    return engine
        .journalCalls()
        .acquire(SessionStore.PREFIX + session)
        .thenCompose(
            lease -> {
              CompletableFuture<Optional<String>> answer = timed(() -> append(lease, input));
              return Futures.allSettled(List.of(answer))
                  .thenCompose(
                      done -> Futures.allSettled(List.of(timed(() -> journal.release(lease)))))
                  .thenCompose(released -> answer);
            })
        .exceptionallyCompose(
            failure ->
                Failures.unwrap(failure) instanceof JournalException e
                        && e.kind() == JournalException.Kind.HELD
                    ? completedFuture(Optional.of("the session is open in another host"))
                    : failedFuture(failure));
  }

  private CompletableFuture<Optional<String>> append(
      Journal.Lease lease, SessionInput.Rewind input) {
    return store
        .load(lease.stream())
        .thenCompose(
            folded -> {
              Instant now = engine.scheduler().now();
              Step<SessionState, SessionEvent, SessionEffect> step =
                  SessionMachine.solo(SessionLimits.defaults(), PermissionPolicy.NO_TOOLS)
                      .next(folded.state(), input, now);
              if (step.events().isEmpty()) {
                return completedFuture(
                    ((SessionEffect.AnswerRewind) step.effects().get(0)).refusal());
              }
              List<Journal.Event> events =
                  step.events().stream().map(event -> store.codec().encode(event, now)).toList();
              return engine
                  .journal()
                  .append(List.of(Journal.Append.under(lease, folded.position(), events)))
                  .thenApply(stored -> Optional.empty());
            });
  }

  @Override
  public CompletableFuture<Session> fork(String session, String mark, SessionOptions options) {
    return engine.forHost(
        tree(session)
            .thenCompose(
                tree -> {
                  tree.obstacle(mark)
                      .ifPresent(
                          reason -> {
                            throw new MusterException("cannot fork the session: " + reason);
                          });
                  return timed(
                      () ->
                          store.history(session).newest(tree.position(mark) + 1, FORK_CHARACTERS));
                })
            .thenCompose(messages -> registry.open(options, Optional.of(messages))));
  }

  private CompletableFuture<TurnTree> tree(String session) {
    return timed(() -> TurnTree.read(engine, store.codec(), session));
  }

  private <T> CompletableFuture<T> timed(Supplier<CompletableFuture<T>> call) {
    return engine.journalCalls().timed(call);
  }
}
