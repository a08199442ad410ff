package dev.muster.jdbc;

import static dev.muster.jdbc.StoredText.bytes;
import static dev.muster.jdbc.StoredText.decode;
import static dev.muster.jdbc.StoredText.encode;

import dev.muster.core.journal.spi.Journal.Append;
import dev.muster.core.journal.spi.Journal.Entry;
import dev.muster.core.journal.spi.Journal.Event;
import dev.muster.core.journal.spi.Journal.Fold;
import dev.muster.core.journal.spi.Journal.Head;
import dev.muster.core.journal.spi.Journal.Lease;
import dev.muster.core.journal.spi.JournalException;
import dev.muster.core.journal.spi.JournalException.Kind;
import java.nio.ByteBuffer;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.zip.CRC32C;

/**
 * Streams, events and folds in SQL that belongs to no one product. A method that refuses does so
 * before it writes, which lets calls share a transaction with no savepoints.
 *
 * <p>In a damaged store a row may be whole though its index is not. A read that then finds too
 * little scans the table instead, as far as the damage: a plus sign keeps a column's index unused.
 */
final class JournalTables {
  private static final StreamEnd NO_STREAM = new StreamEnd(0, 0);

  private static final int MAX_KNOWN_IDS = 4096;

  private final Database database;
  private final LeaseTable leases;

  /**
   * Of streams lately appended to, by name. Only a guess, which the statement that uses it checks.
   */
  private final Map<String, Long> knownIds = new HashMap<>();

  JournalTables(Database database) {
    this.database = database;
    this.leases = new LeaseTable(database);
  }

  LeaseTable leases() {
    return leases;
  }

  void append(Sql sql, List<Append> appends) throws SQLException {
    if (appends.size() == 1 && appendAsDriver(sql, appends.get(0))) {
      return;
    }
    for (Append append : appends) {
      leases.check(sql, append.stream(), append.lease());
    }
    List<StreamEnd> streamEnds = new ArrayList<>();
    for (Append append : appends) {
      StreamEnd streamEnd = streamEnd(sql, append.stream());
      if (streamEnd.position() != append.expectedPosition()) {
        throw new JournalException(
            Kind.CONFLICT,
            append.stream()
                + " is at position "
                + streamEnd.position()
                + ", not "
                + append.expectedPosition());
      }
      streamEnds.add(streamEnd);
    }
    for (int i = 0; i < appends.size(); i++) {
      store(sql, appends.get(i), streamEnds.get(i));
    }
  }

  /**
   * Nearly every append is a driver's next, for which one statement can check the lease and the
   * position and move the end. If any of that is not as expected, this writes nothing and gives
   * false.
   */
  private boolean appendAsDriver(Sql sql, Append append) throws SQLException {
    Long id = knownIds.get(append.stream());
    Optional<String> holder = leases.ownHolder();
    if (id == null || append.lease().isEmpty() || holder.isEmpty()) {
      return false;
    }
    int moved =
        sql.update(
            "UPDATE streams SET position = ? WHERE id = ? AND name = ? AND position = ? AND EXISTS"
                + " (SELECT 1 FROM leases WHERE name = streams.name AND token = ? AND holder = ?)",
            append.expectedPosition() + append.events().size(),
            id,
            encode(append.stream()),
            append.expectedPosition(),
            append.lease().get().token(),
            holder.get());
    if (moved == 1) {
      insertEvents(sql, append, id);
    }
    return moved == 1;
  }

  private void store(Sql sql, Append append, StreamEnd streamEnd) throws SQLException {
    long end = streamEnd.position() + append.events().size();
    long id = streamEnd.id();
    if (streamEnd.equals(NO_STREAM)) {
      id =
          sql.number(
              "INSERT INTO streams (name, position) VALUES (?, ?) RETURNING id",
              encode(append.stream()),
              end);
    } else {
      sql.update("UPDATE streams SET position = ? WHERE id = ?", end, id);
    }
    if (knownIds.size() == MAX_KNOWN_IDS) {
      knownIds.clear();
    }
    knownIds.put(append.stream(), id);
    insertEvents(sql, append, id);
  }

  private static void insertEvents(Sql sql, Append append, long id) throws SQLException {
    long position = append.expectedPosition();
    List<Object[]> rows = new ArrayList<>();
    for (Event event : append.events()) {
      position++;
      byte[] type = encode(event.type());
      byte[] json = encode(event.json());
      long at = event.at().toEpochMilli();
      long checksum = checksum(type, json, id, position, event.version(), at);
      rows.add(new Object[] {id, position, type, event.version(), at, json, checksum});
    }
    sql.updateEach(
        "INSERT INTO events (stream, position, type, version, at, json, checksum)"
            + " VALUES (?, ?, ?, ?, ?, ?, ?)",
        rows);
  }

  void delete(Sql sql, Lease lease) throws SQLException {
    leases.check(sql, lease.stream(), Optional.of(lease));
    Object name = encode(lease.stream());
    sql.update("DELETE FROM events WHERE stream IN (SELECT id FROM streams WHERE name = ?)", name);
    sql.update("DELETE FROM streams WHERE name = ?", name);
    sql.update("DELETE FROM folds WHERE name = ?", name);
    database.deleted();
  }

