package dev.muster.fakes;

import static java.util.stream.Collectors.joining;

import dev.muster.core.agent.domain.AgentEvent;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** Takes one turn's events, and notes where their delivery breaks the port's rules. */
final class TurnRecorder implements Consumer<AgentEvent> {
  private final List<AgentEvent> events = new CopyOnWriteArrayList<>();
  private final List<String> breaches = new CopyOnWriteArrayList<>();
  private final AtomicInteger callers = new AtomicInteger();
  private final CompletableFuture<AgentEvent.PermissionRequested> request =
      new CompletableFuture<>();
  private final CompletableFuture<AgentEvent.QuestionAsked> question = new CompletableFuture<>();
  private final CompletableFuture<AgentEvent> last = new CompletableFuture<>();

  @Override
  public void accept(AgentEvent event) {
    if (callers.incrementAndGet() > 1) {
      breaches.add(event + " was sent while another event was being taken");
    }
    if (last.isDone()) {
      breaches.add(event + " came after the turn's last event");
    }
    events.add(event);
    callers.decrementAndGet();
    if (event instanceof AgentEvent.PermissionRequested asked) {
      request.complete(asked);
    } else if (event instanceof AgentEvent.QuestionAsked asked) {
      question.complete(asked);
    } else if (event instanceof AgentEvent.Ended || event instanceof AgentEvent.Failed) {
      last.complete(event);
    }
  }

  CompletableFuture<AgentEvent> last() {
    return last;
  }

  CompletableFuture<AgentEvent.PermissionRequested> firstRequest() {
    return request;
  }

  CompletableFuture<AgentEvent.QuestionAsked> firstQuestion() {
    return question;
  }

  String text() {
    return events.stream()
        .map(event -> event instanceof AgentEvent.Text text ? text.text() : "")
        .collect(joining());
  }

  List<String> breaches() {
    return last.isDone() ? List.copyOf(breaches) : List.of("a turn got no last event: " + events);
  }
}
