package dev.muster.orchestration.apply.domain;

/**
 * A unified diff, as git writes it.
 *
 * @param cut whether it reached its limit, and ends at the last whole line before that
 */
public record DiffText(String text, boolean cut) {}
