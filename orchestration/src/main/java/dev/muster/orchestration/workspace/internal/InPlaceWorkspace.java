package dev.muster.orchestration.workspace.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.core.MusterException;
import dev.muster.core.files.internal.AtomicFile;
import dev.muster.core.git.internal.Git;
import dev.muster.core.git.internal.GitPath;
import dev.muster.core.git.internal.ReviewDiff;
import dev.muster.orchestration.workspace.domain.Patch;
import dev.muster.orchestration.workspace.domain.Site;
import dev.muster.orchestration.workspace.domain.Snapshot;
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
public final class InPlaceWorkspace extends GitWorkspace {
  private static final String START = "start";
  private static final String START_HEADER = "muster start 1\n";

  private final Git git;

  private InPlaceWorkspace(
      Git git, Site site, Snapshot latest, TreeRecorder recorder, List<String> notices) {
    super(site, latest, recorder, notices);
    this.git = git;
  }

  static GitWorkspace open(UserRepository repository, Path scratch) throws IOException {
    List<String> notices = new ArrayList<>();
    Git git = UserRepository.writingObjectsTo(repository.git(), scratch.resolve("objects"));
    WorkspaceNotes notes = new WorkspaceNotes("", Set.of(), Map.of(), Map.of());
    TreeRecorder recorder = recorder(repository, git, scratch, notes, notices);
    recorder.begin(repository.gitPath("index"), Set.of());
    Snapshot start = new Snapshot(recorder.recordAsFound(), Optional.empty());
    startCommit(repository.head(), scratch);
    Site site = new Site(repository.root().toString(), Optional.empty(), start);
    return new InPlaceWorkspace(git, site, start, recorder, notices);
  }

  static GitWorkspace reopen(UserRepository repository, Path scratch, Site site, Snapshot latest)
      throws IOException {
    List<String> notices = new ArrayList<>();
    WorkspaceNotes notes = WorkspaceNotes.read(scratch);
    Git git = UserRepository.writingObjectsTo(repository.git(), scratch.resolve("objects"));
    TreeRecorder recorder = recorder(repository, git, scratch, notes, notices);
    recorder.resume(latest.state());
    startCommit(repository.head(), scratch);
    return new InPlaceWorkspace(git, site, latest, recorder, notices);
  }

  private static TreeRecorder recorder(
      UserRepository repository,
      Git git,
      Path scratch,
      WorkspaceNotes notes,
      List<String> notices) {
    WorkspaceSecrets secrets =
        WorkspaceSecrets.open(
            scratch,
            () -> WorkspaceSecrets.ignoredIn(repository.git(), repository.root(), scratch));
    return new TreeRecorder(git, repository.root(), scratch, notes, secrets, notices::add);
  }

  /** As {@link #startCommit(Path)}; the first call for a run stores this commit as that. */
  static String startCommit(String head, Path scratch) throws IOException {
    if (!Files.exists(scratch.resolve(START))) {
      AtomicFile.write(scratch.resolve(START), (START_HEADER + head).getBytes(UTF_8));
    }
    return startCommit(scratch);
  }

  /**
   * The commit that was checked out when the run began. What an agent commits since is part of its
   * work, and has to be reviewed and searched for secrets like the rest.
   */
  public static String startCommit(Path scratch) {
    Path file = scratch.resolve(START);
    String text = UncheckedIo.get(() -> Files.readString(file));
    if (!text.matches(START_HEADER + "[0-9a-f]{40,64}")) {
      throw new MusterException(file + " is damaged, or was written by a newer version of Muster");
    }
    return text.substring(START_HEADER.length());
  }

  @Override
  public Optional<Patch> patch(Optional<String> base, int limit) {
    PatchReader patches = new PatchReader(git);
    List<GitPath> withheld = new ReviewDiff(git).inOtherRepositories();
    Fork fork = patches.fork(base, "HEAD");
    return Optional.of(masked(patches.of(fork, "HEAD", site().start().state(), withheld, limit)));
  }

  @Override
  Snapshot store(String tree, String message) {
    return new Snapshot(tree, Optional.empty());
  }

  @Override
  List<String> notOnBranch() {
    return List.of();
  }
}
