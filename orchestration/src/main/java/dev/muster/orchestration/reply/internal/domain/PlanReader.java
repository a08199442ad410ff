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

  /** Passes over reasoning, and also reads {@link LooseAssignments}. */
  public static PlanReader read(String reply, List<String> workers) {
    PlanReader plan = new PlanReader(workers);
    List<String> lines = ReplyLines.all(ReasoningTags.without(reply));
    String prose = plan.readBlocks(new LooseAssignments(lines, plan).unglued());
    new LooseAssignments(ReplyLines.all(prose), plan).read();
    return plan;
  }

  /** Blocks and JSON alone. A run that requires no proof may be replayed, and was read so. */
  public static PlanReader readExactly(String reply, List<String> workers) {
    PlanReader plan = new PlanReader(workers);
    plan.readBlocks(ReplyLines.all(reply));
    return plan;
  }

  /** Gives back the text outside the blocks. */
  private String readBlocks(List<String> lines) {
    String prose = new AssignmentBlocks(lines, this).read();
    JsonAssignments.read(prose, this);
    return prose;
  }

  /** All that was given to the worker that has this name in the roster. */
  public Optional<String> task(String worker) {
    return Optional.ofNullable(tasks.get(worker)).map(all -> String.join("\n\n", all));
  }

  /** What could not be given to anybody; never empty if nobody has a task. */
  public List<String> problems() {
    return isUntried() ? List.of(NO_ATTEMPT) : List.copyOf(problems);
  }

  boolean isUntried() {
    return tasks.isEmpty() && problems.isEmpty();
  }

  /** The {@link Names#key} of each worker that has a task so far. */
  Set<String> assigned() {
    return Set.copyOf(tasks.keySet().stream().map(Names::key).toList());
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
