package dev.muster.core.session;

import dev.muster.core.MusterException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * Takes sessions' conversations back, or branches them, whether or not they are open. Nothing is
 * deleted, so what was taken back can be returned to. Thread-safe. It may gain methods, so only
 * Muster implements it.
 *
 * <p>A place in a conversation is a <em>mark</em>: the id of the last turn before it, or {@link
 * #START}. Compaction does not move marks. Futures fail if the journal cannot be read or written.
 */
public interface Conversations {
  /** The mark before a session's first turn. */
  String START = "";

  /** What the journal has of a session. It reads the whole stream. */
  CompletableFuture<Outline> outline(String session);

  /**
   * Makes the conversation what it was at a mark. The agent's own session is ended, and the next
   * turn goes to a new one, which is given only that history.
   *
   * @param id lets {@link Outline#hasRewind} tell, after a crash, whether this happened
   * @param from where the caller saw the conversation; it is refused if it has moved since
   * @return why it was refused; empty once it is durable
   */
  CompletableFuture<Optional<String>> rewind(String session, String id, String from, String to);

  /**
   * Opens a new session whose history is another's at a mark: the newest 16,000,000 characters of
   * it, if there are more.
   *
   * @return fails with a {@link MusterException} if the mark is out of reach or the name is taken
   */
  CompletableFuture<Session> fork(String session, String mark, SessionOptions options);

  /** A conversation's turns at one moment. Immutable. */
  interface Outline {
    /** Where the session works; empty if the journal does not know it. */
    Optional<Path> folder();

    /** Where the conversation stands. */
    String mark();

    /** Where it stood when a turn began; empty if the journal does not have that turn. */
    Optional<String> markBefore(String turn);

    /** Whether a rewind has taken a mark out of the history. */
    boolean isTakenBack(String mark);

    boolean hasRewind(String id);

    /** Whether a turn has begun and not ended. */
    boolean isBusy();

    /** Why the messages up to a mark cannot be had; empty if they can. */
    Optional<String> obstacle(String mark);
  }
}
