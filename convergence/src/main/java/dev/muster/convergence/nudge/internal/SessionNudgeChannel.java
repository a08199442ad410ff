package dev.muster.convergence.nudge.internal;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.stream.Collectors.groupingBy;

import dev.muster.convergence.nudge.domain.Nudge;
import dev.muster.core.MusterException;
import dev.muster.core.engine.internal.Engine;
import dev.muster.core.machine.internal.Immutable;
import dev.muster.core.session.Session;
import dev.muster.core.session.domain.HistoryPage;
import dev.muster.core.session.domain.SessionEvent;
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
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Tells a session that is at work within its turn. One that has finished gets a turn only if it has
 * something to change, and otherwise a notice that goes with its next prompt.
 *
 * <p>A turn's id starts with the nudge's, and a notice is stored with its text. So the session's
 * history tells whether an earlier attempt arrived, even one by a host that has since died.
 */
public final class SessionNudgeChannel implements NudgeChannel {
  private static final String PREFIX = "nudge-";
  private static final int MOST_PAGES = 20;

  private final Engine engine;
  private final Session session;
  private final boolean drivenByPerson;

  /**
   * A turn of ours that failed with the session's journal. It may yet run when the session
   * recovers, so the next attempt repeats its id, which the session takes as the same prompt.
   */
  private volatile String unconfirmedTurn = "";

  /** A turn in which the agent could not be told anything, and whose end is waited for. */
  private volatile Optional<String> untoldTurn = Optional.empty();

  public SessionNudgeChannel(Engine engine, Session session, boolean drivenByPerson) {
    this.engine = engine;
    this.drivenByPerson = drivenByPerson;
    this.session = session;
  }

  @Override
  public boolean isLive() {
    SessionState state = session.state();
    return !state.isClosed() && state.phase() != SessionState.Phase.SHUT_DOWN;
  }

  @Override
  public boolean isAtWork() {
    return session.state().runningTurn().isPresent();
  }

  /** Nothing starts by itself after somebody has stopped the session. */
  @Override
  public boolean givesTurns() {
    SessionState state = session.state();
    return !drivenByPerson
        && state.heldTurns().isEmpty()
        && state.lastResult().filter(last -> last.outcome() == TurnOutcome.ABORTED).isEmpty();
  }

  @Override
  public boolean isFree() {
    SessionState state = session.state();
    if (untoldTurn.isPresent() && untoldTurn.equals(state.runningTurn())) {
      return false;
    }
    List<String> turns =
        Stream.concat(state.runningTurn().stream(), state.queuedTurns().stream()).toList();
    return turns.contains(unconfirmedTurn)
        || turns.stream()
            .noneMatch(turn -> turn.startsWith(PREFIX) && !state.heldTurns().contains(turn));
  }

  @Override
  public CompletableFuture<String> task() {
    return session
        .history()
        .thenApply(
            page ->
                page.messages().stream()
                    .filter(
                        message ->
                            message.role() == Message.Role.USER
                                && !message.turn().startsWith(PREFIX))
                    .map(Message::text)
                    .reduce("", (earlier, later) -> later))
        .exceptionally(unreadable -> "");
  }

  @Override
  public void withdraw() {
    session.state().notices().stream()
        .map(SessionEvent.NoticePosted::key)
        .filter(key -> key.startsWith(PREFIX))
        .forEach(session::withdrawNotice);
  }

