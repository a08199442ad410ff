package dev.muster.orchestration.team.domain;

import static java.util.stream.Collectors.joining;

import dev.muster.core.text.internal.Excerpts;
import java.util.Locale;
import java.util.stream.Stream;

/** The names of a team's settings, as people write them. */
final class EnumLabels {
  private EnumLabels() {}

  static String of(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  static <E extends Enum<E>> E parse(String what, E[] constants, String label) {
    return Stream.of(constants)
        .filter(constant -> letters(constant.name()).equals(letters(label)))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "unknown "
                        + what
                        + " '"
                        + Excerpts.line(label, 100)
                        + "'; choose from "
                        + Stream.of(constants).map(EnumLabels::of).collect(joining(", "))));
  }

  private static String letters(String text) {
    return text.toLowerCase(Locale.ROOT).replaceAll("[-_\\s]", "");
  }
}
