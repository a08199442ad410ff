package dev.muster.orchestration.apply.internal;

import dev.muster.core.MusterException;
import dev.muster.core.files.internal.OwnerOnly;
import dev.muster.core.git.internal.Git;
import dev.muster.core.git.internal.Revisions;
import dev.muster.core.git.internal.Secrets;
import dev.muster.orchestration.workspace.domain.Site;
import dev.muster.orchestration.workspace.domain.Snapshot;
import dev.muster.orchestration.workspace.internal.GitCommands;
import dev.muster.orchestration.workspace.internal.GitProject;
import dev.muster.orchestration.workspace.internal.UncheckedIo;
import dev.muster.orchestration.workspace.internal.UserRepository;
import dev.muster.orchestration.workspace.internal.WorkspaceSecrets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Finds a workspace's saves in git, whether or not its folder is still there. Every call blocks.
 *
 * @param id the run's or the chat's
 */
public record WorkReader(GitProject project, String id) {
  private static final Duration FETCH_LIMIT = Duration.ofMinutes(1);

  /** For work that has no workspace yet. */
  public SavedWork nothing(SavedWork.Account account) {
    Snapshot none = new Snapshot("", Optional.empty());
    Git git = project.repository().git();
    return new SavedWork(id, git, none, none, Optional.empty(), () -> Secrets.NONE, account);
  }

  /**
   * The change between two saves of a workspace on this machine.
   *
   * @throws MusterException if git no longer has them, or the branch is gone and has not landed
   */
  public SavedWork read(Site site, Snapshot from, Snapshot to, SavedWork.Account account) {
    return read(site, from, to, account, Optional.empty());
  }

  /**
   * The same, for a workspace that may be on another machine.
   *
   * @param remotes present if it may be: where else to look than at the repository's own remotes
   */
  public SavedWork read(
      Site site,
      Snapshot from,
      Snapshot to,
      SavedWork.Account account,
      Optional<List<String>> remotes) {
    UserRepository repository = project.repository();
    // Members can make replace refs, which would show other files than were saved.
    Git git = repository.git().with("GIT_NO_REPLACE_OBJECTS", "1");
    String branch = site.branch().orElse(null);
    if (from.state().equals(to.state())) {
      return work(repository, git, site, from, to, account);
    }
    if (branch == null) {
      git = git.with("GIT_OBJECT_DIRECTORY", objects().toString());
      if (!Files.isDirectory(objects()) || !has(git, from) || !has(git, to)) {
        throw new MusterException(
            "the saves of "
                + id
                + ", which worked in place, are gone: it was cleaned, or had another state folder");
      }
    } else if (remotes.isPresent()) {
      git = has(git, to) ? git : fetch(git, branch, to, remotes.get());
    } else {
      requireBranch(git, branch, to);
    }
    return work(repository, git, site, from, to, account);
  }

  private SavedWork work(
      UserRepository repository,
      Git git,
      Site site,
      Snapshot from,
      Snapshot to,
      SavedWork.Account account) {
    Supplier<Secrets> secrets =
        () ->
            WorkspaceSecrets.stored(project.layout().scratch(id))
                .orElseGet(
                    () ->
                        Secrets.ignoredIn(
                            repository.git(), repository.root(), List.of(project.layout().root())));
    return new SavedWork(id, git, from, to, site.branch(), secrets, account);
  }

  private void requireBranch(Git git, String branch, Snapshot save) {
    String commit = GitCommands.commitOf(save);
    if (!has(git, save)) {
      throw new MusterException(
          "the branch " + branch + " is gone, and git no longer has its commit " + commit);
    }
    if (new Revisions(git).find(GitCommands.ref(branch)).isEmpty()
        && !git.attempt("merge-base", "--is-ancestor", commit, "HEAD").succeeded()
        && git.run("for-each-ref", "--count=1", "--contains", commit).text().isEmpty()) {
      throw new MusterException(
          "the branch "
              + branch
              + " is gone; to bring it back: git branch "
              + branch
              + " "
              + commit);
    }
  }

  /** Into the state folder, since looking at a change never writes the user's repository. */
  private Git fetch(Git user, String branch, Snapshot save, List<String> more) {
    UncheckedIo.run(() -> OwnerOnly.createFolders(objects()));
    Git git = UncheckedIo.get(() -> UserRepository.writingObjectsTo(user, objects()));
    Iterator<String> remotes =
        Stream.concat(more.stream(), new Revisions(user).remotes().stream()).distinct().iterator();
    while (!has(git, save)) {
      if (!remotes.hasNext()) {
        throw new MusterException(
            "the branch "
                + branch
                + " is neither here nor on a remote that answers; fetch it from the fleet's remote");
      }
      git.within(FETCH_LIMIT)
          .attempt(
              "fetch",
              "--quiet",
              "--no-tags",
              "--no-prune",
              "--no-write-fetch-head",
              "--no-recurse-submodules",
              "--refmap=",
              "--",
              remotes.next(),
              GitCommands.ref(branch));
    }
    return git;
  }

  private Path objects() {
    return project.layout().scratch(id).resolve("objects");
  }

  private static boolean has(Git git, Snapshot save) {
    return git.attempt("cat-file", "-e", save.commit().orElse(save.state())).succeeded();
  }
}
