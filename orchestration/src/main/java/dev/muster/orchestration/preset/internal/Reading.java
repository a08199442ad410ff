package dev.muster.orchestration.preset.internal;

import dev.muster.orchestration.preset.Preset;
import dev.muster.orchestration.preset.Presets;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What one file or folder gave. Not thread-safe. */
final class Reading {
  private static final int MOST_PROBLEMS = 100;

  private final List<Preset> presets = new ArrayList<>();
  private final Set<Flaw> problems = new LinkedHashSet<>();
  private Optional<String> team = Optional.empty();
  private boolean overflowed;

  /** Names the team that the problems from here on concern. */
  void about(Optional<String> name) {
    team = name;
  }

  void found(Preset preset) {
    presets.add(preset);
  }

  void problem(String path, @Nullable String message) {
    if (problems.size() < MOST_PROBLEMS) {
      problems.add(new Flaw(path, String.valueOf(message), team));
    } else if (!overflowed) {
      overflowed = true;
      problems.add(
          new Flaw(path, "problems after the first " + MOST_PROBLEMS + " are not listed", team));
    }
  }

  List<Preset> presets() {
    return List.copyOf(presets);
  }

  List<Presets.Problem> problems() {
    return List.copyOf(problems);
  }
}
