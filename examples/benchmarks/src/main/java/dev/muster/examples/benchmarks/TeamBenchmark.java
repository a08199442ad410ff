package dev.muster.examples.benchmarks;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.fakes.Script;
import dev.muster.fakes.ScriptedAgent;
import dev.muster.jdbc.JdbcJournal;
import dev.muster.orchestration.Muster;
import dev.muster.orchestration.Run;
import dev.muster.orchestration.run.domain.MemberTurn;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunOutcome;
import dev.muster.orchestration.run.domain.RunResult;
import dev.muster.orchestration.team.domain.Member;
import dev.muster.orchestration.team.domain.Team;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Five isolated workers for three iterations, beside a {@link TeamScript} that does the same with
 * plain git. A round on a small tree warms up the JVM.
 */
record TeamBenchmark(int files, int rounds) implements Benchmark {
  static final int WORKERS = 5;
  static final int ITERATIONS = 3;

  private static final Pattern JOB =
      Pattern.compile("^(?:(Plan|Judge)|You are w(\\d+), in) iteration (\\d+) ");

  /**
   * One run's seconds, and the tree that it came to.
   *
   * @param work from the first turn's start to the last merge
   */
  record Outcome(double setup, double work, String tree) {}

  @Override
  public ObjectNode run(Path scratch, PrintWriter out) throws Exception {
    TeamBenchmark small = new TeamBenchmark(Math.max(WORKERS * ITERATIONS, files / 50), 1);
    small.round(small.project(scratch.resolve("small")), scratch.resolve("warm-up"));
    Path project = project(scratch.resolve("project"));
    List<Samples> setup = List.of(new Samples(), new Samples());
    List<Samples> work = List.of(new Samples(), new Samples());
    for (int round = 0; round < rounds; round++) {
      List<Outcome> sides = round(project, scratch.resolve("round" + round));
      for (int side = 0; side < sides.size(); side++) {
        setup.get(side).add(sides.get(side).setup());
        work.get(side).add(sides.get(side).work());
      }
    }
    TextTable table = new TextTable("SECONDS", "OURS", "RANGE", "SCRIPT", "RANGE");
    ObjectNode figures = JsonNodeFactory.instance.objectNode();
    for (Map.Entry<String, List<Samples>> row :
        List.of(Map.entry("overhead", work), Map.entry("setup", setup))) {
      Samples ours = row.getValue().get(0);
      Samples script = row.getValue().get(1);
      table.row(row.getKey(), ours.median(), ours.range(), script.median(), script.range());
      figures.put(row.getKey(), TextTable.round(ours.median() / script.median()));
    }
    table.print(out);
    return figures;
  }

  private Path project(Path folder) throws IOException, InterruptedException {
    Path project = new SourceTree(folder, files).root;
    TeamScript.git(project, "init", "--quiet", "--initial-branch=main");
    TeamScript.git(project, "-c", "core.looseCompression=1", "add", "-A");
    TeamScript.git(project, "commit", "--quiet", "-m", "Start");
    TeamScript.git(project, "repack", "-adq", "--window=0");
    return project;
  }

  /** Ours, then the script's. */
  private List<Outcome> round(Path project, Path folder) throws Exception {
    Outcome ours = ours(project, folder.resolve("state"));
    TeamScript.removeWorktrees(project);
    Outcome script = new TeamScript(project, folder, this).run();
    TeamScript.removeWorktrees(project);
    WrongAnswer.unlessEqual("the merged tree", script.tree(), ours.tree());
    String changed = TeamScript.git(project, "diff-tree", "-r", "--name-only", "main", ours.tree());
    WrongAnswer.unlessEqual("files changed", (long) WORKERS * ITERATIONS, changed.lines().count());
    return List.of(ours, script);
  }

  /** A worker's whole turn: one more line in a file that no other turn touches. */
  void edit(Path worktree, int worker, int iteration) {
    int turn = (iteration - 1) * WORKERS + worker;
    try {
      Files.writeString(
          worktree.resolve(SourceTree.name(turn * (files / (WORKERS * ITERATIONS)))),
          "// turn " + turn + "\n",
          StandardOpenOption.APPEND);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Outcome ours(Path project, Path state) throws IOException, InterruptedException {
    Team.Builder team = Team.builder("Scripted").worktrees(Team.Worktrees.FULLY_ISOLATED);
    IntStream.range(0, WORKERS).forEach(n -> team.worker(Member.of("w" + n, "")));
    Queue<Long> turns = new ConcurrentLinkedQueue<>();
    AtomicLong lastMerge = new AtomicLong();
    AtomicInteger surveys = new AtomicInteger();
    long began = System.nanoTime();
    try (Muster muster =
        Muster.builder()
            .project(project)
            .state(state)
            .journal(JdbcJournal.sqlite(state.resolve("journal.db")))
            .agent(ScriptedAgent.answering(this::answer))
            .build()) {
      Run run = muster.start(team.build(), "Edit");
      run.subscribe(
          Runnable::run,
          event -> {
            if (event instanceof RunEvent.MemberTurnRequested) {
              turns.add(System.nanoTime());
            } else if (event instanceof RunEvent.WorkMerged) {
              lastMerge.set(System.nanoTime());
            } else if (event instanceof RunEvent.Surveyed e
                && e.survey().order().size() == WORKERS) {
              surveys.incrementAndGet();
            }
          });
      RunResult result = run.await();
      WrongAnswer.unlessEqual(result.reason(), RunOutcome.COMPLETED, result.outcome());
      WrongAnswer.unlessEqual("the notices", List.of(), result.notices());
      WrongAnswer.unlessEqual("the radar's looks", ITERATIONS, surveys.get());
      for (MemberTurn turn : result.turns()) {
        WrongAnswer.unlessEqual(
            "a turn's checkpoint",
            turn.result().turn(),
            muster.checkpoints().find(turn.result().turn()).join().id());
      }
      String tree = TeamScript.git(project, "rev-parse", result.branch().orElseThrow() + "^{tree}");

      return new Outcome(
          (turns.element() - began) / 1e9, (lastMerge.get() - turns.element()) / 1e9, tree);
    }
  }

  private Script answer(ScriptedAgent.Request request) {
    Matcher job = JOB.matcher(request.prompt().text());
    if (!job.find()) {
      return Script.empty().fail("the script has no answer to this prompt");
    }
    int iteration = Integer.parseInt(job.group(3));
    if (job.group(1) == null) {
      return Script.empty()
          .run(folder -> edit(folder, Integer.parseInt(job.group(2)), iteration))
          .say("Edited.");
    }
    if (job.group(1).equals("Plan")) {
      return Script.says(
          IntStream.range(0, WORKERS)
              .mapToObj(n -> "@worker:w" + n + "\nEdit.\n@end\n")
              .collect(Collectors.joining()));
    }
    return Script.says(
        iteration < ITERATIONS ? "[[NEEDS_ITERATION]]" : "[[GROUP_REFLECT_COMPLETE]]");
  }
}
