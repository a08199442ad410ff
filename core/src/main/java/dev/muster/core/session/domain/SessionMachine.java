package dev.muster.core.session.domain;

import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.machine.domain.Step;
import dev.muster.core.permission.domain.PermissionPolicy;
import dev.muster.core.session.domain.SessionActivity.Origin;
import dev.muster.core.session.domain.SessionEvent.PromptQueued;
import dev.muster.core.session.domain.SessionInput.Alarm;
import dev.muster.core.session.domain.SessionState.Phase;
import dev.muster.core.session.domain.Watchdog.Tier;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.core.turn.domain.FailureCause;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.core.turn.domain.TurnResult;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Optional;

/**
 * Every decision about a session, as a pure function. Immutable and thread-safe.
 *
 * <p>A turn goes through PREPARING, CONNECTING, RUNNING and FINISHING. Whatever ends it goes
 * through one transition, which records the outcome at once. If the agent may still be working,
 * STOPPING and perhaps DISCONNECTING come before FINISHING, so that hooks and the next turn find a
 * quiet folder.
 */
public final class SessionMachine {
  private static final int SUMMARY_LIMIT = 20_000;

  private final SessionLimits limits;
  private final PermissionDecisions permissions;
  private final boolean teamMember;
  private final boolean compacts;
  private final ZoneId zone;
  private final TurnEndings endings;
  private final WatchdogTicks watchdog;

  private SessionMachine(
      SessionLimits limits,
      PermissionPolicy policy,
      boolean teamMember,
      boolean compacts,
      ZoneId zone) {
    this.compacts = compacts;
    this.zone = zone;
    this.limits = limits;
    this.permissions = new PermissionDecisions(policy, limits.permission());
    this.teamMember = teamMember;
    this.endings = new TurnEndings(limits, policy, compacts, zone);
    this.watchdog = new WatchdogTicks(limits, teamMember, endings);
  }

  /** The machine for a session that stands alone. */
  public static SessionMachine solo(SessionLimits limits, PermissionPolicy policy) {
    return new SessionMachine(limits, policy, false, false, ZoneOffset.UTC);
  }

  /** The machine for a team member, which may be silent for longer. */
  public static SessionMachine member(SessionLimits limits, PermissionPolicy policy) {
    return new SessionMachine(limits, policy, true, false, ZoneOffset.UTC);
  }

  /** This machine, for a driver that can answer {@link SessionEffect.Summarise}. */
  public SessionMachine compacting() {
    return new SessionMachine(limits, permissions.policy(), teamMember, true, zone);
  }

  /** This machine, reading an agent's "resets at 18:00" in another zone than UTC. */
  public SessionMachine in(ZoneId zone) {
    return new SessionMachine(limits, permissions.policy(), teamMember, compacts, zone);
  }

  /**
   * The step that follows from an input. An input that is stale or out of place changes nothing.
   */
  public Step<SessionState, SessionEvent, SessionEffect> next(
      SessionState state, SessionInput input, Instant now) {
    SessionTransition t = new SessionTransition((SessionStateValue) state, now);
    if (input instanceof SessionInput.OfTurn ofTurn) {
      if (t.facts().isLatest(ofTurn.turn())) {
        onTurnInput(t, ofTurn);
      }
    } else if (input instanceof SessionInput.Submit submit) {
      submit(t, submit);
    } else if (input instanceof SessionInput.Rewind rewind) {
      rewind(t, rewind);
    } else if (t.phase() != Phase.SHUT_DOWN) {
      onCommand(t, input);
    }
    return t.step();
  }

  /** The watchdog's tier for the running turn. */
  public Optional<Tier> tier(SessionState state) {
    SessionStateValue value = (SessionStateValue) state;
    return value.facts().running().map(turn -> watchdog.tier(turn, value.activity().origin()));
  }

