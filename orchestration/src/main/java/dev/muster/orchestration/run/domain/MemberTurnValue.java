package dev.muster.orchestration.run.domain;

import dev.muster.core.turn.domain.TurnResult;
import dev.muster.orchestration.run.domain.MemberTurn.Purpose;
import java.util.Optional;

record MemberTurnValue(
    String member, Optional<String> session, int iteration, Purpose purpose, TurnResult result)
    implements MemberTurn {}
