package dev.muster.checkpoint.git.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.muster.core.files.internal.FileNames;
import dev.muster.core.git.internal.GitFiles;
import dev.muster.core.machine.internal.Immutable;
import dev.muster.core.text.internal.IgnoreFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The ignore rules that hold in one folder.
 *
 * @param path the folder's names from the top of its repository, as bytes
 * @param layers the weakest first
 */
public record FolderIgnoreRules(
    @Nullable CheckoutRepository repository,
    List<String> path,
    List<Layer> layers,
    boolean insideIgnored) {
  public static final String FILE = ".gitignore";

  /** An ignore file, and how many folders below the repository's top it lies. */
  public record Layer(IgnoreFile file, int depth) {}

  /** For the top of a tree that is in no repository. */
  public static FolderIgnoreRules none() {
    return new FolderIgnoreRules(null, List.of(), List.of(), false);
  }

  /** For the top of a repository, where the rules of any repository around it end. */
  public static FolderIgnoreRules of(CheckoutRepository repository) {
    return new FolderIgnoreRules(
        repository,
        List.of(),
        repository.excludes().stream().map(file -> new Layer(file, 0)).toList(),
        false);
  }

  /** With the folder's own ignore file, unless that is missing or is a link. */
  public FolderIgnoreRules withFileIn(Path folder) {
    Path file = folder.resolve(FILE);
    return Files.isSymbolicLink(file)
        ? this
        : GitFiles.read(file)
            .map(bytes -> Immutable.plus(layers, new Layer(IgnoreFile.parse(bytes), path.size())))
            .map(more -> new FolderIgnoreRules(repository, path, more, insideIgnored))
            .orElse(this);
  }

  /** For a folder in this one. */
  public FolderIgnoreRules inside(String name) {
    return new FolderIgnoreRules(repository, with(name), layers, matches(name, true));
  }

  /** Whether git would leave an entry of this folder out: it is ignored, and nothing is tracked. */
  public boolean ignoresUntracked(String name, boolean isFolder) {
    return matches(name, isFolder) && !tracks(name);
  }

  /** Whether git tracks an entry of this folder, or something under it. */
  public boolean tracks(String name) {
    return repository != null && repository.tracks(String.join("/", with(name)));
  }

  /** Whether the patterns alone leave an entry out. */
  public boolean matches(String name, boolean isFolder) {
    if (insideIgnored || layers.isEmpty()) {
      return insideIgnored;
    }
    List<String> names = with(name);
    boolean ignoreCase = repository != null && repository.ignoresCase();
    for (int i = layers.size() - 1; i >= 0; i--) {
      Layer layer = layers.get(i);
      Optional<Boolean> verdict =
          layer.file().ignores(names.subList(layer.depth(), names.size()), isFolder, ignoreCase);
      if (verdict.isPresent()) {
        return verdict.get();
      }
    }
    return false;
  }

  private List<String> with(String name) {
    List<String> names = new ArrayList<>(path);
    names.add(new String(FileNames.encode(name), ISO_8859_1));
    return names;
  }
}
