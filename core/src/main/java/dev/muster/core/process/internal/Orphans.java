package dev.muster.core.process.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.core.MusterException;
import dev.muster.core.agent.domain.ProcessId;
import dev.muster.core.files.internal.Digests;
import dev.muster.core.files.internal.FileNames;
import dev.muster.core.files.internal.PortableFiles;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Ends what a killed host left running. Nothing is ever found by name. */
public final class Orphans {
  private static final int SHORTEST_MARKER = 16;
  private static final Pattern ORIGIN = Pattern.compile("\0MUSTER_TREE_\\w{32}=([^\0 ]+) (\\w+)");

  private Orphans() {}

  public static ProcessId identify(ProcessHandle process, String marker) {
    return new ProcessId(process.pid(), start(process), marker);
  }

  /**
   * Ends the process if it is still the one that was recorded, with its descendants and all that
   * carry its marker. Blocks for a few seconds at most.
   *
   * @throws MusterException if any would not end
   */
  public static void end(ProcessId id) {
    Optional<ProcessHandle> root = find(id);
    Set<ProcessHandle> found = new HashSet<>();
    Supplier<List<ProcessHandle>> left =
        () -> {
          root.filter(ProcessHandle::isAlive)
              .ifPresent(
                  alive ->
                      found.addAll(
                          Stream.concat(Stream.of(alive), descendantsAndSession(alive)).toList()));
          return Stream.concat(found.stream(), marked(id.marker()))
              .distinct()
              .filter(ProcessTree::isRunning)
              .toList();
        };
    endAll(left);
  }

  private static void endAll(Supplier<List<ProcessHandle>> left) {
    if (!ProcessTree.endAll(left)) {
      throw new MusterException(
          "processes of an earlier host would not end: "
              + left.get().stream().map(ProcessHandle::pid).toList());
    }
  }

  /** The process, if its id has not gone to another since it was recorded. */
  static Optional<ProcessHandle> find(ProcessId id) {
    return ProcessHandle.of(id.pid())
        .filter(process -> !id.start().isEmpty() && start(process).equals(id.start()));
  }

  /** The variable that marks the commands which Muster runs for a folder, its agents apart. */
  public static String markerFor(Path folder) {
    return "MUSTER_AT_"
        + UUID.nameUUIDFromBytes(folder.toString().getBytes(UTF_8)).toString().replace("-", "");
  }

  /** Ends every process that has this variable, where the system shows that. */
  public static void endMarked(String marker) {
    end(new ProcessId(-1, "", marker));
  }

  /** The value of a tree's marker: the host that starts it, and where. Blocks. */
  static String origin(Path folder) {
    return HostProcesses.current() + " " + digest(PortableFiles.real(folder));
  }

  private static String digest(Path folder) {
    return Digests.hex(FileNames.text(folder), 8);
  }

  /**
   * Ends what hosts that are gone started in or above a folder, or left working in it, where the
   * system shows that. Blocks for a few seconds at most.
   *
   * @param folder a real path
   * @throws MusterException if any would not end
   */
  public static void endIn(Path folder) {
    Set<String> folderDigests = new HashSet<>();
    for (Path above = folder; above != null; above = above.getParent()) {
      folderDigests.add(digest(above));
    }
    endAll(() -> others().filter(process -> isLeftIn(process, folder, folderDigests)).toList());
  }

  /** A host may run under another, so its children can have several origins. */
  private static boolean isLeftIn(ProcessHandle process, Path folder, Set<String> folderDigests) {
    List<MatchResult> origins =
        ORIGIN.matcher("\0" + Procfs.environment(process)).results().toList();
    return !origins.isEmpty()
        && (origins.stream().anyMatch(origin -> folderDigests.contains(origin.group(2)))
            || Procfs.workingFolder(process).filter(at -> at.startsWith(folder)).isPresent())
        && origins.stream().allMatch(origin -> HostProcesses.isGone(origin.group(1)))
        && ProcessTree.isRunning(process);
  }

  private static Stream<ProcessHandle> descendantsAndSession(ProcessHandle root) {
    Stream<ProcessHandle> session =
        Procfs.exists()
            ? ProcessHandle.allProcesses().filter(other -> Procfs.isInSession(other, root.pid()))
            : Stream.empty();
    return Stream.concat(root.descendants(), session);
  }

  private static Stream<ProcessHandle> marked(String marker) {
    // A short name, as from a damaged journal, could be one that every process has.
    if (marker.length() < SHORTEST_MARKER || !marker.startsWith("MUSTER_")) {
      return Stream.empty();
    }
    return others()
        .filter(process -> ("\0" + Procfs.environment(process)).contains("\0" + marker + "="));
  }

  /** All but this process and its ancestors; none where their variables cannot be read. */
  private static Stream<ProcessHandle> others() {
    if (!Procfs.exists()) {
      return Stream.empty();
    }
    Set<ProcessHandle> ancestors = new HashSet<>();
    for (Optional<ProcessHandle> up = Optional.of(ProcessHandle.current());
        up.isPresent();
        up = up.get().parent()) {
      ancestors.add(up.get());
    }
    return ProcessHandle.allProcesses().filter(process -> !ancestors.contains(process));
  }

  /**
   * On Linux the JDK works a start time out from the wall clock, so two JVMs can disagree on it.
   */
  static String start(ProcessHandle process) {
    return Procfs.exists()
        ? Procfs.start(process)
        : process.info().startInstant().map(Instant::toString).orElse("");
  }
}
