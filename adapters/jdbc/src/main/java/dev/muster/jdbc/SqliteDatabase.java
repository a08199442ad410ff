package dev.muster.jdbc;

import static java.util.Objects.requireNonNull;

import dev.muster.core.journal.spi.JournalException;
import dev.muster.core.journal.spi.JournalException.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteException;

/** A SQLite file, connected to when it is first needed. */
final class SqliteDatabase implements Database {
  static final Duration BUSY_TIMEOUT = Duration.ofSeconds(10);
  private static final String LOST_PAGES = "part of it is cut off or overwritten";
  private static final Logger LOG = LoggerFactory.getLogger(SqliteDatabase.class);

  private final Path file;
  private final Duration busyTimeout;
  private final Outages fullDisk;
  private @Nullable Open open;
  private boolean inspected;
  private boolean readyToWrite;
  private boolean writing;
  private boolean lackedSpace;
  private boolean deleted;
  private long connections;
  private long polledStamp = -1;

  /** Set once the file's structure is known to be bad. Writing could only make it worse. */
  private volatile @Nullable JournalException unsound;

  SqliteDatabase(Path file, Duration busyTimeout) {
    this.file = file.toAbsolutePath();
    this.busyTimeout = busyTimeout;
    this.fullDisk = new Outages(busyTimeout, cause -> {});
  }

  @Override
  public Optional<Sql> beginRead() throws SQLException, IOException {
    if (open == null && Files.notExists(file)) {
      return Optional.empty();
    }
    Sql sql = connect(Sqlite.Mode.WRITE).sql();
    sql.update("BEGIN");
    writing = false;
    if (isJournal(sql)) {
      return Optional.of(sql);
    }
    commit();
    return Optional.empty();
  }

  @Override
  public Sql beginWrite(Set<String> streams) throws SQLException, IOException {
    requireUndamaged();
    Sql sql = connect(Sqlite.Mode.CREATE).sql();
    if (!readyToWrite) {
      // Turning the log on changes the file, so first see that it is ours or nobody's.
      if (beginRead().isPresent()) {
        commit();
      }
      requireUndamaged();
      restrictToOwner(requireNonNull(open).file());
      sql.update("PRAGMA synchronous = FULL");
      sql.update("PRAGMA fullfsync = ON");
      turnLogOn(sql);
      readyToWrite = true;
    }
    sql.update("BEGIN IMMEDIATE");
    writing = true;
    if (!isJournal(sql)) {
      SqliteFormat.create(sql);
    }
    return sql;
  }

