package dev.muster.core.process.internal;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The lines are written in each runner's form; they are not recordings. */
class FailureExcerptTest {
  private final FailureExcerpt excerpt = new FailureExcerpt();

  private void print(int times, String line) {
    for (int i = 0; i < times; i++) {
      excerpt.add(line.replace("%", Integer.toString(i)), true);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      ignoreLeadingAndTrailingWhitespace = false,
      textBlock =
          """
          [ERROR] a.MenuTest.prices -- Time elapsed: 0.1 s <<< FAILURE!|\tat org.junit.A.b(A.java:%)
          MenuTest > prices() FAILED|    at app//org.junit.A.b(A.java:%)
            ● menu › prices|      at run (node_modules/jest/a.js:%:1)
          not ok 3 - prices|    Test.run (node:internal/test_runner/test:%:25)
          ______ test_prices ______|  File "/usr/lib/python3/a.py", line %, in b
          --- FAIL: TestPrices (0.00s)|\t/usr/lib/go/src/testing/testing.go:% +0x1d
          test menu::prices ... FAILED|  %: core::panicking::panic_fmt
            Failed Cafe.MenuTests.Prices [3 ms]|   at System.Reflection.Invoke() in A.cs:line %
          """)
  void theFailedTestAndItsMessageOutlastFramesAndLogs(String failure, String frame) {
    print(2000, "12:00:% ERROR request % FAILED, as this test expects");
    print(1, failure);
    print(1, "wanted 2 and got 3");
    print(500, frame);
    print(2000, "ok % - another test");
    print(1, "1 of 2001 did not pass");

    assertThat(excerpt.text())
        .contains(failure + "\nwanted 2 and got 3\n", "lines of stack frames left out")
        .endsWith("1 of 2001 did not pass\n")
        .hasSizeLessThanOrEqualTo(FailureExcerpt.LIMIT);
  }

  @Test
  void shortOutputStaysAsItIs() {
    print(20, "\tat a.B.c(B.java:1)");
    excerpt.add("end", false);

    assertThat(excerpt.text()).isEqualTo("\tat a.B.c(B.java:1)\n".repeat(20) + "end");
  }

  @Test
  void ofOneLongLineTheEndIsKeptFromAWordsStart() {
    print(1, "keyword ".repeat(2000) + "end");

    assertThat(excerpt.text())
        .contains("... keyword")
        .endsWith("keyword end\n")
        .hasSizeBetween(7000, FailureExcerpt.LIMIT);
  }
}
