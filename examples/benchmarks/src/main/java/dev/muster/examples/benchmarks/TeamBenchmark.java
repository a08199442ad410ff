package dev.muster.examples.benchmarks;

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
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.ToDoubleFunction;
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
   * @param firstPrompt until an agent is first prompted; for the script, one more worktree
   * @param setup until a worker is first prompted
   * @param work from then to the last merge
   */
  record Outcome(double whole, double firstPrompt, double setup, double work, String tree) {}

  private record Figure(String name, ToDoubleFunction<Outcome> seconds, String target) {
    Samples of(List<Outcome> rounds) {
      Samples all = new Samples();
      rounds.forEach(round -> all.add(seconds.applyAsDouble(round)));
      return all;
    }
  }

  @Override
  public ObjectNode run(Path scratch, PrintWriter out) throws Exception {
    TeamBenchmark small = new TeamBenchmark(Math.max(WORKERS * ITERATIONS, files / 50), 1);
    small.round(small.project(scratch.resolve("small")), scratch.resolve("warm-up"));
    Path project = project(scratch.resolve("project"));
    List<Outcome> ours = new ArrayList<>();
    List<Outcome> script = new ArrayList<>();
    for (int round = 0; round < rounds; round++) {
      List<Outcome> sides = round(project, scratch.resolve("round" + round));
      ours.add(sides.get(0));
      script.add(sides.get(1));
    }
    TextTable table = new TextTable("SECONDS", "OURS", "SCRIPT");
    Figures figures = new Figures();
    for (Figure figure :
        List.of(
            new Figure("whole", Outcome::whole, "at most 1.0"),
            new Figure("firstPrompt", Outcome::firstPrompt, "at most 1.2"),
            new Figure("setup", Outcome::setup, "at most 1.5"),
            new Figure("overhead", Outcome::work, "at most 1.0"))) {
      table.row(figure.name(), figure.of(ours), figure.of(script));
      figures.add(
          figure.name(), figure.of(ours).median() / figure.of(script).median(), figure.target());
    }
    table.print(out);
    return figures.print(out);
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
    ChildProgram.sync();
    Outcome ours = ours(project, folder.resolve("state"));
    TeamScript.removeWorktrees(project);
    ChildProgram.sync();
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
    Queue<Long> prompts = new ConcurrentLinkedQueue<>();
    Queue<Long> turns = new ConcurrentLinkedQueue<>();
    AtomicLong lastMerge = new AtomicLong();
    AtomicInteger surveys = new AtomicInteger();
    long began = System.nanoTime();
    try (Muster muster =
        Muster.builder()
            .project(project)
            .state(state)
            .journal(JdbcJournal.sqlite(state.resolve("journal.db")))
            .agent(
                ScriptedAgent.answering(
                    request -> {
                      prompts.add(System.nanoTime());
                      if (request.name().matches("w\\d+")) {
                        turns.add(System.nanoTime());
                      }
                      return answer(request);
                    }))
            .build()) {
      Run run = muster.start(team.build(), "Edit");
      run.subscribe(
          Runnable::run,
          event -> {
            if (event instanceof RunEvent.WorkMerged) {
              lastMerge.set(System.nanoTime());
            } else if (event instanceof RunEvent.Surveyed e
                && e.survey().order().size() == WORKERS) {
              surveys.incrementAndGet();
            }
          });
      RunResult result = run.await();
      double whole = Samples.secondsSince(began);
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
          whole,
          (prompts.element() - began) / 1e9,
          (turns.element() - began) / 1e9,
          (lastMerge.get() - turns.element()) / 1e9,
          tree);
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
