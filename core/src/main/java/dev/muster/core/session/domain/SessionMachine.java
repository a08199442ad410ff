package dev.muster.core.session.domain;

import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.machine.domain.Step;
import dev.muster.core.permission.domain.PermissionPolicy;
import dev.muster.core.session.domain.SessionActivity.Origin;
import dev.muster.core.session.domain.SessionInput.Alarm;
import dev.muster.core.session.domain.SessionState.Phase;
import dev.muster.core.session.domain.Watchdog.Tier;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.core.turn.domain.FailureCause;
import dev.muster.core.turn.domain.TurnOutcome;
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
  private final QuestionDecisions questions;
  private final StatusDecisions status;
  private final HostCommands commands;

  private SessionMachine(
      SessionLimits limits,
      PermissionPolicy policy,
      boolean asksUser,
      boolean teamMember,
      boolean compacts,
      ZoneId zone) {
    this.compacts = compacts;
    this.zone = zone;
    this.limits = limits;
    this.permissions = new PermissionDecisions(policy, asksUser, limits.permission());
    this.teamMember = teamMember;
    this.endings = new TurnEndings(limits, policy, compacts, zone);
    this.watchdog = new WatchdogTicks(limits, teamMember, endings);
    this.questions = new QuestionDecisions(limits.permission());
    this.status = new StatusDecisions(asksUser, endings);
    this.commands = new HostCommands(teamMember, endings, status);
  }

  /** The machine for a session that stands alone. */
  public static SessionMachine solo(SessionLimits limits, PermissionPolicy policy) {
    return new SessionMachine(
        limits, policy, policy == PermissionPolicy.ASK, false, false, ZoneOffset.UTC);
  }

  /** The machine for a team member, which may be silent for longer. */
  public static SessionMachine member(SessionLimits limits, PermissionPolicy policy) {
    return new SessionMachine(
        limits, policy, policy == PermissionPolicy.ASK, true, false, ZoneOffset.UTC);
  }

  /** This machine, for a driver that can answer {@link SessionEffect.Summarise}. */
  public SessionMachine compacting() {
    return new SessionMachine(
        limits, permissions.policy(), permissions.asksUser(), teamMember, true, zone);
  }

  /** This machine, putting to the host what the policy would deny. */
  public SessionMachine askingAboutTheRest() {
    return new SessionMachine(limits, permissions.policy(), true, teamMember, compacts, zone);
  }

  /** This machine, reading an agent's "resets at 18:00" in another zone than UTC. */
  public SessionMachine in(ZoneId zone) {
    return new SessionMachine(
        limits, permissions.policy(), permissions.asksUser(), teamMember, compacts, zone);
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
        NoticeDecisions.tellIfDue(t);
      }
    } else if (input instanceof SessionInput.Submit submit) {
      QueueDecisions.submit(t, submit, limits.queue());
    } else if (input instanceof SessionInput.Rewind rewind) {
      HostCommands.rewind(t, rewind);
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
      endings.cutShortIfRunning(t, TurnOutcome.FAILED, e.cause());
      QueueDecisions.end(t, t.facts().queue().due(), TurnOutcome.FAILED, e.cause());
    } else if (input instanceof SessionInput.Abort e) {
      commands.abort(t, e.reason());
    } else if (input instanceof SessionInput.Close e) {
      commands.close(t, e.forGood());
    } else if (input instanceof SessionInput.Request e) {
      commands.request(t, e.id(), e.wanted());
    } else if (input instanceof SessionInput.Open e) {
      commands.open(t, e);
    } else if (input instanceof SessionInput.Opened e) {
      e.opened()
          .filter(opened -> !t.activity().closing())
          .ifPresent(opened -> agentOpened(t, opened));
      t.accept(e.id());
    } else if (input instanceof SessionInput.Configured e) {
      status.configured(t, e);
    } else if (input instanceof SessionInput.AgentReported e) {
      status.reported(t, e.status());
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
          QueueDecisions.startNextTurn(t);
        }
      }
      case IDLE, SHUT_DOWN -> {}
    }
  }

  private void restart(SessionTransition t, boolean reattach) {
    if (t.phase() != Phase.IDLE) {
      return;
    }
    if (!teamMember) {
      QueueDecisions.hold(t);
    }
    if (t.facts().running().isEmpty()) {
      QueueDecisions.startNextTurn(t);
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
    t.perform(commands.connect(t));
    t.setTimer(limits.open(), Alarm.OPEN, attempt(t));
  }

  /** Tells this attempt's timers from those of the turn's earlier ones. */
  private static String attempt(SessionTransition t) {
    return Integer.toString(t.turn().spending().retries());
  }

  private void whileConnecting(SessionTransition t, SessionInput.OfTurn input) {
    if (input instanceof SessionInput.AgentReady e) {
      run(t, true, e.steers());
    } else if (input instanceof SessionInput.AgentOpened e) {
      agentOpened(t, e);
      run(t, e.resumed(), e.steers());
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

  private static void agentOpened(SessionTransition t, SessionInput.AgentOpened opened) {
    AgentMemory memory = t.facts().memory();
    boolean hadSomethingToLose = memory.size() > 0 || t.activity().origin() != Origin.PROMPTED;
    if (!opened.resumed() && memory.agentSession().isPresent() && hadSomethingToLose) {
      t.noticeAnyTime("the agent's session could not be resumed; a new one was given the history");
    }
    t.record(new SessionEvent.AgentConnected(opened.agentSession(), opened.resumed()));
    opened.notices().forEach(t::noticeAnyTime);
  }

  private void run(SessionTransition t, boolean agentRemembers, boolean steers) {
    TurnState turn = t.turn();
    NoticeDecisions.connected(t, steers);
    if (t.activity().origin() == Origin.PROMPTED) {
      t.update(t.activity().in(Phase.RUNNING));
      watchdog.start(t);
      status.turnBegins(t);
      NoticeDecisions.addToPrompt(t);
      t.perform(new SessionEffect.SendPrompt(turn.id(), t.turn().prompt()));
    } else if (agentRemembers) {
      t.update(t.activity().in(Phase.RUNNING));
      t.perform(new SessionEffect.Reattach(turn.id()));
      turn.tools().requests().forEach((id, call) -> permissions.decide(t, id, call));
      turn.questions().forEach((id, question) -> questions.ask(t, id, question));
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
    } else if (input instanceof SessionInput.UserReplied e) {
      questions.replied(t, e.requestId(), e.answer());
    } else if (input instanceof SessionInput.Steered e) {
      NoticeDecisions.steered(t, e.taken());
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
        case QUESTION -> questions.timedOut(t, e.key());
        case OPEN, GRACE, RETRY -> {}
      }
    }
  }

  private void onAgentEvent(SessionTransition t, AgentEvent event) {
    if (event instanceof AgentEvent.Status e) {
      status.reported(t, e);
      return;
    }
    if (t.activity().origin() == Origin.REATTACHED) {
      t.update(t.activity().with(Origin.REATTACHED_WITH_EVENTS));
    }
    if (NoticeDecisions.takes(t, event, endings)) {
      return;
    }
    NoticeDecisions.saw(t, event);
    if (event instanceof AgentEvent.Ended e) {
      endings.agentEnded(t, e.reason());
    } else if (event instanceof AgentEvent.Failed e) {
      agentFailed(t, e);
    } else {
      boolean wasOverBudget = t.turn().spending().reached().isPresent();
      if (event instanceof AgentEvent.PermissionRequested e) {
        permissions.requested(t, e);
      } else if (event instanceof AgentEvent.QuestionAsked e) {
        questions.asked(t, e);
      } else if (event instanceof AgentEvent.RequestWithdrawn e) {
        permissions.withdrawn(t, e.requestId());
        questions.replied(t, e.requestId(), Optional.empty());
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
    } else if (input instanceof SessionInput.AgentSaid e
        && e.event() instanceof AgentEvent.Status said) {
      status.reported(t, said);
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
}
