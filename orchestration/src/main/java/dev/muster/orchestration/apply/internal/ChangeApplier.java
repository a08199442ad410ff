package dev.muster.orchestration.apply.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.muster.checkpoint.Checkpoints;
import dev.muster.checkpoint.apply.internal.ApplyDraft;
import dev.muster.checkpoint.apply.internal.TreeEntry;
import dev.muster.checkpoint.internal.Applying;
import dev.muster.checkpoint.internal.RunCheckpoints;
import dev.muster.checkpoint.rewind.domain.RewindPlan;
import dev.muster.checkpoint.rewind.domain.RewindResult;
import dev.muster.checkpoint.rewind.domain.RewindResult.Outcome;
import dev.muster.checkpoint.snapshot.domain.PathChange;
import dev.muster.core.MusterException;
import dev.muster.core.engine.internal.Engine;
import dev.muster.core.files.internal.PortableFiles;
import dev.muster.core.files.internal.TempFolder;
import dev.muster.core.git.internal.Secrets;
import dev.muster.core.process.internal.HostProcesses;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.orchestration.apply.domain.ApplyOptions;
import dev.muster.orchestration.apply.domain.ApplyPlan;
import dev.muster.orchestration.apply.domain.ApplyPlan.PlannedFile;
import dev.muster.orchestration.apply.domain.ApplyResult;
import dev.muster.orchestration.workspace.internal.GitProject;
import dev.muster.orchestration.workspace.internal.UserRepository;
import java.io.IOException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Plans and applies changes in the project's checkout. A {@link ChangeMerger} says what the files
 * are to become, and checkpoints write them as they do a rewind's. Thread-safe; calls block.
 */
public record ChangeApplier(Engine engine, GitProject project, Supplier<Checkpoints> checkpoints) {
  /** A scratch folder in the state folder, whose name goes on with the host's and an @. */
  private static final String UNDER_WAY = "applying-";

  /**
   * @param work gives the work as it is at that moment
   * @param basis what must be the same at the go-ahead
   */
  private record Plan(
      String source,
      String folder,
      ApplyOptions options,
      Optional<String> refusal,
      List<PlannedFile> changes,
      List<String> conflicts,
      Optional<String> message,
      List<String> notices,
      Supplier<SavedWork> work,
      List<Object> basis)
      implements ApplyPlan {}

  private record Result(
      Outcome outcome,
      String reason,
      ApplyPlan plan,
      Optional<String> saved,
      Optional<String> commit)
      implements ApplyResult {
    Result(Outcome outcome, String reason, ApplyPlan plan) {
      this(outcome, reason, plan, Optional.empty(), Optional.empty());
    }
  }

  /**
   * What applying some work would do.
   *
   * @param work is asked again when the plan is applied, and must give what was saved by then
   */
  public ApplyPlan plan(ApplyOptions options, Supplier<SavedWork> work) {
    return attempt(options, work, Optional.empty()).plan();
  }

  public ApplyResult apply(ApplyPlan plan) {
    if (!(plan instanceof Plan shown)
        || !shown.folder().equals(project.repository().root().toString())) {
      throw new IllegalArgumentException("the plan was not made by Muster for this checkout");
    }
    if (shown.refusal().isPresent()) {
      return new Result(Outcome.REFUSED, shown.refusal().get(), shown);
    }
    return attempt(shown.options(), shown.work(), Optional.of(shown.basis()));
  }

  /**
   * Checkpoints recover a folder at its next use, which may be long after the user has looked at
   * it. So a host that finds an apply cut short uses it at once.
   */
  public void recover() {
    try (DirectoryStream<Path> markers =
        Files.newDirectoryStream(project.state(), UNDER_WAY + "*")) {
      for (Path marker : markers) {
        String name = String.valueOf(marker.getFileName()).substring(UNDER_WAY.length());
        String host = URLDecoder.decode(name.split("@", -1)[0], UTF_8);
        if (!HostProcesses.isRunning(host)) {
          engine.scheduler().await(RunCheckpoints.of(checkpoints.get()).recover());
        }
        // One in another container may still be using it.
        if (HostProcesses.isGone(host)) {
          PortableFiles.deleteQuietly(marker);
        }
      }
    } catch (IOException | MusterException | IllegalArgumentException notNow) {
      // There is no state folder; or the store cannot be used, which the folder's next use says.
    }
  }

