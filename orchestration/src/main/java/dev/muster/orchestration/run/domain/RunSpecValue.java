package dev.muster.orchestration.run.domain;

import dev.muster.core.machine.internal.Added;
import dev.muster.core.machine.internal.Preconditions;
import dev.muster.core.permission.domain.PermissionPolicy;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.core.text.internal.Glob;
import dev.muster.core.turn.domain.Budget;
import dev.muster.orchestration.team.domain.Team;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;

record RunSpecValue(
    Team team,
    String goal,
    int maxIterations,
    boolean inPlace,
    Team.Worktrees worktrees,
    boolean radar,
    PermissionPolicy permissions,
    List<String> copy,
    List<Check> setup,
    List<Check> gates,
    Budget budget,
    Budget turnBudget,
    @Added Optional<String> base,
    @Added Optional<Duration> usageWait,
    @Added Optional<Boolean> asPanel,
    @Added Optional<Map<String, String>> replacedPrompts,
    @Added Optional<Proof> proof,
    @Added Optional<String> start,
    @Added Optional<Boolean> uncommitted)
    implements RunSpec {
  record Proof(List<String> checkPaths, boolean allowTestChanges) {
    Proof {
      checkPaths = List.copyOf(checkPaths);
      for (String glob : checkPaths) {
        if (Glob.parse(Preconditions.notBlank("a check's path", glob.replaceFirst("^!", "")))
            .isEmpty()) {
          throw new IllegalArgumentException(
              "the check's path '"
                  + Excerpts.line(glob, 100)
                  + "' is no glob; close its bracket, or write \\[");
        }
      }
    }
  }

  private static final Pattern LEAVES_PROJECT =
      Pattern.compile("^[/\\\\]|^[A-Za-z]:|(^|[/\\\\])\\.\\.([/\\\\]|$)");

  RunSpecValue {
    if (goal.codePoints().allMatch(RunSpecValue::isInvisible)) {
      throw new IllegalArgumentException("the goal is empty; say what the team should do");
    }
    if (goal.length() > GOAL_LIMIT) {
      throw new IllegalArgumentException(
          "the goal has "
              + goal.length()
              + " characters, and the limit is "
              + GOAL_LIMIT
              + "; put the details in a file that it names");
    }
    Preconditions.atLeast(1, "the iteration limit", maxIterations);
    if (maxIterations == NO_LIMIT && budget.time().isEmpty() && budget.tokens().isEmpty()) {
      throw new IllegalArgumentException(
          "a run with no limit on iterations needs a time or token budget");
    }
    if (inPlace && worktrees != Team.Worktrees.SHARED) {
      throw new IllegalArgumentException(
          "a run in place has no worktrees, so it cannot be "
              + worktrees.label()
              + "; choose the shared strategy, or do not work in place");
    }
    usageWait
        .filter(bound -> !bound.isZero())
        .ifPresent(bound -> Preconditions.timeLimit("the longest wait for a usage limit", bound));
    start.ifPresent(ref -> Preconditions.notBlank("the start", ref));
    if (inPlace && (start.isPresent() || uncommitted.isPresent())) {
      throw new IllegalArgumentException(
          "a run in place starts from your checkout as it is, uncommitted changes included; give it no other start, or do not work in place");
    }
    base.ifPresent(ref -> Preconditions.notBlank("the base", ref));
    if (base.isPresent() && !team.onlyReviews()) {
      throw new IllegalArgumentException(
          "a base says what a team of reviewers is to review, and '"
              + team.name()
              + "' has other workers; leave it out");
    }
    for (String glob : copy) {
      if (LEAVES_PROJECT.matcher(Preconditions.notBlank("a glob to copy", glob)).find()) {
        throw new IllegalArgumentException(
            "cannot copy '"
                + Excerpts.line(glob, 100)
                + "'; give a path inside the project, from its root");
      }
    }
    copy = List.copyOf(copy);
    setup = List.copyOf(setup);
    gates = List.copyOf(gates);
    replacedPrompts =
        replacedPrompts.map(given -> Collections.unmodifiableMap(new TreeMap<>(given)));
  }

  @Override
  public Duration maxUsageWait() {
    return usageWait.orElse(Duration.ofHours(24));
  }

  @Override
  public boolean reviewsAsPanel() {
    return asPanel.orElse(false);
  }

  @Override
  public Map<String, String> prompts() {
    return replacedPrompts.orElse(Map.of());
  }

  @Override
  public boolean requiresProof() {
    return proof.isPresent();
  }

  @Override
  public List<String> checkPaths() {
    return proof.map(Proof::checkPaths).orElse(List.of());
  }

  @Override
  public boolean allowsTestChanges() {
    return proof.filter(Proof::allowTestChanges).isPresent();
  }

  private static boolean isInvisible(int c) {
    return Character.isWhitespace(c)
        || Character.isSpaceChar(c)
        || Character.getType(c) == Character.FORMAT;
  }

  @Override
  public boolean includesUncommitted() {
    return uncommitted.orElse(false);
  }

  @Override
  public RunSpec withBase(String ref) {
    return with(Optional.of(ref), start);
  }

  @Override
  public RunSpec withStart(String commit) {
    return with(base, Optional.of(commit));
  }

  private RunSpec with(Optional<String> newBase, Optional<String> newStart) {
    return new RunSpecValue(
        team,
        goal,
        maxIterations,
        inPlace,
        worktrees,
        radar,
        permissions,
        copy,
        setup,
        gates,
        budget,
        turnBudget,
        newBase,
        usageWait,
        asPanel,
        replacedPrompts,
        proof,
        newStart,
        uncommitted);
  }
}
