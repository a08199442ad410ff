package dev.muster.harness;

import dev.muster.checkpoint.rewind.domain.Edit;
import dev.muster.checkpoint.rewind.domain.Present;
import dev.muster.checkpoint.rewind.domain.RewindEffect;
import dev.muster.checkpoint.rewind.domain.RewindEvent;
import dev.muster.checkpoint.rewind.domain.RewindInput;
import dev.muster.checkpoint.rewind.domain.RewindMachine;
import dev.muster.checkpoint.rewind.domain.RewindPlan;
import dev.muster.checkpoint.rewind.domain.RewindScope;
import dev.muster.checkpoint.rewind.domain.RewindState;
import dev.muster.checkpoint.snapshot.domain.ObjectId;
import dev.muster.checkpoint.snapshot.domain.PathChange;
import dev.muster.checkpoint.snapshot.domain.PathContent;
import dev.muster.checkpoint.snapshot.domain.Texts;
import dev.muster.checkpoint.snapshot.domain.Uncovered;
import dev.muster.core.machine.domain.Step;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;

/** Gives the rewind machine random inputs, and notes each edge that it takes. */
final class RewindWalk {
  private RewindWalk() {}

  static void walk(Random random, Diagram diagram) {
    RewindPlan.Target target =
        new RewindPlan.Target("c", "/", RewindScope.BOTH, Optional.empty(), false);
    Optional<RewindPlan.Move> move =
        Optional.of(new RewindPlan.Move("s", "t2", "t1")).filter(some -> random.nextBoolean());
    List<PathChange> history =
        Stream.of("a", "b")
            .limit(random.nextInt(3))
            .map(path -> new PathChange(path, PathContent.folder(0755), PathContent.ABSENT))
            .toList();
    EmptyFolder nothing = new EmptyFolder();
    RewindPlan plan =
        RewindMachine.plan(
            target,
            history.stream().map(change -> new Edit(change, Edit.Origin.WORK)).toList(),
            move,
            List.of(),
            nothing,
            nothing);
    RewindState state =
        random.nextInt(3) == 0
            ? RewindState.found("r", target, new RewindEvent.Started(history, move))
            : RewindState.planned("r", plan);
    List<RewindInput> inputs =
        List.of(
            new RewindInput.GoAhead(plan, false),
            new RewindInput.Restart(),
            new RewindInput.Done(),
            new RewindInput.Done(),
            new RewindInput.NotDone("no"),
            new RewindInput.Failed("broke"),
            new RewindInput.StoreFailed("full"));
    for (int i = 0; i < 30; i++) {
      RewindInput input = inputs.get(random.nextInt(inputs.size()));
      Step<RewindState, RewindEvent, RewindEffect> step = RewindMachine.next(state, input);
      if (!step.effects().isEmpty()) {
        diagram.edge(
            state.phase().name(), step.state().phase().name(), input.getClass().getSimpleName());
        diagram.tookEffect(input);
      }
      state = step.state();
    }
  }

  /** A folder with nothing in it. */
  private static final class EmptyFolder implements Present, Texts {
    @Override
    public PathContent at(String path) {
      return PathContent.ABSENT;
    }

    @Override
    public List<String> under(String folder) {
      return List.of();
    }

    @Override
    public List<Uncovered> uncovered() {
      return List.of();
    }

    @Override
    public Optional<String> read(ObjectId id) {
      return Optional.empty();
    }

    @Override
    public ObjectId keep(String raw) {
      throw new AssertionError("folders are never merged");
    }

    @Override
    public String readable(String raw) {
      return raw;
    }
  }
}
