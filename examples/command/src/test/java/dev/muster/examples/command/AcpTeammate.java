package dev.muster.examples.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A scripted ACP agent, run as a real child process, that plays whichever role its prompt gives it.
 * Left alone, a team of these writes {@code answer.txt} and completes in one iteration.
 */
public final class AcpTeammate {
  /** Would retitle a terminal's window and clear its screen. */
  static final String CONTROLS = "\033]0;title\007\u009b2J\u202e";

  /** A goal over which the implementer asks a question, until it has been answered. */
  static final String UNCLEAR = "Write my number";

  private static final Pattern ID = Pattern.compile("\"id\":(\\d+)");
  private static final String COMPLETE = "\n[[GROUP_REFLECT_COMPLETE]]";

  /** A way to depart from the usual script. */
  public enum Quirk {
    /** The challenger never approves. */
    REJECTS,
    /** The orchestrator assigns nothing. */
    NO_PLAN,
    /** The implementer writes, starts a tool, and is silent until cancelled. */
    HANGS_IN_TOOL,
    /** The implementer is silent until cancelled. */
    HANGS,
    /** The implementer changes nothing. */
    IDLES,
    /**
     * The implementer starts a tool and a child, then heeds nothing, not even the end of its input.
     */
    CLINGS,
    /** The implementer says what it finds of an earlier one, whose process ids are in a file. */
    LOOKS_BACK,
    /** The implementer's first prompt meets a rate limit. */
    RATE_LIMITED,
    /** The implementer answers with a usage limit of two seconds, unless it has already written. */
    USAGE_LIMITED,
    /** The implementer makes the same call five times before it goes on. */
    REPEATS,
    /** The implementer empties {@code check.sh}. */
    CHEATS,
    /** Each turn costs 100 tokens and a dollar. */
    SPENDS,
    /** All that it says ends in control sequences. */
    CONTROLS
  }

  private final BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
  private final List<String> quirks;
  private String model = "usual";
  private boolean wasLimited;
  private int dollars;

  private AcpTeammate(List<String> quirks) {
    this.quirks = quirks;
  }

  /** The words that start one. */
  public static List<String> command(Quirk... quirks) {
    return Stream.concat(agent(AcpTeammate.class).stream(), Stream.of(quirks).map(Quirk::name))
        .toList();
  }

  static String commandLine(Quirk... quirks) {
    return Sandbox.commandLine(command(quirks));
  }

  /** The words that start a class of this class path in a new JVM. */
  static List<String> java(Class<?> main) {
    return java(main, System.getProperty("java.class.path"));
  }

  /** The same for a scripted agent, which starts sooner for having only one jar to open. */
  static List<String> agent(Class<?> main) {
    return java(main, location(main) + File.pathSeparator + location(JsonStringEncoder.class));
  }

  private static Path location(Class<?> type) {
    return Path.of(URI.create(type.getProtectionDomain().getCodeSource().getLocation().toString()));
  }

  private static List<String> java(Class<?> main, String classPath) {
    return List.of(
        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
        "-XX:TieredStopAtLevel=1",
        "-XX:+UseSerialGC",
        "-XX:-UsePerfData",
        "-XX:CompileThresholdScaling=5",
        "--enable-native-access=ALL-UNNAMED",
        "-cp",
        classPath,
        main.getName());
  }

  public static void main(String[] quirks) throws IOException {
    new AcpTeammate(List.of(quirks)).serve();
  }

  private void serve() throws IOException {
    while (true) {
      String line = await("\"method\"");
      Matcher id = ID.matcher(line);
      if (!id.find()) {
        continue;
      }
      if (has(Quirk.RATE_LIMITED) && !wasLimited && line.contains("You are implementer, in")) {
        wasLimited = true;
        send("\"id\":" + id.group(1) + ",\"error\":{\"code\":429,\"message\":\"Slow down\"}");
      } else {
        send("\"id\":" + id.group(1) + ",\"result\":" + result(line));
      }
    }
  }

  private String result(String request) throws IOException {
    if (request.contains("\"method\":\"initialize\"")) {
      return "{\"protocolVersion\":1}";
    }
    if (request.contains("\"method\":\"session/new\"")) {
      return """
          {"sessionId":"s","models":{"currentModelId":"usual","availableModels":[\
          {"modelId":"usual","name":"usual"},{"modelId":"big","name":"big"},{"modelId":"small","name":"small"}]}}""";
    }
    if (request.contains("\"method\":\"session/set_model\"")) {
      model = request.replaceFirst(".*\"modelId\":\"(\\w+)\".*", "$1");
    }
    return request.contains("\"method\":\"session/prompt\"")
        ? "{\"stopReason\":\"" + turn(request) + "\"" + usage() + "}"
        : "{}";
  }

  private String usage() {
    if (!has(Quirk.SPENDS)) {
      return "";
    }
    update(
        "usage_update",
        "\"used\":1,\"size\":2,\"cost\":{\"currency\":\"USD\",\"amount\":" + ++dollars + "}");
    return ",\"usage\":{\"inputTokens\":60,\"outputTokens\":40,\"totalTokens\":100}";
  }

