package dev.muster.checkpoint.snapshot.domain;

/**
 * What is at a path.
 *
 * @param mode the Unix permission bits of a file or folder; 0 where there are none
 * @param id a file's bytes, or a link's target; of what was not captured, a value that tells
 *     whether it has changed, or {@link ObjectId#NONE}
 */
public record PathContent(Kind kind, int mode, ObjectId id) {
  public static final PathContent ABSENT = of(Kind.ABSENT);

  /** An entry with no mode and no content. */
  public static PathContent of(Kind kind) {
    return new PathContent(kind, 0, ObjectId.NONE);
  }

  public static PathContent folder(int mode) {
    return new PathContent(Kind.FOLDER, mode, ObjectId.NONE);
  }

  /** Whether the entry says all that is needed to put it back. */
  public boolean isCovered() {
    return kind.compareTo(Kind.FOLDER) <= 0;
  }

  public boolean isAbsent() {
    return kind == Kind.ABSENT;
  }

  public boolean isFolder() {
    return kind == Kind.FOLDER;
  }

  /** The kinds after {@code FOLDER} are known only by name. More of those may be added. */
  public enum Kind {
    ABSENT,
    FILE,
    LINK,
    FOLDER,
    /** Git's ignore rules, or the host, leave it out. */
    IGNORED,
    /** A file past the size limit. */
    TOO_LARGE,
    UNREADABLE,
    /** A socket, a pipe or a device. */
    SPECIAL,
    /** A {@code .git}, or the like of another version control tool. */
    GIT,
    /** A copy of an ignored file, or something ignored under a new name. */
    SECRET,
    /** Another checkout of a repository, such as a linked worktree. */
    CHECKOUT
  }
}
