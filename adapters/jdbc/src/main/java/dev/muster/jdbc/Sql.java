package dev.muster.jdbc;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A connection that prepares each statement once. */
final class Sql implements AutoCloseable {
  private final Connection connection;
  private final Map<String, PreparedStatement> prepared = new HashMap<>();

  Sql(Connection connection) {
    this.connection = connection;
  }

  /** Gives the number of rows that it changed. */
  int update(String statement, Object... arguments) throws SQLException {
    return run(statement, arguments, PreparedStatement::executeUpdate);
  }

  /** Runs a statement for each row of arguments, in one exchange with the database. */
  void updateEach(String statement, List<Object[]> rows) throws SQLException {
    if (rows.size() == 1) {
      update(statement, rows.get(0));
      return;
    }
    run(
        statement,
        new Object[0],
        batch -> {
          for (Object[] row : rows) {
            bind(batch, row);
            batch.addBatch();
          }
          int[] counts = batch.executeBatch();
          batch.clearParameters();
          return counts;
        });
  }

  <T> List<T> list(String query, Reader<ResultSet, T> reader, Object... arguments)
      throws SQLException {
    return run(
        query,
        arguments,
        statement -> {
          try (ResultSet rows = statement.executeQuery()) {
            List<T> values = new ArrayList<>();
            while (rows.next()) {
              values.add(reader.read(rows));
            }
            return Collections.unmodifiableList(values);
          }
        });
  }

  <T> Optional<T> first(String query, Reader<ResultSet, T> reader, Object... arguments)
      throws SQLException {
    return list(query, reader, arguments).stream().findFirst();
  }

  /** The result of a query that always gives one number. */
  long number(String query, Object... arguments) throws SQLException {
    return first(query, row -> row.getLong(1), arguments).orElseThrow();
  }

  private <T> T run(String text, Object[] arguments, Reader<PreparedStatement, T> action)
      throws SQLException {
    PreparedStatement statement = prepared.get(text);
    if (statement == null) {
      statement = connection.prepareStatement(text);
      prepared.put(text, statement);
    }
    try {
      bind(statement, arguments);
      T result = action.read(statement);
      if (arguments.length > 0) {
        // Or the statement would keep the last event alive, however large.
        statement.clearParameters();
      }
      return result;
    } catch (SQLException e) {
      // A driver may have discarded a statement that failed.
      try (PreparedStatement failed = prepared.remove(text)) {
        throw e;
      }
    }
  }

  private static void bind(PreparedStatement statement, Object[] arguments) throws SQLException {
    for (int i = 0; i < arguments.length; i++) {
      statement.setObject(i + 1, arguments[i]);
    }
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }

  interface Reader<S, T> {
    T read(S source) throws SQLException;
  }
}
