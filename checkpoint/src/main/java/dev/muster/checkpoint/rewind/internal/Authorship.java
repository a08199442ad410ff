package dev.muster.checkpoint.rewind.internal;

import dev.muster.checkpoint.rewind.domain.Edit;
import dev.muster.checkpoint.snapshot.domain.PathChange;
import dev.muster.checkpoint.snapshot.domain.PathContent;
import dev.muster.checkpoint.timeline.internal.Span;
import dev.muster.checkpoint.timeline.internal.TurnReport;
import dev.muster.core.text.internal.RelativePaths;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The one answer to whose change it is, for what changed while a turn ran.
 *
 * <p>A save that the editor reported is the user's. Otherwise the turn with the strongest claim has
 * it: one that named the path, then one that ran a command, then one that reported no tools. Equal
 * claims are a conflict. With no claim it is the user's.
 */
final class Authorship {
  private enum Claim {
    NONE,
    NO_TOOLS,
    COMMAND,
    NAMED
  }

  private final Span.InTurn span;
  private final Predicate<PathChange> named;
  private final Map<TurnReport, Predicate<PathChange>> namedByOthers = new HashMap<>();

  /** The changes are all that the span has. */
  Authorship(Span.InTurn span, List<PathChange> changes) {
    this.span = span;
    this.named = namedBy(span.report(), changes);
    span.others().forEach(other -> namedByOthers.put(other, namedBy(other, changes)));
  }

  /** Empty if it is not this turn's. */
  Optional<Edit.Origin> of(PathChange change) {
    TurnReport report = span.report();
    Claim mine = claim(report, named.test(change));
    Claim theirs =
        namedByOthers.entrySet().stream()
            .map(other -> claim(other.getKey(), other.getValue().test(change)))
            .max(Comparator.naturalOrder())
            .orElse(Claim.NONE);
    boolean saved = report.saved().contains(change.path());
    if (mine == Claim.NONE || (mine != Claim.NAMED && (saved || theirs == Claim.NAMED))) {
      return Optional.empty();
    }
    boolean unseen =
        Stream.concat(Stream.of(report), span.others().stream())
                .anyMatch(turn -> turn.tools() == TurnReport.Tools.UNSEEN)
            || span.unknownTurnFolders().stream()
                .anyMatch(
                    folder -> folder.isEmpty() || RelativePaths.isWithin(change.path(), folder));
    if (saved
        || report.savedThenChanged().contains(change.path())
        || (mine == theirs && !isOnlyAFolder(change))
        || (unseen && mine != Claim.NAMED)) {
      return Optional.of(Edit.Origin.UNKNOWN);
    }
    return mine.compareTo(theirs) < 0
        ? Optional.empty()
        : Optional.of(mine == Claim.NAMED ? Edit.Origin.WORK : Edit.Origin.UNREPORTED);
  }

  /** A new folder goes only once it is empty, so two turns may both have needed it. */
  private static boolean isOnlyAFolder(PathChange change) {
    return change.before().isAbsent() && change.after().isFolder();
  }

  private static Claim claim(TurnReport report, boolean isNamed) {
    if (isNamed) {
      return Claim.NAMED;
    }
    return switch (report.tools()) {
      case EDITS_ONLY -> Claim.NONE;
      case NONE_REPORTED -> Claim.NO_TOOLS;
      case COMMANDS, UNSEEN -> Claim.COMMAND;
    };
  }

  /** With the folders that came or went with a named file, and the other end of its rename. */
  private static Predicate<PathChange> namedBy(TurnReport report, List<PathChange> changes) {
    Set<String> names = Set.copyOf(report.named());
    Predicate<PathChange> itself =
        change ->
            names.contains(change.path())
                || RelativePaths.above(change.path()).stream().anyMatch(names::contains);
    Set<PathContent> arrived = new HashSet<>();
    Set<PathContent> removed = new HashSet<>();
    changes.stream()
        .filter(itself)
        .filter(change -> !change.before().isFolder() && !change.after().isFolder())
        .forEach(
            change ->
                (change.after().isAbsent() ? removed : arrived)
                    .add(change.after().isAbsent() ? change.before() : change.after()));
    Predicate<PathChange> file =
        itself.or(
            change ->
                change.after().isAbsent()
                    ? arrived.contains(change.before())
                    : removed.contains(change.after()));
    Set<String> folders = new HashSet<>();
    changes.stream()
        .filter(file)
        .forEach(change -> folders.addAll(RelativePaths.above(change.path())));
    return file.or(
        change ->
            folders.contains(change.path())
                && change.before().isFolder() != change.after().isFolder());
  }
}
