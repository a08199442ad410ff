package dev.muster.review.panel.internal.domain;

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
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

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
    private final List<ReviewerProgress> seats;

    private State(List<ReviewerProgress> seats) {
      this.seats = List.copyOf(seats);
    }
  }

  private final List<Member> members;
  private final PanelPrompts prompts;

  public PanelMachine(List<Member> members, PanelPrompts prompts) {
    this.members = List.copyOf(members);
    this.prompts = prompts;
  }

  public State initial() {
    return new State(members.stream().map(member -> new ReviewerProgress()).toList());
  }

  /** The step that follows from an input. One that is out of place changes nothing. */
  public Step<State, ReviewEvent, PanelEffect> next(State state, PanelInput input, Instant now) {
    Transition t = new Transition(state, now);
    if (!t.allEnded()) {
      t.take(input);
    }
    return new Step<>(new State(t.seats), t.events, t.effects);
  }

  private final class Transition {
    final List<ReviewerProgress> seats = new ArrayList<>();
    final List<ReviewEvent> events = new ArrayList<>();
    final List<PanelEffect> effects = new ArrayList<>();
    final Instant now;

    Transition(State state, Instant now) {
      state.seats.forEach(seat -> seats.add(seat.copy()));
      this.now = now;
    }

    boolean allEnded() {
      return seats.stream().allMatch(seat -> seat.phase == ReviewerProgress.Phase.ENDED);
    }

    void take(PanelInput input) {
      if (input instanceof PanelInput.Halt e) {
        IntStream.range(0, seats.size()).forEach(i -> stop(i, e.reason()));
      } else if (input instanceof PanelInput.OfSeat e) {
        onSeat(e, seats.get(e.seat()).phase);
      }
      startThoseWhoMay();
      if (allEnded()) {
        effects.add(
            new PanelEffect.Finish(
                seats.stream().map(seat -> seat.result.orElseThrow()).toList(),
                seats.stream().flatMap(seat -> seat.notices.stream()).toList()));
      }
    }

    private void onSeat(PanelInput.OfSeat input, ReviewerProgress.Phase phase) {
      if (input instanceof PanelInput.ToolBegan e && phase == ReviewerProgress.Phase.ASKING) {
        toolBegan(e);
      } else if (input instanceof PanelInput.Abandoned e
          && phase == ReviewerProgress.Phase.ASKING) {
        ReviewerProgress seat = seats.get(e.seat());
        seat.drafts = Immutable.plus(seat.drafts, ParsedAnswer.ofAbandoned(e.text()));
      } else if (input instanceof PanelInput.Answered e && phase == ReviewerProgress.Phase.ASKING) {
        answered(e.seat(), e.turn());
      } else if (input instanceof PanelInput.Closed && phase == ReviewerProgress.Phase.CLOSING) {
        closed(input.seat());
      } else if (input instanceof PanelInput.TimeUp && phase != ReviewerProgress.Phase.WAITING) {
        stop(
            input.seat(),
            "it reached its time limit of " + Excerpts.duration(prompts.limits().reviewerTime()));
      }
    }

    private void startThoseWhoMay() {
      for (int i = 0; i < seats.size(); i++) {
        ReviewerProgress seat = seats.get(i);
        if (seat.phase == ReviewerProgress.Phase.WAITING && hasRoom(members.get(i).lane())) {
          seat.began = now;
          seat.opens = members.get(i).tools() && prompts.plan().large();
          effects.add(new PanelEffect.SetTimer(i, prompts.limits().reviewerTime()));
          beginPart(i);
        }
      }
    }

    private boolean hasRoom(Optional<String> lane) {
      List<Optional<String>> busy =
          IntStream.range(0, seats.size())
              .filter(i -> seats.get(i).isBusy())
              .mapToObj(i -> members.get(i).lane())
              .toList();
      return busy.size() < prompts.limits().atOnce() && (lane.isEmpty() || !busy.contains(lane));
    }

    private void beginPart(int i) {
      ReviewerProgress seat = seats.get(i);
      seat.started = 0;
      seat.asked = 0;
      seat.tally = seat.tally.given(part(i));
      events.add(new ReviewEvent.PartStarted(name(i), seat.part + 1, parts(i).size()));
      ask(i, seat.opens ? PanelQuestion.TO_OPEN : PanelQuestion.SHOWN);
    }

    private void ask(int i, PanelQuestion question) {
      ReviewerProgress seat = seats.get(i);
      seat.phase = ReviewerProgress.Phase.ASKING;
      seat.question = question;
      seat.overCap = false;
      effects.add(
          new PanelEffect.Ask(
              i, prompts.text(question, members.get(i).tools(), seat.opens, seat.part)));
    }

    private void toolBegan(PanelInput.ToolBegan call) {
      ReviewerProgress seat = seats.get(call.seat());
      int before = seat.calls();
      seat.asked += call.onlyAsked() ? 1 : 0;
      seat.started += call.onlyAsked() ? 0 : 1;
      if (seat.question == PanelQuestion.WRITE_UP || seat.calls() > cap()) {
        if (!seat.overCap) {
          effects.add(new PanelEffect.Interrupt(call.seat()));
        }
        seat.overCap = true;
      } else if (seat.calls() > before) {
        events.add(
            new ReviewEvent.ToolCalled(
                name(call.seat()), seat.calls(), cap(), Excerpts.line(call.title(), 200)));
      }
    }

    /** Reviewers share their checkout, so any that is at work may have made the change. */
    private void noteEdits(ReviewerProgress seat, TurnResult turn) {
      List<String> atWork =
          IntStream.range(0, seats.size())
              .filter(i -> seats.get(i).phase == ReviewerProgress.Phase.ASKING)
              .mapToObj(this::name)
              .toList();
      turn.takenBack()
          .ifPresent(
              files ->
                  seat.notices =
                      Immutable.plus(
                          seat.notices,
                          String.join(" or ", atWork)
                              + " changed "
                              + Excerpts.some(files.paths())
                              + " in the reviewers' checkout; that was taken back, and the files as they were left are in "
                              + files.keptIn()));
      if (turn.cause().orElse(null) instanceof FailureCause.EditedOutside) {
        seat.notices = Immutable.plus(seat.notices, turn.reason());
      }
    }

    private void answered(int i, TurnResult turn) {
      ReviewerProgress seat = seats.get(i);
      noteEdits(seat, turn);
      ParsedAnswer reading = ParsedAnswer.of(turn);
      if (seat.first.isPresent()) {
        clarified(i, seat.first.get(), turn, reading);
      } else if (seat.stoppedFor.isPresent() || seat.overCap) {
        // The count decides, not the outcome: a quick agent can finish before the interrupt lands.
        setAside(i, turn, reading.unfinished());
        if (seat.stoppedFor.isPresent()) {
          conclude(i, ReviewerStatus.ABORTED, seat.stoppedFor.get());
        } else if (seat.question == PanelQuestion.WRITE_UP) {
          conclude(i, ReviewerStatus.ABORTED, capped() + ", and started a tool again");
        } else {
          askAgain(i, PanelQuestion.WRITE_UP, capped());
        }
      } else if (seat.question == PanelQuestion.TO_OPEN && sawNoDiff(i, turn, reading)) {
        setAside(i, turn, reading.unfinished());
        seat.opens = false;
        events.add(
            new ReviewEvent.AskedAgain(
                name(i), "it did not read the diffs, so it is given them in its prompt"));
        close(i);
      } else if (reading.kind() != ParsedAnswer.Kind.READABLE) {
        reject(i, turn, reading);
      } else if (!reading.unread().isEmpty() && mayAsk(seat)) {
        seat.first = Optional.of(turn);
        askAgain(i, PanelQuestion.CLARIFY, "words beside its answer may be an objection");
      } else {
        count(i, turn, reading.remarks(), reading.filesRead());
        finishPart(i, reading);
      }
    }

    private boolean mayAsk(ReviewerProgress seat) {
      return seat.question != PanelQuestion.RESTATE && seat.question != PanelQuestion.WRITE_UP;
    }

    /** The first answer's findings count whatever comes of the question, unless it is disowned. */
    private void clarified(int i, TurnResult firstTurn, TurnResult turn, ParsedAnswer second) {
      ReviewerProgress seat = seats.get(i);
      ParsedAnswer first = ParsedAnswer.of(firstTurn);
      seat.first = Optional.empty();
      if (second.kind() == ParsedAnswer.Kind.GAVE_UP) {
        setAside(i, firstTurn, first);
        setAside(i, turn, second);
        conclude(i, second.status(), second.reason());
      } else if (second.kind() != ParsedAnswer.Kind.READABLE || seat.overCap) {
        count(i, firstTurn, first.remarks(), first.filesRead());
        setAside(i, turn, second);
        finishPart(i, first);
      } else {
        Optional<List<String>> filesRead = first.filesRead().or(second::filesRead);
        List<Remark> kept = first.remarksNotIn(second);
        if (kept.isEmpty()) {
          seat.tally = seat.tally.setAside(firstTurn);
        } else {
          count(i, firstTurn, kept, filesRead);
        }
        seat.tally = seat.tally.unread(UnreadWords.after(first, second));
        count(i, turn, second.remarks(), filesRead);
        finishPart(i, second);
      }
    }

    /** An agent may have no tool to read with, or none that reaches outside its folder. */
    private boolean sawNoDiff(int i, TurnResult turn, ParsedAnswer reading) {
      boolean readNothing =
          reading.kind() == ParsedAnswer.Kind.GAVE_UP
              || part(i).unmarkedIn(turn.text()).equals(part(i).slices());
      return stoppedAtDenial(turn) || (turn.outcome() == TurnOutcome.COMPLETED && readNothing);
    }

    /** With the hunks in its prompt, it has been shown them, and only the cap leaves a doubt. */
    private List<String> notRead(int i, TurnResult turn, Optional<List<String>> listed) {
      ReviewerProgress seat = seats.get(i);
      if (seat.opens) {
        String words = seat.tally.said() + turn.text();
        return new ChangePart(part(i).unmarkedIn(words)).paths();
      }
      return seat.question == PanelQuestion.WRITE_UP
          ? listed.map(part(i)::notIn).orElse(part(i).paths())
          : List.of();
    }

    /** Some agents end their turn at the first call that is denied. */
    private boolean stoppedAtDenial(TurnResult turn) {
      return turn.outcome() == TurnOutcome.REFUSED && !turn.denials().isEmpty();
    }

    private void count(
        int i, TurnResult turn, List<Remark> remarks, Optional<List<String>> filesRead) {
      ReviewerProgress seat = seats.get(i);
      boolean capped = seat.question == PanelQuestion.WRITE_UP;
      seat.tally = seat.tally.counted(turn, remarks, notRead(i, turn, filesRead), capped);
    }

    private void setAside(int i, TurnResult turn, ParsedAnswer reading) {
      ReviewerProgress seat = seats.get(i);
      seat.tally = seat.tally.setAside(turn);
      seat.drafts = Immutable.plus(seat.drafts, reading);
    }

    private void finishPart(int i, ParsedAnswer answer) {
      ReviewerProgress seat = seats.get(i);
      seat.tally = seat.tally.unread(UnreadWords.of(answer));
      for (ParsedAnswer draft : seat.drafts) {
        seat.tally =
            seat.tally
                .unread(UnreadWords.ofRemarks(draft.remarksNotIn(answer)))
                .unread(UnreadWords.after(draft, answer));
      }
      seat.drafts = List.of();
      seat.part++;
      if (seat.part == parts(i).size()) {
        conclude(i, ReviewerStatus.OK, "");
      } else {
        close(i);
      }
    }

    private void reject(int i, TurnResult turn, ParsedAnswer reading) {
      ReviewerProgress seat = seats.get(i);
      if (seat.question == PanelQuestion.SHOWN && stoppedAtDenial(turn)) {
        setAside(i, turn, reading.unfinished());
        askAgain(i, PanelQuestion.GO_ON, reading.reason());
        return;
      }
      setAside(i, turn, reading);
      boolean mayRestate = mayAsk(seat);
      if (mayRestate && reading.kind() == ParsedAnswer.Kind.PROSE) {
        askAgain(i, PanelQuestion.RESTATE, reading.reason());
        return;
      }
      if (seat.question == PanelQuestion.WRITE_UP) {
        conclude(
            i, ReviewerStatus.ABORTED, capped() + ", and gave no write-up: " + reading.reason());
      } else {
        conclude(
            i,
            reading.status(),
            (mayRestate ? "" : "asked to restate its answer, it did not: ") + reading.reason());
      }
    }

    private void askAgain(int i, PanelQuestion question, String reason) {
      events.add(new ReviewEvent.AskedAgain(name(i), reason));
      ask(i, question);
    }

    private void stop(int i, String reason) {
      ReviewerProgress seat = seats.get(i);
      if (seat.phase == ReviewerProgress.Phase.WAITING) {
        end(i, seat.tally.result(name(i), ReviewerStatus.SKIPPED, reason, Duration.ZERO));
      } else if (seat.result.isEmpty() && seat.stoppedFor.isEmpty()) {
        seat.stoppedFor = Optional.of(reason);
        if (seat.phase == ReviewerProgress.Phase.ASKING) {
          effects.add(new PanelEffect.Interrupt(i));
        }
      }
    }

    private void conclude(int i, ReviewerStatus status, String reason) {
      seats.get(i).result = Optional.of(result(i, status, reason));
      close(i);
    }

    private void close(int i) {
      seats.get(i).phase = ReviewerProgress.Phase.CLOSING;
      effects.add(new PanelEffect.Close(i));
    }

    private void closed(int i) {
      ReviewerProgress seat = seats.get(i);
      seat.result
          .or(() -> seat.stoppedFor.map(reason -> result(i, ReviewerStatus.ABORTED, reason)))
          .ifPresentOrElse(result -> end(i, result), () -> beginPart(i));
    }

    /** The one way for a reviewer to end. */
    private void end(int i, ReviewerResult result) {
      seats.get(i).phase = ReviewerProgress.Phase.ENDED;
      seats.get(i).result = Optional.of(result);
      events.add(new ReviewEvent.ReviewerEnded(result));
    }

    private ReviewerResult result(int i, ReviewerStatus status, String reason) {
      ReviewerProgress seat = seats.get(i);
      String where =
          parts(i).size() > 1 ? " (part " + (seat.part + 1) + " of " + parts(i).size() + ")" : "";
      // The wall clock may have been set back.
      Duration time = now.isAfter(seat.began) ? Duration.between(seat.began, now) : Duration.ZERO;
      UnreadWords unsettled =
          seat.drafts.stream()
              .map(UnreadWords::ofFailure)
              .reduce(UnreadWords.NONE, UnreadWords::plus);
      return seat.tally.unread(unsettled).result(name(i), status, reason + where, time);
    }

    private String capped() {
      return "it was stopped at the cap of " + cap() + " tool calls";
    }

    private int cap() {
      return prompts.calls().cap();
    }

    private String name(int i) {
      return members.get(i).name();
    }

    private List<ChangePart> parts(int i) {
      return prompts.plan().parts(members.get(i).tools());
    }

    private ChangePart part(int i) {
      return parts(i).get(seats.get(i).part);
    }
  }
}