  private void onCommand(SessionTransition t, SessionInput input) {
    if (input instanceof SessionInput.Create e) {
      if (t.facts().opened().isEmpty()) {
        t.record(
            new SessionEvent.SessionOpened(
                e.session(), e.name(), e.team(), e.folder(), e.model(), t.now()));
        e.history().forEach(message -> t.record(new SessionEvent.Inherited(message)));
      }
    } else if (input instanceof SessionInput.Restart e) {
      restart(t, e.reattach());
    } else if (input instanceof SessionInput.Spawned e) {
      t.record(new SessionEvent.ProcessStarted(e.process()));
    } else if (input instanceof SessionInput.StoreFailed e) {
      endings.endAll(t, TurnOutcome.FAILED, e.cause());
    } else if (input instanceof SessionInput.Abort e) {
      abort(t, e.reason());
    } else if (input instanceof SessionInput.Close e) {
      close(t, e.forGood());
    } else {
      throw new AssertionError("the session machine has no transition for " + input);
    }
  }

  private void onTurnInput(SessionTransition t, SessionInput.OfTurn input) {
    switch (t.phase()) {
      case PREPARING -> whilePreparing(t, input);
      case CONNECTING -> whileConnecting(t, input);
      case RUNNING -> whileRunning(t, input);
      case BACKING_OFF -> whileBackingOff(t, input);
      case STOPPING -> whileStopping(t, input);
      case COMPACTING -> whileCompacting(t, input);
      case DISCONNECTING -> {
        if (input instanceof SessionInput.Disconnected) {
          endings.afterEnd(t, Phase.FINISHING);
        }
      }
      case FINISHING -> {
        if (input instanceof SessionInput.Finished e) {
          e.takenBack()
              .ifPresent(files -> t.record(new SessionEvent.ChangesTakenBack(e.turn(), files)));
          e.notices().forEach(t::notice);
          t.perform(new SessionEffect.Deliver(t.turn().result().orElseThrow()));
          startNextTurn(t);
        }
      }
      case IDLE, SHUT_DOWN -> {}
    }
  }

  private void submit(SessionTransition t, SessionInput.Submit input) {
    if (t.facts().isLatest(input.turn()) || t.facts().isQueued(input.turn())) {
      if (t.phase() == Phase.IDLE) {
        t.turn().result().ifPresent(result -> t.perform(new SessionEffect.Deliver(result)));
      }
      return;
    }
    if (t.facts().closed() || t.activity().closing()) {
      t.perform(
          new SessionEffect.Deliver(
              TurnResult.of(input.turn(), TurnOutcome.ABORTED, "the session is closed", "")));
    } else if (t.phase() == Phase.IDLE) {
      start(t, new PromptQueued(input.turn(), input.prompt(), input.budget()));
    } else if (t.facts().queue().size() < limits.queue()) {
      t.record(new PromptQueued(input.turn(), input.prompt(), input.budget()));
    } else {
      TurnEndings.endUnstarted(
          t,
          input.turn(),
          TurnOutcome.FAILED,
          "the queue is at its limit of " + limits.queue() + " prompts");
    }
  }

  private static void start(SessionTransition t, PromptQueued next) {
    t.record(new SessionEvent.TurnStarted(next.turn(), next.prompt(), next.budget()));
    t.update(t.activity().reset(Phase.PREPARING));
    t.perform(new SessionEffect.RunBeforeHooks(next.turn(), next.prompt()));
  }

  private static void startNextTurn(SessionTransition t) {
    t.update(t.activity().reset(t.activity().closing() ? Phase.SHUT_DOWN : Phase.IDLE));
    if (t.activity().closing()) {
      t.perform(new SessionEffect.Shutdown());
    } else if (!t.facts().queue().isEmpty()) {
      start(t, t.facts().queue().get(0));
    }
  }

  private void restart(SessionTransition t, boolean reattach) {
    if (t.phase() != Phase.IDLE) {
      return;
    }
    if (t.facts().running().isEmpty()) {
      startNextTurn(t);
    } else if (!reattach || t.facts().memory().agentSession().isEmpty()) {
      endings.interrupted(t);
    } else {
      t.update(t.activity().with(Origin.REATTACHED));
      watchdog.start(t);
      connect(t);
    }
  }

