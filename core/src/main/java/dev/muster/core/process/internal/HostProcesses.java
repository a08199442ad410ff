package dev.muster.core.process.internal;

/** Names a host's process, so that another can tell whether it still runs. Every call blocks. */
public final class HostProcesses {
  private HostProcesses() {}

  /** It has no white space. */
  public static String current() {
    return name(ProcessHandle.current());
  }

  public static boolean isRunning(String host) {
    String[] parts = host.split(",", 3);
    return parts.length == 3
        && parts[1].matches("\\d{1,18}")
        && ProcessHandle.of(Long.parseLong(parts[1]))
            .filter(process -> ProcessTree.isRunning(process) && name(process).equals(host))
            .isPresent();
  }

  /** Of a host in another container, neither this nor {@link #isRunning} is true. */
  public static boolean isGone(String host) {
    return host.startsWith(Procfs.namespace() + ",") && !isRunning(host);
  }

  private static String name(ProcessHandle process) {
    return Procfs.namespace() + "," + process.pid() + "," + Orphans.start(process);
  }
}
