package dev.muster.orchestration.workspace.domain;

/** How many lines a run has added to a file and removed from it; both 0 for a binary file. */
public record FileTally(String path, int added, int removed) {}
