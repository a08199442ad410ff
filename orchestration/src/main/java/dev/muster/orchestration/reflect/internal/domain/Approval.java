package dev.muster.orchestration.reflect.internal.domain;

import dev.muster.orchestration.reply.internal.domain.ReplyMarkers;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunEvent.MemberTurnEnded;
import dev.muster.orchestration.run.domain.RunEvent.WorkSaved;
import dev.muster.orchestration.team.domain.Team;
import java.util.Optional;

/**
 * Where the approver's verdict stands.
 *
 * @param given whether its latest turn on a task approved, and no later one took that back
 * @param changedSinceBy who else has changed the code since that turn
 */
record Approval(boolean given, Optional<String> changedSinceBy) {
  static final Approval NONE = new Approval(false, Optional.empty());

  Approval apply(RunEvent event, Team team, boolean requiresProof) {
    if (event instanceof MemberTurnEnded e
        && team.approver().equals(Optional.of(e.turn().member()))) {
      // Only a turn that is shown the work can approve, but any can take that back.
      return switch (e.turn().purpose()) {
        case WORK -> new Approval(TurnReader.saysYes(e.turn(), requiresProof), Optional.empty());
        case VERDICT -> new Approval(TurnReader.saysYes(e.turn(), true), changedSinceBy);
        default ->
            new Approval(given && !ReplyMarkers.mentionsNeedsWork(e.turn().text()), changedSinceBy);
      };
    }
    Optional<String> author = Optional.empty();
    if (event instanceof WorkSaved e && e.changed()) {
      if (e.byUser().orElse(false)) {
        return new Approval(given, Optional.of("the user"));
      }
      author = e.member();
    } else if (event instanceof RunEvent.WorkMerged e && e.changed()) {
      author = Optional.of(e.member());
    }
    return author.isEmpty() || author.equals(team.approver()) ? this : new Approval(given, author);
  }
}
