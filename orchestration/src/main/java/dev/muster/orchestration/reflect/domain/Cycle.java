package dev.muster.orchestration.reflect.domain;

import dev.muster.core.machine.internal.Immutable;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.orchestration.run.domain.MemberTurn;
import dev.muster.orchestration.run.domain.MemberTurn.Purpose;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunEvent.GateEnded;
import dev.muster.orchestration.run.domain.RunEvent.IterationEnded;
import dev.muster.orchestration.run.domain.RunEvent.IterationStarted;
import dev.muster.orchestration.run.domain.RunEvent.IterationVerdict;
import dev.muster.orchestration.run.domain.RunEvent.MemberTurnRequested;
import dev.muster.orchestration.run.domain.RunOutcome;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.team.domain.Member;
import dev.muster.orchestration.team.domain.Team;
import dev.muster.review.finding.domain.ReviewReport;
import dev.muster.review.panel.domain.PanelTurns;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The cycle's state, and the moves that all modes share: plan if there is a planner, work, merge.
 * {@link Judging} and {@link OnePass} take it from there.
 *
 * @param baseline what each gate said before any work
 * @param lastChecks what each said the last time that they ran after work; empty until then
 * @param previous the latest earlier iteration that got as far as a plan
 * @param failures how many iterations in a row have failed
 */
