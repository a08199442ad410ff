package dev.muster.orchestration.reflect.internal.domain;

import dev.muster.orchestration.reply.internal.domain.ReplyMarkers;
import dev.muster.orchestration.run.domain.MemberTurn;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunEvent.MemberTurnEnded;
import dev.muster.orchestration.run.domain.RunEvent.WorkSaved;
import dev.muster.orchestration.team.domain.Team;
import java.util.Optional;

/**
 * Where the approver's verdict stands.
 *
 * @param verdict its latest turn on a task or for the marker, unless a later one took that back
 * @param changedSinceBy who else has changed the code since its latest turn on a task
 */
record Approval(Optional<MemberTurn> verdict, Optional<String> changedSinceBy) {
  static final Approval NONE = new Approval(Optional.empty(), Optional.empty());

  boolean isGiven(boolean requiresProof) {
    return verdict.filter(turn -> TurnReader.saysYes(turn, requiresProof)).isPresent();
  }

  Approval apply(RunEvent event, Team team) {
    if (event instanceof MemberTurnEnded e
        && team.approver().equals(Optional.of(e.turn().member()))) {
      // Only a turn that is shown the work can approve, but any can take that back.
      return switch (e.turn().purpose()) {
        case WORK -> new Approval(Optional.of(e.turn()), Optional.empty());
        case VERDICT -> new Approval(Optional.of(e.turn()), changedSinceBy);
        default ->
            new Approval(
                verdict.filter(any -> !ReplyMarkers.mentionsNeedsWork(e.turn().text())),
                changedSinceBy);
      };
    }
    Optional<String> author = Optional.empty();
    if (event instanceof WorkSaved e && e.changed()) {
      if (e.byUser().orElse(false)) {
        return new Approval(verdict, Optional.of("the user"));
      }
      author = e.member();
    } else if (event instanceof RunEvent.WorkMerged e && e.changed()) {
      author = Optional.of(e.member());
    }
    return author.isEmpty() || author.equals(team.approver())
        ? this
        : new Approval(verdict, author);
  }
}
