package dev.muster.convergence.radar.internal.domain;

import static java.util.Objects.requireNonNull;

import dev.muster.convergence.collision.domain.FailedCheck;
import dev.muster.convergence.collision.domain.Overlap;
import dev.muster.convergence.collision.domain.PairVerdict;
import dev.muster.convergence.collision.domain.TrialVerdict;
import dev.muster.core.machine.internal.Immutable;
import dev.muster.core.text.internal.Excerpts;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Decides which merges to check, and whom their results blame.
 *
 * <p>It merges as many worktrees as git can, and one that passes clears all its pairs. If it fails,
 * bisection finds the last worktree that the failure needs, and then the one before, until those
 * found fail by themselves. So one bad pair costs about twice the logarithm of the worktrees.
 *
 * <p>A set is blamed only if each member passes alone, and it then fails again. A check that
 * contradicts itself makes every result of the search unknown.
 */
public final class TrialSearch {
  private static final int MOST_CHECKS = 100;
  private static final int FAILURES_TO_BLAME = 3;
  private static final int LONGEST_EXCERPT = 4_000;

  /** The reason to give for a merge that has both passed and failed. */
  public static final String FLAKY = "the check is flaky: it passed and failed on the same files";

  public static final String CONFLICT =
      "no trial merge can be made, since git finds a conflict with the base or another worktree";

  /** Checks merges. */
  @FunctionalInterface
  public interface Checker {
    /**
     * Merges these worktrees and checks the result.
     *
     * @param run from 0; a higher one must not be answered with the result of a lower
     */
    TrialVerdict check(List<String> sessions, int run);

    /** Whether git can merge them all and the base, which does not follow from their pairs. */
    default boolean merges(List<String> sessions) {
      return true;
    }
  }

  private final List<String> sessions;
  private final Predicate<SessionPair> mergeable;
  private final Checker checker;
  private final Map<SessionPair, PairVerdict> verdicts = new TreeMap<>();
  private final Map<List<String>, List<TrialVerdict>> results = new HashMap<>();
  private final Set<String> failingAlone = new HashSet<>();

  /** Ends the search with what is open unknown. */
  private static final class Undecided extends RuntimeException {
    Undecided(String reason) {
      super(reason, null, false, false);
    }
  }

  private TrialSearch(List<String> sessions, Predicate<SessionPair> mergeable, Checker checker) {
    this.sessions = sessions;
    this.mergeable = mergeable;
    this.checker = checker;
  }

  /**
   * A verdict for each wanted pair, and for any other that was found on the way.
   *
   * @param sessions in order
   * @param mergeable whether two may be in one merge; true of every wanted pair
   */
  public static Map<SessionPair, PairVerdict> verdicts(
      List<String> sessions,
      List<SessionPair> wanted,
      Predicate<SessionPair> mergeable,
      Checker checker) {
    TrialSearch search = new TrialSearch(sessions, mergeable, checker);
    try {
      for (SessionPair pair : wanted) {
        while (!search.verdicts.containsKey(pair)) {
          search.tryAround(pair);
        }
      }
    } catch (Undecided e) {
      String reason = requireNonNull(e.getMessage());
      if (reason.equals(FLAKY)) {
        search.verdicts.clear();
      }
      wanted.forEach(pair -> search.verdicts.putIfAbsent(pair, PairVerdict.unknown(reason)));
    }
    return search.verdicts;
  }

  private void tryAround(SessionPair pair) {
    if (!checker.merges(List.of(pair.a(), pair.b()))) {
      verdicts.put(pair, PairVerdict.unknown(CONFLICT));
      return;
    }
    List<String> group = groupAround(pair, any -> true);
    if (group.size() > 2 && !checker.merges(group)) {
      group = groupAround(pair, checker::merges);
    }
    if (fails(group)) {
      explain(group);
    }
  }

  /** The pair, and all that can be merged with it. */
  private List<String> groupAround(SessionPair pair, Predicate<List<String>> merges) {
    List<String> group = List.of(pair.a(), pair.b());
    for (String next : sessions) {
      List<String> larger = sorted(Immutable.plus(group, next));
      if (!group.contains(next)
          && !failingAlone.contains(next)
          && group.stream().map(member -> SessionPair.of(member, next)).allMatch(this::mayMerge)
          && merges.test(larger)) {
        group = larger;
      }
    }
    return group;
  }

