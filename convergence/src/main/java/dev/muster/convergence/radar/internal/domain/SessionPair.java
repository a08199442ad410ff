package dev.muster.convergence.radar.internal.domain;

import dev.muster.convergence.collision.domain.Collision;
import java.util.ArrayList;
import java.util.List;

/** Two sessions, with the name that sorts first in front. */
public record SessionPair(String a, String b) implements Comparable<SessionPair> {
  static SessionPair of(Collision collision) {
    return new SessionPair(collision.sessionA(), collision.sessionB());
  }

  static SessionPair of(String one, String other) {
    return one.compareTo(other) < 0 ? new SessionPair(one, other) : new SessionPair(other, one);
  }

  /** Each two of these names, which are in order. */
  public static List<SessionPair> among(List<String> names) {
    List<SessionPair> pairs = new ArrayList<>();
    for (int i = 0; i < names.size(); i++) {
      for (String later : names.subList(i + 1, names.size())) {
        pairs.add(new SessionPair(names.get(i), later));
      }
    }
    return pairs;
  }

  @Override
  public int compareTo(SessionPair other) {
    return a.equals(other.a) ? b.compareTo(other.b) : a.compareTo(other.a);
  }
}
