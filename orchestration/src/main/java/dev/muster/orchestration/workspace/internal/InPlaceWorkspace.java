package dev.muster.orchestration.workspace.internal;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;

import dev.muster.core.MusterException;
import dev.muster.core.git.internal.Git;
import dev.muster.core.git.internal.GitPath;
import dev.muster.core.git.internal.ReviewDiff;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.workspace.domain.Patch;
import dev.muster.orchestration.workspace.domain.Site;
import dev.muster.orchestration.workspace.domain.Snapshot;
import dev.muster.orchestration.workspace.spi.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The user's own checkout. Nothing is committed, and the trees that tell its states apart go to an
 * object store of our own, so the repository's index, refs and objects stay as they are.
 */
final class InPlaceWorkspace extends RecordedWorkspace {
  private static final String START = "start";
  private static final String START_HEADER = "muster start 1\n";

  private final Git git;
  private final String startCommit;

  private InPlaceWorkspace(
      Git git,
      String startCommit,
      Site site,
      Snapshot latest,
      TreeRecorder recorder,
      List<String> notices) {
    super(site, latest, recorder, notices);
    this.git = git;
    this.startCommit = startCommit;
  }

  static Workspace open(Repository repository, Path scratch, RunSpec spec, List<String> notices)
      throws IOException {
    borrowObjects(repository, scratch);
    TreeRecorder recorder =
        recorder(
            repository, scratch, new WorkspaceNotes("", Set.of(), Map.of(), Map.of()), notices);
    recorder.begin(repository.gitPath("index"));
    if (!spec.copy().isEmpty()) {
      notices.add("nothing was copied, since the team works in place");
    }
    Snapshot start = new Snapshot(recorder.recordAsFound(), Optional.empty());
    return new InPlaceWorkspace(
        git(repository, scratch),
        startCommit(repository.head(), scratch),
        new Site(repository.root().toString(), Optional.empty(), start),
        start,
        recorder,
        notices);
  }

  static Workspace reopen(Repository repository, Path scratch, Site site, Snapshot latest)
      throws IOException {
    List<String> notices = new ArrayList<>();
    TreeRecorder recorder = recorder(repository, scratch, WorkspaceNotes.read(scratch), notices);
    borrowObjects(repository, scratch);
    recorder.resume(latest.state());
    return new InPlaceWorkspace(
        git(repository, scratch),
        startCommit(repository.head(), scratch),
        site,
        latest,
        recorder,
        notices);
  }

  private static void borrowObjects(Repository repository, Path scratch) throws IOException {
    Files.writeString(
        Files.createDirectories(scratch.resolve("objects").resolve("info")).resolve("alternates"),
        repository.gitPath("objects") + "\n");
  }

  private static TreeRecorder recorder(
      Repository repository, Path scratch, WorkspaceNotes notes, List<String> notices) {
    WorkspaceSecrets secrets =
        WorkspaceSecrets.open(
            scratch,
            () -> WorkspaceSecrets.ignoredIn(repository.git(), repository.root(), scratch));
    return new TreeRecorder(
        git(repository, scratch), repository.root(), scratch, notes, secrets, notices::add);
  }

  /**
   * The commit that was checked out when this was first asked for a run. What an agent commits
   * since is part of its work, and has to be reviewed and searched for secrets like the rest.
   */
  static String startCommit(String head, Path scratch) throws IOException {
    Path file = scratch.resolve(START);
    if (!Files.exists(file)) {
      Path draft =
          Files.writeString(
              scratch.resolve(START + ".new"),
              START_HEADER + head,
              CREATE,
              TRUNCATE_EXISTING,
              SYNC);
      Files.move(draft, file, ATOMIC_MOVE);
    }
    String text = Files.readString(file);
    if (!text.matches(START_HEADER + "[0-9a-f]{40,64}")) {
      throw new MusterException(file + " is damaged, or was written by a newer version of Muster");
    }
    return text.substring(START_HEADER.length());
  }

  @Override
  public String startCommit() {
    return startCommit;
  }

  private static Git git(Repository repository, Path scratch) {
    return repository.git().with("GIT_OBJECT_DIRECTORY", scratch.resolve("objects").toString());
  }

  @Override
  public Optional<Patch> patch(Optional<String> base, int limit) {
    Patches patches = new Patches(git);
    List<GitPath> withheld = new ReviewDiff(git).inOtherRepositories();
    Fork fork = patches.fork(base, "HEAD");
    return Optional.of(masked(patches.of(fork, "HEAD", site().start().state(), withheld, limit)));
  }

  @Override
  Snapshot keep(Snapshot before, String tree, String message) {
    return new Snapshot(tree, Optional.empty());
  }
}
