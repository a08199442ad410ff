package dev.muster.orchestration.workspace.spi;

import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.workspace.domain.Site;
import java.util.Optional;

/**
 * A project that can give members workspaces of their own. In a run that has such members, every
 * workspace that it opens or reopens must be a {@link MergingWorkspace}.
 */
public interface IsolatingProject extends Project {
  /**
   * Makes a workspace that a member has to itself. It is called for several members at once, and no
   * agent is prompted until it returns, so leave what is slow to {@link
   * MergingWorkspace#writeFiles}.
   *
   * @param from the run's own workspace, whose start it shares
   */
  MergingWorkspace isolate(String run, RunSpec spec, String member, Site from);

  @Override
  default Optional<IsolatingProject> isolating() {
    return Optional.of(this);
  }
}
