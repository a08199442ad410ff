package dev.muster.examples.benchmarks;

import dev.muster.core.journal.spi.Journal;
import dev.muster.core.session.Session;
import dev.muster.jdbc.JdbcJournal;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;

/** Durable turns a second over busy sessions, and what {@link PlainJdbc} makes of their events. */
record Throughput(Samples ours, Peer noIndex, Peer indexed) {
  /** Both sides' code is compiled by then, as in a host that has been up for a while. */
  private static final int WARM_UPS_PER_ROUND = 2;

  /** A peer's turns a second, and ours over those in each round. */
  record Peer(PlainJdbc kind, Samples rate, Samples ratio) {
    Peer(PlainJdbc kind) {
      this(kind, new Samples(), new Samples());
    }
  }

  static Throughput measure(Path folder, int sessions, int turnsEach, int rounds)
      throws SQLException {
    Throughput result =
        new Throughput(new Samples(), new Peer(PlainJdbc.NO_INDEX), new Peer(PlainJdbc.INDEXED));
    int turns = sessions * turnsEach;
    for (int round = -WARM_UPS_PER_ROUND * rounds; round < rounds; round++) {
      Path file = folder.resolve("busy" + round + ".db");
      double ours = takeTurns(file, sessions, turnsEach);
      List<List<Journal.Entry>> events = eventsOfTurns(file);
      WrongAnswer.unlessEqual(
          "turns whose end is in the journal",
          (long) turns,
          events.stream()
              .flatMap(List::stream)
              .filter(entry -> entry.event().type().equals("TurnEnded"))
              .count());
      for (Peer peer : List.of(result.noIndex, result.indexed)) {
        PlainJdbc.Result stored =
            peer.kind().store(folder.resolve(peer.kind().name() + round + ".db"), events);
        WrongAnswer.unlessEqual("the peer's commits", 2 * turnsEach, stored.commits());
        if (round >= 0) {
          peer.rate().add(turns / stored.seconds());
          peer.ratio().add(stored.seconds() / ours);
        }
      }
      if (round >= 0) {
        result.ours.add(turns / ours);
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
  private static List<List<Journal.Entry>> eventsOfTurns(Path file) {
    try (Journal journal = JdbcJournal.sqlite(file)) {
      return StoredEvents.of(journal).values().stream()
          .map(entries -> entries.subList(1, entries.size()))
          .toList();
    }
  }
}
