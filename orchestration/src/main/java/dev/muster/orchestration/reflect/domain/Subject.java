package dev.muster.orchestration.reflect.domain;

import static java.util.stream.Collectors.joining;

import dev.muster.core.text.internal.Excerpts;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.workspace.domain.Patch;
import dev.muster.review.change.domain.Diff;
import dev.muster.review.finding.domain.ReviewerResult;
import java.util.List;
import java.util.Optional;

/**
 * The change that a team of reviewers is given.
 *
 * @param patch empty for any other team, and in a workspace with no history
 */
record Subject(boolean read, Optional<Patch> patch) {
  static final Subject UNREAD = new Subject(false, Optional.empty());

  /** The most characters of diff that are stored, and that findings are anchored in. */
  static final int LIMIT = 500_000;

  private static final int SHOWN = WorkPrompt.DIFF_LIMIT;
  private static final int LIST_LIMIT = 6000;

  Subject apply(RunEvent event) {
    return event instanceof RunEvent.ChangeFound e ? new Subject(true, e.patch()) : this;
  }

  /** Empty if there is nothing to anchor findings in. */
  Optional<Diff> diff() {
    try {
      return patch.map(Patch::diff).map(Diff::parse);
    } catch (IllegalArgumentException malformed) {
      return Optional.empty();
    }
  }

  /** Why finding nothing would prove nothing, if so. */
  Optional<String> gap(List<ReviewerResult> results) {
    if (patch.isEmpty()) {
      return Optional.empty();
    }
    if (!patch.get().whole()) {
      return Optional.of(
          "the diff is over the limit of "
              + LIMIT
              + " characters; a review panel takes larger changes");
    }
    if (patch.get().diff().isBlank()) {
      return Optional.of(
          "there is no change since "
              + base()
              + " to approve; commit it and check it out, or name another base");
    }
    if (diff().isEmpty()) {
      return Optional.of("the diff could not be read");
    }
    return results.stream()
        .filter(result -> patch.get().diff().length() > SHOWN && result.toolCalls() == 0)
        .findFirst()
        .map(
            result ->
                result.name()
                    + " saw only the start of the diff, and used no tool to read the rest");
  }

  /** Says what the change is, and lists its files. */
  void outline(PromptText prompt) {
    if (patch.isEmpty()) {
      return;
    }
    prompt.heading("The change under review");
    if (patch.get().whole() && patch.get().diff().isBlank()) {
      prompt.say(
          "Nothing here differs from "
              + base()
              + ", so review what the goal names. If that cannot be found, say so, and do not report that nothing is wrong.");
      return;
    }
    String files = diff().stream().flatMap(all -> all.paths().stream()).collect(joining("\n"));
    prompt
        .say(
            "It is all that has changed here since "
                + base()
                + ", which `git diff "
                + patch.get().from()
                + "` shows. The review covers all of it, and anything else that the goal names. Its files"
                + (patch.get().whole() ? ":" : " begin with these:"))
        .quote(Excerpts.ends(files, LIST_LIMIT));
  }

  /** As {@link #outline}, then as much of the diff as a prompt holds. */
  void show(PromptText prompt) {
    outline(prompt);
    String diff = patch.map(Patch::diff).orElse("");
    if (diff.length() > SHOWN) {
      prompt
          .verbatim("diff", diff.substring(0, diff.lastIndexOf('\n', SHOWN) + 1))
          .say("The diff is cut off here. Read the rest before you answer.");
    } else if (!diff.isBlank()) {
      prompt.verbatim("diff", diff.stripTrailing());
    }
  }

  private String base() {
    return Verdicts.neutralise(Excerpts.line(patch.orElseThrow().base(), 100));
  }
}
