package dev.muster.convergence.names.internal.domain;

import static java.util.Objects.requireNonNullElse;

import java.util.Comparator;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A place where a file's code has a name. */
record Occurrence(SourceFile file, int start, int end) {
  /** Words after which a name is used, where any other word would be its type or a keyword. */
  static final String BEFORE_USE =
      "return|new|throw|throws|raise|else|elif|elsif|if|unless|while|until|switch|match|case|when"
          + "|await|yield|in|of|is|not|and|or|assert|print|puts|echo|del|delete|typeof|instanceof"
          + "|extends|implements|with|except|rescue|go|defer|range|do|then|goto|from|import|use"
          + "|using|package|include|require|default";

  private static final Pattern USING_WORD = Pattern.compile(BEFORE_USE);
  private static final Pattern QUALIFIER =
      Pattern.compile("(?:(?<![\\p{L}\\d_])(" + SourceFile.NAME + ")\\??)?(?:(?<!\\.)\\.|::|->)$");
  private static final Pattern WORD_BEFORE =
      Pattern.compile(
          "(?<![\\p{L}\\d_])(" + SourceFile.NAME + ")[>\\]?]*+(?: [*&]++|[*&]*+ ++)\\$?$");
  private static final Pattern ASSIGNED = Pattern.compile("\\s*+(?::?=(?![=~])|-> |<-).*");
  private static final Pattern DEFINED =
      Pattern.compile("\\s*+\\([^()]*+\\)\\s*+(?::[^={;]++)?\\{");
  private static final Pattern PART_OF_EXPRESSION = Pattern.compile("\\s*+(?:[(.\\[]|::|->).*");

  /** Parameters, loop variables and what is left of an assignment. */
  private static final Pattern BINDINGS =
      Pattern.compile(
          "\\b(?:def|fn|func|fun|function|sub|catch)\\b[^(\\n]*+(?:\\([^)]{0,500}+\\)[^(\\n:{=]*+)++"
              + "|\\([^()]{0,500}+\\)\\s*+(?::[^=\\n]*+)?(?:=>|->)"
              + "|^[ \\t]*+(?:async )?(?!if|while|switch)\\w++\\s*+\\([^()]{0,500}+\\)\\s*+[{:]"
              + "|\\b(?:for|foreach|lambda|case|global|nonlocal)\\b[^\\n]*?(?:\\bin\\b|\\bof\\b|:|$)"
              + "|\\b(?:let|const|var|val|my|local)\\b[^=;]{0,500}+"
              + "|^[^=(\\n]*+=(?!=)(?<![<>!]=)|[^=(\\n;]*+(?<=:)=|(?<!\\|)\\|[^|\\n]++\\|(?!\\|)",
          Pattern.MULTILINE);

  int line() {
    return file.lineAt(start);
  }

  Optional<Import> imported() {
    return file.imports().stream()
        .filter(one -> one.start() <= start && start < one.end())
        .min(Comparator.comparing(one -> !one.name().equals(name())));
  }

  /** What it is reached through, as in {@code that.name}: a name, or "" for an expression. */
  Optional<String> qualifier() {
    Matcher found = QUALIFIER.matcher(before());
    return found.find() ? Optional.of(requireNonNullElse(found.group(1), "")) : Optional.empty();
  }

  boolean isCalled() {
    return after().stripLeading().startsWith("(");
  }

  /** Whether the name may be given a meaning here. In doubt it is, which keeps the radar silent. */
  boolean mayDeclare() {
    String before = before();
    String after = after();
    if (ASSIGNED.matcher(after).matches()) {
      return true;
    }
    if (qualifier().isPresent()) {
      return before.strip().startsWith("def ") && !before.contains("(");
    }
    boolean capital = Character.isUpperCase(file.code.charAt(start));
    boolean type = capital && after.matches("(?:\\s++[\\w*&]|[<\\[*&?.]).*");
    Matcher word = WORD_BEFORE.matcher(before);
    if (word.find()
        && !USING_WORD.matcher(word.group(1)).matches()
        && (!type || Declaration.isKeyword(word.group(1)))) {
      return true;
    }
    boolean first = before.isBlank() || before.matches(".*[{,(]\\s*+");
    if ((first && after.matches("\\??:(?!:).*"))
        || (before.isBlank() && DEFINED.matcher(after).lookingAt())
        || Declaration.on(file, line()).filter(one -> one.name().equals(name())).isPresent()) {
      return true;
    }
    return !type
        && !PART_OF_EXPRESSION.matcher(after).matches()
        && !(capital && before.matches(".*[:=]\\s*+"))
        && BINDINGS
            .matcher(file.code)
            .region(file.startOf(Math.max(1, line() - 12)), file.startOf(line() + 12))
            .results()
            .anyMatch(found -> found.start() <= start && end <= found.end());
  }

  private String name() {
    return file.code.substring(start, end);
  }

  private String before() {
    return file.code.substring(file.startOf(line()), start);
  }

  private String after() {
    return file.code.substring(end, file.startOf(line() + 1)).stripTrailing();
  }
}
