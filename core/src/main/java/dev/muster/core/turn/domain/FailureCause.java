package dev.muster.core.turn.domain;

import dev.muster.core.machine.internal.Added;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * Why a turn failed, where a host or a run can act on it. The turn's reason says the same in words.
 * More kinds may be added.
 */
public sealed interface FailureCause {
  /** A person must sign in to the agent, by one of these methods. It may have named none. */
  record SignInNeeded(List<Method> methods) implements FailureCause {
    public SignInNeeded {
      methods = List.copyOf(methods);
    }

    /**
     * A way to sign in, in the agent's own words.
     *
     * @param command given if the user must run it in a terminal, after which the host connects
     *     again
     */
    public record Method(
        String id, String name, String description, @Added Optional<List<String>> command) {
      public Method {
        command = command.map(List::copyOf);
      }

      /** One that the agent carries out itself. */
      public Method(String id, String name, String description) {
        this(id, name, description, Optional.empty());
      }
    }
  }

  /** The agent lacks the mode that the policy needs, or the model that was asked for. */
  record Unsupported() implements FailureCause {}

  /**
   * The account's allowance is used up for now.
   *
   * @param resetsAt empty if the agent did not say
   */
  record UsageLimit(Optional<Instant> resetsAt) implements FailureCause {}

  /** The agent edited these files of the user's checkout, which is not the folder it works in. */
  record EditedOutside(List<String> paths) implements FailureCause {
    public EditedOutside {
      paths = List.copyOf(paths);
    }
  }
}
