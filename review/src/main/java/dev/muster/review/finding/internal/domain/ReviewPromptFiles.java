package dev.muster.review.finding.internal.domain;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toUnmodifiableMap;

import dev.muster.core.text.internal.PromptTemplate;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The built-in prompts: the resources in {@code dev/muster/review/prompts}, which are read once. It
 * is here, and not with the panel, because the answer's format is one of them.
 */
public final class ReviewPromptFiles {
  private static final Map<String, PromptTemplate> TEMPLATES =
      Stream.of(
              "answer-format",
              "instructions/whole",
              "instructions/base",
              "instructions/correctness",
              "instructions/security",
              "instructions/performance",
              "instructions/tests",
              "instructions/design",
              "questions/review-inline",
              "questions/review-stored",
              "questions/go-on",
              "questions/write-up",
              "questions/restate",
              "questions/clarify",
              "sections/opening",
              "sections/ground-rules",
              "sections/outline",
              "sections/notation",
              "sections/budget",
              "sections/answer")
          .collect(toUnmodifiableMap(name -> name, ReviewPromptFiles::load));

  private ReviewPromptFiles() {}

  /** The text of a prompt, by its path less {@code .md}. */
  public static String fill(String name, Map<String, ?> values) {
    return requireNonNull(TEMPLATES.get(name), name).fill(values);
  }

  private static PromptTemplate load(String name) {
    String path = "/dev/muster/review/prompts/" + name + ".md";
    try (InputStream in = requireNonNull(ReviewPromptFiles.class.getResourceAsStream(path), path)) {
      return PromptTemplate.parse(new String(in.readAllBytes(), UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
