package dev.muster.core.permission.domain;

import dev.muster.core.text.internal.Excerpts;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.ToolKind;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * Answers an agent's permission requests. More policies may be added.
 *
 * <p><strong>A policy is not a sandbox.</strong> It sees only what the agent chooses to ask, as the
 * agent describes it, and an allowed command can do whatever the user can.
 */
public enum PermissionPolicy {
  /** Denies everything, and tells the agent to offer no tools where it can. */
  NO_TOOLS,
  /** Allows reading, anywhere. */
  READ_ONLY,
  /** Also allows edits whose every path is inside the workspace and outside {@code .git}. */
  EDITS,
  /** As {@link #WORKSPACE}, but denies edits. A command that it allows can still change files. */
  NO_EDITS,
  /**
   * Allows what {@link #EDITS} does, commands, fetches and other tools, and edits that name no
   * path.
   */
  WORKSPACE,
  /** Leaves each request to the host, and denies it if no answer comes in time. */
  ASK;

  /** The name as the command line writes it, such as {@code read-only}. */
  public String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** The policy that allows only what both do. {@link #ASK} stays as it is, and limits nothing. */
  public PermissionPolicy within(PermissionPolicy limit) {
    if (this == ASK || limit == ASK || limit == WORKSPACE || limit == this) {
      return this;
    }
    if (this == WORKSPACE) {
      return limit;
    }
    return this == NO_TOOLS || limit == NO_TOOLS ? NO_TOOLS : READ_ONLY;
  }

  /** Whether any edit can be allowed. If not, what a turn changes anyway is taken back. */
  public boolean mayEdit() {
    return this == EDITS || this == WORKSPACE || this == ASK;
  }

  /** Whether the answer to this call depends on where its paths lead. */
  public boolean looksAtPaths(ToolCall call) {
    boolean mayWrite = call.kind() == ToolKind.EDIT || call.kind() == ToolKind.OTHER;
    return (this == EDITS
            || this == WORKSPACE
            || (this == NO_EDITS && call.kind() != ToolKind.EDIT))
        && mayWrite
        && !call.paths().isEmpty();
  }

  /**
   * Why the call is denied; empty if it is allowed.
   *
   * @param outside those of the call's paths that lead out of the workspace or into {@code .git}
   * @throws IllegalStateException for {@link #ASK}, which decides nothing
   */
  public Optional<String> denial(ToolCall call, List<String> outside) {
    ToolKind kind = call.kind();
    // Not THINK: thinking needs no permission, and one agent gives that kind to its subagents.
    boolean reads = kind == ToolKind.READ;
    boolean kindAllowed =
        switch (this) {
          case NO_TOOLS -> false;
          case READ_ONLY -> reads;
          case EDITS -> reads || kind == ToolKind.EDIT;
          case NO_EDITS -> kind != ToolKind.EDIT;
          case WORKSPACE -> true;
          case ASK -> throw new IllegalStateException("under the ask policy the host decides");
        };
    if (!kindAllowed) {
      return Optional.of("the " + label() + " policy does not allow " + noun(kind));
    }
    if (this == EDITS && kind == ToolKind.EDIT && call.paths().isEmpty()) {
      return Optional.of("the edit names no path, so it may be outside the workspace");
    }
    if (looksAtPaths(call) && !outside.isEmpty()) {
      return Optional.of(
          Excerpts.line(outside.get(0), 200) + " is outside the workspace, or in .git");
    }
    return Optional.empty();
  }

  private static String noun(ToolKind kind) {
    return switch (kind) {
      case READ -> "reading";
      case EDIT -> "edits";
      case EXECUTE -> "commands";
      case FETCH -> "fetches";
      case THINK, OTHER -> "this tool";
    };
  }
}
