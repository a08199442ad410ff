package dev.muster.examples.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** What one use of the command printed, and its exit code. */
public record Invocation(int exit, String out, String err) {
  /** Runs the command in this process, with no input. */
  public static Invocation of(List<String> arguments) {
    return of("", new CompletableFuture<>(), arguments);
  }

  /** Runs the command in this process. Completing {@code stop} is what a signal does. */
  public static Invocation of(String input, CompletableFuture<Void> stop, List<String> arguments) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    Terminal terminal =
        new Terminal(
            new ByteArrayInputStream(input.getBytes(UTF_8)),
            new PrintWriter(out),
            new PrintWriter(err),
            false,
            false,
            stop);
    int exit = MusterCommand.execute(terminal, arguments.toArray(String[]::new));
    return new Invocation(exit, out.toString(), err.toString());
  }

  /** Standard output, which must be one JSON document and nothing else. */
  public JsonNode json() throws IOException {
    assertThat(out).as(err).isNotEmpty();
    return new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS).readTree(out);
  }

  /** A text field of the JSON. */
  public String field(String name) throws IOException {
    return json().required(name).textValue();
  }

  /** Each turn of the JSON, as its member and outcome. */
  public List<String> turns() throws IOException {
    return json()
        .required("turns")
        .valueStream()
        .map(turn -> turn.path("member").asText() + " " + turn.path("outcome").asText())
        .toList();
  }

  /** Checks that it was refused as bad input, in one line that names this cause. */
  public void refused(String cause) {
    assertThat(err).startsWith("muster: ").contains(cause).hasLineCount(1);
    assertThat(err).doesNotContain("Exception", "Usage");
    assertThat(exit).isEqualTo(2);
    assertThat(out).isEmpty();
  }

  /** Checks the run's outcome, and that the exit code agrees with it. */
  public Invocation ended(String outcome) throws IOException {
    assertThat(field("outcome")).as(err).isEqualTo(outcome);
    assertThat(exit).as(err).isEqualTo(outcome.equals("completed") ? 0 : 1);
    return this;
  }
}
