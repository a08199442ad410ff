package dev.muster.harness;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.orchestration.run.domain.RunEffect;
import dev.muster.orchestration.run.domain.RunInput;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.run.spi.RunEffects;
import dev.muster.orchestration.workspace.domain.Inspection;
import dev.muster.orchestration.workspace.domain.MergeAttempt;
import dev.muster.orchestration.workspace.domain.MergeConflict;
import dev.muster.orchestration.workspace.domain.MergeOffer;
import dev.muster.orchestration.workspace.domain.RadarSurvey;
import dev.muster.orchestration.workspace.domain.Site;
import dev.muster.orchestration.workspace.domain.Snapshot;
import dev.muster.orchestration.workspace.domain.WorktreeUpdate;
import dev.muster.orchestration.workspace.spi.CleanWorkspace;
import dev.muster.orchestration.workspace.spi.IsolatingProject;
import dev.muster.orchestration.workspace.spi.MergingWorkspace;
import dev.muster.orchestration.workspace.spi.RewindableWorkspace;
import dev.muster.orchestration.workspace.spi.Workspace;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A project with a worktree for each isolated member, which outlasts every host. A content is a set
 * of numbered edits, and a merge is their union. Every third edit conflicts with any that it has
 * not seen, and the next edit in its worktree resolves that. A negative one is to the tests.
 */
final class RunWorktrees implements IsolatingProject {
  private static final int MARKERS = 0;

  private final Map<Optional<String>, Set<Integer>> files = new HashMap<>();
  private final Map<Optional<String>, Set<Integer>> saved = new HashMap<>();

  /** The code of one size in three fails. */
  private final SimulatedExam exam =
      new SimulatedExam(code -> code.size() % 3 != 2, this::content, () -> {});

  private int edits;

  void edit(Optional<String> owner) {
    Set<Integer> next = union(files.getOrDefault(owner, Set.of()), Set.of(++edits));
    next.remove(MARKERS);
    files.put(owner, next);
  }

  void editTests(Optional<String> owner) {
    edits++;
    files.put(owner, union(files.getOrDefault(owner, Set.of()), Set.of(-edits)));
  }

  SimulatedExam exam() {
    return exam;
  }

  /** That of the run's own workspace. */
  String content() {
    return snapshot(landed()).state();
  }

  boolean isSaved(Optional<String> owner) {
    return Objects.equals(files.get(owner), saved.get(owner));
  }

  /** Why the run's own workspace is not a finished piece of work, if so. */
  Optional<String> whyUnfit() {
    Set<Integer> landed = landed();
    return landed.contains(MARKERS) || !files.values().stream().allMatch(landed::containsAll)
        ? Optional.of("with work that was not merged, or a conflict that was")
        : Optional.empty();
  }

  private Set<Integer> landed() {
    return files.getOrDefault(Optional.<String>empty(), Set.of());
  }

  /** The same effects, with a radar that finds two of the workers to collide now and then. */
  RunEffects withRadar(RunEffects own) {
    return new RunEffects() {
      @Override
      public CompletionStage<RunInput.Answer> perform(RunEffect.Task task) {
        List<RadarSurvey.Collision> collisions =
            edits % 2 == 0
                ? List.of(
                    new RadarSurvey.Collision(
                        "a",
                        "b",
                        List.of("file"),
                        Optional.of(edits % 4 == 0 ? List.of("a name is gone") : List.of())))
                : List.of();
        return task instanceof RunEffect.AskRadar
            ? completedFuture(
                new RunInput.RadarRead(
                    task.step(), new RadarSurvey(List.of("c", "a", "b"), collisions), List.of()))
            : own.perform(task);
      }

      @Override
      public void stop(long step) {
        own.stop(step);
      }

      @Override
      public CompletionStage<Void> close() {
        return own.close();
      }

      @Override
      public CompletionStage<Void> release() {
        return own.release();
      }
    };
  }

  @Override
  public void check(RunSpec spec) {}

