package dev.muster.harness;

import dev.muster.core.MusterException;
import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.agent.domain.StopReason;
import dev.muster.core.agent.spi.Agent;
import dev.muster.core.agent.spi.AgentContext;
import dev.muster.core.agent.spi.AgentSession;
import dev.muster.core.turn.domain.FailureCause;
import dev.muster.core.turn.domain.Prompt;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** An agent that does nothing until an action says so, and tells the checks what it is asked. */
final class SimulatedAgent {
  private enum Misbehaviour {
    IGNORES_CANCEL,
    OPENS_LATE,
    NEVER_OPENS,
    FAILS_TO_OPEN,
    FORGETS_SESSION,
    THROWS_ON_PROMPT
  }

  private final SimulatedTime time;
  private final TrialLog log;
  private final AllTurnChecks turns;
  private final boolean outlivesHost;
  private final EventDelivery delivery;
  private final Set<Misbehaviour> misbehaviours = EnumSet.noneOf(Misbehaviour.class);
  private final List<Connection> open = new ArrayList<>();
  private final Map<String, AgentAttempt> attempts = new HashMap<>();
  private Optional<AgentAttempt> latest = Optional.empty();
  private int numbered;

  SimulatedAgent(SimulatedTime time, TrialLog log, AllTurnChecks turns, boolean outlivesHost) {
    this.time = time;
    this.log = log;
    this.turns = turns;
    this.outlivesHost = outlivesHost;
    this.delivery = new EventDelivery(time, log, turns);
  }

  /** The agent as one host sees it. */
  Agent on(SimulatedHost host) {
    return new Agent() {
      @Override
      public AgentSession open(AgentContext context) {
        Connection connection = new Connection(host);
        turns.agentOpening();
        open.add(connection);
        connection.begin(context.resumeId());
        return connection;
      }

      @Override
      public boolean outlivesHost() {
        return outlivesHost;
      }
    };
  }

  Optional<AgentAttempt> running() {
    return latest.filter(AgentAttempt::isRunning);
  }

  Optional<Runnable> prepare(Action action) {
    int choice = action.choice();
    return switch (action.kind()) {
      case SAY -> inTurn(attempt -> emit(attempt, attempt.text()));
      case WORK -> inTurn(attempt -> emit(attempt, attempt.work(choice)));
      case FINISH -> inTurn(attempt -> finish(attempt, "done"));
      case GIVE_UP -> inTurn(attempt -> attempt.givingUp(choice).forEach(e -> emit(attempt, e)));
      case DROP -> inTransit(choice, (channel, event) -> log.fault("an event is lost"));
      case DELAY -> inTransit(choice, delivery::hold);
      case DELIVER -> delivery.prepareDelivery(action);
      case REPEAT -> delivery.prepareRepeat(action);
      case MISBEHAVE -> {
        Misbehaviour misbehaviour = action.pick(List.of(Misbehaviour.values()));
        yield SimulatedEnvironment.when(
            !misbehaviours.contains(misbehaviour), () -> misbehaviours.add(misbehaviour));
      }
      default -> Optional.empty();
    };
  }

  void finish(AgentAttempt attempt, String answer) {
    emit(attempt, new AgentEvent.Text("\n" + answer + "\n"));
    attempt.lastUsage().ifPresent(usage -> emit(attempt, usage));
    emit(attempt, new AgentEvent.Ended(StopReason.FINISHED));
  }

  void meetUsageLimit(AgentAttempt attempt, Duration lasting) {
    FailureCause limit =
        new FailureCause.UsageLimit(Optional.of(attempt.channel().host.now().plus(lasting)));
    emit(attempt, new AgentEvent.Failed("no allowance is left", limit));
  }

  long openSessions(SimulatedHost host) {
    return open.stream().filter(connection -> connection.host == host).count();
  }

  void hostEnded() {
    delivery.hostEnded();
    open.clear();
    if (!outlivesHost) {
      latest = Optional.empty();
    }
  }

  void heal() {
    misbehaviours.clear();
  }

  private Optional<Runnable> inTurn(Consumer<AgentAttempt> task) {
    return running().map(attempt -> () -> task.accept(attempt));
  }

