package dev.muster.checkpoint.git.internal;

import dev.muster.checkpoint.snapshot.internal.Stat;
import dev.muster.core.MusterException;
import dev.muster.core.files.internal.FileNames;
import dev.muster.core.git.internal.Git;
import dev.muster.core.git.internal.GitFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One work tree's repository, as it was when this was made. Thread-safe. */
public final class Repository {
  private static final Pattern COMMIT = Pattern.compile("[0-9a-f]{40,64}");
  private static final int PACKED_REFS_LIMIT = 64 * 1024 * 1024;

  private final Path top;
  private final Path own;
  private final Path common;
  private final GitConfig config;
  private final List<Path> sources = new ArrayList<>();
  private final List<IgnoreFile> excludes;
  private final boolean ignoresCase;
  private @Nullable GitIndex index;
  private long indexStamp;

  private Repository(Path top, Path own, Map<String, String> environment) {
    this.top = top;
    this.own = own;
    common =
        GitFiles.text(own.resolve("commondir"))
            .flatMap(path -> GitFiles.resolve(own, path))
            .orElse(own);
    Function<String, Optional<Path>> variable =
        name ->
            Optional.ofNullable(environment.get(name))
                .filter(value -> !value.isEmpty())
                .flatMap(value -> GitFiles.resolve(top, value));
    Path home = variable.apply("HOME").orElse(Path.of(System.getProperty("user.home", "")));
    Path user = variable.apply("XDG_CONFIG_HOME").orElse(home.resolve(".config")).resolve("git");
    config = new GitConfig(home);
    variable
        .apply("GIT_CONFIG_GLOBAL")
        .map(List::of)
        .orElse(List.of(user.resolve("config"), home.resolve(".gitconfig")))
        .forEach(config::read);
    config.read(common.resolve("config"));
    List<Path> files =
        List.of(
            config.path("core.excludesfile", top).orElse(user.resolve("ignore")),
            common.resolve("info/exclude"));
    sources.addAll(config.files);
    sources.addAll(files);
    excludes =
        files.stream()
            .flatMap(file -> GitFiles.read(file).stream())
            .map(IgnoreFile::parse)
            .toList();
    ignoresCase = config.is("core.ignorecase", "true", "yes", "on", "1");
  }

  /** The repository whose work tree begins at this folder, if one does. */
  public static Optional<Repository> at(Path folder, Map<String, String> environment) {
    return GitFiles.gitFolder(folder)
        .filter(own -> Files.exists(own.resolve("HEAD")))
        .map(own -> new Repository(folder, own, environment));
  }

  /** The files that its rules were read from, some of which may be missing. */
  public List<Path> sources() {
    return sources;
  }

  List<IgnoreFile> excludes() {
    return excludes;
  }

  boolean ignoresCase() {
    return ignoresCase;
  }

  /** The index is read only once something is ignored. */
  synchronized boolean tracks(String path) {
    if (index == null) {
      indexStamp = Stat.stampOf(own.resolve("index"));
      index = GitIndex.read(own, config.is("extensions.objectformat", "sha256") ? 32 : 20);
    }
    return index.has(path);
  }

  /** Whether an answer of {@link #tracks} may now be different. If so, the index is read again. */
  public synchronized boolean indexChanged() {
    boolean changed = index != null && indexStamp != Stat.stampOf(own.resolve("index"));
    if (changed) {
      index = null;
    }
    return changed;
  }

  /** The commit that is checked out; empty if there is none yet, or it cannot be told. */
  public Optional<String> head() {
    if (config.is("extensions.refstorage", "reftable")) {
      try {
        return Optional.of(Git.find(top).run("rev-parse", "--verify", "HEAD").text());
      } catch (MusterException noGitOrNoCommit) {
        return Optional.empty();
      }
    }
    return GitFiles.text(own.resolve("HEAD"))
        .flatMap(
            head -> head.startsWith("ref:") ? commit(head.substring(4).strip()) : Optional.of(head))
        .filter(COMMIT.asMatchPredicate());
  }

  private Optional<String> commit(String ref) {
    return GitFiles.resolve(common, ref)
        .flatMap(GitFiles::text)
        .or(
            () ->
                GitFiles.read(common.resolve("packed-refs"), PACKED_REFS_LIMIT).stream()
                    .flatMap(bytes -> FileNames.decode(bytes).lines())
                    .filter(line -> line.endsWith(" " + ref))
                    .map(line -> line.substring(0, line.indexOf(' ')))
                    .findFirst());
  }
}
