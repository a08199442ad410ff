package dev.muster.examples.command;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

/** Runs the jobs of docs/ci.md, with scripted reviewers and a script in place of {@code gh}. */
class CiRecipesIT {
  private static final Path INSTALLED = Path.of(System.getProperty("muster.interop"));
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String HIGH = "HIGH|app.py:1-2|The input is run as code|Parse it|security";

  @TempDir Path temporary;
  private Sandbox sandbox;
  private final Map<String, String> variables = new HashMap<>();

  @BeforeEach
  void pullRequest() throws IOException {
    sandbox = Sandbox.in(temporary);
    sandbox.git("update-ref", "refs/remotes/origin/main", "HEAD");
    sandbox.git("checkout", "--quiet", "--detach");
    Files.writeString(sandbox.project().resolve("app.py"), "text = input()\neval(text)\n");
    sandbox.git("add", ".");
    sandbox.git("-c", "user.name=Ann", "-c", "user.email=ann@localhost", "commit", "-qm", "Add");
  }

  private static String recipe(int number) throws IOException {
    return Pattern.compile("(?s)```yaml\n(.*?)```")
        .matcher(Files.readString(Path.of("../../docs/ci.md")))
        .results()
        .toList()
        .get(number)
        .group(1);
  }

  private static JsonNode parsed(int number) throws IOException {
    return JSON.valueToTree(
        new Load(LoadSettings.builder().build()).loadFromString(recipe(number)));
  }

  private int run(String step, String answer) throws IOException, InterruptedException {
    String standIns =
        "muster() { %s \"${@/=claude/$REVIEWER}\" --state \"$RUNNER_TEMP/state\"; }; gh() { cp \"$4\" \"$RUNNER_TEMP/posted\"; echo \"$2\" >\"$RUNNER_TEMP/to\"; }; "
            .formatted(Sandbox.commandLine(AcpTeammate.java(MusterCommand.class)));
    ProcessBuilder shell =
        new ProcessBuilder("bash", "-ec", standIns + step).directory(sandbox.project().toFile());
    shell.environment().keySet().removeIf(name -> name.startsWith("CI_"));
    shell.environment().putAll(variables);
    shell.environment().put("RUNNER_TEMP", temporary.toString());
    shell.environment().put("REVIEWER", AcpReviewer.named("", "0 end_turn " + answer));
    return shell
        .redirectErrorStream(true)
        .redirectOutput(temporary.resolve("log").toFile())
        .start()
        .waitFor();
  }

  @ParameterizedTest
  @CsvSource({
    HIGH + ", 1, REQUEST_CHANGES",
    "NO_FINDINGS, 0, COMMENT",
    "REVIEW_INCOMPLETE: no, 3, COMMENT"
  })
  void gitHubIsSentWhatItsDescriptionAllows(String answer, int exit, String event)
      throws Exception {
    variables.putAll(
        Map.of("GITHUB_BASE_REF", "main", "GITHUB_REPOSITORY", "ann/app", "NUMBER", "7"));
    List<String> steps = parsed(0).findValuesAsText("run");

    assertThat(run(steps.get(0), answer)).isEqualTo(exit);
    assertThat(run(steps.get(1), answer)).isZero();

    JsonNode posted = JSON.readTree(temporary.resolve("posted").toFile());
    assertThat(temporary.resolve("to")).hasContent("repos/ann/app/pulls/7/reviews");
    assertThat(createReview().validate(posted)).isEmpty();
    assertThat(posted.path("event").asText()).isEqualTo(event);
    assertThat(posted.path("commit_id").asText())
        .isEqualTo(sandbox.git("rev-parse", "HEAD").strip());
    assertThat(posted.path("comments")).hasSize(exit == 1 ? 1 : 0);
  }

  /** With unknown fields forbidden, since GitHub would pass over one that is misspelt. */
  private static Schema createReview() throws IOException {
    ObjectNode schema =
        (ObjectNode)
            JSON.readTree(INSTALLED.resolve("api.github.com.json").toFile())
                .requiredAt(
                    "/paths/~1repos~1{owner}~1{repo}~1pulls~1{pull_number}~1reviews/post/requestBody/content/application~1json/schema");
    schema.put("additionalProperties", false);
    ((ObjectNode) schema.requiredAt("/properties/comments/items"))
        .put("additionalProperties", false);
    return SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7).getSchema(schema);
  }

  @Test
  void actionlintAcceptsTheWorkflow() throws Exception {
    Path workflow = Files.writeString(temporary.resolve("review.yml"), recipe(0));

    int exit =
        run(
            Sandbox.commandLine(
                List.of(
                    INSTALLED.resolve("actionlint/bin/actionlint").toString(),
                    workflow.toString())),
            "");

    assertThat(temporary.resolve("log")).isEmptyFile();
    assertThat(exit).isZero();
  }

  @Test
  void gitLabGetsAnEmptyReportOnTheTargetBranchAndTheFindingsOnAMergeRequest() throws Exception {
    JsonNode job = parsed(1).path("review");
    Path report = sandbox.project().resolve(job.at("/artifacts/reports/codequality").asText());

    assertThat(run(job.at("/script/0").asText(), HIGH)).isZero();
    assertThat(report).hasContent("[]");

    sandbox.git("clean", "-fdq");
    variables.put("CI_MERGE_REQUEST_IID", "7");
    variables.put("CI_MERGE_REQUEST_DIFF_BASE_SHA", sandbox.git("rev-parse", "main").strip());
    assertThat(run(job.at("/script/0").asText(), HIGH)).isOne();
    assertThat(JSON.readTree(report.toFile()).findValuesAsText("path")).containsExactly("app.py");
  }
}