  private void whilePreparing(SessionTransition t, SessionInput.OfTurn input) {
    if (input instanceof SessionInput.Prepared e) {
      e.notices().forEach(t::notice);
      if (e.failure().isPresent()) {
        endings.end(t, TurnOutcome.FAILED, e.failure().get(), Phase.FINISHING);
        return;
      }
      if (!e.prompt().equals(t.turn().prompt())) {
        t.record(new SessionEvent.PromptAmended(e.turn(), e.prompt()));
      }
      connect(t);
    }
  }

  private void connect(SessionTransition t) {
    t.update(t.activity().in(Phase.CONNECTING));
    AgentMemory memory = t.facts().memory();
    boolean worthResuming = memory.proven() || t.activity().origin() != Origin.PROMPTED;
    t.perform(
        new SessionEffect.Connect(
            t.turn().id(), memory.agentSession().filter(id -> worthResuming)));
    t.setTimer(limits.open(), Alarm.OPEN, attempt(t));
  }

  /** Tells this attempt's timers from those of the turn's earlier ones. */
  private static String attempt(SessionTransition t) {
    return Integer.toString(t.turn().spending().retries());
  }

  private void whileConnecting(SessionTransition t, SessionInput.OfTurn input) {
    if (input instanceof SessionInput.AgentReady) {
      run(t, true);
    } else if (input instanceof SessionInput.AgentOpened e) {
      if (!e.resumed() && t.facts().memory().agentSession().isPresent()) {
        t.notice("the agent's session could not be resumed; a new one was given the history");
      }
      t.record(new SessionEvent.AgentConnected(e.agentSession(), e.resumed()));
      run(t, e.resumed());
    } else if (input instanceof SessionInput.AgentBroke e) {
      endings.agentBroke(t, e);
    } else if (input instanceof SessionInput.TimerFired e
        && e.alarm() == Alarm.OPEN
        && e.key().equals(attempt(t))) {
      endings.end(
          t,
          TurnOutcome.FAILED,
          "the agent did not open a session within " + Excerpts.duration(limits.open()),
          Phase.DISCONNECTING);
    } else if (input instanceof SessionInput.TimerFired e && e.alarm() == Alarm.WATCHDOG) {
      watchdog.tick(t, e.key());
    }
  }

  private void run(SessionTransition t, boolean agentRemembers) {
    TurnState turn = t.turn();
    if (t.activity().origin() == Origin.PROMPTED) {
      t.update(t.activity().in(Phase.RUNNING));
      watchdog.start(t);
      t.perform(new SessionEffect.SendPrompt(turn.id(), turn.prompt()));
    } else if (agentRemembers) {
      t.update(t.activity().in(Phase.RUNNING));
      t.perform(new SessionEffect.Reattach(turn.id()));
      turn.tools().requests().forEach((id, call) -> permissions.decide(t, id, call));
    } else {
      endings.interrupted(t);
    }
  }

  private void whileRunning(SessionTransition t, SessionInput.OfTurn input) {
    if (input instanceof SessionInput.AgentSaid e) {
      onAgentEvent(t, e.event());
    } else if (input instanceof SessionInput.PathsLocated e) {
      permissions.located(t, e);
    } else if (input instanceof SessionInput.HostAnswered e) {
      permissions.hostAnswered(t, e);
    } else if (input instanceof SessionInput.AgentBroke e) {
      endings.agentBroke(t, e);
    } else if (input instanceof SessionInput.TurnLost
        && t.activity().origin() == Origin.REATTACHED) {
      endings.interrupted(t);
    } else if (input instanceof SessionInput.TimerFired e) {
      switch (e.alarm()) {
        case WATCHDOG -> watchdog.tick(t, e.key());
        case FLUSH -> {
          AgentOutput.flushTimerFired(t);
          enforceLimits(t);
        }
        case PERMISSION -> permissions.timedOut(t, e.key());
        case OPEN, GRACE, RETRY -> {}
      }
    }
  }

