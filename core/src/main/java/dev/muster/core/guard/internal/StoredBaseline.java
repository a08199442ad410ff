package dev.muster.core.guard.internal;

import dev.muster.core.MusterException;
import dev.muster.core.files.internal.AtomicFile;
import dev.muster.core.files.internal.PortableFiles;
import dev.muster.core.git.internal.Git;
import dev.muster.core.git.internal.GitFiles;
import dev.muster.core.git.internal.PrivateIndex;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.function.Predicate;

/**
 * A {@link Baseline} in a folder of its own, where a later host can find it. Every method blocks.
 *
 * <p>The folder holds {@code index}, {@code copies} and, written last, {@code baseline.properties}:
 * {@code version}, {@code root}, {@code git} if there is a repository, {@code head} if that has a
 * commit, and each stamp under a slash and its path.
 */
record StoredBaseline(Path home) {
  private static final String VERSION = "1";

  /**
   * Takes the baseline of a folder; of its whole work tree, if it is in one that does not ignore
   * it.
   *
   * @param justSaved whether all who may write there have had their work saved in git's index. Git
   *     reads each file that is as new as its index to the second, which after a checkout may be
   *     all of them; that is then left for the comparison at the turn's end.
   */
  Baseline take(Path folder, boolean justSaved) throws IOException {
    Path real = PortableFiles.real(folder);
    Optional<Path> top = workTree(real);
    Optional<Path> gitFolder = top.flatMap(GitFiles::gitFolder);
    boolean hasIndex = gitFolder.isPresent() && index().copyFrom(gitFolder.get().resolve("index"));
    Optional<FileTime> written =
        hasIndex && justSaved
            ? Optional.of(Files.getLastModifiedTime(index().file()))
            : Optional.empty();
    if (written.isPresent()) {
      Files.setLastModifiedTime(
          index().file(), FileTime.from(written.get().toInstant().plusSeconds(1)));
    }
    Baseline baseline = Baseline.take(listing(top.orElse(real), gitFolder), home.resolve("copies"));
    if (written.isPresent()) {
      Files.setLastModifiedTime(index().file(), written.get());
    }
    Properties stored = new Properties();
    stored.setProperty("version", VERSION);
    stored.setProperty("root", baseline.listing().root().toString());
    gitFolder.ifPresent(found -> stored.setProperty("git", found.toString()));
    baseline.head().ifPresent(head -> stored.setProperty("head", head.text()));
    baseline.stamps().forEach((path, stamp) -> stored.setProperty("/" + path, stamp));
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    stored.store(bytes, null);
    AtomicFile.writeUnsynced(file(), bytes.toByteArray());
    return baseline;
  }

  /** Empty if it was never finished. */
  Optional<Baseline> read() throws IOException {
    if (!Files.exists(file())) {
      return Optional.empty();
    }
    Properties stored = new Properties();
    try (InputStream in = Files.newInputStream(file())) {
      stored.load(in);
    }
    if (!VERSION.equals(stored.getProperty("version"))) {
      throw new MusterException(file() + " has a format that this Muster does not read");
    }
    Map<String, String> stamps = new LinkedHashMap<>();
    stored.stringPropertyNames().stream()
        .filter(key -> key.startsWith("/"))
        .forEach(key -> stamps.put(key.substring(1), stored.getProperty(key, "")));
    FolderListing listing =
        listing(
            Path.of(stored.getProperty("root", "")),
            Optional.ofNullable(stored.getProperty("git")).map(Path::of));
    return Optional.of(
        new Baseline(
            listing,
            home.resolve("copies"),
            stamps,
            HeadPosition.parse(stored.getProperty("head", ""))));
  }

  /**
   * Takes the agent's commits off their branch, and puts git's index back. It comes before the
   * files are taken back, which keeps what those commits held.
   *
   * @return a notice, if there were any
   */
  List<String> dropCommits(Baseline baseline, Predicate<Instant> byAgent) throws IOException {
    Optional<Git> git = baseline.listing().git();
    Optional<String> dropped =
        git.flatMap(found -> baseline.head().flatMap(head -> head.dropCommits(found, byAgent)));
    if (dropped.isEmpty()) {
      return List.of();
    }
    Path gitFolder = Path.of(git.orElseThrow().run("rev-parse", "--absolute-git-dir").text());
    Path lock = gitFolder.resolve("index.lock");
    if (Files.exists(index().file()) && Files.notExists(lock)) {
      Files.copy(index().file(), lock, StandardCopyOption.COPY_ATTRIBUTES);
      Files.move(lock, gitFolder.resolve("index"), StandardCopyOption.ATOMIC_MOVE);
    }
    return List.of(
        "the turn may not edit, so its commits, up to "
            + dropped.get().substring(0, 10)
            + ", were taken off the branch");
  }

  /** Notes that the turn is still running. */
  void touch() throws IOException {
    Files.setLastModifiedTime(file(), FileTime.from(Instant.now()));
  }

  /** When the turn was last known to be running. */
  Instant touched() throws IOException {
    return Files.getLastModifiedTime(file()).toInstant();
  }

  private Path file() {
    return home.resolve("baseline.properties");
  }

  /** It names the git folder outright, since an agent can remove or rewrite a {@code .git} file. */
  private FolderListing listing(Path root, Optional<Path> gitFolder) {
    return new FolderListing(
        root, gitFolder.map(found -> Git.find(root).withWorkTree(found, root).withIndex(index())));
  }

  private static Optional<Path> workTree(Path folder) {
    Path top = folder;
    while (top != null
        && GitFiles.gitFolder(top).filter(git -> Files.exists(git.resolve("HEAD"))).isEmpty()) {
      top = top.getParent();
    }
    return Optional.ofNullable(top)
        .filter(
            found ->
                found.equals(folder)
                    || !Git.find(found)
                        .attempt("check-ignore", "--quiet", "--", folder.toString())
                        .succeeded());
  }

  private PrivateIndex index() {
    return new PrivateIndex(home.resolve("index"));
  }
}
