package dev.muster.examples.eclipse;

import dev.muster.core.session.Session;
import dev.muster.core.session.domain.SessionRefusal;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Asks something of the chat that is shown, and tells the user if it is refused. */
interface ChatRequests {
  void make(Function<Session, CompletableFuture<Optional<SessionRefusal>>> request);
}
