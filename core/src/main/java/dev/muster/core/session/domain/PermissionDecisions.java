package dev.muster.core.session.domain;

import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.permission.domain.PermissionPolicy;
import dev.muster.core.session.domain.SessionInput.Alarm;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.TurnResult;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Takes a permission request from the agent's question to its one answer. */
record PermissionDecisions(PermissionPolicy policy, Duration limit) {
  void requested(SessionTransition t, AgentEvent.PermissionRequested request) {
    String turn = t.turn().id();
    String id = request.requestId();
    if (t.turn().tools().requests().containsKey(id)) {
      return;
    }
    ToolCall call = AgentOutput.bounded(request.call());
    t.record(new SessionEvent.PermissionRequested(turn, id, call));
    decide(t, id, call);
  }

  /** Also for a request that an earlier driver left open. */
  void decide(SessionTransition t, String id, ToolCall call) {
    String turn = t.turn().id();
    if (policy == PermissionPolicy.ASK) {
      t.perform(new SessionEffect.AskHost(turn, id, call));
      t.setTimer(limit, Alarm.PERMISSION, id);
    } else if (policy.looksAtPaths(call)) {
      t.perform(new SessionEffect.LocatePaths(turn, id, call.paths()));
      t.setTimer(limit, Alarm.PERMISSION, id);
    } else {
      answer(t, id, open -> policy.denial(open, List.of()));
    }
  }

  void located(SessionTransition t, SessionInput.PathsLocated input) {
    if (policy != PermissionPolicy.ASK) {
      answer(t, input.requestId(), call -> policy.denial(call, input.outside()));
    }
  }

  void hostAnswered(SessionTransition t, SessionInput.HostAnswered input) {
    if (policy == PermissionPolicy.ASK) {
      answer(t, input.requestId(), call -> input.denial());
    }
  }

  void timedOut(SessionTransition t, String id) {
    answer(t, id, call -> Optional.of("no answer came within " + Excerpts.duration(limit)));
  }

  private static void answer(
      SessionTransition t, String id, Function<ToolCall, Optional<String>> verdict) {
    String turn = t.turn().id();
    ToolCall call = t.turn().tools().requests().get(id);
    if (call == null) {
      return;
    }
    Optional<String> denial = verdict.apply(call);
    t.record(
        denial.isPresent()
            ? new SessionEvent.PermissionDenied(turn, id, new TurnResult.Denial(call, denial.get()))
            : new SessionEvent.PermissionAllowed(turn, id));
    t.perform(new SessionEffect.AnswerAgent(turn, id, denial));
    t.update(
        t.activity().with(t.activity().waits().answered(call.id(), denial.isEmpty(), t.now())));
    t.progressed();
  }
}
