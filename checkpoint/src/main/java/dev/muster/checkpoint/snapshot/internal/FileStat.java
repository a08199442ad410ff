package dev.muster.checkpoint.snapshot.internal;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import dev.muster.checkpoint.snapshot.domain.PathContent.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/**
 * What the file system says of a path, following no link.
 *
 * @param stamp changes whenever the content may have. It takes in the change time, which unlike the
 *     modification time cannot be put back, where the platform has one.
 * @param shortStamp as {@link #shortStampOf} gives it
 * @param changedAt the time of the last change, in milliseconds
 * @param linked whether it is a file with another name too, by a hard link
 * @param inode 0 where the platform has none
 * @param identity the same after a rename, and another once the inode is used again; or 0
 */
public record FileStat(
    Kind kind,
    int mode,
    long size,
    long stamp,
    long shortStamp,
    long changedAt,
    boolean linked,
    long inode,
    long identity) {
  private static final int TYPE = 0170000;
  private static final int PERMISSIONS = 07777;

  /** Throws {@link NoSuchFileException} if nothing is there. */
  public static FileStat of(Path path) throws IOException {
    return hasModes(path) ? unix(path) : basic(path);
  }

  /** The stamp of a file that may be missing, or be behind a link. */
  public static long stampOf(Path file) {
    try {
      return file.toFile().exists() ? of(file.toRealPath()).stamp() : 0;
    } catch (IOException gone) {
      return 0;
    }
  }

  /**
   * A stamp that is quicker to get, and as good for a file whose folder still has the same entries:
   * it is the same inode, and no change to that leaves its change time. It is 0 if there is no such
   * file, or if the time is so coarse that it may be another, as FAT gives the time of creation.
   */
  public static long shortStampOf(Path file) {
    try {
      Map<String, Object> values = Files.readAttributes(file, "unix:ctime,size", NOFOLLOW_LINKS);
      return shortStamp(
          (Long) requireNonNull(values.get("size")),
          (FileTime) requireNonNull(values.get("ctime")));
    } catch (IOException goneOrUnreadable) {
      return 0;
    }
  }

  private static long shortStamp(long size, FileTime changed) {
    long nanos = changed.to(TimeUnit.NANOSECONDS);
    return nanos % 1_000_000 == 0 ? 0 : Hashes.mix(Hashes.mix(1, size), nanos) | 1;
  }

  /** Empty if nothing is there, or the platform has none. */
  public static Optional<Long> inodeOf(Path path) {
    try {
      return Optional.of(of(path).inode()).filter(inode -> inode != 0);
    } catch (IOException gone) {
      return Optional.empty();
    }
  }

  public static boolean hasModes(Path path) {
    return path.getFileSystem().getSeparator().equals("/");
  }

  private static FileStat unix(Path path) throws IOException {
    Map<String, Object> values =
        Files.readAttributes(
            path, "unix:mode,ino,nlink,ctime,size,lastModifiedTime", NOFOLLOW_LINKS);
    int mode = (Integer) requireNonNull(values.get("mode"));
    long size = (Long) requireNonNull(values.get("size"));
    FileTime changed = (FileTime) requireNonNull(values.get("ctime"));
    FileTime modified = (FileTime) requireNonNull(values.get("lastModifiedTime"));
    Kind kind =
        switch (mode & TYPE) {
          case 0100000 -> Kind.FILE;
          case 0040000 -> Kind.FOLDER;
          case 0120000 -> Kind.LINK;
          default -> Kind.SPECIAL;
        };
    long inode = (Long) requireNonNull(values.get("ino"));
    return new FileStat(
        kind,
        kind == Kind.LINK ? 0 : mode & PERMISSIONS,
        size,
        stamp(Hashes.mix(inode, (long) mode << 32), size, changed, modified),
        shortStamp(size, changed),
        changed.toMillis(),
        kind == Kind.FILE && (Integer) requireNonNull(values.get("nlink")) > 1,
        inode,
        stamp(Hashes.mix(inode, 1), size, modified, modified));
  }

  private static FileStat basic(Path path) throws IOException {
    BasicFileAttributes file =
        Files.readAttributes(path, BasicFileAttributes.class, NOFOLLOW_LINKS);
    // A junction is a folder and also "other", and leads elsewhere as a link does.
    Kind kind =
        file.isSymbolicLink()
            ? Kind.LINK
            : file.isOther() ? Kind.SPECIAL : file.isDirectory() ? Kind.FOLDER : Kind.FILE;
    return new FileStat(
        kind,
        0,
        file.size(),
        stamp(1, file.size(), file.creationTime(), file.lastModifiedTime()),
        0,
        file.lastModifiedTime().toMillis(),
        false,
        0,
        0);
  }

  private static long stamp(long identity, long size, FileTime one, FileTime other) {
    return Hashes.mix(
        Hashes.mix(Hashes.mix(identity, size), one.to(TimeUnit.NANOSECONDS)),
        other.to(TimeUnit.NANOSECONDS));
  }
}
