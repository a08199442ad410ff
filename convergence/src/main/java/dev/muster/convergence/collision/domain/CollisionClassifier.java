package dev.muster.convergence.collision.domain;

import dev.muster.convergence.change.domain.Changes;
import dev.muster.convergence.change.domain.FileChange;
import dev.muster.convergence.change.domain.LineRange;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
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

  /** A file is unknown if the two sides started from different versions of it. */
  public static PairVerdict classify(Changes a, Changes b) {
    List<Overlap> files = new ArrayList<>();
    Map<String, FileChange> origins = index(b, change -> !change.isAdded(), FileChange::origin);
    Map<String, FileChange> arrivalsA = index(a, CollisionClassifier::arrives, FileChange::path);
    Map<String, FileChange> arrivalsB = index(b, CollisionClassifier::arrives, FileChange::path);
    Set<String> unions = new HashSet<>(a.unionFiles());
    unions.addAll(b.unionFiles());
    for (FileChange ours : a.files()) {
      FileChange theirs = ours.isAdded() ? null : origins.get(ours.origin());
      if (theirs != null) {
        files.addAll(sameOrigin(ours, theirs, unions));
      }
    }
    arrivalsA.forEach(
        (path, ours) -> {
          FileChange theirs = arrivalsB.get(path);
          if (theirs != null && !(ours.isMoved() && ours.origin().equals(theirs.origin()))) {
            files.add(
                ours.after().equals(theirs.after())
                    ? Overlap.of(path, CollisionSeverity.SOFT, Overlap.IDENTICAL)
                    : Overlap.of(
                        path,
                        unions.contains(path) ? CollisionSeverity.SOFT : CollisionSeverity.HOT,
                        Overlap.ADD_ADD));
          }
        });
    files.addAll(foldersOverFiles(arrivalsA, arrivalsB));
    files.addAll(foldersOverFiles(arrivalsB, arrivalsA));
    files.addAll(newToOneOnly(arrivalsA, origins));
    files.addAll(
        newToOneOnly(arrivalsB, index(a, change -> !change.isAdded(), FileChange::origin)));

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

  private static List<Overlap> sameOrigin(FileChange a, FileChange b, Set<String> unions) {
    if (a.isMoved() && b.isMoved() && !a.path().equals(b.path())) {
      return Stream.of(a.origin(), a.path(), b.path())
          .map(path -> Overlap.of(path, CollisionSeverity.HOT, Overlap.RENAME))
          .toList();
    }
    String path = a.isMoved() ? a.path() : b.path();
    return List.of(sameFile(path, a, b, unions.contains(path)));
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
    List<Clash> clashes = union ? List.of() : Clash.between(a.hunks(), b.hunks());
    return clashes.isEmpty()
        ? new Overlap(path, CollisionSeverity.SOFT, Overlap.CONTENT, changed, List.of())
        : new Overlap(
            path,
            CollisionSeverity.HOT,
            Overlap.CONTENT,
            clashes.stream().map(Clash::range).toList(),
            clashes.stream().map(Clash::spot).toList());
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
      Map<String, FileChange> arrivals, Map<String, FileChange> origins) {
    return arrivals.keySet().stream()
        .filter(origins::containsKey)
        .map(path -> Overlap.of(path, CollisionSeverity.UNKNOWN, Overlap.ADD_ADD))
        .toList();
  }

  private static boolean arrives(FileChange change) {
    return change.isAdded() || change.isMoved();
  }

  private static Map<String, FileChange> index(
      Changes changes, Predicate<FileChange> wanted, Function<FileChange, String> key) {
    Map<String, FileChange> index = new LinkedHashMap<>();
    changes.files().stream().filter(wanted).forEach(change -> index.put(key.apply(change), change));
    return index;
  }
}
