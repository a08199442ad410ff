package dev.muster.orchestration.preset.internal;

import dev.muster.core.text.internal.Excerpts;
import dev.muster.orchestration.preset.Presets;
import java.util.Optional;

record Flaw(String path, String message, Optional<String> team) implements Presets.Problem {
  Flaw {
    message = Excerpts.line(message, 500);
  }

  static String unknownField(String key) {
    return "the field '" + Excerpts.line(key, 60) + "' means nothing to Muster, and is passed over";
  }
}
