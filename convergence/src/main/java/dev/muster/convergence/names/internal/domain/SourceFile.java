package dev.muster.convergence.names.internal.domain;

import static java.util.stream.Collectors.toCollection;

import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One version of a file of source code, read as words. Not thread-safe. */
public final class SourceFile {
  /** A larger file, or one with a longer line, was not written by hand. */
  public static final int MOST_BYTES = 1 << 20;

  private static final int LONGEST_LINE = 2_000;

  static final String NAME = "[\\p{L}_][\\p{L}\\d_]*+";
  private static final Pattern WORD = Pattern.compile("(?<![\\p{L}\\d_])" + NAME);

  final String path;
  final Language language;
  final String text;

  /** The text without its comments and the insides of its literals. */
  final String code;

  private final int[] lineStarts;
  private @Nullable List<Import> imports;

  private SourceFile(String path, Language language, String text, int[] lineStarts) {
    this.path = path;
    this.language = language;
    this.text = text;
    this.code = language.mask(text);
    this.lineStarts = lineStarts;
  }

  public static boolean mayBeCode(String path) {
    return Language.of(path).isPresent();
  }

  /** Empty for what is not source code that somebody wrote. */
  public static Optional<SourceFile> of(String path, String contents) {
    String text = contents.startsWith("\uFEFF") ? contents.substring(1) : contents;
    if (text.indexOf('\0') >= 0 || text.lines().anyMatch(line -> line.length() > LONGEST_LINE)) {
      return Optional.empty();
    }
    int[] starts =
        IntStream.range(0, Math.max(1, text.length()))
            .filter(at -> at == 0 || text.charAt(at - 1) == '\n')
            .toArray();
    return Language.of(path).map(language -> new SourceFile(path, language, text, starts));
  }

  int lines() {
    return lineStarts.length;
  }

  /** From 1. */
  int lineAt(int offset) {
    int found = Arrays.binarySearch(lineStarts, offset);
    return found >= 0 ? found + 1 : -found - 1;
  }

  /** Past the last line, the end of the text. */
  int startOf(int line) {
    return line > lineStarts.length ? code.length() : lineStarts[line - 1];
  }

  String line(int line) {
    return code.substring(startOf(line), startOf(line + 1)).stripTrailing();
  }

  List<Import> imports() {
    if (imports == null) {
      imports = Import.allIn(this);
    }
    return imports;
  }

  /** The words of its code on these lines. */
  Set<String> words(IntPredicate lines) {
    return WORD.matcher(code)
        .results()
        .filter(word -> lines.test(lineAt(word.start())))
        .map(MatchResult::group)
        .collect(toCollection(HashSet::new));
  }

  List<Occurrence> occurrences(String name) {
    return Pattern.compile("(?<![\\p{L}\\d_])" + Pattern.quote(name) + "(?![\\p{L}\\d_])")
        .matcher(code)
        .results()
        .map(found -> new Occurrence(this, found.start(), found.end()))
        .toList();
  }

  boolean has(String name) {
    return !occurrences(name).isEmpty();
  }

  /** The nearest line above that is indented less, and so opens this one's block; or else 0. */
  int opener(int line) {
    int depth = indent(line(line));
    for (int above = line - 1; above > 0 && depth > 0; above--) {
      if (isOutside(above, depth - 1)) {
        return above;
      }
    }
    return 0;
  }

  /** The first line after the block that this one opens. */
  int endOfBlock(int opener) {
    int depth = indent(line(opener));
    int line = opener + 1;
    while (line <= lines() && !isOutside(line, depth)) {
      line++;
    }
    return line;
  }

  /** A lone bracket, the end of a list of parameters and a label say nothing of the blocks. */
  private boolean isOutside(int line, int depth) {
    String words = line(line);
    return indent(words) <= depth
        && !words.isEmpty()
        && "{)\"#".indexOf(words.charAt(indent(words))) < 0
        && !words.endsWith("public:")
        && !words.endsWith("private:");
  }

  private static int indent(String line) {
    return line.length() - line.stripLeading().length();
  }
}
