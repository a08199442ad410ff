package dev.muster.orchestration.reflect.domain;

import dev.muster.core.text.internal.Excerpts;
import dev.muster.orchestration.workspace.domain.MergeConflict;
import dev.muster.orchestration.workspace.domain.RadarSurvey;
import dev.muster.orchestration.workspace.domain.Snapshot;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Tells a member that its work collides with another's, or that it has a conflict to resolve. */
final class MergePrompts {
  private static final String ONE_SIDE = "[[ONE_SIDE_KEPT]]";
  private static final int MOST_PEERS = 10;

  private MergePrompts() {}

  static boolean keepsOneSide(String reply) {
    return reply.contains(ONE_SIDE)
        && Replies.ownWords(reply).stream()
            .anyMatch(line -> line.replaceAll("[*`]", "").equals(ONE_SIDE));
  }

  /**
   * Of each pair, the one that would land later is asked to move: if both did, they could meet
   * again.
   */
  static PromptText nudge(Cycle cycle, String member) {
    PromptText prompt =
        new PromptText()
            .say(
                "You are "
                    + member
                    + ". The radar has found that your changes would conflict with another worker's if they were merged now.")
            .workersGoal(cycle);
    for (RadarSurvey.Collision pair :
        Merging.collisions(cycle.desks(), member).stream().limit(MOST_PEERS).toList()) {
      String peer = pair.memberA().equals(member) ? pair.memberB() : pair.memberA();
      boolean first =
          cycle
              .desks()
              .inLandingOrder(List.of(pair.memberA(), pair.memberB()))
              .get(0)
              .equals(member);
      prompt
          .heading("Your collision with " + peer)
          .quote(String.join("\n", pair.places()))
          .say(
              first
                  ? "Your work lands first, and "
                      + peer
                      + " is asked to move aside. Keep your change, and do not widen it here."
                  : "The work of "
                      + peer
                      + " lands first. Move your change to other lines or another file if you can.");
    }
    return prompt
        .heading("Your reply")
        .say(
            "Line numbers are those of the code that you both began with. Work only in the current folder, and drop nothing that your task needs. Say briefly what you did. If the overlap cannot be avoided, say so: the one who lands later will be given the conflict to resolve.");
  }

  static PromptText resolve(Cycle cycle, String member) {
    PromptText prompt =
        new PromptText()
            .say(
                "You are "
                    + member
                    + ". Your work conflicts with work that was merged before it, and cannot land until you resolve that.")
            .workersGoal(cycle);
    cycle
        .task(member)
        .filter(task -> !task.isBlank())
        .ifPresent(task -> prompt.heading("What your task was").quote(Excerpts.ends(task, 4000)));
    return conflict(prompt, cycle, member)
        .heading("Your reply")
        .say("Say briefly how you resolved each file.");
  }

  /** Adds the member's conflict, if it has one. */
  static PromptText conflict(PromptText prompt, Cycle cycle, String member) {
    Optional<MergeConflict> open = cycle.desks().of(member).conflict();
    if (open.isEmpty()) {
      return prompt;
    }
    prompt
        .heading("Your merge conflict")
        .say("The team's branch has been merged into your folder, and these files conflict:")
        .quote(Excerpts.ends(String.join("\n", open.get().files()), 8000));
    if (!open.get().problems().isEmpty()) {
      prompt
          .say("After your last turn it was still not resolved:")
          .quote(Excerpts.ends(String.join("\n", open.get().problems()), 8000));
    }
    Function<Snapshot, String> name = side -> side.commit().orElse(side.state());
    return prompt.say(
        "Edit them so that they do what both sides meant, and remove the conflict markers. Your side comes first, and is commit "
            + name.apply(open.get().own())
            + "; theirs is "
            + name.apply(open.get().landed())
            + ". A file that is binary, or that one side deleted or moved, has no markers. Do not merge, commit or reset: that is done for you. "
            + "If a file must end up exactly as one side had it, say why, and put "
            + ONE_SIDE
            + " on a line by itself; without that, it counts as dropping the other's work.");
  }
}
