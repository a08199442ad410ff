package dev.muster.temporal;

import static dev.muster.temporal.ScriptedPair.await;
import static dev.muster.temporal.ScriptedPair.writes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.permission.domain.PermissionPolicy;
import dev.muster.core.turn.domain.Budget;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.ToolKind;
import dev.muster.fakes.Script;
import dev.muster.orchestration.Run;
import dev.muster.orchestration.RunOptions;
import dev.muster.orchestration.gate.spi.Gate;
import dev.muster.orchestration.run.domain.RunOutcome;
import dev.muster.orchestration.team.domain.Team;
import dev.muster.orchestration.team.domain.Team.Mode;
import dev.muster.orchestration.team.domain.Team.Worktrees;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;

/** Scripted runs, each with what its user does meanwhile. They know nothing of the engine. */
enum FleetScenario {
  BROADCAST(RunOutcome.COMPLETED) {
    @Override
    Run play(ScriptedPair pair, Starter starter) {
      return starter.apply(ScriptedPair.team(Mode.BROADCAST, Worktrees.FULLY_ISOLATED), options());
    }
  },

  ORCHESTRATOR(RunOutcome.COMPLETED) {
    @Override
    Run play(ScriptedPair pair, Starter starter) {
      pair.plays("ann", Script.empty().write("a", "by ann").say("A long answer. ".repeat(2000)));
      return starter.apply(ScriptedPair.team(Mode.ORCHESTRATOR, Worktrees.SHARED), options());
    }
  },

  REFLECT_WITH_A_GATE(RunOutcome.COMPLETED) {
    @Override
    Run play(ScriptedPair pair, Starter starter) {
      pair.plays("ann", writes("a", "wrong"), writes("a", "right"));
      return starter.apply(
          ScriptedPair.team(Mode.REFLECT, Worktrees.SHARED),
          options().setup("touch ready.log").gate(Gate.command("grep -q right a")));
    }
  },

  CONFLICT(RunOutcome.COMPLETED) {
    @Override
    Run play(ScriptedPair pair, Starter starter) {
      pair.plays("bob", writes("a", "by bob"), writes("a", "by both"));
      return starter.apply(
          ScriptedPair.team(Mode.REFLECT, Worktrees.FULLY_ISOLATED), options().noRadar());
    }
  },

  CANCEL(RunOutcome.CANCELLED) {
    @Override
    Run play(ScriptedPair pair, Starter starter) {
      CompletableFuture<Void> working = new CompletableFuture<>();
      pair.plays("ann", writes("a", "half").run(folder -> working.complete(null)).hang());
      Run run = starter.apply(ScriptedPair.inTurn(), options());
      await(working);
      run.cancel();
      return run;
    }
  },

  PAUSE_AND_MESSAGE(RunOutcome.COMPLETED) {
    @Override
    Run play(ScriptedPair pair, Starter starter) {
      CompletableFuture<Void> working = new CompletableFuture<>();
      CompletableFuture<Void> gate = new CompletableFuture<>();
      pair.plays("ann", ScriptedPair.waits(working, gate).write("a", "by ann").say("Done."));
      Run run = starter.apply(ScriptedPair.inTurn(), options());
      await(working);
      CompletableFuture<Boolean> paused = run.pause();
      await(run.send("bob", "Mind the gap"));
      gate.complete(null);
      assertThat(await(paused)).isTrue();
      assertThat(pair.prompts("bob")).isEmpty();
      assertThat(await(run.stop("ann"))).isFalse();
      run.resume();
      run.await();
      assertThat(pair.prompts("bob").get(0)).contains("Mind the gap");
      assertThat(run.send("Too late")).failsWithin(Duration.ofSeconds(30));
      return run;
    }
  },

  STOP_AND_REWIND(RunOutcome.COMPLETED) {
    @Override
    Run play(ScriptedPair pair, Starter starter) {
      CompletableFuture<Void> annWorks = new CompletableFuture<>();
      CompletableFuture<Void> bobWorks = new CompletableFuture<>();
      pair.plays(
          "ann",
          writes("old", "ann").run(folder -> annWorks.complete(null)).hang(),
          writes("a", "anew"));
      pair.plays(
          "bob", Script.empty().run(folder -> bobWorks.complete(null)).hang(), writes("b", "anew"));
      Run run = starter.apply(ScriptedPair.team(Mode.REFLECT, Worktrees.SHARED), options());
      await(annWorks);
      assertThat(await(run.stop("ann"))).isTrue();
      await(bobWorks);
      await(run.rewind(1, "Begin again"));
      return run;
    }
  },

  PERMISSIONS(RunOutcome.COMPLETED) {
    @Override
    Run play(ScriptedPair pair, Starter starter) {
      for (String member : new String[] {"ann", "bob"}) {
        pair.plays(
            member,
            Script.empty()
                .ask(
                    ToolCall.of("1", ToolKind.EXECUTE, "make"),
                    writes(member, "allowed"),
                    writes(member, "denied")));
      }
      return starter.apply(
          ScriptedPair.inTurn(),
          options()
              .permissions(PermissionPolicy.ASK)
              .permissionHandler(
                  (member, call) -> CompletableFuture.completedFuture(member.equals("ann"))));
    }
  },

  USAGE_LIMIT(RunOutcome.COMPLETED) {
    @Override
    Run play(ScriptedPair pair, Starter starter) {
      pair.plays("ann", ScriptedPair.limited(Optional.empty()), writes("a", "by ann"));
      return starter.apply(ScriptedPair.inTurn(), options().maxUsageWait(Duration.ofSeconds(2)));
    }
  },

  OUT_OF_TIME(RunOutcome.BUDGET_EXHAUSTED) {
    @Override
    Run play(ScriptedPair pair, Starter starter) {
      return starter.apply(
          ScriptedPair.inTurn(),
          options().setup("sleep 600").budget(Budget.none().withTime(Duration.ofMillis(500))));
    }
  };

  interface Starter extends BiFunction<Team, RunOptions.Builder, Run> {}

  final RunOutcome outcome;

  FleetScenario(RunOutcome outcome) {
    this.outcome = outcome;
  }

  abstract Run play(ScriptedPair pair, Starter starter);

  private static RunOptions.Builder options() {
    return RunOptions.builder();
  }
}
