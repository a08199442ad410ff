package dev.muster.orchestration.run.domain;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.machine.domain.Step;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.core.turn.domain.TurnResult;
import dev.muster.orchestration.ScriptedTeam;
import dev.muster.orchestration.gate.domain.CheckResult;
import dev.muster.orchestration.run.domain.MemberTurn.Purpose;
import dev.muster.orchestration.team.domain.Member;
import dev.muster.orchestration.team.domain.Team;
import dev.muster.orchestration.workspace.domain.Inspection;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.statistics.Statistics;

class RunMachinePropertiesTest {
  private static final List<String> WORKERS = List.of("a", "b", "c");
  private static final String APPROVER = "b";
  private static final List<TurnOutcome> FAILURES =
      List.copyOf(EnumSet.complementOf(EnumSet.of(TurnOutcome.COMPLETED, TurnOutcome.INTERRUPTED)));

  /** The chances, in percent, of what can go wrong in one run. */
  record FaultRates(int failure, int refusal, int change, int cancel, int taskFailure) {}

  @Provide
  Arbitrary<FaultRates> rates() {
    return Combinators.combine(
            Arbitraries.of(0, 10, 50),
            Arbitraries.of(5, 30, 90),
            Arbitraries.of(0, 10, 60),
            Arbitraries.of(0, 0, 3),
            Arbitraries.of(0, 0, 2))
        .as(FaultRates::new);
  }

  @Property(tries = 800, seed = "3")
  void everyRunEndsOnceWithinItsBoundsAndCompletesOnlyWhenItMay(
      @ForAll("rates") FaultRates rates, @ForAll Random random) {
    Team.Builder team = Team.builder("team").approver(APPROVER);
    WORKERS.forEach(name -> team.worker(Member.of(name, "")));
    RunSpec.Builder builder =
        RunSpec.builder(team.build(), "goal").maxIterations(1 + random.nextInt(6));
    IntStream.range(0, random.nextInt(3))
        .forEach(i -> builder.gate(new RunSpec.Check("gate" + i, false, Duration.ofMinutes(1))));
    if (random.nextInt(4) == 0) {
      builder.setup(new RunSpec.Check("setup", true, Duration.ofMinutes(1)));
    }
    RunSpec spec = builder.build();
    World world = new World(rates, random, spec);
    MachineDriver machine = new MachineDriver();
    List<RunInput> spent = new ArrayList<>(List.of(new RunInput.Start("r1", spec)));
    machine.tell(spent.get(0));

    // Each with a save: three plans, the workers, a judgement and two markers. After the work and
    // after each verdict: the gates twice with their saves, a look, and each gate twice more.
    int tasksLeft = 8 + spec.maxIterations() * (2 * (3 + WORKERS.size() + 3) + 1 + 5 * 13);
    boolean cancelled = false;
    while (machine.state.result().isEmpty()) {
      assertThat(tasksLeft--).isPositive();
      assertThat(machine.state.awaited()).hasSize(1);
      RunEffect.Task task = machine.state.awaited().get(0);
      assertIgnored(machine, spent.get(random.nextInt(spent.size())));
      assertIgnored(machine, new RunInput.TaskFailed(task.step() + 1 + random.nextInt(3), "early"));
      if (world.chance(rates.cancel())) {
        cancelled = true;
        machine.tell(new RunInput.Cancel("stop"));
        spent.add(new RunInput.Cancel("again"));
      }
      RunInput answer = world.answer(task, ((RunStateValue) machine.state).facts().orElseThrow());
      spent.add(answer);
      List<RunEffect> effects = machine.tell(answer).effects();
      assertThat(effects).hasSize(1);
      assertThat(
              !cancelled
                  || effects.get(0) instanceof RunEffect.SaveWork
                  || effects.get(0) instanceof RunEffect.Finish)
          .as("only saving follows a cancel")
          .isTrue();
    }
    spent.forEach(input -> assertIgnored(machine, input));
    assertIgnored(machine, new RunInput.Cancel("late"));

    RunResult result = machine.state.result().orElseThrow();
    assertThat(machine.events)
        .filteredOn(RunEvent.RunEnded.class::isInstance)
        .containsExactly(machine.events.get(machine.events.size() - 1));
    assertThat(machine.effects)
        .filteredOn(RunEffect.Finish.class::isInstance)
        .containsExactly(new RunEffect.Finish(result));
    assertThat(result.iterations()).isLessThanOrEqualTo(spec.maxIterations());
    assertThat(result.outcome() == RunOutcome.COMPLETED)
        .as(result.reason())
        .isEqualTo(world.mayComplete() && !cancelled && !world.taskFailed);
    assertThat(result.outcome() != RunOutcome.CANCELLED || cancelled).isTrue();
    RunState folded = RunState.initial();
    for (RunEvent event : machine.events) {
      folded = folded.apply(event);
    }
    assertThat(folded).isEqualTo(machine.state);

    Statistics.collect(result.outcome());
    Statistics.coverage(
        coverage ->
            EnumSet.complementOf(EnumSet.of(RunOutcome.BUDGET_EXHAUSTED, RunOutcome.USAGE_LIMITED))
                .forEach(outcome -> coverage.check(outcome).count(count -> count >= 10)));
  }

  private static void assertIgnored(MachineDriver machine, RunInput input) {
    RunState before = machine.state;
    assertThat(machine.tell(input)).isEqualTo(new Step<>(before, List.of(), List.of()));
  }

