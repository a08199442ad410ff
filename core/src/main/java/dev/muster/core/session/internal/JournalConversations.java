package dev.muster.core.session.internal;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.MusterException;
import dev.muster.core.engine.internal.Engine;
import dev.muster.core.session.Conversations;
import dev.muster.core.session.Session;
import dev.muster.core.session.SessionOptions;
import dev.muster.core.session.domain.SessionEvent;
import dev.muster.core.session.domain.SessionInput;
import dev.muster.core.session.domain.SessionRefusal;
import dev.muster.core.turn.domain.Message;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Works out rewinds and forks from the journal. */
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
                      : input(session, tree, id, to)
                          .thenCompose(input -> registry.ask(session, id, input))
                          .thenApply(answer -> answer.map(SessionRefusal::message));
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
