package dev.muster.review.change.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.core.MusterException;
import dev.muster.core.files.internal.TempFolder;
import dev.muster.core.internal.Failures;
import dev.muster.review.change.spi.DiffStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Keeps each review's diffs in a new folder that only this user can read. */
public final class FolderDiffStore implements DiffStore {
  private final Path root;
  private final Map<String, TempFolder> folders = new ConcurrentHashMap<>();

  public FolderDiffStore(Path root) {
    this.root = root;
  }

  @Override
  public String put(String review, String name, String text) {
    Path file =
        folders
            .computeIfAbsent(review, id -> TempFolder.in(root, "muster-review-"))
            .path()
            .resolve(name);
    try {
      Files.write(file, text.getBytes(UTF_8));
    } catch (IOException e) {
      throw new MusterException(
          "the reviewers' copy of the diff cannot be written: " + Failures.describe(e), e);
    }
    return file.toString();
  }

  @Override
  public void clear(String review) {
    TempFolder folder = folders.remove(review);
    if (folder != null) {
      folder.close();
    }
  }
}
