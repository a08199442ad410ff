package dev.muster.review.panel.internal;

import dev.muster.core.MusterException;
import dev.muster.core.text.internal.Names;
import dev.muster.review.change.internal.ReviewInputFiles;
import dev.muster.review.panel.internal.domain.InstructionTemplate;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A user's prompts: {@code _base.md}, and one file for each reviewer, in any letter case. */
public record PromptFolder(Map<String, InstructionTemplate> templates) {
  /** The most bytes in a prompt file or a file of guidelines. */
  public static final int LIMIT = 256 * 1024;

  static final PromptFolder NONE = new PromptFolder(Map.of());

  private static final String BASE = "_base";

  /** Reads the files that these reviewers need. Names are matched, never made into paths. */
  static PromptFolder read(Path folder, List<String> reviewers) {
    Set<String> wanted = new HashSet<>();
    Stream.concat(Stream.of(BASE), reviewers.stream()).forEach(name -> wanted.add(key(name)));
    Map<String, InstructionTemplate> templates = new HashMap<>();
    try (Stream<Path> files = Files.list(folder)) {
      for (Path file : files.sorted().toList()) {
        String key = Names.key(String.valueOf(file.getFileName()));
        if (wanted.contains(key) && templates.put(key, template(file)) != null) {
          throw new MusterException(
              "the prompt file " + file + " has a twin in another letter case; keep one");
        }
      }
    } catch (IOException e) {
      throw ReviewInputFiles.unreadable("the prompt folder", folder, e);
    }
    if (templates.isEmpty()) {
      throw new MusterException(
          "the prompt folder "
              + folder
              + " has neither _base.md nor a file for any reviewer, such as "
              + reviewers.get(0)
              + ".md");
    }
    return new PromptFolder(Map.copyOf(templates));
  }

  Optional<InstructionTemplate> base() {
    return of(BASE);
  }

  Optional<InstructionTemplate> of(String reviewer) {
    return Optional.ofNullable(templates.get(key(reviewer)));
  }

  private static String key(String name) {
    return Names.key(name + ".md");
  }

  private static InstructionTemplate template(Path file) {
    try {
      return InstructionTemplate.parse(ReviewInputFiles.text("the prompt file", file, LIMIT));
    } catch (IllegalArgumentException e) {
      throw new MusterException("the prompt file " + file + " " + e.getMessage(), e);
    }
  }
}