  /** Answers tasks at random, and keeps its own naive account of whether the goal is met. */
  private static final class World {
    private final FaultRates rates;
    private final Random random;
    private final RunSpec spec;
    private final Set<String> succeeded = new HashSet<>();
    private final Deque<String> due = new ArrayDeque<>();
    private final Set<Integer> proven = new HashSet<>();
    private List<String> assigned = List.of();
    private String code = "start";
    private int iteration;
    private boolean approved;
    private boolean judgedMet;
    private boolean inspected;
    private int gatesPassed;
    private boolean gateFailed;
    private boolean changedByGate;
    private boolean taskFailed;

    World(FaultRates rates, Random random, RunSpec spec) {
      this.rates = rates;
      this.random = random;
      this.spec = spec;
    }

    boolean mayComplete() {
      return judgedMet && awaitsOnlyTheJudge();
    }

    private boolean awaitsOnlyTheJudge() {
      return approved && succeeded.containsAll(WORKERS) && isProven();
    }

    private boolean isProven() {
      return inspected
          && !gateFailed
          && gatesPassed == spec.gates().size() * (changedByGate ? 2 : 1)
          && proven.size() == spec.gates().size();
    }

    private void forgetChecks() {
      proven.clear();
      inspected = false;
      gatesPassed = 0;
      gateFailed = false;
      changedByGate = false;
    }

    boolean chance(int percent) {
      return random.nextInt(100) < percent;
    }

    RunInput answer(RunEffect.Task task, RunFacts facts) {
      long step = task.step();
      if (iteration != facts.cycle().iteration()) {
        assertThat(due).as("workers that were passed over").isSubsetOf(APPROVER);
        iteration = facts.cycle().iteration();
        judgedMet = false;
        forgetChecks();
        assign(assigned);
      }
      if (chance(rates.taskFailure())) {
        taskFailed = true;
        return new RunInput.TaskFailed(step, "broken");
      }
      if (task instanceof RunEffect.OpenWorkspace) {
        return MachineDriver.opened(step, List.of());
      }
      if (task instanceof RunEffect.ReadDiff) {
        return new RunInput.DiffRead(step, code);
      }
      if (task instanceof RunEffect.InspectWork look) {
        inspected = look.snapshot().state().equals(code);
        return new RunInput.Inspected(
            step, new Inspection(List.of(), List.of(), List.of(), List.of(), true));
      }
      if (task instanceof RunEffect.SaveWork save) {
        String before = code;
        code = chance(rates.change()) ? "v" + random.nextInt(4) : code;
        if (!code.equals(before)) {
          changedBy(save.member());
        }
        return new RunInput.Saved(step, MachineDriver.snapshot(code), List.of());
      }
      boolean ok = !chance(rates.failure());
      if (task instanceof RunEffect.TakeTurn turn) {
        assertThat(mayComplete())
            .as("a turn in iteration %d, after the goal was met", iteration)
            .isFalse();
        TurnOutcome outcome =
            ok ? TurnOutcome.COMPLETED : FAILURES.get(random.nextInt(FAILURES.size()));
        String reply =
            ok && chance(1)
                ? ScriptedTeam.BLOCKED + " Which port?"
                : reply(facts.inFlight(turn.member()).orElseThrow(), ok);
        return new RunInput.TurnTaken(step, "s1", TurnResult.of("t" + step, outcome, "", reply));
      }
      if (task instanceof RunEffect.CheckGate check && check.clean().isPresent()) {
        assertThat(check.clean().get().snapshot().state()).isEqualTo(code);
        proven.add(check.gate());
      } else {
        gatesPassed += ok ? 1 : 0;
      }
      gateFailed |= !ok;
      return new RunInput.Checked(step, ok ? CheckResult.pass() : CheckResult.fail("failed"));
    }

    private void changedBy(Optional<String> member) {
      approved &= member.orElse(APPROVER).equals(APPROVER);
      changedByGate = true;
      if (member.isPresent()) {
        forgetChecks();
      }
    }

    private void assign(List<String> workers) {
      assigned = workers;
      due.clear();
      workers.stream().sorted(comparing(APPROVER::equals)).forEach(due::add);
    }

    private String reply(RunEvent.MemberTurnRequested turn, boolean ok) {
      if (turn.purpose() == Purpose.PLAN) {
        List<String> chosen = new ArrayList<>(WORKERS.stream().filter(name -> chance(80)).toList());
        assign(ok ? List.copyOf(chosen) : List.of());
        Collections.shuffle(chosen, random);
        return chosen.stream().map(name -> "@worker:" + name + "\nWork.\n").collect(joining());
      }
      boolean agrees = !chance(rates.refusal());
      if (turn.purpose() == Purpose.WORK) {
        assertThat(turn.member()).as("in roster order, the approver last").isEqualTo(due.poll());
        if (ok) {
          succeeded.add(turn.member());
        }
      }
      if (turn.member().equals(APPROVER)) {
        assertThat(isProven()).as("the approver is shown only proven work").isTrue();
        approved = ok && agrees;
      } else if (WORKERS.contains(turn.member())) {
        forgetChecks();
      } else {
        assertThat(due).as("workers that were passed over").isEmpty();
        assertThat(awaitsOnlyTheJudge()).as("the judge's yes would do").isTrue();
        judgedMet = ok && agrees;
      }
      return agrees
          ? ScriptedTeam.COMPLETE
          : "Fault " + random.nextInt(2) + ".\n" + (chance(50) ? ScriptedTeam.NEEDS_WORK : "");
    }
  }
}
