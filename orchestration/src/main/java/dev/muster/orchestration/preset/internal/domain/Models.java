package dev.muster.orchestration.preset.internal.domain;

import java.util.Optional;
import java.util.Set;

/** The ways in which team files name a model, or say that they name none. */
public final class Models {
  private static final Set<String> NONE = Set.of("", "auto", "inherit", "default", "none", "na");

  private Models() {}

  public static Optional<String> named(String text) {
    return NONE.contains(TeamNames.letters(text)) ? Optional.empty() : Optional.of(text.strip());
  }
}
