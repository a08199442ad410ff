package dev.muster.examples.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A scripted ACP reviewer, run as a real child process. Each argument is a turn, and the last is
 * repeated: how many tool calls it makes, its stop reason or {@code hang}, {@code cling} or {@code
 * exit}, and its answer, parted by spaces. It heeds no cancel unless it hangs, and outlives its
 * input if it clings.
 */
public final class AcpReviewer {
  private static final Pattern ID = Pattern.compile("\"id\":(\\d+)");

  private AcpReviewer() {}

  /** The value of {@code --reviewer}. */
  static String named(String name, String... turns) {
    return name
        + "="
        + Sandbox.commandLine(
            Stream.concat(AcpTeammate.agent(AcpReviewer.class).stream(), Stream.of(turns))
                .toList());
  }

  public static void main(String[] turns) throws IOException {
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    int turn = 0;
    String waiting = null;
    for (String line = in.readLine(); line != null; line = in.readLine()) {
      Matcher id = ID.matcher(line);
      if (!id.find()) {
        if (waiting != null && line.contains("session/cancel")) {
          reply(waiting, "{\"stopReason\":\"cancelled\"}");
          waiting = null;
        }
      } else if (line.contains("\"method\":\"session/prompt\"")) {
        String[] script = turns[Math.min(turn++, turns.length - 1)].split(" ", 3);
        play(turn, Integer.parseInt(script[0]), script[2]);
        switch (script[1]) {
          case "exit" -> System.exit(1);
          case "cling" -> new CompletableFuture<>().orTimeout(5, TimeUnit.MINUTES).join();
          case "hang" -> waiting = id.group(1);
          default -> reply(id.group(1), "{\"stopReason\":\"" + script[1] + "\"}");
        }
      } else {
        reply(id.group(1), "{\"protocolVersion\":1,\"sessionId\":\"s\"}");
      }
    }
  }

  private static void play(int turn, int calls, String answer) {
    for (int call = 0; call < calls; call++) {
      String which = "\"toolCallId\":\"" + turn + "-" + call + "\"";
      update("tool_call", which + ",\"kind\":\"read\",\"title\":\"read file " + call + "\"");
      update("tool_call_update", which + ",\"status\":\"completed\"");
    }
    update(
        "agent_message_chunk",
        "\"content\":{\"type\":\"text\",\"text\":\""
            + new String(JsonStringEncoder.getInstance().quoteAsString(answer))
            + "\"}");
  }

  private static void update(String kind, String fields) {
    send(
        "\"method\":\"session/update\",\"params\":{\"sessionId\":\"s\",\"update\":{\"sessionUpdate\":\""
            + kind
            + "\","
            + fields
            + "}}");
  }

  private static void reply(String id, String result) {
    send("\"id\":" + id + ",\"result\":" + result);
  }

  private static void send(String fields) {
    System.out.writeBytes(("{\"jsonrpc\":\"2.0\"," + fields + "}\n").getBytes(UTF_8));
    System.out.flush();
  }
}
