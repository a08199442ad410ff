package dev.muster.checkpoint.rewind.domain;

import static java.util.Objects.requireNonNull;

import dev.muster.checkpoint.snapshot.domain.PathChange;
import dev.muster.checkpoint.snapshot.domain.PathContent;
import dev.muster.checkpoint.snapshot.domain.PathContent.Kind;
import dev.muster.checkpoint.snapshot.domain.Texts;
import dev.muster.checkpoint.snapshot.domain.Uncovered;
import dev.muster.checkpoint.text.internal.DiffWriter;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.core.text.internal.RelativePaths;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Works out one plan. Each path is first decided alone; then the answers are made into a tree that
 * can exist, in which nothing is lost that the plan does not name. It never outlives the call that
 * made it.
 */
final class RewindPlanner {
  private static final int USUAL_FOLDER_MODE = 0755;

  private final Present now;
  private final Texts texts;
  private final Map<String, List<Edit>> edits = new TreeMap<>();
  private final NavigableMap<String, PathContent> wanted = new TreeMap<>();
  private final SortedSet<String> conflicts = new TreeSet<>();
  private final Map<String, Kind> uncovered = new TreeMap<>();
  private final Set<String> unrestored = new TreeSet<>();
  private final List<String> unreadable = new ArrayList<>();

  RewindPlanner(List<Edit> history, Present now, Texts texts) {
    this.now = now;
    this.texts = texts;
    history.forEach(
        edit -> edits.computeIfAbsent(edit.change().path(), path -> new ArrayList<>()).add(edit));
  }

  RewindPlan plan(RewindPlan.Target target, Optional<RewindPlan.Move> move, List<String> notices) {
    Predicate<String> chosen =
        path -> target.file().map(top -> RelativePaths.isWithin(path, top)).orElse(true);
    now.uncovered().stream()
        .filter(left -> chosen.test(left.path()))
        .forEach(left -> uncovered.put(left.path(), left.why()));
    edits.keySet().stream().filter(chosen).forEach(this::decide);
    if (!unreadable.isEmpty()) {
      return RewindMachine.refuse(
          target,
          Excerpts.line(unreadable.get(0), 200)
              + " cannot be read, so it could not be brought back if it were overwritten;"
              + " make it readable, or remove it");
    }
    List.copyOf(wanted.descendingKeySet()).forEach(this::keepNonEmptyFolder);
    List.copyOf(wanted.keySet()).forEach(this::addParentFolders);
    List<PathChange> changes =
        wanted.entrySet().stream()
            .map(entry -> new PathChange(entry.getKey(), now.at(entry.getKey()), entry.getValue()))
            .filter(change -> !change.before().equals(change.after()))
            .toList();
    DiffWriter diffs = new DiffWriter(texts);
    List<PathChange> shown = DiffWriter.withoutImpliedFolders(changes);
    List<String> left =
        unrestored.stream()
            .filter(path -> RelativePaths.above(path).stream().noneMatch(unrestored::contains))
            .toList();
    return new RewindPlanValue(
        target,
        Optional.empty(),
        shown.stream()
            .map(change -> new RewindPlan.PlannedChange(action(change), diffs.write(change)))
            .toList(),
        List.copyOf(conflicts),
        topmostUncovered(),
        move,
        Stream.concat(notices.stream(), goneNotice().stream()).toList(),
        shown.stream()
            .map(PathChange::path)
            .filter(path -> isBy(Edit.Origin.UNREPORTED, path))
            .toList(),
        left,
        left.isEmpty()
            ? Optional.empty()
            : Optional.of("changed, and out of a rewind's reach: " + Excerpts.some(left)),
        RewindMachine.steps(changes));
  }

  private PathContent original(String path) {
    return edits.containsKey(path) ? edits.get(path).get(0).change().before() : now.at(path);
  }

  private boolean isBy(Edit.Origin origin, String path) {
    return edits.getOrDefault(path, List.of()).stream().anyMatch(edit -> edit.origin() == origin);
  }

  /** Whether a change to something uncovered means that the folder is not as it was. */
  private boolean makesPartial(String path, PathContent original, PathContent current) {
    if (current.kind() == Kind.GIT || isGenerated(original) || isGenerated(current)) {
      return original.kind() == Kind.FILE;
    }
    // Nothing shows a new ignored path to be an agent's, unless a turn made it.
    return current.kind() != Kind.IGNORED
        || !(original.isAbsent() || original.isFolder())
        || !isBy(Edit.Origin.ANYONE, path);
  }

