package dev.muster.langchain4j.chat.internal;

import dev.langchain4j.agent.tool.ToolExecutionRequest;
import dev.langchain4j.data.message.AiMessage;
import dev.langchain4j.data.message.UserMessage;
import dev.muster.core.turn.domain.Message;
import dev.muster.core.turn.domain.Prompt;
import dev.muster.langchain4j.tools.internal.ModelExcerpts;
import dev.muster.langchain4j.tools.internal.ToolResult;
import dev.muster.langchain4j.tools.internal.Toolbox;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * Rebuilds a conversation from the journal, after a restart, a rewind, a fork or a summary.
 *
 * <p>A stored call to a tool that is still on offer becomes a real call again. Any other, such as
 * another agent's, becomes a line of text, since a server may refuse a call to a tool that it does
 * not know.
 */
final class ConversationReplay {
  private static final String FAILED = "failed\n";

  private ConversationReplay() {}

  static void replay(List<Message> history, Toolbox toolbox, Conversation into) {
    for (int i = 0; i < history.size(); i++) {
      Message message = history.get(i);
      Message.Role role = message.role();
      if (role == Message.Role.SUMMARY) {
        into.summary(message.text());
        continue;
      }
      boolean isNotice = role == Message.Role.NOTICE;
      String text = isNotice ? new Prompt.Notice(message.text()).text() : message.text();
      boolean isPrompt =
          role == Message.Role.USER
              || (isNotice
                  && (into.isEmpty() || !history.get(i - 1).turn().equals(message.turn())));
      if (isPrompt) {
        into.begin(message.turn(), UserMessage.from(text.isBlank() ? "[empty]" : text));
      } else if (into.isEmpty()) {
        into.begin(message.turn(), UserMessage.from("[The start of this turn is left out.]"));
      }
      if (role == Message.Role.AGENT) {
        into.answer(AiMessage.from(message.text()));
      } else if (isNotice && !isPrompt) {
        into.tell(text);
      } else if (role == Message.Role.TOOL) {
        // A denied call has two results: the policy's reason, and what the model was told.
        int first = i + 1;
        while (i + 1 < history.size() && history.get(i + 1).role() == Message.Role.TOOL_RESULT) {
          i++;
        }
        call(message, history.subList(first, i + 1), first, toolbox, into);
      }
      if (history.get(i).outcome().isPresent()) {
        into.cutOff("");
      }
    }
  }

  private static void call(
      Message call, List<Message> results, int number, Toolbox toolbox, Conversation into) {
    String[] titleAndInput = call.text().split("\n", 2);
    ToolExecutionRequest request =
        ToolExecutionRequest.builder()
            // Nine letters and digits, which is all that the strictest server takes.
            .id(String.format(Locale.ROOT, "h%08d", number))
            .name(titleAndInput[0].split(" ", 2)[0])
            .arguments(titleAndInput.length == 1 ? "{}" : titleAndInput[1])
            .build();
    Optional<ToolResult> outcome =
        results.stream().reduce((earlier, later) -> later).map(last -> outcome(last.text()));
    if (toolbox.check(request.id(), request).problem().isEmpty()) {
      into.answer(AiMessage.from(request));
      outcome.ifPresent(into::result);
    } else {
      String end = outcome.map(o -> o.succeeded() ? "" : ", which failed").orElse(", cut off");
      into.answer(
          AiMessage.from(
              "[An earlier tool call" + end + ": " + ModelExcerpts.line(call.text(), 300) + "]"));
    }
  }

  private static ToolResult outcome(String stored) {
    return stored.startsWith(FAILED)
        ? ToolResult.failure(stored.substring(FAILED.length()))
        : new ToolResult(true, stored);
  }
}
