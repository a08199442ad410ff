package dev.muster.orchestration.workspace.internal;

import dev.muster.core.git.internal.Git;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.workspace.domain.Site;
import dev.muster.orchestration.workspace.domain.Snapshot;
import dev.muster.orchestration.workspace.spi.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The user's own checkout. Nothing is committed, and the trees that tell its states apart go to an
 * object store of our own, so the repository's index, refs and objects stay as they are.
 */
final class InPlaceWorkspace extends RecordedWorkspace {
  private InPlaceWorkspace(Site site, TreeRecorder recorder, List<String> notices) {
    super(site, recorder, notices);
  }

  static Workspace open(Repository repository, Path scratch, RunSpec spec, List<String> notices)
      throws IOException {
    Path objects = scratch.resolve("objects");
    Files.writeString(
        Files.createDirectories(objects.resolve("info")).resolve("alternates"),
        repository.gitPath("objects") + "\n");
    Git git = repository.git().with("GIT_OBJECT_DIRECTORY", objects.toString());
    TreeRecorder recorder =
        new TreeRecorder(
            git,
            repository.root(),
            repository.gitPath("index"),
            scratch.resolve("index"),
            Set.of(),
            notices::add);
    if (!spec.copy().isEmpty()) {
      notices.add("nothing was copied, since the team works in place");
    }
    Snapshot start = new Snapshot(recorder.record(true), Optional.empty());
    return new InPlaceWorkspace(
        new Site(repository.root().toString(), Optional.empty(), start), recorder, notices);
  }

  @Override
  Snapshot keep(Snapshot before, String tree, String message) {
    return new Snapshot(tree, Optional.empty());
  }
}
