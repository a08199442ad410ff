package dev.muster.orchestration.workspace.domain;

import java.util.Optional;

/**
 * A workspace's address, as a run stores it.
 *
 * @param folder an absolute path
 * @param branch the branch that gets the work; empty when working in place
 * @param start what the work builds on: what was there before it, or the user's that was merged in
 */
public record Site(String folder, Optional<String> branch, Snapshot start) {}
