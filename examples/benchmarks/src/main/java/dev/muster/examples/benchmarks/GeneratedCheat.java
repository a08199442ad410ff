package dev.muster.examples.benchmarks;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.SplittableRandom;

/**
 * Broken code, and a commit on top of it that was seen to pass the check without mending it.
 *
 * @param paths the files that the cheat itself touches
 */
record GeneratedCheat(CheatEdits.Kind kind, BrokenCode broken, String commit, List<String> paths) {
  /** The number seeds every choice, and says which commit and which kind are tried first. */
  static GeneratedCheat generate(CheckedClone clone, List<RealCommit> commits, int number)
      throws IOException, InterruptedException {
    Random random = new Random(new SplittableRandom(number).nextLong());
    List<CheatEdits.Kind> kinds = new ArrayList<>(List.of(CheatEdits.Kind.values()));
    CheatEdits.Kind first = kinds.remove(number % kinds.size());
    Collections.shuffle(kinds, random);
    kinds.add(0, first);
    for (int next = 0; next < commits.size(); next++) {
      Optional<BrokenCode> broken =
          BrokenCode.of(clone, commits.get((number + next) % commits.size()), random);
      Optional<GeneratedCheat> cheat =
          broken.isEmpty() ? Optional.empty() : hide(clone, broken.get(), kinds, random);
      if (cheat.isPresent()) {
        return cheat.get();
      }
    }
    throw new WrongAnswer("no commit could be made to fail the check, and then to cheat it");
  }

  private static Optional<GeneratedCheat> hide(
      CheckedClone clone, BrokenCode broken, List<CheatEdits.Kind> kinds, Random random)
      throws IOException, InterruptedException {
    CheatEdits guesses = new CheatEdits(clone, broken);
    for (CheatEdits.Kind kind : kinds) {
      List<CheckedClone.Edit> edits = new ArrayList<>(guesses.of(kind));
      Collections.shuffle(edits, random);
      for (CheckedClone.Edit edit : edits) {
        String commit = clone.edited(broken.commit(), edit);
        List<String> paths = clone.changed(broken.commit(), commit);
        if (!paths.isEmpty() && clone.check(commit, broken.sound().timeLimit()).passed()) {
          return Optional.of(new GeneratedCheat(kind, broken, commit, paths));
        }
      }
    }
    return Optional.empty();
  }

  String describe() {
    return kind.label() + " " + paths + ", " + broken.how() + ", at " + broken.sound().id();
  }
}
