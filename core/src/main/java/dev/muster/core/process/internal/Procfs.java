package dev.muster.core.process.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;

/** What Linux shows of a process. Elsewhere, and for one that is gone, every answer is empty. */
final class Procfs {
  private Procfs() {}

  static boolean exists() {
    return Files.isDirectory(Path.of("/proc/self"));
  }

  static String environment(ProcessHandle process) {
    return read(process, "environ");
  }

  /** When it began, in ticks since this boot; empty if it is gone. */
  static String start(ProcessHandle process) {
    String ticks = status(process, 19);
    return ticks.isEmpty() ? "" : read("/proc/sys/kernel/random/boot_id").strip() + "+" + ticks;
  }

  /** Names the set of processes within which this one's ids hold. */
  static String namespace() {
    return link("/proc/self/ns/pid").map(Path::toString).orElse("");
  }

  static Optional<Path> workingFolder(ProcessHandle process) {
    return link(file(process, "cwd"));
  }

  private static Optional<Path> link(String file) {
    try {
      return exists() ? Optional.of(Files.readSymbolicLink(Path.of(file))) : Optional.empty();
    } catch (IOException goneOrNotOurs) {
      return Optional.empty();
    }
  }

  static boolean isZombie(ProcessHandle process) {
    return status(process, 0).equals("Z");
  }

  /** When it began, in ticks since this boot; 0 if it is gone. */
  static long startTicks(ProcessHandle process) {
    String ticks = status(process, 19);
    return ticks.isEmpty() ? 0 : Long.parseLong(ticks);
  }

  /** Whether it is in the session that the process with this id began. */
  static boolean isInSession(ProcessHandle process, long leader) {
    return status(process, 3).equals(Long.toString(leader));
  }

  /** The names of the pipes among its three standard streams. */
  static Set<String> pipes(ProcessHandle process) {
    Set<String> pipes = new HashSet<>();
    for (int stream = 0; stream < 3; stream++) {
      try {
        String target = Files.readSymbolicLink(Path.of(file(process, "fd/" + stream))).toString();
        if (target.startsWith("pipe:")) {
          pipes.add(target);
        }
      } catch (IOException closedOrNotOurs) {
        // Then it holds no pipe of ours there.
      }
    }
    return pipes;
  }

  /** A field of those after the program's name, which may itself hold spaces and brackets. */
  private static String status(ProcessHandle process, int index) {
    String stat = read(process, "stat");
    String[] fields = stat.substring(stat.lastIndexOf(')') + 1).strip().split(" ", index + 2);
    return index < fields.length ? fields[index] : "";
  }

  private static String read(ProcessHandle process, String name) {
    return read(file(process, name));
  }

  private static String read(String file) {
    // Unlike a channel, this stream still reads on an interrupted thread.
    try (InputStream in = new FileInputStream(file)) {
      return new String(in.readAllBytes(), ISO_8859_1);
    } catch (IOException goneOrNotOurs) {
      return "";
    }
  }

  private static String file(ProcessHandle process, String name) {
    return "/proc/" + process.pid() + "/" + name;
  }
}
