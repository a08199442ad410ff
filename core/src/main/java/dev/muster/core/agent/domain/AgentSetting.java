package dev.muster.core.agent.domain;

import java.util.List;
import java.util.Optional;

/**
 * Something about an agent's session that a user can choose.
 *
 * @param id the agent's name for it
 * @param name for a person to read
 * @param current the value in force
 */
public record AgentSetting(
    String id, String name, Kind kind, String current, List<Choice> choices) {
  public AgentSetting {
    choices = List.copyOf(choices);
  }

  public Optional<Choice> choice(String value) {
    return choices.stream().filter(choice -> choice.value().equals(value)).findFirst();
  }

  public AgentSetting withCurrent(String value) {
    return new AgentSetting(id, name, kind, value, choices);
  }

  /** What a setting is about. More kinds may be added. */
  public enum Kind {
    MODEL,
    MODE,
    /** How hard the model thinks. */
    EFFORT,
    OTHER
  }

  /**
   * A value that a setting can have.
   *
   * @param bypassesPolicy whether the agent may then edit or run commands without asking
   */
  public record Choice(String value, String name, String description, boolean bypassesPolicy) {
    /** A choice that is its own name, and under which the agent asks as before. */
    public static Choice of(String value) {
      return new Choice(value, value, "", false);
    }
  }
}
