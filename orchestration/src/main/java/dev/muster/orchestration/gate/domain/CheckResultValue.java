package dev.muster.orchestration.gate.domain;

import dev.muster.core.text.internal.Excerpts;

record CheckResultValue(boolean passed, String summary, String output) implements CheckResult {
  static final int OUTPUT_LIMIT = 8000;

  CheckResultValue {
    summary = Excerpts.line(summary, 500);
  }
}
