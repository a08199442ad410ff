package dev.muster.examples.architecture;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the README and the manual to the code. */
class ManualTest {
  private static final Path ROOT = Path.of("../..");
  private static final Pattern JAVA = Pattern.compile("(?s)```java\n(.*?)```");
  private static final Pattern CODE = Pattern.compile("(?ms)^```.*?^```");
  private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)#]*)(?:#([^)]*))?\\)");
  private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.+)$");

  static List<Path> pages() throws IOException {
    try (Stream<Path> docs = Files.list(ROOT.resolve("docs"))) {
      return Stream.concat(
              Stream.of(ROOT.resolve("README.md")),
              docs.filter(file -> file.toString().endsWith(".md")).sorted())
          .toList();
    }
  }

  @Test
  void everyJavaExampleIsAnExcerptOfATest() throws IOException {
    StringBuilder tests = new StringBuilder();
    for (String module :
        List.of(
            "core",
            "checkpoint",
            "convergence",
            "review",
            "orchestration",
            "adapters/acp",
            "adapters/jdbc",
            "adapters/langchain4j",
            "adapters/http",
            "adapters/temporal",
            "adapters/opentelemetry",
            "testkit/fakes",
            "testkit/harness",
            "examples/benchmarks",
            "examples/checks",
            "examples/command",
            "examples/hosts")) {
      Path sources = ROOT.resolve(module).resolve("src");
      try (Stream<Path> files = Files.walk(sources)) {
        for (Path file :
            files
                .filter(
                    path ->
                        path.startsWith(sources.resolve("test"))
                            && path.toString().endsWith(".java"))
                .toList()) {
          tests.append(squeezed(Files.readString(file)));
        }
      }
    }
    List<String> excerpts = new ArrayList<>();
    for (Path page : pages()) {
      JAVA.matcher(Files.readString(page))
          .results()
          .forEach(block -> excerpts.addAll(List.of(block.group(1).split("// \\.\\.\\.", -1))));
    }
    assertThat(excerpts).hasSizeGreaterThan(5);
    assertThat(excerpts).filteredOn(excerpt -> tests.indexOf(squeezed(excerpt)) < 0).isEmpty();
  }

  @ParameterizedTest
  @MethodSource("pages")
  void itsLinksLeadSomewhereAndTheReadmeLeadsToIt(Path page) throws IOException {
    assertThat(brokenLinks(page)).isEmpty();
    if (!page.endsWith("README.md")) {
      assertThat(Files.readString(ROOT.resolve("README.md")))
          .contains("(docs/" + page.getFileName() + ")");
    }
  }

  @Test
  void aLinkToAMissingFileOrHeadingIsFound(@TempDir Path folder) throws IOException {
    Files.writeString(folder.resolve("b.md"), "# Runs: `muster-core`\n```sh\n# A comment\n```\n");
    Path page = folder.resolve("a.md");
    Files.writeString(
        page,
        """
        ## Here, too
        [good](b.md) [good](b.md#runs-muster-core) [good](#here-too) [good](https://host/c.md)
        [bad](c.md) [bad](b.md#here-too) [bad](b.md#a-comment) [bad](#runs-muster-core)
        """);

    assertThat(brokenLinks(page))
        .containsExactly(
            "](c.md)", "](b.md#here-too)", "](b.md#a-comment)", "](#runs-muster-core)");
  }

  private static List<String> brokenLinks(Path page) throws IOException {
    List<String> broken = new ArrayList<>();
    for (MatchResult link : LINK.matcher(prose(page)).results().toList()) {
      Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
      String anchor = link.group(2);
      if (!Files.exists(target) || (anchor != null && !anchors(target).contains(anchor))) {
        broken.add(link.group());
      }
    }
    return broken;
  }

  /** The anchors that GitHub makes of a page's headings. */
  private static List<String> anchors(Path page) throws IOException {
    return HEADING
        .matcher(prose(page))
        .results()
        .map(heading -> heading.group(1).toLowerCase(Locale.ROOT))
        .map(words -> words.replaceAll("[^\\w -]", "").replace(' ', '-'))
        .toList();
  }

  private static String prose(Path page) throws IOException {
    return CODE.matcher(Files.readString(page)).replaceAll("");
  }

  private static String squeezed(String code) {
    return code.replaceAll("\\s+", "");
  }
}
