package dev.muster.examples.benchmarks;

import dev.muster.core.journal.spi.Journal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;

/**
 * The peer: one writer that commits whatever its sessions have waiting, with the journal's log and
 * fsync settings. A session waits for a commit only where it must: before its agent is prompted,
 * and before its caller is answered. Its events come ready-made and its steps take no time, so
 * every commit serves every session. It keeps no lease, checksum or saved fold.
 */
enum PlainJdbc {
  /** The quickest to write. Reading one session means reading them all. */
  NO_INDEX(""),
  /** Can find a session's events, and refuses two at one position, as the journal does. */
  INDEXED(", PRIMARY KEY (stream, position)");

  private final String key;

  PlainJdbc(String key) {
    this.key = key;
  }

  record Result(double seconds, int commits) {}

  private record Session(int id, Iterator<Journal.Entry> events) {}

  /** Stores each session's events in a new file, and checks that they are there. */
  Result store(Path file, List<List<Journal.Entry>> sessions) throws SQLException {
    Properties settings = new Properties();
    // Or the driver makes a query after each insert.
    settings.setProperty("jdbc.get_generated_keys", "false");
    try (Connection connection =
            DriverManager.getConnection("jdbc:sqlite:" + file.toUri(), settings);
        Statement sql = connection.createStatement()) {
      sql.execute("PRAGMA journal_mode = WAL");
      sql.execute("PRAGMA synchronous = FULL");
      sql.execute("PRAGMA fullfsync = ON");
      sql.execute("CREATE TABLE events (stream, position, type, version, at, json" + key + ")");
      connection.setAutoCommit(false);
      long began = System.nanoTime();
      int commits = write(connection, sessions);
      Result result = new Result(Samples.secondsSince(began), commits);
      check(sql, sessions);
      return result;
    }
  }

  private static int write(Connection connection, List<List<Journal.Entry>> sessions)
      throws SQLException {
    List<Session> waiting = new ArrayList<>();
    sessions.forEach(events -> waiting.add(new Session(waiting.size(), events.iterator())));
    int commits = 0;
    try (PreparedStatement insert =
        connection.prepareStatement("INSERT INTO events VALUES (?, ?, ?, ?, ?, ?)")) {
      for (; !waiting.isEmpty(); commits++) {
        for (Session session : waiting) {
          addUntilItMustWait(session, insert);
        }
        insert.executeBatch();
        connection.commit();
        waiting.removeIf(session -> !session.events().hasNext());
      }
    }
    return commits;
  }

  private static void addUntilItMustWait(Session session, PreparedStatement insert)
      throws SQLException {
    while (session.events().hasNext()) {
      Journal.Entry entry = session.events().next();
      Journal.Event event = entry.event();
      insert.setInt(1, session.id());
      insert.setLong(2, entry.position());
      insert.setString(3, event.type());
      insert.setInt(4, event.version());
      insert.setLong(5, event.at().toEpochMilli());
      insert.setString(6, event.json());
      insert.addBatch();
      if (event.type().equals("TurnStarted") || event.type().equals("TurnEnded")) {
        return;
      }
    }
  }

  private static void check(Statement sql, List<List<Journal.Entry>> sessions) throws SQLException {
    Map<Integer, List<String>> stored = new TreeMap<>();
    try (ResultSet found = sql.executeQuery("SELECT stream, json FROM events ORDER BY rowid")) {
      while (found.next()) {
        stored.computeIfAbsent(found.getInt(1), id -> new ArrayList<>()).add(found.getString(2));
      }
    }
    List<List<String>> given =
        sessions.stream()
            .map(events -> events.stream().map(entry -> entry.event().json()).toList())
            .toList();
    if (!given.equals(List.copyOf(stored.values()))) {
      throw new WrongAnswer("plain JDBC did not store the events that it was given");
    }
  }
}
