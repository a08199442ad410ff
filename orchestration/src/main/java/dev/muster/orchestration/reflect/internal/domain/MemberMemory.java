package dev.muster.orchestration.reflect.internal.domain;

import dev.muster.core.turn.domain.Preamble;
import dev.muster.orchestration.run.domain.MemberTurn;
import dev.muster.orchestration.run.domain.MemberTurn.Purpose;
import dev.muster.orchestration.run.domain.RunEvent;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What a member's conversation holds, and so what it need not be told again. It serves for one
 * move. A rewind takes the cycle's state back with the conversation, so it needs no care here.
 *
 * <p>Only a completed turn shows that its prompt arrived. An agent drops the start of a long
 * conversation, so once that may have happened the member is told everything anew.
 */
final class MemberMemory {
  /** Prompts and tool calls are not stored with the run, so their sizes are estimates. */
  private static final int PROMPT_SIZE = 8000;

  private static final int TOOL_CALL_SIZE = 2000;

  private final CycleState state;
  private final Optional<MemberTurn> question;
  private final List<Told> told = new ArrayList<>();
  private final List<Iteration> iterations;

  /** A completed turn, and how many of its iteration's events there were when it was asked for. */
  private record Told(MemberTurn turn, Iteration iteration, int events) {}

  MemberMemory(CycleState state, String member) {
    this.state = state;
    iterations = Stream.concat(state.earlier().stream(), Stream.of(state.current())).toList();
    question =
        state
            .pending()
            .cutOff(member)
            .filter(
                turn ->
                    TurnReader.completed(turn)
                        && TurnReader.question(turn).isPresent()
                        && turn.purpose() != Purpose.REVIEW);
    long size = 0;
    for (Iteration iteration : iterations) {
      int asked = 0;
      for (int i = 0; i < iteration.events().size(); i++) {
        RunEvent event = iteration.events().get(i);
        if (event instanceof RunEvent.MemberTurnRequested e && e.member().equals(member)) {
          asked = i;
        } else if (event instanceof RunEvent.MemberTurnEnded e
            && e.turn().member().equals(member)) {
          MemberTurn turn = e.turn();
          size +=
              PROMPT_SIZE
                  + turn.text().length()
                  + (long) TOOL_CALL_SIZE * turn.result().toolCalls();
          // A reviewer's later turn may begin a new conversation.
          if (size > Preamble.HISTORY_LIMIT || turn.purpose() == Purpose.REVIEW) {
            told.clear();
            size = 0;
          } else if (TurnReader.completed(turn)) {
            told.add(new Told(turn, iteration, asked));
          }
        }
      }
    }
  }

  /** The memory of a conversation that is about to begin. */
  static MemberMemory blank(CycleState state) {
    return new MemberMemory(state, "");
  }

  boolean isEmpty() {
    return !has(Purpose.values());
  }

  /** Whether it has had a prompt for one of these. One that it met with a question counts. */
  boolean has(Purpose... purposes) {
    return last(purposes).isPresent()
        || question.filter(turn -> List.of(purposes).contains(turn.purpose())).isPresent();
  }

  /** Its latest turn for one of these. */
  Optional<MemberTurn> last(Purpose... purposes) {
    return lastTold(purposes).map(Told::turn);
  }

  /** The iterations, oldest first, as they stood when it was given that turn; none without one. */
  List<Iteration> historyAt(Purpose... purposes) {
    return lastTold(purposes).stream()
        .flatMap(
            then ->
                Stream.concat(
                    iterations.stream().filter(one -> one.number() < then.iteration().number()),
                    Stream.of(
                        new Iteration(
                            then.iteration().number(),
                            then.iteration().events().subList(0, then.events())))))
        .toList();
  }

  /** The user's messages to the team that it has not had. */
  List<String> newAmendments() {
    long had =
        historyAt(Purpose.values()).stream()
            .flatMap(iteration -> iteration.all(RunEvent.MessageSent.class))
            .filter(message -> message.member().isEmpty())
            .count();
    return state.messages().forTeam(had);
  }

  private Optional<Told> lastTold(Purpose... purposes) {
    return told.stream()
        .filter(one -> List.of(purposes).contains(one.turn().purpose()))
        .reduce((earlier, later) -> later);
  }
}
