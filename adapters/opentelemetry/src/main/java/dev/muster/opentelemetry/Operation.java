package dev.muster.opentelemetry;

import java.util.Locale;

/** What a span stands for. */
enum Operation {
  RUN("invoke_workflow", "gen_ai.agent.name", "gen_ai.invoke_agent.duration"),
  ITERATION,
  SETUP,
  CHECK,
  TURN("invoke_agent", "gen_ai.agent.name", "gen_ai.invoke_agent.duration"),
  TOOL("execute_tool", "gen_ai.tool.name", "gen_ai.execute_tool.duration"),
  REVIEW,
  REVIEWER("", "muster.reviewer.name", "muster.operation.duration");

  /** Its {@code gen_ai.operation.name}; empty if the conventions have none for it. */
  final String conventionalName;

  /** The attribute that says which team, agent, tool or reviewer it is; empty for the rest. */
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

  /** Its conventional name, or else ours. */
  String spanName() {
    return conventionalName.isEmpty() ? label(this) : conventionalName;
  }

  static String label(Enum<?> value) {
    return value.name().toLowerCase(Locale.ROOT);
  }
}
