package dev.muster.orchestration.run.domain;

import dev.muster.core.text.internal.Excerpts;
import dev.muster.orchestration.team.domain.Member;
import dev.muster.orchestration.team.domain.Team;
import java.util.Optional;

/** What a user may ask of a run. Each request is answered by one {@link RunEffect.Reply}. */
final class Requests {
  private Requests() {}

  static void take(RunTransition t, RunInput.Request request) {
    Optional<String> refusal = unavailable(t);
    if (refusal.isEmpty()) {
      if (request instanceof RunInput.Send e) {
        refusal = send(t, e);
      } else if (request instanceof RunInput.StopMember e) {
        refusal = stop(t, e.member());
      } else if (request instanceof RunInput.Rewind e) {
        refusal = Rewinds.obstacle(t.facts(), e);
        if (refusal.isEmpty()) {
          Rewinds.begin(t, e);
        }
      } else {
        throw new AssertionError("the run machine has no transition for " + request);
      }
    }
    t.perform(new RunEffect.Reply(refusal));
  }

  private static Optional<String> unavailable(RunTransition t) {
    if (t.state().facts().isEmpty() || t.isTakingOver()) {
      return Optional.of("the run has not begun");
    }
    if (t.facts().ended().isPresent() || t.facts().stopping().isPresent()) {
      return Optional.of(t.facts().ended().isPresent() ? "the run has ended" : "the run is ending");
    }
    return t.facts().rewinding().map(asked -> "the run is being rewound");
  }

  private static Optional<String> send(RunTransition t, RunInput.Send send) {
    Team team = t.facts().spec().team();
    Optional<Member> member = send.member().flatMap(team::member);
    if (member.isEmpty() && send.member().isPresent()) {
      return unknown(send.member().get());
    }
    if (member.isPresent() && !team.speakers().contains(member.get())) {
      return Optional.of(member.get().name() + " has no turns in " + team.mode().label() + " mode");
    }
    RunEvent.MessageSent message = new RunEvent.MessageSent(member.map(Member::name), send.text());
    Optional<String> refusal = t.facts().cycle().refusal(message);
    if (refusal.isEmpty()) {
      t.record(message);
    }
    return refusal;
  }

  private static Optional<String> stop(RunTransition t, String name) {
    Optional<String> member = t.facts().spec().team().member(name).map(Member::name);
    if (member.isEmpty()) {
      return unknown(name);
    }
    if (t.facts().inFlight(member.get()).isEmpty()) {
      return Optional.of(member.get() + " is not working");
    }
    if (!t.facts().cycle().isStopping(member.get())) {
      t.record(new RunEvent.MemberStopped(member.get()));
      t.hurry(
          task -> task instanceof RunEffect.TakeTurn turn && turn.member().equals(member.get()));
    }
    return Optional.empty();
  }

  private static Optional<String> unknown(String name) {
    return Optional.of("the team has no member '" + Excerpts.line(name, 100) + "'");
  }
}
