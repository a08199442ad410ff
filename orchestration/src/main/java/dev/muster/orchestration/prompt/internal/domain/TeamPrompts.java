package dev.muster.orchestration.prompt.internal.domain;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toUnmodifiableMap;

import dev.muster.core.machine.internal.Preconditions;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.core.text.internal.PromptTemplate;
import java.util.Collections;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Fills a run's prompts: from the host's template where it gave one, and else from ours.
 *
 * <p>Every value is a text or a flag, and what repeats is a template of its own. So a template
 * cannot loop, and one that names only known values cannot fail in the middle of a run. Runs store
 * their hosts' templates, so a built-in one may gain values but must never lose one.
 *
 * @param replacements by name; each has passed {@link #check}
 */
public record TeamPrompts(Map<String, String> replacements) {
  private static final int SIZE_LIMIT = 20_000;
  private static final int SECTION_LIMIT = 200;
  private static final Pattern TAG = Pattern.compile("(?s)\\{\\{\\s*+(?:!.*?|[#^/&{]?(.*?))}}");
  private static final Pattern SECTION = Pattern.compile("\\{\\{\\s*+/");
  private static final Pattern PARAGRAPH = Pattern.compile("(?m)^\\{\\{(\\w+)}}(?:\\r?\\n){2}");
  private static final Map<String, PromptTemplate> BUILT_IN =
      builtIn().entrySet().stream()
          .collect(toUnmodifiableMap(Map.Entry::getKey, file -> parse(file.getValue())));

  /** The text of each template that can be replaced, in order of name. */
  public static Map<String, String> builtIn() {
    return Collections.unmodifiableMap(new TreeMap<>(TeamPromptFiles.TEMPLATES));
  }

  /** Throws {@link IllegalArgumentException}, with the cure, if this cannot replace a template. */
  public static void check(String name, String template) {
    String builtIn = TeamPromptFiles.TEMPLATES.get(name);
    String subject = "the prompt '" + Excerpts.line(name, 60) + "'";
    if (builtIn == null) {
      throw new IllegalArgumentException(
          subject + " is unknown; the names are " + String.join(", ", builtIn().keySet()));
    }
    if (template.length() > SIZE_LIMIT
        || SECTION.matcher(template).results().count() > SECTION_LIMIT) {
      throw new IllegalArgumentException(
          String.format(
              Locale.ROOT,
              "%s is too large; keep it within %d characters and %d sections",
              subject,
              SIZE_LIMIT,
              SECTION_LIMIT));
    }
    Set<String> known = valueNames(builtIn);
    for (String value : valueNames(Preconditions.notBlank(subject, template))) {
      if (!known.contains(value)) {
        throw new IllegalArgumentException(
            subject
                + " has no value '"
                + Excerpts.line(value, 60)
                + (known.isEmpty() ? "', nor any other" : "'; use " + String.join(", ", known)));
      }
    }
    try {
      // First as it was written, so that the line in a message is the host's.
      PromptTemplate.parse(template);
      parse(template).fill(known.stream().collect(toUnmodifiableMap(value -> value, any -> true)));
    } catch (IllegalArgumentException broken) {
      throw new IllegalArgumentException(
          subject + " is not a valid Mustache template: " + broken.getMessage(), broken);
    }
  }

  static Set<String> valueNames(String template) {
    return TAG.matcher(template)
        .results()
        .flatMap(tag -> Stream.ofNullable(tag.group(1)))
        .map(String::trim)
        .collect(toCollection(TreeSet::new));
  }

  /** A value on a line of its own takes the blank line after it along, if it is empty. */
  private static PromptTemplate parse(String template) {
    return PromptTemplate.parse(PARAGRAPH.matcher(template).replaceAll("{{#$1}}\n$0{{/$1}}\n"));
  }

  /** The goal of a run that is to fix so many findings, which are already quoted. */
  public static String fixGoal(int count, String findings) {
    return parse(TeamPromptFiles.FIX_GOAL)
        .fill(Map.of("several", count > 1, "count", count, "findings", findings));
  }

  /** Begins to fill the template of this name. */
  public Values template(String name) {
    String replacement = replacements.get(name);
    return new Values(
        replacement == null ? requireNonNull(BUILT_IN.get(name), name) : parse(replacement));
  }

  /** Gathers one template's values. Others' text must have gone through {@link Quotes}. */
  public static final class Values {
    private final PromptTemplate template;
    private final Map<String, Object> values = new HashMap<>();

    private Values(PromptTemplate template) {
      this.template = template;
    }

    public Values with(String name, String text) {
      values.put(name, text);
      return this;
    }

    public Values with(String name, Optional<String> text) {
      return with(name, text.orElse(""));
    }

    public Values with(String name, Stream<String> paragraphs) {
      return with(name, paragraphs.filter(text -> !text.isEmpty()).collect(joining("\n\n")));
    }

    public Values with(String name, boolean flag) {
      values.put(name, flag);
      return this;
    }

    public String fill() {
      return template.fill(values);
    }
  }
}
