package dev.muster.convergence.git.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.muster.convergence.change.domain.Changes;
import dev.muster.convergence.change.domain.FileChange;
import dev.muster.convergence.collision.domain.Overlap;
import dev.muster.convergence.collision.domain.PairVerdict;
import dev.muster.convergence.names.internal.domain.ChangedSources;
import dev.muster.convergence.names.internal.domain.NameChanges;
import dev.muster.convergence.names.internal.domain.RemovedNames;
import dev.muster.convergence.names.internal.domain.SourceFile;
import dev.muster.core.MusterException;
import dev.muster.core.git.internal.Git;
import dev.muster.core.machine.internal.Immutable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Reads the source files of worktrees' changes from git's objects. All is remembered by id, so a
 * save costs only the reading of the file that was saved.
 */
final class GitSources {
  /** A side with more changed source files than this is not searched for names. */
  private static final int MOST_FILES = 2_000;

  private static final int FILES_PER_READ = 50;

  private final Map<FileChange, NameChanges> names = new LruCache<>(10 * MOST_FILES);
  private final Map<List<String>, Optional<SourceFile>> sources = new LruCache<>(32);
  private final Map<List<String>, List<String>> pathsWithWord = new LruCache<>(1024);
  private final Map<String, List<String>> pathsByBase = new LruCache<>(4);

  /** The verdict, with the names that either has removed and the other has begun to use. */
  PairVerdict withRemovedNames(PairVerdict verdict, Git git, Changes a, Changes b) {
    if (!removes(a) && !removes(b)) {
      return verdict;
    }
    Side first = new Side(git, a);
    Side second = new Side(git, b);
    List<Overlap> files = new ArrayList<>(verdict.files());
    for (Overlap found : RemovedNames.between(first, second)) {
      files.add(
          verdict.files().stream()
              .filter(file -> file.isHot() && file.path().equals(found.path()))
              .map(conflict -> conflict.withNames(found.names().orElseThrow()))
              .findFirst()
              .orElse(found));
    }
    return new PairVerdict(files, verdict.unknown());
  }

  private static boolean removes(Changes changes) {
    return changes.files().stream()
        .filter(file -> SourceFile.mayBeCode(file.origin()))
        .anyMatch(
            file ->
                file.isDeleted()
                    || file.isMoved()
                    || file.hunks().stream().anyMatch(hunk -> hunk.removed() > 0));
  }

  private final class Side implements ChangedSources {
    private final Git git;
    private final String base;
    private final Map<FileChange, NameChanges> files = new LinkedHashMap<>();

    Side(Git git, Changes changes) {
      this.git = git;
      this.base = changes.base();
      List<FileChange> code =
          changes.files().stream().filter(file -> SourceFile.mayBeCode(file.path())).toList();
      if (code.size() <= MOST_FILES) {
        List<FileChange> unread = Immutable.without(code, file -> names.get(file) != null);
        for (int from = 0; from < unread.size(); from += FILES_PER_READ) {
          summarise(unread.subList(from, Math.min(unread.size(), from + FILES_PER_READ)));
        }
        code.forEach(file -> files.put(file, requireNonNull(names.get(file))));
      }
    }

    private void summarise(List<FileChange> changes) {
      Map<String, String> texts =
          texts(
              changes.stream()
                  .flatMap(file -> Stream.concat(file.before().stream(), file.after().stream()))
                  .toList());
      for (FileChange file : changes) {
        names.put(
            file,
            NameChanges.of(
                file,
                file.before().map(texts::get).flatMap(text -> SourceFile.of(file.origin(), text)),
                file.after().map(texts::get).flatMap(text -> SourceFile.of(file.path(), text))));
      }
    }

    @Override
    public Map<FileChange, NameChanges> files() {
      return files;
    }

    @Override
    public Optional<SourceFile> after(FileChange file) {
      return file.after().flatMap(version -> read(file.path(), version));
    }

    @Override
    public Optional<SourceFile> before(String path) {
      return read(path, base + ":" + path);
    }

    private Optional<SourceFile> read(String path, String object) {
      return sources.computeIfAbsent(
          List.of(path, object),
          key ->
              Optional.ofNullable(texts(List.of(object)).get(object))
                  .flatMap(text -> SourceFile.of(path, text)));
    }

    @Override
    public List<String> pathsWith(String word) {
      return pathsWithWord.computeIfAbsent(
          List.of(base, word),
          key -> {
            // From standard input, since a command line may not carry every letter.
            Git.Output found =
                git.attempt(
                    word.getBytes(UTF_8),
                    "grep",
                    "-lzwFI",
                    "--no-color",
                    "--no-textconv",
                    "--full-name",
                    "-f",
                    "-",
                    base);
            if (!found.succeeded() && !found.errors().isEmpty()) {
              throw new MusterException("git grep failed: " + found.errors());
            }
            return GitPathLists.split(found).stream()
                .map(entry -> entry.substring(base.length() + 1))
                .toList();
          });
    }

    @Override
    public List<String> paths() {
      return pathsByBase.computeIfAbsent(
          base,
          key -> GitPathLists.split(git.run("ls-tree", "-rz", "--full-tree", "--name-only", base)));
    }

    /** The blobs among these that are small enough. A link's version names no object. */
    private Map<String, String> texts(List<String> objects) {
      List<String> asked = objects.stream().distinct().filter(it -> !it.contains("\n")).toList();
      Iterator<String> sizes =
          git.runWithInput(
                  GitPathLists.join(asked, '\n'),
                  "cat-file",
                  "--batch-check=%(objecttype) %(objectsize)")
              .text()
              .lines()
              .iterator();
      Map<String, Integer> small = new LinkedHashMap<>();
      for (String object : asked) {
        String line = sizes.next();
        if (line.matches("blob \\d{1,8}")
            && Integer.parseInt(line.substring(5)) <= SourceFile.MOST_BYTES) {
          small.put(object, Integer.parseInt(line.substring(5)));
        }
      }
      // Each is a line of our own, the contents and a line break.
      byte[] bytes =
          git.runWithInput(GitPathLists.join(small.keySet(), '\n'), "cat-file", "--batch=-")
              .bytes();
      Map<String, String> texts = new HashMap<>();
      int at = 2;
      for (Map.Entry<String, Integer> blob : small.entrySet()) {
        texts.put(blob.getKey(), new String(bytes, at, blob.getValue(), UTF_8));
        at += blob.getValue() + 3;
      }
      return texts;
    }
  }
}