  @Override
  public String checkoutId() {
    return "simulated";
  }

  @Override
  public Workspace open(String run, RunSpec spec) {
    exam.beginRun();
    files.clear();
    saved.clear();
    return isolate(run, spec, "", new Site("", Optional.empty(), snapshot(Set.of())));
  }

  @Override
  public MergingWorkspace isolate(String run, RunSpec spec, String member, Site from) {
    return new SimulatedWorkspace(
        new Site(
            Path.of("/simulated", member).toAbsolutePath().toString(),
            Optional.of(member),
            from.start()),
        from.start());
  }

  @Override
  public Workspace reopen(String run, RunSpec spec, Site site, Snapshot latest) {
    return new SimulatedWorkspace(site, latest);
  }

  private static Snapshot snapshot(Set<Integer> content) {
    return new Snapshot(
        content.stream().sorted().map(String::valueOf).collect(Collectors.joining("\n")),
        Optional.empty());
  }

  private static Set<Integer> content(Snapshot snapshot) {
    return snapshot.state().lines().map(Integer::valueOf).collect(Collectors.toSet());
  }

  private static Set<Integer> union(Set<Integer> one, Set<Integer> other) {
    return Stream.concat(one.stream(), other.stream())
        .collect(Collectors.toCollection(HashSet::new));
  }

  private static boolean conflicts(Set<Integer> own, Set<Integer> landed) {
    return !own.containsAll(landed)
        && own.stream().anyMatch(edit -> edit % 3 == 0 && !landed.contains(edit));
  }

  private final class SimulatedWorkspace implements MergingWorkspace, RewindableWorkspace {
    private final Site site;
    private final Optional<String> owner;
    private Set<Integer> latest;

    SimulatedWorkspace(Site site, Snapshot latest) {
      this.site = site;
      this.owner = site.branch().filter(member -> !member.isEmpty());
      this.latest = content(latest);
    }

    @Override
    public Site site() {
      return site;
    }

    @Override
    public Snapshot save(String message, boolean byMember) {
      return moveTo(files.getOrDefault(owner, Set.of()));
    }

    @Override
    public Inspection inspect(RunSpec spec, Snapshot save, Map<String, String> allowed) {
      return exam.inspect(save.state(), allowed);
    }

    @Override
    public Optional<CleanWorkspace> cleanWorkspace(RunSpec spec) {
      return Optional.of(exam.cleanWorkspace());
    }

    @Override
    public String diff(int limit) {
      return snapshot(latest).state();
    }

    @Override
    public List<MergeAttempt> merge(List<MergeOffer> offers) {
      List<MergeAttempt> attempts = new ArrayList<>();
      for (MergeOffer offer : offers) {
        boolean refused = conflicts(content(offer.work()), latest);
        attempts.add(
            new MergeAttempt(
                offer.member(),
                moveTo(refused ? latest : union(latest, content(offer.work()))),
                refused ? List.of("file") : List.of()));
      }
      return attempts;
    }

    @Override
    public WorktreeUpdate catchUp(Snapshot landed) {
      Optional<MergeConflict> conflict =
          Optional.of(new MergeConflict(snapshot(latest), landed, List.of("file"), List.of()))
              .filter(open -> conflicts(latest, content(landed)));
      return new WorktreeUpdate(
          moveTo(
              union(
                  union(latest, content(landed)),
                  conflict.isPresent() ? Set.of(MARKERS) : Set.of())),
          conflict);
    }

    @Override
    public WorktreeUpdate settle(MergeConflict conflict, boolean oneSideMeant) {
      return new WorktreeUpdate(
          snapshot(latest), Optional.of(conflict).filter(open -> latest.contains(MARKERS)));
    }

    @Override
    public void restore(Snapshot snapshot, int rewind) {
      moveTo(content(snapshot));
    }

    private Snapshot moveTo(Set<Integer> content) {
      latest = content;
      files.put(owner, content);
      saved.put(owner, content);
      return snapshot(content);
    }
  }
}
