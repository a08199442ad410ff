package dev.muster.convergence.collision.domain;

import static java.util.Objects.requireNonNull;

import dev.muster.convergence.change.domain.LineRange;
import dev.muster.core.machine.internal.Preconditions;
import java.util.List;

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
 */
public record Overlap(
    String path,
    CollisionSeverity severity,
    String kind,
    List<LineRange> ranges,
    List<String> spots) {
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

  public Overlap {
    requireNonNull(path, "path");
    requireNonNull(severity, "severity");
    Preconditions.notBlank("an overlap's kind", kind);
    ranges = List.copyOf(ranges);
    spots = List.copyOf(spots);
  }

  /** An overlap of the file as a whole. */
  public static Overlap of(String path, CollisionSeverity severity, String kind) {
    return new Overlap(path, severity, kind, List.of(), List.of());
  }

  public boolean isHot() {
    return severity == CollisionSeverity.HOT;
  }
}
