package dev.muster.examples.eclipse;

import dev.muster.core.transcript.domain.Transcript;
import dev.muster.core.transcript.domain.TranscriptItem;
import dev.muster.core.turn.domain.Prompt;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.examples.eclipse.RichText.Look;
import dev.muster.examples.eclipse.RichText.Shade;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.eclipse.jface.layout.GridDataFactory;
import org.eclipse.swt.SWT;
import org.eclipse.swt.custom.StyledText;
import org.eclipse.swt.widgets.Composite;

/** Draws a transcript's items, and after a change redraws only from the first that differs. */
final class TranscriptPane {
  /** What the links in a transcript do. */
  interface Links {
    void openFile(String path, int line);

    void showDiff(String turn);

    void rewind(String turn);
  }

  private static final int PAGE = 200;
  private static final int CARD_LINES = 8;

  private final StyledText control;
  private final Links links;

  /** Where each item begins in the control, from the one with the index {@link #first}. */
  private final List<Integer> offsets = new ArrayList<>();

  private Transcript drawn = Transcript.empty();
  private int first;
  private int topAtEnd;

  TranscriptPane(Composite parent, Links links) {
    this.links = links;
    control = RichText.control(parent, SWT.NONE);
    GridDataFactory.fillDefaults().grab(true, true).hint(200, 100).applyTo(control);
    control.addListener(
        SWT.Resize,
        resized -> {
          if (isFollowing()) {
            showEnd();
          }
        });
  }

  void draw(Transcript transcript) {
    int changed = transcript.firstChangeSince(drawn);
    int size = transcript.items().size();
    boolean same = changed == size && size == drawn.items().size();
    drawn = transcript;
    if (same) {
      return;
    }
    boolean following = isFollowing();
    if (changed <= first || size - changed > PAGE) {
      drawAllFrom(Math.max(0, size - PAGE));
    } else {
      drawFrom(changed);
    }
    if (following) {
      showEnd();
    }
  }

  void showEnd() {
    control.setTopIndex(control.getLineCount() - 1);
    topAtEnd = control.getTopIndex();
  }

  /** Whether the end is kept in view, as it is until the user scrolls up. */
  private boolean isFollowing() {
    return control.getTopIndex() >= topAtEnd
        || control.getLinePixel(control.getLineCount() - 1) <= control.getClientArea().height;
  }

  private void drawAllFrom(int index) {
    control.setText("");
    offsets.clear();
    first = index;
    if (index > 0) {
      new RichText()
          .link("Show earlier", () -> drawAllFrom(Math.max(0, index - PAGE)))
          .appendTo(control);
    }
    drawFrom(index);
  }

  private void drawFrom(int index) {
    List<Integer> stale = offsets.subList(index - first, offsets.size());
    if (!stale.isEmpty()) {
      control.replaceTextRange(stale.get(0), control.getCharCount() - stale.get(0), "");
      stale.clear();
    }
    List<TranscriptItem> items = drawn.items();
    for (TranscriptItem item : items.subList(index, items.size())) {
      offsets.add(control.getCharCount());
      RichText out = new RichText();
      drawItem(item, out);
      out.appendTo(control);
    }
  }

  private void drawItem(TranscriptItem item, RichText out) {
    if (item instanceof TranscriptItem.UserMessage message) {
      out.paragraph(Shade.USER).add("You   ", Look.BOLD);
      for (Prompt.Part part : message.prompt().parts()) {
        out.add(label(part), part instanceof Prompt.Text ? Look.PLAIN : Look.FAINT)
            .line(Shade.USER);
      }
    } else if (item instanceof TranscriptItem.AgentText said && !said.isReasoning()) {
      MarkdownText.draw(said.text(), out);
    } else if (item instanceof TranscriptItem.ToolCard card) {
      drawCard(card, CARD_LINES, out);
    } else if (item instanceof TranscriptItem.Question asked) {
      out.paragraph(Shade.CARD).add(asked.text(), Look.BOLD).line(Shade.CARD);
      String none = asked.isOpen() ? "Waiting for your answer" : "Not answered";
      out.add(asked.answer().map(TranscriptPane::values).orElse(none), Look.FAINT);
    } else if (item instanceof TranscriptItem.TurnEnd end) {
      Look look = end.outcome() == TurnOutcome.COMPLETED ? Look.FAINT : Look.BAD;
      out.paragraph(Shade.NONE).add(capitalised(end.text()) + "    ", look);
      out.link("Diff", () -> links.showDiff(end.turn())).add("    ", Look.PLAIN);
      out.link("Rewind", () -> links.rewind(end.turn()));
    } else if (item instanceof TranscriptItem.Notice) {
      out.paragraph(Shade.CARD).add("Muster   ", Look.BOLD).add(item.text(), Look.PLAIN);
    } else {
      out.paragraph(Shade.NONE).add(item.text().strip(), Look.FAINT);
    }
  }

  private void drawCard(TranscriptItem.ToolCard card, int limit, RichText out) {
    ToolCall call = card.call();
    Look look =
        switch (card.status()) {
          case SUCCEEDED -> Look.GOOD;
          case FAILED, DENIED, UNFINISHED -> Look.BAD;
          default -> Look.FAINT;
        };
    String status = card.status().name().toLowerCase(Locale.ROOT);
    out.paragraph(Shade.CARD).add(call.title(), Look.BOLD).add("   " + status, look);
    call.paths().stream().findFirst().ifPresent(path -> drawFileLink(call, path, out));

    List<String> diff =
        call.diffs().stream().flatMap(one -> DiffLines.of(one, 1).stream()).toList();
    DiffLines.draw(diff.subList(0, Math.min(limit, diff.size())), Shade.CARD, out);
    List<String> output = card.output().lines().toList();
    List<String> latest = output.subList(Math.max(0, output.size() - limit), output.size());
    latest.forEach(line -> out.line(Shade.CARD).add(line + "\n", Look.CODE));
    if (diff.size() > limit || output.size() > limit) {
      out.line(Shade.CARD).link("Show all", () -> showAll(card));
    }
  }

  private void drawFileLink(ToolCall call, String path, RichText out) {
    int line =
        call.locations().stream()
            .filter(location -> location.path().equals(path))
            .mapToInt(ToolCall.Location::line)
            .findFirst()
            .orElse(0);
    out.add("   ", Look.PLAIN).link("Open", () -> links.openFile(path, line));
  }

  private void showAll(TranscriptItem.ToolCard card) {
    RichText all = new RichText();
    drawCard(card, Integer.MAX_VALUE, all);
    new AnswerDialog("Tool Call", all, List.of("Close")).ask();
  }

  private static String label(Prompt.Part part) {
    if (part instanceof Prompt.Selection selection) {
      String last = selection.lastLine() > selection.firstLine() ? "-" + selection.lastLine() : "";
      return "with " + name(selection.path()) + ":" + selection.firstLine() + last;
    } else if (part instanceof Prompt.Buffer buffer) {
      return "with " + name(buffer.path());
    }
    return part instanceof Prompt.File file ? "with " + name(file.path()) : part.text();
  }

  private static String name(String path) {
    return path.substring(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
  }

  private static String values(Map<String, List<String>> answer) {
    return answer.values().stream().flatMap(List::stream).collect(Collectors.joining(", "));
  }

  private static String capitalised(String words) {
    return words.substring(0, 1).toUpperCase(Locale.ROOT) + words.substring(1);
  }
}
