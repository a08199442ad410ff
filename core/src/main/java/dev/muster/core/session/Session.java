package dev.muster.core.session;

import dev.muster.core.Subscription;
import dev.muster.core.agent.domain.AgentSetting;
import dev.muster.core.session.domain.HistoryPage;
import dev.muster.core.session.domain.PermissionGrant;
import dev.muster.core.session.domain.SessionEvent;
import dev.muster.core.session.domain.SessionRefusal;
import dev.muster.core.session.domain.SessionState;
import dev.muster.core.turn.domain.Budget;
import dev.muster.core.turn.domain.Prompt;
import dev.muster.core.turn.domain.TurnResult;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/**
 * A conversation with one agent in one folder, whose every turn ends. Thread-safe. It may gain
 * methods, so only Muster implements it.
 *
 * <p>Its futures complete on the executor for blocking work, so their callbacks cannot hold up the
 * engine. Cancelling one does not stop the turn; {@link #abort} does. One that gives an optional
 * {@link SessionRefusal} is empty once the thing is done and stored, and fails only if the journal
 * does.
 */
public interface Session {
  /** The id under which the journal knows it. */
  String id();

  String name();

  /** Sends a prompt of text alone. */
  default CompletableFuture<TurnResult> send(String text) {
    return send(Prompt.of(text));
  }

  /**
   * Starts a turn, or queues it behind the running one. The future never fails: a stall, an error
   * and a full queue are outcomes.
   *
   * @throws IllegalStateException if the session is closed
   */
  CompletableFuture<TurnResult> send(Prompt prompt);

  /**
   * As {@link #send(Prompt)}, under the caller's own id, so that it is safe to repeat after a
   * crash. If the latest or a queued turn has that id, nothing new starts and the result is that
   * turn's; if it was held, it is released.
   *
   * @param turn an id that no other turn has, in any session
   * @param budget holds beside the session's own {@link SessionOptions#turnBudget}
   */
  CompletableFuture<TurnResult> send(String turn, Prompt prompt, Budget budget);

  /**
   * Stops the running turn and keeps its text. Queued prompts go on. With no turn, does nothing.
   */
  void abort();

  /**
   * What a Stop button does: aborts the running turn, and holds the prompts that are queued. They
   * can be edited, and start only on {@link #releaseQueue}. A prompt that is sent later goes past
   * them.
   */
  CompletableFuture<Optional<SessionRefusal>> stop();

  /** Lets the prompts go on that {@link #stop}, an exit or a crash held. */
  CompletableFuture<Optional<SessionRefusal>> releaseQueue();

  /** Takes a prompt out of the queue. Its turn ends as aborted. */
  CompletableFuture<Optional<SessionRefusal>> withdraw(String turn);

  /** Gives a queued turn another prompt. */
  CompletableFuture<Optional<SessionRefusal>> change(String turn, Prompt prompt);

  /** Moves a queued prompt to a place counted from 0, or to the end if the queue is shorter. */
  CompletableFuture<Optional<SessionRefusal>> move(String turn, int index);

  /**
   * Starts the agent, unless it is running, so that its settings and commands are known before any
   * prompt. Some agents name their commands a moment later, in an event.
   *
   * @return fails with a {@link MusterException} that names the cause, which is an {@link
   *     AgentException} if a host can act on it, as when the user must sign in
   */
  CompletableFuture<SessionState> connect();

  /**
   * Starts the agent anew, and has it sign in first. It has {@link SessionLimits#permission} for
   * that. It fails as {@link #connect} does, and also while a turn runs.
   *
   * @param method the id of one that {@link FailureCause.SignInNeeded} named
   */
  CompletableFuture<SessionState> signIn(String method);

  /**
   * Changes one of {@link SessionState#settings}, connecting first if need be. The choice is made
   * again whenever the agent is started anew, by this host or a later one. A value that {@link
   * AgentSetting.Choice#bypassesPolicy} needs a session with a permission handler, and each turn
   * under it has a notice.
   */
  CompletableFuture<Optional<SessionRefusal>> choose(String settingId, String value);

  /** As {@link #choose(String, String)}, for the agent's model, mode or effort, whatever its id. */
  CompletableFuture<Optional<SessionRefusal>> choose(AgentSetting.Kind kind, String value);

  /** Takes back one of {@link SessionState#grants}. */
  CompletableFuture<Optional<SessionRefusal>> revoke(PermissionGrant grant);

  /**
   * Sets the title. The name and id stay.
   *
   * @param title one line of at most 100 characters
   */
  CompletableFuture<Optional<SessionRefusal>> rename(String title);

  /**
   * Shows the user words that are not theirs, and gives them to the agent with the next prompt that
   * is no command. It starts no turn. At most 32 wait.
   *
   * @param key replaces the notice that waits under the same one
   */
  CompletableFuture<Optional<SessionRefusal>> postNotice(String key, String text);

  /** Takes back a posted notice that the agent has not been told. */
  CompletableFuture<Optional<SessionRefusal>> withdrawNotice(String key);

  /**
   * Tells the agent a notice during the running turn, once a tool call has ended and no other call
   * or request is open. The turn goes on, with its text, its budget and one result.
   *
   * @return whether the agent was told; if not, as when the turn ended first, nothing is stored and
   *     no turn is started
   */
  CompletableFuture<Boolean> interject(String text);

  /** The stored events, from any cursor. */
  SessionLog log();

  /**
   * What closing a tab does: {@link #stop}s, ends the agent and lets go of the session. {@link
   * Sessions#open} goes on with it, in any process. The futures of held prompts complete as
   * interrupted. Safe to repeat.
   */
  CompletableFuture<Void> putAway();

  /**
   * Tells a listener of each later event, in order, on the given executor. One that throws is
   * logged and keeps listening; one that falls 10,000 events behind gets {@link
   * SessionEvent.Missed}.
   */
  Subscription subscribe(Executor executor, Consumer<? super SessionEvent> listener);

  /** The state as of the latest durable event. */
  SessionState state();

  /** The newest page of the history. */
  default CompletableFuture<HistoryPage> history() {
    return history(Long.MAX_VALUE, HistoryPage.MAX_MESSAGES);
  }

  /**
   * A page of the history.
   *
   * @param before a later page's {@link HistoryPage#older}
   * @param limit from 1 to {@link HistoryPage#MAX_MESSAGES}
   */
  CompletableFuture<HistoryPage> history(long before, int limit);

  /**
   * Ends the session for good: aborts its turns, ends its agent and frees its name. The history
   * stays readable. To go on with it later, {@link #putAway} instead. Safe to repeat.
   *
   * @return fails if the journal could not record the close; the agent is ended even so
   */
  CompletableFuture<Void> close();
}
