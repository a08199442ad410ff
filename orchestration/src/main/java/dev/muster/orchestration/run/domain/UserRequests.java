package dev.muster.orchestration.run.domain;

import dev.muster.core.text.internal.Excerpts;
import dev.muster.orchestration.reflect.domain.ReflectCycle;
import dev.muster.orchestration.team.domain.Member;
import dev.muster.orchestration.team.domain.Team;
import dev.muster.orchestration.workspace.domain.Snapshot;
import java.util.Optional;

/**
 * What a user may ask of a run: to send a message, to stop a member, or to rewind. Each request is
 * answered by one {@link RunEffect.Reply}.
 *
 * <p>A request to rewind is stored first. From then on every driver ends what is under way, saves
 * it, and restores the worktrees and the conversations, which is safe to repeat; only then does the
 * run's own state go back. So a crash at any point leaves nothing half rewound for a member to see.
 */
final class UserRequests {
  private UserRequests() {}

  static void answer(RunTransition run, RunInput.Request request) {
    Optional<String> refusal = unavailable(run);
    if (refusal.isEmpty()) {
      if (request instanceof RunInput.Send e) {
        refusal = send(run, e);
      } else if (request instanceof RunInput.StopMember e) {
        refusal = stopMember(run, e.member());
      } else if (request instanceof RunInput.Rewind e) {
        refusal = rewindRefusal(run.facts(), e);
        if (refusal.isEmpty()) {
          beginRewind(run, e);
        }
      } else {
        throw new AssertionError("the run machine has no transition for " + request);
      }
    }
    run.perform(new RunEffect.Reply(refusal));
  }

  private static Optional<String> unavailable(RunTransition run) {
    if (run.state().facts().isEmpty() || run.isTakingOver()) {
      return Optional.of("the run has not begun");
    }
    if (run.facts().ended().isPresent() || run.facts().stopping().isPresent()) {
      return Optional.of(
          run.facts().ended().isPresent() ? "the run has ended" : "the run is ending");
    }
    return run.facts().rewinding().map(asked -> "the run is being rewound");
  }

  private static Optional<String> send(RunTransition run, RunInput.Send send) {
    Team team = run.facts().spec().team();
    Optional<Member> member = send.member().flatMap(team::member);
    if (member.isEmpty() && send.member().isPresent()) {
      return unknown(send.member().get());
    }
    if (member.isPresent() && !team.speakers().contains(member.get())) {
      return Optional.of(member.get().name() + " has no turns in " + team.mode().label() + " mode");
    }
    RunEvent.MessageSent message = new RunEvent.MessageSent(member.map(Member::name), send.text());
    Optional<String> refusal = run.facts().cycle().refusal(message);
    if (refusal.isEmpty()) {
      run.record(message);
    }
    return refusal;
  }

  private static Optional<String> stopMember(RunTransition run, String name) {
    Optional<String> member = run.facts().spec().team().member(name).map(Member::name);
    if (member.isEmpty()) {
      return unknown(name);
    }
    if (run.facts().inFlight(member.get()).isEmpty()) {
      return Optional.of(member.get() + " is not working");
    }
    if (!run.facts().cycle().isStopping(member.get())) {
      run.record(new RunEvent.MemberStopped(member.get()));
      run.stopTasks(
          task -> task instanceof RunEffect.TakeTurn turn && turn.member().equals(member.get()));
    }
    return Optional.empty();
  }

  private static Optional<String> unknown(String name) {
    return Optional.of("the team has no member '" + Excerpts.line(name, 100) + "'");
  }

  static Optional<String> rewindRefusal(RunFacts facts, RunInput.Rewind rewind) {
    int begun = facts.history().rewindPoints().size();
    if (facts.spec().inPlace()) {
      return Optional.of(
          "it works in place, where a rewind could take back your own changes; rewind to a checkpoint instead");
    }
    if (rewind.iteration() < 1 || rewind.iteration() > begun) {
      return Optional.of(
          "it has no iteration "
              + rewind.iteration()
              + (begun == 0
                  ? ": none has begun"
                  : begun == 1 ? "; only 1 has begun" : "; give 1 to " + begun));
    }
    ReflectCycle then = facts.history().before(rewind.iteration()).cycle();
    return Budgets.exhaustedDespiteRewind(facts)
        .or(() -> then.refusal(new RunEvent.MessageSent(Optional.empty(), rewind.instruction())));
  }

  /** A setup command is left to finish, since the rewind keeps what it installs. */
  static void beginRewind(RunTransition run, RunInput.Rewind rewind) {
    run.record(new RunEvent.RewindRequested(rewind.iteration(), rewind.instruction()));
    run.stopTasks(task -> !(task instanceof RunEffect.RunSetup));
  }

  static void restoreForRewind(RunTransition run, RunEvent.RewindRequested asked) {
    TurnHistory history = run.facts().history();
    TurnHistory.RewindPoint point = history.before(asked.iteration());
    Snapshot base = point.workspaces().own().orElseThrow().site().start();
    boolean baseMoved = !base.equals(run.facts().workspaces().own().orElseThrow().site().start());
    run.await(
        step ->
            new RunEffect.Restore(
                step,
                history.rewinds() + 1,
                point.workspaces().own().orElseThrow().latest(),
                point.workspaces().byMember(WorkspaceProgress.Entry::latest),
                history.lastTurns(point.turns()),
                Optional.of(base).filter(any -> baseMoved)));
  }

  /** The instruction follows the iteration's start, so that another rewind to it drops this one. */
  static void finishRewind(RunTransition run) {
    RunEvent.RewindRequested asked = run.facts().rewinding().orElseThrow();
    run.record(new RunEvent.RunRewound(asked.iteration()));
    run.record(new RunEvent.IterationStarted(asked.iteration()));
    if (!asked.instruction().isBlank()) {
      run.record(new RunEvent.MessageSent(Optional.empty(), asked.instruction()));
    }
  }
}
