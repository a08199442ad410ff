package dev.muster.orchestration;

import dev.muster.checkpoint.Checkpoints;
import dev.muster.checkpoint.internal.RunCheckpoints;
import dev.muster.convergence.Radar;
import dev.muster.core.engine.internal.Engine;
import dev.muster.core.files.internal.Digests;
import dev.muster.orchestration.apply.internal.ChangeApplier;
import dev.muster.orchestration.run.internal.RunChanges;
import dev.muster.orchestration.run.internal.RunStore;
import dev.muster.orchestration.workspace.internal.GitProject;
import dev.muster.orchestration.workspace.internal.ProjectFolders;
import dev.muster.review.Change;
import dev.muster.review.Review;
import dev.muster.review.ReviewOptions;
import dev.muster.review.ReviewPanel;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The checkpoints, radar and review panel that a project's runs and chats share, opened at first
 * use.
 */
final class ProjectServices {
  private final RunStore store;
  private final Optional<GitProject> onDisk;
  private final Optional<Consumer<Checkpoints.Builder>> checkpointSettings;
  private final Consumer<Radar.Builder> radarSettings;
  private final CopyOnWriteArrayList<String> remotes = new CopyOnWriteArrayList<>();
  private @Nullable Checkpoints checkpoints;
  private @Nullable ReviewPanel panel;
  private @Nullable Radar radar;
  private volatile boolean closed;

  /** Starting the radar runs git, which calls for the checkpoints must not wait for. */
  private final Object radarLock = new Object();

  ProjectServices(
      RunStore store,
      Optional<GitProject> onDisk,
      Optional<Consumer<Checkpoints.Builder>> checkpointSettings,
      Consumer<Radar.Builder> radarSettings) {
    this.radarSettings = radarSettings;
    this.store = store;
    this.onDisk = onDisk;
    this.checkpointSettings = checkpointSettings;
  }

  RunStore store() {
    return store;
  }

  Optional<ProjectFolders> folders() {
    return onDisk.map(project -> ProjectFolders.of(project.folder(), project.state()));
  }

  /** Empty if there is nowhere to store any. */
  Optional<Checkpoints> checkpointsIfStored() {
    return onDisk.isPresent() || checkpointSettings.isPresent()
        ? Optional.of(checkpoints())
        : Optional.empty();
  }

  private void requireOpen() {
    if (closed) {
      throw new IllegalStateException("this Muster is closed");
    }
  }

  /** Its name is not the default one, which a radar of the host's on the same journal may have. */
  Radar radar() {
    synchronized (radarLock) {
      requireOpen();
      if (radar == null) {
        Engine engine = store.engine();
        ProjectFolders folders =
            folders()
                .orElseThrow(() -> new IllegalStateException("only a project on disk has a radar"));
        Radar.Builder builder =
            Radar.builder(folders.usersCheckout())
                .name("project-" + Digests.hex(folders.usersCheckout().toString(), 8))
                .allWorktrees()
                .scratch(folders.state().root().resolve("radar"))
                .settle(Duration.ofMillis(250))
                .sharedJournal(engine.journal())
                .scheduler(engine.scheduler())
                .executor(engine.executor())
                .ids(engine::newId);
        radarSettings.accept(builder);
        radar = store.events().follow(builder.build());
      }
      return radar;
    }
  }

  synchronized Review review(Change change, ReviewOptions options) {
    requireOpen();
    return panel()
        .start(change, options, review -> store.events().follow(review, Optional.empty()));
  }

  synchronized Checkpoints checkpoints() {
    requireOpen();
    if (checkpoints == null) {
      Engine engine = store.engine();
      Checkpoints.Builder builder =
          Checkpoints.builder()
              .scheduler(engine.scheduler())
              .executor(engine.executor())
              .ids(engine::newId)
              .conversations(store.sessions().conversations());
      onDisk.ifPresent(
          project ->
              builder
                  .project(project.folder())
                  .store(project.state().resolve("snapshots"))
                  .leaveOut(project.state()));
      checkpointSettings.ifPresent(settings -> settings.accept(builder));
      checkpoints = store.events().follow(builder.build());
    }
    return checkpoints;
  }

  /** A remote through which a fleet moves commits, and where a change may have to be looked for. */
  void addRemote(String remote) {
    remotes.addIfAbsent(remote);
  }

  RunChanges changes() {
    return new RunChanges(store, requireOnDisk(), remotes);
  }

  private GitProject requireOnDisk() {
    return onDisk.orElseThrow(
        () -> new IllegalStateException("only a project on disk has changes to show and apply"));
  }

  ChangeApplier applier() {
    return new ChangeApplier(store.engine(), requireOnDisk(), this::checkpoints);
  }

  synchronized ReviewPanel panel() {
    if (panel == null) {
      Engine engine = store.engine();
      ReviewPanel.Builder builder =
          ReviewPanel.builder()
              .scheduler(engine.scheduler())
              .executor(engine.executor())
              .sharedJournal(engine.journal())
              .privateVariables(engine.privateVariables())
              .ids(engine::newId);
      onDisk.map(GitProject::state).ifPresent(builder::state);
      panel = builder.build();
    }
    return panel;
  }

  /**
   * Opens no checkpoints from now on, and closes the engine and all else once the runs have
   * stopped.
   */
  void closeAfter(CompletableFuture<Void> stopped) {
    synchronized (this) {
      closed = true;
    }
    store.engine().closeAfter(stopped, this::close);
  }

  private void close() {
    Checkpoints openCheckpoints;
    ReviewPanel openPanel;
    synchronized (this) {
      openCheckpoints = checkpoints;
      openPanel = panel;
    }
    Radar openRadar;
    synchronized (radarLock) {
      openRadar = radar;
    }
    if (openCheckpoints != null) {
      RunCheckpoints.of(openCheckpoints).abandonTurns();
    }
    try (openCheckpoints;
        openPanel;
        openRadar) {
      // Closes them from the last to the first, each even if another fails.
    } finally {
      store.events().close();
    }
  }
}
