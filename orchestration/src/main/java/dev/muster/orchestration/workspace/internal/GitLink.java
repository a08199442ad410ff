package dev.muster.orchestration.workspace.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.muster.core.internal.Failures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.Consumer;

/**
 * A worktree's {@code .git} file. Without it, the git commands of later turns and gates would fail,
 * or find a repository further up, which may be the user's.
 */
final class GitLink {
  private final Path file;
  private final byte[] content;
  private final Path scratch;
  private final Consumer<String> notices;

  GitLink(Path worktree, String content, Path scratch, Consumer<String> notices) {
    this.file = worktree.resolve(".git");
    this.content = content.getBytes(ISO_8859_1);
    this.scratch = scratch;
    this.notices = notices;
  }

  /** Puts the file back if it is gone or changed, and keeps whatever had taken its place. */
  void restore() {
    try {
      if (isIntact()) {
        return;
      }
      String kept = "";
      if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
        Path aside = Files.createTempDirectory(scratch, "replaced-").resolve("git");
        kept = "; what had replaced it is in " + Files.move(file, aside);
      }
      Files.write(file, content);
      notices.accept("the worktree had lost its .git file, which was put back" + kept);
    } catch (IOException e) {
      notices.accept("the worktree's .git file could not be put back: " + Failures.describe(e));
    }
  }

  private boolean isIntact() throws IOException {
    return Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)
        && Files.size(file) == content.length
        && Arrays.equals(Files.readAllBytes(file), content);
  }
}
