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
import java.util.List;

/**
 * The peer: one connection that commits each event alone, with the journal's log and fsync
 * settings. Its events come ready-made, and it keeps no index, lease or checksum.
 */
final class PlainJdbc {
  private PlainJdbc() {}

  record Row(String stream, Journal.Entry entry) {}

  /** Stores the rows in a new file, checks that they are there, and returns the seconds taken. */
  static double store(Path file, List<Row> rows) throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + file.toUri());
        Statement sql = connection.createStatement()) {
      sql.execute("PRAGMA journal_mode = WAL");
      sql.execute("PRAGMA synchronous = FULL");
      sql.execute("PRAGMA fullfsync = ON");
      sql.execute("CREATE TABLE events (stream, position, type, version, at, json)");
      long began = System.nanoTime();
      insert(connection, rows);
      double seconds = Samples.secondsSince(began);

      List<String> stored = new ArrayList<>();
      try (ResultSet found = sql.executeQuery("SELECT json FROM events ORDER BY rowid")) {
        while (found.next()) {
          stored.add(found.getString(1));
        }
      }
      if (!stored.equals(rows.stream().map(row -> row.entry().event().json()).toList())) {
        throw new WrongAnswer("plain JDBC did not store the events that it was given");
      }
      return seconds;
    }
  }

  private static void insert(Connection connection, List<Row> rows) throws SQLException {
    try (PreparedStatement insert =
        connection.prepareStatement("INSERT INTO events VALUES (?, ?, ?, ?, ?, ?)")) {
      for (Row row : rows) {
        Journal.Event event = row.entry().event();
        insert.setString(1, row.stream());
        insert.setLong(2, row.entry().position());
        insert.setString(3, event.type());
        insert.setInt(4, event.version());
        insert.setLong(5, event.at().toEpochMilli());
        insert.setString(6, event.json());
        insert.executeUpdate();
      }
    }
  }
}
