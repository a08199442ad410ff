package dev.muster.examples.command;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FindingsCommandTest {
  private static final String ROW = "HIGH|app.py:1|a || b is run as code|Parse it|security";

  @TempDir Path folder;

  private String save(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text).toString();
  }

  private static Invocation findings(String... arguments) {
    return Invocation.of(Stream.concat(Stream.of("findings"), Stream.of(arguments)).toList());
  }

  @Test
  void mergesSavedAnswersInAnyOrderWithNoRepository() throws IOException {
    String ann =
        save(
            "ann.txt",
            "\uFEFFMy review\r\nSEVERITY|FILE:LINE|PROBLEM|FIX|CATEGORY\r\n" + ROW + "\r\n");
    String ben = save("ben.json", "[{\"problem\": \"Input is  run as code\"}]");
    String cy = save("cy.md", "Looks fine.");

    Invocation merged = findings("--json", ann, ben, cy);

    assertThat(merged.exit()).isEqualTo(1);
    assertThat(merged.json().required("okCount").asInt()).isEqualTo(2);
    JsonNode finding = merged.json().required("findings").required(0);
    assertThat(finding.required("anchored").asBoolean()).isFalse();
    assertThat(finding.required("sources").findValuesAsText("problem"))
        .containsExactly("a || b is run as code", "Input is  run as code");
    assertThat(findings("--json", cy, ben, ann).out()).isEqualTo(merged.out());
    assertThat(findings(ben).exit()).isZero();
    assertThat(findings(cy).exit()).isEqualTo(3);
  }

  @Test
  void approvalNeedsAllUnlessTheQuorumIsLowerAndNobodyObjected() throws IOException {
    String clean = save("ann.txt", "NO_FINDINGS");
    String blank = save("ben.txt", "");
    String gaveUp = save("cy.txt", ROW + "\nREVIEW_INCOMPLETE: out of time");

    assertThat(findings(clean, blank).exit()).isEqualTo(3);
    assertThat(findings("--quorum", "1", clean, blank).exit()).isZero();
    Invocation objected = findings("--quorum", "1", clean, gaveUp);
    assertThat(objected.exit()).isEqualTo(3);
    assertThat(objected.out()).contains("is run as code");
  }

  @Test
  void anchorsInADiffAndComparesWithTheLastReport() throws IOException {
    String diff = save("change.patch", "--- /dev/null\n+++ b/app.py\n@@ -0,0 +1 @@\n+eval(a)\n");
    String out = folder.resolve("out").toString();

    Invocation first =
        findings("--diff", diff, "--out", out, "--format", "github", save("ann.txt", ROW));
    Invocation second =
        findings(
            "--json",
            "--diff",
            diff,
            "--out",
            out,
            "--earlier",
            out + "/review.json",
            save("ann.txt", "NO_FINDINGS"));

    assertThat(first.json().at("/comments/0/line").asInt()).isEqualTo(1);
    assertThat(second.json().required("fixed").findValuesAsText("problem"))
        .containsExactly("a || b is run as code");
  }

  @Test
  void theFindingsOfEachDismissedReportNoLongerCount() throws IOException {
    String other = "HIGH|db.py:9|The cursor leaks|Close it|correctness";
    String first = save("first.json", findings("--json", save("ann.txt", ROW)).out());
    String second = save("second.json", findings("--json", save("ann.txt", other)).out());
    String both = save("ann.txt", ROW.replace(":1|", ":8|") + "\n" + other);

    assertThat(findings("--dismissed", first, both).exit()).isEqualTo(1);
    Invocation clear = findings("--json", "--dismissed", first, "--dismissed", second, both);
    assertThat(clear.exit()).isZero();
    assertThat(clear.json().findValuesAsText("dismissed")).containsExactly("true", "true");
    findings("--dismissed", both, both).refused("is not the JSON of a review");
    findings("--dismissed", "none.json", both).refused("none.json does not exist");
  }

  @Test
  void badInputIsOneLine() throws IOException {
    findings().refused("FILE");
    findings("none.txt").refused("the answer none.txt does not exist");
    findings(folder.toString()).refused("is a folder");
    findings(save("ann.txt", ROW), save("Ann.json", "[]")).refused("two reviewers are named");
    findings(save("big.txt", "x".repeat(5 << 20))).refused("limit of 4 MB");
  }
}
