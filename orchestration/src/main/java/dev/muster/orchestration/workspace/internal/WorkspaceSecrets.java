package dev.muster.orchestration.workspace.internal;

import dev.muster.core.git.internal.Git;
import dev.muster.core.git.internal.GitPath;
import dev.muster.core.git.internal.Secrets;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A workspace's {@link Secrets}, kept in its scratch folder from its start. They only ever grow.
 * Every call but {@link #rule} and {@link #fileIn} blocks.
 */
public final class WorkspaceSecrets {
  private static final Pattern WORD = Pattern.compile("\\S*[^\\s.,;:)]");

  private final Path scratch;
  private volatile Secrets rule;

  private WorkspaceSecrets(Path scratch, Secrets rule) {
    this.scratch = scratch;
    this.rule = rule;
  }

  /**
   * Those that are stored.
   *
   * @param otherwise for a new workspace, and one that a version without this file began
   */
  static WorkspaceSecrets open(Path scratch, Supplier<Secrets> otherwise) {
    Optional<Secrets> stored = stored(scratch);
    WorkspaceSecrets secrets = new WorkspaceSecrets(scratch, stored.orElseGet(otherwise));
    if (stored.isEmpty()) {
      secrets.store(secrets.rule);
    }
    return secrets;
  }

  public static Optional<Secrets> stored(Path scratch) {
    return UncheckedIo.get(() -> Secrets.read(fileIn(scratch)));
  }

  /** What a work tree ignores now, but for the state folder that this scratch folder is in. */
  static Secrets ignoredIn(Git git, Path root, Path scratch) {
    return Secrets.ignoredIn(git, root, stateFolder(scratch));
  }

  /** The same, for a worktree that has only the commits of this checkout. */
  static Secrets forWorktreeOf(UserRepository user, Path scratch) {
    return forWorktreeOf(user, Secrets.ignoredPaths(user.git()), scratch);
  }

  static Secrets forWorktreeOf(UserRepository user, List<GitPath> ignored, Path scratch) {
    return Secrets.among(
            user.git(),
            user.root(),
            Secrets.withSubmodules(user.git(), user.root(), ignored),
            stateFolder(scratch))
        .elsewhere();
  }

  private static List<Path> stateFolder(Path scratch) {
    return List.of(scratch.resolve("../..").normalize());
  }

  /** A report may quote a secret's line in mid-sentence, so each word is tried as one too. */
  public static String maskMessage(Secrets secrets, String message) {
    return WORD.matcher(secrets.mask(message))
        .replaceAll(word -> Matcher.quoteReplacement(secrets.mask(word.group())));
  }

  Secrets rule() {
    return rule;
  }

  public static Path fileIn(Path scratch) {
    return scratch.resolve("secrets");
  }

  void addIgnored(Git git, Path root) {
    add(ignoredIn(git, root, scratch));
  }

  void add(Secrets more) {
    Secrets all = rule.plus(more);
    if (!all.equals(rule)) {
      store(all);
    }
  }

  private void store(Secrets next) {
    UncheckedIo.run(() -> next.write(fileIn(scratch)));
    rule = next;
  }
}
