package dev.muster.orchestration.run.domain;

import dev.muster.core.turn.domain.TurnResult;

record MemberTurnValue(String member, int iteration, Purpose purpose, TurnResult result)
    implements MemberTurn {}
