package dev.muster.orchestration.workspace.internal;

import dev.muster.core.files.internal.TempFolder;
import dev.muster.core.git.internal.Git;
import dev.muster.core.git.internal.PrivateIndex;
import dev.muster.core.machine.internal.Immutable;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.workspace.domain.Inspection;
import dev.muster.orchestration.workspace.domain.Patch;
import dev.muster.orchestration.workspace.domain.Site;
import dev.muster.orchestration.workspace.domain.Snapshot;
import dev.muster.orchestration.workspace.spi.Workspace;
import java.util.List;
import java.util.Map;

/** What a worktree and the user's own checkout have in common as workspaces. */
abstract class GitWorkspace implements Workspace {
  final TreeRecorder recorder;

  /** The recorder adds to it too. */
  final List<String> notices;

  private volatile Site site;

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

  final void moveStart(Snapshot start) {
    site = new Site(site.folder(), site.branch(), start);
  }

  @Override
  public synchronized Snapshot save(String message, boolean byMember) {
    return keep(recorder.record(byMember), message);
  }

  final synchronized Snapshot keep(String tree, String message) {
    latest = store(tree, WorkspaceSecrets.maskMessage(recorder.rule().secrets().rule(), message));
    return latest;
  }

  @Override
  public final String diff(int limit) {
    return diff(site.start(), limit);
  }

  @Override
  public final synchronized String diff(Snapshot since, int limit) {
    StringBuilder diff = new StringBuilder(recorder.diff(since.state(), latest.state(), limit));
    recorder
        .leftOutNotices()
        .forEach(notice -> diff.append("\n[Note: ").append(notice).append(']'));
    return maskKeys(diff.toString());
  }

  /** What members wrote that no save holds. */
  abstract List<String> notOnBranch();

  /** Members can make replace refs, which would show other files than a clone of the branch has. */
  @Override
  public final synchronized Inspection inspect(
      RunSpec spec, Snapshot save, Map<String, String> allowed) {
    String start = site.start().state();
    try (TempFolder temp = TempFolder.in(recorder.scratch(), "inspection-")) {
      Git git =
          UncheckedIo.get(
                  () ->
                      UserRepository.writingObjectsTo(
                          recorder.rule().git(), temp.path().resolve("objects")))
              .with("GIT_NO_REPLACE_OBJECTS", "1");
      PrivateIndex index = new PrivateIndex(temp.path().resolve("index"));
      WorkInspector inspector = new WorkInspector(git, start, save.state());
      boolean same = start.equals(save.state()) && allowed.isEmpty();
      return new Inspection(
          same ? List.of() : inspector.files(),
          same
              ? List.of()
              : new EditedChecks(git, index, spec, start, save.state(), allowed)
                  .describe(this::maskKeys),
          same ? List.of() : inspector.conflictMarkers(allowed.keySet()),
          // It only explains why a check fails on the clean checkout.
          CleanClone.isNeeded(spec) ? notOnBranch() : List.of(),
          save.commit().isPresent());
    }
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
  public synchronized void afterSetup() {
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