  private void onAgentEvent(SessionTransition t, AgentEvent event) {
    if (t.activity().origin() == Origin.REATTACHED) {
      t.update(t.activity().with(Origin.REATTACHED_WITH_EVENTS));
    }
    if (event instanceof AgentEvent.Ended e) {
      endings.agentEnded(t, e.reason());
    } else if (event instanceof AgentEvent.Failed e) {
      agentFailed(t, e);
    } else {
      boolean wasOverBudget = t.turn().spending().reached().isPresent();
      if (event instanceof AgentEvent.PermissionRequested e) {
        permissions.requested(t, e);
      } else {
        AgentOutput.take(t, limits, event);
      }
      if (event instanceof AgentEvent.Used
          && !wasOverBudget
          && t.turn().spending().reached().isPresent()) {
        // The report may be that of a finished turn, whose end is then only an instant behind.
        AgentOutput.awaitFlush(t);
      } else {
        enforceLimits(t);
      }
    }
  }

  private void enforceLimits(SessionTransition t) {
    Optional<String> overBudget = t.turn().spending().reached();
    Optional<String> excess = AgentOutput.exceededLimit(t, limits);
    RepeatedText text = t.activity().repeatedText();
    Duration mayWait = limits.silence(Tier.TOOL).orElseThrow();
    int rounds = t.activity().waits().explainRepeats(mayWait) ? 0 : t.turn().repeats().rounds();
    if (overBudget.isPresent()) {
      endings.exhausted(t, overBudget.get());
    } else if (excess.isPresent()) {
      endings.cutShort(t, TurnOutcome.TRUNCATED, excess.get());
    } else if (text.isLoop()) {
      endings.cutShort(
          t,
          TurnOutcome.LOOPING,
          "the agent wrote the same words at least " + text.times() + " times in a row");
    } else if (rounds >= limits.loopRounds()) {
      endings.cutShort(
          t,
          TurnOutcome.LOOPING,
          "the agent made the same tool calls with the same results " + rounds + " times in a row");
    } else if (rounds >= limits.loopRounds() / 2) {
      t.notice(
          "the agent is repeating the same tool calls with the same results; at "
              + limits.loopRounds()
              + " rounds its turn is ended");
    }
  }

  private void agentFailed(SessionTransition t, AgentEvent.Failed failure) {
    int retries = t.turn().spending().retries();
    Optional<FailureCause> cause = endings.cause(t, failure.reason(), failure.cause());
    if (!failure.passing() || cause.isPresent() || t.turn().spending().reached().isPresent()) {
      endings.end(t, TurnOutcome.FAILED, failure.reason(), cause, Phase.FINISHING);
    } else if (t.turn().tools().mayHaveChanged()) {
      endings.end(
          t,
          TurnOutcome.FAILED,
          failure.reason() + " (not tried again, since the turn may have changed something)",
          Phase.FINISHING);
    } else if (retries >= limits.retries()) {
      endings.end(
          t,
          TurnOutcome.FAILED,
          failure.reason() + (retries == 0 ? "" : " (tried " + (retries + 1) + " times)"),
          Phase.FINISHING);
    } else {
      Duration delay = limits.backoff().multipliedBy(1L << retries);
      t.record(new SessionEvent.RetryScheduled(t.turn().id(), delay, failure.reason()));
      t.update(
          t.activity()
              .in(Phase.BACKING_OFF)
              .with(Origin.PROMPTED)
              .with(SessionActivity.Batch.NONE));
      t.setTimer(delay, Alarm.RETRY, attempt(t));
    }
  }

  private void whileBackingOff(SessionTransition t, SessionInput.OfTurn input) {
    if (input instanceof SessionInput.TimerFired e
        && e.alarm() == Alarm.RETRY
        && e.key().equals(attempt(t))) {
      connect(t);
    } else if (input instanceof SessionInput.TimerFired e && e.alarm() == Alarm.WATCHDOG) {
      watchdog.tick(t, e.key());
    }
  }

