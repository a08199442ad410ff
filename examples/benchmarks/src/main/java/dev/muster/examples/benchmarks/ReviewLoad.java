package dev.muster.examples.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.muster.review.finding.domain.Severity;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A repository with a large change, and five scripted reviewers' answers to it. Half of the
 * problems are reported by four reviewers in different words, and half by one.
 */
record ReviewLoad(Path folder) {
  static final List<String> REVIEWERS = List.of("ann", "ben", "cy", "di", "ed");

  private static final int LINES = 400;

  /**
   * The bytes of diff for each file: 400 lines, each of 62 characters and a sign and a line feed.
   */
  static final int FILE_SIZE = LINES * 64;

  Path project() {
    return folder.resolve("project");
  }

  Path answer(String reviewer) {
    return folder.resolve(reviewer + ".txt");
  }

  /** How many problems so many remarks come to. */
  static int problems(int remarks) {
    return remarks / 5 * 2;
  }

  static ReviewLoad create(Path folder, int files, int remarks)
      throws IOException, InterruptedException {
    ReviewLoad load = new ReviewLoad(folder);
    Random random = new Random(1);
    Files.createDirectories(load.project());
    load.git("init", "--quiet");
    load.git("commit", "--quiet", "--allow-empty", "--message=Begin");
    for (int file = 0; file < files; file++) {
      StringBuilder text = new StringBuilder();
      for (int line = 0; line < LINES; line++) {
        text.append(
            String.format(
                Locale.ROOT,
                "%-62s\n",
                "  int " + word(random) + " = " + word(random) + "(" + line + ");"));
      }
      Path path = load.project().resolve(path(file));
      Files.createDirectories(requireNonNull(path.getParent()));
      Files.writeString(path, text);
    }
    load.git("add", ".");
    load.git("commit", "--quiet", "--message=Change");
    load.writeAnswers(files, problems(remarks), random);
    return load;
  }

  private void writeAnswers(int files, int problems, Random random) throws IOException {
    List<StringBuilder> answers = REVIEWERS.stream().map(reviewer -> new StringBuilder()).toList();
    for (int problem = 0; problem < problems; problem++) {
      // Four problems to a file, close enough for their reports to be compared.
      String place = path(problem / 4 % files) + ":" + (100 + 3 * (problem % 4));
      List<String> gist = Stream.generate(() -> word(random)).limit(8).toList();
      for (int voice = 0; voice < (problem % 2 == 0 ? 4 : 1); voice++) {
        List<String> words = new ArrayList<>(gist);
        words.addAll(
            List.of("the", "value", "is", "wrong", word(random), word(random), word(random)));
        Collections.shuffle(words, random);
        Severity severity = List.of(Severity.values()).get(random.nextInt(4));
        answers
            .get((problem + voice) % answers.size())
            .append(
                severity
                    + "|"
                    + place
                    + "|"
                    + String.join(" ", words)
                    + "|Check it first|correctness\n");
      }
    }
    for (int i = 0; i < answers.size(); i++) {
      Files.writeString(answer(REVIEWERS.get(i)), answers.get(i));
    }
  }

  private static String path(int file) {
    return "src/part" + file / 50 + "/File" + file + ".java";
  }

  private static String word(Random random) {
    return random.ints(8, 'a', 'z' + 1).mapToObj(Character::toString).collect(Collectors.joining());
  }

  private void git(String... arguments) throws IOException, InterruptedException {
    List<String> command =
        new ArrayList<>(
            List.of(
                "git",
                "-c",
                "user.name=Muster",
                "-c",
                "user.email=muster@localhost",
                "-c",
                "commit.gpgSign=false",
                "-c",
                "core.hooksPath=/dev/null",
                "-c",
                "gc.auto=0",
                "-c",
                "maintenance.auto=false"));
    command.addAll(List.of(arguments));
    ProcessBuilder git =
        new ProcessBuilder(command).directory(project().toFile()).redirectErrorStream(true);
    git.environment().keySet().removeIf(name -> name.startsWith("GIT_"));
    Process process = git.start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.waitFor() != 0) {
      throw new IOException("git " + arguments[0] + " failed: " + output);
    }
  }
}
