package dev.muster.orchestration.reflect.domain;

import dev.muster.core.text.internal.Excerpts;
import dev.muster.core.text.internal.Names;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Gathers tasks as they are read, and holds each to the roster. */
final class PlanDraft {
  static final String NO_ATTEMPT = "the reply holds no assignment: no line of it begins a block";
  private static final int MOST_PROBLEMS = 20;

  private final Map<String, String> roster = new LinkedHashMap<>();
  private final Map<String, Set<String>> tasks = new HashMap<>();
  private final Set<String> problems = new LinkedHashSet<>();

  PlanDraft(List<String> workers) {
    workers.forEach(worker -> roster.put(Names.key(worker), worker));
  }

  boolean isWorker(String name) {
    return roster.containsKey(Names.key(name));
  }

  void assign(String name, String task) {
    String worker = roster.get(Names.key(name));
    if (worker == null) {
      problem(
          name.isBlank()
              ? "a task names no worker"
              : "there is no worker named '" + Excerpts.line(name, 80) + "'");
    } else if (task.isBlank()) {
      problem("a task for " + worker + " is empty");
    } else {
      tasks.computeIfAbsent(worker, known -> new LinkedHashSet<>()).add(task.strip());
    }
  }

  void problem(String problem) {
    problems.add(problems.size() < MOST_PROBLEMS ? problem : "more tasks have faults like these");
  }

  Plan plan() {
    if (tasks.isEmpty() && problems.isEmpty()) {
      problem(NO_ATTEMPT);
    }
    List<Plan.Assignment> assignments =
        roster.values().stream()
            .flatMap(
                worker ->
                    Stream.ofNullable(tasks.get(worker))
                        .map(all -> new Plan.Assignment(worker, String.join("\n\n", all))))
            .toList();
    return new Plan(assignments, List.copyOf(problems));
  }
}
