package dev.muster.orchestration.preset.internal.domain;

import static java.util.stream.Collectors.joining;

import dev.muster.core.text.internal.Names;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.commonmark.node.AbstractVisitor;
import org.commonmark.node.Code;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.Heading;
import org.commonmark.node.HtmlInline;
import org.commonmark.node.Node;
import org.commonmark.node.Text;
import org.commonmark.node.ThematicBreak;
import org.commonmark.parser.IncludeSourceSpans;
import org.commonmark.parser.Parser;

/**
 * The sections, settings and table cells of a Squad's Markdown files, read with commonmark.
 *
 * <p>Models write these files and read them as text, so they hold slips that nobody has seen
 * rendered. Indentation, a heading with no space after its hashes and an unmatched star are put
 * right before parsing. Every pattern takes time in proportion to the text's length.
 */
final class SquadMarkdown {
  private static final Pattern COMMENT = Pattern.compile("(?s)<!--.*?(?:(-->)|\\z)");
  private static final Pattern HASHES = Pattern.compile("^\\h*+(#{1,6}+)(?!\\d)\\h*+");
  private static final Pattern TITLE = Pattern.compile("[\\p{L}\\p{Nd}][^|:]*+");
  private static final Pattern PIPE = Pattern.compile("(?<!\\\\)\\|");
  private static final Pattern STARS_AND_TILDES = Pattern.compile("(?<!\\\\)(?:\\*|~~)");
  private static final Pattern STYLE_TAG = Pattern.compile("(?i)</?(?:b|i|em|strong|code)>");
  private static final Pattern SPACE = Pattern.compile("(?i)(?:\\h|<br ?/?>|&nbsp;)++");
  private static final Pattern EMOJI =
      Pattern.compile(
          "[\\p{So}\\x{1F000}-\\x{1FAFF}\\uFE0E\\uFE0F\\u200B\\u200D\\u20E3\\u2139]|(?<!\\S):[a-z_]{2,40}+:(?!\\S)");
  private static final Pattern SETTING =
      Pattern.compile("[\\h>*+_`-]*+([A-Za-z][A-Za-z ]{0,30}+)[*_`]*+\\h*+:(?:[_`]++\\h)?(.*)");

  private SquadMarkdown() {}

  /**
   * A heading, and the prose from there to the next heading of any level.
   *
   * @param level 0 for what comes before the first heading
   * @param lines as they are written, with an empty one after each paragraph
   */
  record Section(int level, String title, List<String> lines) {}

  /** What a reader sees of a file: no comments and no fenced code. */
  static List<Section> sections(String text) {
    List<Section> sections = new ArrayList<>(List.of(new Section(0, "", new ArrayList<>())));
    Node first = blocks(text).getFirstChild();
    for (Node block = first; block != null; block = block.getNext()) {
      if (block.getFirstChild() instanceof Text source && !source.getLiteral().isEmpty()) {
        List<String> lines = source.getLiteral().lines().toList();
        List<String> prose = sections.get(sections.size() - 1).lines();
        String last = lines.get(lines.size() - 1);
        prose.addAll(lines.subList(0, lines.size() - 1));
        if (block instanceof Heading heading && isMeantAsHeading(heading, last)) {
          sections.add(new Section(heading.getLevel(), plain(last), new ArrayList<>()));
        } else {
          prose.addAll(List.of(last, ""));
        }
      }
    }
    return sections;
  }

  /** Each paragraph and heading holds its source as one text, since a table's rows are lines. */
  private static Node blocks(String text) {
    // A comment may start in the middle of a row and hide the rows below it.
    String visible =
        COMMENT.matcher(text).replaceAll(comment -> comment.group(1) == null ? "$0" : "");
    return Parser.builder()
        // They are tried in this order, and an underline must not be taken for a break.
        .enabledBlockTypes(
            new LinkedHashSet<>(List.of(Heading.class, FencedCodeBlock.class, ThematicBreak.class)))
        .includeSourceSpans(IncludeSourceSpans.BLOCKS)
        .inlineParserFactory(
            context -> (lines, block) -> block.appendChild(new Text(lines.getContent())))
        .build()
        .parse(
            visible
                .lines()
                .map(line -> HASHES.matcher(line).replaceFirst("$1 ").strip())
                .collect(joining("\n")));
  }

  /** Dashes under a row, a setting or front matter end it, and make no heading of it. */
  private static boolean isMeantAsHeading(Heading heading, String lastLine) {
    boolean underlined = heading.getSourceSpans().size() > 1;
    boolean frontMatter =
        heading.getPrevious() instanceof ThematicBreak rule && rule.getPrevious() == null;
    return !underlined || (!frontMatter && TITLE.matcher(lastLine).matches());
  }

  /** The value of a line such as {@code - **Mode:** reflect}, if it sets this key. */
  static Optional<String> setting(String line, String key) {
    Matcher setting = SETTING.matcher(line);
    return setting.matches() && TeamNames.letters(setting.group(1)).equals(key)
        ? Optional.of(label(setting.group(2)))
        : Optional.empty();
  }

  /** A table row's cells as they are written, with or without outer pipes; none for other lines. */
  static List<String> cells(String line) {
    List<String> cells = Stream.of(PIPE.split(line, -1)).map(String::strip).toList();
    if (cells.size() == 1) {
      return List.of();
    }
    int from = line.startsWith("|") ? 1 : 0;
    int to = cells.get(cells.size() - 1).isEmpty() ? cells.size() - 1 : cells.size();
    return cells.subList(from, to);
  }

  /** Whether this is the row of dashes under a table's header. */
  static boolean isRule(String line) {
    return line.contains("|")
        && line.contains("--")
        && line.chars().allMatch(c -> "|-: \t".indexOf(c) >= 0);
  }

  /** The text without its formatting. */
  private static String plain(String text) {
    String source = SPACE.matcher(STARS_AND_TILDES.matcher(text).replaceAll("")).replaceAll(" ");
    StringBuilder plain = new StringBuilder();
    Parser.builder()
        .enabledBlockTypes(Set.of())
        .maxInlineNesting(8)
        .build()
        .parse(source)
        .accept(
            new AbstractVisitor() {
              @Override
              public void visit(Text node) {
                plain.append(node.getLiteral());
              }

              @Override
              public void visit(Code node) {
                plain.append(node.getLiteral());
              }

              @Override
              public void visit(HtmlInline node) {
                // Other tags are more likely words, as in List<T>.
                plain.append(STYLE_TAG.matcher(node.getLiteral()).replaceAll(""));
              }
            });
    return plain.toString();
  }

  /** The text without its formatting or emoji. A dash stands for nothing. */
  static String label(String text) {
    String bare = EMOJI.matcher(text).replaceAll("");
    return bare.chars().allMatch(c -> "-–— ".indexOf(c) >= 0) ? "" : plain(bare);
  }

  /** Text for a cell or a heading, which {@link #label} and {@link #plain} turn back into this. */
  static String escape(String text) {
    String readable = references(text, " .,:;'\"()/+-&!?@=%");
    // A roster takes a closing "(retired)" for a status.
    return label(readable).equals(text) && !Names.key(text).endsWith("(retired)")
        ? readable
        : references(text, "");
  }

  private static String references(String text, String kept) {
    return text.codePoints()
        .mapToObj(
            c ->
                (Character.isLetterOrDigit(c) && c != 0x2139) || kept.indexOf(c) >= 0
                    ? Character.toString(c)
                    : "&#" + c + ";")
        .collect(joining());
  }
}
