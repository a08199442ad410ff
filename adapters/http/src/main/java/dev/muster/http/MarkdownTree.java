package dev.muster.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.core.json.internal.Json;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.regex.Pattern;
import org.commonmark.ext.gfm.tables.TableBlock;
import org.commonmark.ext.gfm.tables.TableBody;
import org.commonmark.ext.gfm.tables.TableCell;
import org.commonmark.ext.gfm.tables.TableHead;
import org.commonmark.ext.gfm.tables.TableRow;
import org.commonmark.ext.gfm.tables.TablesExtension;
import org.commonmark.node.BlockQuote;
import org.commonmark.node.BulletList;
import org.commonmark.node.Code;
import org.commonmark.node.Emphasis;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.HardLineBreak;
import org.commonmark.node.Heading;
import org.commonmark.node.HtmlBlock;
import org.commonmark.node.HtmlInline;
import org.commonmark.node.Image;
import org.commonmark.node.IndentedCodeBlock;
import org.commonmark.node.Link;
import org.commonmark.node.ListItem;
import org.commonmark.node.Node;
import org.commonmark.node.OrderedList;
import org.commonmark.node.Paragraph;
import org.commonmark.node.SoftLineBreak;
import org.commonmark.node.StrongEmphasis;
import org.commonmark.node.Text;
import org.commonmark.node.ThematicBreak;
import org.commonmark.parser.Parser;

/**
 * Agents' Markdown as a tree of texts and a few known elements. A client builds it node by node, so
 * no text is ever read as HTML, and nothing in it makes a browser fetch anything.
 */
final class MarkdownTree {
  private static final int MOST_TEXTS = 100;
  private static final int MOST_DEPTH = 32;
  private static final Pattern SAFE_LINK = Pattern.compile("(?:https?://|mailto:)[^\\p{C}]+");

  private static final Map<Class<? extends Node>, String> TAGS =
      Map.ofEntries(
          Map.entry(Paragraph.class, "p"),
          Map.entry(BlockQuote.class, "blockquote"),
          Map.entry(BulletList.class, "ul"),
          Map.entry(ListItem.class, "li"),
          Map.entry(Emphasis.class, "em"),
          Map.entry(StrongEmphasis.class, "strong"),
          Map.entry(HardLineBreak.class, "br"),
          Map.entry(ThematicBreak.class, "hr"),
          Map.entry(TableBlock.class, "table"),
          Map.entry(TableHead.class, "thead"),
          Map.entry(TableBody.class, "tbody"),
          Map.entry(TableRow.class, "tr"));

  private final ArrayNode nodes = Json.array();
  private final StringBuilder text = new StringBuilder();
  private final int depth;

  private MarkdownTree(int depth) {
    this.depth = depth;
  }

  static ApiRoute route() {
    return ApiRoute.post(
        "/markdown",
        call -> {
          List<String> texts =
              call.body().rawTexts("texts").orElseThrow(RequestBody.missing("texts"));
          if (texts.size() > MOST_TEXTS) {
            throw Problem.bad("'texts' has " + texts.size() + "; give at most " + MOST_TEXTS);
          }
          return Reply.ok(WireJson.object("documents", WireJson.array(texts, MarkdownTree::of)));
        },
        "texts");
  }

  static JsonNode of(String markdown) {
    MarkdownTree tree = new MarkdownTree(0);
    tree.addChildren(parse(markdown));
    return tree.finish();
  }

  private static Node parse(String markdown) {
    Parser.Builder parser = Parser.builder().maxOpenBlockParsers(16).maxInlineNesting(8);
    // A table's short rows are filled up, so a few lines could otherwise make millions of cells.
    LongSummaryStatistics rows =
        markdown
            .lines()
            .mapToLong(line -> line.chars().filter(c -> c == '|').count())
            .filter(bars -> bars > 0)
            .summaryStatistics();
    if (rows.getCount() > 0 && rows.getCount() * rows.getMax() <= markdown.length()) {
      parser.extensions(List.of(TablesExtension.create()));
    }
    return parser.build().parse(markdown);
  }

  private void addChildren(Node parent) {
    for (Node node = parent.getFirstChild(); node != null; node = node.getNext()) {
      add(node);
    }
  }

  private void add(Node node) {
    if (node instanceof Text plain) {
      text.append(plain.getLiteral());
    } else if (node instanceof HtmlInline html) {
      text.append(html.getLiteral());
    } else if (node instanceof SoftLineBreak) {
      text.append('\n');
    } else if (node instanceof HtmlBlock html) {
      element("p", Json.array().add(html.getLiteral()));
    } else if (node instanceof Code code) {
      element("code", Json.array().add(code.getLiteral()));
    } else if (node instanceof FencedCodeBlock code) {
      codeBlock(code.getLiteral());
    } else if (node instanceof IndentedCodeBlock code) {
      codeBlock(code.getLiteral());
    } else if (depth >= MOST_DEPTH - 2) {
      addChildren(node);
    } else if (node instanceof Link link) {
      link(link, link.getDestination());
    } else if (node instanceof Image image) {
      link(image, image.getDestination());
    } else if (node instanceof Heading heading) {
      element("h" + heading.getLevel(), childrenOf(node));
    } else if (node instanceof OrderedList list) {
      element("ol", childrenOf(node)).put("start", list.getMarkerStartNumber());
    } else if (node instanceof TableCell cell) {
      ObjectNode json = element(cell.isHeader() ? "th" : "td", childrenOf(node));
      if (cell.getAlignment() != null) {
        json.put("align", WireJson.label(cell.getAlignment()));
      }
    } else if (TAGS.containsKey(node.getClass())) {
      element(TAGS.get(node.getClass()), childrenOf(node));
    } else {
      addChildren(node);
    }
  }

  private void codeBlock(String code) {
    ArrayNode inner = Json.array();
    inner.addObject().put("tag", "code").putArray("children").add(code);
    element("pre", inner);
  }

  private void link(Node node, String address) {
    boolean hasWords = node.getFirstChild() != null;
    if (SAFE_LINK.matcher(address).matches()) {
      element("a", hasWords ? childrenOf(node) : Json.array().add(address)).put("href", address);
    } else if (hasWords) {
      addChildren(node);
    } else {
      text.append(address);
    }
  }

  private ArrayNode childrenOf(Node node) {
    MarkdownTree inner = new MarkdownTree(depth + 1);
    inner.addChildren(node);
    return inner.finish();
  }

  private ObjectNode element(String tag, ArrayNode children) {
    return finish().addObject().put("tag", tag).set("children", children);
  }

  /** Ends the text that is being gathered, and gives all nodes so far. */
  private ArrayNode finish() {
    if (!text.isEmpty()) {
      nodes.add(text.toString());
      text.setLength(0);
    }
    return nodes;
  }
}
