package dev.muster.convergence.radar.internal.domain;

import dev.muster.convergence.collision.domain.Collision;
import java.util.ArrayList;
import java.util.List;

/** Two sessions, with the name that sorts first in front. */
public record Couple(String a, String b) implements Comparable<Couple> {
  static Couple of(Collision collision) {
    return new Couple(collision.sessionA(), collision.sessionB());
  }

  /** Each two of these names, which are in order. */
  public static List<Couple> among(List<String> names) {
    List<Couple> couples = new ArrayList<>();
    for (int i = 0; i < names.size(); i++) {
      for (String later : names.subList(i + 1, names.size())) {
        couples.add(new Couple(names.get(i), later));
      }
    }
    return couples;
  }

  @Override
  public int compareTo(Couple other) {
    return a.equals(other.a) ? b.compareTo(other.b) : a.compareTo(other.a);
  }
}
