package dev.muster.examples.eclipse;

import java.util.ArrayList;
import java.util.List;
import org.eclipse.jface.resource.JFaceResources;
import org.eclipse.swt.SWT;
import org.eclipse.swt.custom.StyleRange;
import org.eclipse.swt.custom.StyledText;
import org.eclipse.swt.graphics.Color;
import org.eclipse.swt.graphics.Point;
import org.eclipse.swt.graphics.RGB;
import org.eclipse.swt.widgets.Composite;
import org.jspecify.annotations.Nullable;

/**
 * Lines with fonts, colours and links, for a {@link StyledText}. No text is ever read as markup.
 */
final class RichText {
  enum Look {
    PLAIN,
    BOLD,
    ITALIC,
    CODE,
    FAINT,
    GOOD,
    BAD,
    LINK
  }

  /** A line's background. */
  enum Shade {
    NONE,
    USER,
    CARD,
    ADDED,
    REMOVED
  }

  private record Span(int start, int length, Look look, @Nullable Runnable action) {}

  private record Line(Shade shade, int gap) {}

  private static final int PADDING = 8;
  private static final RGB BLUE = new RGB(40, 110, 220);
  private static final RGB GREEN = new RGB(30, 160, 70);
  private static final RGB RED = new RGB(225, 55, 50);

  private final StringBuilder text = new StringBuilder();
  private final List<Span> spans = new ArrayList<>();
  private final List<Line> lines = new ArrayList<>();
  private Shade shade = Shade.NONE;
  private int gap;

  /** A read-only text whose links follow a click, or Enter at the caret. */
  static StyledText control(Composite parent, int style) {
    StyledText control = new StyledText(parent, style | SWT.READ_ONLY | SWT.WRAP | SWT.V_SCROLL);
    control.setMargins(6, 6, 6, 6);
    control.setLineSpacing(3);
    control.setAlwaysShowScrollBars(false);
    control.addListener(
        SWT.MouseUp,
        click -> {
          if (click.button == 1 && control.getSelectionCount() == 0) {
            follow(control, control.getOffsetAtPoint(new Point(click.x, click.y)));
          }
        });
    control.addListener(
        SWT.KeyDown,
        key -> {
          if (key.character == SWT.CR) {
            follow(control, control.getCaretOffset());
          }
        });
    return control;
  }

  private static void follow(StyledText control, int offset) {
    if (offset >= 0 && offset < control.getCharCount()) {
      StyleRange style = control.getStyleRangeAtOffset(offset);
      if (style != null && style.data instanceof Runnable action) {
        action.run();
      }
    }
  }

  /** Ends the line, and leaves some room before the next. */
  RichText paragraph(Shade next) {
    line(next);
    gap = PADDING;
    return this;
  }

  /** Ends the line, unless it is empty. */
  RichText line(Shade next) {
    if (!text.isEmpty() && text.charAt(text.length() - 1) != '\n') {
      add("\n", Look.PLAIN);
    }
    shade = next;
    return this;
  }

  RichText add(String words, Look look) {
    return add(words, look, null);
  }

  private RichText add(String words, Look look, @Nullable Runnable action) {
    String plain = words.replaceAll("\r\n?", "\n").replace('\0', ' ');
    if (!plain.isEmpty() && look != Look.PLAIN) {
      spans.add(new Span(text.length(), plain.length(), look, action));
    }
    text.append(plain);
    for (int at = plain.indexOf('\n'); at >= 0; at = plain.indexOf('\n', at + 1)) {
      lines.add(new Line(shade, gap));
      gap = 0;
    }
    return this;
  }

  RichText link(String words, Runnable action) {
    return add(words, Look.LINK, action);
  }

  void appendTo(StyledText control) {
    line(Shade.NONE);
    int start = control.getCharCount();
    int number = control.getLineCount() - 1;
    control.append(text.toString());
    control.replaceStyleRanges(
        start,
        text.length(),
        spans.stream().map(span -> style(control, start, span)).toArray(StyleRange[]::new));
    for (Line line : lines) {
      control.setLineBackground(number, 1, background(control, line.shade()));
      control.setLineIndent(number, 1, PADDING);
      control.setLineWrapIndent(number, 1, PADDING);
      control.setLineVerticalIndent(number, number == 0 ? 0 : line.gap());
      number++;
    }
    control.setLineBackground(number, 1, null);
  }

  private static StyleRange style(StyledText control, int offset, Span span) {
    StyleRange style = new StyleRange(offset + span.start(), span.length(), null, null);
    RGB ink = control.getForeground().getRGB();
    switch (span.look()) {
      case PLAIN -> {}
      case BOLD -> style.fontStyle = SWT.BOLD;
      case ITALIC -> style.fontStyle = SWT.ITALIC;
      case CODE -> style.font = JFaceResources.getTextFont();
      case FAINT -> style.foreground = mix(ink, control.getBackground().getRGB(), 35);
      case GOOD -> style.foreground = mix(GREEN, ink, 25);
      case BAD -> style.foreground = mix(RED, ink, 20);
      case LINK -> {
        style.foreground = mix(BLUE, ink, 20);
        style.underline = true;
        style.underlineStyle = SWT.UNDERLINE_LINK;
        style.data = span.action();
      }
    }
    return style;
  }

  private static @Nullable Color background(StyledText control, Shade shade) {
    RGB paper = control.getBackground().getRGB();
    return switch (shade) {
      case NONE -> null;
      case USER -> mix(paper, BLUE, 13);
      case CARD -> mix(paper, control.getForeground().getRGB(), 6);
      case ADDED -> mix(paper, GREEN, 17);
      case REMOVED -> mix(paper, RED, 15);
    };
  }

  /** Every colour is mixed with the control's own, so that it suits a dark theme too. */
  private static Color mix(RGB base, RGB tint, int percent) {
    return new Color(
        base.red + (tint.red - base.red) * percent / 100,
        base.green + (tint.green - base.green) * percent / 100,
        base.blue + (tint.blue - base.blue) * percent / 100);
  }
}
