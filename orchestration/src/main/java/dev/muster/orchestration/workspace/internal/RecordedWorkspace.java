package dev.muster.orchestration.workspace.internal;

import dev.muster.core.machine.internal.Immutable;
import dev.muster.orchestration.workspace.domain.Site;
import dev.muster.orchestration.workspace.domain.Snapshot;
import dev.muster.orchestration.workspace.spi.Workspace;
import java.util.List;

/** What a worktree and the user's own checkout have in common as workspaces. */
abstract class RecordedWorkspace implements Workspace {
  private final Site site;
  private final TreeRecorder recorder;
  private final List<String> notices;
  private Snapshot latest;

  /**
   * @param notices the list that the recorder also adds to
   */
  RecordedWorkspace(Site site, Snapshot latest, TreeRecorder recorder, List<String> notices) {
    this.site = site;
    this.recorder = recorder;
    this.notices = notices;
    this.latest = latest;
  }

  /** Keeps a tree, which may be the same as before. */
  abstract Snapshot keep(Snapshot before, String tree, String message);

  final synchronized Snapshot latest() {
    return latest;
  }

  /** Notes that the files have been made into another save. */
  final synchronized void moved(Snapshot to) {
    latest = to;
  }

  @Override
  public final Site site() {
    return site;
  }

  @Override
  public final synchronized Snapshot save(String message, boolean byMember) {
    latest = keep(latest, recorder.record(byMember), message);
    return latest;
  }

  @Override
  public final synchronized String diff(int limit) {
    return recorder.diff(site.start().state(), latest.state(), limit);
  }

  @Override
  public final synchronized List<String> takeNotices() {
    List<String> taken = Immutable.last(notices.stream().distinct().toList(), 20);
    notices.clear();
    return taken;
  }
}