  @Override
  public CompletableFuture<Boolean> deliver(
      Nudge nudge, boolean again, CompletableFuture<?> giveUp) {
    String turns = PREFIX + nudge.id() + "-";
    return (again ? attempts(nudge, turns) : completedFuture(List.<Message>of()))
        .thenComposeAsync(
            earlier -> {
              if (reachedAgent(nudge, turns, earlier) || giveUp.isDone()) {
                return completedFuture(true);
              }
              if (!unconfirmedTurn.startsWith(turns)) {
                if (isAtWork()) {
                  return interject(nudge);
                } else if (!givesTurns() || !nudge.asksForChange()) {
                  return post(nudge);
                }
              }
              boolean repeat =
                  unconfirmedTurn.startsWith(turns)
                      && earlier.stream()
                          .noneMatch(
                              message ->
                                  message.turn().equals(unconfirmedTurn)
                                      && message.outcome().isPresent());
              return send(nudge, turns, repeat ? unconfirmedTurn : turns + engine.newId())
                  .thenApply(sent -> true);
            },
            engine.scheduler());
  }

  private CompletableFuture<Boolean> interject(Nudge nudge) {
    Optional<String> turn = session.state().runningTurn();
    return session
        .interject(nudge.text())
        .thenApply(
            told -> {
              untoldTurn = turn.filter(any -> !told);
              return told;
            });
  }

  private CompletableFuture<Boolean> post(Nudge nudge) {
    return session
        .postNotice(PREFIX + nudge.id(), nudge.text())
        .thenApply(
            refusal -> {
              if (refusal.isPresent()) {
                throw new MusterException(refusal.get().message());
              }
              return true;
            });
  }

  private CompletableFuture<Void> send(Nudge nudge, String turns, String turn) {
    unconfirmedTurn = "";
    return session
        .send(turn, new Prompt(List.of(new Prompt.Notice(nudge.text()))), Budget.none())
        .thenCompose(
            result -> {
              if (!isLost(result.outcome())) {
                return CompletableFuture.allOf();
              }
              unconfirmedTurn = result.reason().contains("the journal") ? turn : "";
              return attempts(nudge, turns)
                  .thenAccept(
                      messages -> {
                        if (!reachedAgent(nudge, turns, messages)) {
                          throw new MusterException(
                              "its turn ended as "
                                  + result.outcome().label()
                                  + ": "
                                  + result.reason());
                        }
                      });
            });
  }

  /** The history's messages from attempts at a nudge, after its newest one of any turn. */
  private CompletableFuture<List<Message>> attempts(Nudge nudge, String turns) {
    return attempts(
        message -> message.turn().startsWith(turns) || isNoticeOf(nudge, message),
        Long.MAX_VALUE,
        MOST_PAGES,
        new ArrayList<>());
  }

  private static boolean isNoticeOf(Nudge nudge, Message message) {
    return message.role() == Message.Role.NOTICE
        && !message.turn().startsWith(PREFIX)
        && message.text().equals(nudge.text());
  }

  private CompletableFuture<List<Message>> attempts(
      Predicate<Message> wanted, long before, int pages, List<Message> found) {
    return session
        .history(before, HistoryPage.MAX_MESSAGES)
        .thenCompose(
            page -> {
              if (found.isEmpty()) {
                found.addAll(Immutable.last(page.messages(), 1));
              }
              page.messages().stream().filter(wanted).forEach(found::add);
              return pages == 1 || page.older().isEmpty()
                  ? completedFuture(found)
                  : attempts(wanted, page.older().getAsLong(), pages - 1, found);
            });
  }

  /** Whether it was told as a notice, or one of these turns drew a response or ran to its end. */
  private boolean reachedAgent(Nudge nudge, String turns, List<Message> history) {
    Map<String, List<Message>> byTurn =
        history.stream()
            .filter(message -> message.turn().startsWith(turns))
            .collect(groupingBy(Message::turn));
    return history.stream().anyMatch(message -> isNoticeOf(nudge, message))
        || byTurn.values().stream().anyMatch(turn -> reachedAgent(turn, history.get(0).turn()));
  }

  private boolean reachedAgent(List<Message> turn, String newest) {
    if (turn.stream()
        .anyMatch(
            message ->
                message.role() != Message.Role.USER
                    && message.role() != Message.Role.NOTICE
                    && !message.text().isEmpty())) {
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
