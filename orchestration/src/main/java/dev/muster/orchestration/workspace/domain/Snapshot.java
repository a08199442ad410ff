package dev.muster.orchestration.workspace.domain;

import java.util.Optional;

/**
 * A workspace's content at one moment.
 *
 * @param state equal for equal content, and only then; with git, a tree's id
 * @param commit the commit that holds it; empty where nothing is committed
 */
public record Snapshot(String state, Optional<String> commit) {}
