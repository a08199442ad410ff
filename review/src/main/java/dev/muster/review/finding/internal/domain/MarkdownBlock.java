package dev.muster.review.finding.internal.domain;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.Heading;
import org.commonmark.node.ListBlock;
import org.commonmark.node.ListItem;
import org.commonmark.node.Node;
import org.commonmark.node.SourceSpan;
import org.commonmark.parser.IncludeSourceSpans;
import org.commonmark.parser.Parser;

/**
 * A block at the top of a Markdown text, or an item of a list there, in its author's own
 * characters.
 *
 * @param level a heading's level; otherwise 0
 * @param lines those that are not blank, less the signs that begin them
 * @param start where it begins in the text
 */
record MarkdownBlock(Kind kind, int level, List<String> lines, int start, int end) {
  private static final int DEEPEST = 32;
  private static final Pattern FENCE = Pattern.compile("(?:```++|~~~++)[\\w+-]{0,20}+");
  private static final Pattern SIGNS =
      Pattern.compile("^[\\h>]*+(?:#{1,6}\\h++)?(?:[-*+\u2022]\\h++)?(?:\\d{1,5}[.)]\\h++)?");

  enum Kind {
    HEADING,
    ITEM,
    CODE,
    TEXT
  }

  static List<MarkdownBlock> parse(String text) {
    Node document =
        Parser.builder()
            .includeSourceSpans(IncludeSourceSpans.BLOCKS)
            .maxOpenBlockParsers(DEEPEST)
            // Inline marks stay as they are written: in __init__ and a*b*c they are code.
            .inlineParserFactory(context -> (lines, node) -> {})
            .build()
            .parse(text);
    List<MarkdownBlock> blocks = new ArrayList<>();
    addChildren(document, text, blocks);
    return blocks;
  }

  String text() {
    return String.join("\n", lines);
  }

  private static void addChildren(Node parent, String text, List<MarkdownBlock> blocks) {
    for (Node node = parent.getFirstChild(); node != null; node = node.getNext()) {
      if (node instanceof ListBlock) {
        addChildren(node, text, blocks);
      } else {
        add(node, text, blocks);
      }
    }
  }

  /** A line that begins with a severity begins a block, with or without a gap before it. */
  private static void add(Node node, String text, List<MarkdownBlock> blocks) {
    int level = node instanceof Heading heading ? heading.getLevel() : 0;
    Kind kind = level > 0 ? Kind.HEADING : node instanceof ListItem ? Kind.ITEM : Kind.TEXT;
    kind = node instanceof FencedCodeBlock ? Kind.CODE : kind;
    List<String> lines = new ArrayList<>();
    int start = 0;
    int end = 0;
    for (SourceSpan span : node.getSourceSpans()) {
      int from = span.getInputIndex();
      String line =
          FindingFields.strip(
              SIGNS.matcher(text.substring(from, from + span.getLength())).replaceFirst(""));
      if (line.codePoints().allMatch(c -> "-=*_ ".indexOf(c) >= 0)
          || FENCE.matcher(line).matches()) {
        continue;
      }
      if (!lines.isEmpty() && SeverityLabels.leads(line)) {
        blocks.add(new MarkdownBlock(kind, level, List.copyOf(lines), start, end));
        lines.clear();
      }
      start = lines.isEmpty() ? from : start;
      end = from + span.getLength();
      lines.add(line);
    }
    if (!lines.isEmpty()) {
      blocks.add(new MarkdownBlock(kind, level, List.copyOf(lines), start, end));
    }
  }
}
