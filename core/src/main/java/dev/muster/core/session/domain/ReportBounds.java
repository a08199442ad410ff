package dev.muster.core.session.domain;

import dev.muster.core.agent.domain.AgentCommand;
import dev.muster.core.agent.domain.AgentQuestion;
import dev.muster.core.agent.domain.AgentSetting;
import dev.muster.core.agent.domain.PlanEntry;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.core.turn.domain.ToolCall;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Cuts what an agent reports to a size that can be stored. An id or a value is whole, or left out.
 */
final class ReportBounds {
  static final int TOOL_TEXT = 20_000;
  private static final int DIFF_TEXT = 200_000;
  private static final int LABEL = 500;
  private static final int ITEMS = 100;
  private static final int LONG_LIST = 2000;

  private ReportBounds() {}

  static ToolCall call(ToolCall call, boolean withDetails) {
    ToolCall plain =
        ToolCall.of(call.id(), call.kind(), Excerpts.ends(call.title(), TOOL_TEXT))
            .withPaths(call.paths())
            .withInput(Excerpts.ends(call.input(), TOOL_TEXT));
    if (!withDetails) {
      return plain;
    }
    List<ToolCall.Diff> diffs = first(ITEMS, call.diffs(), ToolCall.Diff::path).toList();
    return plain
        .withDiffs(diffs.stream().map(diff -> diff(diff, DIFF_TEXT / 2 / diffs.size())).toList())
        .withLocations(first(ITEMS, call.locations(), ToolCall.Location::path).toList());
  }

  /** A long file with a small change keeps the lines that differ. */
  private static ToolCall.Diff diff(ToolCall.Diff diff, int limit) {
    String before = diff.before().orElse("");
    String after = diff.after();
    if (before.length() <= limit && after.length() <= limit) {
      return diff;
    }
    int shorter = Math.min(before.length(), after.length());
    int head = 0;
    while (head < shorter && before.charAt(head) == after.charAt(head)) {
      head++;
    }
    head = before.lastIndexOf('\n', head - 1) + 1;
    int tail = 0;
    for (int i = 1;
        i <= shorter - head
            && before.charAt(before.length() - i) == after.charAt(after.length() - i);
        i++) {
      tail = before.charAt(before.length() - i) == '\n' ? i - 1 : tail;
    }
    String old = Excerpts.ends(before.substring(head, before.length() - tail), limit);
    return new ToolCall.Diff(
        diff.path(),
        diff.before().map(whole -> old),
        Excerpts.ends(after.substring(head, after.length() - tail), limit));
  }

  static List<PlanEntry> plan(List<PlanEntry> entries) {
    return entries.stream()
        .limit(ITEMS)
        .map(entry -> new PlanEntry(label(entry.text()), entry.status()))
        .toList();
  }

  static List<AgentCommand> commands(List<AgentCommand> commands) {
    return first(LONG_LIST, commands, AgentCommand::name)
        .map(
            command ->
                new AgentCommand(
                    command.name(), label(command.description()), label(command.hint())))
        .toList();
  }

  static List<AgentSetting> settings(List<AgentSetting> settings) {
    List<AgentSetting> kept =
        first(ITEMS, settings, setting -> setting.id() + setting.current()).toList();
    return kept.stream()
        .map(
            setting ->
                new AgentSetting(
                    setting.id(),
                    label(setting.name()),
                    setting.kind(),
                    setting.current(),
                    choices(setting, Math.min(LONG_LIST, 5 * LONG_LIST / kept.size()))))
        .toList();
  }

  private static List<AgentSetting.Choice> choices(AgentSetting setting, int limit) {
    List<AgentSetting.Choice> kept =
        new ArrayList<>(first(limit, setting.choices(), AgentSetting.Choice::value).toList());
    setting
        .choice(setting.current())
        .filter(current -> !kept.contains(current))
        .ifPresent(kept::add);
    return kept.stream()
        .map(
            choice ->
                new AgentSetting.Choice(
                    choice.value(),
                    label(choice.name()),
                    label(choice.description()),
                    choice.bypassesPolicy()))
        .toList();
  }

  static AgentQuestion question(AgentQuestion question) {
    return new AgentQuestion(
        Excerpts.ends(question.text(), TOOL_TEXT),
        first(ITEMS, question.fields(), AgentQuestion.Field::id).map(ReportBounds::field).toList());
  }

  private static AgentQuestion.Field field(AgentQuestion.Field field) {
    List<AgentQuestion.Option> options =
        first(ITEMS, field.options(), AgentQuestion.Option::value)
            .map(option -> new AgentQuestion.Option(option.value(), label(option.label())))
            .toList();
    return new AgentQuestion.Field(
        field.id(), label(field.label()), field.kind(), options, field.required());
  }

  private static <T> Stream<T> first(int count, List<T> items, Function<T, String> id) {
    return items.stream().filter(item -> id.apply(item).length() <= 2 * LABEL).limit(count);
  }

  private static String label(String text) {
    return Excerpts.ends(text, LABEL);
  }
}
