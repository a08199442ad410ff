package dev.muster.convergence.radar.internal.domain;

import dev.muster.convergence.change.domain.Changes;
import dev.muster.convergence.change.domain.FileChange;
import dev.muster.convergence.change.domain.Hunk;
import dev.muster.convergence.change.domain.LineRange;
import dev.muster.convergence.radar.domain.RadarReport;
import dev.muster.core.text.internal.Excerpts;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Answers one session's question about who else has changed a file. */
final class NeighbourQuery {
  private final ScanResult scan;
  private final String asker;
  private final String path;
  private final Optional<FileChange> own;

  NeighbourQuery(ScanResult scan, String asker, String path) {
    List<String> names =
        Stream.of(path.split("/", -1))
            .filter(name -> !name.isEmpty() && !name.equals("."))
            .toList();
    if (path.startsWith("/") || names.isEmpty() || names.contains("..")) {
      throw new IllegalArgumentException(
          "'" + Excerpts.line(path, 200) + "' is not a file's path from the repository's root");
    }
    this.scan = scan;
    this.asker = asker;
    this.path = String.join("/", names);
    this.own =
        Optional.ofNullable(scan.changes().get(asker)).flatMap(changes -> find(changes, this.path));
  }

  List<RadarReport.Neighbour> near(Optional<LineRange> lines) {
    List<RadarReport.Neighbour> found = new ArrayList<>();
    for (String session : scan.sessions()) {
      if (session.equals(asker)) {
        continue;
      }
      Changes changes = scan.changes().get(session);
      if (changes == null) {
        found.add(new RadarReport.Neighbour(session, List.of(), false));
      } else {
        find(changes, own.map(FileChange::origin).orElse(path))
            .or(() -> find(changes, path))
            .flatMap(theirs -> neighbour(session, changes, theirs, lines))
            .ifPresent(found::add);
      }
    }
    return List.copyOf(found);
  }

  private Optional<RadarReport.Neighbour> neighbour(
      String session, Changes changes, FileChange theirs, Optional<LineRange> lines) {
    boolean whole = theirs.hunks().isEmpty() && !theirs.before().equals(theirs.after());
    if (lines.isEmpty() || whole) {
      return Optional.of(new RadarReport.Neighbour(session, theirs.ranges(), true));
    }
    Changes asked = scan.changes().get(asker);
    if (changes.unionFiles().contains(theirs.path())
        && (own.isEmpty() || asked == null || asked.unionFiles().contains(own.get().path()))) {
      return Optional.empty();
    }
    boolean comparable =
        own.isPresent()
            ? own.get().before().equals(theirs.before())
            : asked != null && asked.base().equals(changes.base());
    if (!comparable) {
      return Optional.of(new RadarReport.Neighbour(session, theirs.ranges(), false));
    }
    long start = inBase(lines.get().start(), false);
    long end = inBase(lines.get().end(), true);
    List<LineRange> touched =
        theirs.hunks().stream()
            .filter(hunk -> hunk.start() <= end && start <= hunk.end())
            .map(Hunk::range)
            .toList();
    return touched.isEmpty()
        ? Optional.empty()
        : Optional.of(new RadarReport.Neighbour(session, LineRange.union(touched), true));
  }

  /**
   * Where one of the asker's lines starts in the base, or else where the line after it does. A line
   * that the asker wrote stands for all that its hunk replaced.
   */
  private long inBase(int line, boolean after) {
    long shift = 0;
    for (Hunk hunk : own.map(FileChange::hunks).orElse(List.of())) {
      if (line < hunk.start() + shift) {
        break;
      }
      if (line < hunk.start() + shift + hunk.added()) {
        return after ? hunk.end() : hunk.start();
      }
      shift += hunk.added() - hunk.removed();
    }
    return line - shift + (after ? 1 : 0);
  }

  private static Optional<FileChange> find(Changes changes, String path) {
    return changes.files().stream()
        .filter(change -> change.path().equals(path) || change.origin().equals(path))
        .findFirst();
  }
}
