package dev.muster.core.transcript.domain;

import dev.muster.core.agent.domain.AgentQuestion;
import dev.muster.core.text.internal.Rope;
import dev.muster.core.turn.domain.Prompt;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.TurnOutcome;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One thing to draw in a chat. Immutable, and equal by value. More kinds may be added, and {@link
 * #text} will do for one that you do not know.
 */
public sealed interface TranscriptItem {
  /** The id of its turn, which is also that of the turn's checkpoint; empty if it is of none. */
  String turn();

  /** The item in plain words. They may be an agent's, so never render them as HTML. */
  String text();

  /** What the user sent, without what hooks and notices added. It begins a turn. */
  record UserMessage(String turn, Prompt prompt) implements TranscriptItem {
    @Override
    public String text() {
      return prompt.text();
    }
  }

  /** What the agent said, or thought, without a break. It grows while it is streamed. */
  final class AgentText implements TranscriptItem {
    private final String turn;
    private final boolean reasoning;
    private final Rope text;

    AgentText(String turn, boolean reasoning, Rope text) {
      this.turn = turn;
      this.reasoning = reasoning;
      this.text = text;
    }

    AgentText plus(String more) {
      return new AgentText(turn, reasoning, text.plus(more));
    }

    @Override
    public String turn() {
      return turn;
    }

    @Override
    public String text() {
      return text.toString();
    }

    /** Whether it is the model's reasoning, and no part of the answer. */
    public boolean isReasoning() {
      return reasoning;
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof AgentText that
          && turn.equals(that.turn)
          && reasoning == that.reasoning
          && text.equals(that.text);
    }

    @Override
    public int hashCode() {
      return Objects.hash(turn, reasoning, text);
    }

    @Override
    public String toString() {
      return "AgentText[turn=" + turn + ", reasoning=" + reasoning + ", text=" + text + "]";
    }
  }

  /**
   * A tool call, from its announcement or request to its end.
   *
   * @param call all that is known of it so far, with its diffs and locations
   * @param output the latest of what it has printed; once it has ended, its result; or why it was
   *     denied
   */
  record ToolCard(String turn, ToolCall call, Status status, String output)
      implements TranscriptItem {
    @Override
    public String text() {
      return call.title() + " (" + status.name().toLowerCase(Locale.ROOT) + ")";
    }

    /** How far a call is. */
    public enum Status {
      /** It waits for permission. */
      ASKING,
      RUNNING,
      SUCCEEDED,
      FAILED,
      DENIED,
      /** Its turn ended, and the agent never said how the call did. */
      UNFINISHED
    }
  }

  /**
   * What the agent asked its user.
   *
   * @param answer empty while it is open, and if it was declined or its turn ended first
   */
  record Question(
      String turn,
      AgentQuestion question,
      boolean isOpen,
      Optional<Map<String, List<String>>> answer)
      implements TranscriptItem {
    @Override
    public String text() {
      return question.text();
    }
  }

  /**
   * Words of Muster's or the host's, such as a radar's nudge. They are never the user's. One that
   * was sent as a prompt begins a turn.
   */
  record Notice(String turn, String text) implements TranscriptItem {}

  /** The end of a turn, and so the place for its diff and its rewind. Notices may follow it. */
  record TurnEnd(String turn, TurnOutcome outcome, String reason) implements TranscriptItem {
    @Override
    public String text() {
      return outcome.label() + (reason.isEmpty() ? "" : ": " + reason);
    }
  }
}
