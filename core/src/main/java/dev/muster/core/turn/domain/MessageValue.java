package dev.muster.core.turn.domain;

import java.util.Optional;

record MessageValue(String turn, Role role, String text, Optional<TurnOutcome> outcome)
    implements Message {}
