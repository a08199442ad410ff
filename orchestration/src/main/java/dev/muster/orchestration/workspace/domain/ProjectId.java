package dev.muster.orchestration.workspace.domain;

/**
 * What tells a project from others that share its journal, even once its folder has been renamed.
 *
 * @param folder the top of its work tree; empty to stand for every clone of the repository
 * @param inode that folder's number on its file system; empty if it has none
 * @param firstCommit where its history begins
 */
public record ProjectId(String folder, String inode, String firstCommit) {
  /** The id that all of the repository's clones answer to. */
  public ProjectId ofAnyClone() {
    return new ProjectId("", "", firstCommit);
  }
}
