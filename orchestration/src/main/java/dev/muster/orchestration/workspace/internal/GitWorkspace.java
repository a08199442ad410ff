package dev.muster.orchestration.workspace.internal;

import dev.muster.core.machine.internal.Immutable;
import dev.muster.orchestration.workspace.domain.Patch;
import dev.muster.orchestration.workspace.domain.Site;
import dev.muster.orchestration.workspace.domain.Snapshot;
import dev.muster.orchestration.workspace.spi.Workspace;
import java.util.List;

/** What a worktree and the user's own checkout have in common as workspaces. */
abstract class GitWorkspace implements Workspace {
  final TreeRecorder recorder;

  /** The recorder adds to it too. */
  final List<String> notices;

  private final Site site;

  /** The last save. Guarded by this. */
  Snapshot latest;

  GitWorkspace(Site site, Snapshot latest, TreeRecorder recorder, List<String> notices) {
    this.site = site;
    this.recorder = recorder;
    this.notices = notices;
    this.latest = latest;
  }

  /** Makes a save of a tree, which may be the same as the last. */
  abstract Snapshot store(String tree, String message);

  @Override
  public final Site site() {
    return site;
  }

  @Override
  public final synchronized Snapshot save(String message, boolean byMember) {
    latest = store(recorder.record(byMember), maskKeys(message));
    return latest;
  }

  @Override
  public final synchronized String diff(int limit) {
    StringBuilder diff =
        new StringBuilder(recorder.diff(site.start().state(), latest.state(), limit));
    recorder
        .leftOutNotices()
        .forEach(notice -> diff.append("\n[Note: ").append(notice).append(']'));
    return maskKeys(diff.toString());
  }

  final Patch masked(Patch patch) {
    return new Patch(
        patch.base(),
        patch.from(),
        maskKeys(patch.diff()),
        patch.whole(),
        patch.messages().map(this::maskKeys));
  }

  private String maskKeys(String text) {
    return recorder.rule().secrets().rule().maskKeys(text);
  }

  /** What a setup command leaves ignored, such as a token that it fetched, is a secret. */
  @Override
  public final synchronized void afterSetup() {
    LeftOutFiles rule = recorder.rule();
    rule.secrets().addIgnored(rule.git(), rule.root());
  }

  @Override
  public final synchronized List<String> takeNotices() {
    List<String> taken = Immutable.last(notices.stream().distinct().toList(), 20);
    notices.clear();
    return taken;
  }
}
