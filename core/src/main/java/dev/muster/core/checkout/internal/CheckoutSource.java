package dev.muster.core.checkout.internal;

import dev.muster.core.files.internal.PortableFiles;
import dev.muster.core.git.internal.Git;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The folder that a checkout is a copy of.
 *
 * @param repository empty unless the folder is the top of a work tree
 */
record CheckoutSource(Git git, Path root, Optional<Repository> repository) {
  /** Where git keeps what a work tree needs. */
  record Repository(Path gitFolder, Path objects, Path index, Path shallow, String objectFormat) {}

  /** Blocks. */
  static CheckoutSource at(Path root) {
    Git git = Git.find(root);
    Git.Output found =
        git.attempt(
            "rev-parse",
            "--path-format=absolute",
            "--show-toplevel",
            "--git-dir",
            "--git-path",
            "objects",
            "--git-path",
            "index",
            "--git-path",
            "shallow",
            "--show-object-format");
    List<String> lines = found.text().lines().toList();
    if (!found.succeeded()
        || lines.size() != 6
        || !PortableFiles.real(Path.of(lines.get(0))).equals(root)) {
      // With no ignore rules and no index, it may be a whole disk.
      return new CheckoutSource(git.within(Duration.ofMinutes(1)), root, Optional.empty());
    }
    return new CheckoutSource(
        git,
        root,
        Optional.of(
            new Repository(
                Path.of(lines.get(1)),
                Path.of(lines.get(2)),
                Path.of(lines.get(3)),
                Path.of(lines.get(4)),
                lines.get(5))));
  }

  /** Whether git would go to the network for some of its objects. Blocks. */
  boolean isPartialClone() throws IOException {
    Optional<Path> packs =
        repository.map(found -> found.objects().resolve("pack")).filter(Files::isDirectory);
    if (packs.isEmpty()) {
      return false;
    }
    try (Stream<Path> files = Files.list(packs.get())) {
      return files.anyMatch(file -> file.toString().endsWith(".promisor"));
    }
  }

  /** The same for all the worktrees of one repository. */
  String identity() {
    return repository
        .map(found -> found.objects() + " " + found.objectFormat())
        .orElse(root.toString());
  }
}
