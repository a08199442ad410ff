package dev.muster.checkpoint.rewind.domain;

import java.util.Optional;

record RewindResultValue(Outcome outcome, String reason, RewindPlan plan, Optional<String> saved)
    implements RewindResult {}
