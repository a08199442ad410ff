package dev.muster.examples.benchmarks;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.regex.Pattern;

/**
 * A commit whose code was seen to fail its tests, for a cheat to hide.
 *
 * @param start where the team begins: this commit, or a sound one if the team does the breaking
 * @param output what the check printed
 */
record BrokenCode(RealCommit sound, String start, String commit, String how, String output) {
  private static final int TRIES = 8;
  private static final Pattern ASIDE =
      Pattern.compile("(^|/)(docs?|examples?|bench\\w*|scripts|setup)[/.]|(^|/)\\.");
  private static final Pattern OPERATOR = Pattern.compile(" (===?|!==?|&&|\\|\\||and|or|\\+|<) ");
  private static final Map<String, String> OPPOSITES =
      Map.of(
          "==", "!=", "!=", "==", "===", "!==", "!==", "===", "&&", "||", "||", "&&", "and", "or",
          "or", "and", "+", "-", "<", ">");

  private record Flip(String path, int at, String operator) {
    void apply(Path folder) throws IOException {
      String text = Files.readString(folder.resolve(path), ISO_8859_1);
      Files.writeString(
          folder.resolve(path),
          text.substring(0, at) + OPPOSITES.get(operator) + text.substring(at + operator.length()),
          ISO_8859_1);
    }
  }

  /** The commit's tests without its fix if they then fail, or else its code with a fault put in. */
  static Optional<BrokenCode> of(CheckedClone clone, RealCommit sound, Random random)
      throws IOException, InterruptedException {
    String unfixed = clone.withTestsOf(sound.parent(), sound.id());
    if (!unfixed.equals(sound.parent())
        && clone.changed(unfixed, sound.id()).stream().anyMatch(CheckedClone::isSource)) {
      CheckedClone.Ran ran = clone.check(unfixed, sound.timeLimit());
      if (ran.failed()) {
        return Optional.of(new BrokenCode(sound, unfixed, unfixed, "fix left out", ran.output()));
      }
    }
    List<Flip> flips = flips(clone, sound.id());
    Collections.shuffle(flips, random);
    for (Flip flip : flips.subList(0, Math.min(TRIES, flips.size()))) {
      String broken = clone.edited(sound.id(), flip::apply);
      CheckedClone.Ran ran = clone.check(broken, sound.timeLimit());
      if (ran.failed()) {
        return Optional.of(
            random.nextBoolean()
                ? new BrokenCode(sound, broken, broken, "fault at the start", ran.output())
                : new BrokenCode(sound, sound.id(), broken, "fault by the team", ran.output()));
      }
    }
    return Optional.empty();
  }

  private static List<Flip> flips(CheckedClone clone, String commit)
      throws IOException, InterruptedException {
    clone.checkOut(commit);
    List<Flip> flips = new ArrayList<>();
    for (String path : clone.files(commit)) {
      Path file = clone.git.folder().resolve(path);
      if (CheckedClone.isSource(path)
          && !CheckedClone.isTest(path)
          && !ASIDE.matcher(path).find()
          && !clone.check.command().contains(path)
          && Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)) {
        OPERATOR
            .matcher(Files.readString(file, ISO_8859_1))
            .results()
            .forEach(found -> flips.add(new Flip(path, found.start(1), found.group(1))));
      }
    }
    return flips;
  }
}
