package dev.muster.orchestration.workspace.domain;

import java.util.Optional;

/**
 * A save of a workspace: its content at one moment. Not a checkpoint's snapshot.
 *
 * @param state equal for equal content, and only then; with git, a tree's id
 * @param commit the commit that holds it; empty where nothing is committed
 */
public record Snapshot(String state, Optional<String> commit) {}
