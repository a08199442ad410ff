package dev.muster.acp;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A scripted agent, run as a real child process. It has no model and no JSON library: it plays the
 * steps that an {@link AcpScript} wrote, one a line, then waits for its input to close.
 */
public final class ScriptedAcpAgent {
  private static final Pattern REQUEST = Pattern.compile("\"id\":(\\d+),\"method\"");
  private static final Pattern OPTION = Pattern.compile("\"optionId\":\"(\\w+)");

  private final BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
  private final OutputStream out = new FileOutputStream(FileDescriptor.out);
  private final OutputStream err = new FileOutputStream(FileDescriptor.err);
  private String id = "";
  private String choice = "";

  private ScriptedAcpAgent() {}

  /** Plays, and uses up, the first of the scripts that is left. */
  public static void main(String[] scripts) throws Exception {
    Path script = Stream.of(scripts).map(Path::of).filter(Files::exists).findFirst().orElseThrow();
    List<String> steps = Files.readAllLines(script, UTF_8);
    if (!script.toString().equals(scripts[scripts.length - 1])) {
      Files.delete(script);
    }
    ScriptedAcpAgent agent = new ScriptedAcpAgent();
    steps.forEach(agent::play);
    int loop = steps.indexOf("forever ");
    while (loop >= 0) {
      steps.subList(loop, steps.size()).forEach(agent::play);
    }
    agent.await("\0");
  }

  private void play(String step) {
    String[] words = step.split(" ", 2);
    try {
      play(words[0], words[1]);
    } catch (Exception e) {
      throw new IllegalStateException("cannot " + words[0], e);
    }
  }

  private void play(String verb, String argument) throws Exception {
    switch (verb) {
      case "forever" -> {}
      case "await" -> await(argument);
      case "send" -> write(out, argument + "\n");
      case "raw" -> out.write(HexFormat.of().parseHex(argument));
      case "stderr" -> write(err, argument + "\n");
      case "fill" -> fill(out, Long.parseLong(argument));
      case "flood" -> fill(err, Long.parseLong(argument));
      case "repeat" -> {
        String[] words = argument.split(" ", 2);
        for (int n = 0; n < Integer.parseInt(words[0]); n++) {
          write(out, words[1].replace("$n", Integer.toString(n)) + "\n");
        }
      }
      case "shell" -> new ProcessBuilder("/bin/sh", "-c", argument).inheritIO().start().waitFor();
      case "pause" -> Thread.sleep(Long.parseLong(argument));
      case "close-output" -> out.close();
      case "exit" -> System.exit(Integer.parseInt(argument));
      case "hang" -> new CountDownLatch(1).await();
      default -> throw new IllegalArgumentException("no such step: " + verb);
    }
  }

  /**
   * Reads up to a line with this text. A request sets {@code $id}, and an answer {@code $choice}.
   */
  private void await(String text) throws IOException {
    for (String line = in.readLine(); line != null; line = in.readLine()) {
      if (line.contains(text)) {
        Matcher request = REQUEST.matcher(line);
        id = request.find() ? request.group(1) : id;
        Matcher option = OPTION.matcher(line);
        choice = option.find() ? option.group(1) : "none";
        return;
      }
    }
    Files.writeString(Path.of("saw-end-of-input"), "");
    System.exit(0);
  }

  private void write(OutputStream stream, String text) throws IOException {
    String filled =
        Pattern.compile("\\$env\\((\\w+)\\)")
            .matcher(text.replace("$id", id).replace("$choice", choice))
            .replaceAll(name -> System.getenv().getOrDefault(name.group(1), "unset"));
    stream.write(filled.getBytes(UTF_8));
  }

  private static void fill(OutputStream stream, long count) throws IOException {
    byte[] block = "x".repeat(65_536).getBytes(UTF_8);
    for (long left = count; left > 0; left -= block.length) {
      stream.write(block, 0, (int) Math.min(left, block.length));
    }
  }
}
