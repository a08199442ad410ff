package dev.muster.examples.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Starts {@link KilledHost}s in JVMs that are set to start quickly, and kills them. */
final class HostKiller {
  private static final int EXIT_ON_SIGKILL = 128 + 9;
  private static final long LIMIT_SECONDS = 90;

  private final String classPath = System.getProperty("java.class.path");
  private final Path archive;

  HostKiller(Path scratch) {
    archive = scratch.resolve("classes.jsa");
  }

  /**
   * When to kill a host: this long after it has acknowledged this many events, or with none, begun.
   */
  record KillPoint(int acks, Duration delay) {}

  /** What one host acknowledged, and whether it died of the kill. */
  record HostResult(List<Ack> acks, boolean killed) {}

  /** Runs a host to its end, and keeps its classes for later ones if they all come from jars. */
  HostResult runFirst(KilledRun killedRun) throws IOException, InterruptedException {
    boolean jars =
        Stream.of(classPath.split(File.pathSeparator, -1)).allMatch(part -> part.endsWith(".jar"));
    return run(
        killedRun,
        jars ? "-XX:ArchiveClassesAtExit=" + archive : "-Xshare:auto",
        new KillPoint(Integer.MAX_VALUE, Duration.ZERO));
  }

  HostResult run(KilledRun killedRun, KillPoint killPoint)
      throws IOException, InterruptedException {
    return run(
        killedRun,
        Files.exists(archive) ? "-XX:SharedArchiveFile=" + archive : "-Xshare:auto",
        killPoint);
  }

  private HostResult run(KilledRun killedRun, String sharing, KillPoint killPoint)
      throws IOException, InterruptedException {
    Path errors = killedRun.folder().resolve("host.log");
    Process host =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                sharing,
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-XX:-UsePerfData",
                "-XX:+DisplayVMOutputToStderr",
                "-Xlog:disable",
                "--enable-native-access=ALL-UNNAMED",
                "-Djava.io.tmpdir=" + killedRun.folder(),
                "-cp",
                classPath,
                KilledHost.class.getName(),
                killedRun.folder().toString())
            .redirectError(errors.toFile())
            .start();
    // Unlike the process's own, this kill leaves what is in the pipe to be read.
    ProcessHandle handle = host.toHandle();
    CompletableFuture<Boolean> hung =
        host.onExit()
            .thenApply(exited -> false)
            .completeOnTimeout(true, LIMIT_SECONDS, TimeUnit.SECONDS);
    hung.thenRun(handle::destroyForcibly);

    List<Ack> acks = new ArrayList<>();
    try (BufferedReader lines = host.inputReader(UTF_8)) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        if (!line.isEmpty()) {
          acks.add(Ack.parse(line));
        }
        if (acks.size() == killPoint.acks()
            && !host.waitFor(killPoint.delay().toNanos(), TimeUnit.NANOSECONDS)) {
          handle.destroyForcibly();
        }
      }
      int exit = host.waitFor();
      if (hung.join() || (exit != 0 && exit != EXIT_ON_SIGKILL)) {
        throw new WrongAnswer(
            "the host in "
                + killedRun.folder()
                + (hung.join() ? " hung: " : " failed: ")
                + Files.readString(errors));
      }
      return new HostResult(acks, exit == EXIT_ON_SIGKILL);
    } finally {
      handle.destroyForcibly();
    }
  }
}
