package dev.muster.examples.benchmarks;

import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.ToolKind;
import dev.muster.fakes.Script;
import dev.muster.fakes.ScriptedAgent;
import dev.muster.review.Change;
import dev.muster.review.ReviewFiles;
import dev.muster.review.ReviewOptions;
import dev.muster.review.ReviewPanel;
import dev.muster.review.Reviewer;
import dev.muster.review.finding.domain.Finding;
import dev.muster.review.finding.domain.ReviewReport;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/**
 * Runs whole reviews in a JVM with a small heap. For each it prints a line: which load, the
 * seconds, and the megabytes of heap that are live while the reviewers work.
 */
public final class ReviewHost {
  private ReviewHost() {}

  /** Takes the rounds, and then for each load its folder, its files and its remarks. */
  public static void main(String[] arguments) throws IOException {
    int rounds = Integer.parseInt(arguments[0]);
    // Round 0 warms the JVM up, which would otherwise flatter the growth, and weighs the heap.
    for (int round = 0; round <= rounds; round++) {
      for (int at = 1; at < arguments.length; at += 3) {
        ReviewLoad load = new ReviewLoad(Path.of(arguments[at]));
        AtomicLong live = new AtomicLong();
        Runnable atWork = round == 0 ? () -> live.compareAndSet(0, liveBytes()) : () -> {};
        System.gc();
        long start = System.nanoTime();
        ReviewReport report = review(load, atWork);
        double seconds = Samples.secondsSince(start);
        check(report, Integer.parseInt(arguments[at + 1]), Integer.parseInt(arguments[at + 2]));
        System.out.println(round + " " + at / 3 + " " + seconds + " " + live.get() / 1e6);
      }
    }
  }

  private static long liveBytes() {
    System.gc();
    return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
  }

  private static ReviewReport review(ReviewLoad load, Runnable atWork) throws IOException {
    ReviewOptions.Builder options = ReviewOptions.builder();
    for (String name : ReviewLoad.REVIEWERS) {
      String answer = Files.readString(load.answer(name));
      options.reviewer(
          Reviewer.of(
              name,
              ScriptedAgent.answering(
                  request ->
                      reads(request.prompt().text(), atWork)
                          .say(request.number() == 1 ? answer : "NO_FINDINGS")
                          .say(marks(request.prompt().text())))));
    }
    try (ReviewPanel panel = ReviewPanel.builder().build()) {
      ReviewReport report =
          panel.start(Change.commits(load.project(), "HEAD~", "HEAD"), options.build()).await();
      ReviewFiles.write(report, load.folder().resolve("out"));
      return report;
    }
  }

  private static void check(ReviewReport report, int files, int remarks) {
    WrongAnswer.unlessEqual("ok reviewers", ReviewLoad.REVIEWERS.size(), report.okCount());
    WrongAnswer.unlessEqual("files", files, report.reviewed().size() + report.unreviewed().size());
    WrongAnswer.unlessEqual("findings", ReviewLoad.problems(remarks), report.findings().size());
    WrongAnswer.unlessEqual(
        "sources", remarks, report.findings().stream().mapToInt(Finding::votes).sum());
    WrongAnswer.unlessEqual(
        "all anchored", true, report.findings().stream().allMatch(Finding::anchored));
  }

  /** A scripted call for each diff that the prompt lists. */
  private static Script reads(String prompt, Runnable atWork) {
    Script script = Script.empty().run(folder -> atWork.run());
    for (String line : diffs(prompt)) {
      script = script.tool(ToolCall.of(line, ToolKind.READ, "read " + line), "");
    }
    return script;
  }

  private static List<String> diffs(String prompt) {
    return prompt.lines().filter(line -> line.endsWith(".diff")).map(String::strip).toList();
  }

  /** The line that shows that it read those diffs. */
  private static String marks(String prompt) {
    StringJoiner marks = new StringJoiner(", ", "\nFILES_READ: ", "").setEmptyValue("\n");
    for (String file : diffs(prompt)) {
      try (Stream<String> lines = Files.lines(Path.of(file))) {
        lines
            .filter(line -> line.startsWith("=== Mark: "))
            .forEach(line -> marks.add(line.substring(10)));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return marks.toString();
  }
}
