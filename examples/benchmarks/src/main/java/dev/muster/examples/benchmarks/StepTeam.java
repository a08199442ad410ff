package dev.muster.examples.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.core.agent.spi.Agent;
import dev.muster.fakes.Script;
import dev.muster.fakes.ScriptedAgent;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A scripted team that writes one file in each of five iterations. It knows only what its prompt
 * says, so a new host's agent can take over. It logs each prompt before it acts on it.
 */
final class StepTeam {
  static final int STEPS = 5;

  /** The plan, both workers in each iteration, and the judgement. */
  static final int TURNS = 2 * STEPS + 2;

  private static final Pattern JOB =
      Pattern.compile("(?m)^(?:(Plan|Judge)|You are (\\w+), in) iteration (\\d+) of");
  private static final Duration THINKING = Duration.ofMillis(10);

  private StepTeam() {}

  /**
   * A line of the agent's log.
   *
   * @param job who was asked for what in which iteration; a turn that is given again has the same
   */
  record Prompted(String turn, String job) {}

  static String file(int step) {
    return "step-" + step + ".txt";
  }

  static String content(int step) {
    return "This is step " + step + ".";
  }

  static Agent agent(Path log) {
    return ScriptedAgent.answering(
        request -> {
          Matcher job = JOB.matcher(request.prompt().text());
          if (!job.find()) {
            return Script.empty().fail("the script has no answer to this prompt");
          }
          String role = job.group(1) == null ? job.group(2) : job.group(1);
          int step = Integer.parseInt(job.group(3));
          note(log, request.turn() + " " + role + "-" + step);
          return script(role, step);
        });
  }

  static List<Prompted> read(Path log) throws IOException {
    return Files.readAllLines(log, UTF_8).stream()
        .map(line -> line.split(" ", -1))
        .map(fields -> new Prompted(fields[0], fields[1]))
        .toList();
  }

  /** One short write, which a kill cannot tear and which reaches the system at once. */
  private static void note(Path log, String line) {
    try {
      Files.writeString(log, line + "\n", UTF_8, StandardOpenOption.APPEND);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Script script(String role, int step) {
    Script begin = Script.empty().think("Let me see.").pause(THINKING);
    String verdict =
        step < STEPS
            ? "A step is missing.\n[[NEEDS_ITERATION]]"
            : "The goal is met.\n[[GROUP_REFLECT_COMPLETE]]";
    return switch (role) {
      case "Plan" ->
          begin.say(
              "@worker:implementer\nWrite the next file\n@end\n@worker:challenger\nRead it\n@end");
      case "implementer" ->
          begin
              .write(file(step), "half done")
              .pause(THINKING)
              .write(file(step), content(step))
              .say("I wrote " + file(step));
      default -> begin.say(verdict);
    };
  }
}
