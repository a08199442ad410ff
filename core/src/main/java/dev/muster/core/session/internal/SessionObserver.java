package dev.muster.core.session.internal;

import dev.muster.core.agent.domain.AgentSetting;
import dev.muster.core.session.Session;
import dev.muster.core.session.SessionOptions;
import dev.muster.core.session.domain.SessionEvent;
import java.util.Optional;

/** Hears of all the sessions of a registry. It must not block or throw. */
public interface SessionObserver {
  /** On the thread that sends a prompt, before any event of its turn. */
  void sending(Session session, SessionOptions options, String turn);

  /** On the scheduler, once the event is durable. */
  void stored(Session session, SessionOptions options, SessionEvent event);

  /** On the scheduler, when the session is let go of or its journal fails. */
  void stopped(Session session);

  /** The model in force, if the agent or the options name it. */
  static Optional<String> model(Session session, SessionOptions options) {
    return session
        .state()
        .setting(AgentSetting.Kind.MODEL)
        .map(AgentSetting::current)
        .or(options::model);
  }
}