  /** A snapshot does not follow the changes of ignored build output. */
  private static boolean isGenerated(PathContent entry) {
    return entry.equals(PathContent.of(Kind.IGNORED));
  }

  private void decide(String path) {
    PathContent original = original(path);
    PathContent current = now.at(path);
    if (RelativePaths.isInVersionControl(path) && original.isCovered() && !original.isAbsent()) {
      // Snapshots of the first release have the folders of other tools than git.
      return;
    }
    if (!original.isCovered() || !current.isCovered()) {
      if (current.kind() == Kind.UNREADABLE && original.isCovered() && !original.isAbsent()) {
        unreadable.add(path);
      }
      if (!original.equals(current)) {
        uncovered.put(path, (current.isCovered() ? original : current).kind());
        if (makesPartial(path, original, current)) {
          unrestored.add(path);
        }
      }
      return;
    }
    if (isBy(Edit.Origin.CHECKOUT, path)) {
      if (!original.equals(current)) {
        unrestored.add(path);
      }
      return;
    }
    List<Edit> own = requireNonNull(edits.get(path));
    Optional<PathContent> reversed = new EditReversal(texts).of(own, current);
    boolean mayBeTheUsers = isBy(Edit.Origin.UNKNOWN, path);
    if (reversed.isEmpty() || (mayBeTheUsers && !reversed.get().equals(current))) {
      conflicts.add(path);
    }
    if (!reversed.orElse(original).equals(current)) {
      wanted.put(path, reversed.orElse(original));
    }
  }

  private PathContent result(String path) {
    return wanted.containsKey(path) ? wanted.get(path) : now.at(path);
  }

  /** A folder goes only with all that is in it. */
  private void keepNonEmptyFolder(String path) {
    if (!now.at(path).isFolder() || result(path).isFolder()) {
      return;
    }
    List<String> staying =
        Stream.concat(
                now.under(path).stream(), wanted.subMap(path + "/", path + "0").keySet().stream())
            .filter(inner -> !result(inner).isAbsent())
            .toList();
    if (staying.isEmpty()) {
      return;
    }
    Optional<String> fixed =
        staying.stream().filter(inner -> !now.at(inner).isCovered()).findFirst();
    if (result(path).isAbsent()) {
      wanted.remove(path);
    } else if (fixed.isPresent()) {
      wanted.remove(path);
      uncovered.put(path, now.at(fixed.get()).kind());
      unrestored.add(path);
    } else {
      conflicts.add(path);
      staying.forEach(inner -> wanted.put(inner, PathContent.ABSENT));
    }
  }

  /** Whatever comes back needs real folders above it: not a file, and never a link. */
  private void addParentFolders(String path) {
    List<String> above = RelativePaths.above(path);
    Collections.reverse(above);
    for (String folder : above) {
      PathContent there = result(folder);
      if (result(path).isAbsent() || there.isFolder()) {
        continue;
      }
      if (!there.isAbsent()) {
        conflicts.add(folder);
      }
      if (!there.isAbsent() && wanted.containsKey(folder)) {
        wanted.put(path, PathContent.ABSENT);
      } else {
        wanted.put(
            folder,
            Stream.of(now.at(folder), original(folder))
                .filter(PathContent::isFolder)
                .findFirst()
                .orElse(PathContent.folder(USUAL_FOLDER_MODE)));
      }
    }
  }

  private RewindPlan.Action action(PathChange change) {
    if (change.after().isAbsent()) {
      return RewindPlan.Action.DELETE;
    }
    return change.after().isFolder() || change.after().equals(original(change.path()))
        ? RewindPlan.Action.RESTORE
        : RewindPlan.Action.MERGE;
  }

  private Optional<String> goneNotice() {
    List<String> gone =
        topmostUncovered().stream()
            .map(Uncovered::path)
            .filter(path -> now.at(path).isAbsent())
            .toList();

    return gone.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "never captured, now gone, and so not brought back: "
                + Excerpts.line(String.join(", ", gone), 500));
  }

  private List<Uncovered> topmostUncovered() {
    return uncovered.entrySet().stream()
        .filter(
            left -> RelativePaths.above(left.getKey()).stream().noneMatch(uncovered::containsKey))
        .map(left -> new Uncovered(left.getKey(), left.getValue()))
        .toList();
  }
}
