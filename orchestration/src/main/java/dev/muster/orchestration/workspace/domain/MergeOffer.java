package dev.muster.orchestration.workspace.domain;

/** A member's saved work, to be merged into the run's branch. */
public record MergeOffer(String member, Snapshot work) {}
