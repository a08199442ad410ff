package dev.muster.core.session;

import dev.muster.core.session.domain.Watchdog;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.Usage;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A session's condition, for a bug report. Immutable. It may gain methods, so only Muster
 * implements it.
 */
public interface SessionReport {
  /** How many of the latest events a report holds. */
  int LAST_EVENTS = 30;

  /** The session's id. */
  String session();

  String name();

  /**
   * {@code closed}, {@code idle} or {@code running}, going by the journal; or, for a session that
   * this host drives, its phase in lower case. A turn that a killed host left is still {@code
   * running}.
   */
  String state();

  /** The watchdog's tier, while a turn runs. */
  Optional<Watchdog.Tier> tier();

  /** Without text, each has only its kind. */
  List<ToolCall> openTools();

  /** The model that was asked for when the session was created. */
  Optional<String> model();

  String folder();

  Instant createdAt();

  long messageCount();

  Optional<Usage> usage();

  /** Of Muster, its journal's format, Java and the operating system, by name. */
  Map<String, String> versions();

  /** Oldest first. */
  List<Moment> lastEvents();

  /**
   * An event, as a report shows it.
   *
   * @param detail without text, only words and numbers of Muster's own
   */
  record Moment(long position, Instant at, String type, String detail) {}
}
