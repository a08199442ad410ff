package dev.muster.orchestration.fleet.internal;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.session.domain.SessionEvent;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.core.turn.domain.TurnResult;
import dev.muster.orchestration.run.domain.RunEffect;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunInput;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.run.spi.RunEffects;
import dev.muster.orchestration.workspace.domain.Site;
import dev.muster.orchestration.workspace.domain.Snapshot;
import dev.muster.orchestration.workspace.internal.Fork;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * The embedded effects, with what a run needs to outlive this machine: each commit is pushed before
 * it is answered for, and another machine's folders are read as ours. Called on the scheduler.
 */
final class PushingEffects {
  private final RunSpec spec;
  private final Optional<Fork> fork;
  private final WorkerProject project;
  private final RunEffects local;
  private final Map<Optional<String>, Site> sites = new ConcurrentHashMap<>();
  private final Set<String> turnsBegunHere = ConcurrentHashMap.newKeySet();

  PushingEffects(
      FleetNotes.RunHosted note,
      WorkerProject project,
      Function<Consumer<RunEvent>, RunEffects> embedded) {
    this.spec = note.spec();
    this.fork = note.fork();
    this.project = project;
    this.local =
        embedded.apply(
            event -> {
              if (event instanceof RunEvent.MemberActivity activity
                  && activity.event() instanceof SessionEvent.TurnStarted started) {
                turnsBegunHere.add(started.turn());
              }
            });
  }

  CompletionStage<RunInput.Answer> perform(RunEffect.Task task, RemoteTask remoteTask) {
    if (task instanceof RunEffect.ReadChange e) {
      return remoteTask.retrying(
          () -> new RunInput.ChangeRead(e.step(), fork.map(at -> project.patch(at, e.limit()))));
    }
    CompletionStage<RunInput.Answer> done =
        local.perform(task instanceof RunEffect.TakeOver e ? localized(e) : task);
    remoteTask.stopped().thenRun(() -> local.stop(task.step()));
    return done.thenCompose(answer -> pushResult(task, answer, remoteTask));
  }

  private RunEffect.TakeOver localized(RunEffect.TakeOver task) {
    List<RunEffect.TakeOver.Place> workspaces =
        task.places().stream()
            .map(
                stored ->
                    new RunEffect.TakeOver.Place(
                        stored.owner(), project.localized(stored.site()), stored.latest()))
            .toList();
    return new RunEffect.TakeOver(
        task.step(), workspaces, task.members(), task.rewind(), task.answer(), task.lastTurns());
  }

  private CompletableFuture<RunInput.Answer> pushResult(
      RunEffect.Task task, RunInput.Answer answer, RemoteTask remoteTask) {
    if (task instanceof RunEffect.TakeTurn turn && answer instanceof RunInput.TurnTaken taken) {
      return spec.sharesCheckout()
          ? completedFuture(answer)
          : remoteTask.retrying(() -> interruptedIfFilesAreLost(turn, taken));
    }
    Map<Site, Snapshot> saves = saves(task, answer);
    if (saves.isEmpty()) {
      return completedFuture(answer);
    }
    return remoteTask.retrying(
        () -> {
          project.push(saves);
          if (answer instanceof RunInput.Restored) {
            project.pushRewound(site(Optional.empty()));
          }
          if (answer instanceof RunInput.WorkspaceOpened || answer instanceof RunInput.TakenOver) {
            project.noteEpoch();
          }
          return answer instanceof RunInput.TakenOver
              ? new RunInput.TakenOver(
                  task.step(), sites.values().stream().filter(project::wasRebuilt).toList())
              : answer;
        });
  }

  /** Where the task has left each worktree that it moved. */
  private Map<Site, Snapshot> saves(RunEffect.Task task, RunInput.Answer answer) {
    Map<Optional<String>, Snapshot> moved = new LinkedHashMap<>();
    if (answer instanceof RunInput.WorkspaceOpened e) {
      sites.put(Optional.empty(), e.site());
      e.members().forEach((member, site) -> sites.put(Optional.of(member), site));
      sites.forEach((owner, site) -> moved.put(owner, site.start()));
    } else if (task instanceof RunEffect.TakeOver e && answer instanceof RunInput.TakenOver) {
      // Also takes back whatever the last worker pushed and never answered for.
      e.places().forEach(stored -> sites.put(stored.owner(), stored.site()));
      e.places().forEach(stored -> moved.put(stored.owner(), stored.latest()));
    } else if (task instanceof RunEffect.SaveWork e && answer instanceof RunInput.Saved saved) {
      moved.put(e.owner(), saved.snapshot());
    } else if (answer instanceof RunInput.Merged e) {
      e.landings().forEach(attempt -> moved.put(Optional.empty(), attempt.snapshot()));
    } else if (task instanceof RunEffect.CatchUp e && answer instanceof RunInput.Updated updated) {
      moved.put(Optional.of(e.member()), updated.update().snapshot());
    } else if (task instanceof RunEffect.Restore e && answer instanceof RunInput.Restored) {
      moved.put(Optional.empty(), e.snapshot());
      e.members().forEach((member, save) -> moved.put(Optional.of(member), save));
    }
    Map<Site, Snapshot> saves = new LinkedHashMap<>();
    moved.forEach((owner, save) -> saves.put(site(owner), save));
    return saves;
  }

  /**
   * A session answers for a turn that it has had with that turn's result. If the turn ended on
   * another machine before its work was pushed, that result would claim files that are gone.
   */
  private RunInput.TurnTaken interruptedIfFilesAreLost(
      RunEffect.TakeTurn turn, RunInput.TurnTaken taken) {
    TurnResult result = taken.result();
    Site site = site(spec.owner(turn.member()));
    if (turnsBegunHere.remove(turn.turn())) {
      project.noteTurn(site, turn.turn());
      return taken;
    }
    if (result.outcome() == TurnOutcome.INTERRUPTED
        || !spec.team().member(turn.member()).orElseThrow().tools()
        || project.hasFilesOf(site, turn.turn())) {
      return taken;
    }
    TurnResult lost =
        TurnResult.of(
                result.turn(),
                TurnOutcome.INTERRUPTED,
                "its worker was lost before its work was pushed",
                result.text())
            .withTools(result.toolCalls(), result.denials());
    return new RunInput.TurnTaken(
        taken.step(), taken.session(), result.usage().map(lost::withUsage).orElse(lost));
  }

  private Site site(Optional<String> owner) {
    return requireNonNull(sites.get(owner), "the workspace is not open");
  }

  CompletionStage<Void> close() {
    return local.close();
  }

  CompletionStage<Void> release() {
    return local.release();
  }
}
