package dev.muster.examples.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.core.journal.spi.Journal;
import dev.muster.fakes.Script;
import dev.muster.fakes.ScriptedAgent;
import dev.muster.jdbc.JdbcJournal;
import dev.muster.orchestration.Muster;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.temporal.Fleet;
import dev.muster.temporal.WorkOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/**
 * A worker process of the fleet benchmark, with a clone of its own. Its agents are scripted: each
 * turn waits for as many milliseconds as the goal says, and the implementer's then writes a file
 * that is named after it.
 */
final class FleetWorker implements AutoCloseable {
  static final int TURNS = 4;
  static final Duration LOST_AFTER = Duration.ofSeconds(12);

  /** What all of a fleet's processes share. */
  record Servers(String temporal, String journal, Path remote) {}

  private final Process process;
  private final Path folder;

  FleetWorker(Servers servers, String queue, int slots, Path folder) throws IOException {
    this.folder = Files.createDirectories(folder);
    FleetSetup.git(
        folder,
        "clone",
        "--quiet",
        "--no-local",
        "--single-branch",
        servers.remote().toString(),
        "clone");
    ProcessBuilder builder =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-XX:-UsePerfData",
            "-Xmx512m",
            "-cp",
            System.getProperty("java.class.path"),
            FleetWorker.class.getName(),
            servers.temporal(),
            queue,
            Integer.toString(slots),
            folder.toString());
    builder.environment().put("JOURNAL", servers.journal());
    process = builder.redirectError(folder.resolve("log").toFile()).start();
  }

  FleetWorker awaitReady() throws IOException {
    if (process.inputReader(UTF_8).lines().noneMatch("ready"::equals)) {
      throw new WrongAnswer("a worker did not start: " + Files.readString(folder.resolve("log")));
    }
    return this;
  }

  ProcessHandle process() {
    return process.toHandle();
  }

  /** Kills it, with the git that it has started. Nothing reads its folder again. */
  @Override
  public void close() {
    List<ProcessHandle> children = process.descendants().toList();
    process.destroyForcibly().onExit().join();
    children.forEach(ProcessHandle::destroyForcibly);
  }

  static String goal(Duration wait) {
    return "Wait " + wait.toMillis();
  }

  public static void main(String[] arguments) throws IOException {
    Path folder = Path.of(arguments[3]);
    Journal journal = JdbcJournal.open(System.getenv("JOURNAL"));
    Muster.Builder machine =
        Muster.builder().project(folder.resolve("clone")).state(folder.resolve("state"));
    Fleet.builder(arguments[0], journal, machine)
        .queue(arguments[1])
        .remote("origin")
        .connect()
        .work(
            WorkOptions.builder()
                .slots(Integer.parseInt(arguments[2]))
                .lostAfter(LOST_AFTER)
                .runOptions(
                    (spec, options) ->
                        spec.team()
                            .members()
                            .forEach(member -> options.agent(member.name(), agent(spec))))
                .build());
    System.out.println("ready");
    // The end of its input means that the benchmark has died.
    System.in.readAllBytes();
    System.exit(0);
  }

  private static ScriptedAgent agent(RunSpec spec) {
    Duration half = Duration.ofMillis(Long.parseLong(spec.goal().substring("Wait ".length())) / 2);
    return ScriptedAgent.answering(
        request -> {
          Script waits = Script.empty().think("Let me see.").pause(half).think("So.").pause(half);
          String complete = "The goal is met.\n[[GROUP_REFLECT_COMPLETE]]";
          if (request.name().equals("implementer")) {
            return waits.write(request.turn(), request.name()).say("Written.");
          }
          return waits.say(
              request.name().equals("challenger")
                      || request.prompt().text().matches("(?ms).*^Judge iteration.*")
                  ? complete
                  : "@worker:implementer\nWrite.\n@end\n@worker:challenger\nCheck.\n@end");
        });
  }
}
