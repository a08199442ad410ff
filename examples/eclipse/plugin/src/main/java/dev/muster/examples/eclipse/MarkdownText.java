package dev.muster.examples.eclipse;

import dev.muster.examples.eclipse.RichText.Look;
import dev.muster.examples.eclipse.RichText.Shade;
import java.util.Objects;
import java.util.function.IntFunction;
import org.commonmark.node.AbstractVisitor;
import org.commonmark.node.BulletList;
import org.commonmark.node.Code;
import org.commonmark.node.Emphasis;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.HardLineBreak;
import org.commonmark.node.Heading;
import org.commonmark.node.HtmlBlock;
import org.commonmark.node.HtmlInline;
import org.commonmark.node.IndentedCodeBlock;
import org.commonmark.node.Link;
import org.commonmark.node.ListItem;
import org.commonmark.node.Node;
import org.commonmark.node.OrderedList;
import org.commonmark.node.Paragraph;
import org.commonmark.node.SoftLineBreak;
import org.commonmark.node.StrongEmphasis;
import org.commonmark.node.Text;
import org.commonmark.parser.Parser;

/** Draws an agent's Markdown. Its HTML stays text, and a link shows where it leads. */
final class MarkdownText extends AbstractVisitor {
  private static final Parser PARSER = Parser.builder().build();

  private final RichText out;
  private Look look = Look.PLAIN;
  private int listDepth;

  private MarkdownText(RichText out) {
    this.out = out;
  }

  static void draw(String markdown, RichText out) {
    PARSER.parse(markdown).accept(new MarkdownText(out));
  }

  @Override
  public void visit(Paragraph paragraph) {
    if (!(paragraph.getParent() instanceof ListItem) || paragraph.getPrevious() != null) {
      out.paragraph(Shade.NONE);
    }
    visitChildren(paragraph);
  }

  @Override
  public void visit(Heading heading) {
    out.paragraph(Shade.NONE);
    visitChildrenAs(Look.BOLD, heading);
  }

  @Override
  public void visit(BulletList list) {
    visitItems(list, index -> "• ");
  }

  @Override
  public void visit(OrderedList list) {
    int first = Objects.requireNonNullElse(list.getMarkerStartNumber(), 1);
    visitItems(list, index -> (first + index) + ". ");
  }

  @Override
  public void visit(FencedCodeBlock block) {
    out.paragraph(Shade.CARD).add(block.getLiteral(), Look.CODE);
  }

  @Override
  public void visit(IndentedCodeBlock block) {
    out.paragraph(Shade.CARD).add(block.getLiteral(), Look.CODE);
  }

  @Override
  public void visit(HtmlBlock block) {
    out.paragraph(Shade.NONE).add(block.getLiteral(), look);
  }

  @Override
  public void visit(HtmlInline html) {
    out.add(html.getLiteral(), look);
  }

  @Override
  public void visit(Text text) {
    out.add(text.getLiteral(), look);
  }

  @Override
  public void visit(Code code) {
    out.add(code.getLiteral(), Look.CODE);
  }

  @Override
  public void visit(StrongEmphasis emphasis) {
    visitChildrenAs(Look.BOLD, emphasis);
  }

  @Override
  public void visit(Emphasis emphasis) {
    visitChildrenAs(Look.ITALIC, emphasis);
  }

  @Override
  public void visit(Link link) {
    visitChildren(link);
    out.add(" (" + link.getDestination() + ")", Look.FAINT);
  }

  /** Kept as a break, so that the rows of a table stay apart. */
  @Override
  public void visit(SoftLineBreak lineBreak) {
    out.line(Shade.NONE);
  }

  @Override
  public void visit(HardLineBreak lineBreak) {
    out.line(Shade.NONE);
  }

  private void visitItems(Node list, IntFunction<String> marker) {
    String indent = "    ".repeat(listDepth++);
    int index = 0;
    for (Node item = list.getFirstChild(); item != null; item = item.getNext()) {
      out.line(Shade.NONE).add(indent + marker.apply(index++), Look.PLAIN);
      visitChildren(item);
    }
    listDepth--;
  }

  private void visitChildrenAs(Look inner, Node node) {
    Look outer = look;
    look = inner;
    visitChildren(node);
    look = outer;
  }
}
