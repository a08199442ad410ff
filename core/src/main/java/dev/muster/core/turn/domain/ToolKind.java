package dev.muster.core.turn.domain;

/** What a tool call does, as the agent describes it. More kinds may be added. */
public enum ToolKind {
  /** Reads, lists or searches files. */
  READ,
  /** Writes, moves or deletes files. */
  EDIT,
  /** Runs a command. */
  EXECUTE,
  /** Reaches over the network. */
  FETCH,
  /** Plans or reasons, with no effect outside the agent. */
  THINK,
  /** Anything else, such as a tool of an MCP server. */
  OTHER
}
