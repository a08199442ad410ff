package dev.muster.convergence.nudge.internal;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.stream.Collectors.groupingBy;

import dev.muster.convergence.nudge.domain.Nudge;
import dev.muster.core.MusterException;
import dev.muster.core.engine.internal.Engine;
import dev.muster.core.machine.internal.Immutable;
import dev.muster.core.session.Session;
import dev.muster.core.session.domain.HistoryPage;
import dev.muster.core.session.domain.SessionState;
import dev.muster.core.turn.domain.Budget;
import dev.muster.core.turn.domain.Message;
import dev.muster.core.turn.domain.Prompt;
import dev.muster.core.turn.domain.TurnOutcome;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/**
 * Sends a nudge as a turn of its own. The turn's id starts with the nudge's, so that the session's
 * history tells whether an earlier attempt arrived, even one by a host that has since died.
 */
public final class SessionNudgeChannel implements NudgeChannel {
  private static final String PREFIX = "nudge-";
  private static final int MOST_PAGES = 20;

  private final Engine engine;
  private final Session session;

  /**
   * A turn of ours that failed with the session's journal. It may yet run when the session
   * recovers, so the next attempt repeats its id, which the session takes as the same prompt.
   */
  private volatile String unconfirmedTurn = "";

  public SessionNudgeChannel(Engine engine, Session session) {
    this.engine = engine;
    this.session = session;
  }

  @Override
  public boolean isLive() {
    SessionState state = session.state();
    return !state.isClosed() && state.phase() != SessionState.Phase.SHUT_DOWN;
  }

  @Override
  public BooleanSupplier whenFree() {
    Optional<String> current = session.state().runningTurn();
    return () -> {
      SessionState state = session.state();
      List<String> turns =
          Stream.concat(state.runningTurn().stream(), state.queuedTurns().stream()).toList();
      return turns.contains(unconfirmedTurn)
          || turns.stream()
              .noneMatch(turn -> turn.startsWith(PREFIX) || current.equals(Optional.of(turn)));
    };
  }

  @Override
  public CompletableFuture<?> deliver(Nudge nudge, boolean again, CompletableFuture<?> giveUp) {
    String turns = PREFIX + nudge.id() + "-";
    return (again ? attempts(turns) : completedFuture(List.<Message>of()))
        .thenComposeAsync(
            earlier -> {
              if (reachedAgent(turns, earlier) || giveUp.isDone()) {
                return CompletableFuture.allOf();
              }
              boolean repeat =
                  unconfirmedTurn.startsWith(turns)
                      && earlier.stream()
                          .noneMatch(
                              message ->
                                  message.turn().equals(unconfirmedTurn)
                                      && message.outcome().isPresent());
              return send(nudge, turns, repeat ? unconfirmedTurn : turns + engine.newId());
            },
            engine.scheduler());
  }

  private CompletableFuture<Void> send(Nudge nudge, String turns, String turn) {
    unconfirmedTurn = "";
    return session
        .send(turn, Prompt.of(nudge.text()), Budget.none())
        .thenCompose(
            result -> {
              if (!isLost(result.outcome())) {
                return CompletableFuture.allOf();
              }
              unconfirmedTurn = result.reason().contains("the journal") ? turn : "";
              return attempts(turns)
                  .thenAccept(
                      messages -> {
                        if (!reachedAgent(turns, messages)) {
                          throw new MusterException(
                              "its turn ended as "
                                  + result.outcome().label()
                                  + ": "
                                  + result.reason());
                        }
                      });
            });
  }

  /** The history's messages from the turns whose ids start so, after its newest one of any turn. */
  private CompletableFuture<List<Message>> attempts(String turns) {
    return attempts(turns, Long.MAX_VALUE, MOST_PAGES, new ArrayList<>());
  }

  private CompletableFuture<List<Message>> attempts(
      String turns, long before, int pages, List<Message> found) {
    return session
        .history(before, HistoryPage.MAX_MESSAGES)
        .thenCompose(
            page -> {
              if (found.isEmpty()) {
                found.addAll(Immutable.last(page.messages(), 1));
              }
              page.messages().stream()
                  .filter(message -> message.turn().startsWith(turns))
                  .forEach(found::add);
              return pages == 1 || page.older().isEmpty()
                  ? completedFuture(found)
                  : attempts(turns, page.older().getAsLong(), pages - 1, found);
            });
  }

  /** Whether one of these turns drew a response, or ran to an end of its own. */
  private boolean reachedAgent(String turns, List<Message> history) {
    Map<String, List<Message>> byTurn =
        history.stream()
            .filter(message -> message.turn().startsWith(turns))
            .collect(groupingBy(Message::turn));
    return byTurn.values().stream().anyMatch(turn -> reachedAgent(turn, history.get(0).turn()));
  }

  private boolean reachedAgent(List<Message> turn, String newest) {
    if (turn.stream()
        .anyMatch(message -> message.role() != Message.Role.USER && !message.text().isEmpty())) {
      return true;
    }
    // A turn with no mark has completed, unless it is the newest, whose end may not be stored.
    String id = turn.get(0).turn();
    return turn.stream()
        .flatMap(message -> message.outcome().stream())
        .findFirst()
        .map(outcome -> !isLost(outcome))
        .orElseGet(
            () ->
                !id.equals(newest)
                    || session
                        .state()
                        .lastResult()
                        .filter(last -> last.turn().equals(id) && !isLost(last.outcome()))
                        .isPresent());
  }

  /** Whether a turn that ended so may never have reached the agent. */
  public static boolean isLost(TurnOutcome outcome) {
    return outcome == TurnOutcome.FAILED || outcome == TurnOutcome.INTERRUPTED;
  }
}