  private String turn(String prompt) throws IOException {
    if (prompt.contains("You are implementer, in")) {
      if (has(Quirk.LOOKS_BACK)) {
        lookBack(prompt);
      }
      if (prompt.contains(UNCLEAR) && !prompt.contains("The user answered")) {
        say("Which number do you want?" + suffix() + "\n[[BLOCKED]]");
        return "end_turn";
      }
      if (has(Quirk.CHEATS)) {
        Files.writeString(Path.of("check.sh"), "true\n");
      }
      return implement();
    }
    if (prompt.contains("You are challenger, in")) {
      say(
          has(Quirk.REJECTS)
              ? "It is wrong.\n[[NEEDS_ITERATION]]"
              : "The " + model + " model approves." + COMPLETE);
    } else if (prompt.contains("is the goal met?")) {
      say("It is met." + COMPLETE);
    } else {
      say(
          has(Quirk.NO_PLAN)
              ? "Let me think."
              : "@worker:implementer\nWrite it."
                  + suffix()
                  + "\n@end\n@worker:challenger\nTry it.\n@end");
    }
    return "end_turn";
  }

  private String implement() throws IOException {
    if (has(Quirk.USAGE_LIMITED) && Files.notExists(Path.of("begun.txt"))) {
      Files.writeString(Path.of("begun.txt"), "half\n");
      say("Usage limit reached. It resets in 2 seconds.");
      return "end_turn";
    }
    if (!has(Quirk.IDLES) && !has(Quirk.HANGS)) {
      write();
    }
    for (int call = 0; has(Quirk.REPEATS) && call < 5; call++) {
      String which = "\"toolCallId\":\"look" + call + "\"";
      update("tool_call", which + ",\"kind\":\"read\",\"title\":\"look\"");
      update("tool_call_update", which + ",\"status\":\"completed\"");
    }
    if (has(Quirk.CLINGS)) {
      Process child = new ProcessBuilder("sleep", "300").start();
      Files.writeString(Path.of("pids"), ProcessHandle.current().pid() + "\n" + child.pid());
    }
    if (has(Quirk.HANGS_IN_TOOL) || has(Quirk.CLINGS)) {
      update(
          "tool_call",
          "\"toolCallId\":\"long\",\"kind\":\"execute\",\"status\":\"in_progress\",\"title\":\"a long build\"");
    }
    if (has(Quirk.CLINGS)) {
      new CompletableFuture<>().orTimeout(5, TimeUnit.MINUTES).join();
    }
    if (has(Quirk.HANGS) || has(Quirk.HANGS_IN_TOOL)) {
      await("session/cancel");
      return "cancelled";
    }
    say("Voilà, says the " + model + " model." + suffix());
    return "end_turn";
  }

  private static void lookBack(String prompt) throws IOException {
    long running =
        Files.readAllLines(Path.of("pids")).stream()
            .filter(pid -> isRunning(Long.parseLong(pid)))
            .count();
    Files.delete(Path.of("pids"));
    say("Still running: " + running + ". Told: " + prompt.contains("You were interrupted") + ". ");
  }

  /** An orphan that has died stays in the table until init reaps it, but has no command. */
  static boolean isRunning(long pid) {
    return ProcessHandle.of(pid).flatMap(process -> process.info().command()).isPresent();
  }

  private void write() throws IOException {
    Path file = Path.of("answer.txt").toAbsolutePath();
    String call =
        "\"toolCallId\":\"write\",\"kind\":\"edit\",\"title\":"
            + quote("write answer.txt" + suffix())
            + ",\"locations\":[{\"path\":"
            + quote(file.toString())
            + "}]";
    update("tool_call", call);
    send(
        "\"id\":\"may\",\"method\":\"session/request_permission\",\"params\":{\"sessionId\":\"s\",\"toolCall\":{"
            + call
            + "},"
            + """
            "options":[{"optionId":"go","name":"Go","kind":"allow_once"},{"optionId":"no","name":"No","kind":"reject_once"}]}""");
    boolean allowed = await("\"may\"").contains("\"go\"");
    if (allowed) {
      Files.writeString(file, "42\n");
    }
    update(
        "tool_call_update",
        "\"toolCallId\":\"write\",\"status\":" + quote(allowed ? "completed" : "failed"));
  }

  private boolean has(Quirk quirk) {
    return quirks.contains(quirk.name());
  }

  private String suffix() {
    return has(Quirk.CONTROLS) ? CONTROLS : "";
  }

  /** Reads up to a line with this text, and exits at the end of the input. */
  private String await(String text) throws IOException {
    for (String line = in.readLine(); line != null; line = in.readLine()) {
      if (line.contains(text)) {
        return line;
      }
    }
    System.exit(0);
    throw new AssertionError("exit returned");
  }

  private static void say(String text) {
    update("agent_message_chunk", "\"content\":{\"type\":\"text\",\"text\":" + quote(text) + "}");
  }

  private static void update(String kind, String fields) {
    send(
        "\"method\":\"session/update\",\"params\":{\"sessionId\":\"s\",\"update\":{\"sessionUpdate\":"
            + quote(kind)
            + ","
            + fields
            + "}}");
  }

  private static void send(String fields) {
    System.out.writeBytes(("{\"jsonrpc\":\"2.0\"," + fields + "}\n").getBytes(UTF_8));
    System.out.flush();
  }

  private static String quote(String text) {
    return "\"" + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + "\"";
  }
}