  /**
   * @param agreed the basis of the plan that the user saw; empty to plan only
   */
  private Result attempt(
      ApplyOptions options, Supplier<SavedWork> source, Optional<List<Object>> agreed) {
    SavedWork work = source.get();
    UserRepository repository = project.repository();
    String name = UNDER_WAY + URLEncoder.encode(HostProcesses.current(), UTF_8) + "@";
    try (ScratchGit scratch = ScratchGit.over(work.git, TempFolder.in(project.state(), name))) {
      if (work.commit().isEmpty()) {
        throw new ApplyDraft.Refused(
            work.from.state().isEmpty()
                ? work.id + " has no workspace, and so no work to apply"
                : work.id + " worked in place, so its change is in your files already");
      }
      AtomicReference<ChangeMerger> last = new AtomicReference<>();
      Function<List<String>, ApplyDraft> drafter =
          notes -> {
            last.set(new ChangeMerger(repository, scratch, work, options, notes));
            return requireNonNull(last.get()).draft();
          };
      AtomicBoolean stale = new AtomicBoolean();
      CompletableFuture<Applying> begun =
          RunCheckpoints.of(checkpoints.get())
              .apply(
                  repository.root(),
                  drafter,
                  fresh -> {
                    stale.set(!agreed.equals(Optional.of(basis(work, fresh))));
                    return !stale.get();
                  });
      Function<Applying, Result> outcome =
          applying -> {
            ChangeMerger merger = requireNonNull(last.get());
            Optional<String> commit = commitOf(applying, repository);
            Plan plan =
                new Plan(
                    work.id,
                    repository.root().toString(),
                    options,
                    Optional.empty(),
                    changes(work, applying, merger.merged),
                    applying.conflicts(),
                    merger.message,
                    notices(work, applying, commit),
                    source,
                    basis(work, applying));
            return result(plan, applying, stale.get(), commit, work.secrets());
          };
      // Not on this thread, where an interrupt would keep git from saying how it ended.
      return awaitEnd(begun, begun.thenApplyAsync(outcome, engine.executor()));
    } catch (ApplyDraft.Refused refused) {
      String reason = String.valueOf(refused.getMessage());
      Plan plan =
          new Plan(
              work.id,
              repository.root().toString(),
              options,
              Optional.of(reason),
              List.of(),
              List.of(),
              Optional.empty(),
              List.of(),
              source,
              List.of());
      return new Result(Outcome.REFUSED, reason, plan);
    }
  }

  /** An interrupt asks it to stop. It is still awaited, since it uses the scratch folder. */
  private Result awaitEnd(CompletableFuture<Applying> applying, CompletableFuture<Result> result) {
    boolean interrupted = false;
    try {
      while (true) {
        try {
          return engine.scheduler().await(result);
        } catch (RuntimeException e) {
          if (!Thread.interrupted()) {
            throw e instanceof CancellationException
                ? new ApplyDraft.Refused("it was stopped before it wrote anything")
                : e;
          }
          interrupted = true;
          applying.cancel(false);
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private static List<Object> basis(SavedWork work, Applying applying) {
    return List.of(
        work.from,
        work.to,
        applying.plan().changes().stream().map(change -> change.diff().change()).toList(),
        applying.conflicts(),
        applying.plan().move());
  }

  private static Optional<String> commitOf(Applying applying, UserRepository repository) {
    return applying
        .result()
        .flatMap(RewindResult::saved)
        .flatMap(id -> applying.draft().commit().flatMap(made -> made.find(repository.root(), id)));
  }

  private static List<PlannedFile> changes(SavedWork work, Applying applying, Set<String> merged) {
    Set<String> withheld = work.withheld();
    Set<String> files = new HashSet<>(applying.draft().paths());
    applying.conflicts().forEach(files::remove);
    List<PlannedFile> changes = new ArrayList<>();
    for (RewindPlan.PlannedChange planned : applying.plan().changes()) {
      String path = planned.path();
      if (files.contains(path)) {
        String diff =
            withheld.contains(path) ? SavedWork.withheldLine(path) : planned.diff().text();
        ApplyPlan.Action action = action(planned.diff().change(), merged.contains(path));
        changes.add(new PlannedFile(path, action, work.secrets().maskKeys(diff)));
      }
    }
    return List.copyOf(changes);
  }

  private static ApplyPlan.Action action(PathChange change, boolean merged) {
    if (change.after().isAbsent() || change.after().isFolder()) {
      return ApplyPlan.Action.DELETE;
    }
    if (change.before().isAbsent() || change.before().isFolder()) {
      return ApplyPlan.Action.ADD;
    }
    return merged ? ApplyPlan.Action.MERGE : ApplyPlan.Action.REPLACE;
  }

  private static List<String> notices(SavedWork work, Applying applying, Optional<String> commit) {
    List<String> notices = new ArrayList<>(work.notices());
    notices.addAll(applying.notices());
    if (commit.isPresent()) {
      String planned = applying.draft().commit().orElseThrow().tree();
      List<String> changed =
          TreeEntry.between(work.git, planned, commit.get(), false).stream()
              .map(entry -> entry.path().name())
              .toList();
      if (!changed.isEmpty()) {
        notices.add("your hooks changed what was committed of " + Excerpts.some(changed));
      }
    }
    return List.copyOf(notices);
  }

  private static Result result(
      Plan plan, Applying applying, boolean stale, Optional<String> commit, Secrets secrets) {
    if (stale) {
      return new Result(
          Outcome.STALE, "your files, HEAD or the work changed after the plan was made", plan);
    }
    RewindResult ended = applying.result().orElse(null);
    return ended == null
        ? new Result(
            Outcome.CONFLICT,
            "your own work is in the way: " + Excerpts.some(plan.conflicts()),
            plan)
        : new Result(ended.outcome(), secrets.mask(ended.reason()), plan, ended.saved(), commit);
  }
}
