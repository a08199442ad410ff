package dev.muster.examples.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.core.permission.spi.PermissionHandler;
import dev.muster.core.turn.domain.ToolCall;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/**
 * Puts permission requests to the user, one at a time. Only "y" or "yes" allows. Thread-safe.
 *
 * <p>A read cannot be cancelled, so it may outlive its question. Its line then answers the question
 * that is on show when it comes, or none.
 */
final class PermissionPrompt implements PermissionHandler {
  private static final int INPUT_LIMIT = 2000;

  private record Question(String member, ToolCall call, CompletableFuture<Boolean> answer) {}

  private final BufferedReader in;
  private final boolean keyboard;
  private final ProgressDisplay display;

  /** The first is on show. */
  private final Deque<Question> questions = new ArrayDeque<>();

  private boolean reading;

  PermissionPrompt(Terminal terminal, ProgressDisplay display) {
    this.in = new BufferedReader(new InputStreamReader(terminal.in(), UTF_8));
    this.keyboard = terminal.keyboard();
    this.display = display;
  }

  @Override
  public synchronized CompletionStage<Boolean> ask(String member, ToolCall call) {
    Question question = new Question(member, call, new CompletableFuture<>());
    questions.addLast(question);
    if (questions.size() == 1) {
      showFirst();
    }
    question.answer().whenComplete((allowed, failure) -> withdraw(question));
    return question.answer();
  }

  private synchronized void withdraw(Question question) {
    boolean onShow = question.equals(questions.peekFirst());
    questions.remove(question);
    if (onShow) {
      display.answered(Optional.of(" (withdrawn: it is too late to answer)"));
      showFirst();
    }
  }

  private void showFirst() {
    Question question = questions.peekFirst();
    if (question == null) {
      return;
    }
    if (!reading) {
      reading = true;
      dropTypeAhead();
      Thread reader = new Thread(() -> take(readLine()), "muster-prompt");
      reader.setDaemon(true);
      reader.start();
    }
    ToolCall call = question.call();
    List<String> details = new ArrayList<>();
    details.add("kind:  " + call.kind().name().toLowerCase(Locale.ROOT));
    call.paths().forEach(path -> details.add("path:  " + TerminalText.escape(path)));
    if (!call.input().isBlank()) {
      details.add("input: " + whole(call.input()));
    }
    display.ask(
        TerminalText.escape(question.member()) + " asks permission for: " + whole(call.title()),
        details,
        "Allow? [y/N] ");
  }

  /** Keeps line breaks in sight and owns up to a cut, since the user is vouching for this text. */
  private static String whole(String text) {
    int extra = text.length() - INPUT_LIMIT;
    return extra <= 0
        ? TerminalText.escape(text)
        : TerminalText.escape(text.substring(0, INPUT_LIMIT))
            + "... ("
            + TerminalText.count(extra, "more character")
            + ")";
  }

  /** What a person typed before seeing a question is no answer to it. */
  private void dropTypeAhead() {
    try {
      while (keyboard && in.ready()) {
        if (in.read() < 0) {
          return;
        }
      }
    } catch (IOException unreadable) {
      // The read that follows fails too, and denies.
    }
  }

  private Optional<String> readLine() {
    try {
      return Optional.ofNullable(in.readLine());
    } catch (IOException unreadable) {
      return Optional.empty();
    }
  }

  private synchronized void take(Optional<String> line) {
    reading = false;
    Question question = questions.pollFirst();
    if (question == null) {
      return;
    }
    boolean allowed = line.filter(text -> text.strip().matches("(?i)y|yes")).isPresent();
    if (line.isEmpty()) {
      display.answered(Optional.of("no (end of input)"));
    } else {
      display.answered(keyboard ? Optional.empty() : Optional.of(allowed ? "yes" : "no"));
    }
    showFirst();
    question.answer().complete(allowed);
  }
}
