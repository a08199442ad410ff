package dev.muster.langchain4j.files.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import dev.muster.core.files.internal.FileNames;
import dev.muster.core.text.internal.IgnoreFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.stream.Stream;

/** Visits a folder in name order. It follows no link, and passes over .git and what is ignored. */
final class FolderWalk {
  private static final int MAX_ENTRIES = 200_000;
  private static final int MAX_DEPTH = 100;
  private static final int MAX_IGNORE_FILE_BYTES = 256 * 1024;

  private final ConfinedWorkspace workspace;
  private final ToolOutput output;
  private int entries;
  private int unreadable;

  private record FolderRules(Path folder, IgnoreFile file) {}

  interface Visitor {
    /** Returns whether to go on. */
    boolean visit(Path entry, BasicFileAttributes kind);
  }

  /** What the walk could not see is noted in the output. */
  FolderWalk(ConfinedWorkspace workspace, ToolOutput output) {
    this.workspace = workspace;
    this.output = output;
  }

  /** The folder itself is entered even if it is ignored, since it was asked for by name. */
  void below(Path folder, int depth, Visitor visitor) throws IOException {
    if (!Files.readAttributes(folder, BasicFileAttributes.class).isDirectory()) {
      throw new IOException("it is not a folder");
    }
    visit(folder, above(folder), Math.min(depth, MAX_DEPTH), visitor);
    if (entries > MAX_ENTRIES) {
      output.note("Stopped after " + MAX_ENTRIES + " files and folders.");
    }
    if (unreadable > 0) {
      output.note("Files or folders that could not be opened: " + unreadable + ".");
    }
  }

  /** The ignore files of the folders above this one, innermost first. */
  private List<FolderRules> above(Path folder) {
    if (folder.equals(workspace.root())) {
      return List.of();
    }
    Path parent = requireNonNull(folder.getParent());
    List<FolderRules> outer = withIgnoreFileOf(parent, above(parent));
    // Or a rule such as "build/**" would hide all that is in the folder that was asked for.
    return isIgnored(folder, true, outer) ? List.of() : outer;
  }

  /** One that cannot be read, or is too large, hides nothing. */
  private static List<FolderRules> withIgnoreFileOf(Path folder, List<FolderRules> outer) {
    Path file = folder.resolve(".gitignore");
    try {
      if (!Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)
          || Files.size(file) > MAX_IGNORE_FILE_BYTES) {
        return outer;
      }
      FolderRules own = new FolderRules(folder, IgnoreFile.parse(Files.readAllBytes(file)));
      return Stream.concat(Stream.of(own), outer.stream()).toList();
    } catch (IOException e) {
      return outer;
    }
  }

  private static boolean isIgnored(Path entry, boolean isFolder, List<FolderRules> ignores) {
    for (FolderRules one : ignores) {
      List<String> names = new ArrayList<>();
      for (Path name : one.folder().relativize(entry)) {
        names.add(new String(FileNames.encode(FileNames.text(name)), ISO_8859_1));
      }
      Optional<Boolean> ignored = one.file().ignores(names, isFolder, false);
      if (ignored.isPresent()) {
        return ignored.get();
      }
    }
    return false;
  }

  private boolean visit(Path folder, List<FolderRules> outer, int depth, Visitor visitor)
      throws IOException {
    List<FolderRules> ignores = withIgnoreFileOf(folder, outer);
    List<Path> children;
    try (Stream<Path> all = Files.list(folder)) {
      children = all.limit(MAX_ENTRIES + 1).sorted().toList();
    }
    for (Path child : children) {
      if (Thread.currentThread().isInterrupted()) {
        throw new CancellationException("the call was cancelled");
      }
      if (++entries > MAX_ENTRIES) {
        return false;
      }
      try {
        BasicFileAttributes kind =
            Files.readAttributes(child, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
        if (ConfinedWorkspace.isGit(child) || isIgnored(child, kind.isDirectory(), ignores)) {
          continue;
        }
        if (!visitor.visit(child, kind)
            || (kind.isDirectory() && depth > 1 && !visit(child, ignores, depth - 1, visitor))) {
          return false;
        }
      } catch (IOException | UncheckedIOException e) {
        unreadable++;
      }
    }
    return true;
  }
}
