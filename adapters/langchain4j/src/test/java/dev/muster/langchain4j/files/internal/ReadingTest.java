package dev.muster.langchain4j.files.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.langchain4j.tools.internal.ToolArguments;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReadingTest {
  @TempDir Path folder;
  private FileToolsFixture tools;

  @BeforeEach
  void setUp() {
    tools = new FileToolsFixture(folder);
  }

  @Test
  void aLongFileIsReadInPagesThatMissNoLine() throws IOException {
    tools.put(
        "a", IntStream.rangeClosed(1, 900).mapToObj(n -> "line " + n + "\n").collect(joining()));
    List<String> seen = new ArrayList<>();
    while (seen.size() < 900) {
      String output = tools.call("read_file", "a", "offset", seen.size() + 1);
      seen.addAll(output.lines().filter(line -> !line.startsWith("[The file has")).toList());
      assertThat(output)
          .endsWith(seen.size() < 900 ? "offset " + (seen.size() + 1) + ".]" : "line 900");
    }
    assertThat(seen)
        .isEqualTo(IntStream.rangeClosed(1, 900).mapToObj(n -> n + "\tline " + n).toList());
    assertThat(tools.call("read_file", "a", "offset", "5", "limit", 1)).startsWith("5\tline 5\n[");
    assertThat(tools.call("read_file", "a", "offset", 901)).endsWith("the last line is 900");
    assertThat(tools.call("read_file", "a", "limit", -1)).endsWith("a whole number from 1");
  }

  @Test
  void aHugeLineIsCutAndSaysSo() throws IOException {
    tools.put("a", "x".repeat(50_000) + "needle" + "y".repeat(50_000) + "\nnext");
    assertThat(tools.call("read_file", "a"))
        .contains("too long to show whole", "Continue at offset 2");
    assertThat(tools.search("needle")).matches("a:1: …x+needley+…");
  }

  @Test
  void ignoredFilesArePassedOverUnlessAskedFor() throws IOException {
    tools.put(".gitignore", "\uFEFFtarget/\r\n# note\r\n*.log\r\n!keep.log\r\n/top.txt\r\n");
    tools.put("sub/.gitignore", "gen/**/*.java\n");
    for (String name :
        List.of(
            "target/a",
            "sub/target/a",
            "a.log",
            "sub/keep.log",
            "top.txt",
            "sub/top.txt",
            "sub/gen/x/A.java",
            "sub/B.java")) {
      tools.put(name, "Word");
    }
    assertThat(tools.search("Word").lines())
        .containsExactly("sub/B.java:1: Word", "sub/keep.log:1: Word", "sub/top.txt:1: Word");
    assertThat(tools.search("word", "ignore_case", true, "glob", "*.{java,kt}"))
        .isEqualTo("sub/B.java:1: Word");
    assertThat(tools.call("search_files", "target", "pattern", "W")).isEqualTo("target/a:1: Word");
    assertThat(tools.call("list_files", "sub", "depth", 1).lines())
        .containsExactly("sub/.gitignore", "sub/B.java", "sub/gen/", "sub/keep.log", "sub/top.txt");
  }

  @Test
  void aSearchSaysWhatItDidNotShowOrSee() throws IOException {
    tools.put("a.bin", new byte[] {0});
    tools.put("b.txt", "match\n".repeat(5000));
    assertThat(tools.search("match"))
        .contains("There are more matches", "unreadable: 1")
        .doesNotContain("left out");
    ToolArguments never = ToolArguments.parse("{\"pattern\":\"q\"}");
    ConfinedWorkspace workspace = new ConfinedWorkspace(folder);
    tools.put("line", "x".repeat(5000));
    assertThat(
            new LineSearch(never, new ToolOutput(2000), Duration.ZERO)
                .in(workspace, workspace.locate("line")))
        .contains("Stopped at the time limit");
  }

  @Test
  void aSearchNamesTheFilesThatItMissedForTheirEncoding() throws IOException {
    byte[] legacy = "match café".getBytes(ISO_8859_1);
    tools.put("a.txt", legacy);
    tools.put("b.txt", "match".getBytes(UTF_16LE));

    assertThat(tools.search("match").lines())
        .containsExactly(
            "[No line was found.]",
            "[Not searched: a.txt. Each is not UTF-8 text; save it as UTF-8.]",
            "[Files passed over as binary, too large or unreadable: 1.]");

    for (int i = 0; i < 50; i++) {
      tools.put("c".repeat(200) + i, legacy);
    }
    tools.put("d.txt", "match\n".repeat(5000));
    assertThat(tools.search("match"))
        .contains("d.txt:1: match", "Not searched: a.txt, ccc", "and 48 more", "There are more")
        .doesNotContain("left out");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          *.{java,kt}               | A.java src/B.kt src/x/C.java
          {src/x,lib}/*.{j{ava,s},} | lib/d.js src/x/C.java
          {**/*.java,**/*.js}       | A.java lib/d.js src/x/C.java
          ./*.java                  | A.java
          src/**                    | src/B.kt src/x/C.java
          src/**.{java,kt}          | src/B.kt src/x/C.java
          **.kt                     | src/B.kt
          \\{e,f}                   | {e,f}
          [{]e[,]f}                 | {e,f}
          """)
  void aGlobPicksTheFilesToSearch(String glob, String found) throws IOException {
    for (String name : List.of("A.java", "lib/d.js", "src/B.kt", "src/x/C.java", "{e,f}")) {
      tools.put(name, "x");
    }

    assertThat(tools.search("x", "glob", glob).lines().map(line -> line.replace(":1: x", "")))
        .containsExactly(found.split(" ", -1));
  }

  @Test
  void aGlobThatIsTooLargeOrMalformedIsRefused() {
    for (String glob :
        List.of("{a,b}".repeat(200), "{,}".repeat(10), "**a".repeat(300), "a".repeat(1001))) {
      assertThat(tools.search("x", "glob", glob)).contains("the glob is too large");
    }
    for (String glob : List.of("*.{java", "{".repeat(1000), "[a", "a\\")) {
      assertThat(tools.search("x", "glob", glob)).contains("close or escape it");
    }
  }

  @Test
  void anInnerIgnoreFileOutranksAnOuterAndMayHoldAnyBytes() throws IOException {
    tools.put(".gitignore", "# café\n*.log\n".getBytes(ISO_8859_1));
    tools.put("sub/.gitignore", "!*.log\n");
    tools.put("a.log", "Word");
    tools.put("sub/b.log", "Word");

    assertThat(tools.search("Word", "glob", "*.log")).isEqualTo("sub/b.log:1: Word");
  }

  @Test
  void patternsThatBacktrackElsewhereAreAnswered() throws IOException {
    tools.put("a".repeat(100), "a".repeat(5000) + "!");
    for (String pattern : List.of("^(a+)+$", "(.*a){20}b", "(|)".repeat(60) + "b")) {
      assertThat(tools.search(pattern)).isEqualTo("[No line was found.]");
    }
    assertThat(tools.search("a", "glob", "*a".repeat(40) + "b")).isEqualTo("[No line was found.]");
  }

  @Test
  void patternsThatAreTooLargeOrMalformedAreRefused() {
    for (String pattern : List.of("((a{999}){999}){999}", "a{999}\\Q\\E{999}", "a".repeat(1001))) {
      assertThat(tools.search(pattern)).contains("too large");
    }
    assertThat(List.of(tools.search("("), tools.search("(?=a)")))
        .allMatch(answer -> answer.contains("not valid RE2"));
    assertThat(tools.search("\\w{8}-\\w{4}-\\w{4}-\\w{4}-\\w{12}"))
        .isEqualTo("[No line was found.]");
  }
}
