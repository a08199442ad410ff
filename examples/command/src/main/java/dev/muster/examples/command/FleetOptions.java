package dev.muster.examples.command;

import dev.muster.core.journal.spi.Journal;
import dev.muster.orchestration.Muster;
import dev.muster.temporal.Fleet;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say which fleet a command belongs to. */
final class FleetOptions {
  private static final Pattern RELATIVE = Pattern.compile("\\.\\.?/.*|[^:/]+/[^:]*");

  @Option(
      names = "--temporal",
      order = 80,
      paramLabel = "HOST:PORT",
      description = "The Temporal server of a fleet. All of the fleet must share one --journal.")
  @Nullable String address;

  @Option(
      names = "--remote",
      order = 81,
      paramLabel = "REMOTE",
      description =
          "The git remote through which the fleet's commits travel, under muster/ only: a name, a path or a URL.")
  @Nullable String remote;

  @Option(
      names = "--queue",
      order = 82,
      paramLabel = "NAME",
      description = "The fleet's queue; one for each repository. Default: muster.")
  @Nullable String queue;

  @Option(
      names = "--namespace",
      order = 83,
      paramLabel = "NAME",
      description = "Temporal's namespace. Default: default.")
  @Nullable String namespace;

  /**
   * Whether a fleet was named. Throws {@link IllegalArgumentException} if only its details were.
   */
  boolean isGiven() {
    if (address == null && (remote != null || queue != null || namespace != null)) {
      throw new IllegalArgumentException("--remote, --queue and --namespace go with --temporal");
    }
    return address != null;
  }

  Fleet connect(Journal journal, Muster.Builder muster) {
    if (address == null) {
      throw new IllegalArgumentException("name the fleet's server with --temporal HOST:PORT");
    }
    Fleet.Builder fleet = Fleet.builder(address, journal, muster);
    if (remote != null) {
      fleet.remote(absoluteIfLocal(remote));
    }
    if (queue != null) {
      fleet.queue(queue);
    }
    if (namespace != null) {
      fleet.namespace(namespace);
    }
    return fleet.connect();
  }

  /** Git would look for a relative path from the project, and not from where the user is. */
  private static String absoluteIfLocal(String remote) {
    return RELATIVE.matcher(remote).matches() && Files.isDirectory(Path.of(remote))
        ? Path.of(remote).toAbsolutePath().toString()
        : remote;
  }

  /** These options as words, with no password that the remote's URL may hold. */
  List<String> words() {
    List<String> words = new ArrayList<>(List.of("--temporal", String.valueOf(address)));
    if (remote != null) {
      words.addAll(List.of("--remote", remote.replaceFirst("(?is)^(https?://).*@", "$1")));
    }
    if (queue != null) {
      words.addAll(List.of("--queue", queue));
    }
    if (namespace != null) {
      words.addAll(List.of("--namespace", namespace));
    }
    return words;
  }
}
