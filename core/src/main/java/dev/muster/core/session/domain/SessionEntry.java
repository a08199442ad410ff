package dev.muster.core.session.domain;

import java.time.Instant;

/**
 * A stored event of a session.
 *
 * @param position counts from 1 with no gap; the cursor from which to read on
 */
public record SessionEntry(long position, Instant at, SessionEvent event) {}
