package dev.muster.orchestration.gate.domain;

import dev.muster.core.machine.internal.Added;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.core.turn.domain.Usage;
import java.util.Optional;

record CheckResultValue(
    boolean passed,
    String summary,
    String output,
    @Added Optional<Usage> usage,
    @Added Optional<String> notice,
    @Added Optional<Trouble> trouble)
    implements CheckResult {
  static final int OUTPUT_LIMIT = 8000;

  CheckResultValue {
    summary = Excerpts.line(summary, 500);
    notice = notice.map(text -> Excerpts.line(text, 500));
  }
}
