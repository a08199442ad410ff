package dev.muster.langchain4j.chat.internal;

import static java.util.Objects.requireNonNullElse;

import dev.langchain4j.agent.tool.ToolExecutionRequest;
import dev.langchain4j.data.message.AiMessage;
import dev.langchain4j.data.message.ChatMessage;
import dev.langchain4j.data.message.Content;
import dev.langchain4j.data.message.SystemMessage;
import dev.langchain4j.data.message.TextContent;
import dev.langchain4j.data.message.ToolExecutionResultMessage;
import dev.langchain4j.data.message.UserMessage;
import dev.muster.langchain4j.tools.internal.ModelExcerpts;
import dev.muster.langchain4j.tools.internal.ToolResult;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/**
 * The messages that the model is sent, kept in the shape that strict servers demand: the user
 * speaks first, the two sides alternate, no message is empty and every tool call has its result.
 */
final class Conversation {
  private static final String CUT_OFF = "[This turn was cut off here.]";
  private static final String LEFT_OUT = "[This output was left out to save room.]";
  private static final String STEPS_LEFT_OUT = "[Earlier tool calls are left out to save room.]";
  private static final int SHORTEST_OUTPUT = 500;
  private static final int IMAGE_SIZE = 5_000;

  private final String instructions;
  private final Deque<Exchange> exchanges = new ArrayDeque<>();
  private final Deque<ToolExecutionRequest> unanswered = new ArrayDeque<>();
  private long limit;
  private String summary = "";
  private boolean turnsLeftOut;

  private record Exchange(String turn, List<ChatMessage> messages) {}

  Conversation(String instructions, int limit) {
    this.instructions = instructions;
    this.limit = limit;
  }

  /** Stands for all that came before the first turn, and is never left out. */
  void summary(String text) {
    summary = text;
  }

  /** Begins a turn, in place of an earlier attempt at the same one. */
  void begin(String turn, UserMessage prompt) {
    if (!exchanges.isEmpty() && exchanges.getLast().turn().equals(turn)) {
      exchanges.removeLast();
    } else {
      finish();
    }
    unanswered.clear();
    exchanges.add(new Exchange(turn, new ArrayList<>(List.of(prompt))));
  }

  boolean isEmpty() {
    return exchanges.isEmpty();
  }

  /** Adds what the model said, to what it said last if nothing came between. */
  void answer(AiMessage message) {
    if (text(message).isBlank() && !message.hasToolExecutionRequests()) {
      return;
    }
    closeCalls();
    List<ChatMessage> turn = exchanges.getLast().messages();
    AiMessage whole = message;
    if (turn.get(turn.size() - 1) instanceof AiMessage earlier) {
      turn.remove(turn.size() - 1);
      whole = message.withText((text(earlier) + "\n\n" + text(message)).strip());
    }
    turn.add(whole);
    unanswered.addAll(message.toolExecutionRequests());
  }

  /** Adds words from the user's side in the middle of a turn. */
  void tell(String words) {
    closeCalls();
    List<ChatMessage> turn = exchanges.getLast().messages();
    ChatMessage last = turn.get(turn.size() - 1);
    if (last instanceof UserMessage earlier) {
      List<Content> contents = new ArrayList<>(earlier.contents());
      contents.add(TextContent.from(words));
      turn.set(
          turn.size() - 1,
          earlier.hasSingleText()
              ? UserMessage.from(earlier.singleText() + "\n\n" + words)
              : UserMessage.from(contents));
      return;
    }
    if (last instanceof ToolExecutionResultMessage) {
      turn.add(AiMessage.from("[Paused to read a message.]"));
    }
    turn.add(UserMessage.from(words));
  }

  /** Answers the oldest tool call that has no result. */
  void result(ToolResult outcome) {
    ToolExecutionRequest call = unanswered.remove();
    String text = outcome.text().isBlank() ? "[no output]" : outcome.text();
    exchanges
        .getLast()
        .messages()
        .add(
            ToolExecutionResultMessage.builder()
                .id(call.id())
                .toolName(call.name())
                // Not every protocol has a flag for errors.
                .text(outcome.succeeded() ? text : "Error: " + text)
                .isError(!outcome.succeeded())
                .build());
  }

  /** Ends a turn that did not complete, after the text that it had got to. */
  void cutOff(String partial) {
    answer(AiMessage.from((partial + "\n\n" + CUT_OFF).strip()));
  }

