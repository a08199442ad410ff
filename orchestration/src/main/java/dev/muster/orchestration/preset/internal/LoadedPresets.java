package dev.muster.orchestration.preset.internal;

import dev.muster.core.text.internal.Excerpts;
import dev.muster.orchestration.preset.Preset;
import dev.muster.orchestration.preset.Presets;
import dev.muster.orchestration.team.domain.Team;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The teams and the problems that were found in one file or folder. Not thread-safe. */
final class LoadedPresets {
  private static final int MOST_PROBLEMS = 100;

  private final List<Preset> presets = new ArrayList<>();
  private final Set<ProblemValue> problems = new LinkedHashSet<>();
  private Optional<String> team = Optional.empty();
  private boolean overflowed;

  record PresetValue(Team team, Preset.Source source, Optional<String> path, boolean deletable)
      implements Preset {}

  record ProblemValue(String path, String message, Optional<String> team)
      implements Presets.Problem {
    ProblemValue {
      message = Excerpts.line(message, 500);
    }
  }

  /** Names the team that the problems from here on concern. */
  void about(Optional<String> name) {
    team = name;
  }

  void add(Team found, Preset.Source source, String path, boolean deletable) {
    presets.add(new PresetValue(found, source, Optional.of(path), deletable));
  }

  void problem(String path, @Nullable String message) {
    if (problems.size() < MOST_PROBLEMS) {
      problems.add(new ProblemValue(path, String.valueOf(message), team));
    } else if (!overflowed) {
      overflowed = true;
      problems.add(
          new ProblemValue(
              path, "problems after the first " + MOST_PROBLEMS + " are not listed", team));
    }
  }

  List<Preset> presets() {
    return List.copyOf(presets);
  }

  List<Presets.Problem> problems() {
    return List.copyOf(problems);
  }
}
