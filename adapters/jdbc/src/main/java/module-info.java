import org.jspecify.annotations.NullMarked;

/** A Journal on SQLite. Start at {@link dev.muster.jdbc.JdbcJournal}. */
@NullMarked
module dev.muster.jdbc {
  requires transitive dev.muster.core;
  requires static org.jspecify;
  requires java.sql;
  requires org.slf4j;
  requires org.xerial.sqlitejdbc;

  exports dev.muster.jdbc;
}
