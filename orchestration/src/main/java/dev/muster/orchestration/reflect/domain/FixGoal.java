package dev.muster.orchestration.reflect.domain;

import static java.util.stream.Collectors.joining;

import dev.muster.core.text.internal.Excerpts;
import dev.muster.orchestration.prompt.internal.domain.Quotes;
import dev.muster.orchestration.prompt.internal.domain.TeamPrompts;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.review.finding.domain.Finding;
import java.util.List;

/**
 * Makes a run's goal of the findings that you choose from a review. What reviewers wrote is quoted
 * as data, on lines that it cannot leave.
 */
public final class FixGoal {
  private static final int TEXT_LIMIT = 4_000;

  private FixGoal() {}

  /**
   * The goal, with each finding's place and all that its sources said.
   *
   * @throws IllegalArgumentException if there is none, or they do not fit in a goal
   */
  public static String of(List<Finding> findings) {
    return ofKnown(findings.stream().map(Finding::known).toList());
  }

  /** As {@link #of}, for findings that were read from a saved report. */
  public static String ofKnown(List<Finding.Known> findings) {
    if (findings.isEmpty()) {
      throw new IllegalArgumentException("there is no finding to fix");
    }
    String entries = findings.stream().map(FixGoal::entry).collect(joining("\n"));
    String goal = TeamPrompts.fixGoal(findings.size(), Quotes.block(entries));
    if (goal.length() > RunSpec.GOAL_LIMIT) {
      throw new IllegalArgumentException(
          "these "
              + findings.size()
              + " findings make a goal of over "
              + RunSpec.GOAL_LIMIT
              + " characters; choose fewer");
    }
    return goal;
  }

  private static String entry(Finding.Known finding) {
    String said =
        finding.details().stream()
            .flatMap(details -> details.sources().stream())
            .map(Finding.Source::remark)
            .map(
                remark -> field("Problem", remark.problem()) + field("Suggested fix", remark.fix()))
            .distinct()
            .collect(joining());
    return line(finding.severity() + " " + finding.location())
        + (said.isEmpty() ? field("Problem", finding.problem()) : said);
  }

  private static String field(String name, String words) {
    return words.isBlank() ? "" : "\n  " + name + ": " + line(words);
  }

  private static String line(String words) {
    return Excerpts.line(words, TEXT_LIMIT);
  }
}
