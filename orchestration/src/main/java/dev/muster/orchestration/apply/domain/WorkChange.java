package dev.muster.orchestration.apply.domain;

import dev.muster.orchestration.gate.domain.Evidence;
import java.util.List;
import java.util.Optional;

/**
 * How the agents' saved work differs from where it began, at one moment: later work is not in it.
 * Thread-safe. It may gain methods, so only Muster implements it.
 *
 * <p>The patches are read from git when they are asked for, so those calls block, and throw a
 * {@link MusterException} if git no longer has the work. They show no secret: a key is masked, and
 * a copy of an ignored file is left out.
 */
public interface WorkChange {
  /** In git's order of paths. */
  List<ChangedPath> files();

  /** A unified diff of all the files, for a person to read. It is cut at 4 MB. */
  DiffText patch();

  /**
   * The same for one file, however large the others are. It is cut at 1 MB.
   *
   * @throws IllegalArgumentException if the path is not among the {@link #files}
   */
  DiffText patch(String path);

  /**
   * The patch for {@code git apply}: never cut, with binary files, and in the files' own bytes.
   *
   * @throws MusterException if it is larger than 256 MB
   */
  byte[] rawPatch();

  /** What Muster saw of this work; nothing, if it changed after the last look. */
  Evidence evidence();

  /** The team's last word by then. */
  Optional<String> answer();

  /** The last iteration whose work is in it; 0 before the first. */
  int iteration();

  /** The commit that it is compared with; empty in place, or before there is a workspace. */
  Optional<String> base();

  /** The commit that holds it; empty when {@link #base} is. */
  Optional<String> commit();

  /** The branch that the work was saved on; empty when {@link #base} is. */
  Optional<String> branch();

  /** What else the user should know, such as that the run has not ended. */
  List<String> notices();
}
