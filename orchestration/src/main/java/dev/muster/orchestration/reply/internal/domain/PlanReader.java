package dev.muster.orchestration.reply.internal.domain;

import dev.muster.core.text.internal.Excerpts;
import dev.muster.core.text.internal.Names;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Reads {@code @worker:NAME} blocks, and JSON arrays of {@code {"worker", "task"}}, and holds each
 * task to the roster. Never throws, and never guesses at a name.
 */
public final class PlanReader {
  /** The only problem of a reply that does not even try to assign work. */
  public static final String NO_ATTEMPT =
      "the reply holds no assignment: no line of it begins a block";

  private static final int MOST_PROBLEMS = 20;

  private final Map<String, String> roster = new LinkedHashMap<>();
  private final Map<String, Set<String>> tasks = new HashMap<>();
  private final Set<String> problems = new LinkedHashSet<>();

  private PlanReader(List<String> workers) {
    workers.forEach(worker -> roster.put(Names.key(worker), worker));
  }

  public static PlanReader read(String reply, List<String> workers) {
    PlanReader plan = new PlanReader(workers);
    JsonAssignments.read(new AssignmentBlocks(ReplyLines.all(reply), plan).read(), plan);
    return plan;
  }

  /** All that was given to the worker that has this name in the roster. */
  public Optional<String> task(String worker) {
    return Optional.ofNullable(tasks.get(worker)).map(all -> String.join("\n\n", all));
  }

  /** What could not be given to anybody; never empty if nobody has a task. */
  public List<String> problems() {
    return tasks.isEmpty() && problems.isEmpty() ? List.of(NO_ATTEMPT) : List.copyOf(problems);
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
}
