package dev.muster.examples.interop;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.agent.domain.StopReason;
import dev.muster.core.agent.spi.AgentSession;
import dev.muster.core.permission.domain.PermissionPolicy;
import dev.muster.core.turn.domain.Prompt;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.Usage;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** One turn on the {@code Agent} port, for a test to step through. */
final class PortTurn {
  private final AgentSession session;
  private final String id;
  private final BlockingQueue<AgentEvent> arrived = new LinkedBlockingQueue<>();
  private final List<AgentEvent> seen = new ArrayList<>();

  PortTurn(AgentSession session, Prompt prompt) {
    this(session, UUID.randomUUID().toString(), prompt);
  }

  private PortTurn(AgentSession session, String id, Prompt prompt) {
    this.session = session;
    this.id = id;
    session.prompt(id, prompt, arrived::add);
  }

  /** Waits for the next event of a kind, which must come before the turn is over. */
  <T extends AgentEvent> T await(Class<T> kind) throws InterruptedException {
    while (true) {
      AgentEvent event = arrived.poll(90, TimeUnit.SECONDS);
      assertThat(event).as("an event after %s", seen).isNotNull();
      seen.add(event);
      if (kind.isInstance(event)) {
        return kind.cast(event);
      }
      assertThat(event)
          .as("the last of %s", seen)
          .isNotInstanceOfAny(AgentEvent.Ended.class, AgentEvent.Failed.class);
    }
  }

  /** Answers the next permission request, and returns the call that it was about. */
  ToolCall answer(boolean allow) throws InterruptedException {
    AgentEvent.PermissionRequested request = await(AgentEvent.PermissionRequested.class);
    session.answer(id, request.requestId(), allow ? Optional.empty() : Optional.of("no"));
    return request.call();
  }

  StopReason end() throws InterruptedException {
    return await(AgentEvent.Ended.class).reason();
  }

  /** Answers each request as the policy does, up to the turn's end. Returns those it denied. */
  List<ToolCall> decideBy(PermissionPolicy policy) throws InterruptedException {
    List<ToolCall> denied = new ArrayList<>();
    for (AgentEvent event = await(AgentEvent.class);
        !(event instanceof AgentEvent.Ended);
        event = await(AgentEvent.class)) {
      assertThat(event).isNotInstanceOf(AgentEvent.Failed.class);
      if (event instanceof AgentEvent.PermissionRequested request) {
        Optional<String> denial = policy.denial(request.call(), List.of());
        denial.ifPresent(why -> denied.add(request.call()));
        session.answer(id, request.requestId(), denial);
      }
    }
    return denied;
  }

  CompletionStage<Boolean> steer(Prompt message) {
    return session.steer(id, message);
  }

  /** Starts the same turn again, as the engine does after it cancelled one to tell it a notice. */
  PortTurn goOn(Prompt message) {
    return new PortTurn(session, id, message);
  }

  StopReason cancel() throws InterruptedException {
    session.cancel(id);
    return end();
  }

  <T extends AgentEvent> List<T> seen(Class<T> kind) {
    return seen.stream().filter(kind::isInstance).map(kind::cast).toList();
  }

  String text() {
    return seen(AgentEvent.Text.class).stream().map(AgentEvent.Text::text).collect(joining());
  }

  Usage usage() {
    return seen(AgentEvent.Used.class).stream()
        .map(AgentEvent.Used::usage)
        .reduce(Usage.of(0, 0), Usage::plus);
  }
}
