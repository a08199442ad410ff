package dev.muster.acp;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.core.time.spi.Scheduler;
import dev.muster.core.turn.domain.FailureCause;
import dev.muster.core.turn.internal.domain.UsageLimitText;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * Tells a turn's answer from the errors and notices that agents send as if they were part of it.
 */
final class AnswerText {
  private static final int ERROR_LIMIT = 4_000;

  /** Copilot CLI's last words after a denial. */
  private static final String REFUSAL = "Info: Operation cancelled by user";

  private final AgentProfile profile;
  private final Scheduler clock;
  private final Consumer<AgentEvent> events;
  private final Messages answer = new Messages();
  private final Messages thoughts = new Messages();
  private boolean errorSignalled;
  private String error = "";
  private String notice = "";
  private String lastMessage = "";
  private boolean lastMessageEnded;
  private boolean modelThought;
  private boolean refused;

  AnswerText(AgentProfile profile, Scheduler clock, Consumer<AgentEvent> events) {
    this.clock = clock;
    this.profile = profile;
    this.events = events;
  }

  /** Takes a {@code session_info_update}. After Codex's signal, all text describes the error. */
  void status(JsonNode update) {
    String status = ProtocolJson.text(update.at("/_meta/codex/threadStatus"), "type");
    if (status.equals("systemError")) {
      errorSignalled = true;
    } else if (status.equals("active") && errorSignalled) {
      errorSignalled = false;
      error = "";
    }
  }

  void thought(String messageId, String text) {
    modelThought = true;
    emit(thoughts.next(messageId, text), AgentEvent.Reasoning::new);
  }

  void chunk(String messageId, String text) {
    boolean mayBeTheProgram = messageId.isEmpty();
    if (errorSignalled) {
      error = Excerpts.ends(error + text, ERROR_LIMIT);
    } else if (mayBeTheProgram && (profile.isError(text) || profile.isError(text.strip()))) {
      releaseHeldError();
      error = text;
    } else if (!error.isEmpty() && text.isBlank()) {
      error += error.length() < ERROR_LIMIT ? text : "";
    } else if (text.strip().equals(REFUSAL)) {
      refused = true;
    } else if (mayBeTheProgram && profile.isNotice(text)) {
      notice = text;
      lastMessage = text;
      answer.end();
      thoughts.end();
      emit(thoughts.next("", text), AgentEvent.Reasoning::new);
      thoughts.end();
    } else if (mayBeTheProgram && continuesError(text)) {
      error += text;
    } else {
      releaseHeldError();
      say(messageId, text);
    }
  }

  /** An error that broke into an answer runs to the end of its line. */
  private boolean continuesError(String text) {
    return !error.isEmpty()
        && !isEmpty()
        && error.length() < ERROR_LIMIT
        && !(error + text).strip().contains("\n");
  }

  /** The model was paid for output. If it gave no other, what looked like an error is its own. */
  void outputTokensReported() {
    if (isEmpty() && !modelThought) {
      releaseHeldError();
    }
  }

  /** The agent went on working, so what it last said did not end the turn. */
  void toolUsed() {
    releaseHeldError();
    notice = "";
    lastMessage = "";
  }

  /** Gives the answer back the chunk that only looked like an error. */
  private void releaseHeldError() {
    if (!errorSignalled && !error.isEmpty()) {
      String text = error;
      error = "";
      say("", text);
    }
  }

  /** What looked like a notice was the answer, if there is no other. */
  void finish() {
    if (isEmpty() && !notice.isEmpty()) {
      say("", notice);
    }
    String space = answer.takeSpace();
    if (!space.isEmpty()) {
      events.accept(new AgentEvent.Text(space));
    }
  }

  private void say(String messageId, String text) {
    refused = false;
    // A message begins with its first word, so a blank one hides nothing.
    lastMessageEnded |= answer.startsMessage(messageId) || isNoticeApart(messageId, text);
    if (lastMessageEnded && !text.isBlank()) {
      lastMessageEnded = false;
      lastMessage = "";
    }
    lastMessage = lastMessage.length() < ERROR_LIMIT ? lastMessage + text : lastMessage;
    emit(answer.next(messageId, text), AgentEvent.Text::new);
  }

  /**
   * With no id to part them, a chunk that is a whole notice is a message, unless an answer leads up
   * to it.
   */
  private boolean isNoticeApart(String messageId, String text) {
    return messageId.isEmpty()
        && !text.startsWith(" ")
        && !Character.isLowerCase(text.charAt(0))
        && limitIn(text).isPresent()
        && !(lastMessage.length() < ERROR_LIMIT && UsageLimitText.introduces(lastMessage));
  }

  /** The failure, if the last message is the notice of a usage limit. */
  Optional<AgentEvent.Failed> usageLimit(UnaryOperator<String> explain) {
    return limitIn(lastMessage)
        .map(limit -> new AgentEvent.Failed(explain.apply("said: " + lastMessage), limit));
  }

  private Optional<FailureCause.UsageLimit> limitIn(String message) {
    return UsageLimitText.inMessage(message, clock.now(), clock.zone());
  }

  private void emit(String text, Function<String, AgentEvent> event) {
    events.accept(text.isEmpty() ? new AgentEvent.KeepAlive() : event.apply(text));
  }

  boolean isEmpty() {
    return answer.isEmpty;
  }

  boolean isRefusal() {
    return refused;
  }

  /** The error that the text has ended with so far. */
  Optional<String> error() {
    return error.isBlank()
        ? Optional.of("it did not say which").filter(unknown -> errorSignalled)
        : Optional.of(error.strip());
  }

  /**
   * Starts each message of a stream on a line of its own, since plans and verdicts go by lines. One
   * blank chunk after another is a heartbeat, so those wait for the next word.
   */
  private static final class Messages {
    private static final int SPACE_LIMIT = 64 * 1024;

    private final StringBuilder space = new StringBuilder();
    private boolean afterBlank;
    private String id = "";
    private boolean isEmpty = true;
    private boolean inLine;
    private boolean ended;

    void end() {
      ended = true;
    }

    boolean startsMessage(String messageId) {
      return ended || !(messageId.isEmpty() || messageId.equals(id));
    }

    String next(String messageId, String text) {
      boolean isNew = startsMessage(messageId);
      boolean needsBreak = isNew && inLine && !text.startsWith("\n") && !text.startsWith("\r");
      id = messageId.isEmpty() ? id : messageId;
      isEmpty = false;
      inLine = !text.endsWith("\n");
      ended = false;
      space.append(needsBreak ? "\n" : "");
      boolean waits = afterBlank && text.isBlank() && space.length() + text.length() < SPACE_LIMIT;
      afterBlank = text.isBlank();
      if (waits) {
        space.append(text);
        return "";
      }
      return takeSpace() + text;
    }

    String takeSpace() {
      String held = space.toString();
      space.setLength(0);
      return held;
    }
  }
}
