package dev.muster.orchestration.preset;

import dev.muster.core.text.internal.Excerpts;
import dev.muster.core.text.internal.Names;
import dev.muster.orchestration.team.domain.Team;
import java.util.Optional;

/** A team, and where it came from. Immutable, and equal by value. */
public interface Preset {
  /** Where teams come from. Of two with one name, the earlier source's is listed. */
  enum Source {
    BUILT_IN("built-in"),
    USER("user"),
    REPO("repo");

    private final String label;

    Source(String label) {
      this.label = label;
    }

    /** {@code built-in}, {@code user} or {@code repo}. */
    public String label() {
      return label;
    }

    /**
     * The source with this label, in any letter case.
     *
     * @throws IllegalArgumentException with the labels, if there is none
     */
    public static Source parse(String label) {
      for (Source source : values()) {
        if (source.label.equals(Names.key(label).replace('_', '-'))) {
          return source;
        }
      }
      throw new IllegalArgumentException(
          "unknown source '" + Excerpts.line(label, 40) + "'; choose built-in, user or repo");
    }
  }

  Team team();

  Source source();

  /**
   * A repo team's folder, from the project and with {@code /} between names, or the absolute path
   * of the user's file or folder. Empty for a built-in team.
   */
  Optional<String> path();

  /** Whether it is of a kind that {@link Presets#delete} removes. */
  boolean deletable();
}
