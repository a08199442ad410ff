package dev.muster.convergence.collision.domain;

import java.time.Instant;
import java.util.List;

/**
 * Two watched worktrees whose changes meet. The radar calls each a session, whether or not an agent
 * works there.
 *
 * @param sessionA the name that sorts first
 * @param files every one, hot or soft, in order of path
 * @param signature changes just when a file's path, severity, kind or spots do
 * @param updatedAt when the signature last changed
 */
public record Collision(
    String sessionA,
    String sessionB,
    List<Overlap> files,
    String signature,
    Instant firstSeenAt,
    Instant updatedAt) {
  public Collision {
    files = List.copyOf(files);
  }

  /** Hot if any file is, and otherwise soft. */
  public CollisionSeverity severity() {
    return files.stream().anyMatch(Overlap::isHot) ? CollisionSeverity.HOT : CollisionSeverity.SOFT;
  }

  public boolean involves(String session) {
    return sessionA.equals(session) || sessionB.equals(session);
  }

  /** The other of the two sessions. */
  public String peerOf(String session) {
    if (!involves(session)) {
      throw new IllegalArgumentException(session + " is neither " + sessionA + " nor " + sessionB);
    }
    return sessionA.equals(session) ? sessionB : sessionA;
  }

  /** The session that removed a name. Its peer is the one that uses it. */
  public String removerOf(RemovedName name) {
    return name.removedByA() ? sessionA : sessionB;
  }
}