  private Optional<Runnable> inTransit(int choice, BiConsumer<EventChannel, AgentEvent> fault) {
    return running()
        .filter(attempt -> attempt.channel().host.isAlive())
        .map(
            attempt ->
                () -> {
                  AgentEvent event =
                      switch (choice % 3) {
                        case 0 -> attempt.text();
                        case 1 -> attempt.work(choice / 3);
                        default -> new AgentEvent.Ended(StopReason.FINISHED);
                      };
                  attempt.produced(event);
                  fault.accept(attempt.channel(), event);
                });
  }

  private void emit(AgentAttempt attempt, AgentEvent event) {
    if (!attempt.isRunning()) {
      return;
    }
    attempt.produced(event);
    if (attempt.channel().host.isAlive()) {
      delivery.send(attempt.channel(), event);
    } else {
      attempt.keepForNextHost(event);
    }
  }

  private boolean misbehaves(Misbehaviour misbehaviour) {
    boolean shown = misbehaviours.remove(misbehaviour);
    if (shown) {
      log.fault("the agent " + misbehaviour.name().toLowerCase(Locale.ROOT).replace('_', ' '));
    }
    return shown;
  }

  private final class Connection implements AgentSession {
    private final SimulatedHost host;
    private final CompletableFuture<Ready> ready = new CompletableFuture<>();
    private Optional<AgentAttempt> current = Optional.empty();

    Connection(SimulatedHost host) {
      this.host = host;
    }

    void begin(Optional<String> resumeId) {
      Ready opened =
          resumeId.isPresent() && !misbehaves(Misbehaviour.FORGETS_SESSION)
              ? new Ready(resumeId.get(), true)
              : new Ready("agent" + ++numbered, false);
      if (misbehaves(Misbehaviour.FAILS_TO_OPEN)) {
        ready.completeExceptionally(new MusterException("the agent cannot start"));
      } else if (misbehaves(Misbehaviour.OPENS_LATE)) {
        time.schedule(Duration.ofSeconds(2), () -> ready.complete(opened));
      } else if (!misbehaves(Misbehaviour.NEVER_OPENS)) {
        ready.complete(opened);
      }
    }

    @Override
    public CompletionStage<Ready> ready() {
      return ready;
    }

    @Override
    public void prompt(String turn, Prompt prompt, Consumer<AgentEvent> events) {
      log.add("prompt", turn);
      log.require(
          ready.isDone()
              && open.contains(this)
              && current.filter(AgentAttempt::isRunning).isEmpty(),
          Invariant.PROMPTED_ONCE,
          () -> turn + " went to an agent session that was not ready for a prompt");
      EventChannel channel = new EventChannel(host, turn, events);
      turns.prompted(channel);
      if (misbehaves(Misbehaviour.THROWS_ON_PROMPT)) {
        throw new MusterException("the agent's pipe is broken");
      }
      AgentAttempt attempt = new AgentAttempt(channel, ++numbered);
      attempts.put(turn, attempt);
      latest = current = Optional.of(attempt);
    }

    @Override
    public boolean reattach(String turn, Consumer<AgentEvent> events) {
      log.add("attach", turn);
      AgentAttempt attempt = attempts.get(turn);
      if (attempt == null) {
        return false;
      }
      EventChannel channel = new EventChannel(host, turn, events);
      turns.reattached(channel);
      latest = current = Optional.of(attempt);
      attempt.reattach(channel).forEach(event -> delivery.send(channel, event));
      return true;
    }

    @Override
    public void answer(String turn, String requestId, Optional<String> denial) {
      boolean allow = denial.isEmpty();
      log.add(allow ? "allow" : "deny", requestId);
      turns.answered(turn, requestId, allow);
      current.ifPresent(attempt -> attempt.answered(requestId));
    }

    @Override
    public void cancel(String turn) {
      log.add("cancel", turn);
      turns.cancelled(turn);
      current
          .filter(attempt -> attempt.isRunning() && attempt.channel().turn.equals(turn))
          .filter(attempt -> !misbehaves(Misbehaviour.IGNORES_CANCEL))
          .ifPresent(attempt -> time.schedule(Duration.ofMillis(2), () -> stop(attempt)));
    }

    @Override
    public CompletionStage<Void> close() {
      open.remove(this);
      ready.completeExceptionally(new MusterException("the agent was closed"));
      current.ifPresent(this::stop);
      return CompletableFuture.allOf();
    }

    private void stop(AgentAttempt attempt) {
      attempt.lastUsage().ifPresent(usage -> emit(attempt, usage));
      emit(attempt, new AgentEvent.Ended(StopReason.CANCELLED));
    }
  }
}
