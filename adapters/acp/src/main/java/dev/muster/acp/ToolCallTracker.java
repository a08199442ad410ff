package dev.muster.acp;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.json.internal.Json;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.ToolKind;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What is known of a turn's tool calls. Each message about one holds only what changed. */
final class ToolCallTracker {
  /** With the note of what was left out, an excerpt stays within 16 KB characters. */
  private static final int TEXT_LIMIT = 16 * 1024 - 64;

  private static final int TITLE_LIMIT = 1_000;
  private static final int REMEMBERED = 1_000;

  private final Consumer<AgentEvent> events;
  private final UnaryOperator<String> mask;
  private final Map<String, Call> calls = new LinkedHashMap<>();

  /** Each message is masked already; {@code mask} is for output that is joined from several. */
  ToolCallTracker(Consumer<AgentEvent> events, UnaryOperator<String> mask) {
    this.mask = mask;
    this.events = events;
  }

  /** Reports a {@code tool_call} or a {@code tool_call_update}. */
  void update(JsonNode update) {
    String id = ProtocolJson.text(update, "toolCallId");
    String status = ProtocolJson.text(update, "status");
    boolean ends = status.equals("completed") || status.equals("failed");
    boolean announces = ProtocolJson.text(update, "sessionUpdate").equals("tool_call");
    if (id.isEmpty() || (!announces && call(id).ended)) {
      events.accept(new AgentEvent.KeepAlive());
      return;
    }
    Call call = unended(id);
    String printed = call.print(update);
    call.merge(update, ends);
    call.announced |= announces || call.asked;
    boolean advanced = call.advance(update);
    // To a session a new title is no progress, so work that comes with one is reported too.
    boolean sameInput = call.reported != null && call.reported.input().equals(call.input);
    boolean isNews = report(call);
    if (advanced && !ends) {
      printed += call.running ? call.live.snapshot(Call.contentText(update)) : "";
      if (!printed.isEmpty()) {
        events.accept(
            new AgentEvent.ToolOutput(id, Excerpts.ends(mask.apply(printed), TEXT_LIMIT)));
      }
    }
    if (ends) {
      calls.put(id, Call.ended(id));
      String output = Excerpts.ends(mask.apply(call.output), TEXT_LIMIT + 64);
      events.accept(new AgentEvent.ToolEnded(id, status.equals("completed"), output));
    } else if (advanced && sameInput) {
      events.accept(new AgentEvent.Progress());
    } else if (!isNews) {
      events.accept(new AgentEvent.KeepAlive());
    }
  }

  /** The call that a permission request is about, with all that was said of it before. */
  ToolCall describe(JsonNode toolCall, String idIfNone) {
    String id = ProtocolJson.text(toolCall, "toolCallId");
    Call call = unended(id.isEmpty() ? idIfNone : id);
    call.merge(toolCall, false);
    call.asked = true;
    return call.value();
  }

  /** Gemini CLI says nothing of a call between its permission and its end, yet it is running. */
  void allowed(String id) {
    Call call = calls.get(id);
    if (call != null && call.reported == null) {
      report(call);
    }
  }

  /** An agent need not report the end of a call that it may not make. */
  void denied(String id) {
    Call call = calls.get(id);
    if (call != null) {
      call.denied = true;
    }
  }

  /** Whether the agent has told of this call, and has yet to tell of its end. */
  boolean isOpen(String id) {
    Call call = calls.get(id);
    return call != null && call.announced && !call.ended && !call.denied;
  }

  boolean anyOpen() {
    return calls.keySet().stream().anyMatch(this::isOpen);
  }

  boolean isEmpty() {
    return calls.isEmpty();
  }

  private boolean report(Call call) {
    ToolCall value = call.value();
    if (value.equals(call.reported)) {
      return false;
    }
    call.reported = value;
    events.accept(new AgentEvent.ToolStarted(value));
    return true;
  }

  /** Some models give every call the same id, so one that has ended may begin again. */
  private Call unended(String id) {
    if (call(id).ended) {
      calls.remove(id);
    }
    return call(id);
  }

  private Call call(String id) {
    if (!calls.containsKey(id) && calls.size() >= REMEMBERED) {
      String oldest = calls.keySet().iterator().next();
      calls.remove(
          calls.values().stream().filter(c -> c.ended).map(c -> c.id).findFirst().orElse(oldest));
    }
    return calls.computeIfAbsent(id, Call::new);
  }

  private static final class Call {
    private final String id;

    /** Only grows: a policy must see every path that the call was ever said to touch. */
    private final Set<String> paths = new LinkedHashSet<>();

    private final RecentReports results = new RecentReports();

    private final LiveOutput live = new LiveOutput(TEXT_LIMIT);

    private List<ToolCall.Diff> diffs = List.of();
    private List<ToolCall.Location> locations = List.of();
    private String wholeOutput = "";
    private boolean sendsDeltas;
    private String kind = "other";
    private String title = "";
    private String input = "";
    private String output = "";
    private @Nullable ToolCall reported;
    private boolean asked;
    private boolean announced;
    private boolean running;
    private boolean denied;
    private boolean ended;

