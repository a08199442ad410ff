package dev.muster.core.session.domain;

import dev.muster.core.agent.domain.StopReason;
import dev.muster.core.permission.domain.PermissionPolicy;
import dev.muster.core.session.domain.SessionEvent.TurnEnded;
import dev.muster.core.session.domain.SessionInput.Alarm;
import dev.muster.core.session.domain.SessionState.Phase;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.core.turn.domain.FailureCause;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.core.turn.domain.TurnResult;
import dev.muster.core.turn.internal.domain.UsageLimitText;
import java.time.ZoneId;
import java.util.Optional;

/** How a turn ends, and which phases follow its end. */
record TurnEndings(SessionLimits limits, PermissionPolicy policy, boolean compacts, ZoneId zone) {

  void end(SessionTransition t, TurnOutcome outcome, String reason, Phase next) {
    end(t, outcome, reason, Optional.empty(), next);
  }

  /** The one way for a started turn to end. */
  void end(
      SessionTransition t,
      TurnOutcome outcome,
      String reason,
      Optional<FailureCause> cause,
      Phase next) {
    int used = t.turn().tools().succeeded();
    if (policy == PermissionPolicy.NO_TOOLS && used > 0) {
      t.notice("the agent may use no tools, but ran " + used + " anyway");
    }
    if (outcome == TurnOutcome.COMPLETED) {
      t.turn().spending().unenforceable().forEach(t::notice);
    }
    recordIfOverBudget(t);
    t.record(new TurnEnded(t.turn().id(), outcome, reason, cause));
    NoticeDecisions.turnEnded(t);
    afterEnd(t, next);
  }

  /** Ends a turn that the agent has not ended, undoing as much as had begun. */
  void cutShort(SessionTransition t, TurnOutcome outcome, String reason) {
    end(t, outcome, reason, undoing(t));
  }

  private static Phase undoing(SessionTransition t) {
    return t.phase() == Phase.RUNNING
        ? Phase.STOPPING
        : t.phase() == Phase.CONNECTING ? Phase.DISCONNECTING : Phase.FINISHING;
  }

  void cutShortIfRunning(SessionTransition t, TurnOutcome outcome, String reason) {
    if (t.facts().running().isPresent()) {
      cutShort(t, outcome, reason);
    }
  }

  void interrupted(SessionTransition t) {
    end(t, TurnOutcome.INTERRUPTED, "the host stopped while the turn ran", Phase.FINISHING);
  }

  void exhausted(SessionTransition t, String limit) {
    exhausted(t, limit, undoing(t));
  }

  void exhausted(SessionTransition t, String limit, Phase next) {
    t.record(new SessionEvent.BudgetExhausted(t.turn().id()));
    end(t, TurnOutcome.TRUNCATED, "the turn reached its budget of " + limit, next);
  }

  void agentEnded(SessionTransition t, StopReason reason) {
    t.flush();
    TurnToolCalls tools = t.turn().tools();
    // Some agents report giving up after a denial as a normal end, and some as a cancel.
    if (tools.endsOnDenial() && (reason == StopReason.FINISHED || reason == StopReason.CANCELLED)) {
      TurnResult.Denial denial = tools.denials().get(tools.denials().size() - 1);
      String call = Excerpts.line(denial.call().title(), 100);
      end(
          t,
          TurnOutcome.REFUSED,
          "the agent stopped after '" + call + "' was denied: " + denial.reason(),
          Phase.FINISHING);
      return;
    }
    switch (reason) {
      case FINISHED -> finished(t);
      case LIMIT ->
          end(
              t,
              TurnOutcome.TRUNCATED,
              "the agent reached its own limit on tokens or requests",
              Phase.FINISHING);
      case REFUSED -> end(t, TurnOutcome.REFUSED, "the model declined to go on", Phase.FINISHING);
      case CANCELLED ->
          end(t, TurnOutcome.ABORTED, "the agent cancelled the turn itself", Phase.FINISHING);
    }
  }

  /** An agent may close its answer with a usage limit, and end as if all were well. */
  private void finished(SessionTransition t) {
    Optional<String> notice =
        UsageLimitText.noticeEnding(t.turn().answer().sinceTool(), t.now(), zone);
    if (notice.isPresent()) {
      Optional<FailureCause> limit =
          UsageLimitText.inMessage(notice.get(), t.now(), zone).map(found -> found);
      end(t, TurnOutcome.FAILED, Excerpts.line(notice.get(), 1000), limit, Phase.FINISHING);
      return;
    }
    if (t.turn().tools().anyRunning()) {
      t.notice("the agent ended its turn with a tool still running: " + t.turn().tools().running());
    }
    end(t, TurnOutcome.COMPLETED, "", Phase.FINISHING);
  }

  /** The cause that the adapter gave for a failure, or else one that its words show. */
  Optional<FailureCause> cause(SessionTransition t, String reason, Optional<FailureCause> given) {
    return given.or(() -> UsageLimitText.inError(reason, t.now(), zone));
  }

  void agentBroke(SessionTransition t, SessionInput.AgentBroke input) {
    end(
        t,
        TurnOutcome.FAILED,
        input.reason(),
        cause(t, input.reason(), input.cause()),
        Phase.DISCONNECTING);
  }

  static void recordIfOverBudget(SessionTransition t) {
    if (t.turn().spending().reached().isPresent() && !t.turn().spending().exhausted()) {
      t.record(new SessionEvent.BudgetExhausted(t.turn().id()));
    }
  }

  void afterEnd(SessionTransition t, Phase phase) {
    t.update(t.activity().reset(phase));
    if (phase == Phase.STOPPING) {
      t.perform(new SessionEffect.CancelAgent(t.turn().id()));
      t.setTimer(limits.cancelGrace(), Alarm.GRACE, "");
    } else if (phase == Phase.DISCONNECTING) {
      t.perform(new SessionEffect.Disconnect(t.turn().id()));
    } else if (isTimeToCompact(t)) {
      t.update(t.activity().in(Phase.COMPACTING));
      t.perform(new SessionEffect.Summarise(t.turn().id()));
    } else {
      finish(t);
    }
  }

  /** Only after a completed turn: whoever stopped one, or saw it fail, wants the result now. */
  private boolean isTimeToCompact(SessionTransition t) {
    return compacts
        && !t.activity().closing()
        && t.facts().memory().size() >= limits.compactAfter()
        && t.turn().end().orElseThrow().outcome() == TurnOutcome.COMPLETED;
  }

  static void finish(SessionTransition t) {
    t.update(t.activity().reset(Phase.FINISHING));
    t.perform(new SessionEffect.RunAfterHooks(t.turn().result().orElseThrow()));
  }
}
