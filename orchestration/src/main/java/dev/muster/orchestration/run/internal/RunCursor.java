package dev.muster.orchestration.run.internal;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * How far a follower has read in each of a run's streams, written like {@code v1_<run>_12_7-0_3}:
 * the run's id and its own position, then each member's in roster order, with one for each of its
 * sessions. The last of a member's is of a session that has not been seen to close, and may not
 * exist yet.
 *
 * @param rows the positions: a row for the run, then one for each member
 */
record RunCursor(String run, List<List<Long>> rows) {
  private static final String VERSION = "v1_";
  private static final int LONGEST = 8000;
  private static final Pattern POSITION = Pattern.compile("0|[1-9][0-9]{0,17}");

  /** A stream, by its place in a cursor. Both count from 0. */
  record StreamIndex(int row, int session) {
    boolean isRun() {
      return row == 0;
    }
  }

  /** Empty if it is no cursor of this run, whose team has this size. */
  static Optional<RunCursor> parse(String text, String run, int members) {
    if (text.isEmpty()) {
      return Optional.of(
          new RunCursor(run, Stream.generate(() -> List.of(0L)).limit(members + 1L).toList()));
    }
    String prefix = prefix(run);
    if (!text.startsWith(prefix) || text.length() > LONGEST) {
      return Optional.empty();
    }
    List<List<Long>> rows = new ArrayList<>();
    for (String row : text.substring(prefix.length()).split("_", -1)) {
      List<String> positions = List.of(row.split("-", -1));
      if (!positions.stream().allMatch(POSITION.asMatchPredicate())
          || positions.subList(0, positions.size() - 1).contains("0")) {
        return Optional.empty();
      }
      rows.add(positions.stream().map(Long::valueOf).toList());
    }
    return rows.size() == members + 1 && rows.get(0).size() == 1
        ? Optional.of(new RunCursor(run, List.copyOf(rows)))
        : Optional.empty();
  }

  /** The run's first. */
  List<StreamIndex> indexes() {
    List<StreamIndex> indexes = new ArrayList<>();
    for (int row = 0; row < rows.size(); row++) {
      for (int session = 0; session < rows.get(row).size(); session++) {
        indexes.add(new StreamIndex(row, session));
      }
    }
    return indexes;
  }

  long position(StreamIndex index) {
    return rows.get(index.row()).get(index.session());
  }

  /** One event further, which may be the one that closes its session. */
  RunCursor after(StreamIndex index, boolean closes) {
    List<Long> row = new ArrayList<>(rows.get(index.row()));
    row.set(index.session(), position(index) + 1);
    if (closes && index.session() == row.size() - 1) {
      row.add(0L);
    }
    List<List<Long>> next = new ArrayList<>(rows);
    next.set(index.row(), List.copyOf(row));
    return new RunCursor(run, List.copyOf(next));
  }

  String text() {
    return rows.stream()
        .map(row -> row.stream().map(String::valueOf).collect(joining("-")))
        .collect(joining("_", prefix(run), ""));
  }

  /** No run's id holds an underscore, so one run's prefix never begins another's. */
  private static String prefix(String run) {
    return VERSION + run + "_";
  }
}
