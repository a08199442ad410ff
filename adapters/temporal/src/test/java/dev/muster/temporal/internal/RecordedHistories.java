package dev.muster.temporal.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.util.JsonFormat;
import dev.muster.core.journal.spi.Journal;
import io.temporal.api.history.v1.History;
import io.temporal.common.WorkflowExecutionHistory;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/**
 * A run's workflow histories, and the payloads that they refer to. The file is gzipped text. Each
 * line is {@code history JSON} as Temporal exports it, or a payload's stream and its event's JSON.
 */
public record RecordedHistories(List<WorkflowExecutionHistory> histories, Journal payloads) {
  static final Path FOLDER = Path.of("src/test/resources/histories");

  /** Writes the file if the build was given {@code -Dmuster.record}, and there is none yet. */
  public static void offer(String name, List<WorkflowExecutionHistory> histories, Journal journal)
      throws IOException {
    Path file = FOLDER.resolve(name + ".txt.gz");
    if (!Boolean.getBoolean("muster.record") || Files.exists(file)) {
      return;
    }
    StringBuilder text = new StringBuilder();
    for (WorkflowExecutionHistory history : histories) {
      String json =
          JsonFormat.printer()
              .omittingInsignificantWhitespace()
              .print(history.getHistory())
              .replaceAll("\"\\d+@[\\w.-]+", "\"worker");
      text.append("history ").append(json).append('\n');
    }
    for (Journal.Head head : journal.streams("payload/", Long.MAX_VALUE, 1000).join()) {
      String json = journal.readForwards(head.stream(), 0, 1).join().get(0).event().json();
      text.append(head.stream()).append(' ').append(json).append('\n');
    }
    Files.createDirectories(FOLDER);
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(file))) {
      out.write(text.toString().getBytes(UTF_8));
    }
  }

  static RecordedHistories read(Path file) throws IOException {
    RecordedHistories recording = new RecordedHistories(new ArrayList<>(), Journal.inMemory());
    try (BufferedReader in =
        new BufferedReader(
            new InputStreamReader(new GZIPInputStream(Files.newInputStream(file)), UTF_8))) {
      for (String line : in.lines().toList()) {
        String[] parts = line.split(" ", 2);
        recording.add(parts[0], parts[1]);
      }
    }
    return recording;
  }

  private void add(String name, String json) throws IOException {
    if (name.equals("history")) {
      History.Builder history = History.newBuilder();
      JsonFormat.parser().merge(json, history);
      histories.add(new WorkflowExecutionHistory(history.build()));
    } else {
      Journal.Event event = new Journal.Event("PayloadKept", 1, Instant.EPOCH, json);
      payloads.append(List.of(Journal.Append.to(name, 0, List.of(event)))).join();
    }
  }
}
