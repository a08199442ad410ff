package dev.muster.fakes;

import static java.util.Objects.requireNonNull;

import dev.muster.core.MusterException;
import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.agent.spi.Agent;
import dev.muster.core.agent.spi.AgentContext;
import dev.muster.core.agent.spi.AgentException;
import dev.muster.core.agent.spi.AgentSession;
import dev.muster.core.turn.domain.FailureCause;
import dev.muster.core.turn.domain.Prompt;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * An agent that plays {@link Script}s, and remembers what it was asked.
 *
 * <p>It has no thread: steps run on the context's scheduler and file work on its executor, so it
 * behaves alike under virtual and real time. It is thread-safe. A prompt that is sent too early,
 * against {@link AgentSession}'s contract, throws {@link IllegalStateException}.
 *
 * <p>{@link #openingAfter} and the other methods that give an agent each return a new agent that
 * has seen nothing yet, so observe the one that the last of them returned.
 */
public final class ScriptedAgent implements Agent {
  private final Function<Request, Script> scripts;

  // Each is set at most once, before the agent is handed out.
  private Duration openingTime = Duration.ZERO;
  private Optional<String> openingFailure = Optional.empty();
  private boolean outlivesHost;
  private List<AgentEvent.Status> offered = List.of();
  private Optional<String> signInMethod = Optional.empty();
  private boolean steerable;

  private boolean signedIn;
  private final Queue<Prompt> steered = new ConcurrentLinkedQueue<>();
  private final List<Request> requests = new ArrayList<>();
  private final List<AgentContext> opened = new ArrayList<>();
  private final Queue<String> cancelled = new ConcurrentLinkedQueue<>();
  private final Map<String, Integer> promptsByName = new HashMap<>();
  private final Map<String, ScriptedSession> sessionsById = new HashMap<>();

  private ScriptedAgent(Function<Request, Script> scripts) {
    this.scripts = scripts;
  }

  private ScriptedAgent copy(Consumer<ScriptedAgent> change) {
    ScriptedAgent copy = new ScriptedAgent(scripts);
    copy.openingTime = openingTime;
    copy.openingFailure = openingFailure;
    copy.outlivesHost = outlivesHost;
    copy.offered = offered;
    copy.signInMethod = signInMethod;
    copy.steerable = steerable;
    change.accept(copy);
    return copy;
  }

  /**
   * An agent that plays the n-th script for the n-th prompt to each session name, counted across
   * reopenings. Past the last script, a turn fails.
   */
  public static ScriptedAgent of(Script... turns) {
    List<Script> all = List.of(turns);
    return answering(
        request ->
            request.number() <= all.size()
                ? all.get(request.number() - 1)
                : Script.empty()
                    .fail(
                        "the script ran out: "
                            + request.name()
                            + " got prompt "
                            + request.number()
                            + " and has a script for "
                            + all.size()));
  }

  /**
   * An agent that asks a function for each turn's script. The function is called as the prompt
   * arrives and must not block. If it throws, the turn fails.
   */
  public static ScriptedAgent answering(Function<Request, Script> scripts) {
    return new ScriptedAgent(requireNonNull(scripts, "scripts"));
  }

  /** An agent like this one whose sessions take this long to open, or to fail to. */
  public ScriptedAgent openingAfter(Duration delay) {
    if (delay.isNegative()) {
      throw new IllegalArgumentException("opening cannot take " + delay);
    }
    return copy(agent -> agent.openingTime = delay);
  }

  /** An agent like this one whose sessions never open. */
  public ScriptedAgent failingToOpen(String reason) {
    return copy(agent -> agent.openingFailure = Optional.of(reason));
  }

  /**
   * An agent like this one whose sessions can be resumed by id, and their latest turn reattached
   * to, on any scheduler. Resuming cuts the earlier host off, and the script waits where it was:
   * the new host gets the rest of a pause, an unanswered permission request again, or a finished
   * turn's last event again. Closing a session still ends its turn, so to act out a crash, abandon
   * the host's scheduler.
   */
  public ScriptedAgent outlivingItsHost() {
    return copy(agent -> agent.outlivesHost = true);
  }

  /**
   * An agent like this one whose every session reports this as it opens, such as its commands and
   * its settings. The settings can then be changed to any of their choices.
   */
  public ScriptedAgent offering(AgentEvent.Status... status) {
    return copy(agent -> agent.offered = List.of(status));
  }

  /** An agent like this one whose sessions do not open until one has signed in by this method. */
  public ScriptedAgent needingSignIn(String method) {
    return copy(agent -> agent.signInMethod = Optional.of(method));
  }

  /**
   * An agent like this one that takes messages in mid-turn, and plays on. Any other is cancelled
   * for one, and the prompt to go on is its next request.
   */
  public ScriptedAgent steerable() {
    return copy(agent -> agent.steerable = true);
  }

  @Override
  public synchronized AgentSession open(AgentContext context) {
    opened.add(context);
    Optional<String> resumed = context.resumeId().filter(this::canResume);
    String id = resumed.orElse("scripted-" + opened.size());
    Playback inherited =
        resumed.map(sessionsById::get).map(ScriptedSession::runOffScheduler).orElse(null);
    ScriptedSession session =
        new ScriptedSession(
            this, context, new AgentSession.Ready(id, resumed.isPresent()), inherited);
    sessionsById.put(id, session);
    session.open(openingTime, failureToOpen(context), offered);
    return session;
  }

  private Optional<MusterException> failureToOpen(AgentContext context) {
    signedIn |= context.signIn().equals(signInMethod);
    if (signedIn || signInMethod.isEmpty()) {
      return openingFailure.map(MusterException::new);
    }
    String method = signInMethod.get();
    return Optional.of(
        new AgentException(
            "the scripted agent needs its user to sign in by '" + method + "'",
            new FailureCause.SignInNeeded(
                List.of(new FailureCause.SignInNeeded.Method(method, method, "")))));
  }

  @Override
  public boolean outlivesHost() {
    return outlivesHost;
  }

  private boolean canResume(String id) {
    ScriptedSession earlier = sessionsById.get(id);
    return outlivesHost && earlier != null && !earlier.died();
  }

  /** Every prompt so far, oldest first. */
  public synchronized List<Request> requests() {
    return List.copyOf(requests);
  }

  /** The context of every call to {@link #open} so far, oldest first. */
  public synchronized List<AgentContext> opened() {
    return List.copyOf(opened);
  }

  /** The turn id of every call to {@link AgentSession#cancel} so far, heeded or not. */
  public List<String> cancelled() {
    return List.copyOf(cancelled);
  }

  /** Every message that a {@link #steerable} agent took in mid-turn, oldest first. */
  public List<Prompt> steered() {
    return List.copyOf(steered);
  }

  /** How many sessions have been neither closed nor taken over by a later host. */
  public synchronized int openSessions() {
    return (int) sessionsById.values().stream().filter(ScriptedSession::isOpen).count();
  }

  @Override
  public String toString() {
    return "scripted agent";
  }

  Script scriptFor(AgentContext context, String turn, Prompt prompt, Map<String, String> settings) {
    Request request;
    synchronized (this) {
      int number = promptsByName.merge(context.name(), 1, Integer::sum);
      request = new Request(number, turn, prompt, context, settings);
      requests.add(request);
    }
    try {
      return requireNonNull(scripts.apply(request), "the function returned no script");
    } catch (RuntimeException e) {
      return Script.empty().fail("no script for " + request + ": " + e);
    }
  }

  boolean isSteerable() {
    return steerable;
  }

  void noteSteered(Prompt message) {
    steered.add(message);
  }

  void noteCancel(String turn) {
    cancelled.add(turn);
  }

  /** A prompt as the agent got it. Immutable. */
  public static final class Request {
    private final int number;
    private final String turn;
    private final Prompt prompt;
    private final AgentContext context;
    private final Map<String, String> settings;

    private Request(
        int number,
        String turn,
        Prompt prompt,
        AgentContext context,
        Map<String, String> settings) {
      this.settings = Map.copyOf(settings);
      this.number = number;
      this.turn = turn;
      this.prompt = prompt;
      this.context = context;
    }

    /** The session's name. */
    public String name() {
      return context.name();
    }

    /** Which prompt to a session of this name it is, from 1. */
    public int number() {
      return number;
    }

    /** The turn's id. */
    public String turn() {
      return turn;
    }

    public Prompt prompt() {
      return prompt;
    }

    /** The value that each setting had when the prompt came, by its id. */
    public Map<String, String> settings() {
      return settings;
    }

    /** What the session was opened with. */
    public AgentContext context() {
      return context;
    }

    @Override
    public String toString() {
      return "prompt " + number + " to " + name();
    }
  }
}
