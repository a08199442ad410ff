package dev.muster.examples.eclipse;

import dev.muster.core.MusterException;
import dev.muster.core.files.spi.FileEvents;
import dev.muster.jdbc.JdbcJournal;
import dev.muster.orchestration.Muster;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.eclipse.core.filebuffers.FileBuffers;
import org.eclipse.core.resources.IProject;
import org.eclipse.core.runtime.jobs.Job;

/** One {@link Muster} for each repository in use, and the jobs that make its blocking calls. */
final class Repositories {
  private final UiThread ui;
  private final WorkspaceEditors editors;
  private final UserSaves saves = new UserSaves(this::userSaved);
  private final Map<Path, Muster> musters = new ConcurrentHashMap<>();
  private boolean closed;

  Repositories(UiThread ui) {
    this.ui = ui;
    editors = new WorkspaceEditors(ui);
    FileBuffers.getTextFileBufferManager().addFileBufferListener(saves);
  }

  UiThread ui() {
    return ui;
  }

  /** A review and a team read the disk, so the editors are saved before either starts. */
  CompletableFuture<Void> saveEditors(Repository repository) {
    return editors.save(repository.root());
  }

  CompletableFuture<Repository> open(IProject project) {
    return inJob("Opening " + project.getName(), () -> openNow(project));
  }

  <T> CompletableFuture<T> inJob(String name, Supplier<T> work) {
    return new MusterJob<T>(name, monitor -> work.get(), () -> {}).start();
  }

  private synchronized Repository openNow(IProject project) {
    if (closed) {
      throw new CancellationException("the Muster plugin is stopped");
    }
    Path root = rootOf(project);
    Path state = Muster.defaultStateFolder(root);
    return new Repository(
        project, root, state, musters.computeIfAbsent(root, absent -> build(root, state)));
  }

  private Muster build(Path root, Path state) {
    Muster muster =
        Muster.builder()
            .project(root)
            .journal(JdbcJournal.sqlite(state.resolve("journal.db")))
            .agent(new PreferredAgent())
            .editor(editors)
            .fileEvents(new ResourceFeed(FileEvents.system()))
            .pauseOnClose()
            .build();
    // The first call makes them, and later ones come from the UI thread.
    muster.checkpoints();
    return muster;
  }

  private static Path rootOf(IProject project) {
    Path folder =
        WorkspacePaths.of(project)
            .orElseThrow(() -> new MusterException(project.getName() + " is not on a local disk"));
    return Stream.iterate(folder, Objects::nonNull, Path::getParent)
        .filter(parent -> Files.exists(parent.resolve(".git")))
        .findFirst()
        .orElse(folder);
  }

  private void userSaved(Path file) {
    musters.forEach(
        (root, muster) -> {
          if (file.startsWith(root)) {
            muster.checkpoints().userSaved(file);
          }
        });
  }

  /** Blocks until the agents are gone, and the jobs that waited for them have ended. */
  void close() throws InterruptedException {
    FileBuffers.getTextFileBufferManager().removeFileBufferListener(saves);
    synchronized (this) {
      closed = true;
    }
    musters.values().forEach(Muster::close);
    Job.getJobManager().join(MusterJob.FAMILY, null);
  }
}
