package dev.muster.checkpoint.rewind.internal;

import dev.muster.checkpoint.timeline.internal.TimelineEntry;
import dev.muster.core.session.Conversations;
import java.util.Optional;

/** A place in a conversation that a rewind or a fork can go to, or why there is none. */
record ConversationMark(Optional<String> refusal, String to) {
  private static ConversationMark refused(String reason) {
    return new ConversationMark(Optional.of(reason), "");
  }

  /** Where the conversation stood at a checkpoint. */
  static ConversationMark at(
      TimelineEntry.Taken checkpoint, Optional<Conversations.Outline> outline) {
    if (checkpoint.session().isEmpty()) {
      return refused("the checkpoint is of the folder alone, and has no conversation");
    }
    if (outline.isEmpty()) {
      return refused("these checkpoints were not given the sessions' conversations");
    }
    Optional<String> mark =
        checkpoint.slot().isPresent()
            ? outline.get().markBefore(checkpoint.id())
            : checkpoint.mark();
    Optional<String> obstacle = outline.get().obstacle(mark.orElse(Conversations.START));
    if (obstacle.isEmpty() && mark.isEmpty()) {
      return refused("the journal does not have the conversation as it was then");
    }
    return new ConversationMark(obstacle, mark.orElse(""));
  }

  /** As {@link #at}, for a conversation that is to be moved there. */
  static ConversationMark destination(
      TimelineEntry.Taken checkpoint, Optional<Conversations.Outline> outline) {
    ConversationMark mark = at(checkpoint, outline);
    return mark.refusal().isEmpty() && outline.orElseThrow().isBusy()
        ? refused("the session has a turn that has not ended; stop it, or resume its run")
        : mark;
  }
}
