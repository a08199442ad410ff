package dev.muster.orchestration.run.domain;

import static dev.muster.orchestration.run.domain.MachineDriver.snapshot;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.core.turn.domain.TurnResult;
import dev.muster.orchestration.ScriptedTeam;
import dev.muster.orchestration.gate.domain.CheckResult;
import dev.muster.orchestration.team.domain.Member;
import dev.muster.orchestration.team.domain.Team;
import dev.muster.orchestration.workspace.domain.Inspection;
import dev.muster.orchestration.workspace.domain.MergeAttempt;
import dev.muster.orchestration.workspace.domain.MergeConflict;
import dev.muster.orchestration.workspace.domain.MergeOffer;
import dev.muster.orchestration.workspace.domain.Patch;
import dev.muster.orchestration.workspace.domain.RadarSurvey;
import dev.muster.orchestration.workspace.domain.Site;
import dev.muster.orchestration.workspace.domain.WorktreeUpdate;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;

/**
 * A base for tests that give the run machine's tasks scripted answers, and no git. Each task has a
 * label, such as "a work" or "merge [a, b]". A workspace's content is one string.
 */
abstract class ScriptedTasks {
  static final String PLAN = "orchestrator plan";
  static final String JUDGE = "orchestrator judge";
  static final String SUMMARY = "orchestrator summary";

  final MachineDriver machine = new MachineDriver();

  /** The labels of the tasks answered so far, but for opening, saving and inspecting. */
  final List<String> answered = new ArrayList<>();

  /** The labels of the tasks that change their workspace each time. */
  final Set<String> edits = new HashSet<>();

  /** The members whose work conflicts, and how many turns each needs to resolve that. */
  final Map<String, Integer> conflicts = new HashMap<>();

  RadarSurvey survey = new RadarSurvey(List.of(), List.of());
  Optional<Patch> patch = Optional.empty();
  List<String> notices = List.of();

  /** What an inspection finds, given the run's content and the edits that are allowed. */
  BiFunction<String, Map<String, String>, Inspection> inspection =
      (code, allowed) -> Inspection.NOTHING;

  /** How a gate's run goes, given the run's content. */
  BiFunction<String, RunEffect.CheckGate, CheckResult> checks = (code, run) -> CheckResult.pass();

  private final Map<String, List<TurnResult>> replies = new HashMap<>();
  private final Map<String, List<String>> prompts = new HashMap<>();
  private final Map<Optional<String>, String> content = new HashMap<>();
  private RunSpec spec;

  static RunSpec.Builder isolated(Team.Builder team) {
    return spec(team.worktrees(Team.Worktrees.FULLY_ISOLATED));
  }

  static RunSpec.Builder spec(Team.Builder team) {
    return RunSpec.builder(team.build(), "Accept tabs");
  }

  static RunSpec.Check command(String name) {
    return new RunSpec.Check(name, true, Duration.ofMinutes(1));
  }

  static TurnResult said(String text) {
    return TurnResult.of("t", TurnOutcome.COMPLETED, "", text);
  }

  static TurnResult ended(TurnOutcome outcome, String text) {
    return TurnResult.of("t", outcome, "it broke", text);
  }

  /**
   * The last reply repeats. With none, a plan assigns everyone, a member that is asked for the
   * marker alone says no, and all else says complete.
   */
  void reply(String label, TurnResult... results) {
    replies.put(label, List.of(results));
  }

  void start(RunSpec.Builder builder) {
    start(builder.build());
  }

  void start(RunSpec given) {
    spec = given;
    machine.tell(new RunInput.Start("r1", spec));
  }

  RunResult run(RunSpec.Builder builder) {
    start(builder);
    return finish();
  }

  RunResult finish() {
    for (int left = 500; machine.state.result().isEmpty(); left--) {
      assertThat(left).as("tasks left").isPositive();
      answerOne();
    }
    return machine.state.result().orElseThrow();
  }

  /** Goes on until a task with this label is the oldest, and leaves it unanswered. */
  RunEffect.Task until(String label) {
    for (int left = 500; !label(machine.state.awaited().get(0)).equals(label); left--) {
      assertThat(left).as("tasks left").isPositive();
      answerOne();
    }
    return machine.state.awaited().get(0);
  }

  void answerOne() {
    RunEffect.Task task = machine.state.awaited().get(0);
    if (!label(task).matches("open|save.*|inspect")) {
      answered.add(label(task));
    }
    machine.tell(answer(task));
  }

  /** Changes the run's workspace, as its user might. */
  void write(String code) {
    content.put(Optional.empty(), code);
  }

  /** Forgets all that was not stored. */
  void crash() {
    machine.state = RunState.initial();
    machine.events.forEach(event -> machine.state = machine.state.apply(event));
  }

  List<RunEffect> tell(RunInput input) {
    return machine.tell(input).effects();
  }

  Optional<String> refusal(RunInput.Request request) {
    return tell(request).stream()
        .filter(RunEffect.Reply.class::isInstance)
        .map(reply -> ((RunEffect.Reply) reply).refusal())
        .findFirst()
        .orElseThrow();
  }

  <E extends RunEvent> List<E> events(Class<E> kind) {
    return machine.events.stream().filter(kind::isInstance).map(kind::cast).toList();
  }

  /** A label's n-th prompt, from 1. */
  String prompt(String label, int n) {
    return prompts.get(label).get(n - 1);
  }

  List<String> awaited() {
    return machine.state.awaited().stream().map(this::label).toList();
  }

