package dev.muster.core.git.internal;

import dev.muster.core.files.internal.FileNames;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** A repository that reads another's objects, so that git in it cannot change that one. */
public final class EmptyRepository {
  private EmptyRepository() {}

  /**
   * Makes one in a folder, and gives its git folder. Blocks.
   *
   * @param anyObject the id of one of the other's objects, whose length tells their format
   * @param shallow the other's file of that name, which need not exist
   */
  public static Path create(
      Git git, Path folder, String anyObject, Path objects, Optional<Path> shallow)
      throws IOException {
    git.in(Files.createDirectories(folder))
        .with("GIT_DEFAULT_REF_FORMAT", "files")
        .run(
            "init",
            "--quiet",
            "--template=",
            "--object-format=" + (anyObject.length() == 40 ? "sha1" : "sha256"));
    Path gitFolder = folder.resolve(".git");
    Files.write(
        Files.createDirectories(gitFolder.resolve("objects/info")).resolve("alternates"),
        FileNames.encode(FileNames.text(objects) + "\n"));
    if (shallow.filter(Files::exists).isPresent()) {
      Files.copy(shallow.orElseThrow(), gitFolder.resolve("shallow"));
    }
    return gitFolder;
  }
}
