package dev.muster.orchestration.workspace.internal;

import dev.muster.core.git.internal.Git;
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
  private final Git git;

  private InPlaceWorkspace(
      Git git, Site site, Snapshot latest, TreeRecorder recorder, List<String> notices) {
    super(site, latest, recorder, notices);
    this.git = git;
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
    return new InPlaceWorkspace(git(repository, scratch), site, latest, recorder, notices);
  }

  private static void borrowObjects(Repository repository, Path scratch) throws IOException {
    Files.writeString(
        Files.createDirectories(scratch.resolve("objects").resolve("info")).resolve("alternates"),
        repository.gitPath("objects") + "\n");
  }

  private static TreeRecorder recorder(
      Repository repository, Path scratch, WorkspaceNotes notes, List<String> notices) {
    return new TreeRecorder(
        git(repository, scratch), repository.root(), scratch, notes, notices::add);
  }

  private static Git git(Repository repository, Path scratch) {
    return repository.git().with("GIT_OBJECT_DIRECTORY", scratch.resolve("objects").toString());
  }

  @Override
  public Optional<Patch> patch(Optional<String> base, int limit) {
    return Optional.of(new Patches(git).of(base, "HEAD", site().start().state(), limit));
  }

  @Override
  Snapshot keep(Snapshot before, String tree, String message) {
    return new Snapshot(tree, Optional.empty());
  }
}
