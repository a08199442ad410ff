package dev.muster.checkpoint.capture.internal;

import dev.muster.checkpoint.snapshot.domain.ObjectId;
import dev.muster.checkpoint.snapshot.internal.Snapshots;
import dev.muster.core.MusterException;
import dev.muster.core.files.internal.FileNames;
import dev.muster.core.git.internal.GeneratedFiles;
import dev.muster.core.git.internal.Secrets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * One folder's rule for secrets. It begins as all that is ignored at the first capture, and only
 * grows, so nothing that an agent does to ignore rules takes a file out of it. Not thread-safe.
 */
public final class FolderSecrets {
  private static final String HEADER = "secrets 1";

  private final Path root;
  private final Set<Path> leftOut;
  private final Snapshots snapshots;
  private Secrets rule = Secrets.NONE;
  private boolean begun;
  private Optional<ObjectId> lastRead = Optional.empty();

  /** The object that holds the rule; empty if it has grown since. */
  private Optional<ObjectId> stored = Optional.empty();

  FolderSecrets(Path root, Set<Path> leftOut, Snapshots snapshots) {
    this.root = root;
    this.leftOut = leftOut;
    this.snapshots = snapshots;
  }

  Secrets rule() {
    return rule;
  }

  boolean hasBegun() {
    return begun;
  }

  public void add(Secrets more) {
    Secrets all = rule.plus(more);
    if (!all.equals(rule)) {
      rule = all;
      stored = Optional.empty();
    }
  }

  /**
   * Takes in the ignored paths that a scan found new or changed, before it reads any file.
   *
   * @param afterTurn whether an agent may have made them; then they are its work, and no secrets
   */
  void addIgnored(List<String> found, List<FolderScanner.UnreadFile> unread, boolean afterTurn) {
    List<String> ignored =
        found.stream().filter(path -> !begun || !GeneratedFiles.includes(path)).toList();
    if (!ignored.isEmpty()) {
      Set<String> edited = ignored.stream().filter(rule::hasName).collect(Collectors.toSet());
      add(new Secrets(edited, rule.contents(), rule.lines(), Set.of()).withEditsIn(root));
    }
    if (!ignored.isEmpty() && !(begun && afterTurn)) {
      List<String> ordinary = new ArrayList<>();
      List<String> unknown = new ArrayList<>();
      unread.forEach(file -> (file.isKnown() ? ordinary : unknown).add(file.path()));
      List<String> usersNew = afterTurn ? List.of() : unknown;
      add(Secrets.of(root, ignored, ordinary, usersNew, leftOut));
      add(new Secrets(Set.copyOf(ignored), Set.of(), Set.of(), Set.of()));
    }
    begun = true;
  }

  /** Takes in a stored rule. If the store has lost it, the rule begins again. */
  public void read(ObjectId id) {
    begun |= id.equals(ObjectId.NONE);
    if (id.equals(ObjectId.NONE) || lastRead.equals(Optional.of(id)) || snapshots.isLost(id)) {
      return;
    }
    String[] parts = FileNames.decode(snapshots.bytes(id)).split("\n", 4);
    if (parts.length < 4 || !parts[0].equals(HEADER)) {
      throw new MusterException("a rule for secrets has a newer format than this Muster reads");
    }
    add(new Secrets(split(parts[3], "\0"), split(parts[1], " "), split(parts[2], " "), Set.of()));
    lastRead = Optional.of(id);
    begun = true;
  }

  /** Stores the rule: a version line, a line for each kind of digest, and the names. */
  public ObjectId store() {
    if (rule.equals(Secrets.NONE)) {
      return ObjectId.NONE;
    }
    if (stored.filter(snapshots::has).isEmpty()) {
      String text =
          String.join(
              "\n",
              HEADER,
              join(rule.contents(), " "),
              join(rule.lines(), " "),
              join(rule.names(), "\0"));
      stored = Optional.of(snapshots.keep(FileNames.encode(text)));
      lastRead = stored;
    }
    return stored.orElseThrow();
  }

  private static String join(Set<String> parts, String separator) {
    return String.join(separator, new TreeSet<>(parts));
  }

  private static Set<String> split(String text, String separator) {
    return text.isEmpty() ? Set.of() : Set.copyOf(List.of(text.split(separator, -1)));
  }
}
