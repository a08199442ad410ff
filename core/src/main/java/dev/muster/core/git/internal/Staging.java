package dev.muster.core.git.internal;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static java.util.Objects.requireNonNull;

import dev.muster.core.MusterException;
import dev.muster.core.files.internal.FileNames;
import dev.muster.core.files.internal.TempFolder;
import dev.muster.core.internal.Failures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;

/**
 * Puts a work tree's files in an index of ours. Unlike {@code git add}, it stores only the files
 * that the caller has seen named, and outlasts a process that is writing them. Every call blocks.
 *
 * @param git set to that index
 * @param scratch a folder of ours
 */
public record Staging(Git git, Path root, Path scratch) {
  private static final int TRIES = 6;

  /** The tracked files that may differ from the index. */
  public record Differences(List<GitPath> changed, List<GitPath> gone) {}

  public Differences differences() {
    List<GitPath> fields =
        tryAgain(n -> git.run("diff-files", "-z", "--name-status", "--ignore-submodules=dirty"))
            .paths();
    Set<GitPath> changed = new LinkedHashSet<>();
    Set<GitPath> gone = new LinkedHashSet<>();
    for (int i = 0; i < fields.size(); i += 2) {
      (fields.get(i).raw().equals("D") ? gone : changed).add(fields.get(i + 1));
    }
    return new Differences(List.copyOf(changed), List.copyOf(gone));
  }

  /** All that {@code git status} says of a work tree, but for how the index differs from HEAD. */
  public record Status(Differences tracked, List<GitPath> untracked, List<GitPath> ignored) {}

  /** One look where {@link #differences} and two listings would take three. */
  public Status status() {
    List<GitPath> changed = new ArrayList<>();
    List<GitPath> gone = new ArrayList<>();
    List<GitPath> untracked = new ArrayList<>();
    List<GitPath> ignored = new ArrayList<>();
    // The index is ours, so git may keep in it what it learns of files that were only touched.
    Git refreshing = git.with("GIT_OPTIONAL_LOCKS", "1");
    List<GitPath> entries;
    try {
      entries = refreshing.status("--ignore-submodules=dirty");
    } catch (MusterException e) {
      if (isFinal(e)) {
        throw e;
      }
      // Unlike a status, these need no HEAD, whose commit a power cut may have lost.
      return new Status(differences(), git.others(), git.others("--ignored", "--directory"));
    }
    for (GitPath entry : entries) {
      boolean unmerged = entry.raw().startsWith("U") || entry.raw().startsWith("DD");
      switch (unmerged ? 'U' : entry.raw().charAt(1)) {
        case ' ' -> {}
        case '?' -> untracked.add(entry.afterStatus());
        case '!' -> ignored.add(entry.afterStatus());
        case 'D' -> gone.add(entry.afterStatus());
        default -> changed.add(entry.afterStatus());
      }
    }
    return new Status(new Differences(changed, gone), untracked, ignored);
  }

  /** By force, since git will not look for a file whose folder has become a link. */
  public void remove(List<GitPath> paths) {
    if (!paths.isEmpty()) {
      git.runWithInput(GitPath.join(paths), "update-index", "--force-remove", "-z", "--stdin");
    }
  }

  /**
   * Takes these files as they are. Git fails if one shrinks or goes while it is read, as under a
   * build watcher, so every second try reads copies, which nobody else writes. The others serve a
   * filter that works only in the work tree.
   *
   * @return git's warnings
   */
  public String add(List<GitPath> paths) {
    return tryAgain(n -> n % 2 == 1 ? add(git, paths) : addCopies(paths));
  }

  private static String add(Git git, List<GitPath> paths) {
    return paths.isEmpty()
        ? ""
        : git.runWithInput(
                GitPath.join(paths),
                "update-index",
                "--add",
                "--remove",
                "--replace",
                "-z",
                "--stdin")
            .errors();
  }

  private String addCopies(List<GitPath> paths) {
    try (TempFolder copies = TempFolder.in(scratch, "copies-")) {
      List<GitPath> files = new ArrayList<>();
      List<GitPath> submodules = new ArrayList<>();
      for (GitPath path : paths) {
        Path file = FileNames.resolve(root, path.name());
        if (Files.isDirectory(file, NOFOLLOW_LINKS)) {
          submodules.add(path);
        } else {
          copy(file, FileNames.resolve(copies.path(), path.name()));
          files.add(path);
        }
      }
      Git ofCopies =
          git.with("GIT_DIR", git.run("rev-parse", "--absolute-git-dir").text())
              .with("GIT_WORK_TREE", copies.path().toString());
      return add(git, submodules) + add(ofCopies.in(copies.path()), files);
    }
  }

  private static void copy(Path from, Path to) {
    try {
      Files.createDirectories(requireNonNull(to.getParent()));
      if (Files.isRegularFile(from) || Files.isSymbolicLink(from)) {
        Files.copy(from, to, NOFOLLOW_LINKS, COPY_ATTRIBUTES);
      }
    } catch (NoSuchFileException gone) {
      // Git finds no copy, and takes it for deleted.
    } catch (IOException e) {
      throw new MusterException(Failures.describe(e), e);
    }
  }

  /** The work is given the number of the try, from 1. The first failure is the one reported. */
  private static <T> T tryAgain(IntFunction<T> work) {
    List<MusterException> failures = new ArrayList<>();
    while (failures.size() < TRIES) {
      try {
        return work.apply(failures.size() + 1);
      } catch (MusterException e) {
        if (isFinal(e)) {
          throw e;
        }
        failures.add(e);
      }
    }
    throw failures.get(0);
  }

  private static boolean isFinal(MusterException failure) {
    return failure instanceof Git.TimedOut || Thread.currentThread().isInterrupted();
  }
}
