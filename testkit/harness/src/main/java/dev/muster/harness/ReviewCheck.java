package dev.muster.harness;

import dev.muster.core.session.domain.SessionEvent;
import dev.muster.review.finding.domain.ReviewReport;
import dev.muster.review.finding.domain.ReviewerResult;
import dev.muster.review.finding.domain.ReviewerStatus;
import dev.muster.review.finding.domain.Severity;
import dev.muster.review.finding.domain.Verdict;
import dev.muster.review.panel.domain.ReviewEvent;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** Holds one review's events and report to what the journal says that its reviewers did. */
final class ReviewCheck {
  static final List<String> FILES = List.of("a.py", "b.py");
  static final int CAP = 2;

  private static final Pattern ROW = Pattern.compile("\\|(row\\d+)\\|");

  private final SimulatedEnvironment environment;
  private final int quorum;
  private final int parallel;
  private final Set<String> working = new HashSet<>();
  private final Set<String> ended = new HashSet<>();

  ReviewCheck(SimulatedEnvironment environment, int quorum, int parallel) {
    this.environment = environment;
    this.quorum = quorum;
    this.parallel = parallel;
  }

  void told(ReviewEvent event) {
    if (event instanceof ReviewEvent.PartStarted e) {
      working.add(e.reviewer());
      require(!ended.contains(e.reviewer()), e.reviewer() + " started after its end");
      require(
          working.size() <= parallel && !working.containsAll(List.of("ann", "ben")),
          working + " are at work at once");
    } else if (event instanceof ReviewEvent.AskedAgain e) {
      environment.log.add("again", e.reviewer() + ": " + e.reason());
    } else if (event instanceof ReviewEvent.ReviewerEnded e) {
      String name = e.result().name();
      environment.log.add(
          "ended", name + " " + e.result().status().label() + ": " + e.result().reason());
      working.remove(name);
      environment.log.require(ended.add(name), Invariant.ENDS_ONCE, () -> name + " ended twice");
    } else if (event instanceof ReviewEvent.ReviewEnded) {
      environment.log.require(
          ended.size() == 3,
          Invariant.ENDS_ONCE,
          () -> "the review ended, but only " + ended + " did");
    }
  }

  /** Takes the opening event of each of the review's sessions. */
  void checkReport(ReviewReport report, List<StoredEvent> sessions) {
    Set<String> owed = new TreeSet<>();
    Set<String> given = new HashSet<>();
    int ok = 0;
    for (ReviewerResult reviewer : report.reviewers()) {
      List<String> streams =
          sessions.stream()
              .filter(opened -> opened.field("name").equals(reviewer.name()))
              .map(StoredEvent::stream)
              .toList();
      environment.log.require(
          !reviewer.reason().contains("internal error"), Invariant.NO_ERROR, reviewer::reason);
      require(
          reviewer.status() != ReviewerStatus.SKIPPED || streams.isEmpty(),
          reviewer.name() + " was skipped, yet has a session");
      if (reviewer.status() == ReviewerStatus.OK) {
        ok++;
        given.addAll(reviewer.coverage().orElseThrow().given());
        List<String> counted =
            reviewer.answers().stream()
                .filter(ReviewerResult.Answer::counted)
                .map(ReviewerResult.Answer::text)
                .toList();
        require(
            !counted.isEmpty() && soundAnswers(streams).containsAll(counted),
            reviewer.name() + " is ok on the strength of " + counted);
        counted.forEach(
            text ->
                ROW.matcher(text)
                    .results()
                    .forEach(row -> owed.add(reviewer.name() + " " + row.group(1))));
      }
    }
    Set<String> merged = new TreeSet<>();
    report
        .findings()
        .forEach(
            finding ->
                finding
                    .sources()
                    .forEach(
                        source -> merged.add(source.reviewer() + " " + source.remark().problem())));
    require(
        merged.equals(owed), "the findings are " + merged + ", but the ok reviewers said " + owed);
    boolean blocked =
        report.findings().stream().anyMatch(finding -> finding.severity() == Severity.HIGH);
    require(
        (report.verdict() == Verdict.CHANGES_REQUESTED) == blocked,
        "the verdict does not follow the gate");
    require(
        report.verdict() != Verdict.APPROVE || (ok >= quorum && given.containsAll(FILES)),
        "approved with " + ok + " ok, who had " + given);
  }

  /** The text of each turn that is stored as completed, keeps to the cap and is in the format. */
  private List<String> soundAnswers(List<String> streams) {
    return environment.turns.all().stream()
        .filter(turn -> streams.contains(turn.stream))
        .filter(
            turn -> turn.end().filter(end -> end.field("outcome").equals("COMPLETED")).isPresent())
        .filter(turn -> toolCalls(turn) <= CAP)
        .map(turn -> turn.text.ofLastAttempt())
        .filter(text -> text.contains("NO_FINDINGS") || ROW.matcher(text).find())
        .toList();
  }

  private long toolCalls(TurnCheck turn) {
    return environment.disk.stream(turn.stream).stream()
        .filter(
            event ->
                event.is(SessionEvent.ToolStarted.class) && event.field("turn").equals(turn.id))
        .count();
  }

  private void require(boolean holds, String otherwise) {
    environment.log.require(holds, Invariant.REVIEW_RULES, () -> otherwise);
  }
}
