package dev.muster.review.panel.internal.domain;

import dev.muster.core.text.internal.Excerpts;
import dev.muster.review.change.internal.domain.FileDiff;
import dev.muster.review.finding.domain.ReviewerResult;
import dev.muster.review.finding.internal.domain.ReviewPromptFiles;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * Fills the prompts of a review's turns. They hold the workflow and the answer's format, on which
 * the statuses rest, so users cannot replace them.
 *
 * @param messages those of the change's commits
 * @param storedAt where each slice of a large diff can be read, by its name
 * @param restricted whether reviewers may only read, and are stopped at a cap on tool calls
 */
public record PanelPrompts(
    ReviewPlan plan, String messages, Map<String, String> storedAt, boolean restricted) {
  private static final int MAX_LISTED = 200;
  private static final int MAX_LISTED_EXCLUDED = 20;

  /** What any question may place, by the name of its file. */
  private static final List<String> SECTIONS =
      List.of("opening", "ground-rules", "notation", "budget", "answer");

  /** The prompt for a question about a part, which counts from 0. */
  String text(PanelQuestion question, boolean tools, boolean opensDiffs, int part) {
    List<ChangePart> parts = plan.parts(tools);
    boolean stored = question == PanelQuestion.REVIEW_STORED;
    Map<String, Object> values = new HashMap<>();
    values.put("tools", tools);
    values.put("restricted", restricted);
    values.put("opensDiffs", opensDiffs);
    values.put("severalParts", parts.size() > 1);
    values.put("part", part + 1);
    values.put("parts", parts.size());
    values.put("toolBudget", plan.toolCalls().budget());
    values.put("toolCap", plan.toolCalls().cap());
    values.put("answerFormat", ReviewerResult.answerFormat());
    values.put("outline", outline());
    values.put(
        "diffs",
        parts.get(part).slices().stream().map(stored ? this::stored : this::inline).toList());
    SECTIONS.forEach(name -> values.put(name, ReviewPromptFiles.fill("sections/" + name, values)));
    return ReviewPromptFiles.fill(question.promptFile(), values);
  }

  /** The change's files, and what its author says of it. */
  public String outline() {
    List<String> files = plan.ranked().stream().limit(MAX_LISTED).map(PanelPrompts::stat).toList();
    List<String> excluded =
        plan.excluded().stream().limit(MAX_LISTED_EXCLUDED).map(PanelPrompts::stat).toList();
    int more = plan.files() - files.size() - excluded.size();
    String quoted = messages.isBlank() ? "" : "> " + messages.replaceAll("\\R", "\n> ");
    return ReviewPromptFiles.fill(
        "sections/outline",
        Map.ofEntries(
            Map.entry("files", files),
            Map.entry("excluded", excluded),
            Map.entry("moreFiles", more > 0 ? Integer.toString(more) : ""),
            Map.entry("messages", quoted)));
  }

  private Map<String, Object> inline(DiffSlice slice) {
    return Map.of("heading", heading(slice), "text", slice.text());
  }

  private Map<String, Object> stored(DiffSlice slice) {
    String path = storedAt.getOrDefault(slice.name(), slice.name());
    long lines = slice.markedText().lines().count();
    return Map.of("heading", heading(slice), "lines", lines, "path", path);
  }

  private static String heading(DiffSlice slice) {
    return stat(slice.file())
        + (slice.count() > 1 ? ", slice " + slice.number() + " of " + slice.count() : "");
  }

  private static String stat(FileDiff file) {
    String kind = file.kind().name().toLowerCase(Locale.ROOT);
    String lines = file.isOpaque() ? "no text to show" : "+" + file.added() + " -" + file.removed();
    return Excerpts.line(file.path(), 500) + " (" + kind + ", " + lines + ")";
  }
}
