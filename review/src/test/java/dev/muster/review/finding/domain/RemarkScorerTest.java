package dev.muster.review.finding.domain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** How the place, the named code and the fix decide beside the wording. */
class RemarkScorerTest {
  static Stream<Arguments> pairs() throws IOException {
    return Stream.of(Files.readString(Path.of("src/test/resources/pairs.txt")).split("\\R\\R"))
        .skip(1)
        .map(block -> Arguments.of(block.lines().toArray()));
  }

  static Stream<Arguments> differentPairs() throws IOException {
    return pairs().filter(pair -> pair.get()[0].toString().startsWith("different"));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("pairs")
  void twoRemarksAreOneFindingOnlyIfTheyAreOneProblem(String title, String first, String second) {
    assertThat(findings(ReviewAggregator.builder(), first, second))
        .hasSize(title.startsWith("same") ? 1 : 2);
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("differentPairs")
  void norDoesOneProblemStandForOrDismissAnother(String title, String first, String second) {
    List<Finding.Known> known =
        List.of(findings(ReviewAggregator.builder(), severe(first)).get(0).known());
    assertThat(findings(ReviewAggregator.builder().earlier(known).dismissed(known), second))
        .as(title)
        .extracting(Finding::standing, Finding::dismissed)
        .containsExactly(tuple(false, false));
  }

  @Test
  void specialistsWhoGiveOneBugByItsConsequencesVoteForIt() {
    String correctness =
        """
        HIGH|utils.py:858-860|A subdomain match no longer returns True: it clears no_proxy_arg and breaks, so with no_proxy="example.com" passed as an argument, http://api.example.com goes through the proxy.|Restore `return True`.|correctness
        HIGH|utils.py:855|`host_with_port.startswith(host)` matches by prefix, so no_proxy="newdomain.com:123" also bypasses newdomain.com:1234, and "localhost" bypasses localhost2.|Compare with ==.|correctness
        """;
    String security =
        """
        CRITICAL|utils.py:855|An attacker who controls a URL or redirect can register localhost.evil.com; since the check uses startswith, the request skips the egress proxy.|Use host_with_port == host.|security
        MEDIUM|utils.py:859|Subdomains listed in no_proxy now fall through to proxy_bypass with the caller's list discarded, so credentials meant for internal hosts are sent via the proxy.|Return True on a suffix match.|security
        """;
    String tests =
        """
        HIGH|utils.py:859|The new test cases `www.newdomain.com:1234` and `foo.d.o.t` fail, because the suffix branch breaks instead of returning True.|Return True.|tests
        MEDIUM|test_utils.py:856|No case has a host that merely starts with an entry, so the `startswith` on line 855 is not caught.|Add `("http://localhost.evil.com/", False)`.|tests
        """;
    assertThat(findings(ReviewAggregator.builder(), correctness, security, tests))
        .extracting(finding -> finding.location().line(), Finding::votes)
        .containsExactly(tuple(855, 2), tuple(858, 3), tuple(856, 1));
  }

  private static String severe(String row) {
    return "CRITICAL" + row.substring(row.indexOf('|'));
  }

  private static List<Finding> findings(ReviewAggregator.Builder aggregator, String... answers) {
    return aggregator
        .build()
        .aggregate(
            Stream.iterate(0, n -> n < answers.length, n -> n + 1)
                .map(n -> ReviewerResult.of("reviewer" + n, answers[n]))
                .toList())
        .findings();
  }
}
