package dev.muster.checkpoint.rewind.internal;

import dev.muster.checkpoint.capture.internal.Capture;
import dev.muster.checkpoint.git.internal.CheckoutHead;
import dev.muster.checkpoint.git.internal.CheckoutRepository;
import dev.muster.checkpoint.rewind.domain.Edit;
import dev.muster.checkpoint.snapshot.domain.PathChange;
import dev.muster.checkpoint.snapshot.internal.Snapshots;
import dev.muster.checkpoint.timeline.internal.TimelineEntry;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.core.text.internal.RelativePaths;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Tells whether a path still belongs to the checkout and branch that it was changed in. Blocks. */
final class CheckoutChanges {
  private final Snapshots snapshots;
  private final Set<String> nested;
  private final Map<String, CheckoutRepository> repositories;
  private final Map<List<String>, CheckoutState> known = new HashMap<>();
  private final Map<List<Object>, Boolean> continued = new HashMap<>();
  private final Set<String> notices = new LinkedHashSet<>();

  private enum CheckoutState {
    SAME,
    SWITCHED,
    NEW
  }

  CheckoutChanges(Snapshots snapshots, Capture now, Map<String, CheckoutRepository> repositories) {
    this.snapshots = snapshots;
    this.nested = now.nestedCheckouts();
    this.repositories = repositories;
  }

  /** The edit, with an origin that keeps it or makes it a conflict if its checkout has changed. */
  Edit check(TimelineEntry.Taken start, Edit edit) {
    PathChange change = edit.change();
    if (!change.isCovered()) {
      return edit;
    }
    CheckoutState worst =
        Stream.concat(Stream.of("", change.path()), RelativePaths.above(change.path()).stream())
            .filter(folder -> folder.isEmpty() || nested.contains(folder))
            .map(
                folder ->
                    known.computeIfAbsent(
                        List.of(start.id(), folder), key -> compare(start, folder)))
            .max(Comparator.naturalOrder())
            .orElseThrow();
    if (worst == CheckoutState.SAME) {
      return edit;
    }
    return new Edit(
        change,
        worst == CheckoutState.NEW && change.before().isAbsent()
            ? Edit.Origin.CHECKOUT
            : Edit.Origin.UNKNOWN);
  }

  List<String> notices() {
    return List.copyOf(notices);
  }

  private CheckoutState compare(TimelineEntry.Taken start, String folder) {
    String described = folder.isEmpty() ? "the folder" : Excerpts.line(folder, 200);
    if (!folder.isEmpty()
        && snapshots.names(start.tree(), folder).stream()
            .noneMatch(RelativePaths::isVersionControl)) {
      notices.add(described + " has become a checkout of its own, and a rewind does not empty one");
      return CheckoutState.NEW;
    }
    CheckoutRepository repository = repositories.get(folder);
    if (repository == null) {
      return CheckoutState.SAME;
    }
    Optional<CheckoutHead> then = start.headAt(folder);
    if (then.isPresent()
        ? continued.computeIfAbsent(
            List.of(folder, then.get()), key -> repository.continues(then.get()))
        : start.heads().isEmpty() || repository.head().commit().isEmpty()) {
      return CheckoutState.SAME;
    }
    notices.add(
        described
            + " now has another branch or repository checked out, so each change to it is a conflict");
    return CheckoutState.SWITCHED;
  }
}
