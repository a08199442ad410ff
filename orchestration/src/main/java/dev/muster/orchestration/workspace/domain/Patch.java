package dev.muster.orchestration.workspace.domain;

import dev.muster.core.machine.internal.Added;
import java.util.Optional;

/**
 * What a workspace held at its start, against an earlier commit.
 *
 * @param base what it was compared with, as a person would name it, such as {@code main}
 * @param from the commit where it left that base
 * @param diff a unified diff; empty if nothing differs
 * @param whole false if the diff's last files were left out to fit a limit
 * @param messages those of the commits since {@code from}
 */
public record Patch(
    String base, String from, String diff, boolean whole, @Added Optional<String> messages) {
  public Patch(String base, String from, String diff, boolean whole) {
    this(base, from, diff, whole, Optional.empty());
  }
}
