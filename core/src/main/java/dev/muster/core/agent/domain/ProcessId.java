package dev.muster.core.agent.domain;

/**
 * What a later host needs in order to find an agent's processes, and no others.
 *
 * @param start tells this process from a later one with the same id; empty if unknown
 * @param marker an environment variable that only this process and its descendants have; or empty
 */
public record ProcessId(long pid, String start, String marker) {}
