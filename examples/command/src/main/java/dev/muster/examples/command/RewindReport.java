package dev.muster.examples.command;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.checkpoint.rewind.domain.RewindPlan;
import dev.muster.checkpoint.rewind.domain.RewindResult;
import dev.muster.checkpoint.snapshot.domain.PathContent;
import dev.muster.checkpoint.snapshot.domain.Uncovered;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** What {@code rewind} and {@code redo} print. */
record RewindReport(
    String outcome, String reason, RewindPlan plan, Optional<String> saved, boolean withDiffs) {
  private static final int MOST_UNCOVERED = 10;

  static RewindReport of(RewindResult result) {
    return new RewindReport(
        CommandCheckpoints.label(result.outcome()),
        result.reason(),
        result.plan(),
        result.saved(),
        false);
  }

  static RewindReport shown(RewindPlan plan, boolean force) {
    String outcome =
        plan.refusal().isPresent()
            ? "refused"
            : force || plan.conflicts().isEmpty() ? "planned" : "conflict";
    return new RewindReport(
        outcome, plan.refusal().or(plan::shortfall).orElse(""), plan, Optional.empty(), true);
  }

  int exit() {
    return ExitCodes.ofFiles(outcome);
  }

  String json() {
    ObjectNode json =
        CommandJson.object()
            .put("outcome", outcome)
            .put("reason", reason)
            .put("folder", plan.target().folder())
            .put("scope", CommandCheckpoints.label(plan.target().scope()))
            .put("conversation", plan.move().isPresent())
            .put("saved", saved.orElse(null));
    ArrayNode changes = json.putArray("changes");
    for (RewindPlan.PlannedChange change : plan.changes()) {
      ObjectNode entry =
          changes
              .addObject()
              .put("path", change.path())
              .put("action", CommandCheckpoints.label(change.action()));
      if (withDiffs) {
        entry.put("diff", change.diff().text());
      }
    }
    plan.conflicts().forEach(json.putArray("conflicts")::add);
    plan.uncovered().stream().map(Uncovered::path).forEach(json.putArray("uncovered")::add);
    plan.unrestored().forEach(json.putArray("unrestored")::add);
    plan.unreported().forEach(json.putArray("unreported")::add);
    plan.notices().forEach(json.putArray("notices")::add);
    return CommandJson.write(json);
  }

  List<String> lines() {
    List<String> lines = new ArrayList<>();
    Set<String> conflicts = Set.copyOf(plan.conflicts());
    Set<String> unreported = Set.copyOf(plan.unreported());
    for (RewindPlan.PlannedChange change : plan.changes()) {
      lines.add(
          String.format(
                  Locale.ROOT,
                  "%-8s %s",
                  CommandCheckpoints.label(change.action()),
                  TerminalText.escape(change.path()))
              + (conflicts.contains(change.path()) ? "  (conflicts with a later change)" : "")
              + (unreported.contains(change.path()) ? "  (not reported by the agent)" : ""));
      if (withDiffs) {
        TerminalText.lines(change.diff().text()).forEach(line -> lines.add("    " + line));
      }
    }
    plan.move()
        .ifPresent(
            move ->
                lines.add("restore  the conversation of " + TerminalText.escape(move.session())));
    plan.uncovered().stream()
        .sorted(Comparator.comparing(left -> left.why() == PathContent.Kind.IGNORED))
        .limit(MOST_UNCOVERED)
        .forEach(
            left ->
                lines.add("not captured, so not rewound:  " + CommandCheckpoints.describe(left)));
    if (plan.uncovered().size() > MOST_UNCOVERED) {
      lines.add("and " + (plan.uncovered().size() - MOST_UNCOVERED) + " more, which --json lists");
    }
    plan.notices().forEach(notice -> lines.add("Note: " + TerminalText.line(notice, 2000)));
    lines.add(ending());
    return lines;
  }

  private String ending() {
    String folder = TerminalText.escape(plan.target().folder());
    String why = TerminalText.line(reason, 2000);
    if (exit() == ExitCodes.SUCCESS
        && reason.isEmpty()
        && plan.changes().isEmpty()
        && plan.move().isEmpty()) {
      return "There is nothing to take back in " + folder;
    }
    return switch (outcome) {
      case "applied" ->
          plan.target().redo()
              ? "Redone in "
                  + folder
                  + ". How things stood before is checkpoint "
                  + TerminalText.escape(saved.orElseThrow())
              : "Rewound " + folder + ". 'muster redo' takes this back.";
      case "partial" ->
          folder
              + " is only partly as it was; "
              + why
              + "."
              + (saved.isEmpty()
                  ? ""
                  : plan.target().redo()
                      ? " How things stood before is checkpoint " + TerminalText.escape(saved.get())
                      : " 'muster redo' takes this back.");
      case "planned" ->
          "Nothing was changed in "
              + folder
              + ": this is a dry run."
              + (why.isEmpty() ? "" : " It would be partial; " + why + ".");
      case "conflict" ->
          "Nothing was changed: later changes are in the way at "
              + TerminalText.line(String.join(", ", plan.conflicts()), 500)
              + ". --force saves them, then overwrites them.";
      case "unfinished" ->
          "The rewind is half done, and the next command here tries again to settle it: " + why;
      default -> "Nothing was changed: " + why;
    };
  }
}
