package dev.muster.examples.benchmarks;

import dev.muster.core.journal.spi.Journal;
import dev.muster.core.session.Session;
import dev.muster.jdbc.JdbcJournal;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;

/** Durable turns a second over busy sessions, and what {@link PlainJdbc} makes of their events. */
record Throughput(Samples ours, Samples peer, Samples ratio) {
  private static final int WARM_UPS = 3;

  static Throughput measure(Path folder, int sessions, int turnsEach, int rounds)
      throws SQLException {
    Throughput result = new Throughput(new Samples(), new Samples(), new Samples());
    int turns = sessions * turnsEach;
    for (int round = -WARM_UPS; round < rounds; round++) {
      Path file = folder.resolve("busy" + round + ".db");
      double ours = takeTurns(file, sessions, turnsEach);
      List<PlainJdbc.Row> events = eventsOfTurns(file);
      WrongAnswer.unlessEqual(
          "turns whose end is in the journal",
          (long) turns,
          events.stream().filter(row -> row.entry().event().type().equals("TurnEnded")).count());
      double peer = PlainJdbc.store(folder.resolve("plain" + round + ".db"), events);
      if (round >= 0) {
        result.ours.add(turns / ours);
        result.peer.add(turns / peer);
        result.ratio.add(peer / ours);
      }
    }
    return result;
  }

  private static double takeTurns(Path file, int count, int turnsEach) {
    try (EchoHost host = new EchoHost(file)) {
      List<Session> sessions = host.openMany(count);
      long began = System.nanoTime();
      EchoHost.all(sessions.stream().map(session -> EchoHost.takeTurns(session, turnsEach)));
      return Samples.secondsSince(began);
    }
  }

  /** Leaves out each session's first event, its creation, which was not timed. */
  private static List<PlainJdbc.Row> eventsOfTurns(Path file) {
    try (Journal journal = JdbcJournal.sqlite(file)) {
      return StoredEvents.of(journal).entrySet().stream()
          .flatMap(
              stream ->
                  stream.getValue().stream()
                      .skip(1)
                      .map(entry -> new PlainJdbc.Row(stream.getKey(), entry)))
          .toList();
    }
  }
}
