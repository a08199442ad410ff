package dev.muster.orchestration.reflect.domain;

import dev.muster.core.text.internal.Excerpts;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.workspace.domain.Patch;
import dev.muster.review.change.domain.Diff;
import dev.muster.review.panel.domain.PanelTurns;
import java.util.Optional;

/**
 * The change that a team of reviewers is given.
 *
 * @param patch empty for any other team, and in a workspace with no history
 */
record Subject(boolean read, Optional<Patch> patch) {
  static final Subject UNREAD = new Subject(false, Optional.empty());

  /** The most characters of diff that are stored. */
  static final int LIMIT = 4_000_000;

  Subject apply(RunEvent event) {
    return event instanceof RunEvent.ChangeFound e ? new Subject(true, e.patch()) : this;
  }

  /** Empty if there is no diff that can be read. Parses it each time. */
  Optional<PanelTurns> panel() {
    try {
      return patch.map(read -> PanelTurns.of(Diff.parse(read.diff()), read.messages().orElse("")));
    } catch (IllegalArgumentException malformed) {
      return Optional.empty();
    }
  }

  /** Such as "the changes since main". */
  String description() {
    return "the changes since " + Excerpts.line(patch.map(Patch::base).orElse("HEAD"), 100);
  }

  /** Says what the change is, with its files and commit messages. */
  void outline(PromptText prompt) {
    panel()
        .ifPresent(
            panel ->
                prompt
                    .heading("The change under review")
                    .say(Verdicts.neutralise("Each reviewer is shown " + description() + "."))
                    .quote(Excerpts.ends(panel.outline(), 20_000)));
  }
}
