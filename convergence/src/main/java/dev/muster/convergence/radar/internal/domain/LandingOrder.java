package dev.muster.convergence.radar.internal.domain;

import dev.muster.convergence.collision.domain.Collision;
import dev.muster.convergence.collision.domain.Overlap;
import dev.muster.convergence.radar.domain.RadarReport;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Orders merges so that the fewest conflict.
 *
 * <p>Of two sessions in a hot collision, the later one gets the conflict. So the most that can land
 * cleanly are a largest independent set in the graph of hot collisions, among the sessions that do
 * not clash with the base. The search takes the session with the fewest conflicts or one that it
 * conflicts with, since every largest set holds one of them. Past its limit of steps it only does
 * the first, which is the usual greedy answer.
 */
final class LandingOrder {
  private static final int MOST_STEPS = 100_000;

  private final List<BitSet> conflicts = new ArrayList<>();
  private BitSet best = new BitSet();
  private int steps;

  private LandingOrder() {}

  static List<String> of(
      List<String> sessions, List<Collision> collisions, List<RadarReport.BaseClash> againstBase) {
    LandingOrder search = new LandingOrder();
    sessions.forEach(session -> search.conflicts.add(new BitSet()));
    long[] hotFiles = new long[sessions.size()];
    for (Collision collision : collisions) {
      int a = sessions.indexOf(collision.sessionA());
      int b = sessions.indexOf(collision.sessionB());
      long hot = collision.files().stream().filter(Overlap::isHot).count();
      if (a >= 0 && b >= 0 && hot > 0) {
        search.conflicts.get(a).set(b);
        search.conflicts.get(b).set(a);
        hotFiles[a] += hot;
        hotFiles[b] += hot;
      }
    }
    BitSet candidates = new BitSet();
    candidates.set(0, sessions.size());
    for (RadarReport.BaseClash clash : againstBase) {
      int session = sessions.indexOf(clash.session());
      candidates.clear(session);
      hotFiles[session] += clash.files().size();
    }
    search.extend(new BitSet(), candidates);
    return IntStream.range(0, sessions.size())
        .boxed()
        .sorted(
            Comparator.<Integer, Boolean>comparing(i -> !search.best.get(i))
                .thenComparingLong(i -> hotFiles[i]))
        .map(sessions::get)
        .toList();
  }

  private void extend(BitSet chosen, BitSet candidates) {
    if (chosen.cardinality() + candidates.cardinality() <= best.cardinality()) {
      return;
    }
    if (candidates.isEmpty()) {
      best = chosen;
      return;
    }
    int leastConflicted =
        candidates.stream()
            .boxed()
            .min(Comparator.comparingInt(i -> among(candidates, i).cardinality()))
            .orElseThrow();
    take(leastConflicted, chosen, candidates);
    BitSet others = among(candidates, leastConflicted);
    // With one conflict, taking the other session in its place cannot do better.
    if (others.cardinality() > 1) {
      for (int other : others.stream().toArray()) {
        if (steps < MOST_STEPS) {
          take(other, chosen, candidates);
        }
      }
    }
  }

  private void take(int session, BitSet chosen, BitSet candidates) {
    steps++;
    BitSet more = (BitSet) chosen.clone();
    more.set(session);
    BitSet rest = (BitSet) candidates.clone();
    rest.andNot(conflicts.get(session));
    rest.clear(session);
    extend(more, rest);
  }

  private BitSet among(BitSet candidates, int session) {
    BitSet found = (BitSet) conflicts.get(session).clone();
    found.and(candidates);
    return found;
  }
}
