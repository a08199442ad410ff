package dev.muster.examples.benchmarks;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.core.journal.spi.Journal;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.ToolKind;
import dev.muster.fakes.Script;
import dev.muster.fakes.ScriptedAgent;
import dev.muster.http.MusterServer;
import dev.muster.http.ServedProject;
import dev.muster.jdbc.JdbcJournal;
import dev.muster.orchestration.Muster;
import dev.muster.orchestration.Run;
import dev.muster.orchestration.run.domain.RunOutcome;
import dev.muster.orchestration.run.domain.RunResult;
import dev.muster.orchestration.team.domain.Member;
import dev.muster.orchestration.team.domain.Team;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/**
 * Event-stream clients of every {@link EventStreamClient.Behaviour} follow runs of scripted agents,
 * and what each got is held to the journal. The same runs are first timed with no client.
 *
 * @param steps what each of a run's two workers does: a tool call, some text and a pause
 */
record HttpBenchmark(int runs, int steps) implements Benchmark {
  private static final Duration PAUSE = Duration.ofMillis(80);
  private static final Duration PATIENCE = Duration.ofSeconds(90);

  static HttpBenchmark full() {
    return new HttpBenchmark(20, 500);
  }

  private record Round(double seconds, long events, List<EventStreamClient> clients) {}

  @Override
  public ObjectNode run(Path scratch, PrintWriter out) throws Exception {
    Path project = new SourceTree(scratch.resolve("project"), 10).root;
    TeamScript.git(project, "init", "--quiet", "--initial-branch=main");
    TeamScript.git(project, "add", "-A");
    TeamScript.git(project, "commit", "--quiet", "-m", "Start");
    List<EventStreamClient.Behaviour> mix = EventStreamClient.Behaviour.MIX;
    if (runs > 1) {
      new HttpBenchmark(runs / 2, steps / 10).round(project, scratch.resolve("warm-up"), mix);
    }
    Round alone = round(project, scratch.resolve("alone"), List.of());
    Round followed = round(project, scratch.resolve("followed"), mix);
    return report(alone, followed, out);
  }

  private Round round(Path project, Path state, List<EventStreamClient.Behaviour> mix)
      throws Exception {
    CompletableFuture<Void> go = new CompletableFuture<>();
    CompletableFuture<Void> ended = new CompletableFuture<>();
    Journal journal = JdbcJournal.sqlite(state.resolve("journal.db"));
    Script work = work(go);
    List<EventStreamClient> clients = new ArrayList<>();
    try (Muster muster =
            Muster.builder()
                .project(project)
                .state(state)
                .journal(journal)
                .agent(ScriptedAgent.answering(turn -> work))
                .build();
        MusterServer server =
            MusterServer.builder()
                .project(ServedProject.builder(muster, project).id("p").build())
                .start()) {
      try {
        List<Run> started =
            IntStream.range(0, runs).mapToObj(n -> muster.start(team(n), "Stream")).toList();
        for (Run run : started) {
          mix.forEach(
              behaviour ->
                  clients.add(
                      new EventStreamClient(server, run.id(), behaviour, clients.size(), ended)));
        }
        for (EventStreamClient client : clients) {
          client.start().get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
        }
        long began = System.nanoTime();
        go.complete(null);
        for (Run run : started) {
          RunResult result = run.await();
          WrongAnswer.unlessEqual(result.reason(), RunOutcome.COMPLETED, result.outcome());
        }
        double seconds = Samples.secondsSince(began);
        ended.complete(null);
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        for (EventStreamClient client : clients) {
          client.finishBy(deadline);
        }
        return new Round(seconds, settle(journal, started, clients), clients);
      } finally {
        go.complete(null);
        clients.forEach(EventStreamClient::stop);
      }
    }
  }

