package dev.muster.core.session.domain;

import dev.muster.core.machine.internal.Immutable;
import dev.muster.core.session.domain.SessionEvent.Noticed;
import dev.muster.core.session.domain.SessionEvent.PromptAmended;
import dev.muster.core.session.domain.SessionEvent.TurnEnded;
import dev.muster.core.session.domain.SessionEvent.TurnStarted;
import dev.muster.core.session.domain.SessionEvent.UsageReported;
import dev.muster.core.turn.domain.Prompt;
import dev.muster.core.turn.domain.TurnResult;
import dev.muster.core.turn.domain.Usage;
import java.util.List;
import java.util.Optional;

/**
 * One turn, folded from its events.
 *
 * @param prompt what the agent is sent
 */
record Turn(
    String id,
    Prompt prompt,
    Answer answer,
    Tools tools,
    Optional<Usage> usage,
    List<String> notices,
    Optional<TurnEnded> end) {

  static Turn started(TurnStarted event) {
    return new Turn(
        event.turn(),
        event.prompt(),
        Answer.NONE,
        Tools.NONE,
        Optional.empty(),
        List.of(),
        Optional.empty());
  }

  static Optional<Usage> add(Optional<Usage> total, Usage more) {
    return Optional.of(total.map(more::plus).orElse(more));
  }

  Turn apply(SessionEvent event) {
    if (event instanceof PromptAmended e) {
      return new Turn(id, e.prompt(), answer, tools, usage, notices, end);
    }
    if (event instanceof UsageReported e) {
      return new Turn(id, prompt, answer, tools, add(usage, e.usage()), notices, end);
    }
    if (event instanceof Noticed e) {
      return new Turn(id, prompt, answer, tools, usage, Immutable.plus(notices, e.notice()), end);
    }
    if (event instanceof TurnEnded e) {
      return e.turn().equals(id)
          ? new Turn(id, prompt, answer, tools, usage, notices, Optional.of(e))
          : this;
    }
    return new Turn(id, prompt, answer.apply(event), tools.apply(event), usage, notices, end);
  }

  Optional<TurnResult> result() {
    return end.map(
        ended -> {
          TurnResult result =
              TurnResult.of(id, ended.outcome(), ended.reason(), answer.text().toString())
                  .withTools(tools.started(), tools.denials())
                  .withNotices(notices);
          return usage.map(result::withUsage).orElse(result);
        });
  }
}
