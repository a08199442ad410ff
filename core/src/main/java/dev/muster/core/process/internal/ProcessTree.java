package dev.muster.core.process.internal;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * A child process and all that it starts.
 *
 * <p>Where {@code setsid} exists the child gets its own session, so that a terminal's Ctrl-C
 * reaches only the host, which then stops it in order. Parent links are lost when a parent exits,
 * so on Linux an orphan is known by any of three signs: a variable that only this tree has in its
 * environment, the child's session, or one of the child's pipes as a standard stream.
 */
public final class ProcessTree {
  private static final Duration TERM_GRACE = Duration.ofSeconds(1);
  private static final int KILL_ROUNDS = 5;

  private final Process process;
  private final String marker;
  private final long startTicks;
  private final Set<String> pipes;
  private final Set<ProcessHandle> seen = ConcurrentHashMap.newKeySet();

  private ProcessTree(Process process, String marker) {
    this.process = process;
    this.marker = marker;
    this.startTicks = Procfs.startTicks(process.toHandle());
    this.pipes = Procfs.pipes(process.toHandle());
    // A child that reopened one of the host's streams must not make the host's peers its own.
    pipes.removeAll(Procfs.pipes(ProcessHandle.current()));
  }

  /** Starts a program that {@link Programs#find} found, with exactly this environment. Blocks. */
  public static ProcessTree start(
      Path program, List<String> arguments, Path folder, Map<String, String> environment)
      throws IOException {
    return start(
        Programs.commandLine(program, arguments, Programs.onWindows()), folder, environment, false);
  }

  static ProcessTree start(
      List<String> words, Path folder, Map<String, String> environment, boolean errorsToOutput)
      throws IOException {
    List<String> line = new ArrayList<>(words);
    Stream.of("/usr/bin/setsid", "/bin/setsid")
        .filter(setsid -> Files.isExecutable(Path.of(setsid)))
        .findFirst()
        .ifPresent(setsid -> line.add(0, setsid));
    ProcessBuilder builder =
        new ProcessBuilder(line).directory(folder.toFile()).redirectErrorStream(errorsToOutput);
    // Variables that stay as they are keep their bytes, which the platform charset may not map.
    Map<String, String> variables = builder.environment();
    variables.keySet().removeIf(name -> !environment.containsKey(name));
    environment.forEach(
        (name, value) -> {
          if (!value.equals(variables.get(name))) {
            variables.put(name, value);
          }
        });
    variables.computeIfPresent("PWD", (name, stale) -> folder.toAbsolutePath().toString());
    String marker = "MUSTER_TREE_" + UUID.randomUUID().toString().replace("-", "");
    variables.put(marker, Orphans.origin(folder));
    return new ProcessTree(builder.start(), marker);
  }

  /** The direct child. */
  public Process process() {
    return process;
  }

  /** The name of the variable that only this tree has in its environment. */
  public String marker() {
    return marker;
  }

  /** Notes the descendants of this moment, so that they are ended even if their parent exits. */
  public void remember() {
    seen.removeIf(handle -> !handle.isAlive());
    if (process.isAlive()) {
      process.descendants().forEach(seen::add);
    }
  }

  /**
   * Gives the child the grace period to exit by itself, then asks all that is left to stop, then
   * kills it. Blocks for at most a few seconds more than the grace, even if interrupted.
   *
   * @return whether no process is left
   */
  public boolean end(Duration grace) {
    remember();
    waitUntil(() -> !process.isAlive(), grace);
    return endAll(this::members);
  }

  static boolean endAll(Supplier<List<ProcessHandle>> members) {
    for (int round = 0; round <= KILL_ROUNDS; round++) {
      List<ProcessHandle> left = members.get();
      if (left.isEmpty()) {
        return true;
      }
      left.forEach(round == 0 ? ProcessHandle::destroy : ProcessHandle::destroyForcibly);
      waitUntil(() -> left.stream().noneMatch(ProcessTree::isRunning), TERM_GRACE);
    }
    return members.get().isEmpty();
  }

  private List<ProcessHandle> members() {
    remember();
    return Stream.of(Stream.of(process.toHandle()), seen.stream(), orphans())
        .flatMap(Function.identity())
        .distinct()
        .filter(ProcessTree::isRunning)
        .toList();
  }

  private Stream<ProcessHandle> orphans() {
    if (!Procfs.exists()) {
      return Stream.empty();
    }
    // Once the child and its session are gone, an unrelated process may get its id and lead a new
    // session.
    boolean ownsSession =
        ProcessHandle.of(process.pid()).stream().allMatch(process.toHandle()::equals);
    // What is older than the child is none of its descendants.
    return ProcessHandle.allProcesses()
        .filter(handle -> Procfs.startTicks(handle) >= startTicks)
        .filter(
            handle ->
                (ownsSession && Procfs.isInSession(handle, process.pid()))
                    || !Collections.disjoint(pipes, Procfs.pipes(handle))
                    || Procfs.environment(handle).contains(marker));
  }

  /** The JDK counts a zombie as alive, and in a container nothing may ever reap one. */
  public static boolean isRunning(ProcessHandle handle) {
    return handle.isAlive() && !Procfs.isZombie(handle);
  }

  private static void waitUntil(BooleanSupplier condition, Duration limit) {
    long deadline = System.nanoTime() + limit.toNanos();
    boolean interrupted = false;
    while (!condition.getAsBoolean() && deadline - System.nanoTime() > 0) {
      try {
        Thread.sleep(10);
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
