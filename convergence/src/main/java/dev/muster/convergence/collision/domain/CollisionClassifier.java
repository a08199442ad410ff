package dev.muster.convergence.collision.domain;

import dev.muster.convergence.change.domain.Changes;
import dev.muster.convergence.change.domain.FileChange;
import dev.muster.convergence.change.domain.Hunk;
import dev.muster.convergence.change.domain.LineRange;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Predicts a three-way merge from two sets of changes, with no git. It is symmetric.
 *
 * <p>Files are matched by where they were in the base, so a move is followed. Edits clash if their
 * lines in the base overlap or touch, unless they are the same edit. It knows no merge driver but
 * the union, nor that a whole folder was moved.
 */
public final class CollisionClassifier {
  private CollisionClassifier() {}

  /**
   * A region of one file where both sides have hunks, and they differ.
   *
   * @param spot stands for the base's text where the two sides first meet
   */
  private record ConflictRegion(LineRange range, String spot) {}

  /** A file is unknown if the two sides started from different versions of it. */
  public static PairVerdict classify(Changes a, Changes b) {
    List<Overlap> files = new ArrayList<>();
    Map<String, FileChange> origins = index(b, change -> !change.isAdded(), FileChange::origin);
    Map<String, FileChange> newPathsA = index(a, CollisionClassifier::hasNewPath, FileChange::path);
    Map<String, FileChange> newPathsB = index(b, CollisionClassifier::hasNewPath, FileChange::path);
    // A union that only one has would not hold when it is merged into the other.
    Set<String> unionsA = new HashSet<>(a.unionFiles());
    Set<String> unionsB = new HashSet<>(b.unionFiles());
    // Nor would one for a file's new name, where the attributes were changed along with it.
    boolean sameAttributes =
        Stream.concat(a.files().stream(), b.files().stream())
            .noneMatch(file -> file.path().endsWith(".gitattributes"));
    BiPredicate<FileChange, FileChange> union =
        (ours, theirs) ->
            unionsA.contains(ours.path())
                && unionsB.contains(theirs.path())
                && (sameAttributes || ours.path().equals(theirs.path()));
    for (FileChange ours : a.files()) {
      FileChange theirs = ours.isAdded() ? null : origins.get(ours.origin());
      if (theirs != null) {
        files.addAll(sameOrigin(ours, theirs, union.test(ours, theirs)));
      }
    }
    newPathsA.forEach(
        (path, ours) -> {
          FileChange theirs = newPathsB.get(path);
          if (theirs != null && !(ours.isMoved() && ours.origin().equals(theirs.origin()))) {
            files.add(
                ours.after().equals(theirs.after())
                    ? Overlap.of(path, CollisionSeverity.SOFT, Overlap.IDENTICAL)
                    : Overlap.of(
                        path,
                        union.test(ours, theirs) ? CollisionSeverity.SOFT : CollisionSeverity.HOT,
                        Overlap.ADD_ADD));
          }
        });
    files.addAll(foldersOverFiles(newPathsA, newPathsB));
    files.addAll(foldersOverFiles(newPathsB, newPathsA));
    files.addAll(newToOneOnly(newPathsA, origins));
    files.addAll(
        newToOneOnly(newPathsB, index(a, change -> !change.isAdded(), FileChange::origin)));

    // Which of two findings for one path is kept must not depend on which side came first.
    files.sort(Comparator.comparing(Overlap::kind).thenComparing(file -> file.ranges().toString()));
    List<Overlap> kept = PairVerdict.of(files).files();
    return new PairVerdict(
        kept,
        kept.stream()
            .filter(file -> file.severity() == CollisionSeverity.UNKNOWN)
            .findFirst()
            .map(file -> "they started from different versions of " + file.path()));
  }

  private static List<Overlap> sameOrigin(FileChange a, FileChange b, boolean union) {
    if (a.isMoved() && b.isMoved() && !a.path().equals(b.path())) {
      return Stream.of(a.origin(), a.path(), b.path())
          .map(path -> Overlap.of(path, CollisionSeverity.HOT, Overlap.RENAME))
          .toList();
    }
    String path = a.isMoved() ? a.path() : b.path();
    return List.of(sameFile(path, a, b, union));
  }

