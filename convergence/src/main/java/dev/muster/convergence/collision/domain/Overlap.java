package dev.muster.convergence.collision.domain;

import static java.util.Objects.requireNonNull;

import dev.muster.convergence.change.domain.LineRange;
import dev.muster.core.machine.internal.Added;
import dev.muster.core.machine.internal.Preconditions;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A file in which two worktrees' changes meet.
 *
 * @param path the file's new path, if one side moved it
 * @param kind one of the constants here, or a rule's own. More may be added.
 * @param ranges in the lines of the base that both share: if hot, those that clash, where git can
 *     place them; otherwise those that either changed. There are none where lines do not apply, as
 *     in a new or binary file.
 * @param spots a mark for each clash in the file, made from the base's text there, so that it stays
 *     the same while lines shift and the two sides go on editing
 * @param names those that this file has begun to use and the other worktree has removed. A file
 *     that also conflicts has them under the conflict's kind.
 * @param check for the kind {@link #CHECK}
 */
public record Overlap(
    String path,
    CollisionSeverity severity,
    String kind,
    List<LineRange> ranges,
    List<String> spots,
    @Added Optional<List<RemovedName>> names,
    @Added Optional<FailedCheck> check) {
  /** Both changed the file's lines. */
  public static final String CONTENT = "content";

  /** Both made the same change. */
  public static final String IDENTICAL = "identical";

  /** One deleted the file, and the other edited or moved it. */
  public static final String DELETE_EDIT = "delete-edit";

  /** Both put a different file at this path. */
  public static final String ADD_ADD = "add-add";

  /** Both changed what is not merged by lines: a binary, a link or a submodule. */
  public static final String BINARY = "binary";

  /**
   * They moved the file to different places, or one moved the folder that the other added it to.
   */
  public static final String RENAME = "rename";

  /** One has a file where the other has a folder. */
  public static final String FILE_FOLDER = "file-folder";

  /** Each added a migration with the same number. */
  public static final String MIGRATION_NUMBER = "migration-number";

  /** One removed a name, and the other has added a use of it to this file. */
  public static final String REMOVED_NAME = "removed-name";

  /** Their merge fails the project's check. The path is {@code .}, for the whole project. */
  public static final String CHECK = "check";

  public Overlap {
    requireNonNull(path, "path");
    requireNonNull(severity, "severity");
    Preconditions.notBlank("an overlap's kind", kind);
    ranges = List.copyOf(ranges);
    spots = List.copyOf(spots);
    names = names.map(List::copyOf);
    requireNonNull(check, "check");
  }

  /** An overlap with no removed name or failed check. */
  public Overlap(
      String path,
      CollisionSeverity severity,
      String kind,
      List<LineRange> ranges,
      List<String> spots) {
    this(path, severity, kind, ranges, spots, Optional.empty(), Optional.empty());
  }

  /** A file that uses removed names. */
  public static Overlap ofNames(String path, List<RemovedName> names) {
    return of(path, CollisionSeverity.HOT, REMOVED_NAME).withNames(names);
  }

  public static Overlap ofCheck(FailedCheck check) {
    return new Overlap(
        ".",
        CollisionSeverity.HOT,
        CHECK,
        List.of(),
        List.of(String.join("\n", check.sessions())),
        Optional.empty(),
        Optional.of(check));
  }

  /** Each name is a spot too. */
  public Overlap withNames(List<RemovedName> removed) {
    List<String> all =
        Stream.concat(spots.stream(), removed.stream().map(RemovedName::name)).toList();
    return new Overlap(path, severity, kind, ranges, all, Optional.of(removed), check);
  }

  /** An overlap of the file as a whole. */
  public static Overlap of(String path, CollisionSeverity severity, String kind) {
    return new Overlap(path, severity, kind, List.of(), List.of());
  }

  public boolean isHot() {
    return severity == CollisionSeverity.HOT;
  }

  /** Whether git would take the merge, and the result is known to be broken. */
  public boolean mergesAndBreaks() {
    return kind.equals(REMOVED_NAME) || kind.equals(CHECK);
  }
}