  /** What to send now. */
  List<ChatMessage> messages() {
    if (size() > limit) {
      shrink();
    }
    List<ChatMessage> all = new ArrayList<>();
    exchanges.forEach(exchange -> all.addAll(exchange.messages()));
    String before =
        (summary.isBlank() ? "" : "[A summary of the earlier conversation]\n" + summary + "\n\n")
            + (turnsLeftOut ? "[Earlier turns are left out.]\n\n" : "");
    if (!before.isEmpty()) {
      all.set(0, after(before, (UserMessage) all.get(0)));
    }
    if (!instructions.isBlank()) {
      all.add(0, SystemMessage.from(instructions));
    }
    return all;
  }

  /**
   * For a conversation that the model could not take: lowers the limit for good, and leaves out
   * about half. The current prompt is never cut. False if there was nothing to leave out.
   */
  boolean shorten() {
    long before = size();
    limit = Math.min(limit, before * 2 / 3);
    shrink();
    List<ChatMessage> turn = exchanges.getLast().messages();
    for (int i = seen(turn); i < turn.size() && size() > limit; i++) {
      ToolExecutionResultMessage result = (ToolExecutionResultMessage) turn.get(i);
      String half =
          ModelExcerpts.ends(result.text(), Math.max(SHORTEST_OUTPUT, result.text().length() / 2));
      turn.set(
          i,
          ToolExecutionResultMessage.builder()
              .id(result.id())
              .toolName(result.toolName())
              .text(half)
              .isError(result.isError())
              .build());
    }
    // What is left is the model's own calls, which hold all that it has written.
    for (int next = 2; next < turn.size() && size() > limit; next++) {
      if (turn.get(next) instanceof AiMessage answer) {
        turn.set(next, answer.withText((STEPS_LEFT_OUT + "\n\n" + text(answer)).strip()));
        turn.subList(1, next).clear();
        next = 1;
      }
    }
    return size() < before;
  }

  /** How many of a turn's messages the model has seen: all but the results at the very end. */
  private static int seen(List<ChatMessage> turn) {
    int seen = turn.size();
    while (turn.get(seen - 1) instanceof ToolExecutionResultMessage) {
      seen--;
    }
    return seen;
  }

  private void finish() {
    if (!exchanges.isEmpty()) {
      closeCalls();
      List<ChatMessage> turn = exchanges.getLast().messages();
      if (!(turn.get(turn.size() - 1) instanceof AiMessage)) {
        turn.add(AiMessage.from("[This turn ended with no more said.]"));
      }
    }
  }

  private void closeCalls() {
    while (!unanswered.isEmpty()) {
      result(ToolResult.failure("the turn ended before this call had a result"));
    }
  }

  /** Frees a quarter, so that a server's cache of the prompt is not spoilt by every request. */
  private void shrink() {
    long excess = size() - limit * 3L / 4;
    for (Exchange exchange : exchanges) {
      List<ChatMessage> turn = exchange.messages();
      int seen = seen(turn);
      for (int i = 0; i < seen && excess > 0; i++) {
        if (turn.get(i) instanceof ToolExecutionResultMessage result
            && result.text().length() > LEFT_OUT.length()) {
          excess -= result.text().length() - LEFT_OUT.length();
          turn.set(i, ToolExecutionResultMessage.from(result.id(), result.toolName(), LEFT_OUT));
        }
      }
    }
    while (excess > 0 && exchanges.size() > 1) {
      excess -= size(exchanges.removeFirst());
      turnsLeftOut = true;
    }
  }

  private static UserMessage after(String before, UserMessage prompt) {
    if (prompt.hasSingleText()) {
      return UserMessage.from(before + prompt.singleText());
    }
    List<Content> contents = new ArrayList<>(prompt.contents());
    contents.add(0, TextContent.from(before));
    return UserMessage.from(contents);
  }

  private long size() {
    return instructions.length()
        + summary.length()
        + exchanges.stream().mapToLong(Conversation::size).sum();
  }

  private static long size(Exchange exchange) {
    return exchange.messages().stream().mapToLong(Conversation::size).sum();
  }

  private static long size(ChatMessage message) {
    if (message instanceof UserMessage prompt) {
      return prompt.contents().stream()
          .mapToLong(part -> part instanceof TextContent text ? text.text().length() : IMAGE_SIZE)
          .sum();
    }
    if (message instanceof AiMessage answer) {
      return text(answer).length()
          + requireNonNullElse(answer.thinking(), "").length()
          + answer.toolExecutionRequests().stream().mapToLong(c -> c.arguments().length()).sum();
    }
    return ((ToolExecutionResultMessage) message).text().length();
  }

  private static String text(AiMessage message) {
    return requireNonNullElse(message.text(), "");
  }
}
