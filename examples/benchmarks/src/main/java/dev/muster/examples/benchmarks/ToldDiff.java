package dev.muster.examples.benchmarks;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * The radar's peer for one who is told which file was saved, and at once. It diffs that file in
 * that worktree, and compares the lines with those that it has kept of the others. It tries no
 * merge, looks for no removed name, and stores nothing.
 */
final class ToldDiff {
  private static final Pattern HUNK = Pattern.compile("(?m)^@@ -(\\d+)(?:,(\\d+))? ");

  /** The base's lines from the first up to the end, which is not among them. */
  private record Lines(int first, int end) {
    static Lines of(MatchResult hunk) {
      int first = Integer.parseInt(hunk.group(1));
      return new Lines(
          first, first + (hunk.group(2) == null ? 1 : Integer.parseInt(hunk.group(2))));
    }

    boolean touches(Lines other) {
      return first <= other.end && other.first <= end;
    }
  }

  private final String file;
  private final PlainGit saver;
  private final String base;
  private final List<List<Lines>> ofOthers = new ArrayList<>();

  /** For saves in the last of these worktrees, which all have one merge base. */
  ToldDiff(List<Path> worktrees, String file) throws IOException, InterruptedException {
    this.file = file;
    saver = new PlainGit(worktrees.get(worktrees.size() - 1));
    base = saver.run("merge-base", "HEAD", "main");
    for (Path other : worktrees.subList(0, worktrees.size() - 1)) {
      ofOthers.add(changed(new PlainGit(other)));
    }
  }

  /** Checks that the save clashes with all the others or with none, and gives the ms taken. */
  double judge(boolean hot) throws IOException, InterruptedException {
    long start = System.nanoTime();
    List<Lines> saved = changed(saver);
    long clashes =
        ofOthers.stream()
            .filter(
                theirs ->
                    theirs.stream().anyMatch(lines -> saved.stream().anyMatch(lines::touches)))
            .count();
    double millis = Samples.secondsSince(start) * 1000;
    WrongAnswer.unlessEqual(
        "the clashes that git's diff shows", hot ? ofOthers.size() : 0L, clashes);
    return millis;
  }

  private List<Lines> changed(PlainGit git) throws IOException, InterruptedException {
    // Against the blob, since with a commit git goes through the whole index.
    return HUNK.matcher(git.run("diff", "--unified=0", base + ":" + file, "--", file))
        .results()
        .map(Lines::of)
        .toList();
  }
}
