package dev.muster.orchestration.preset.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.core.MusterException;
import dev.muster.core.files.internal.AtomicFile;
import dev.muster.core.internal.Failures;
import dev.muster.orchestration.preset.Preset;
import dev.muster.orchestration.preset.internal.domain.AgentFileFormat;
import dev.muster.orchestration.preset.internal.domain.SquadExport;
import dev.muster.orchestration.preset.internal.domain.TeamNames;
import dev.muster.orchestration.team.domain.Team;
import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The teams in a project's files. */
public final class RepoTeams {
  private static final Logger LOG = LoggerFactory.getLogger(RepoTeams.class);

  private final Path root;

  public RepoTeams(Path project) {
    try {
      root = project.toRealPath();
    } catch (IOException e) {
      throw new MusterException(
          "the project " + project + " cannot be reached: " + Failures.describe(e), e);
    }
    if (!Files.isDirectory(root)) {
      throw new MusterException("the project " + project + " is not a folder");
    }
  }

  List<LoadedPresets> read() {
    List<LoadedPresets> sources = new ArrayList<>();
    squad().map(this::readSquad).ifPresent(sources::add);
    for (AgentFileFormat format : AgentFileFormat.values()) {
      sources.add(AgentFolders.ofProject(new ProjectFiles(root), format));
    }
    return sources;
  }

  private Optional<Path> squad() {
    try {
      return SquadFolder.in(new ProjectFiles(root), root);
    } catch (UnreadableFileException e) {
      throw new MusterException("the project " + root + ": " + e.reason(), e);
    }
  }

  private LoadedPresets readSquad(Path folder) {
    return new SquadFolder(new ProjectFiles(root), folder).read();
  }

  public boolean delete(String name) {
    Preset preset =
        read().stream()
            .flatMap(loaded -> loaded.presets().stream())
            .filter(one -> TeamNames.same(one.team().name(), name))
            .findFirst()
            .orElse(null);
    if (preset == null) {
      return false;
    }
    String path = preset.path().orElseThrow();
    if (!preset.deletable()) {
      throw new IllegalArgumentException(
          "the team '"
              + preset.team().name()
              + "' is not deleted: "
              + path
              + " is not a .squad or .ai-team folder really inside the project");
    }
    // Renamed first, so that a failure cannot leave half a team to be run.
    Path renamed = temporaryFolder("deleted");
    try {
      AtomicFile.rename(root.resolve(path), renamed);
    } catch (IOException e) {
      throw new MusterException(path + " cannot be deleted: " + Failures.describe(e), e);
    }
    try {
      remove(renamed);
    } catch (IOException e) {
      throw new MusterException(
          "the team is deleted, but files are left in " + renamed + ": " + Failures.describe(e), e);
    }
    return true;
  }

  public Path export(Team team) {
    Optional<Path> existing = squad();
    if (existing.isPresent()) {
      throw new IllegalArgumentException(
          "the project already has " + existing.get().getFileName() + "; delete or move it first");
    }
    Path folder = root.resolve(SquadFolder.NAMES.get(0));
    Path draft = temporaryFolder("draft");
    try {
      SquadExport export = SquadExport.of(team);
      for (Map.Entry<String, String> file : export.markdown().entrySet()) {
        write(draft.resolve(file.getKey()), file.getValue().getBytes(UTF_8));
      }
      for (Map.Entry<String, ObjectNode> file : export.json().entrySet()) {
        write(draft.resolve(file.getKey()), ConfigFormats.writeJson(file.getValue()));
      }
      requireSame(team, readSquad(draft));
      AtomicFile.rename(draft, folder);
      return folder;
    } catch (IOException e) {
      throw new MusterException(folder + " cannot be written: " + Failures.describe(e), e);
    } finally {
      discard(draft);
    }
  }

  private static void requireSame(Team team, LoadedPresets back) {
    if (back.presets().stream().noneMatch(preset -> preset.team().equals(team))) {
      throw new IllegalArgumentException(
          "the team '"
              + team.name()
              + "' is not written, since it would not read back the same: "
              + back.problems().stream()
                  .findFirst()
                  .map(
                      problem ->
                          problem.path().replaceFirst("^[^/]*/", "") + ": " + problem.message())
                  .orElse(
                      "a model has a name that means none, such as auto, or a text is not valid Unicode"));
    }
  }

  private Path temporaryFolder(String purpose) {
    return root.resolve(".squad-" + purpose + "-" + UUID.randomUUID());
  }

  private static void write(Path file, byte[] bytes) throws IOException {
    Files.createDirectories(requireNonNull(file.getParent()));
    AtomicFile.write(file, bytes);
  }

  private static void discard(Path draft) {
    try {
      if (Files.exists(draft, NOFOLLOW_LINKS)) {
        remove(draft);
      }
    } catch (IOException e) {
      LOG.warn("The draft {} could not be removed", draft, e);
    }
  }

  /** Removes a tree. A link in it goes, and what the link leads to stays. */
  private static void remove(Path tree) throws IOException {
    Files.walkFileTree(
        tree,
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes)
              throws IOException {
            // A Windows junction is a link that the walk takes for a folder.
            if (attributes.isOther()) {
              Files.delete(folder);
              return FileVisitResult.SKIP_SUBTREE;
            }
            return FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes)
              throws IOException {
            Files.delete(file);
            return FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult postVisitDirectory(Path folder, @Nullable IOException failure)
              throws IOException {
            if (failure != null) {
              throw failure;
            }
            Files.delete(folder);
            return FileVisitResult.CONTINUE;
          }
        });
  }
}
