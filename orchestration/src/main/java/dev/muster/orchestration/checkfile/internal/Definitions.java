package dev.muster.orchestration.checkfile.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Carries some new definitions of a test file over to its old text. It goes by indentation. A file
 * that it misreads fails its check, and so comes before the user.
 */
final class Definitions {
  private static final int DEEPEST = 8;
  private static final Pattern WORD = Pattern.compile("\\w+");
  private static final Pattern ANNOTATION = Pattern.compile("(@|#|//|/?\\*).*");
  private static final Pattern IMPORT = Pattern.compile("(import|from) .*");
  private static final Pattern CLASS =
      Pattern.compile("[\\w ]{0,80}?\\b(?:class|interface|enum|record) (\\w+).*");
  private static final Pattern MEMBER =
      Pattern.compile("[\\w<>\\[\\],.? ]{0,200}?\\b(\\w+) ?(?:\\(|=|: ).*");

  /**
   * Some lines: annotations, a header, and all that is indented under it or closes it.
   *
   * @param name its header, if that defines nothing
   */
  private record Block(int from, int header, int to, String name, boolean isClass) {}

  private final boolean javaScript;
  private final Set<String> oldWords;
  private final List<String> old;
  private final List<String> now;
  private final Predicate<String> asked;
  private final Set<String> used;

  /**
   * For each of the new text's blocks that is kept, by its first line, where it goes in the old.
   */
  private final Map<Integer, Map.Entry<Integer, Block>> kept = new TreeMap<>();

  private Definitions(
      String path, String old, String now, Predicate<String> asked, Set<String> used) {
    this.javaScript = JavaScriptNames.isFor(path);
    this.oldWords = words(old);
    this.old = List.of(old.split("\n", -1));
    this.now = List.of((javaScript ? JavaScriptNames.oneByOne(now) : now).split("\n", -1));
    this.asked = asked;
    this.used = used;
  }

  /**
   * Other languages' runners pass when a filter matches no test. JavaScript is read for helpers.
   */
  static boolean canRead(String path) {
    return path.matches("(?s).*\\.(py|java|kt|groovy|sh|bash)")
        || (JavaScriptNames.isFor(path) && !UsualChecks.isConfiguration(path));
  }

  static Set<String> words(String text) {
    return WORD.matcher(text).results().map(MatchResult::group).collect(Collectors.toSet());
  }

  /**
   * The old text with the new definitions that are asked for or used; empty if there is none.
   *
   * @param used gains the words of those
   */
  static Optional<String> addTo(
      String path, String old, String now, Predicate<String> asked, Set<String> used) {
    Definitions both = new Definitions(path, old, now, asked, used);
    List<Block> before = both.blocks(both.old, 0, both.old.size());
    List<Block> after = both.blocks(both.now, 0, both.now.size());
    for (int pass = 0, known = -1; pass < DEEPEST && known < both.kept.size(); pass++) {
      known = both.kept.size();
      both.choose(before, after, 0, 0);
    }
    return both.kept.isEmpty() ? Optional.empty() : Optional.of(both.text());
  }

  private void choose(List<Block> before, List<Block> after, int start, int depth) {
    int at = before.isEmpty() ? start : before.get(0).from();
    for (Block block : after) {
      Optional<Block> same =
          before.stream().filter(other -> other.name().equals(block.name())).findFirst();
      if (same.isPresent()) {
        at = same.get().to();
        if (block.isClass() && depth < DEEPEST) {
          choose(inside(old, same.get()), inside(now, block), same.get().header() + 1, depth + 1);
        }
      } else if (isWanted(block)) {
        kept.put(block.from(), Map.entry(at, block));
        if (!IMPORT.matcher(block.name()).matches()) {
          used.addAll(words(text(now, block)));
        }
      }
    }
  }

  private boolean isWanted(Block block) {
    if (javaScript) {
      // A name that the old text uses would hide a global, such as the runner's own.
      return used.contains(block.name()) && !oldWords.contains(block.name());
    }
    if (IMPORT.matcher(block.name()).matches()) {
      String names = block.name().replaceFirst(".*import |.*\\.(?=\\w+;)", "");
      return !kept.isEmpty()
          && (names.contains("*")
              || words(names.endsWith(";") ? names.replaceFirst(".*\\.", "") : names).stream()
                  .anyMatch(used::contains));
    }
    return used.contains(block.name())
        || asked.test(block.name())
        || (block.isClass() && inside(now, block).stream().map(Block::name).anyMatch(asked));
  }

  private String text() {
    List<String> lines = new ArrayList<>();
    int copied = 0;
    for (Map.Entry<Integer, Block> one :
        kept.values().stream().sorted(Map.Entry.comparingByKey()).toList()) {
      lines.addAll(old.subList(copied, one.getKey()));
      copied = one.getKey();
      int from = one.getValue().from();
      while (from > 0 && now.get(from - 1).isBlank()) {
        from--;
      }
      lines.addAll(now.subList(from, one.getValue().to()));
    }
    lines.addAll(old.subList(copied, old.size()));
    return String.join("\n", lines);
  }

  private static String text(List<String> lines, Block block) {
    return String.join("\n", lines.subList(block.from(), block.to()));
  }

  private List<Block> inside(List<String> lines, Block block) {
    boolean closed = lines.get(block.to() - 1).strip().startsWith("}");
    return blocks(lines, block.header() + 1, block.to() - (closed ? 1 : 0));
  }

  private List<Block> blocks(List<String> lines, int from, int to) {
    List<Block> blocks = new ArrayList<>();
    int annotated = -1;
    for (int at = from; at < to; ) {
      String line = lines.get(at).strip();
      int end = line.isEmpty() ? at + 1 : endOf(lines, at, to);
      String header = line.replaceFirst("^(@\\w+ ){1,5}(?=\\w)", "");
      if (line.isEmpty() || ANNOTATION.matcher(header).matches()) {
        annotated = line.isEmpty() || annotated >= 0 ? annotated : at;
      } else if (javaScript) {
        String name = JavaScriptNames.declaredBy(header).orElse(header + ";");
        blocks.add(new Block(annotated < 0 ? at : annotated, at, end, name, false));
        annotated = -1;
      } else {
        Matcher type = CLASS.matcher(header);
        String name =
            IMPORT.matcher(header).matches()
                ? String.join(" ", lines.subList(at, end)).strip().replace("\r", "")
                : Stream.of(type, MEMBER.matcher(header))
                    .filter(Matcher::matches)
                    .map(found -> found.group(1))
                    .findFirst()
                    .orElse(header);
        blocks.add(new Block(annotated < 0 ? at : annotated, at, end, name, type.matches()));
        annotated = -1;
      }
      at = end;
    }
    return blocks;
  }

  private static int endOf(List<String> lines, int first, int to) {
    int end = first + 1;
    boolean inText = opensOrClosesText(lines.get(first));
    for (int at = end; at < to; at++) {
      String line = lines.get(at);
      if (!line.isBlank()) {
        if (!inText
            && indent(line) <= indent(lines.get(first))
            && "{})]".indexOf(line.strip().charAt(0)) < 0) {
          break;
        }
        inText ^= opensOrClosesText(line);
        end = at + 1;
      }
    }
    return end;
  }

  private static boolean opensOrClosesText(String line) {
    return line.split("\"\"\"|'''", -1).length % 2 == 0;
  }

  private static int indent(String line) {
    return line.length() - line.stripLeading().length();
  }
}
