package dev.muster.review.panel.internal.domain;

import static dev.muster.review.panel.internal.domain.PanelQuestion.CLARIFY;
import static dev.muster.review.panel.internal.domain.PanelQuestion.GO_ON;
import static dev.muster.review.panel.internal.domain.PanelQuestion.RESTATE;
import static dev.muster.review.panel.internal.domain.PanelQuestion.REVIEW_INLINE;
import static dev.muster.review.panel.internal.domain.PanelQuestion.REVIEW_STORED;
import static dev.muster.review.panel.internal.domain.PanelQuestion.WRITE_UP;
import static java.util.stream.Collectors.joining;

import dev.muster.core.machine.domain.Step;
import dev.muster.core.machine.internal.Immutable;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.core.turn.domain.FailureCause;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.core.turn.domain.TurnResult;
import dev.muster.review.finding.domain.Remark;
import dev.muster.review.finding.domain.ReviewerResult;
import dev.muster.review.finding.domain.ReviewerStatus;
import dev.muster.review.finding.internal.domain.ParsedAnswer;
import dev.muster.review.finding.internal.domain.UnreadWords;
import dev.muster.review.panel.domain.ReviewEvent;
import dev.muster.review.panel.internal.domain.ReviewerProgress.Phase;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Every decision of a review up to the merge, as a pure function.
 *
 * <p>A reviewer takes the parts in order, each in a fresh session, and is ok only if it gives a
 * readable answer to all of them. It holds its place and its lane until its last session is closed.
 * On each part it may be asked once to go on after a denial, once to restate prose or clarify words
 * beside its findings, and last of all to write up after the tool cap. Whatever it said in a turn
 * that does not count, and has not said again, ends up among its unread words.
 */
public final class PanelMachine {
  /** What the machine needs to know of a reviewer. */
  public record Member(String name, boolean tools, Optional<String> lane) {}

  /** The panel's progress. Immutable. */
  public static final class State {
    private final List<ReviewerProgress> reviewers;

    private State(List<ReviewerProgress> reviewers) {
      this.reviewers = reviewers;
    }
  }

  private final List<Member> members;
  private final PanelPrompts prompts;
  private final ReviewPlan plan;

  public PanelMachine(List<Member> members, PanelPrompts prompts) {
    this.members = List.copyOf(members);
    this.prompts = prompts;
    plan = prompts.plan();
  }

  public State initial() {
    List<ReviewerProgress> reviewers = new ArrayList<>();
    for (Member member : members) {
      reviewers.add(new ReviewerProgress(reviewers.size(), member, plan.parts(member.tools())));
    }
    return new State(List.copyOf(reviewers));
  }

  /** The step that follows from an input. One that is out of place changes nothing. */
  public Step<State, ReviewEvent, PanelEffect> next(State state, PanelInput input, Instant now) {
    Transition transition = new Transition(state, now);
    if (!transition.allEnded()) {
      transition.take(input);
    }
    return new Step<>(new State(transition.all), transition.events, transition.effects);
  }

  private final class Transition {
    final List<ReviewerProgress> all;
    final List<ReviewEvent> events = new ArrayList<>();
    final List<PanelEffect> effects = new ArrayList<>();
    final Instant now;
    final int cap = plan.toolCalls().cap();

    Transition(State state, Instant now) {
      all = state.reviewers.stream().map(ReviewerProgress::copy).toList();
      this.now = now;
    }

    boolean allEnded() {
      return all.stream().allMatch(reviewer -> reviewer.phase == Phase.ENDED);
    }

    void take(PanelInput input) {
      if (input instanceof PanelInput.Halt e) {
        all.forEach(reviewer -> stop(reviewer, e.reason()));
      } else if (input instanceof PanelInput.AboutReviewer e) {
        take(all.get(e.reviewer()), e);
      }
      for (ReviewerProgress reviewer : all) {
        if (reviewer.phase == Phase.WAITING && mayStart(reviewer.member.lane())) {
          start(reviewer);
        }
      }
      if (allEnded()) {
        effects.add(
            new PanelEffect.Finish(
                all.stream().map(reviewer -> reviewer.result.orElseThrow()).toList(),
                all.stream().flatMap(reviewer -> reviewer.notices.stream()).toList()));
      }
    }

    private void take(ReviewerProgress reviewer, PanelInput.AboutReviewer input) {
      Phase phase = reviewer.phase;
      if (input instanceof PanelInput.ToolBegan e && phase == Phase.ASKING) {
        onToolBegan(reviewer, e);
      } else if (input instanceof PanelInput.Abandoned e && phase == Phase.ASKING) {
        reviewer.drafts = Immutable.plus(reviewer.drafts, ParsedAnswer.ofAbandoned(e.text()));
      } else if (input instanceof PanelInput.Answered e && phase == Phase.ASKING) {
        noteEdits(reviewer, e.turn());
        onAnswer(reviewer, e.turn(), ParsedAnswer.of(e.turn()));
      } else if (input instanceof PanelInput.Closed && phase == Phase.CLOSING) {
        onClosed(reviewer);
      } else if (input instanceof PanelInput.TimeUp && phase != Phase.WAITING) {
        String limit = Excerpts.duration(plan.limits().reviewerTime());
        stop(reviewer, "it reached its time limit of " + limit);
      }
    }

