package dev.muster.examples.command;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.fakes.Script;
import dev.muster.fakes.ScriptedAgent;
import dev.muster.jdbc.JdbcJournal;
import dev.muster.orchestration.Muster;
import dev.muster.orchestration.run.domain.RunResult;
import dev.muster.orchestration.team.domain.Member;
import dev.muster.orchestration.team.domain.Team;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Seeing and applying the work of a scripted agent, in a checkout that its user has edited. */
class ApplyCommandTest {
  private static final Team SOLO =
      Team.builder("Solo").mode(Team.Mode.BROADCAST).worker(Member.of("implementer", "")).build();

  @TempDir Path temporary;
  private Sandbox sandbox;
  private RunResult run;

  @BeforeEach
  void runATeam() throws IOException {
    sandbox = Sandbox.in(temporary);
    sandbox.git("config", "user.name", "Ann");
    sandbox.git("config", "user.email", "ann@localhost");
    sandbox.git("config", "commit.gpgsign", "false");
    sandbox.git("config", "core.hooksPath", ".git/hooks");
    write("list.txt", "1\n2\n3\n4\n5\n");
    sandbox.git("add", ".");
    sandbox.git("commit", "-qm", "Add a list");
    run =
        run(
            Script.says("Spell out one.")
                .write("list.txt", "one\n2\n3\n4\n5\n")
                .write("new.txt", "new\n"));
    write("README", "Staged.\n");
    sandbox.git("add", "README");
    write("list.txt", "1\n2\n3\n4\nfive\n");
  }

  @Test
  void diffGivesTheFilesAndThePatch() throws IOException {
    JsonNode json = muster("diff", run.run(), "--json").json();

    assertThat(json.path("files").findValuesAsText("path")).containsExactly("list.txt", "new.txt");
    assertThat(json.path("patch").asText())
        .contains("-1\n+one\n")
        .isEqualTo(muster("diff", run.run()).out())
        .isEqualTo(muster("diff", run.run(), "--iteration", "1").out())
        .isEqualTo(muster("diff", run.run(), "--during", "1").out());
    assertThat(json.path("answer").asText()).isEqualTo("Spell out one.");
  }

  @Test
  void gitAppliesThePatchByteForByte() throws IOException {
    Map<String, String> odd =
        Map.of("latin.txt", "café\r\n\tno end", "logo.bin", "\0\1ÿ", "a b.txt", "\033[2J\n");
    RunResult oddRun =
        run(
            Script.says("Wrote them.")
                .run(folder -> odd.forEach((name, text) -> write(folder.resolve(name), text))));
    String diff =
        Sandbox.commandLine(
            Stream.concat(
                    AcpTeammate.java(MusterCommand.class).stream(),
                    sandbox.arguments("diff", oddRun.run()).stream())
                .toList());

    DemoProject.run(sandbox.project(), "sh", "-ec", diff + " | git apply");

    assertThat(checkout()).containsAllEntriesOf(odd);
  }

  @Test
  void applyMergesWithTheUsersEditsAndRewindTakesItBack() throws IOException {
    Map<String, String> before = checkout();
    Invocation plan = muster("apply", run.run(), "--dry-run", "--json");
    assertThat(plan.field("outcome")).isEqualTo("planned");
    assertThat(plan.json().at("/changes/0/diff").asText()).contains("+one");
    assertThat(checkout()).isEqualTo(before);

    Invocation applied = muster("apply", run.run(), "--json");

    assertThat(applied.exit()).isZero();
    assertThat(applied.json().findValuesAsText("action")).containsExactly("merge", "add");
    assertThat(checkout())
        .containsEntry("list.txt", "one\n2\n3\n4\nfive\n")
        .containsEntry("the index", before.get("the index"))
        .containsEntry("the head", before.get("the head"));
    assertThat(muster("apply", run.run()).out()).contains("nothing to apply");
    assertThat(muster("rewind", applied.field("saved")).exit()).isZero();
    assertThat(checkout()).isEqualTo(before);
  }

  @Test
  void aCommitOfChosenFilesIsTheUsersAndHasNoneOfTheirEdits() {
    Invocation applied = muster("apply", run.run(), "--commit", "--file", "list.txt");

    assertThat(applied.out()).as(applied.err()).contains("as commit", "muster rewind");
    assertThat(sandbox.git("show", "--name-only", "--format=%an: %s"))
        .isEqualToIgnoringNewLines("Ann: Spell out onelist.txt");
    assertThat(sandbox.git("show", "HEAD:list.txt")).isEqualTo("one\n2\n3\n4\n5");
    assertThat(sandbox.git("status", "--porcelain")).isEqualTo("M  README\n M list.txt");
  }

