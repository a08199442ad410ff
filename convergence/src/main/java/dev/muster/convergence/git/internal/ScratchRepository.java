package dev.muster.convergence.git.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.muster.core.MusterException;
import dev.muster.core.files.internal.AtomicFile;
import dev.muster.core.files.internal.Digests;
import dev.muster.core.files.internal.FileNames;
import dev.muster.core.files.internal.OwnerOnly;
import dev.muster.core.files.internal.PortableFiles;
import dev.muster.core.git.internal.Git;
import dev.muster.core.git.internal.PrivateIndex;
import dev.muster.core.internal.Failures;
import dev.muster.core.process.internal.Orphans;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A folder of our own that takes all that git writes for us: indexes, objects and the files of Git
 * LFS. It sees the repository's objects as alternates. It is made when first needed.
 */
final class ScratchRepository {
  private static final Logger LOG = LoggerFactory.getLogger(ScratchRepository.class);
  private static final Pattern NAME = Pattern.compile("muster-radar-(\\d{1,18})-\\d+");
  private static final long MOST_BYTES = 1L << 30;

  /** About what the trees, the commit and the merges of one snapshot take on a disk. */
  private static final long BYTES_PER_COMMIT = 200_000;

  private final WatchedRepository repository;
  private final Optional<Path> parent;
  private final Map<String, byte[]> trees = new LruCache<>(512);
  private @Nullable Path folder;
  private long bytes;
  private long indexes;

  ScratchRepository(WatchedRepository repository, Optional<Path> parent) {
    this.repository = repository;
    this.parent = parent;
  }

  /** The same git, writing here. */
  Git redirect(Git git) {
    return git.with("GIT_OBJECT_DIRECTORY", folder().resolve("objects").toString())
        .setting("lfs.storage", folder().resolve("lfs").toString())
        .setting("core.fsync", "none")
        .setting("core.looseCompression", "0")
        .setting("core.untrackedCache", "false");
  }

  /**
   * Git with no checkout, and so with no attributes but the repository's own. A file that is marked
   * {@code -diff} still merges by lines, and this git shows them.
   */
  Git gitWithoutAttributes() {
    return redirect(repository.git().in(folder()))
        .withWorkTree(repository.common(), folder())
        .withIndex(new PrivateIndex(folder().resolve("no-index")))
        .setting("core.attributesFile", folder().resolve("no-attributes").toString());
  }

  PrivateIndex newIndex() {
    return new PrivateIndex(folder().resolve("index-" + ++indexes));
  }

  /** A commit with a fixed author and date, so that equal contents give an equal id. */
  String commit(String tree, List<String> parents) {
    String who = " Muster <muster@localhost> 1000000000 +0000\n";
    String text =
        "tree "
            + tree
            + "\n"
            + parents.stream().map(id -> "parent " + id + "\n").collect(joining())
            + "author"
            + who
            + "committer"
            + who
            + "\nsnapshot\n";
    addWritten(BYTES_PER_COMMIT);
    return write("commit", text.getBytes(UTF_8), tree.length());
  }

  /** A tree in git's own form. The caller must not change it. */
  byte[] readTree(Git git, String id) {
    return trees.computeIfAbsent(id, missing -> git.run("cat-file", "tree", id).bytes());
  }

  String writeTree(byte[] tree, int idLength) {
    String id = write("tree", tree, idLength);
    trees.put(id, tree);
    return id;
  }

  /** Notes that about this much was written. */
  void addWritten(long written) {
    bytes += written;
  }

  /** Whether it is full, or a cleaner of temporary folders has been at it. */
  boolean needsClearing() {
    return bytes > MOST_BYTES
        || (folder != null && !Files.isRegularFile(folder.resolve("objects/info/alternates")));
  }

  /** Removes the folder. It is made again if it is needed. */
  void clear() {
    if (folder != null) {
      remove(folder);
    }
    folder = null;
    bytes = 0;
    trees.clear();
  }

  /** Writes a loose object, which saves starting git for a few dozen bytes. */
  private String write(String type, byte[] body, int idLength) {
    byte[] header = (type + " " + body.length + "\0").getBytes(UTF_8);
    String id =
        HexFormat.of().formatHex(Digests.of(idLength == 40 ? "SHA-1" : "SHA-256", header, body));
    Path file = folder().resolve("objects").resolve(id.substring(0, 2)).resolve(id.substring(2));
    if (Files.isRegularFile(file)) {
      return id;
    }
    Deflater deflater = new Deflater(Deflater.NO_COMPRESSION);
    try {
      ByteArrayOutputStream object = new ByteArrayOutputStream(body.length + 128);
      try (OutputStream out = new DeflaterOutputStream(object, deflater, 8192)) {
        out.write(header);
        out.write(body);
      }
      Files.createDirectories(requireNonNull(file.getParent()));
      AtomicFile.writeUnsynced(file, object.toByteArray());
      return id;
    } catch (IOException e) {
      throw unwritable(e);
    } finally {
      deflater.end();
    }
  }

  /** Empty until something has been written. */
  Optional<Path> folderIfMade() {
    return Optional.ofNullable(folder);
  }

  private Path folder() {
    if (folder == null) {
      folder = create();
    }
    return folder;
  }

  private Path create() {
    String prefix = "muster-radar-" + ProcessHandle.current().pid() + "-";
    try {
      Path made;
      if (parent.isPresent()) {
        removeAbandoned(OwnerOnly.createFolders(parent.get()));
        made = Files.createTempDirectory(parent.get(), prefix).toAbsolutePath();
      } else {
        made = Files.createTempDirectory(prefix).toAbsolutePath();
      }
      // If it lies in a worktree, recording it would change it, without end.
      Files.writeString(made.resolve(".gitignore"), "*\n");
      Files.write(
          Files.createDirectories(made.resolve("objects/info")).resolve("alternates"),
          FileNames.encode(FileNames.text(repository.common().resolve("objects")) + "\n"));
      return made;
    } catch (IOException e) {
      throw unwritable(e);
    }
  }

  /** Removes what killed processes left. */
  private static void removeAbandoned(Path parent) throws IOException {
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(parent)) {
      for (Path entry : entries) {
        Matcher name = NAME.matcher(String.valueOf(entry.getFileName()));
        if (name.matches() && ProcessHandle.of(Long.parseLong(name.group(1))).isEmpty()) {
          Orphans.endMarked(Orphans.markerFor(entry.resolve(TrialCheckout.FOLDER)));
          remove(entry);
        }
      }
    }
  }

  static void remove(Path path) {
    try {
      PortableFiles.deleteTree(path);
    } catch (NoSuchFileException gone) {
      // As wanted.
    } catch (IOException e) {
      LOG.warn("{} could not be removed", path, e);
    }
  }

  static MusterException unwritable(IOException e) {
    return new MusterException(
        "the radar's scratch folder cannot be written: " + Failures.describe(e), e);
  }
}
