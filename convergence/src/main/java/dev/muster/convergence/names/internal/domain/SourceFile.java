package dev.muster.convergence.names.internal.domain;

import static java.util.stream.Collectors.groupingBy;

import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One version of a file of source code, read as words. Not thread-safe. */
public final class SourceFile {
  /** A larger file, or one with a longer line, was not written by hand. */
  public static final int MOST_BYTES = 1 << 20;

  private static final int LONGEST_LINE = 2_000;
  private static final int DEEPEST_BLOCK = 32;

  static final String NAME = "[\\p{L}_][\\p{L}\\d_]*+";
  private static final Pattern WORD = Pattern.compile("(?<![\\p{L}\\d_])" + NAME);

  final String path;
  final Language language;
  final String text;

  /** The text without its comments and the insides of its literals. */
  final String code;

  private final int[] lineStarts;
  private final Map<Integer, List<Declaration>> declarations = new HashMap<>();
  private @Nullable List<Import> imports;
  private @Nullable Map<String, List<Occurrence>> words;
  private int @Nullable [] openers;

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
  Stream<Occurrence> words(BitSet lines) {
    return lines.stream()
        .takeWhile(line -> line <= lines())
        .boxed()
        .flatMap(line -> wordsBetween(startOf(line), startOf(line + 1)));
  }

  List<Occurrence> occurrences(String name) {
    if (words == null) {
      words = wordsBetween(0, code.length()).collect(groupingBy(Occurrence::name));
    }
    return words.getOrDefault(name, List.of());
  }

  private Stream<Occurrence> wordsBetween(int start, int end) {
    return WORD.matcher(code)
        .region(start, end)
        .results()
        .map(found -> new Occurrence(this, found.start(), found.end()));
  }

  boolean has(String name) {
    return !occurrences(name).isEmpty();
  }

  List<Declaration> declaredOn(int line) {
    return declarations.computeIfAbsent(line, key -> Declaration.on(this, line));
  }

  /** The nearest line above that is indented less, and so opens this one's block; or else 0. */
  int opener(int line) {
    if (openers == null) {
      openers = new int[lines() + 1];
      int[] depths = new int[lines() + 1];
      for (int next = 1, last = 0; next <= lines(); next++) {
        depths[next] = indent(line(next));
        int above = depths[next] == 0 ? 0 : last;
        while (above > 0 && depths[above] >= depths[next]) {
          above = openers[above];
        }
        openers[next] = above;
        last = isOutside(next, depths[next]) ? next : last;
      }
    }
    return openers[line];
  }

  /** A line, and those that open the blocks around it. */
  List<Integer> outwards(int line) {
    return Stream.iterate(line, at -> at > 0, this::opener).limit(DEEPEST_BLOCK).toList();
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
