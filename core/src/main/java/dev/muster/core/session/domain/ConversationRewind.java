package dev.muster.core.session.domain;

import java.util.Optional;

/** The session machine's decision about taking its conversation back. */
final class ConversationRewind {
  private ConversationRewind() {}

  static void decide(SessionTransition t, SessionInput.Rewind input) {
    Optional<String> refusal = refusal(t, input);
    if (refusal.isEmpty()) {
      t.record(input.event());
      // The agent's own session still holds what was taken back.
      t.facts().latest().ifPresent(turn -> t.perform(new SessionEffect.Disconnect(turn.id())));
    }
    t.perform(new SessionEffect.AnswerRewind(input.event().id(), refusal));
  }

  private static Optional<String> refusal(SessionTransition t, SessionInput.Rewind input) {
    if (t.activity().closing()) {
      return Optional.of("the session is closing");
    }
    if (t.phase() != SessionState.Phase.IDLE) {
      return Optional.of("a turn is running in the session");
    }
    if (t.facts().running().isPresent() || !t.facts().queue().isEmpty()) {
      return Optional.of("the session's host stopped in the middle of a turn; resume it first");
    }
    return t.facts().latest().map(TurnState::id).equals(input.latestTurn())
        ? Optional.empty()
        : Optional.of("the session has had another turn since");
  }
}
