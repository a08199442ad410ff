package dev.muster.core.guard.internal;

import dev.muster.core.turn.domain.TurnResult;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Compares the files before and after each turn of a session that may not edit. Blocks. */
public interface EditCheck {
  /**
   * Notes the files as they are. If it throws, the turn fails and the agent is not prompted.
   *
   * @return the folder that the agent works in, which is the same for every turn
   */
  Path before(String turn) throws IOException;

  /** Called every few seconds while the turn runs. */
  default void running(String turn) throws IOException {}

  /**
   * Takes back what the turn changed, once its agent has stopped. It is also called for a turn that
   * never got so far, and for one that an earlier host began.
   */
  Findings after(String turn, Calls calls) throws IOException;

  /** Lets go of a turn whose end could not be recorded. */
  default void abandon(String turn) {}

  /** What a turn's result is to say. */
  record Findings(Optional<TurnResult.TakenBack> takenBack, List<String> notices) {
    public static final Findings NONE = new Findings(Optional.empty(), List.of());

    Findings plus(List<String> more) {
      return new Findings(takenBack, Stream.concat(notices.stream(), more.stream()).toList());
    }

    static Findings notice(String notice) {
      return new Findings(Optional.empty(), List.of(notice));
    }
  }

  /** The turn's tool calls that may have changed files. */
  final class Calls {
    final List<TimedCall> all;

    /** Those that a person allowed, which are not among the others. */
    final List<TimedCall> allowed;

    Calls(List<TimedCall> all, List<TimedCall> allowed) {
      this.all = all;
      this.allowed = allowed;
    }
  }
}
