package dev.muster.examples.embedding.plugin;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.checkpoint.Checkpoints;
import dev.muster.checkpoint.rewind.domain.RewindPlan;
import dev.muster.convergence.Radar;
import dev.muster.convergence.collision.domain.Collision;
import dev.muster.fakes.Script;
import dev.muster.fakes.ScriptedAgent;
import dev.muster.jdbc.JdbcJournal;
import dev.muster.orchestration.Muster;
import dev.muster.orchestration.RunOptions;
import dev.muster.orchestration.preset.Presets;
import dev.muster.orchestration.run.domain.RunResult;
import dev.muster.orchestration.team.domain.Member;
import dev.muster.orchestration.team.domain.Team;
import dev.muster.review.Change;
import dev.muster.review.ReportFormat;
import dev.muster.review.ReviewOptions;
import dev.muster.review.ReviewPanel;
import dev.muster.review.Reviewer;
import dev.muster.review.finding.domain.ReviewReport;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * Uses all five modules and SQLite with a scripted agent, and tells what came of it. Its texts have
 * capital I's, which a Turkish locale would fold wrongly, and letters that windows-1252 lacks.
 */
public final class Plugin implements Function<Path, List<String>> {
  private static final String GREETING = "İyi günler, 世界\n";

  /** Writes what came of it to {@code told.txt} in the given folder. */
  public static void main(String[] arguments) throws IOException {
    Path home = Path.of(arguments[0]);
    Files.write(home.resolve("told.txt"), new Plugin().apply(home), UTF_8);
  }

  /** The folder holds a repository, {@code project}, with one commit of a {@code README}. */
  @Override
  public List<String> apply(Path home) {
    try {
      List<String> told = new ArrayList<>();
      RunResult result = team(home, told);
      Path merged = Path.of(result.workspace().orElseThrow());
      told.add("merged " + Files.readString(merged.resolve("INDEX.txt")).strip());
      alone(home, merged, told);
      return told;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Reads an agent's file of each format, since each has a library of its own. */
  private static void agentFiles(Path home, List<String> told) throws IOException {
    Path folder = home.resolve("agents");
    Files.writeString(
        Files.createDirectories(folder.resolve(".claude/agents")).resolve("a.md"),
        "---\n{name: İris, PERMISSIONMODE: PLAN}\n---\nLook.");
    Files.writeString(
        Files.createDirectories(folder.resolve(".codex/agents")).resolve("a.toml"),
        "name = 'İris'\nsandbox_mode = 'read-only'\ndeveloper_instructions = 'Look.'");
    Presets presets = Presets.of(folder).withUserFile(home.resolve("teams.json"));
    for (String team : List.of("CLAUDE AGENTS", "CODEX AGENTS")) {
      Member agent = presets.find(team).workers().get(0);
      told.add("agent " + agent.name() + " " + agent.permissions().orElseThrow().label());
    }
  }

  private static RunResult team(Path home, List<String> told) throws IOException {
    agentFiles(home, told);
    Presets presets = Presets.of(home.resolve("project")).withUserFile(home.resolve("teams.json"));
    presets.save(
        Team.builder("IDE PAIR")
            .worktrees(Team.Worktrees.FULLY_ISOLATED)
            .worker(Member.of("IMPLEMENTER", GREETING))
            .worker(Member.of("EDITOR", ""))
            .build());
    String run;
    try (Muster muster = muster(home)) {
      run = muster.start(presets.find("ide pair"), "FIX IT: " + GREETING).await().run();
    }
    // A second instance has nothing but the journal to go by.
    try (Muster muster = muster(home)) {
      RunResult result = muster.resume(run, RunOptions.defaults()).await();
      told.add("run " + result.outcome().label() + " " + result.notices());
      told.add("branch " + result.branch().orElseThrow().replace(run, ""));
      result.turns().stream()
          .filter(turn -> turn.member().equals("IMPLEMENTER"))
          .forEach(turn -> told.add("said " + turn.result().text().strip()));
      return result;
    }
  }

  private static void alone(Path home, Path worktree, List<String> told) throws IOException {
    Path project = home.resolve("project");
    try (Checkpoints checkpoints = Checkpoints.builder().store(home.resolve("store")).build();
        Radar radar = Radar.builder(project).build();
        ReviewPanel panel = ReviewPanel.builder().build()) {
      String before = checkpoints.take(project).join().id();
      Files.writeString(project.resolve("README"), GREETING);
      Files.writeString(worktree.resolve("README"), "other\n");

      radar.watch("MAIN", project);
      radar.watch("SIDE", worktree);
      Collision collision = radar.scan().join().collisions().get(0);
      told.add("collision " + collision.severity() + " " + collision.files().get(0).path());

      ScriptedAgent critic =
          ScriptedAgent.of(Script.says("critical|README:1|İ is no I|FIX IT|SECURITY"));
      ReviewOptions options = ReviewOptions.builder().reviewer(Reviewer.of("IAN", critic)).build();
      ReviewReport report = panel.start(Change.uncommitted(project), options).await();
      told.add("review " + report.verdict() + " " + report.findings().get(0).severity());
      told.add("sarif " + ReportFormat.SARIF.write(report).contains("İ is no I"));

      RewindPlan plan = checkpoints.plan(before).join();
      told.add("diff " + plan.changes().get(0).diff().text().contains(GREETING));
      told.add("rewind " + checkpoints.apply(plan).join().outcome());
      told.add("restored " + Files.readString(project.resolve("README")).strip());
    }
  }

  private static Muster muster(Path home) {
    return Muster.builder()
        .project(home.resolve("project"))
        .state(home.resolve("state"))
        .journal(JdbcJournal.sqlite(home.resolve("state/journal.db")))
        .agent(ScriptedAgent.answering(Plugin::answer))
        .build();
  }

  private static Script answer(ScriptedAgent.Request request) {
    return switch (request.name()) {
      case "IMPLEMENTER" -> Script.empty().write("INDEX.txt", GREETING).say(GREETING);
      case "EDITOR" -> Script.empty().write("EDIT.txt", "edited\n").say("Edited.");
      default ->
          Script.says(
              request.prompt().text().startsWith("Judge")
                  ? "[[GROUP_REFLECT_COMPLETE]]"
                  : "@worker:implementer\nWrite.\n@worker:editor\nEdit.");
    };
  }
}
