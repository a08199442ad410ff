package dev.muster.checkpoint.timeline.internal;

import java.util.List;
import java.util.Map;

/**
 * What was known, as a turn ended, of who changed what. Its components' names are a stored format.
 *
 * @param named the paths that the agent said it changed; a folder stands for all that is in it
 * @param saved the paths that the editor reported the user to have saved, and that stayed so
 * @param savedThenChanged the other paths that it reported
 * @param beside the other turns that ran at the same time, each with the folder in which it worked;
 *     the empty path for all
 */
public record TurnReport(
    Tools tools,
    List<String> named,
    List<String> saved,
    List<String> savedThenChanged,
    Map<String, String> beside) {
  /** Of a turn whose host died, and at whose end the folder may hold anyone's changes. */
  static final TurnReport UNSEEN = of(Tools.UNSEEN);

  /** What the agent's tool calls can have changed, beyond the paths that they named. */
  public enum Tools {
    /** Nothing. */
    EDITS_ONLY,
    /** It reported none: it only talked, or does not report them. */
    NONE_REPORTED,
    /** Anything. */
    COMMANDS,
    UNSEEN
  }

  static TurnReport of(Tools tools) {
    return new TurnReport(tools, List.of(), List.of(), List.of(), Map.of());
  }
}
