package dev.muster.orchestration.apply.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.muster.checkpoint.apply.internal.ApplyDraft;
import dev.muster.checkpoint.apply.internal.TreeEntry;
import dev.muster.core.MusterException;
import dev.muster.core.files.internal.FileNames;
import dev.muster.core.git.internal.Git;
import dev.muster.core.git.internal.GitFiles;
import dev.muster.core.git.internal.GitPath;
import dev.muster.core.git.internal.PrivateIndex;
import dev.muster.core.git.internal.Staging;
import dev.muster.core.machine.internal.Immutable;
import dev.muster.core.text.internal.RelativePaths;
import dev.muster.orchestration.workspace.internal.UncheckedIo;
import dev.muster.orchestration.workspace.internal.UserRepository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Turns the user's index and files into trees, and a tree's files into what their checkout would
 * hold. It writes only to the scratch folder. Every call blocks.
 */
record UserCheckout(UserRepository repository, ScratchGit scratch) {
  /** A larger file is not looked at as the new name of one that is missing. */
  private static final long LARGEST_RENAMED = 32L * 1024 * 1024;

  /** Refuses a checkout in which git is waiting for the user to finish something. */
  void requireIdle(boolean forCommit) {
    try {
      repository.requireSettled();
    } catch (MusterException unsettled) {
      throw new ApplyDraft.Refused(String.valueOf(unsettled.getMessage()));
    }
    Path folder = gitFolder();
    if (forCommit && Files.exists(folder.resolve("index.lock"))) {
      throw new ApplyDraft.Refused(
          "another git is at work in your checkout; if none is, remove "
              + folder.resolve("index.lock"));
    }
  }

  private Path gitFolder() {
    return GitFiles.gitFolder(repository.root()).orElseGet(() -> repository.gitPath("."));
  }

  String indexTree() {
    return copyOfIndex().run("write-tree", "--missing-ok").text();
  }

  private Git copyOfIndex() {
    PrivateIndex index = scratch.index("users");
    UncheckedIo.run(() -> index.copyFrom(gitFolder().resolve("index")));
    return scratch.git().withIndex(index).withoutSparseCheckout();
  }

  /**
   * The index's tree, with these paths as they are on disk. If one that the base has is missing,
   * the user may have renamed it, and then all their files are as on disk.
   */
  String filesTree(Set<GitPath> paths, Set<GitPath> inBase) {
    Git git = copyOfIndex();
    Set<GitPath> sparse = lookAtEveryFile(git);
    Staging staging = new Staging(git, repository.root(), scratch.temp().path());
    Set<GitPath> present = new LinkedHashSet<>(paths.stream().filter(this::isFile).toList());
    Staging.Differences tracked = staging.differences();
    if (inBase.stream().anyMatch(path -> !present.contains(path) && !sparse.contains(path))) {
      Stream.concat(
              tracked.changed().stream(),
              git.run("ls-files", "-z", "--others", "--exclude-standard").paths().stream())
          .filter(path -> isFile(path) && isSmall(path))
          .forEach(present::add);
    }
    staging.remove(tracked.gone());
    staging.add(List.copyOf(present));
    return git.run("write-tree", "--missing-ok").text();
  }

  /** Git takes some files on trust. Gives those that a sparse checkout leaves out. */
  private Set<GitPath> lookAtEveryFile(Git git) {
    List<GitPath> trusted = new ArrayList<>();
    Set<GitPath> sparse = new HashSet<>();
    for (GitPath entry : git.run("ls-files", "-z", "-v").paths()) {
      char flag = entry.raw().charAt(0);
      GitPath path = new GitPath(entry.raw().substring(2));
      if (Character.toUpperCase(flag) == 'S' && !isFile(path)) {
        sparse.add(path);
      } else if (flag != 'H') {
        trusted.add(path);
      }
    }
    if (!trusted.isEmpty()) {
      for (String flag : List.of("--no-assume-unchanged", "--no-skip-worktree")) {
        git.runWithInput(GitPath.join(trusted), "update-index", flag, "-z", "--stdin");
      }
    }
    return sparse;
  }

  private Path file(GitPath path) {
    return FileNames.resolve(repository.root(), path.name());
  }

