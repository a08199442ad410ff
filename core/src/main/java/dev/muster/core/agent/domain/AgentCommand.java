package dev.muster.core.agent.domain;

/**
 * A command of the agent's. To run it, send {@code /name} and any arguments as a prompt.
 *
 * @param name without the slash
 * @param hint what its arguments are; empty if it takes none
 */
public record AgentCommand(String name, String description, String hint) {}
