package dev.muster.core.session.domain;

import dev.muster.core.agent.domain.AgentQuestion;
import dev.muster.core.machine.internal.Immutable;
import dev.muster.core.session.domain.SessionEvent.Noticed;
import dev.muster.core.session.domain.SessionEvent.PermissionDenied;
import dev.muster.core.session.domain.SessionEvent.PromptAmended;
import dev.muster.core.session.domain.SessionEvent.ToolEnded;
import dev.muster.core.session.domain.SessionEvent.TurnEnded;
import dev.muster.core.session.domain.SessionEvent.TurnStarted;
import dev.muster.core.turn.domain.Prompt;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.ToolKind;
import dev.muster.core.turn.domain.TurnResult;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * One turn, folded from its events.
 *
 * @param prompt what the agent is sent
 * @param questions those with no answer yet, by request id
 */
record TurnState(
    String id,
    Prompt prompt,
    PartialAnswer answer,
    TurnToolCalls tools,
    Map<String, AgentQuestion> questions,
    RepeatedCalls repeats,
    TurnSpending spending,
    List<String> notices,
    Optional<TurnEnded> end,
    Optional<TurnResult.TakenBack> takenBack) {

  static TurnState started(TurnStarted event) {
    TurnSpending spending = new TurnSpending(event.budget(), Optional.empty(), false, 0);
    return new TurnState(
        event.turn(),
        event.prompt(),
        PartialAnswer.NONE,
        TurnToolCalls.NONE,
        Map.of(),
        RepeatedCalls.NONE,
        spending,
        List.of(),
        Optional.empty(),
        Optional.empty());
  }

  TurnState apply(SessionEvent event) {
    return new TurnState(
        id,
        event instanceof PromptAmended e ? e.prompt() : prompt,
        answer.apply(event),
        tools.apply(event),
        questions(event),
        repeats(event),
        spending.apply(event),
        event instanceof Noticed e && e.turn().equals(id)
            ? Immutable.plus(notices, e.notice())
            : notices,
        event instanceof TurnEnded e && e.turn().equals(id) ? Optional.of(e) : end,
        event instanceof SessionEvent.ChangesTakenBack e ? Optional.of(e.files()) : takenBack);
  }

  /** Whether the agent waits for an answer to a permission request or a question. */
  boolean awaitsAnswer() {
    return !tools.requests().isEmpty() || !questions.isEmpty();
  }

  private Map<String, AgentQuestion> questions(SessionEvent event) {
    if (event instanceof SessionEvent.QuestionAsked e) {
      return Immutable.with(questions, e.requestId(), e.question());
    }
    if (event instanceof SessionEvent.QuestionAnswered e) {
      return Immutable.without(questions, e.requestId());
    }
    return event instanceof SessionEvent.RetryScheduled ? Map.of() : questions;
  }

  private RepeatedCalls repeats(SessionEvent event) {
    if (event instanceof ToolEnded e) {
      ToolCall call = tools.open().get(e.callId());
      return call == null ? repeats : repeats.plus(call, e.succeeded() + e.output());
    }
    if (event instanceof SessionEvent.QuestionAnswered e && e.answer().isEmpty()) {
      String asked = String.valueOf(questions.get(e.requestId()));
      return repeats.plus(ToolCall.of("", ToolKind.OTHER, asked), "declined");
    }
    return event instanceof PermissionDenied e
        ? repeats.plus(e.denial().call(), "denied")
        : repeats;
  }

  Optional<TurnResult> result() {
    return end.map(
        ended -> {
          TurnResult result =
              TurnResult.of(id, ended.outcome(), ended.reason(), answer.text().toString())
                  .withTools(tools.started(), tools.denials())
                  .withNotices(notices)
                  .withBudgetExhausted(spending.exhausted());
          result = takenBack.map(result::withTakenBack).orElse(result);
          result = ended.cause().map(result::withCause).orElse(result);
          return spending.usage().map(result::withUsage).orElse(result);
        });
  }
}
