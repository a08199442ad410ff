package dev.muster.orchestration.workspace.internal;

import dev.muster.core.machine.internal.Immutable;
import dev.muster.orchestration.workspace.domain.Patch;
import dev.muster.orchestration.workspace.domain.Site;
import dev.muster.orchestration.workspace.domain.Snapshot;
import dev.muster.orchestration.workspace.spi.Workspace;
import java.util.List;

/** What a worktree and the user's own checkout have in common as workspaces. */
abstract class RecordedWorkspace implements Workspace, GitWorkspace {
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
    latest = keep(latest, recorder.record(byMember), secrets().rule().maskKeys(message));
    return latest;
  }

  @Override
  public final synchronized String diff(int limit) {
    StringBuilder diff =
        new StringBuilder(recorder.diff(site.start().state(), latest.state(), limit));
    recorder
        .whatIsLeftOut()
        .forEach(sentence -> diff.append("\n[Note: ").append(sentence).append(']'));
    return secrets().rule().maskKeys(diff.toString());
  }

  final Patch masked(Patch patch) {
    return new Patch(
        patch.base(), patch.from(), secrets().rule().maskKeys(patch.diff()), patch.whole());
  }

  @Override
  public final WorkspaceSecrets secrets() {
    return recorder.rule().secrets();
  }

  @Override
  public final synchronized void afterSetup() {
    secrets().addIgnored(recorder.rule().git(), recorder.rule().root());
  }

  @Override
  public final synchronized List<String> takeNotices() {
    List<String> taken = Immutable.last(notices.stream().distinct().toList(), 20);
    notices.clear();
    return taken;
  }
}