record Cycle(
    RunSpec spec,
    List<GateEnded> baseline,
    List<GateEnded> lastChecks,
    Round round,
    Optional<Round> previous,
    Standing standing,
    Stalls stalls,
    int failures,
    Flights flights,
    Desks desks,
    Mail mail,
    Subject subject)
    implements ReflectCycle {
  private static final int REMINDERS = 2;

  @Override
  public int iteration() {
    return round.number();
  }

  @Override
  public List<MemberTurnRequested> inFlight() {
    return flights.inFlight();
  }

  @Override
  public boolean isStopping(String member) {
    return flights.stopping().contains(member);
  }

  @Override
  public List<String> unmerged() {
    return desks.where(Desks.Desk::unmerged);
  }

  @Override
  public List<String> owedMessages() {
    return mail.owed(team());
  }

  @Override
  public Optional<String> refusal(RunEvent.MessageSent message) {
    return mail.hasRoomFor(message, team())
        ? Optional.empty()
        : Optional.of(
            "a prompt holds at most "
                + Mail.LIMIT
                + " characters of messages; put the details in a file that the message names");
  }

  @Override
  public Optional<ReviewReport> review() {
    return round.review().or(() -> previous.flatMap(Round::review));
  }

  Team team() {
    return spec.team();
  }

  boolean isReflecting() {
    return team().mode() == Team.Mode.REFLECT;
  }

  /** In a team of reviewers, the orchestrator's own opinion would pass for their review. */
  boolean mayAnswerAlone() {
    return team().mode() == Team.Mode.ORCHESTRATOR && !team().onlyReviews();
  }

  boolean hasPlanner() {
    return isReflecting() || team().mode() == Team.Mode.ORCHESTRATOR;
  }

  @Override
  public Cycle apply(RunEvent event) {
    if (event instanceof GateEnded e && e.usageLimit().isPresent()) {
      return this;
    }
    if (event instanceof IterationStarted e) {
      // An iteration that never had a plan adds nothing, and must not bury what the last one found.
      Optional<Round> last = round.plan().isPresent() ? Optional.of(round) : previous;
      return new Cycle(
          spec,
          baseline,
          round.checks().isEmpty() || round.number() == 0
              ? lastChecks
              : Immutable.last(round.checks(), spec.gates().size()),
          Round.numbered(e.iteration()),
          last,
          standing,
          stalls,
          failures,
          flights,
          desks,
          mail.inNewIteration(),
          subject);
    }
    if ((event instanceof RunEvent.MemberTurnEnded finished && !flights.counts(finished.turn()))
        || (event instanceof MemberTurnRequested requested && inFlight().contains(requested))) {
      return new Cycle(
          spec,
          baseline,
          lastChecks,
          round,
          previous,
          standing,
          stalls,
          failures,
          flights.apply(event),
          desks,
          mail,
          subject);
    }
    return new Cycle(
        spec,
        event instanceof GateEnded e && e.iteration() == 0 ? Immutable.plus(baseline, e) : baseline,
        lastChecks,
        round.apply(event),
        previous,
        standing.apply(event, team()),
        stalls.apply(event, round),
        event instanceof IterationEnded e
            ? (e.verdict() == IterationVerdict.FAILED ? failures + 1 : 0)
            : failures,
        flights.apply(event),
        desks.apply(event),
        mail.apply(event, flights),
        subject.apply(event));
  }

  @Override
  public Move next(Optional<String> diff) {
    if (round.number() == 0) {
      return team().onlyReviews() && !subject.read()
          ? new Move.NeedChange(Subject.LIMIT)
          : new Move.Note(new IterationStarted(1));
    }
    if (round.end().isPresent()) {
      return isReflecting()
          ? Judging.conclude(this, round.end().get())
          : OnePass.conclude(this, round.end().get());
    }
    // Turns that run at once have one purpose.
    if (!inFlight().isEmpty()) {
      return prompt(
          inFlight().stream().map(MemberTurnRequested::member).toList(),
          inFlight().get(0).purpose(),
          diff);
    }
    if (!flights.cutOff().isEmpty()) {
      return prompt(
          flights.cutOff().stream().map(MemberTurn::member).toList(),
          flights.cutOff().get(0).purpose(),
          diff);
    }
    return Merging.next(this).orElseGet(() -> onward(diff));
  }

  private Move onward(Optional<String> diff) {
    Reviewers reviewers = new Reviewers(this);
    Optional<ReviewReport> unasked = reviewers.withoutAsking();
    if (unasked.isPresent()) {
      return round.review().isEmpty()
          ? new Move.Note(new RunEvent.FindingsMerged(round.number(), unasked.get()))
          : new Move.End(RunOutcome.FAILED, "the review is incomplete: " + unasked.get().reason());
    }
    if (hasPlanner() && round.plan().isEmpty() && !OnePass.isAnswered(this)) {
      return plan();
    }
    List<String> unfinished = reviewers.unfinished();
    if (!unfinished.isEmpty()) {
      return ask(spec.isParallel() ? unfinished : unfinished.subList(0, 1), Purpose.REVIEW, diff);
    }
    List<String> due = due();
    if (!due.isEmpty()) {
      return ask(due, Purpose.WORK, diff);
    }
    if (round.review().isEmpty()) {
      Optional<ReviewReport> review = reviewers.report();
      if (review.isPresent()) {
        return new Move.Note(new RunEvent.FindingsMerged(round.number(), review.get()));
      }
    }
    return isReflecting() ? Judging.afterWork(this) : OnePass.afterWork(this);
  }

  private Move plan() {
    List<MemberTurn> attempts = round.turns(Purpose.PLAN);
    if (attempts.size() > round.plans().size()) {
      MemberTurn reply = attempts.get(attempts.size() - 1);
      // An orchestrator that gave up over a denied tool needs a reminder, like one that wrote
      // prose.
      if (reply.outcome() != TurnOutcome.COMPLETED
          && (reply.outcome() != TurnOutcome.REFUSED || reply.result().denials().isEmpty())) {
        return failed(reply);
      }
      return new Move.Note(new RunEvent.PlanRead(Plan.read(reply.text(), workers())));
    }
    if (attempts.size() > REMINDERS) {
      String problems = String.join("; ", round.plans().get(REMINDERS).problems());
      return new Move.End(
          RunOutcome.FAILED,
          team().orchestrator().name()
              + " gave no usable assignment after "
              + REMINDERS
              + " reminders: "
              + problems);
    }
    return ask(team().orchestrator().name(), Purpose.PLAN);
  }

  private List<String> workers() {
    return team().workers().stream().map(Member::name).toList();
  }

  /** A worker's task in this iteration, if it has one; blank where the goal itself is the task. */
  Optional<String> task(String worker) {
    return hasPlanner()
        ? round.plan().stream()
            .flatMap(plan -> plan.assignments().stream())
            .filter(given -> given.worker().equals(worker))
            .map(Plan.Assignment::task)
            .findFirst()
        : Optional.of("");
  }

  /** Who works next. An approver waits until the others' work has landed, since it judges that. */
  private List<String> due() {
    List<String> done = round.turns(Purpose.WORK).stream().map(MemberTurn::member).toList();
    List<String> waiting =
        workers().stream()
            .filter(worker -> task(worker).isPresent() && !done.contains(worker))
            .toList();
    if (!spec.isParallel()) {
      return waiting.stream().limit(1).toList();
    }
    List<String> makers = Immutable.without(waiting, this::isApprover);
    return makers.isEmpty() ? waiting : makers;
  }

  boolean isApprover(String member) {
    return team().approver().equals(Optional.of(member));
  }

  Move ask(String member, Purpose purpose) {
    return ask(List.of(member), purpose, Optional.empty());
  }

  /** New turns start from all that has landed. A nudge is about the files as the radar saw them. */
  Move ask(List<String> members, Purpose purpose, Optional<String> diff) {
    List<String> behind =
        members.stream()
            .filter(member -> desks.of(member).behind() && desks.of(member).conflict().isEmpty())
            .toList();
    return behind.isEmpty() || purpose == Purpose.NUDGE
        ? prompt(members, purpose, diff)
        : catchUp(behind);
  }

  Move catchUp(List<String> members) {
    return new Move.CatchUp(
        members.stream()
            .map(
                member ->
                    new Move.CatchUp.Desk(
                        member, desks.of(member).conflict(), desks.of(member).oneSideMeant()))
            .toList());
  }

  private Move prompt(List<String> members, Purpose purpose, Optional<String> diff) {
    if (purpose == Purpose.WORK && diff.isEmpty() && members.stream().anyMatch(this::isApprover)) {
      return new Move.NeedDiff(WorkPrompt.DIFF_LIMIT);
    }
    Reviewers reviewers = new Reviewers(this);
    return new Move.Ask(
        purpose,
        members.stream()
            .map(member -> turn(member, purpose, diff, reviewers.question(member)))
            .toList());
  }

  private Move.Ask.Turn turn(
      String member, Purpose purpose, Optional<String> diff, Optional<PanelTurns.Ask> question) {
    boolean laterPart = purpose == Purpose.REVIEW && question.orElseThrow().beginsPart();
    Optional<String> fromPanel = question.map(PanelTurns.Ask::prompt);
    PromptText text =
        switch (purpose) {
          case PLAN -> round.plans().isEmpty() ? PlanPrompt.first(this) : PlanPrompt.reminder(this);
          case WORK -> WorkPrompt.of(this, member, diff, fromPanel);
          case REVIEW ->
              laterPart
                  ? WorkPrompt.of(this, member, diff, fromPanel)
                  : new PromptText().say(fromPanel.orElseThrow());
          case JUDGE -> JudgePrompt.of(this);
          case SUMMARY -> SummaryPrompt.of(this);
          case NUDGE -> MergePrompts.nudge(this, member);
          case RESOLVE -> MergePrompts.resolve(this, member);
          case MESSAGE -> WorkPrompt.message(this, member);
        };
    text.messages("A message to you from the user", mail.waitingFor(member));
    flights
        .cutOff(member)
        .ifPresent(turn -> text.interruption(turn, round.changers().contains(member)));
    return new Move.Ask.Turn(member, text.toString(), laterPart);
  }

  /** What stands against completing, but for the gates. */
  List<String> objections() {
    return Stream.concat(standing.objections(team(), round).stream(), desks.objections().stream())
        .toList();
  }

  boolean isCheckDue() {
    return round.checks().size() < round.checksDue(spec.gates().size());
  }

  Move check() {
    return new Move.Check(round.checks().size() % spec.gates().size());
  }

  Move failed(MemberTurn turn) {
    return new Move.Note(
        new IterationEnded(
            round.number(), IterationVerdict.FAILED, List.of(Standing.describe(turn)), false));
  }
}
