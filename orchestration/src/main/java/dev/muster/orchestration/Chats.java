package dev.muster.orchestration;

import dev.muster.core.MusterException;
import dev.muster.core.UnknownIdException;
import dev.muster.core.journal.spi.JournalException;
import dev.muster.core.session.Session;
import dev.muster.core.session.SessionLog;
import dev.muster.core.session.SessionSummary;
import dev.muster.core.session.domain.SessionRefusal;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * A project's chats. A chat is a {@link Session} with one agent that has the project's journal,
 * hooks, editor, checkpoints and radar, and goes by its {@link Session#id}. {@link Session#putAway}
 * closes its tab, and {@link Muster#close} closes them all. Thread-safe. It may gain methods, so
 * only Muster implements it.
 *
 * <p>No method blocks. A future fails with an {@link UnknownIdException} if the project has no such
 * chat. After {@link Muster#close}, methods throw {@link IllegalStateException}.
 */
public interface Chats {
  /** Starts a chat with the default options. */
  default CompletableFuture<Session> start() {
    return start(ChatOptions.defaults());
  }

  /**
   * Starts a chat. Its agent starts with the first prompt, or with {@link Session#connect}.
   *
   * @return fails with a {@link MusterException} if the project's folder is gone, or can have no
   *     worktree and one is asked for
   * @throws IllegalArgumentException if there is no agent, or the options do not fit together
   */
  CompletableFuture<Session> start(ChatOptions options);

  /** Opens a chat with the default options. */
  default CompletableFuture<Session> open(String id) {
    return open(id, ChatOptions.defaults());
  }

  /**
   * Goes on with a chat, where it has worked so far; a worktree that was cleaned is made anew. What
   * was queued is held. If the chat is open here already, this gives that session as it is.
   *
   * @return fails with a {@link JournalException} of kind {@code HELD} if another process has it
   *     open, and with a {@link MusterException} if it was closed for good
   * @throws IllegalArgumentException as {@link #start(ChatOptions)} does
   */
  CompletableFuture<Session> open(String id, ChatOptions options);

  /**
   * The project's chats, open or put away, other processes' too, but none that was closed for good.
   * The one that was last active comes first.
   */
  CompletableFuture<List<SessionSummary>> list();

  /** As {@link Session#rename}, whether or not the chat is open. */
  CompletableFuture<Optional<SessionRefusal>> rename(String id, String title);

  /** A chat's stored events, without opening it and whoever drives it. */
  CompletableFuture<SessionLog> log(String id);
}
