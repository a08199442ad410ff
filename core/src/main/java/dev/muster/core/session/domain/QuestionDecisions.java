package dev.muster.core.session.domain;

import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.agent.domain.AgentQuestion;
import dev.muster.core.text.internal.Excerpts;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Takes an agent's question to its one answer. */
record QuestionDecisions(Duration limit) {
  void asked(SessionTransition t, AgentEvent.QuestionAsked asked) {
    if (!t.turn().questions().containsKey(asked.requestId())) {
      AgentQuestion question = ReportBounds.question(asked.question());
      t.record(new SessionEvent.QuestionAsked(t.turn().id(), asked.requestId(), question));
      ask(t, asked.requestId(), question);
    }
  }

  /** Also for a question that an earlier driver left open. */
  void ask(SessionTransition t, String id, AgentQuestion question) {
    t.perform(new SessionEffect.AskUser(t.turn().id(), id, question));
    t.setTimer(limit, SessionInput.Alarm.QUESTION, id);
  }

  void timedOut(SessionTransition t, String id) {
    if (t.turn().questions().containsKey(id)) {
      t.notice("the agent's question got no answer within " + Excerpts.duration(limit));
      replied(t, id, Optional.empty());
    }
  }

  void replied(SessionTransition t, String id, Optional<Map<String, List<String>>> given) {
    AgentQuestion question = t.turn().questions().get(id);
    if (question == null) {
      return;
    }
    Optional<String> problem = given.flatMap(question::problem);
    problem.ifPresent(why -> t.notice("the agent's question was declined: " + why));
    Optional<Map<String, List<String>>> answer = problem.isPresent() ? Optional.empty() : given;
    t.record(new SessionEvent.QuestionAnswered(t.turn().id(), id, answer));
    t.perform(new SessionEffect.Reply(t.turn().id(), id, answer));
    t.progressed();
  }
}
