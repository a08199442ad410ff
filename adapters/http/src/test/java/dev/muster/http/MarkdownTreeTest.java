package dev.muster.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.json.internal.Json;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MarkdownTreeTest {
  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '%',
      value = {
        "## A **b** `c` => h2(A strong(b) code(c))",
        "3. a⏎4. b => ol3(li(p(a))li(p(b)))",
        "```html⏎<b>⏎``` => pre(code(<b>⏎))",
        "a|b⏎-|-:⏎1|2 => table(thead(tr(th(a)thright(b)))tbody(tr(td(1)tdright(2))))",
        "a <b onclick=x>b</b>⏎[[BLOCKED]] => p(a <b onclick=x>b</b>⏎[[BLOCKED]])",
        "<script>x()</script> => p(<script>x()</script>)",
        "[a](https://example.test) => p(ahttps://example.test(a))",
        "![](https://example.test/a.png) => p(ahttps://example.test/a.png(https://example.test/a.png))",
        "[a](javascript:x()) [b](JaVa&#115;cript:x) [c](//example.test) [d](/api) => p(a b c d)",
        "![a](data:image/png;base64,AA) <file:///etc> => p(a file:///etc)"
      })
  void givesTextsAndSafeElements(String markdown, String tree) {
    JsonNode nodes = MarkdownTree.of(markdown.replace('⏎', '\n'));

    nodes.forEach(
        node -> Client.DESCRIPTION.check(Client.DESCRIPTION.component("MarkdownNode"), node));
    assertThat(outline(nodes).replace('\n', '⏎')).isEqualTo(tree);
  }

  @ParameterizedTest
  @ValueSource(strings = {">", "- ", "*a ", "[", "![", "1. > "})
  void boundsDepthAndKeepsTheWords(String opening) {
    JsonNode nodes = MarkdownTree.of(opening.repeat(20_000) + "word" + " a*](x)".repeat(20_000));

    assertThat(depth(nodes)).isLessThanOrEqualTo(32);
    assertThat(outline(nodes)).contains("word");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 10})
  void tablesOfTooManyCellsStayText(int tables) {
    String table =
        "a|".repeat(100) + "\n" + "-|".repeat(100) + "\n" + "b|\n".repeat(100 / tables) + "\n";

    assertThat(MarkdownTree.of(table.repeat(tables)).findValuesAsText("tag")).containsOnly("p");
  }

  private static int depth(JsonNode nodes) {
    return Json.elements(nodes)
        .mapToInt(node -> node.isTextual() ? 0 : 1 + depth(node.get("children")))
        .max()
        .orElse(0);
  }

  private static String outline(JsonNode nodes) {
    return Json.elements(nodes)
        .map(
            node ->
                node.isTextual()
                    ? node.asText()
                    : node.path("tag").asText()
                        + node.path("start").asText()
                        + node.path("align").asText()
                        + node.path("href").asText()
                        + "("
                        + outline(node.get("children"))
                        + ")")
        .collect(Collectors.joining());
  }
}
