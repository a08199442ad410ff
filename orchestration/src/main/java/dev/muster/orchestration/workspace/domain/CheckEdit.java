package dev.muster.orchestration.workspace.domain;

/**
 * A change to a file that checks are made of: a test, its configuration, or a script that runs it.
 *
 * @param added whether the file is new
 * @param diff cut if it is long
 */
public record CheckEdit(String path, boolean added, String diff) {}