  private boolean mayMerge(SessionPair pair) {
    PairVerdict verdict = verdicts.get(pair);
    return mergeable.test(pair) && (verdict == null || verdict.files().isEmpty());
  }

  private void explain(List<String> group) {
    List<String> needed = new ArrayList<>();
    List<String> rest = group;
    do {
      if (needed.size() == 2) {
        // Rarely do three fail only together, and a flaky failure would have us go through all.
        failAgain(group);
      }
      int passing = 0;
      int failing = rest.size();
      while (failing - passing > 1) {
        int middle = (passing + failing + 1) / 2;
        if (fails(Stream.concat(needed.stream(), rest.stream().limit(middle)).toList())) {
          failing = middle;
        } else {
          passing = middle;
        }
      }
      String last = rest.get(failing - 1);
      if (fails(List.of(last))) {
        leaveOut(last, group);
        return;
      }
      needed.add(last);
      rest = rest.subList(0, failing - 1);
    } while (!fails(needed));
    blame(sorted(needed));
  }

  private void leaveOut(String failing, List<String> group) {
    boolean first = failingAlone.isEmpty();
    if (first) {
      failAgain(List.of(failing));
    }
    // Where two fail alone, many may, and trying each costs less than bisecting for each.
    for (String session : first ? List.of(failing) : group) {
      if (fails(List.of(session))) {
        failingAlone.add(session);
        String output = requireNonNull(results.get(List.of(session))).get(0).text().strip();
        PairVerdict unknown =
            PairVerdict.unknown(
                session
                    + " fails the check by itself: "
                    + Excerpts.line(Excerpts.tail(output, 200), 300));
        sessions.stream()
            .filter(other -> !other.equals(session))
            .forEach(other -> verdicts.putIfAbsent(SessionPair.of(session, other), unknown));
      }
    }
  }

  private void blame(List<String> set) {
    TrialVerdict failure;
    do {
      failure = failAgain(set);
    } while (failuresWith(set) < FAILURES_TO_BLAME);
    Overlap overlap =
        Overlap.ofCheck(new FailedCheck(set, Excerpts.ends(failure.text(), LONGEST_EXCERPT)));
    SessionPair.among(set).forEach(pair -> verdicts.put(pair, PairVerdict.of(List.of(overlap))));
  }

  private long failuresWith(List<String> set) {
    return results.entrySet().stream()
        .filter(merge -> merge.getKey().containsAll(set))
        .flatMap(merge -> merge.getValue().stream())
        .filter(TrialSearch::isFailure)
        .count();
  }

  private boolean fails(List<String> merge) {
    List<TrialVerdict> known = results.get(sorted(merge));
    return isFailure(known == null ? run(sorted(merge)) : known.get(0));
  }

  private TrialVerdict failAgain(List<String> merge) {
    TrialVerdict result = run(merge);
    if (!isFailure(result)) {
      throw new Undecided(FLAKY);
    }
    return result;
  }

  private TrialVerdict run(List<String> merge) {
    if (results.values().stream().mapToInt(List::size).sum() >= MOST_CHECKS) {
      throw new Undecided(MOST_CHECKS + " trial merges did not settle who is at fault");
    }
    List<TrialVerdict> earlier = results.computeIfAbsent(merge, key -> new ArrayList<>());
    TrialVerdict result = checker.check(merge, earlier.size());
    if (result.outcome() == TrialVerdict.Outcome.UNKNOWN) {
      throw new Undecided(result.text());
    }
    earlier.add(result);
    if (!isFailure(result)) {
      SessionPair.among(merge)
          .forEach(pair -> verdicts.putIfAbsent(pair, PairVerdict.of(List.of())));
    }
    return result;
  }

  private static boolean isFailure(TrialVerdict result) {
    return result.outcome() == TrialVerdict.Outcome.FAILED;
  }

  private static List<String> sorted(List<String> sessions) {
    return sessions.stream().sorted().toList();
  }
}
