package dev.muster.examples.benchmarks;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How one judge's hot files compare with the files that really conflicted. */
final class ReplayScore {
  private static final int MOST_MISTAKES = 20;

  private final String judge;
  private final List<String> mistakes = new ArrayList<>();
  private int conflicted;
  private int called;
  private int right;

  ReplayScore(String judge) {
    this.judge = judge;
  }

  void add(String merge, Set<String> truth, Set<String> hot) {
    conflicted += truth.size();
    called += hot.size();
    for (String path : Stream.concat(truth.stream(), hot.stream()).distinct().sorted().toList()) {
      if (truth.contains(path) && hot.contains(path)) {
        right++;
      } else {
        mistakes.add(
            "the "
                + judge
                + (hot.contains(path) ? " wrongly flagged " : " missed ")
                + path
                + " in "
                + merge);
      }
    }
  }

  /** A share of nothing is null, and not a perfect score. */
  void report(TextTable table, ObjectNode figures) {
    table.row(
        judge,
        conflicted,
        called,
        right,
        String.valueOf(share(called)),
        String.valueOf(share(conflicted)));
    figures
        .put("conflictedFiles", conflicted)
        .put(judge + "Precision", share(called))
        .put(judge + "Recall", share(conflicted));
  }

  Stream<String> mistakes() {
    return mistakes.stream().limit(MOST_MISTAKES);
  }

  /** Rounded down, so that one mistake never reads as none. */
  private @Nullable Double share(int of) {
    return of == 0 ? null : Math.floor(right * 10_000.0 / of) / 10_000;
  }
}