  /** A file or a link of this checkout: not one behind a link, or in a repository of its own. */
  boolean isFile(GitPath path) {
    Path file = file(path);
    return (Files.isRegularFile(file, NOFOLLOW_LINKS) || Files.isSymbolicLink(file))
        && RelativePaths.above(path.name()).stream()
            .map(above -> FileNames.resolve(repository.root(), above))
            .noneMatch(above -> Files.isSymbolicLink(above) || Files.exists(above.resolve(".git")));
  }

  private boolean isSmall(GitPath path) {
    try {
      return Files.isReadable(file(path)) && Files.size(file(path)) <= LARGEST_RENAMED;
    } catch (IOException gone) {
      return false;
    }
  }

  /** A folder with each of these files as it is to be, after the user's filters and attributes. */
  Path draft(String ours, String merged, List<TreeEntry> entries) throws IOException {
    boolean newAttributes =
        entries.stream()
            .anyMatch(e -> RelativePaths.name(e.path().name()).equals(".gitattributes"));
    List<TreeEntry> written = Immutable.without(entries, e -> TreeEntry.isAbsent(e.after()));
    Path after = checkOut(merged, written.stream().map(TreeEntry::path).toList(), newAttributes);
    List<TreeEntry> edited =
        written.stream()
            .filter(e -> TreeEntry.isFile(e.before()) && TreeEntry.isFile(e.after()))
            .filter(e -> Files.isRegularFile(file(e.from()), NOFOLLOW_LINKS))
            .toList();
    Path before = checkOut(ours, edited.stream().map(TreeEntry::from).toList(), false);
    for (TreeEntry entry : edited) {
      Path draft = FileNames.resolve(after, entry.path().name());
      Path own = file(entry.from());
      keepUnstored(own, FileNames.resolve(before, entry.from().name()), entry, draft);
      keepMode(own, entry, draft);
    }
    return after;
  }

  /**
   * @param apart whether to take attributes from the tree, and not from the user's files; a filter
   *     that is one of those files then cannot be found
   */
  private Path checkOut(String tree, List<GitPath> paths, boolean apart) throws IOException {
    Path folder = Files.createTempDirectory(scratch.temp().path(), "files-");
    if (!paths.isEmpty()) {
      Git git = scratch.git().withIndex(scratch.index("edited")).withoutSparseCheckout();
      git.run("read-tree", tree);
      (apart ? git.withWorkTree(gitFolder(), folder).in(folder) : git)
          .runWithInput(
              GitPath.join(paths), "checkout-index", "--prefix=" + folder + "/", "-z", "--stdin");
    }
    return folder;
  }

  /**
   * The file keeps what git does not store of it: its line endings, or lines that a filter drops.
   */
  private void keepUnstored(Path own, Path asGitWritesIt, TreeEntry entry, Path draft)
      throws IOException {
    if (Files.size(own) > LARGEST_RENAMED || Files.mismatch(own, asGitWritesIt) < 0) {
      return;
    }
    String text = Files.readString(own, ISO_8859_1);
    for (String ending : List.of("\n", "\r\n")) {
      if (withEndings(asGitWritesIt, ending).equals(text)) {
        Files.writeString(draft, withEndings(draft, ending), ISO_8859_1);
        return;
      }
    }
    Git.Output merged = scratch.mergeFile("--theirs", own, asGitWritesIt, draft);
    Git.Output stored =
        scratch
            .git()
            .attempt(merged.bytes(), "hash-object", "--stdin", "--path=" + entry.path().name());
    if (merged.succeeded() && stored.text().equals(TreeEntry.objectOf(entry.after()))) {
      Files.write(draft, merged.bytes());
    }
  }

  private static String withEndings(Path file, String ending) throws IOException {
    return Files.readString(file, ISO_8859_1).replace("\r\n", "\n").replace("\n", ending);
  }

  /** Git knows only whether a file can be run, so the rest of its mode is the user's. */
  private static void keepMode(Path own, TreeEntry entry, Path draft) throws IOException {
    if (own.getFileSystem().supportedFileAttributeViews().contains("unix")) {
      int mode = (Integer) Files.getAttribute(own, "unix:mode") & 07777;
      boolean runs = entry.after().startsWith("100755");
      if (runs != entry.before().startsWith("100755")) {
        mode = runs ? mode | ((mode & 0444) >> 2) : mode & ~0111;
      }
      Files.setAttribute(draft, "unix:mode", mode);
    }
  }
}
