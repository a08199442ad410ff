package dev.muster.jdbc;

import static dev.muster.jdbc.StoredText.bytes;
import static dev.muster.jdbc.StoredText.decode;
import static dev.muster.jdbc.StoredText.encode;

import dev.muster.core.journal.spi.Journal.Append;
import dev.muster.core.journal.spi.Journal.Entry;
import dev.muster.core.journal.spi.Journal.Event;
import dev.muster.core.journal.spi.Journal.Fold;
import dev.muster.core.journal.spi.Journal.Head;
import dev.muster.core.journal.spi.JournalException;
import dev.muster.core.journal.spi.JournalException.Kind;
import java.nio.ByteBuffer;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.zip.CRC32C;

/**
 * Streams, events and folds in SQL that belongs to no one product. A method that refuses does so
 * before it writes, which lets calls share a transaction with no savepoints.
 */
final class Tables {
  private static final Tip UNBEGUN = new Tip(0, 0);

  private final Database database;
  private final Leases leases;

  Tables(Database database) {
    this.database = database;
    this.leases = new Leases(database);
  }

  Leases leases() {
    return leases;
  }

  void append(Sql sql, List<Append> appends) throws SQLException {
    for (Append append : appends) {
      leases.check(sql, append);
    }
    List<Tip> tips = new ArrayList<>();
    for (Append append : appends) {
      Tip tip = tip(sql, append.stream());
      if (tip.position() != append.expectedPosition()) {
        throw new JournalException(
            Kind.CONFLICT,
            append.stream()
                + " is at position "
                + tip.position()
                + ", not "
                + append.expectedPosition());
      }
      tips.add(tip);
    }
    for (int i = 0; i < appends.size(); i++) {
      store(sql, appends.get(i), tips.get(i));
    }
  }

  private static void store(Sql sql, Append append, Tip tip) throws SQLException {
    long end = tip.position() + append.events().size();
    long id = tip.id();
    if (tip.equals(UNBEGUN)) {
      id =
          sql.number(
              "INSERT INTO streams (name, position) VALUES (?, ?) RETURNING id",
              encode(append.stream()),
              end);
    } else {
      sql.update("UPDATE streams SET position = ? WHERE id = ?", end, id);
    }
    long position = tip.position();
    for (Event event : append.events()) {
      position++;
      byte[] type = encode(event.type());
      byte[] json = encode(event.json());
      long at = event.at().toEpochMilli();
      sql.update(
          "INSERT INTO events (stream, position, type, version, at, json, checksum)"
              + " VALUES (?, ?, ?, ?, ?, ?, ?)",
          id,
          position,
          type,
          event.version(),
          at,
          json,
          checksum(type, json, id, position, event.version(), at));
    }
  }

  List<Entry> readForwards(Sql sql, String stream, long after, int limit) throws SQLException {
    Tip tip = tip(sql, stream);
    long from = Math.min(after, tip.position());
    return read(sql, stream, tip.id(), from, Math.min(from + limit, tip.position()));
  }

  List<Entry> readBackwards(Sql sql, String stream, long before, int limit) throws SQLException {
    Tip tip = tip(sql, stream);
    long newest = Math.min(before - 1, tip.position());
    List<Entry> page =
        new ArrayList<>(read(sql, stream, tip.id(), Math.max(0, newest - limit), newest));
    Collections.reverse(page);
    return Collections.unmodifiableList(page);
  }

  private List<Entry> read(Sql sql, String stream, long id, long after, long last)
      throws SQLException {
    if (last <= after) {
      return List.of();
    }
    List<Entry> page =
        sql.list(
            "SELECT position, type, version, at, json, checksum FROM events"
                + " WHERE stream = ? AND position > ? AND position <= ? ORDER BY position",
            row -> entry(row, stream, id),
            id,
            after,
            last);
    if (page.size() != last - after) {
      throw damaged(stream + " lacks events between positions " + (after + 1) + " and " + last);
    }
    return page;
  }

  private Entry entry(ResultSet row, String stream, long id) throws SQLException {
    long position = row.getLong(1);
    byte[] type = bytes(row, 2);
    int version = row.getInt(3);
    long at = row.getLong(4);
    byte[] json = bytes(row, 5);
    if (row.getLong(6) != checksum(type, json, id, position, version, at)) {
      throw damaged("event " + position + " of " + stream + " is not as it was written");
    }
    return new Entry(
        position, new Event(decode(type), version, Instant.ofEpochMilli(at), decode(json)));
  }

  List<Head> streams(Sql sql, String prefix, long before, int limit) throws SQLException {
    byte[] start = encode(prefix);
    return sql.list(
        "SELECT name, id, position FROM streams"
            + " WHERE name >= ? AND name < ? AND id < ? ORDER BY id DESC LIMIT ?",
        row -> new Head(decode(bytes(row, 1)), row.getLong(2), row.getLong(3)),
        start,
        StoredText.endOfPrefix(start),
        before,
        limit);
  }

  void saveFold(Sql sql, String stream, Fold fold) throws SQLException {
    long end = tip(sql, stream).position();
    if (fold.position() > end) {
      throw new JournalException(
          Kind.CONFLICT, stream + " ends at " + end + ", before the fold at " + fold.position());
    }
    byte[] name = encode(stream);
    byte[] json = encode(fold.json());
    sql.update(
        "INSERT INTO folds (name, position, version, json, checksum) VALUES (?, ?, ?, ?, ?)"
            + " ON CONFLICT (name) DO UPDATE SET position = excluded.position,"
            + " version = excluded.version, json = excluded.json, checksum = excluded.checksum"
            + " WHERE excluded.position >= folds.position",
        name,
        fold.position(),
        fold.version(),
        json,
        checksum(name, json, fold.position(), fold.version()));
  }

  /** A fold that fails its checksum counts as none: the events still give the same state. */
  Optional<Fold> loadFold(Sql sql, String stream) throws SQLException {
    byte[] name = encode(stream);
    return sql.first(
            "SELECT position, version, json, checksum FROM folds WHERE name = ?",
            row -> fold(row, name),
            name)
        .flatMap(Function.identity());
  }

  private static Optional<Fold> fold(ResultSet row, byte[] name) throws SQLException {
    long position = row.getLong(1);
    int version = row.getInt(2);
    byte[] json = bytes(row, 3);
    return row.getLong(4) == checksum(name, json, position, version)
        ? Optional.of(new Fold(position, version, decode(json)))
        : Optional.empty();
  }

  private static Tip tip(Sql sql, String stream) throws SQLException {
    return sql.first(
            "SELECT id, position FROM streams WHERE name = ?",
            row -> new Tip(row.getLong(1), row.getLong(2)),
            (Object) encode(stream))
        .orElse(UNBEGUN);
  }

  /** A database checks its own structure, but not what a value holds. */
  private static long checksum(byte[] label, byte[] json, long... numbers) {
    ByteBuffer header = ByteBuffer.allocate(Long.BYTES * numbers.length);
    header.asLongBuffer().put(numbers);
    CRC32C crc = new CRC32C();
    crc.update(header);
    crc.update(label);
    crc.update(json);
    return crc.getValue();
  }

  private JournalException damaged(String how) {
    return Problems.of(Kind.DAMAGED, database, how);
  }

  private record Tip(long id, long position) {}
}