  @Test
  void badInputIsRefusedWithNothingChanged() throws IOException {
    String id = run.run();
    String agent = AcpTeammate.commandLine();
    unchanged(2, "no run 'lost'", "diff", "lost");
    unchanged(2, "no run 'lost'", "apply", "lost", "--commit");
    unchanged(2, "no run 'lost'", "resume", "lost", "--instruction", "More", "--agent", agent);
    unchanged(2, "nowhere", "run", "--start", "nowhere", "--agent", agent, "Answer");
    unchanged(2, "in place", "run", "--with-uncommitted", "--in-place", "--agent", agent, "Answer");
    unchanged(2, "9", "diff", id, "--iteration", "9");
    unchanged(2, "--commit", "apply", id, "--message", "Mine");
    unchanged(1, "other.txt", "apply", id, "--file", "other.txt");
    unchanged(2, "PATH:LINE:TEXT", "resume", id, "--comment", "list.txt", "--agent", agent);
    unchanged(2, "list.txt", "resume", id, "--comment", "list.txt:99:Why?", "--agent", agent);
  }

  @Test
  void aHookThatRefusesTheCommitUndoesAll() throws IOException {
    Path hook =
        Files.createDirectories(sandbox.project().resolve(".git/hooks")).resolve("pre-commit");
    write(hook, "#!/bin/sh\necho 'No numbers in words' >&2\nexit 1\n");
    assertThat(hook.toFile().setExecutable(true)).isTrue();

    unchanged(2, "No numbers in words", "apply", run.run(), "--commit");
  }

  @Test
  void aStopEndsAHookAndUndoesAll() throws IOException {
    Path hook =
        Files.createDirectories(sandbox.project().resolve(".git/hooks")).resolve("pre-commit");
    write(hook, "#!/bin/sh\necho tidy >> list.txt; echo > ../hooked; exec tail -f /dev/null\n");
    assertThat(hook.toFile().setExecutable(true)).isTrue();
    DemoProject.run(temporary, "mkfifo", "hooked");
    Map<String, String> before = checkout();
    CompletableFuture<Void> stop =
        CompletableFuture.runAsync(() -> DemoProject.run(temporary, "cat", "hooked"));

    Invocation stopped =
        Invocation.of("", stop, sandbox.arguments("apply", run.run(), "--commit", "--json"));

    assertThat(stopped.field("outcome")).isEqualTo("failed");
    assertThat(stopped.err()).contains("are kept in checkpoint");
    assertThat(checkout()).isEqualTo(before);
  }

  @Test
  void anApplyIsTakenBackFromTheFolderThatItWasMadeIn() throws IOException {
    Sandbox inner =
        new Sandbox(Files.createDirectory(sandbox.project().resolve("sub")), sandbox.state());
    CompletableFuture<Void> never = new CompletableFuture<>();
    String saved =
        Invocation.of("", never, inner.arguments("apply", run.run(), "--json")).field("saved");

    for (Sandbox from : List.of(sandbox, inner)) {
      assertThat(Invocation.of(from.arguments("checkpoints")).out())
          .containsSubsequence("Saved before", saved)
          .doesNotContain("No checkpoints");
      assertThat(
              Invocation.of(from.arguments("checkpoints", "--json"))
                  .json()
                  .path("saved")
                  .findValuesAsText("id"))
          .containsExactly(saved);
    }
    assertThat(Invocation.of("", never, inner.arguments("rewind", saved)).exit()).isZero();
    assertThat(sandbox.project().resolve("new.txt")).doesNotExist();
  }

  @Test
  void aCheckoutInMidMergeIsRefused() throws IOException {
    sandbox.git("commit", "-qam", "Mine");
    String other = sandbox.git("commit-tree", "HEAD~^{tree}", "-p", "HEAD~", "-m", "Other");
    sandbox.git("merge", "--no-commit", "--no-ff", other);
    String agent = AcpTeammate.commandLine();

    unchanged(1, "merge", "apply", run.run());
    unchanged(1, "merge", "apply", run.run(), "--commit");
    unchanged(2, "merge", "run", "--with-uncommitted", "--agent", agent, "Answer");
    unchanged(2, "merge", "resume", run.run(), "--resolve-conflicts", "--agent", agent);
  }

