package dev.muster.checkpoint;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.checkpoint.rewind.domain.RewindResult;
import dev.muster.core.process.internal.ProcessTree;
import dev.muster.core.session.spi.TurnHook;
import dev.muster.core.turn.domain.Prompt;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** A host in a process of its own, which can die at a chosen moment. */
final class HostProcess {
  private HostProcess() {}

  static Process start(List<String> prefix, Object... arguments) throws IOException {
    List<String> command = new ArrayList<>(prefix);
    command.addAll(
        List.of(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-XX:-UsePerfData",
            "-Dslf4j.internal.verbosity=ERROR",
            "-cp",
            System.getProperty("java.class.path"),
            HostProcess.class.getName()));
    Stream.of(arguments).map(String::valueOf).forEach(command::add);
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    // So there is no git to be found.
    builder.environment().put("PATH", "/nonexistent");
    return builder.start();
  }

  static String run(List<String> prefix, Object... arguments)
      throws IOException, InterruptedException {
    Process process = start(prefix, arguments);
    String output = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
    process.waitFor();
    return output;
  }

  record Turn(String session, String name, String turn, Path folder) implements TurnHook.Context {}

  public static void main(String[] arguments) throws IOException {
    Path root = Path.of(arguments[0]);
    WatchedStore store = new WatchedStore(root.resolveSibling("store"));
    try (Checkpoints checkpoints =
        Checkpoints.builder().store(store).announceTurnsIn(root.resolveSibling("turns")).build()) {
      switch (arguments[1]) {
        case "take" -> {
          for (int left = Integer.parseInt(arguments[2]); left > 0; left--) {
            Checkpoint taken = checkpoints.take(root).join();
            System.out.println(taken.id() + " " + taken.uncovered());
          }
        }
        case "die-in-a-turn" -> {
          checkpoints
              .hook()
              .before(new Turn("chat~1", "chat", "turn-1", root), Prompt.of("go"))
              .toCompletableFuture()
              .join();
          Process left =
              ProcessTree.start(Path.of("/bin/sleep"), List.of("600"), root, Map.of()).process();
          System.out.println(left.pid());
          Runtime.getRuntime().halt(1);
        }
        case "die-capturing" -> {
          store.afterPut = () -> Runtime.getRuntime().halt(1);
          checkpoints.take(root).join();
        }
        default -> {
          AtomicInteger reads = new AtomicInteger(-1);
          store.full = note -> note.contains("RewindBegan") && reads.getAndSet(0) > 0;
          store.reading =
              bytes -> {
                if (arguments[1].equals("die-rewinding")
                    && reads.get() >= 0
                    && reads.incrementAndGet() == 4) {
                  Runtime.getRuntime().halt(1);
                }
                return bytes;
              };
          RewindResult result =
              checkpoints.plan(arguments[2]).thenCompose(checkpoints::apply).join();
          System.out.println(result.outcome() + " " + result.reason());
        }
      }
    } catch (CompletionException e) {
      System.out.println(e.getCause().getMessage());
    }
  }
}
