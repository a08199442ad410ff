package dev.muster.orchestration.reply.internal.domain;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Reads {@code @worker:NAME} blocks.
 *
 * <p>Fences come in two kinds. One that opens outside a block wraps the plan, and its end also ends
 * the task. One that opens inside a block is the task's own example, and nothing in it counts as a
 * header or an end. Models nest the two with the same three backticks, so a bare fence inside a
 * wrapped task is told apart by what follows it.
 */
final class AssignmentBlocks {
  /** How far ahead a fence's partner is looked for, which keeps reading linear. */
  private static final int LOOK_AHEAD = 2000;

  private final List<String> lines;
  private final PlanReader plan;
  private final StringBuilder prose = new StringBuilder();
  private Optional<CodeFence> wrapper = Optional.empty();
  private int lookAheadLeft = 100 * LOOK_AHEAD;
  private int next;

  AssignmentBlocks(List<String> lines, PlanReader plan) {
    this.lines = lines;
    this.plan = plan;
  }

  /** Adds every block to the plan, and gives back the text outside them. */
  String read() {
    while (next < lines.size()) {
      String line = lines.get(next++);
      Optional<AssignmentHeader> header = AssignmentHeader.of(line, plan::isWorker);
      if (header.isPresent()) {
        plan.assign(
            header.get().name(), header.get().closed() ? header.get().task() : task(header.get()));
      } else {
        wrapper =
            wrapper.isPresent()
                ? wrapper.filter(fence -> !fence.isClosedBy(line))
                : CodeFence.of(line);
        prose.append(line).append('\n');
      }
    }
    return prose.toString();
  }

  private String task(AssignmentHeader header) {
    List<String> task = new ArrayList<>(List.of(header.task()));
    while (next < lines.size()
        && !AssignmentHeader.isStart(lines.get(next))
        && !AssignmentHeader.isEnd(lines.get(next))) {
      String line = lines.get(next);
      if (wrapper.filter(fence -> fence.isClosedBy(line)).isPresent() && !opensExample()) {
        break;
      }
      int last = CodeFence.of(line).map(this::endOfExample).orElse(next);
      if (last < 0) {
        break;
      }
      lines
          .subList(next, last + 1)
          .forEach(kept -> task.add(header.quoted() ? kept.replaceFirst("^\\h*+> ?", "") : kept));
      next = last + 1;
    }
    return String.join("\n", task);
  }

  /** The line that closes the fence here; this line if none does; -1 if it wraps the next block. */
  private int endOfExample(CodeFence fence) {
    if (next + 1 < lines.size()
        && AssignmentHeader.of(lines.get(next + 1), plan::isWorker)
            .filter(header -> plan.isWorker(header.name()))
            .isPresent()
        && !endsLater()) {
      return -1;
    }
    for (int i = next + 1; canLookAt(i); i++) {
      if (fence.isClosedBy(lines.get(i))) {
        return i;
      }
    }
    return next;
  }

  /** Whether an end line that no header accounts for is still to come, and so is this block's. */
  private boolean endsLater() {
    boolean inBlock = false;
    for (int i = next + 1; canLookAt(i); i++) {
      if (AssignmentHeader.isEnd(lines.get(i)) && !inBlock) {
        return true;
      }
      inBlock =
          AssignmentHeader.isStart(lines.get(i))
              || (inBlock && !AssignmentHeader.isEnd(lines.get(i)));
    }
    return false;
  }

  /** Whether the bare fence here opens an example, going by the fences left in this block. */
  private boolean opensExample() {
    if (next + 1 < lines.size() && AssignmentHeader.isStart(lines.get(next + 1))) {
      return endsLater();
    }
    List<Integer> fences = new ArrayList<>();
    int i = next + 1;
    for (;
        canLookAt(i)
            && !AssignmentHeader.isStart(lines.get(i))
            && !AssignmentHeader.isEnd(lines.get(i));
        i++) {
      if (CodeFence.of(lines.get(i)).isPresent()) {
        fences.add(i);
      }
    }
    if (fences.isEmpty() || !CodeFence.of(lines.get(fences.get(0))).orElseThrow().bare()) {
      return false;
    }
    if (i >= lines.size()) {
      return fences.size() % 2 == 0;
    }
    boolean nextBlockIsWrapped =
        AssignmentHeader.isStart(lines.get(i)) && fences.get(fences.size() - 1) == i - 1;
    return fences.size() > 1 || !nextBlockIsWrapped;
  }

  private boolean canLookAt(int index) {
    if (index >= lines.size() || index - next >= LOOK_AHEAD || lookAheadLeft <= 0) {
      return false;
    }
    // A long line counts for more, or one could be read again for each fence before it.
    lookAheadLeft -= 1 + lines.get(index).length() / 100;
    return true;
  }
}
