package dev.muster.opentelemetry;

import java.util.Locale;

/** What a span stands for. */
enum Operation {
  RUN("invoke_workflow", "gen_ai.workflow.name", "gen_ai.workflow.duration"),
  ITERATION,
  SETUP,
  CHECK,
  TURN("invoke_agent", "gen_ai.agent.name", "gen_ai.invoke_agent.duration"),
  TOOL("execute_tool", "gen_ai.tool.name", "gen_ai.execute_tool.duration"),
  REVIEW;

  /** Its {@code gen_ai.operation.name}; empty if the conventions have none for it. */
  final String conventionalName;

  /** The attribute that says which team, agent or tool it is; empty likewise. */
  final String subjectKey;

  final String durationMetric;

  Operation() {
    this("", "", "muster.operation.duration");
  }

  Operation(String conventionalName, String subjectKey, String durationMetric) {
    this.conventionalName = conventionalName;
    this.subjectKey = subjectKey;
    this.durationMetric = durationMetric;
  }

  static String label(Enum<?> value) {
    return value.name().toLowerCase(Locale.ROOT);
  }
}
