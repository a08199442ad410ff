package dev.muster.orchestration.reflect.domain;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.muster.orchestration.reflect.internal.domain.TurnReader;
import java.util.List;

/** The input is an orchestrator's reply. */
public final class PlanFuzz {
  private static final List<String> ROSTER = List.of("dev", "Code", "Code Reviewer", "İrem", "R&D");

  private PlanFuzz() {}

  public static void fuzzerTestOneInput(byte[] input) {
    String reply = new String(input, UTF_8);
    Plan plan = TurnReader.plan(reply, ROSTER);

    List<String> assigned = plan.assignments().stream().map(Plan.Assignment::worker).toList();
    assertEquals(ROSTER.stream().filter(assigned::contains).toList(), assigned);
    assertFalse(plan.assignments().stream().anyMatch(one -> one.task().isBlank()), "an empty task");
    assertFalse(assigned.isEmpty() && plan.problems().isEmpty(), "no task, and no reason");
    assertTrue(plan.problems().size() <= 21, "problems without end");
    for (String problem : plan.problems()) {
      assertTrue(problem.length() < 200 && problem.lines().count() == 1, problem);
    }
    String windows = "\uFEFF" + reply.replaceAll("\r\n|[\r\n]", "\r\n");
    assertEquals(plan, TurnReader.plan(windows, ROSTER), "with a BOM and CRLF");
  }
}