  private static Overlap sameFile(String path, FileChange a, FileChange b, boolean union) {
    List<LineRange> changed =
        LineRange.union(Stream.concat(a.ranges().stream(), b.ranges().stream()).toList());
    boolean sameStart = a.before().equals(b.before());
    if (a.after().equals(b.after())) {
      return new Overlap(
          path,
          CollisionSeverity.SOFT,
          Overlap.IDENTICAL,
          sameStart ? changed : List.of(),
          List.of());
    }
    if (a.isDeleted() || b.isDeleted()) {
      return new Overlap(path, CollisionSeverity.HOT, Overlap.DELETE_EDIT, changed, List.of());
    }
    if (!sameStart) {
      return Overlap.of(path, CollisionSeverity.UNKNOWN, Overlap.CONTENT);
    }
    boolean bothEdited = !a.after().equals(a.before()) && !b.after().equals(b.before());
    if (bothEdited && (a.hunks().isEmpty() || b.hunks().isEmpty())) {
      return Overlap.of(path, CollisionSeverity.HOT, Overlap.BINARY);
    }
    List<ConflictRegion> regions = union ? List.of() : conflictRegions(a.hunks(), b.hunks());
    return regions.isEmpty()
        ? new Overlap(path, CollisionSeverity.SOFT, Overlap.CONTENT, changed, List.of())
        : new Overlap(
            path,
            CollisionSeverity.HOT,
            Overlap.CONTENT,
            regions.stream().map(ConflictRegion::range).toList(),
            regions.stream().map(ConflictRegion::spot).toList());
  }

  private static List<Overlap> foldersOverFiles(
      Map<String, FileChange> inFolders, Map<String, FileChange> files) {
    List<Overlap> found = new ArrayList<>();
    for (String path : inFolders.keySet()) {
      for (int slash = path.indexOf('/'); slash >= 0; slash = path.indexOf('/', slash + 1)) {
        if (files.containsKey(path.substring(0, slash))) {
          found.add(
              Overlap.of(path.substring(0, slash), CollisionSeverity.HOT, Overlap.FILE_FOLDER));
        }
      }
    }
    return found;
  }

  /** Files that one side adds and the other's base already has. */
  private static List<Overlap> newToOneOnly(
      Map<String, FileChange> newPaths, Map<String, FileChange> origins) {
    return newPaths.keySet().stream()
        .filter(origins::containsKey)
        .map(path -> Overlap.of(path, CollisionSeverity.UNKNOWN, Overlap.ADD_ADD))
        .toList();
  }

  private static boolean hasNewPath(FileChange change) {
    return change.isAdded() || change.isMoved();
  }

  private static Map<String, FileChange> index(
      Changes changes, Predicate<FileChange> wanted, Function<FileChange, String> key) {
    Map<String, FileChange> index = new LinkedHashMap<>();
    changes.files().stream().filter(wanted).forEach(change -> index.put(key.apply(change), change));
    return index;
  }

  /**
   * As in git, a region grows for as long as the next hunk of either side overlaps or touches it.
   */
  private static List<ConflictRegion> conflictRegions(List<Hunk> a, List<Hunk> b) {
    List<ConflictRegion> regions = new ArrayList<>();
    int nextA = 0;
    int nextB = 0;
    while (nextA < a.size() && nextB < b.size()) {
      int firstA = nextA;
      int firstB = nextB;
      int start = Math.min(a.get(nextA).start(), b.get(nextB).start());
      int end = start;
      while (true) {
        if (nextA < a.size() && a.get(nextA).start() <= end) {
          end = Math.max(end, a.get(nextA++).end());
        } else if (nextB < b.size() && b.get(nextB).start() <= end) {
          end = Math.max(end, b.get(nextB++).end());
        } else {
          break;
        }
      }
      List<Hunk> ours = a.subList(firstA, nextA);
      List<Hunk> theirs = b.subList(firstB, nextB);
      if (!ours.isEmpty() && !theirs.isEmpty() && !ours.equals(theirs)) {
        LineRange range = end > start ? new LineRange(start, end - 1) : ours.get(0).range();
        regions.add(new ConflictRegion(range, innerHunk(ours.get(0), theirs.get(0)).before()));
      }
    }
    return regions;
  }

  /** The hunk that starts later, or else the shorter: the other may grow and leave it as it is. */
  private static Hunk innerHunk(Hunk a, Hunk b) {
    return Collections.min(
        List.of(a, b),
        Comparator.comparingInt(Hunk::start)
            .reversed()
            .thenComparingInt(Hunk::removed)
            .thenComparing(Hunk::before));
  }
}
