package dev.muster.orchestration.run.domain;

import java.util.List;
import java.util.Optional;

record RunResultValue(
    String run,
    RunOutcome outcome,
    String reason,
    int iterations,
    Optional<String> branch,
    Optional<String> base,
    Optional<String> workspace,
    boolean changed,
    List<MemberTurn> turns,
    List<String> notices)
    implements RunResult {}