    private boolean mayStart(Optional<String> lane) {
      List<Optional<String>> busy =
          all.stream().filter(ReviewerProgress::isBusy).map(each -> each.member.lane()).toList();
      return busy.size() < plan.limits().atOnce() && (lane.isEmpty() || !busy.contains(lane));
    }

    private void start(ReviewerProgress reviewer) {
      reviewer.began = now;
      reviewer.opensDiffs = reviewer.member.tools() && plan.large();
      effects.add(new PanelEffect.SetTimer(reviewer.index, plan.limits().reviewerTime()));
      beginPart(reviewer);
    }

    private void beginPart(ReviewerProgress reviewer) {
      reviewer.callsStarted = 0;
      reviewer.callsRequested = 0;
      reviewer.partsGiven = reviewer.partIndex + 1;
      events.add(
          new ReviewEvent.PartStarted(reviewer.name(), reviewer.partsGiven, reviewer.parts.size()));
      ask(reviewer, reviewer.opensDiffs ? REVIEW_STORED : REVIEW_INLINE);
    }

    private void ask(ReviewerProgress reviewer, PanelQuestion question) {
      reviewer.phase = Phase.ASKING;
      reviewer.question = question;
      reviewer.overCap = false;
      String prompt =
          prompts.text(question, reviewer.member.tools(), reviewer.opensDiffs, reviewer.partIndex);
      effects.add(new PanelEffect.Ask(reviewer.index, prompt));
    }

    private void askAgain(ReviewerProgress reviewer, PanelQuestion question, String reason) {
      events.add(new ReviewEvent.AskedAgain(reviewer.name(), reason));
      ask(reviewer, question);
    }

    private void onToolBegan(ReviewerProgress reviewer, PanelInput.ToolBegan call) {
      int before = reviewer.calls();
      reviewer.callsRequested += call.onlyAsked() ? 1 : 0;
      reviewer.callsStarted += call.onlyAsked() ? 0 : 1;
      if (reviewer.question == WRITE_UP || reviewer.calls() > cap) {
        if (!reviewer.overCap) {
          effects.add(new PanelEffect.Interrupt(reviewer.index));
        }
        reviewer.overCap = true;
      } else if (reviewer.calls() > before) {
        String title = Excerpts.line(call.title(), 200);
        events.add(new ReviewEvent.ToolCalled(reviewer.name(), reviewer.calls(), cap, title));
      }
    }

    private void noteEdits(ReviewerProgress reviewer, TurnResult turn) {
      if (turn.takenBack().isPresent()) {
        // Reviewers share their checkout, so any that is at work may have made the change.
        String notice =
            all.stream()
                    .filter(each -> each.phase == Phase.ASKING)
                    .map(ReviewerProgress::name)
                    .collect(joining(" or "))
                + " changed "
                + Excerpts.some(turn.takenBack().get().paths())
                + " in the reviewers' checkout; that was taken back, and the files as they were left are in "
                + turn.takenBack().get().keptIn();
        reviewer.notices = Immutable.plus(reviewer.notices, notice);
      }
      if (turn.cause().orElse(null) instanceof FailureCause.EditedOutside) {
        reviewer.notices = Immutable.plus(reviewer.notices, turn.reason());
      }
    }

    private void onAnswer(ReviewerProgress reviewer, TurnResult turn, ParsedAnswer answer) {
      if (reviewer.beingClarified.isPresent()) {
        onClarification(reviewer, turn, answer);
      } else if (reviewer.stoppedFor.isPresent() || reviewer.overCap) {
        // The count decides, not the outcome: a quick agent can finish before the interrupt lands.
        reviewer.setAside(turn, answer.unfinished());
        if (reviewer.stoppedFor.isPresent()) {
          conclude(reviewer, ReviewerStatus.ABORTED, reviewer.stoppedFor.get());
        } else if (reviewer.question == WRITE_UP) {
          conclude(reviewer, ReviewerStatus.ABORTED, stoppedAtCap() + ", and started a tool again");
        } else {
          askAgain(reviewer, WRITE_UP, stoppedAtCap());
        }
      } else if (reviewer.question == REVIEW_STORED && sawNoDiff(reviewer.part(), turn, answer)) {
        reviewer.setAside(turn, answer.unfinished());
        reviewer.opensDiffs = false;
        String why = "it did not read the diffs, so it is given them in its prompt";
        events.add(new ReviewEvent.AskedAgain(reviewer.name(), why));
        close(reviewer);
      } else if (answer.kind() != ParsedAnswer.Kind.READABLE) {
        onUnreadable(reviewer, turn, answer);
      } else if (!answer.unread().isEmpty() && reviewer.mayBeAskedAgain()) {
        reviewer.beingClarified = Optional.of(turn);
        askAgain(reviewer, CLARIFY, "words beside its answer may be an objection");
      } else {
        reviewer.count(turn, answer.remarks(), answer.filesRead());
        finishPart(reviewer, answer);
      }
    }