  private static void createPrivately(Path folder) throws IOException {
    if (hasModes(folder)) {
      Files.createDirectories(
          folder,
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    } else {
      Files.createDirectories(folder);
    }
  }

  /** It holds prompts and answers. SQLite gives a log that it makes later the file's own mode. */
  private static void restrictToOwner(Path real) {
    for (Path part : List.of(real, Sqlite.beside(real, "-wal"), Sqlite.beside(real, "-shm"))) {
      try {
        if (hasModes(part) && Files.exists(part)) {
          Set<PosixFilePermission> modes = new HashSet<>(Files.getPosixFilePermissions(part));
          if (modes.retainAll(PosixFilePermissions.fromString("rwx------"))) {
            Files.setPosixFilePermissions(part, modes);
          }
        }
      } catch (IOException e) {
        LOG.warn("{} could not be closed to other users: {}", part, e.toString());
      }
    }
  }

  private static boolean hasModes(Path path) {
    return path.getFileSystem().supportedFileAttributeViews().contains("posix");
  }

  private boolean isJournal(Sql sql) throws SQLException, IOException {
    if (!inspected || !SqliteFormat.isCurrent(sql)) {
      inspected = false;
      inspected = inspect(sql);
    }
    return inspected;
  }

  private boolean inspect(Sql sql) throws SQLException, IOException {
    try {
      boolean isJournal = SqliteFormat.inspect(sql, this);
      if (isJournal && SqliteFormat.endsInsideAPage(requireNonNull(open).file())) {
        unsound = JournalFailures.of(Kind.DAMAGED, this, LOST_PAGES);
      }
      return isJournal;
    } catch (SQLException e) {
      if (!noteIfDamage(e)) {
        throw e;
      }
      // Without this, SQLite reads nothing of a file that is shorter than its header says.
      sql.update("PRAGMA writable_schema = ON");
      if (!SqliteFormat.inspect(sql, this)) {
        throw e;
      }
      return true;
    }
  }

  private void requireUndamaged() {
    JournalException known = unsound;
    if (known != null) {
      throw known;
    }
  }

  @Override
  public boolean noteIfDamage(SQLException failure) {
    if (lostPages(failure)) {
      unsound = explain(failure);
      return true;
    }
    // A table whose first page is cut off is "no such table".
    return unsound != null && Sqlite.is(failure, SQLiteErrorCode.SQLITE_ERROR);
  }

  /** SQLite reads the pages of a long value past its cache, and then a cut is a short read. */
  private static boolean lostPages(Throwable failure) {
    return Sqlite.is(failure, SQLiteErrorCode.SQLITE_CORRUPT)
        || (failure instanceof SQLiteException e
            && e.getResultCode() == SQLiteErrorCode.SQLITE_IOERR_SHORT_READ);
  }

  @Override
  public Optional<JournalException> damage() {
    return Optional.ofNullable(unsound);
  }

  /** When processes race to do this, SQLite fails the losers at once, whatever the busy timeout. */
  private void turnLogOn(Sql sql) throws SQLException {
    SqliteBusyHandler wait = new SqliteBusyHandler(busyTimeout);
    for (int tries = 0; ; tries++) {
      try {
        if (sql.list("PRAGMA journal_mode = WAL", row -> row.getString(1)).contains("wal")) {
          return;
        }
        throw JournalFailures.of(
            Kind.UNAVAILABLE, this, "its file system cannot hold a write-ahead log");
      } catch (SQLException e) {
        if (!Sqlite.is(e, SQLiteErrorCode.SQLITE_BUSY) || !wait.tryAgain(tries)) {
          throw e;
        }
      }
    }
  }

  private Open connect(Sqlite.Mode mode) throws SQLException, IOException {
    if (open == null) {
      Path folder = file.getParent();
      if (Files.exists(file)) {
        SqliteFormat.checkBeforeConnecting(file.toRealPath(), this, busyTimeout);
      } else if (mode == Sqlite.Mode.CREATE && folder != null && !Files.isDirectory(folder)) {
        createPrivately(folder);
      }
      Sql sql = Sqlite.connect(file, mode, busyTimeout);
      try {
        Path real = file.toRealPath();
        open = new Open(sql, real, new SqliteHolders(real));
        connections++;
      } catch (IOException e) {
        try (sql) {
          throw e;
        }
      }
    }
    return open;
  }

  @Override
  public void commit() throws SQLException {
    if (writing) {
      requireUndamaged();
    }
    try {
      // SQLite fails the commit of a transaction that met a bad page, even one that only read.
      requireNonNull(open).sql().update(unsound == null ? "COMMIT" : "ROLLBACK");
    } catch (SQLException e) {
      // After a short read it has already ended the transaction, and there is none to roll back.
      if (unsound == null || !Sqlite.is(e, SQLiteErrorCode.SQLITE_ERROR)) {
        throw e;
      }
    }
    if (writing) {
      fullDisk.end();
    } else {
      fullDisk.stopClock();
    }
  }

  @Override
  public JournalException abort(Throwable failure) {
    JournalException problem = explain(failure);
    lackedSpace = lacksSpace(failure);
    if (open != null) {
      try {
        open.sql().update("ROLLBACK");
      } catch (SQLException ignored) {
        // None had begun, or SQLite has undone it already, as it may on a full disk.
      }
      if (problem.kind() != Kind.UNAVAILABLE) {
        unsound = problem;
        if (!readyToWrite && !inspected) {
          // The file was refused outright. Let go of it, so that it can be moved or replaced.
          close();
        }
      }
    }
    return problem;
  }

  /** Not a failed sync, after which it is not known what the file holds. */
  private static boolean lacksSpace(Throwable failure) {
    return Sqlite.is(failure, SQLiteErrorCode.SQLITE_FULL)
        || (failure instanceof SQLiteException e
            && (e.getResultCode() == SQLiteErrorCode.SQLITE_IOERR_WRITE
                || e.getResultCode() == SQLiteErrorCode.SQLITE_IOERR_SHMSIZE));
  }

  /**
   * Space is waited for as long as a lock is; after that, not again until a write has succeeded.
   */
  @Override
  public Recovery recover() {
    if (!lackedSpace) {
      fullDisk.abandon();
    }
    return lackedSpace && fullDisk.awaitNextTry("the disk of " + file + " is full")
        ? Recovery.AGAIN
        : Recovery.ONE_BY_ONE;
  }

  @Override
  public void stopWaiting() {
    fullDisk.stop();
  }

  @Override
  public Duration downtime() {
    return fullDisk.total();
  }

  private JournalException explain(Throwable failure) {
    if (failure instanceof JournalException explained) {
      return explained;
    }
    if (Sqlite.is(failure, SQLiteErrorCode.SQLITE_NOTADB)) {
      return JournalFailures.of(Kind.FOREIGN, this, "it is not a SQLite database", failure);
    }
    if (lostPages(failure)) {
      return JournalFailures.of(Kind.DAMAGED, this, LOST_PAGES, failure);
    }
    if (Sqlite.is(failure, SQLiteErrorCode.SQLITE_CONSTRAINT)) {
      return JournalFailures.of(Kind.DAMAGED, this, "its tables contradict each other", failure);
    }
    String detail;
    if (Sqlite.is(failure, SQLiteErrorCode.SQLITE_FULL)) {
      detail = "the disk is full";
    } else if (Sqlite.is(failure, SQLiteErrorCode.SQLITE_BUSY)) {
      detail = "another process kept it locked for over " + busyTimeout.toMillis() + " ms";
    } else {
      detail = failure instanceof SQLiteException ? "" + failure.getMessage() : failure.toString();
    }
    return JournalFailures.of(Kind.UNAVAILABLE, this, detail, failure);
  }

  @Override
  public Set<String> poll(Set<String> streams) throws SQLException, IOException {
    long previous = polledStamp;
    polledStamp = changeStamp();
    return polledStamp == previous ? Set.of() : streams;
  }

  /** A cheap number that differs from the last one if another handle may have written since. */
  private long changeStamp() throws SQLException, IOException {
    if (open == null && Files.notExists(file)) {
      return 0;
    }
    long version = connect(Sqlite.Mode.WRITE).sql().number("PRAGMA data_version");
    // That number has 32 bits, and starts afresh with each connection.
    return (connections << Integer.SIZE) + version;
  }

  @Override
  public String holder() throws SQLException, IOException {
    return requireNonNull(open).holders().self();
  }

  @Override
  public boolean isAlive(String holder) throws SQLException {
    return requireNonNull(open).holders().isAlive(holder);
  }

  @Override
  public void deleted() {
    deleted = true;
  }

  /** It locks the file for as long as a copy takes, so it is not done under a live driver. */
  private void shrink(Open journal) {
    deleted = false;
    try {
      for (String holder :
          journal
              .sql()
              .list(
                  "SELECT DISTINCT holder FROM leases WHERE holder IS NOT NULL",
                  row -> row.getString(1))) {
        if (journal.holders().isAlive(holder)) {
          return;
        }
      }
      journal.sql().update("VACUUM");
    } catch (SQLException e) {
      LOG.debug("The space of deleted events in {} stays, for later ones", file, e);
    }
  }

  @Override
  public void close() {
    Open was = open;
    if (was == null) {
      return;
    }
    if (deleted && unsound == null) {
      shrink(was);
    }
    // Closed last to first: the leases end before the slow part, which is copying the log.
    try (Sql guard = unsound == null ? null : guardAgainstCheckpoint(was.file());
        Sql sql = was.sql();
        SqliteHolders holders = was.holders()) {
      open = null;
      unsound = null;
      inspected = false;
      readyToWrite = false;
    } catch (SQLException | IOException e) {
      LOG.warn("Could not close the journal {} cleanly", file, e);
    }
  }

  /** The last connection to close copies the log into the file, unless it is a read-only one. */
  private @Nullable Sql guardAgainstCheckpoint(Path real) {
    Sql guard = null;
    try {
      if (Sqlite.size(Sqlite.beside(real, "-wal")) > 0) {
        guard = Sqlite.connect(real, Sqlite.Mode.READ, busyTimeout);
        guard.number("PRAGMA user_version");
      }
    } catch (SQLException | IOException e) {
      LOG.debug("Could not keep the log of {} from being copied into it", file, e);
    }
    return guard;
  }

  @Override
  public String toString() {
    return file.toString();
  }

  private record Open(Sql sql, Path file, SqliteHolders holders) {}
}
