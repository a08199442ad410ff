package dev.muster.checkpoint.capture.internal;

import dev.muster.checkpoint.git.internal.CheckoutRepository;
import dev.muster.checkpoint.snapshot.domain.ObjectId;
import dev.muster.checkpoint.snapshot.domain.PathContent;
import dev.muster.checkpoint.snapshot.domain.PathContent.Kind;
import dev.muster.checkpoint.snapshot.internal.FileStat;
import dev.muster.checkpoint.snapshot.internal.Hashes;
import dev.muster.core.files.internal.FileNames;
import dev.muster.core.git.internal.BuildOutput;
import dev.muster.core.git.internal.GeneratedFiles;
import dev.muster.core.text.internal.RelativePaths;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What a snapshot has of a path that it does not capture, in place of its content's id. The id's
 * first part changes whenever the content may have, and is 0 where nobody need be told of that. The
 * second stays the same across a rename. The third is 1 for a folder.
 */
final class UncoveredStamps {
  private static final int MOST_IN_A_FOLDER = 2_000;

  private static final Pattern EDITORS = Pattern.compile("(^|/)\\.(idea|vscode|vs|history)/");

  private UncoveredStamps() {}

  /** The folders to pass over are Muster's own. */
  static PathContent of(Kind why, Path file, String path, FileStat stat, Set<Path> leftOut) {
    boolean isFolder = stat.kind() == Kind.FOLDER;
    if (why == Kind.IGNORED) {
      if (isOutput(file, path, stat)) {
        return ofOutput(stat);
      }
      if (EDITORS.matcher(isFolder ? path + "/" : path).find()) {
        return new PathContent(why, 0, new ObjectId(0, stat.identity(), isFolder ? 1 : 0, 0));
      }
    }
    long stamp = isFolder ? ofFolder(file, leftOut) : stat.stamp();
    return new PathContent(why, 0, new ObjectId(stamp | 1, stat.identity(), isFolder ? 1 : 0, 0));
  }

  /** Of something ignored that a tool can make again. */
  static PathContent ofOutput(FileStat stat) {
    boolean isFolder = stat.kind() == Kind.FOLDER;
    return new PathContent(
        Kind.IGNORED, 0, isFolder ? new ObjectId(0, stat.identity(), 1, 0) : ObjectId.NONE);
  }

  private static boolean isOutput(Path file, String path, FileStat stat) {
    if (stat.kind() == Kind.FOLDER) {
      return isOutputFolder(file, path);
    }
    try {
      return GeneratedFiles.includes(path)
          || (stat.kind() == Kind.FILE && BuildOutput.isFileOf(file));
    } catch (IOException goneOrUnreadable) {
      return false;
    }
  }

  /** The captured folder's top counts as a project's, even with no project file. */
  static boolean isOutputFolder(Path folder, String path) {
    try {
      return (path.contains("/")
              ? GeneratedFiles.isInToolsFolder(path + "/")
              : GeneratedFiles.includes(path + "/"))
          || BuildOutput.isFolderOf(folder);
    } catch (IOException | UncheckedIOException goneOrUnreadable) {
      return false;
    }
  }

  static long identity(PathContent entry) {
    return entry.id().b();
  }

  /** Whether it can change with no event, since what is in it is not watched. */
  static boolean isStampedFolder(PathContent entry) {
    return entry.id().a() != 0 && entry.id().c() == 1;
  }

  /** Of the nearest entries that are not generated. */
  private static long ofFolder(Path top, Set<Path> leftOut) {
    long sum = 0;
    int room = MOST_IN_A_FOLDER;
    Queue<Path> folders = new ArrayDeque<>(List.of(top));
    while (room > 0 && !folders.isEmpty()) {
      try (Stream<Path> listing = Files.list(folders.remove())) {
        for (Path entry : listing.limit(room).toList()) {
          room--;
          String name = FileNames.text(entry.getFileName());
          FileStat stat = FileStat.of(entry);
          boolean isFolder = stat.kind() == Kind.FOLDER;
          if (RelativePaths.isVersionControl(name)
              || (isFolder
                  ? BuildOutput.isFolderOf(entry) || EDITORS.matcher(name + "/").find()
                  : GeneratedFiles.includes(name))) {
            continue;
          }
          if (!isFolder) {
            sum += Hashes.mix(stat.stamp(), name.hashCode());
          } else if (!leftOut.contains(entry) && !CheckoutRepository.isLinkedWorktree(entry)) {
            folders.add(entry);
          }
        }
      } catch (IOException | UncheckedIOException goneOrUnreadable) {
        sum++;
      }
    }
    return sum;
  }
}
