package dev.muster.core.git.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;

/** Looks at the files that trees and commits add or edit, whoever made those. Every call blocks. */
public record TreeChanges(Git git) {
  /** So many files of the largest size fit in the heap at once. */
  private static final long BATCH_BYTES = 4L * ChangedFile.BYTES;

  /**
   * A file that is added or edited.
   *
   * @param before its mode and object on the other side; zeros if it is new
   */
  public record Entry(GitPath path, String before, String mode, String object) {
    public boolean isNew() {
      return before.startsWith("000000");
    }
  }

  public List<Entry> between(String from, String to) {
    return entries(git.run("diff-tree", "-r", "-z", "--no-renames", from, to));
  }

  /** Those of each of these commits, against each of its parents. */
  public List<Entry> in(List<String> commits) {
    return entries(
        git.runWithInput(
            lines(commits),
            "diff-tree",
            "--stdin",
            "--no-commit-id",
            "-r",
            "-m",
            "--root",
            "--no-renames",
            "-z"));
  }

  private static List<Entry> entries(Git.Output raw) {
    List<GitPath> fields = raw.paths();
    List<Entry> entries = new ArrayList<>();
    for (int i = 0; i < fields.size(); i += 2) {
      String[] parts = fields.get(i).raw().substring(1).split(" ", -1);
      if (!parts[4].equals("D")) {
        entries.add(new Entry(fields.get(i + 1), parts[0] + " " + parts[2], parts[1], parts[3]));
      }
    }
    return entries;
  }

  /** The entries whose files pass a test. A submodule has no file, and passes none. */
  public List<Entry> matching(List<Entry> entries, Predicate<ChangedFile> test) {
    List<Entry> files = entries.stream().filter(entry -> !entry.mode().equals("160000")).toList();
    if (files.isEmpty()) {
      return List.of();
    }
    List<String> sizes =
        git.runWithInput(objects(files), "cat-file", "--batch-check=%(objectsize)")
            .text()
            .lines()
            .toList();
    List<Entry> found = new ArrayList<>();
    List<Entry> batch = new ArrayList<>();
    long bytes = 0;
    for (int i = 0; i < files.size(); i++) {
      Entry entry = files.get(i);
      // A partial clone lacks the files outside its sparse checkout.
      if (sizes.get(i).endsWith("missing")) {
        continue;
      }
      long size = Long.parseLong(sizes.get(i));
      if (size <= ChangedFile.BYTES) {
        batch.add(entry);
        bytes += size;
      } else if (test.test(
          file(
              entry,
              size,
              git.head(ChangedFile.BYTES, "cat-file", "blob", entry.object()).bytes()))) {
        found.add(entry);
      }
      if (bytes > BATCH_BYTES) {
        found.addAll(matchingSmall(batch, test));
        batch.clear();
        bytes = 0;
      }
    }
    found.addAll(matchingSmall(batch, test));
    return found;
  }

  /** Git prints each one's size on a line, then its bytes, then a line break. */
  private List<Entry> matchingSmall(List<Entry> batch, Predicate<ChangedFile> test) {
    byte[] all = git.runWithInput(objects(batch), "cat-file", "--batch=%(objectsize)").bytes();
    List<Entry> found = new ArrayList<>();
    int at = 0;
    for (Entry entry : batch) {
      int size = 0;
      for (; all[at] != '\n'; at++) {
        size = size * 10 + all[at] - '0';
      }
      if (test.test(file(entry, size, Arrays.copyOfRange(all, at + 1, at + 1 + size)))) {
        found.add(entry);
      }
      at += size + 2;
    }
    return found;
  }

  /** The files that one tree adds to another or edits, and that are secrets or copies of one. */
  public List<Entry> coveredBy(Secrets secrets, String from, String to) {
    if (secrets.names().isEmpty() && secrets.contents().isEmpty()) {
      return List.of();
    }
    List<Entry> all = between(from, to);
    return secrets.contents().isEmpty()
        ? all.stream().filter(entry -> secrets.hasName(entry.path().name())).toList()
        : matching(all, secrets::covers);
  }

  /** What to give {@link #edit}, for these entries to be as they were before. */
  public static List<GitPath> undoing(List<Entry> entries) {
    return entries.stream()
        .map(entry -> new GitPath(entry.before() + "\t" + entry.path().raw()))
        .toList();
  }

  /**
   * A tree with some entries changed, each given as {@code git update-index --index-info} wants.
   *
   * @param index a git with an index that may be overwritten
   */
  public static String edit(Git index, String tree, List<GitPath> entries) {
    if (entries.isEmpty()) {
      return tree;
    }
    Git editing = index.withoutSparseCheckout();
    editing.run("read-tree", tree);
    editing.runWithInput(GitPath.join(entries), "update-index", "-z", "--index-info");
    return editing.run("write-tree", "--missing-ok").text();
  }

  private static ChangedFile file(Entry entry, long size, byte[] start) {
    return ChangedFile.of(entry.path(), entry.mode().equals("120000"), size, start);
  }

  private static byte[] objects(List<Entry> entries) {
    return lines(entries.stream().map(Entry::object).toList());
  }

  private static byte[] lines(List<String> ids) {
    return ids.stream().map(id -> id + "\n").collect(joining()).getBytes(ISO_8859_1);
  }
}