  List<Entry> readForwards(Sql sql, String stream, long after, int limit) throws SQLException {
    StreamEnd streamEnd = streamEnd(sql, stream);
    long from = Math.min(after, streamEnd.position());
    return read(sql, stream, streamEnd.id(), from, Math.min(from + limit, streamEnd.position()));
  }

  List<Entry> readBackwards(Sql sql, String stream, long before, int limit) throws SQLException {
    StreamEnd streamEnd = streamEnd(sql, stream);
    long newest = Math.min(before - 1, streamEnd.position());
    List<Entry> page =
        new ArrayList<>(read(sql, stream, streamEnd.id(), Math.max(0, newest - limit), newest));
    Collections.reverse(page);
    return Collections.unmodifiableList(page);
  }

  private List<Entry> read(Sql sql, String stream, long id, long after, long last)
      throws SQLException {
    if (last <= after) {
      return List.of();
    }
    String select = "SELECT position, type, version, at, json, checksum FROM events WHERE ";
    String range = "stream = ? AND position > ? AND position <= ?";
    Sql.Reader<ResultSet, Entry> reader = row -> entry(row, stream, id);
    List<Entry> page = rows(sql, select + range + " ORDER BY position", reader, id, after, last);
    if (page.size() != last - after && isDamaged()) {
      page = rows(sql, select + "+" + range + " LIMIT ?", reader, id, after, last, last - after);
    }
    if (page.size() != last - after) {
      String what = stream + " lacks events between positions " + (after + 1) + " and " + last;
      throw isDamaged() ? lost(what) : damaged(what);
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
    Object[] arguments = {start, StoredText.endOfPrefix(start), before, limit};
    List<Head> found =
        heads(sql, "name >= ? AND name < ? AND id < ? ORDER BY id DESC LIMIT ?", arguments);
    if (!isDamaged()) {
      return found;
    }
    String scan = "+name >= ? AND +name < ? AND +id < ? ORDER BY id";
    Object[] range = Arrays.copyOf(arguments, 3);
    List<Head> left =
        Stream.of(found, heads(sql, scan, range), heads(sql, scan + " DESC", range))
            .flatMap(List::stream)
            .distinct()
            .sorted(Comparator.comparingLong(Head::ordinal).reversed())
            .limit(limit)
            .toList();
    if (left.isEmpty() && before == Long.MAX_VALUE && !canScanStreams(sql)) {
      throw lost("no stream under '" + prefix + "' is in what is left");
    }
    return left;
  }

  private boolean canScanStreams(Sql sql) throws SQLException {
    return !rows(sql, "SELECT sum(position) FROM streams", row -> row.getLong(1)).isEmpty();
  }

  private List<Head> heads(Sql sql, String condition, Object... arguments) throws SQLException {
    return rows(
        sql,
        "SELECT name, id, position FROM streams WHERE position > 0 AND " + condition,
        row -> new Head(decode(bytes(row, 1)), row.getLong(2), row.getLong(3)),
        arguments);
  }

  void saveFold(Sql sql, String stream, Fold fold) throws SQLException {
    long end = streamEnd(sql, stream).position();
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

  /**
   * A fold that is lost or fails its checksum counts as none: the events still give the same state.
   */
  Optional<Fold> loadFold(Sql sql, String stream) throws SQLException {
    byte[] name = encode(stream);
    return rows(
            sql,
            "SELECT position, version, json, checksum FROM folds WHERE name = ?",
            row -> fold(row, name),
            (Object) name)
        .stream()
        .flatMap(Optional::stream)
        .findFirst();
  }

  private static Optional<Fold> fold(ResultSet row, byte[] name) throws SQLException {
    long position = row.getLong(1);
    int version = row.getInt(2);
    byte[] json = bytes(row, 3);
    return row.getLong(4) == checksum(name, json, position, version)
        ? Optional.of(new Fold(position, version, decode(json)))
        : Optional.empty();
  }

  private StreamEnd streamEnd(Sql sql, String stream) throws SQLException {
    Object name = encode(stream);
    List<Head> found = heads(sql, "name = ?", name);
    if (found.isEmpty() && isDamaged()) {
      found = heads(sql, "+name = ? LIMIT 1", name);
      if (found.isEmpty()) {
        throw lost(stream + " is not in what is left");
      }
    }
    return found.isEmpty()
        ? NO_STREAM
        : new StreamEnd(found.get(0).ordinal(), found.get(0).position());
  }

  /** A query's rows, as far as any damage that it meets. */
  private <T> List<T> rows(
      Sql sql, String query, Sql.Reader<ResultSet, T> reader, Object... arguments)
      throws SQLException {
    List<T> found = new ArrayList<>();
    try {
      sql.list(query, row -> found.add(reader.read(row)), arguments);
    } catch (SQLException e) {
      if (!database.noteIfDamage(e)) {
        throw e;
      }
    }
    return Collections.unmodifiableList(found);
  }

  private boolean isDamaged() {
    return database.damage().isPresent();
  }

  private JournalException lost(String what) {
    return damaged("part of it is cut off or overwritten, and " + what);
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
    return JournalFailures.of(Kind.DAMAGED, database, how);
  }

  private record StreamEnd(long id, long position) {}
}