  private void whileStopping(SessionTransition t, SessionInput.OfTurn input) {
    if (input instanceof SessionInput.AgentSaid e
        && (e.event() instanceof AgentEvent.Ended || e.event() instanceof AgentEvent.Failed)) {
      endings.afterEnd(t, Phase.FINISHING);
    } else if (input instanceof SessionInput.AgentSaid e
        && e.event() instanceof AgentEvent.Used used) {
      // Many agents say what a turn cost only as it stops, and a runaway costs the most.
      t.record(new SessionEvent.UsageReported(e.turn(), used.usage()));
      TurnEndings.recordIfOverBudget(t);
    } else if (input instanceof SessionInput.TurnLost) {
      endings.afterEnd(t, Phase.FINISHING);
    } else if (input instanceof SessionInput.AgentBroke e && e.cause().isPresent()) {
      t.notice(e.reason());
      endings.afterEnd(t, Phase.DISCONNECTING);
    } else if (input instanceof SessionInput.AgentBroke
        || (input instanceof SessionInput.TimerFired e && e.alarm() == Alarm.GRACE)) {
      t.record(new SessionEvent.AgentDropped("the agent did not obey the cancel"));
      t.notice(
          "the agent did not obey the cancel and was ended; the next turn gets a new one, with the history");
      endings.afterEnd(t, Phase.DISCONNECTING);
    }
  }

  private void whileCompacting(SessionTransition t, SessionInput.OfTurn input) {
    if (input instanceof SessionInput.Summarised e && !e.summary().isBlank()) {
      t.record(new SessionEvent.Compacted(e.turn(), Excerpts.ends(e.summary(), SUMMARY_LIMIT)));
      // The agent's own session still holds it all, so the next turn opens a new one.
      endings.afterEnd(t, Phase.DISCONNECTING);
    } else if (input instanceof SessionInput.Summarised
        || input instanceof SessionInput.SummaryFailed) {
      t.notice(
          "the conversation could not be summarised: "
              + (input instanceof SessionInput.SummaryFailed e
                  ? e.reason()
                  : "the summary was empty"));
      TurnEndings.finish(t);
    }
  }

  private static void rewind(SessionTransition t, SessionInput.Rewind input) {
    Optional<String> refusal = rewindRefusal(t, input);
    if (refusal.isEmpty()) {
      t.record(input.event());
      // The agent's own session still holds what was taken back.
      t.facts().latest().ifPresent(turn -> t.perform(new SessionEffect.Disconnect(turn.id())));
    }
    t.perform(new SessionEffect.AnswerRewind(input.event().id(), refusal));
  }

  private static Optional<String> rewindRefusal(SessionTransition t, SessionInput.Rewind input) {
    if (t.activity().closing()) {
      return Optional.of("the session is closing");
    }
    if (t.phase() != Phase.IDLE) {
      return Optional.of("a turn is running in the session");
    }
    if (t.facts().running().isPresent() || !t.facts().queue().isEmpty()) {
      return Optional.of("the session's host stopped in the middle of a turn; resume it first");
    }
    return t.facts().latest().map(TurnState::id).equals(input.latestTurn())
        ? Optional.empty()
        : Optional.of("the session has had another turn since");
  }

  private void abort(SessionTransition t, String reason) {
    if (t.facts().running().isPresent()) {
      endings.cutShort(t, TurnOutcome.ABORTED, reason);
    } else if (t.phase() == Phase.COMPACTING) {
      TurnEndings.finish(t);
    }
  }

  private void close(SessionTransition t, boolean forGood) {
    String reason = forGood ? "the session was closed" : "the host shut down";
    boolean wasClosing = t.activity().closing();
    t.update(t.activity().toClose());
    // A host that shuts down has not asked for its turns to be stopped, and may give them again.
    TurnOutcome outcome = forGood ? TurnOutcome.ABORTED : TurnOutcome.INTERRUPTED;
    endings.endAll(t, outcome, reason);
    if (forGood && !t.facts().closed()) {
      t.record(new SessionEvent.SessionClosed());
    }
    if (t.phase() == Phase.IDLE && !wasClosing) {
      startNextTurn(t);
    } else if (t.phase() == Phase.COMPACTING) {
      TurnEndings.finish(t);
    }
  }
}
