package dev.muster.examples.manual;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.journal.spi.Journal;
import dev.muster.core.session.domain.HistoryPage;
import dev.muster.core.session.domain.SessionLimits;
import dev.muster.core.session.domain.Watchdog.Tier;
import dev.muster.core.turn.domain.Preamble;
import dev.muster.orchestration.gate.spi.Gate;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.team.domain.Member;
import dev.muster.orchestration.team.domain.Team;
import dev.muster.orchestration.team.domain.Teams;
import dev.muster.review.change.domain.Diff;
import dev.muster.review.finding.domain.ReviewerResult;
import dev.muster.review.panel.domain.ReviewLimits;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the table of docs/limits.md to the defaults that a host can read. */
class LimitsPageTest {
  private static final Pattern QUANTITY =
      Pattern.compile("(\\d+(?:[,.]\\d+)*)(?: (s|min|h|MiB)\\b)?");

  /** Each default, by words that only its row has. */
  private static Map<String, List<Object>> defaults() {
    SessionLimits session = SessionLimits.defaults();
    ReviewLimits review = ReviewLimits.defaults();
    Team team = Team.builder("Any").worker(Member.of("worker", "Work.")).build();
    return Map.ofEntries(
        named("SessionLimits.idle", session.silence(Tier.IDLE).orElseThrow()),
        named("SessionLimits.patient", session.silence(Tier.PATIENT).orElseThrow()),
        named("SessionLimits.tool", session.silence(Tier.TOOL).orElseThrow()),
        named("SessionLimits.afterRestart", session.silence(Tier.RESTARTED).orElseThrow()),
        named("SessionLimits.permission", session.permission()),
        named("SessionLimits.open", session.open()),
        named("SessionLimits.cancelGrace", session.cancelGrace()),
        named("SessionLimits.hook", session.hook()),
        named("SessionLimits.turnTime", session.turnTime()),
        named("SessionLimits.turnSize", session.turnSize()),
        named("SessionLimits.queue", session.queue()),
        named("SessionLimits.loopRounds", session.loopRounds()),
        named("SessionLimits.retries", session.retries(), session.backoff()),
        named("SessionLimits.compactAfter", session.compactAfter()),
        named("SessionLimits.summary", session.summary()),
        named("ReviewLimits.atOnce", review.atOnce()),
        named("ReviewLimits.reviewerTime", review.reviewerTime()),
        named("ReviewLimits.deadline", review.deadline()),
        named("ReviewLimits.largeDiff", review.largeDiff()),
        named("ReviewLimits.partSize", review.partSize()),
        named("ReviewLimits.partFiles", review.partFiles()),
        named("ReviewLimits.parts", review.parts()),
        named("ReviewLimits.tools", review.tools().budget(), review.tools().cap()),
        named("ReviewLimits.largeTools", review.largeTools().budget(), review.largeTools().cap()),
        named("Preamble.HISTORY_LIMIT", Preamble.HISTORY_LIMIT),
        named("HistoryPage.MAX_MESSAGES", HistoryPage.MAX_MESSAGES),
        named("Journal.MAX_PAGE", Journal.MAX_PAGE),
        named("Diff.MAX_SIZE", Diff.MAX_SIZE),
        named("Diff.MAX_FILES", Diff.MAX_FILES),
        named("ReviewerResult.MAX_ANSWER", ReviewerResult.MAX_ANSWER),
        named("ReviewerResult.MAX_REMARKS", ReviewerResult.MAX_REMARKS),
        named("RunSpec.GOAL_LIMIT", RunSpec.GOAL_LIMIT),
        named("Gate.timeLimit", Gate.DEFAULT_TIME_LIMIT),
        named("Team.maxIterations", team.maxIterations()),
        named("Team.passScore", team.passScore()),
        entry("Implement & Challenge", List.of(Teams.implementAndChallenge().maxIterations())));
  }

  @Test
  void theTableGivesTheDefaultsOfTheCode() throws IOException {
    List<String> rows = Files.readAllLines(Path.of("../../docs/limits.md"));

    assertThat(defaults())
        .allSatisfy(
            (words, values) ->
                assertThat(rows.stream().filter(row -> row.contains(words)))
                    .as("the row with %s", words)
                    .map(LimitsPageTest::defaultsIn)
                    .containsExactly(values));
  }

  @ParameterizedTest
  @ValueSource(classes = {SessionLimits.Builder.class, ReviewLimits.Builder.class})
  void noSettingIsLeftOut(Class<?> builder) {
    String type = builder.getEnclosingClass().getSimpleName();

    assertThat(Stream.of(builder.getMethods()).filter(method -> method.getReturnType() == builder))
        .map(setter -> "`" + type + "." + setter.getName() + "`")
        .isNotEmpty()
        .isSubsetOf(defaults().keySet());
  }

  private static Map.Entry<String, List<Object>> named(String name, Object... values) {
    return entry("`" + name + "`", List.of(values));
  }

  private static List<Object> defaultsIn(String row) {
    return QUANTITY.matcher(row.split("\\|", -1)[2]).results().map(LimitsPageTest::value).toList();
  }

  private static Object value(MatchResult quantity) {
    BigDecimal number = new BigDecimal(quantity.group(1).replace(",", ""));
    if (number.scale() > 0) {
      return number.doubleValue();
    }
    int whole = number.intValueExact();
    return switch (String.valueOf(quantity.group(2))) {
      case "s" -> Duration.ofSeconds(whole);
      case "min" -> Duration.ofMinutes(whole);
      case "h" -> Duration.ofHours(whole);
      case "MiB" -> whole * 1024 * 1024;
      default -> whole;
    };
  }
}
