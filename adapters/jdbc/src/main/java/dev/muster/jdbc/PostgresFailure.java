package dev.muster.jdbc;

import dev.muster.core.journal.spi.JournalException;
import dev.muster.core.journal.spi.JournalException.Kind;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.sql.BatchUpdateException;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What a driver's exception means.
 *
 * <p>Drivers and pools quote URLs, and we cannot know which part of one is the password. So their
 * exceptions are never kept as causes, and their words are used only if no URL can be in them.
 */
final class PostgresFailure {
  /** A state of our own, in a class that the standard leaves free. */
  static final String HOLDER_AWAY = "MU001";

  private static final Pattern MAY_HOLD_A_URL = Pattern.compile("[@=%]|//|jdbc:");
  private static final int MOST_CAUSES = 16;
  private static final String LOCK_TIMEOUT = "55P03";
  private static final String READ_ONLY = "25006";
  private static final String NO_PASSWORD = "08004";
  private static final Set<String> CONTENTION = Set.of(LOCK_TIMEOUT, HOLDER_AWAY, "40001", "40P01");

  /** Shutting down, starting, full, demoted to a standby, or tired of waiting for us. */
  private static final Set<String> AWAY =
      Set.of("57P01", "57P02", "57P03", "57P05", "53300", READ_ONLY, "25P03");

  private final List<Throwable> chain;
  private final Throwable rootCause;
  private final String state;

  PostgresFailure(Throwable failure) {
    chain =
        Stream.iterate(failure, Objects::nonNull, Throwable::getCause).limit(MOST_CAUSES).toList();
    // The innermost, past a pool's timeout, and past a batch's message, which quotes the events.
    rootCause =
        chain.stream()
            .filter(cause -> !stateOf(cause).isEmpty() && !(cause instanceof BatchUpdateException))
            .reduce((outer, inner) -> inner)
            .orElse(failure);
    state = stateOf(rootCause);
  }

  private static String stateOf(Throwable failure) {
    return failure instanceof SQLException e ? Objects.requireNonNullElse(e.getSQLState(), "") : "";
  }

  /** Whether trying again later may succeed. */
  boolean mayPass() {
    return needsNewConnection() || CONTENTION.contains(state);
  }

  boolean isReadOnly() {
    return state.equals(READ_ONLY);
  }

  boolean needsNewConnection() {
    return (state.startsWith("08") && !state.equals(NO_PASSWORD))
        || AWAY.contains(state)
        || (state.isEmpty() && has(SQLTransientConnectionException.class));
  }

  JournalException explain(Object store) {
    if (chain.get(0) instanceof JournalException explained) {
      return explained;
    }
    return switch (state) {
      case "42P01", "42703" -> problem(Kind.DAMAGED, store, "a table or a column is missing");
      case "23505" -> problem(Kind.DAMAGED, store, "its tables contradict each other");
      case "XX001", "XX002" -> problem(Kind.DAMAGED, store, "the server's files are corrupt");
      default -> problem(Kind.UNAVAILABLE, store, cause());
    };
  }

  private String cause() {
    return switch (state) {
      case "28P01" -> "the password or the user name is wrong";
      case "28000" -> "the server does not let this user in";
      case NO_PASSWORD -> "the server wants a password or another way to log in";
      case "3D000" -> "the database does not exist";
      case "42501", "3F000" -> "the user lacks a privilege";
      case "53100" -> "the server's disk is full";
      case "53300" -> "the server has too many connections";
      case READ_ONLY -> "the server is read-only";
      case "57P01", "57P02", "57P03" -> "the server is shutting down or starting";
      case LOCK_TIMEOUT -> "another process keeps it locked";
      case HOLDER_AWAY -> "the server has just restarted, and a lease's holder may yet come back";
      default -> otherCause();
    };
  }

  private String otherCause() {
    if (has(UnknownHostException.class)) {
      return "the server's host name is unknown";
    }
    if (has(SocketTimeoutException.class)) {
      return "the server does not answer";
    }
    if (needsNewConnection()) {
      return state.isEmpty()
          ? "the pool has no connection to give"
          : "the server is down or out of reach";
    }
    return state.isEmpty() ? rootCause.getClass().getName() : "SQL state " + state;
  }

  private boolean has(Class<? extends Throwable> type) {
    return chain.stream().anyMatch(type::isInstance);
  }

  private JournalException problem(Kind kind, Object store, String cause) {
    String said = Objects.requireNonNullElse(rootCause.getMessage(), "");
    String sentence = said.split("\\R|\\.( |$)", 2)[0];
    boolean quotable = !sentence.isBlank() && !MAY_HOLD_A_URL.matcher(said).find();
    return JournalFailures.of(kind, store, quotable ? cause + " (" + sentence + ")" : cause);
  }
}
