package dev.muster.examples.command;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.orchestration.apply.domain.ApplyPlan;
import dev.muster.orchestration.apply.domain.ApplyResult;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** What {@code apply} prints. */
record ApplyReport(
    String outcome,
    String reason,
    ApplyPlan plan,
    Optional<String> saved,
    Optional<String> commit,
    boolean withDiffs) {
  static ApplyReport of(ApplyResult result) {
    return new ApplyReport(
        CommandCheckpoints.label(result.outcome()),
        result.reason(),
        result.plan(),
        result.saved(),
        result.commit(),
        false);
  }

  static ApplyReport shown(ApplyPlan plan) {
    String outcome =
        plan.refusal().isPresent()
            ? "refused"
            : plan.conflicts().isEmpty() ? "planned" : "conflict";
    return new ApplyReport(
        outcome, plan.refusal().orElse(""), plan, Optional.empty(), Optional.empty(), true);
  }

  String json() {
    ObjectNode json =
        CommandJson.object()
            .put("outcome", outcome)
            .put("reason", reason)
            .put("folder", plan.folder())
            .put("saved", saved.orElse(null))
            .put("commit", commit.orElse(null))
            .put("message", plan.message().orElse(null));
    ArrayNode changes = json.putArray("changes");
    for (ApplyPlan.PlannedFile file : plan.changes()) {
      ObjectNode entry =
          changes
              .addObject()
              .put("path", file.path())
              .put("action", CommandCheckpoints.label(file.action()));
      if (withDiffs) {
        entry.put("diff", file.diff());
      }
    }
    plan.conflicts().forEach(json.putArray("conflicts")::add);
    plan.notices().forEach(json.putArray("notices")::add);
    return CommandJson.write(json);
  }

  List<String> lines(CommonOptions common) {
    List<String> lines = new ArrayList<>();
    for (ApplyPlan.PlannedFile file : plan.changes()) {
      lines.add(row(CommandCheckpoints.label(file.action()), file.path()));
      if (withDiffs) {
        TerminalText.lines(file.diff()).forEach(line -> lines.add("    " + line));
      }
    }
    plan.conflicts().forEach(path -> lines.add(row("conflict", path)));
    if (withDiffs && plan.message().isPresent()) {
      lines.add("The commit's message:");
      TerminalText.lines(plan.message().get()).forEach(line -> lines.add("    " + line));
    }
    plan.notices().forEach(notice -> lines.add("Note: " + TerminalText.line(notice, 2000)));
    lines.addAll(ending(common));
    return lines;
  }

  private static String row(String action, String path) {
    return String.format(Locale.ROOT, "%-8s %s", action, TerminalText.escape(path));
  }

  private List<String> ending(CommonOptions common) {
    String folder = TerminalText.escape(plan.folder());
    String why = TerminalText.line(reason, 2000);
    return switch (outcome) {
      case "applied" -> applied(folder, common);
      case "planned" -> List.of("Nothing was changed in " + folder + ": this is a dry run.");
      case "conflict" ->
          List.of(
              "Nothing was changed: your own changes conflict with the run's.",
              "Leave those files out with --file, or name your agent and have the team resolve them:",
              "  "
                  + TerminalText.command(common.command("resume", plan.source()))
                  + " --resolve-conflicts --agent AGENT");
      case "unfinished" ->
          List.of("It is half done, and the next command here tries again to settle it: " + why);
      default -> List.of("Nothing was changed: " + why);
    };
  }

  private List<String> applied(String folder, CommonOptions common) {
    if (saved.isEmpty() && commit.isEmpty()) {
      return List.of("There is nothing to apply in " + folder);
    }
    List<String> lines = new ArrayList<>();
    lines.add(
        "Applied in "
            + folder
            + commit.map(id -> ", as commit " + RunEndText.shorten(id)).orElse(""));
    saved.ifPresent(
        id -> {
          lines.add(commit.isEmpty() ? "Take it back:" : "Take the files back; the commit stays:");
          lines.add(
              "  "
                  + TerminalText.command(
                      common.command("rewind", id, Path.of(plan.folder()), Optional.empty())));
        });
    return lines;
  }
}