    Call(String id) {
      this.id = id;
    }

    /** All that is kept of a call that is over, since its diffs may be whole files. */
    static Call ended(String id) {
      Call call = new Call(id);
      call.ended = true;
      return call;
    }

    /** Takes a piece of a command's output, and gives the lines that it completes. */
    String print(JsonNode update) {
      String delta = terminal(update, "terminal_output_delta");
      String other = terminal(update, "terminal_output");
      sendsDeltas |= !delta.isEmpty();
      // After deltas, Claude Code gives the whole output again under the older name for a piece.
      if (sendsDeltas && !other.isEmpty()) {
        wholeOutput = bounded(other, "");
        return "";
      }
      return live.piece(delta + other + terminal(update, "mcp_output_delta"));
    }

    private static String terminal(JsonNode update, String key) {
      return ProtocolJson.text(update.path("_meta").path(key), "data");
    }

    void merge(JsonNode fields, boolean isLast) {
      // opencode calls an edit outside its folder "other" when it asks; it is still an edit.
      String newKind = ProtocolJson.text(fields, "kind");
      kind = newKind.isEmpty() || newKind.equals("other") ? kind : newKind;
      title = firstOf(ProtocolJson.text(fields, "title"), title, ProtocolJson.text(fields, "name"));
      title = Excerpts.line(title, TITLE_LIMIT);
      paths.addAll(ToolPaths.of(fields, kind.equals("move")));
      diffs = unlessEmpty(content(fields, "diff").map(Call::diff), diffs);
      locations = unlessEmpty(locations(fields), locations);
      // Without the diff, two edits of one file would look like the same call.
      String shown =
          input.isEmpty()
              ? content(fields, "diff").map(ProtocolJson::show).collect(joining("\n"))
              : "";
      input = bounded(ProtocolJson.show(fields.path("rawInput")), bounded(shown, input));
      String text = contentText(fields);
      output = bounded(text, output);
      if (text.isEmpty() && isLast) {
        String raw = ProtocolJson.show(fields.path("rawOutput"));
        output = firstOf(wholeOutput, live.pieces(), bounded(raw, output));
      }
    }

    /** Whether an update shows work: the call's start, or output that is new. */
    boolean advance(JsonNode update) {
      boolean starts = !running && ProtocolJson.text(update, "status").equals("in_progress");
      running |= starts;
      String result =
          ProtocolJson.show(update.path("content")) + ProtocolJson.show(update.path("rawOutput"));
      boolean changed = !result.isEmpty() && results.isNew(result);
      boolean printed =
          Stream.of("terminal_output", "terminal_output_delta", "mcp_output_delta")
              .anyMatch(key -> !terminal(update, key).isEmpty());
      return starts || changed || printed;
    }

    ToolCall value() {
      return ToolCall.of(id, toolKind(), Excerpts.line(firstOf(title, kind), TITLE_LIMIT))
          .withPaths(List.copyOf(paths))
          .withInput(input)
          .withDiffs(diffs)
          .withLocations(locations);
    }

    private ToolKind toolKind() {
      return switch (kind) {
        case "read", "search" -> ToolKind.READ;
        case "edit", "delete", "move" -> ToolKind.EDIT;
        case "execute" -> ToolKind.EXECUTE;
        case "fetch" -> ToolKind.FETCH;
        case "think" -> ToolKind.THINK;
        default -> ToolKind.OTHER;
      };
    }

    private static ToolCall.Diff diff(JsonNode diff) {
      return new ToolCall.Diff(
          ToolPaths.plain(ProtocolJson.text(diff, "path")),
          Optional.ofNullable(diff.path("oldText").textValue()),
          ProtocolJson.text(diff, "newText"));
    }

    /** The protocol counts lines from 1, yet allows a 0. A path with no line is only a path. */
    private static Stream<ToolCall.Location> locations(JsonNode fields) {
      return Json.elements(fields.path("locations"))
          .filter(place -> place.path("line").isInt() && place.path("path").isTextual())
          .map(
              place ->
                  new ToolCall.Location(
                      ToolPaths.plain(place.path("path").asText()),
                      Math.max(1, place.path("line").asInt())));
    }

    private static <T> List<T> unlessEmpty(Stream<T> items, List<T> known) {
      List<T> given = items.limit(StatusUpdates.MAX_ITEMS).toList();
      return given.isEmpty() ? known : given;
    }

    private static String contentText(JsonNode fields) {
      return content(fields, "content")
          .map(item -> ContentBlocks.text(item.path("content")))
          .collect(joining("\n"));
    }

    private static Stream<JsonNode> content(JsonNode fields, String type) {
      return Json.elements(fields.path("content"))
          .filter(i -> ProtocolJson.text(i, "type").equals(type));
    }

    private static String bounded(String text, String ifEmpty) {
      return text.isEmpty() ? ifEmpty : Excerpts.ends(text, TEXT_LIMIT);
    }

    private static String firstOf(String... texts) {
      return Stream.of(texts).filter(text -> !text.isEmpty()).findFirst().orElse("");
    }
  }
}
