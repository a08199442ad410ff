package dev.muster.orchestration.run.domain;

import dev.muster.core.turn.domain.Usage;
import dev.muster.orchestration.gate.domain.Evidence;
import dev.muster.orchestration.workspace.domain.Site;
import dev.muster.review.finding.domain.ReviewReport;
import java.util.List;
import java.util.Map;
import java.util.Optional;

record RunResultValue(
    String run,
    RunOutcome outcome,
    String reason,
    boolean canBeResumed,
    Optional<String> question,
    Optional<String> answer,
    Evidence evidence,
    int iterations,
    Optional<String> branch,
    Optional<String> base,
    Optional<String> workspace,
    boolean changed,
    Map<String, Site> worktrees,
    List<String> unmerged,
    Optional<ReviewReport> teamReview,
    List<MemberTurn> turns,
    List<MemberTurn> takenBack,
    List<RunEvent.UsageWaitStarted> usageWaits,
    List<String> notices,
    Optional<Usage> usage)
    implements RunResult {}
