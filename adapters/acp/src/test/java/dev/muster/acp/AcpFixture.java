package dev.muster.acp;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.muster.core.MusterException;
import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.agent.domain.StopReason;
import dev.muster.core.agent.spi.AgentContext;
import dev.muster.core.agent.spi.AgentException;
import dev.muster.core.agent.spi.AgentSession;
import dev.muster.core.process.internal.ProcessTree;
import dev.muster.core.turn.domain.FailureCause;
import dev.muster.core.turn.domain.Prompt;
import dev.muster.fakes.VirtualScheduler;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** Runs sessions against a scripted child process, and checks that each leaves nothing behind. */
abstract class AcpFixture {
  static final AgentEvent FINISHED = new AgentEvent.Ended(StopReason.FINISHED);
  static final AgentEvent CANCELLED = new AgentEvent.Ended(StopReason.CANCELLED);

  @TempDir Path folder;
  final VirtualScheduler scheduler = new VirtualScheduler();
  final ExecutorService executor = Executors.newCachedThreadPool();
  final BlockingQueue<String> received = new LinkedBlockingQueue<>();
  private final List<String> sent = new CopyOnWriteArrayList<>();
  private final List<AgentSession> sessions = new ArrayList<>();

  @AfterEach
  void nothingIsLeft() throws Exception {
    for (AgentSession session : sessions) {
      await(session.close());
    }
    executor.shutdown();
    assertThat(ProcessHandle.current().descendants().filter(ProcessTree::isRunning)).isEmpty();
    assertThat(Thread.getAllStackTraces().keySet())
        .noneMatch(thread -> thread.getName().startsWith("muster-acp"));
  }

  AcpAgent.Builder agent(AcpScript... scripts) {
    return AcpAgent.builder(AcpScript.command(folder, scripts))
        .wireTap((way, line) -> (way == AcpAgent.Direction.SENT ? sent : received).add(line));
  }

  AgentContext.Builder context() {
    return AgentContext.builder("member", folder, scheduler, executor);
  }

  AgentSession begin(AcpAgent.Builder agent, AgentContext.Builder context) {
    AgentSession session = agent.build().open(context.build());
    sessions.add(session);
    return session;
  }

  AgentSession open(AcpAgent.Builder agent, AgentContext.Builder context) throws Exception {
    AgentSession session = begin(agent, context);
    await(session.ready());
    return session;
  }

  AgentSession open(AcpScript script) throws Exception {
    return open(agent(script), context());
  }

  /** All the events of one turn of a new session. */
  List<AgentEvent> play(AcpScript script) throws Exception {
    return prompt(open(script), "go").rest();
  }

  static ReceivedEvents prompt(AgentSession session, String text) {
    ReceivedEvents events = new ReceivedEvents();
    session.prompt("t", Prompt.of(text), events);
    return events;
  }

  static <T> T await(CompletionStage<T> stage) throws Exception {
    return stage.toCompletableFuture().get(60, TimeUnit.SECONDS);
  }

  static String whyNotOpened(AgentSession session) throws Exception {
    Throwable failure = await(session.ready().handle((ready, e) -> e));
    assertThat(failure).as("the failure to open").hasCauseInstanceOf(MusterException.class);
    return failure.getCause().getMessage();
  }

  static FailureCause causeOfNotOpening(AgentSession session) throws Exception {
    Throwable failure = await(session.ready().handle((ready, e) -> e));
    assertThat(failure).as("the failure to open").hasCauseInstanceOf(AgentException.class);
    return ((AgentException) failure.getCause()).failureCause();
  }

  static String answer(List<AgentEvent> events) {
    return events.stream()
        .filter(AgentEvent.Text.class::isInstance)
        .map(event -> ((AgentEvent.Text) event).text())
        .collect(Collectors.joining());
  }

  static String failure(List<AgentEvent> events) {
    AgentEvent last = events.get(events.size() - 1);
    assertThat(last).isInstanceOf(AgentEvent.Failed.class);
    return ((AgentEvent.Failed) last).reason();
  }

  void awaitReceived(String text) throws InterruptedException {
    String line;
    do {
      line = received.poll(60, TimeUnit.SECONDS);
      assertThat(line).as("a line with " + text).isNotNull();
    } while (!line.contains(text));
  }

  /** The parameters of each message that we sent with this method. */
  List<JsonNode> sent(String method) {
    return sent()
        .filter(m -> ProtocolJson.text(m, "method").equals(method))
        .map(m -> m.path("params"))
        .toList();
  }

  private Stream<JsonNode> sent() {
    return sent.stream().map(AcpFixture::parse);
  }

  /** Our answers to the agent's requests. */
  List<JsonNode> answers() {
    return sent().filter(message -> !message.has("method")).toList();
  }

  List<String> promptTexts() {
    return sent("session/prompt").stream().map(p -> p.at("/prompt/0/text").asText()).toList();
  }

  static JsonNode json(String singleQuoted) {
    return parse(AcpScript.quoted(singleQuoted));
  }

  private static JsonNode parse(String text) {
    try {
      return new ObjectMapper().readTree(text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static AgentEvent text(String text) {
    return new AgentEvent.Text(text);
  }
}