  private String label(RunEffect.Task task) {
    if (task instanceof RunEffect.TakeTurn turn) {
      RunFacts facts = ((RunStateValue) machine.state).facts().orElseThrow();
      String purpose = facts.inFlight(turn.member()).orElseThrow().purpose().name();
      return turn.member() + " " + purpose.toLowerCase(Locale.ROOT);
    } else if (task instanceof RunEffect.SaveWork save) {
      return "save" + save.owner().map(owner -> " " + owner).orElse("");
    } else if (task instanceof RunEffect.RunSetup setup) {
      return setup.command().name() + setup.owner().map(owner -> " " + owner).orElse("");
    } else if (task instanceof RunEffect.CheckGate check) {
      return spec.gates().get(check.gate()).name()
          + " "
          + check.iteration()
          + check
              .clean()
              .map(clean -> clean.restored().isEmpty() ? " clean" : " without " + clean.restored())
              .orElse("");
    } else if (task instanceof RunEffect.InspectWork) {
      return "inspect";
    } else if (task instanceof RunEffect.MergeWork merge) {
      return "merge " + merge.offers().stream().map(MergeOffer::member).toList();
    } else if (task instanceof RunEffect.CatchUp update) {
      return "update " + update.member();
    }
    return task instanceof RunEffect.OpenWorkspace ? "open" : task.getClass().getSimpleName();
  }

  private RunInput answer(RunEffect.Task task) {
    long step = task.step();
    if (task instanceof RunEffect.OpenWorkspace) {
      Map<String, Site> members = new HashMap<>();
      spec.isolated().forEach(member -> members.put(member, site(member)));
      return new RunInput.WorkspaceOpened(step, site("run"), members, notices);
    } else if (task instanceof RunEffect.TakeTurn turn) {
      edit(task, spec.owner(turn.member()));
      return new RunInput.TurnTaken(step, turn.member(), take(label(task), turn.prompt()));
    } else if (task instanceof RunEffect.SaveWork save) {
      return new RunInput.Saved(step, snapshot(content(save.owner())), notices);
    } else if (task instanceof RunEffect.MergeWork merge) {
      return new RunInput.Merged(step, merge.offers().stream().map(this::merge).toList(), notices);
    } else if (task instanceof RunEffect.CatchUp update) {
      return new RunInput.Updated(step, catchUp(update), notices);
    } else if (task instanceof RunEffect.Restore restore) {
      content.put(Optional.empty(), restore.snapshot().state());
      restore.members().forEach((member, at) -> content.put(Optional.of(member), at.state()));
      return new RunInput.Restored(step, notices);
    } else if (task instanceof RunEffect.AskRadar) {
      return new RunInput.RadarRead(step, survey, notices);
    } else if (task instanceof RunEffect.ReadDiff) {
      return new RunInput.DiffRead(step, content(Optional.empty()));
    } else if (task instanceof RunEffect.ReadChange) {
      return new RunInput.ChangeRead(step, patch);
    } else if (task instanceof RunEffect.TakeOver) {
      return new RunInput.TakenOver(step, List.of());
    } else if (task instanceof RunEffect.InspectWork look) {
      return new RunInput.Inspected(
          step, inspection.apply(look.snapshot().state(), look.allowed()));
    }
    CheckResult result =
        task instanceof RunEffect.CheckGate check
            ? checks.apply(content(Optional.empty()), check)
            : CheckResult.pass();
    edit(task, Optional.empty());
    return new RunInput.Checked(step, result);
  }

  static Site site(String name) {
    return new Site("/" + name, Optional.of("muster/" + name), snapshot("start"));
  }

  private String content(Optional<String> owner) {
    return content.getOrDefault(owner, "start");
  }

  private void edit(RunEffect.Task task, Optional<String> owner) {
    if (edits.contains(label(task))) {
      content.put(owner, label(task) + " #" + Collections.frequency(answered, label(task)));
    }
  }

  private TurnResult take(String label, String prompt) {
    prompts.computeIfAbsent(label, any -> new ArrayList<>()).add(prompt);
    String[] workers = spec.team().workers().stream().map(Member::name).toArray(String[]::new);
    String usual =
        label.equals(PLAN)
            ? ScriptedTeam.assign(workers)
            : label.endsWith(" verdict") ? ScriptedTeam.NEEDS_WORK : ScriptedTeam.COMPLETE;
    List<TurnResult> all = replies.getOrDefault(label, List.of(said(usual)));
    return all.get(Math.min(all.size(), prompts.get(label).size()) - 1);
  }

  private MergeAttempt merge(MergeOffer offer) {
    boolean clean = !conflicts.containsKey(offer.member());
    if (clean) {
      content.put(Optional.empty(), content(Optional.empty()) + " + " + offer.work().state());
    }
    return new MergeAttempt(
        offer.member(), snapshot(content(Optional.empty())), clean ? List.of() : List.of("f.txt"));
  }

  private WorktreeUpdate catchUp(RunEffect.CatchUp task) {
    Optional<String> owner = Optional.of(task.member());
    if (task.conflict().isPresent()) {
      conflicts.computeIfPresent(task.member(), (member, left) -> left == 1 ? null : left - 1);
    }
    if (!conflicts.containsKey(task.member())) {
      content.put(owner, task.landed().state());
      return new WorktreeUpdate(task.landed(), Optional.empty());
    }
    MergeConflict open =
        new MergeConflict(
            snapshot(content(owner)),
            task.conflict().map(MergeConflict::landed).orElse(task.landed()),
            List.of("f.txt"),
            task.conflict().isPresent() ? List.of("f.txt has markers") : List.of());
    return new WorktreeUpdate(open.own(), Optional.of(open));
  }
}
