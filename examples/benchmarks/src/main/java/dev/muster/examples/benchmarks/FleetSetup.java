package dev.muster.examples.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.core.journal.spi.Journal;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.jdbc.JdbcJournal;
import dev.muster.orchestration.Muster;
import dev.muster.orchestration.RunLog;
import dev.muster.orchestration.run.domain.MemberTurn;
import dev.muster.orchestration.run.domain.RunOutcome;
import dev.muster.orchestration.run.domain.RunResult;
import dev.muster.temporal.Fleet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The fleet benchmark's servers, its remote, and the user who starts the runs. */
final class FleetSetup implements AutoCloseable {
  private final Path scratch;
  private final Deque<AutoCloseable> open = new ArrayDeque<>();
  private int workers;

  final PostgresServer postgres;
  final TemporalServer temporal;
  private final FleetWorker.Servers servers;
  private final Journal journal;
  private final Muster reader;

  FleetSetup(Path scratch) throws IOException {
    this.scratch = scratch;
    Path user = Files.createDirectories(scratch.resolve("user"));
    Files.writeString(user.resolve("README"), "A project.\n");
    git(user, "init", "--quiet", "--initial-branch=main");
    git(user, "add", "README");
    git(
        user,
        "-c",
        "user.name=Muster",
        "-c",
        "user.email=muster@localhost",
        "commit",
        "-qm",
        "Begin");
    git(scratch, "clone", "--quiet", "--bare", "user", "remote.git");
    postgres = keep(new PostgresServer());
    temporal = keep(new TemporalServer());
    servers =
        new FleetWorker.Servers(temporal.address(), postgres.url(), scratch.resolve("remote.git"));
    journal = keep(JdbcJournal.open(postgres.url()));
    reader = keep(user().sharedJournal(journal).build());
  }

  private Muster.Builder user() {
    return Muster.builder().project(scratch.resolve("user")).state(scratch.resolve("state"));
  }

  Fleet client(String queue) {
    return keep(
        Fleet.builder(servers.temporal(), journal, user())
            .queue(queue)
            .remote(servers.remote().toString())
            .connect());
  }

  FleetWorker worker(String queue, int slots) throws IOException {
    return keep(new FleetWorker(servers, queue, slots, scratch.resolve("worker-" + ++workers)));
  }

  /**
   * Holds what a run's follower was told to a fresh read of the journal, and to the remote. Counts
   * the run if it did not complete, and each finished turn whose record or whose file is missing.
   */
  int lost(RunResult told) throws IOException {
    Optional<RunResult> stored =
        reader.log(told.run()).map(RunLog::state).flatMap(state -> state.join().result());
    if (told.outcome() != RunOutcome.COMPLETED || stored.isEmpty()) {
      return 1;
    }
    List<String> files =
        git(servers.remote(), "ls-tree", "--name-only", told.branch().orElseThrow())
            .lines()
            .toList();
    List<MemberTurn> finished =
        told.turns().stream().filter(turn -> turn.outcome() == TurnOutcome.COMPLETED).toList();
    long missing =
        finished.stream()
            .filter(
                turn ->
                    !stored.get().turns().contains(turn)
                        || (turn.member().equals("implementer")
                            && !files.contains(turn.result().turn())))
            .count();
    // A turn that finished twice was lost the first time.
    return Math.toIntExact(missing + Math.abs(finished.size() - FleetWorker.TURNS));
  }

  /** How many events the journal has, in all of its streams. */
  long events() {
    long events = 0;
    List<Journal.Head> page = journal.streams("", Long.MAX_VALUE, Journal.MAX_PAGE).join();
    while (!page.isEmpty()) {
      events += page.stream().mapToLong(Journal.Head::position).sum();
      page = journal.streams("", page.get(page.size() - 1).ordinal(), Journal.MAX_PAGE).join();
    }
    return events;
  }

  static String git(Path folder, String... arguments) throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(Stream.concat(Stream.of("git"), Stream.of(arguments)).toList());
    builder.environment().put("GIT_CONFIG_GLOBAL", "/dev/null");
    Process git = builder.directory(folder.toFile()).redirectErrorStream(true).start();
    String said = new String(git.getInputStream().readAllBytes(), UTF_8);
    if (git.onExit().join().exitValue() != 0) {
      throw new WrongAnswer("git " + arguments[0] + " failed: " + said);
    }
    return said;
  }

  private <T extends AutoCloseable> T keep(T part) {
    open.push(part);
    return part;
  }

  @Override
  public void close() {
    while (!open.isEmpty()) {
      try {
        open.pop().close();
      } catch (Exception e) {
        close();
        throw new IllegalStateException(e);
      }
    }
  }
}
