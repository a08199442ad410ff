package dev.muster.checkpoint.timeline.internal;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.MusterException;
import dev.muster.core.UnknownIdException;
import dev.muster.core.session.Conversations;
import dev.muster.core.text.internal.Excerpts;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** The sessions' conversations, which a host need not have given. */
public record SessionConversations(Optional<Conversations> given) {
  /** Empty if there is no session, or no way to read one. */
  public CompletableFuture<Optional<Conversations.Outline>> outline(Optional<String> session) {
    return session.isEmpty() || given.isEmpty()
        ? completedFuture(Optional.empty())
        : given.get().outline(session.get()).thenApply(Optional::of);
  }

  public Conversations require() {
    return given.orElseThrow(
        () ->
            new MusterException(
                "it needs the sessions' conversations, which these checkpoints were not given"));
  }

  public static MusterException unknownSession(String session) {
    return new UnknownIdException("there is no session '" + Excerpts.line(session, 120) + "'");
  }
}
