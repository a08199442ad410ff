package dev.muster.fakes;

import static java.util.Objects.requireNonNull;

import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.agent.domain.AgentQuestion;
import dev.muster.core.agent.domain.StopReason;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.ToolKind;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * What a {@link ScriptedAgent} does in one turn. Immutable: each method returns a longer script.
 *
 * <p>A script with no ending ends {@link StopReason#FINISHED}. Adding a step after an ending throws
 * {@link IllegalStateException}. A cancel stops the script wherever it is, unless it is {@link
 * #ignoringCancel}.
 */
public final class Script {
  private final List<ScriptStep> steps;
  private final boolean ignoresCancel;

  private Script(List<ScriptStep> steps, boolean ignoresCancel) {
    this.steps = steps;
    this.ignoresCancel = ignoresCancel;
  }

  /** A script that does nothing. */
  public static Script empty() {
    return new Script(List.of(), false);
  }

  /** A script that begins by saying this. */
  public static Script says(String text) {
    return empty().say(text);
  }

  /** Sends a piece of the answer. */
  public Script say(String text) {
    return emit(new AgentEvent.Text(requireNonNull(text, "text")));
  }

  /** Sends a piece of reasoning. */
  public Script think(String text) {
    return emit(new AgentEvent.Reasoning(requireNonNull(text, "text")));
  }

  /** Stays silent for a while. */
  public Script pause(Duration duration) {
    if (duration.isNegative()) {
      throw new IllegalArgumentException("a pause cannot last " + duration);
    }
    return then(new ScriptStep.Pause(duration));
  }

  /**
   * Sends any event as it is, such as a plan or live output, and waits for nothing. A turn's last
   * event is an ending.
   */
  public Script emit(AgentEvent event) {
    return then(new ScriptStep.Emit(requireNonNull(event, "event")));
  }

  /** Starts a tool and ends it with success. */
  public Script tool(ToolCall call, String output) {
    return emit(new AgentEvent.ToolStarted(call))
        .emit(new AgentEvent.ToolEnded(call.id(), true, requireNonNull(output, "output")));
  }

  /**
   * Asks permission, waits for the answer and plays one branch; then goes on, unless that ended.
   */
  public Script ask(ToolCall call, Script ifAllowed, Script ifDenied) {
    return then(
        new ScriptStep.Ask(
            requireNonNull(call, "call"),
            requireNonNull(ifAllowed, "ifAllowed"),
            requireNonNull(ifDenied, "ifDenied")));
  }

  /**
   * Starts an {@link ToolKind#EDIT} tool and asks permission. If allowed, really writes the file in
   * UTF-8, relative to the session's folder and with any missing parents. The tool fails if it is
   * denied or the file cannot be written; the script goes on either way.
   */
  public Script write(String relativePath, String content) {
    return then(
        new ScriptStep.Write(
            requireNonNull(relativePath, "relativePath"),
            requireNonNull(content, "content"),
            List.of()));
  }

  /** As {@link #write}, with a diff from what the script says that the file held. */
  public Script edit(String relativePath, String before, String after) {
    ToolCall.Diff diff =
        new ToolCall.Diff(
            requireNonNull(relativePath, "relativePath"),
            Optional.of(before),
            requireNonNull(after, "after"));
    return then(new ScriptStep.Write(relativePath, after, List.of(diff)));
  }

  /**
   * Asks the user, waits, and plays what the function makes of the answer, which is empty if
   * declined.
   */
  public Script question(
      AgentQuestion question, Function<Optional<Map<String, List<String>>>, Script> next) {
    return then(
        new ScriptStep.Question(
            requireNonNull(question, "question"), requireNonNull(next, "next")));
  }

  /**
   * Runs a blocking action on the session's executor, given the session's folder. It sends no
   * event. A cancel interrupts it. If it throws, the turn fails.
   */
  public Script run(Consumer<Path> action) {
    requireNonNull(action, "action");
    return then(
        new ScriptStep.Block(
            folder -> {
              action.accept(folder);
              return empty();
            }));
  }

  /** Ending: plays the body at once, and again after each pause, until cancelled. */
  public Script forever(Duration every, Script body) {
    if (every.isNegative() || every.isZero()) {
      throw new IllegalArgumentException(
          "repeating every " + every + " would let no time pass; give a positive duration");
    }
    return then(new ScriptStep.Forever(every, requireNonNull(body, "body")));
  }

  /** Ending: the turn ends for this reason. */
  public Script stop(StopReason reason) {
    return emit(new AgentEvent.Ended(requireNonNull(reason, "reason")));
  }

  /** Ending: the turn fails, and the session can take another. */
  public Script fail(String reason) {
    return emit(new AgentEvent.Failed(requireNonNull(reason, "reason")));
  }

  /** Ending: the turn fails, and the session is no longer alive and cannot be resumed. */
  public Script die(String reason) {
    return then(new ScriptStep.Die(requireNonNull(reason, "reason")));
  }

  /** Ending: silence until cancelled. */
  public Script hang() {
    return then(new ScriptStep.Hang());
  }

  /**
   * Makes the whole script play on through a cancel. If it has no ending it does not finish, but
   * stays silent until its session is closed. May be called before or after an ending.
   */
  public Script ignoringCancel() {
    return new Script(steps, true);
  }

  @Override
  public String toString() {
    return "Script" + steps + (ignoresCancel ? " ignoring cancel" : "");
  }

  List<ScriptStep> steps() {
    return steps;
  }

  boolean ignoresCancel() {
    return ignoresCancel;
  }

  Script then(ScriptStep step) {
    if (!steps.isEmpty() && steps.get(steps.size() - 1).isEnding()) {
      throw new IllegalStateException(
          step + " would never be played: the script ends with " + steps.get(steps.size() - 1));
    }
    List<ScriptStep> longer = new ArrayList<>(steps);
    longer.add(step);
    return new Script(Collections.unmodifiableList(longer), ignoresCancel);
  }
}
