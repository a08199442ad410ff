package dev.muster.orchestration.run.domain;

import dev.muster.core.machine.domain.Step;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.core.turn.domain.TurnResult;
import dev.muster.orchestration.gate.domain.CheckResult;
import dev.muster.orchestration.team.domain.Teams;
import dev.muster.orchestration.workspace.domain.Inspection;
import dev.muster.orchestration.workspace.domain.Site;
import dev.muster.orchestration.workspace.domain.Snapshot;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Drives the pure machine by hand, and writes down what goes in and what comes out. */
final class MachineDriver {
  private static final Instant NOW = Instant.parse("2030-01-01T00:00:00Z");

  final List<RunEvent> events = new ArrayList<>();
  final List<RunEffect> effects = new ArrayList<>();
  final StringBuilder transcript = new StringBuilder();
  RunState state = RunState.initial();

  /** Whether it drives as an embedded host does, and not as a fleet. */
  boolean embedded;

  Step<RunState, RunEvent, RunEffect> tell(RunInput input) {
    Step<RunState, RunEvent, RunEffect> step =
        embedded ? RunMachine.nextLocally(state, input, NOW) : RunMachine.next(state, input, NOW);
    state = step.state();
    events.addAll(step.events());
    effects.addAll(step.effects());
    return step;
  }

  /** Plays the lines that begin with {@code >}, such as {@code > 3 turn completed Done.} */
  void play(String script) {
    script
        .lines()
        .filter(line -> line.startsWith("> "))
        .forEach(
            line -> {
              Step<RunState, RunEvent, RunEffect> step =
                  tell(parse(line.substring(2).replace("\\n", "\n")));
              transcript.append(line).append('\n');
              step.events()
                  .forEach(
                      event -> transcript.append("  event  ").append(show(event)).append('\n'));
              step.effects()
                  .forEach(
                      effect -> transcript.append("  effect ").append(show(effect)).append('\n'));
            });
  }

  static RunInput.WorkspaceOpened opened(long step, List<String> notices) {
    return new RunInput.WorkspaceOpened(
        step,
        new Site("/worktree", Optional.of("muster/r1"), snapshot("start")),
        Map.of(),
        notices);
  }

  static Snapshot snapshot(String code) {
    return new Snapshot(code, Optional.of("commit-" + code));
  }

  private static RunInput parse(String line) {
    String[] words = line.split(" ", 4);
    if (words[0].equals("start")) {
      RunSpec.Builder spec = RunSpec.builder(Teams.implementAndChallenge(), "Accept tabs");
      if (line.contains("with checks")) {
        spec.setup(new RunSpec.Check("make deps", true, Duration.ofMinutes(1)))
            .gate(new RunSpec.Check("make test", true, Duration.ofMinutes(1)));
      }
      return new RunInput.Start("r1", spec.build());
    }
    if (words[0].equals("cancel")) {
      return new RunInput.Cancel("cancelled on request");
    }
    long step = Long.parseLong(words[0]);
    return switch (words[1]) {
      case "opened" -> opened(step, List.of());
      case "passed" -> new RunInput.Checked(step, CheckResult.pass());
      case "failed" ->
          new RunInput.Checked(step, CheckResult.fail("exited with code 2").withOutput(words[2]));
      case "saved" -> new RunInput.Saved(step, snapshot(words[2]), List.of());
      case "inspected" ->
          new RunInput.Inspected(
              step, new Inspection(List.of(), List.of(), List.of(), List.of(), true));
      case "diff" -> new RunInput.DiffRead(step, words[2]);
      case "turn" ->
          new RunInput.TurnTaken(
              step,
              "s1",
              TurnResult.of(
                  "t" + step,
                  TurnOutcome.valueOf(words[2].toUpperCase(Locale.ROOT)),
                  "",
                  words[3]));
      default -> throw new IllegalArgumentException(line);
    };
  }

  private static String show(Object value) {
    if (value instanceof RunEvent.RunStarted) {
      return "RunStarted";
    } else if (value instanceof RunEvent.MemberTurnEnded e) {
      return "MemberTurnEnded " + e.turn().member() + " " + e.turn().outcome().label();
    } else if (value instanceof RunEvent.WorkSaved e) {
      return "WorkSaved " + (e.changed() ? "changed" : "unchanged");
    } else if (value instanceof RunEffect.TakeTurn e) {
      return "TakeTurn[step=" + e.step() + ", member=" + e.member() + "]";
    } else if (value instanceof RunEffect.SaveWork e) {
      return "SaveWork[step=" + e.step() + ", member=" + e.member().orElse("none") + "]";
    } else if (value instanceof RunEffect.Finish e) {
      return "Finish " + e.result().outcome().label();
    }
    return value.toString().replace("\n", "\\n");
  }
}