  @Test
  void aBranchThatIsGoneIsNamed() throws IOException {
    String branch = run.branch().orElseThrow();
    sandbox.git("worktree", "remove", "--force", run.workspace().orElseThrow());
    sandbox.git("branch", "-D", branch);

    unchanged(2, branch, "diff", run.run());
    unchanged(2, branch, "apply", run.run());
    unchanged(
        2,
        branch,
        "resume",
        run.run(),
        "--instruction",
        "More",
        "--agent",
        AcpTeammate.commandLine());
  }

  @Test
  void aConflictChangesNothingAndSaysHowToHandItOver() throws IOException {
    write("list.txt", "uno\n2\n3\n4\n5\n");

    unchanged(1, "--resolve-conflicts", "apply", run.run(), "--commit");
    assertThat(muster("apply", run.run(), "--json").json().path("conflicts"))
        .hasToString("[\"list.txt\"]");
  }

  @Test
  void anEndedRunGoesOnFromAnInstructionCommentsAndTheUsersWork() throws IOException {
    Invocation next =
        muster(
                "resume",
                run.run(),
                "--json",
                "--agent",
                AcpTeammate.commandLine(),
                "--instruction",
                "Answer too",
                "--comment",
                "list.txt:-1:Why not: this?",
                "--resolve-conflicts")
            .ended("completed");

    assertThat(next.err())
        .containsSubsequence(
            "the team is told:",
            "Answer too",
            "Why not: this?",
            "iteration 2 of 2",
            "merged your work");
    assertThat(next.json().path("files").findValuesAsText("path"))
        .containsExactly("list.txt", "new.txt");
    assertThat(Path.of(next.field("workspace"), "list.txt")).hasContent("one\n2\n3\n4\nfive");
    assertThat(muster("diff", run.run()).out()).contains("+one").doesNotContain("five");
    assertThat(muster("apply", run.run()).exit()).isZero();
    assertThat(checkout()).containsEntry("list.txt", "one\n2\n3\n4\nfive\n");
  }

  @Test
  void aRunStartsFromARefOrFromUncommittedWorkWhichIsNotAmongItsFiles() throws IOException {
    Map<String, String> before = checkout();
    Map<String, String> starts =
        Map.of(
            "--start=" + run.branch().orElseThrow(),
            "one\n2\n3\n4\n5",
            "--with-uncommitted",
            "1\n2\n3\n4\nfive");
    for (Map.Entry<String, String> start : starts.entrySet()) {
      Invocation next =
          muster("run", "--json", "--agent", AcpTeammate.commandLine(), start.getKey(), "Answer")
              .ended("completed");

      assertThat(Path.of(next.field("workspace"), "list.txt")).hasContent(start.getValue());
      assertThat(next.json().path("files").findValuesAsText("path")).containsExactly("answer.txt");
    }
    assertThat(checkout()).isEqualTo(before);
  }

  private void unchanged(int exit, String cause, String command, String... rest)
      throws IOException {
    Map<String, String> before = checkout();
    Invocation refused = muster(command, rest);
    if (exit == ExitCodes.BAD_INPUT) {
      refused.refused(cause);
    } else {
      assertThat(refused.out()).as(refused.err()).contains("Nothing was changed", cause);
      assertThat(refused.exit()).isEqualTo(exit);
    }
    assertThat(checkout()).isEqualTo(before);
  }

  /** Every byte of the user's files and index, and their HEAD. */
  private Map<String, String> checkout() throws IOException {
    Map<String, String> all = new TreeMap<>();
    try (Stream<Path> files = Files.list(sandbox.project())) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        all.put(file.getFileName().toString(), Files.readString(file, ISO_8859_1));
      }
    }
    all.put("the index", Files.readString(sandbox.project().resolve(".git/index"), ISO_8859_1));
    all.put(
        "the head", sandbox.git("log", "-1", "--format=%H") + sandbox.git("symbolic-ref", "HEAD"));
    return all;
  }

  private RunResult run(Script script) {
    try (Muster muster =
        Muster.builder()
            .project(sandbox.project())
            .state(sandbox.state())
            .journal(JdbcJournal.sqlite(sandbox.state().resolve("journal.db")))
            .agent(ScriptedAgent.of(script))
            .build()) {
      return muster.start(SOLO, "Tidy the list").await();
    }
  }

  private Invocation muster(String command, String... rest) {
    return Invocation.of(sandbox.arguments(command, rest));
  }

  private void write(String name, String text) {
    write(sandbox.project().resolve(name), text);
  }

  private static void write(Path file, String text) {
    try {
      Files.writeString(file, text, ISO_8859_1);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
