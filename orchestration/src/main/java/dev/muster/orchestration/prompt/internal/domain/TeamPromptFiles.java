package dev.muster.orchestration.prompt.internal.domain;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toUnmodifiableMap;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.stream.Stream;

/** Loads the built-in templates, once. Nothing else in the machines reads a resource. */
final class TeamPromptFiles {
  /** Those that a host may replace, by name: whole prompts, then the parts that they are given. */
  static final Map<String, String> TEMPLATES =
      Stream.of(
              "turn plan work judge summary nudge resolve message mend verdict stop",
              "goal routing arrangement completion last-iteration work-rules conflict collision",
              "report denial follow-up unassigned findings checks check-result check-before",
              "evidence interruption answered")
          .flatMap(names -> Stream.of(names.split(" ")))
          .collect(toUnmodifiableMap(name -> name, TeamPromptFiles::read));

  /** It makes a goal before there is a run, so no run's options replace it. */
  static final String FIX_GOAL = read("fix-goal");

  private TeamPromptFiles() {}

  private static String read(String name) {
    try (InputStream in = TeamPromptFiles.class.getResourceAsStream(name + ".mustache")) {
      return new String(requireNonNull(in, name).readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
