package dev.muster.orchestration.workspace.internal;

import dev.muster.core.MusterException;
import dev.muster.core.engine.internal.Failures;
import dev.muster.core.process.internal.Orphans;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.workspace.domain.Site;
import dev.muster.orchestration.workspace.domain.Snapshot;
import dev.muster.orchestration.workspace.spi.Project;
import dev.muster.orchestration.workspace.spi.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A git repository. The whole of it is the project, whichever of its folders was named. */
public final class GitProject implements Project {
  private final Path folder;
  private final Path state;

  public GitProject(Path folder, Path state) {
    this.folder = folder.toAbsolutePath().normalize();
    this.state = state;
  }

  @Override
  public void check(RunSpec spec) {
    Repository repository = Repository.at(folder);
    Path realState = StateFolders.real(state);
    if (Files.exists(realState) && !Files.isDirectory(realState)) {
      throw new MusterException("the state folder " + realState + " is a file");
    }
    if (isSeenByGit(repository, realState)) {
      throw new MusterException(
          "the state folder "
              + realState
              + " is inside the work tree; choose one outside it, or one that git ignores");
    }
    if (!spec.inPlace()
        && repository
            .git()
            .attempt("show-ref", "--verify", "--quiet", "refs/heads/muster")
            .succeeded()) {
      throw new MusterException(
          "a branch named 'muster' keeps git from making branches under muster/; rename it");
    }
  }

  private static boolean isSeenByGit(Repository repository, Path path) {
    if (!path.startsWith(repository.root()) || path.startsWith(repository.root().resolve(".git"))) {
      return false;
    }
    return !repository
        .git()
        .attempt("check-ignore", "--quiet", "--", path.resolve("journal").toString())
        .succeeded();
  }

  @Override
  public String checkoutId() {
    return Repository.at(folder).root().toString();
  }

  @Override
  public Workspace open(String run, RunSpec spec) {
    Repository repository = Repository.at(folder);
    List<String> notices = new ArrayList<>();
    if (!StateFolders.real(folder).equals(repository.root())) {
      notices.add(
          "the team works from the repository's root, "
              + repository.root()
              + ", and so do commands");
    }
    try {
      Path scratch = Files.createDirectories(scratch(run));
      return spec.inPlace()
          ? InPlaceWorkspace.open(takeOver(repository.root()), scratch, spec, notices)
          : WorktreeWorkspace.create(
              repository.workingFor(worktree(run)),
              scratch,
              worktree(run),
              branch(run, spec.goal()),
              spec,
              notices);
    } catch (IOException e) {
      throw new MusterException(Failures.describe(e), e);
    }
  }

  @Override
  public Workspace reopen(String run, RunSpec spec, Site site, Snapshot latest) {
    Repository repository = takeOver(Path.of(site.folder()));
    try {
      return spec.inPlace()
          ? InPlaceWorkspace.reopen(repository, scratch(run), site, latest)
          : WorktreeWorkspace.reopen(repository, scratch(run), site, latest);
    } catch (IOException e) {
      throw new MusterException(Failures.describe(e), e);
    }
  }

  @Override
  public void discard(String run, RunSpec spec) {
    if (spec.inPlace()) {
      takeOver(Repository.at(folder).root());
    } else {
      WorktreeWorkspace.discard(takeOver(worktree(run)), worktree(run), branch(run, spec.goal()));
    }
  }

  /** Ends the git and the commands that a killed host left at work for a workspace. */
  private Repository takeOver(Path workspace) {
    Orphans.endMarked(Orphans.markerFor(workspace));
    return Repository.at(folder).workingFor(workspace);
  }

  private Path scratch(String run) {
    return StateFolders.real(state).resolve("runs").resolve(run);
  }

  private Path worktree(String run) {
    return StateFolders.real(state).resolve("worktrees").resolve(run);
  }

  /** A few words of the goal, so that a list of branches can be read, then the id. */
  static String branch(String run, String goal) {
    String plain =
        Normalizer.normalize(Excerpts.line(goal, 200), Normalizer.Form.NFD)
            .replaceAll("\\p{M}", "");
    StringBuilder name = new StringBuilder();
    Matcher word = Pattern.compile("[a-z0-9]{1,30}").matcher(plain.toLowerCase(Locale.ROOT));
    while (word.find() && name.length() + word.group().length() <= 32) {
      name.append(word.group()).append('-');
    }
    return "muster/" + name + run;
  }
}
