package dev.muster.jdbc;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/**
 * Finds out that a connection goes through a pooler such as PgBouncer, which may give each
 * transaction another of the server's processes. The host supplies the driver, so that is reached
 * by reflection.
 */
final class PoolerDetection {
  private PoolerDetection() {}

  /**
   * Says whether there is a pooler, and if so has the driver stop preparing statements on the
   * server, where the next transaction would not find them. It begins a transaction.
   */
  static boolean adaptTo(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet serving = statement.executeQuery("SELECT pg_backend_pid()")) {
      serving.next();
      Class<?> type =
          Class.forName(
              "org.postgresql.PGConnection",
              false,
              connection.unwrap(Connection.class).getClass().getClassLoader());
      Object driver = connection.unwrap(type);
      // At the login, a pooler makes up the process's id.
      if (type.getMethod("getBackendPID").invoke(driver).equals(serving.getInt(1))) {
        return false;
      }
      type.getMethod("setPrepareThreshold", int.class).invoke(driver, 0);
      return true;
    } catch (ReflectiveOperationException anotherDriver) {
      return false;
    }
  }
}