    /** The first answer's findings count whatever comes of the question, unless it is disowned. */
    private void onClarification(ReviewerProgress reviewer, TurnResult turn, ParsedAnswer second) {
      TurnResult firstTurn = reviewer.beingClarified.orElseThrow();
      ParsedAnswer first = ParsedAnswer.of(firstTurn);
      reviewer.beingClarified = Optional.empty();
      if (second.kind() == ParsedAnswer.Kind.GAVE_UP) {
        reviewer.setAside(firstTurn, first);
        reviewer.setAside(turn, second);
        conclude(reviewer, second.status(), second.reason());
      } else if (second.kind() != ParsedAnswer.Kind.READABLE || reviewer.overCap) {
        reviewer.count(firstTurn, first.remarks(), first.filesRead());
        reviewer.setAside(turn, second);
        finishPart(reviewer, first);
      } else {
        Optional<List<String>> filesRead = first.filesRead().or(second::filesRead);
        List<Remark> notRepeated = first.remarksNotIn(second);
        if (notRepeated.isEmpty()) {
          reviewer.supersede(firstTurn);
        } else {
          reviewer.count(firstTurn, notRepeated, filesRead);
        }
        reviewer.unread = reviewer.unread.plus(UnreadWords.after(first, second));
        reviewer.count(turn, second.remarks(), filesRead);
        finishPart(reviewer, second);
      }
    }

    private void onUnreadable(ReviewerProgress reviewer, TurnResult turn, ParsedAnswer answer) {
      boolean mayGoOn = reviewer.question == REVIEW_INLINE && stoppedAtDenial(turn);
      reviewer.setAside(turn, mayGoOn ? answer.unfinished() : answer);
      if (mayGoOn) {
        askAgain(reviewer, GO_ON, answer.reason());
      } else if (reviewer.question == WRITE_UP) {
        String why = stoppedAtCap() + ", and gave no write-up: " + answer.reason();
        conclude(reviewer, ReviewerStatus.ABORTED, why);
      } else if (reviewer.question == RESTATE) {
        String why = "asked to restate its answer, it did not: " + answer.reason();
        conclude(reviewer, answer.status(), why);
      } else if (answer.kind() == ParsedAnswer.Kind.PROSE) {
        askAgain(reviewer, RESTATE, answer.reason());
      } else {
        conclude(reviewer, answer.status(), answer.reason());
      }
    }

    private void finishPart(ReviewerProgress reviewer, ParsedAnswer answer) {
      reviewer.finishPart(answer);
      if (reviewer.partIndex == reviewer.parts.size()) {
        conclude(reviewer, ReviewerStatus.OK, "");
      } else {
        close(reviewer);
      }
    }

    private void stop(ReviewerProgress reviewer, String reason) {
      if (reviewer.phase == Phase.WAITING) {
        end(reviewer, reviewer.toResult(ReviewerStatus.SKIPPED, reason, now));
      } else if (reviewer.result.isEmpty() && reviewer.stoppedFor.isEmpty()) {
        reviewer.stoppedFor = Optional.of(reason);
        if (reviewer.phase == Phase.ASKING) {
          effects.add(new PanelEffect.Interrupt(reviewer.index));
        }
      }
    }

    private void conclude(ReviewerProgress reviewer, ReviewerStatus status, String reason) {
      reviewer.result = Optional.of(reviewer.toResult(status, reason, now));
      close(reviewer);
    }

    private void close(ReviewerProgress reviewer) {
      reviewer.phase = Phase.CLOSING;
      effects.add(new PanelEffect.Close(reviewer.index));
    }

    private void onClosed(ReviewerProgress reviewer) {
      if (reviewer.result.isPresent()) {
        end(reviewer, reviewer.result.get());
      } else if (reviewer.stoppedFor.isPresent()) {
        end(reviewer, reviewer.toResult(ReviewerStatus.ABORTED, reviewer.stoppedFor.get(), now));
      } else {
        beginPart(reviewer);
      }
    }

    /** The one way for a reviewer to end. */
    private void end(ReviewerProgress reviewer, ReviewerResult result) {
      reviewer.phase = Phase.ENDED;
      reviewer.result = Optional.of(result);
      events.add(new ReviewEvent.ReviewerEnded(result));
    }

    private String stoppedAtCap() {
      return "it was stopped at the cap of " + cap + " tool calls";
    }
  }

  /** An agent may have no tool to read with, or none that reaches outside its folder. */
  private static boolean sawNoDiff(ChangePart part, TurnResult turn, ParsedAnswer answer) {
    boolean readNothing =
        answer.kind() == ParsedAnswer.Kind.GAVE_UP
            || part.unmarkedIn(turn.text()).equals(part.slices());
    return stoppedAtDenial(turn) || (turn.outcome() == TurnOutcome.COMPLETED && readNothing);
  }

  /** Some agents end their turn at the first call that is denied. */
  private static boolean stoppedAtDenial(TurnResult turn) {
    return turn.outcome() == TurnOutcome.REFUSED && !turn.denials().isEmpty();
  }
}
