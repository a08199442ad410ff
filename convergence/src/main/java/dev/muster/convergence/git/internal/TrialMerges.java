package dev.muster.convergence.git.internal;

import dev.muster.convergence.change.domain.Changes;
import dev.muster.convergence.change.domain.FileChange;
import dev.muster.convergence.collision.domain.Overlap;
import dev.muster.core.MusterException;
import dev.muster.core.git.internal.Git;
import dev.muster.core.text.internal.RelativePaths;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;

/**
 * Merges commits in memory, many to one process, with the attributes of the folder that git runs
 * in.
 */
final class TrialMerges {
  /** Git moves a file aside under its side's name, which for us is a commit. */
  private static final Pattern SIDE_SUFFIX = Pattern.compile("~[0-9a-f]{40,64}(_\\d+)?\\z");

  private TrialMerges() {}

  /**
   * A file that git could not merge.
   *
   * @param kind as an {@link Overlap} has it
   * @param related the paths that git names with it, itself included
   */
  record Conflict(String path, String kind, Set<String> related) {
    /**
     * Whether these changes have a part in it.
     *
     * @param aliases for a file that the base has moved, its other path
     */
    boolean involves(Changes changes, Map<String, String> aliases) {
      return changes.files().stream()
          .anyMatch(change -> related.stream().anyMatch(other -> touches(change, other, aliases)));
    }

    private boolean touches(FileChange change, String other, Map<String, String> aliases) {
      String folder = other.substring(0, other.lastIndexOf('/') + 1);
      return RelativePaths.overlap(change.path(), other)
          || RelativePaths.overlap(change.origin(), other)
          || other.equals(aliases.get(change.origin()))
          || (kind.equals(Overlap.RENAME)
              && change.isMoved()
              && !folder.isEmpty()
              && change.origin().startsWith(folder));
    }
  }

  /**
   * The conflicts of each merge.
   *
   * @param merges each is two commits with a space between them
   * @throws MusterException if any one cannot be made
   */
  static List<List<Conflict>> run(Git git, List<String> merges) {
    if (merges.isEmpty()) {
      return List.of();
    }
    Iterator<String> fields =
        GitPathLists.split(
                git.runWithInput(
                    GitPathLists.join(merges, '\n'), "merge-tree", "--stdin", "--name-only", "-z"))
            .iterator();
    try {
      List<List<Conflict>> results = new ArrayList<>();
      while (results.size() < merges.size()) {
        results.add(read(fields));
      }
      return results;
    } catch (NoSuchElementException e) {
      throw new MusterException("git merge-tree gave an answer that cannot be read", e);
    }
  }

  /** A status, of which 1 is clean, and a tree; the conflicted files; and git's messages. */
  private static List<Conflict> read(Iterator<String> fields) {
    boolean clean = fields.next().equals("1");
    fields.next();
    Set<String> conflicted = new TreeSet<>();
    for (String path = fields.next(); !path.isEmpty(); path = fields.next()) {
      conflicted.add(withoutSideSuffix(path));
    }
    if (clean) {
      return List.of();
    }
    Map<String, Conflict> explained = new TreeMap<>();
    // Advice about submodules may stand where the closing empty field would.
    for (String count = fields.next(); count.matches("\\d{1,9}"); count = fields.next()) {
      Set<String> paths = new LinkedHashSet<>();
      for (int i = Integer.parseInt(count); i > 0; i--) {
        paths.add(withoutSideSuffix(fields.next()));
      }
      String type = fields.next();
      String message = fields.next();
      if (type.startsWith("CONFLICT")) {
        // Some conflicts over a moved folder leave no file unmerged.
        boolean unlisted = Collections.disjoint(paths, conflicted);
        for (String path : paths) {
          if (unlisted || conflicted.contains(path)) {
            explained.putIfAbsent(path, new Conflict(path, kind(type, message), paths));
          }
        }
      }
    }
    conflicted.forEach(
        path -> explained.putIfAbsent(path, new Conflict(path, Overlap.CONTENT, Set.of(path))));
    return List.copyOf(explained.values());
  }

  private static String kind(String type, String message) {
    if (type.contains("/delete")) {
      return Overlap.DELETE_EDIT;
    } else if (type.contains("rename")) {
      return Overlap.RENAME;
    } else if (type.contains("file/directory")) {
      return Overlap.FILE_FOLDER;
    } else if (type.contains("binary") || type.contains("submodule") || type.contains("modes")) {
      return Overlap.BINARY;
    }
    return message.startsWith("CONFLICT (add/add)") ? Overlap.ADD_ADD : Overlap.CONTENT;
  }

  private static String withoutSideSuffix(String path) {
    return SIDE_SUFFIX.matcher(path).replaceFirst("");
  }
}
