package dev.muster.convergence.radar.domain;

import dev.muster.convergence.change.domain.LineRange;
import dev.muster.convergence.collision.domain.Collision;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a radar knows at one moment. Immutable. Lists are in order of name and are never cut. It may
 * gain methods, so only Muster implements it.
 */
public interface RadarReport {
  /** The sessions that were scanned, whether or not they could be read. */
  List<String> sessions();

  /** The folder and branch of each of the {@link #sessions}. */
  List<WatchedWorktree> worktrees();

  /**
   * The collisions that are not resolved, with their lines as they are now. That includes stored
   * ones which could not be checked.
   */
  List<Collision> collisions();

  /** Whether the latest scan found this collision, as opposed to being unable to rule it out. */
  boolean isConfirmed(Collision collision);

  /** The sessions whose own changes conflict with the base branch. */
  List<BaseClash> againstBase();

  /** What could not be told. The sessions are known to be clear only if this is empty. */
  List<Unknown> unknown();

  /**
   * All the sessions, in the order of merging that makes the fewest merges conflict. First come as
   * many as can land with no conflict, then the others by their number of hot files, and last those
   * that could not be read.
   */
  List<String> landingOrder();

  /**
   * The sessions but this one that have changed, moved or deleted a file, or may have.
   *
   * @param path from the repository's root, with {@code /} between names
   * @throws IllegalArgumentException if the path is absolute or leaves the repository
   */
  List<Neighbour> whoElseChanged(String session, String path);

  /**
   * As {@link #whoElseChanged(String, String)}, but only those with whom an edit of these lines
   * would clash, or may.
   *
   * @param lines as they are numbered now in this session's own copy of the file
   */
  List<Neighbour> whoElseChanged(String session, String path, LineRange lines);

  /**
   * A session, and its files that conflict with the base branch.
   *
   * @param lines for each file, those that clash, numbered as they were where the session left the
   *     base; none where lines do not apply
   */
  record BaseClash(String session, List<String> files, Map<String, List<LineRange>> lines) {
    public BaseClash {
      files = List.copyOf(files);
      lines = Map.copyOf(lines);
    }
  }

  /**
   * Where a session works.
   *
   * @param branch empty if none is checked out, or the worktree could not be read
   */
  record WatchedWorktree(String session, Path folder, Optional<String> branch) {}

  /**
   * Something that could not be told.
   *
   * @param sessions a pair; one session, if it has no pair; or none, before the first scan
   */
  record Unknown(List<String> sessions, String reason) {
    public Unknown {
      sessions = List.copyOf(sessions);
    }
  }

  /**
   * Another session that has changed a file.
   *
   * @param ranges in the lines of its base; none if the change is to the file as a whole
   * @param certain false if the session could not be read, or its lines could not be compared
   */
  record Neighbour(String session, List<LineRange> ranges, boolean certain) {
    public Neighbour {
      ranges = List.copyOf(ranges);
    }
  }
}
