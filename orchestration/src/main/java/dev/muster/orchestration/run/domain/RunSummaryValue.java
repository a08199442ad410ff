package dev.muster.orchestration.run.domain;

import java.util.Optional;

record RunSummaryValue(
    String run,
    Optional<RunOutcome> outcome,
    boolean isOver,
    Optional<RunEvent.RunStarted> started,
    Optional<String> problem,
    long position)
    implements RunSummary {}
