package dev.muster.core.session;

import dev.muster.core.session.domain.SessionState;
import java.time.Instant;
import java.util.Optional;

/** A session in a list. Immutable. It may gain methods, so only Muster implements it. */
public interface SessionSummary {
  String id();

  /** What it is opened by, together with its folder. */
  String name();

  /** {@link SessionState#title}. */
  String title();

  String folder();

  /** When its latest event was stored. */
  Instant updatedAt();

  /** Whether this host has it open. */
  boolean isOpen();

  /** As the journal has it. A turn that a killed host left is still running. */
  SessionState state();

  /**
   * Why it cannot be read, as when a newer Muster wrote it. Then only its id and time are known.
   */
  Optional<String> problem();
}
