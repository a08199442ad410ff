package dev.muster.core.session.domain;

import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.permission.domain.PermissionPolicy;
import dev.muster.core.session.domain.SessionInput.Alarm;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.ToolKind;
import dev.muster.core.turn.domain.TurnResult;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * Takes a permission request from the agent's question to its one answer: the policy's, or else a
 * grant's, or else the user's.
 *
 * @param asksUser whether what the policy does not allow goes on to the other two
 */
record PermissionDecisions(PermissionPolicy policy, boolean asksUser, Duration limit) {
  /** An adapter may have cut a longer command, which then stands for others too. */
  private static final int LONGEST_SUBJECT = 900;

  void requested(SessionTransition t, AgentEvent.PermissionRequested request) {
    String turn = t.turn().id();
    String id = request.requestId();
    if (t.turn().tools().requests().containsKey(id)) {
      return;
    }
    ToolCall call = AgentOutput.bounded(t, request.call());
    t.record(new SessionEvent.PermissionRequested(turn, id, call));
    decide(t, id, call);
  }

  /** Also for a request that an earlier driver left open. */
  void decide(SessionTransition t, String id, ToolCall call) {
    if (policy.looksAtPaths(call) || (asksUser && PermissionPolicy.WORKSPACE.looksAtPaths(call))) {
      t.perform(new SessionEffect.LocatePaths(t.turn().id(), id, call.paths()));
      t.setTimer(limit, Alarm.PERMISSION, id);
    } else {
      decide(t, id, call, List.of());
    }
  }

  void located(SessionTransition t, SessionInput.PathsLocated input) {
    ToolCall call = t.turn().tools().requests().get(input.requestId());
    if (call != null) {
      decide(t, input.requestId(), call, input.outside());
    }
  }

  private void decide(SessionTransition t, String id, ToolCall call, List<String> outside) {
    Optional<String> denial =
        policy == PermissionPolicy.ASK ? Optional.of("") : policy.denial(call, outside);
    if (denial.isEmpty() || !asksUser) {
      answer(t, id, denial, false);
      return;
    }
    PermissionGrant grant = PermissionGrant.of(call);
    boolean mayBeOutside =
        !outside.isEmpty() || (call.kind() == ToolKind.EDIT && call.paths().isEmpty());
    boolean grantable = !mayBeOutside && grant.subject().length() <= LONGEST_SUBJECT;
    if (grantable && t.facts().choices().grants().contains(grant)) {
      answer(t, id, Optional.empty(), true);
    } else {
      t.perform(new SessionEffect.AskHost(t.turn().id(), id, call, grantable));
      t.setTimer(limit, Alarm.PERMISSION, id);
    }
  }

  void hostAnswered(SessionTransition t, SessionInput.HostAnswered input) {
    ToolCall call = t.turn().tools().requests().get(input.requestId());
    if (asksUser && call != null) {
      answer(t, input.requestId(), input.denial(), true);
      if (input.always() && input.denial().isEmpty()) {
        grant(t, PermissionGrant.of(call));
      }
    }
  }

  private void grant(SessionTransition t, PermissionGrant grant) {
    if (!t.facts().choices().grants().contains(grant)) {
      t.record(new SessionEvent.PermissionGranted(grant));
      t.turn()
          .tools()
          .requests()
          .forEach(
              (id, other) -> {
                if (PermissionGrant.of(other).equals(grant)) {
                  decide(t, id, other);
                }
              });
    }
  }

  static void revoke(SessionTransition t, String request, SessionEvent.PermissionRevoked wanted) {
    if (t.facts().choices().grants().contains(wanted.grant())) {
      t.record(wanted);
      t.accept(request);
    } else {
      t.refuse(
          request,
          SessionRefusal.Reason.NOT_FOUND,
          "there is no grant for " + wanted.grant().label());
    }
  }

  void withdrawn(SessionTransition t, String id) {
    answer(t, id, Optional.of("the agent withdrew its request"), false);
  }

  void timedOut(SessionTransition t, String id) {
    answer(t, id, Optional.of("no answer came within " + Excerpts.duration(limit)), false);
  }

  private static void answer(
      SessionTransition t, String id, Optional<String> denial, boolean byUser) {
    String turn = t.turn().id();
    ToolCall call = t.turn().tools().requests().get(id);
    if (call == null) {
      return;
    }
    t.record(
        denial.isPresent()
            // The request has the diffs, which would weigh on every copy of the turn's result.
            ? new SessionEvent.PermissionDenied(
                turn, id, new TurnResult.Denial(call.withDiffs(List.of()), denial.get()))
            : new SessionEvent.PermissionAllowed(turn, id));
    t.perform(new SessionEffect.AnswerAgent(turn, id, denial, byUser));
    t.update(
        t.activity().with(t.activity().waits().answered(call.id(), denial.isEmpty(), t.now())));
    t.progressed();
  }
}