  /** Tells each client's tally what there was to get, and gives the number of events. */
  private long settle(Journal journal, List<Run> started, List<EventStreamClient> clients) {
    long events = 0;
    for (Run run : started) {
      Map<String, Long> stored = new HashMap<>();
      for (String prefix : List.of("run/", "session/")) {
        for (Journal.Head head : journal.streams(prefix + run.id(), Long.MAX_VALUE, 100).join()) {
          stored.put(head.stream(), head.position());
          events += head.position();
        }
      }
      clients.stream()
          .filter(client -> client.run.equals(run.id()))
          .forEach(client -> client.tally.expect(stored));
    }
    if (events < 4L * runs * steps) {
      throw new WrongAnswer("the runs stored only " + events + " events");
    }
    return events;
  }

  private static Team team(int number) {
    return Team.builder("Scripted " + number)
        .mode(Team.Mode.BROADCAST)
        .worktrees(Team.Worktrees.FULLY_ISOLATED)
        .worker(Member.of("one", ""))
        .worker(Member.of("two", ""))
        .build();
  }

  private Script work(CompletableFuture<Void> go) {
    Script script = Script.empty().run(folder -> go.join());
    for (int step = 0; step < steps; step++) {
      String id = "call-" + step;
      script =
          script
              .tool(ToolCall.of(id, ToolKind.READ, "Read " + id), ReceivedEvents.outputOf(id))
              .say("Step " + step + " is done. ")
              .pause(PAUSE);
    }
    return script;
  }

  private ObjectNode report(Round alone, Round followed, PrintWriter out) {
    TextTable table =
        new TextTable(
            "CLIENTS",
            "COUNT",
            "CONNECTIONS",
            "EVENTS",
            "LOST",
            "DOUBLED",
            "OUT OF ORDER",
            "P50 MS",
            "P99 MS");
    for (EventStreamClient.Behaviour behaviour : EventStreamClient.Behaviour.values()) {
      List<EventStreamClient> some = having(followed, behaviour);
      table.row(
          behaviour.name().toLowerCase(Locale.ROOT),
          some.size(),
          sum(some, client -> client.connections),
          sum(some, client -> client.tally.received()),
          sum(some, client -> client.tally.lost()),
          sum(some, client -> client.tally.doubled()),
          sum(some, client -> client.tally.outOfOrder()),
          delay(some, 0.5),
          delay(some, 0.99));
    }
    table.print(out);
    new TextTable("RUNS", "EVENTS STORED", "SECONDS", "SECONDS WITH NO CLIENT")
        .row(runs, followed.events(), followed.seconds(), alone.seconds())
        .print(out);
    List<EventStreamClient> all = followed.clients();
    List<EventStreamClient> prompt = having(followed, EventStreamClient.Behaviour.PROMPT);
    ObjectNode figures =
        JsonNodeFactory.instance
            .objectNode()
            .put("lost", sum(all, client -> client.tally.lost()))
            .put("doubled", sum(all, client -> client.tally.doubled()))
            .put("outOfOrder", sum(all, client -> client.tally.outOfOrder()));
    if (figures.valueStream().anyMatch(count -> count.longValue() != 0)) {
      throw new WrongAnswer("the clients did not get just what was stored: " + figures);
    }
    return figures
        .put("p50Ms", TextTable.round(delay(prompt, 0.5)))
        .put("p99Ms", TextTable.round(delay(prompt, 0.99)))
        .put("clients", all.size())
        .put("runs", runs)
        .put("delivered", sum(all, client -> client.tally.received()))
        .put("slowdown", TextTable.round(followed.seconds() / alone.seconds()));
  }

  private static List<EventStreamClient> having(
      Round round, EventStreamClient.Behaviour behaviour) {
    return round.clients().stream().filter(client -> client.behaviour == behaviour).toList();
  }

  private static long sum(
      List<EventStreamClient> clients, ToLongFunction<EventStreamClient> count) {
    return clients.stream().mapToLong(count).sum();
  }

  private static double delay(List<EventStreamClient> clients, double quantile) {
    long[] micros =
        clients.stream()
            .flatMapToLong(client -> client.delays.stream().mapToLong(Long::longValue))
            .sorted()
            .toArray();
    return micros[(int) Math.ceil(quantile * micros.length) - 1] / 1000.0;
  }
}
