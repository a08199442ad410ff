package dev.muster.orchestration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.checkpoint.Checkpoints;
import dev.muster.checkpoint.rewind.domain.RewindResult;
import dev.muster.checkpoint.rewind.domain.RewindScope;
import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.journal.spi.Journal;
import dev.muster.core.turn.domain.Budget;
import dev.muster.core.turn.domain.Message;
import dev.muster.core.turn.domain.Usage;
import dev.muster.fakes.Script;
import dev.muster.fakes.ScriptedAgent;
import dev.muster.orchestration.run.domain.MemberTurn;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunResult;
import dev.muster.orchestration.team.domain.Team;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class RewindRunTest extends IsolatedRuns {
  /** Each worker adds the number of its turn to its file. The second judgement is complete. */
  @BeforeEach
  void twoIterations() {
    scripted.says(ScriptedTeam.JUDGE, ScriptedTeam.NEEDS_WORK, ScriptedTeam.COMPLETE);
    for (String name : List.of("a", "b")) {
      scripted.answers(
          name,
          n ->
              Script.says("Step-" + n + " of " + name + ".")
                  .run(
                      folder ->
                          new TestRepository(folder).shell("echo " + n + " >> " + name + ".txt")));
    }
  }

  private RunResult rewind(RunResult run, int iteration, String instruction) {
    return completed(
        withHost(
            muster -> muster.rewind(run.run(), iteration, instruction, options.build()).await()));
  }

  /** All that the agent was given with a worker's latest turn, its history included. */
  private String lastGiven(String member) {
    ScriptedAgent.Request last =
        scripted.agent().requests().stream()
            .filter(request -> request.name().equals(member))
            .reduce((older, newer) -> newer)
            .orElseThrow();
    return last.context().history().stream().map(Message::text).collect(Collectors.joining("\n"))
        + last.prompt().text();
  }

  @ParameterizedTest
  @EnumSource(names = {"SHARED", "FULLY_ISOLATED"})
  void anEndedRunGoesBackWithItsFilesAndConversationsAndOnWithTheInstruction(
      Team.Worktrees strategy) {
    options.worktrees(strategy);
    RunResult first = complete();
    workspace(first).write("mine.txt", "unsaved");

    RunResult result = rewind(first, 2, "Use tabs.");

    assertThat(result.iterations()).isEqualTo(2);
    assertThat(landed(result, "a.txt")).isEqualTo("1\n3");
    assertThat(workspace(result).git("status", "--porcelain")).isEmpty();
    assertThat(lastGiven("a")).contains("Use tabs.", "Step-1 of a.").doesNotContain("Step-2");
    assertThat(result.turns())
        .hasSize(8)
        .startsWith(first.turns().subList(0, 4).toArray(MemberTurn[]::new));
    assertThat(result.takenBack()).isEqualTo(first.turns().subList(4, 8));
    assertThat(scripted.agent().requests())
        .extracting(ScriptedAgent.Request::turn)
        .doesNotHaveDuplicates();
    assertThat(user.git("show", branch(result) + ".rewound-1:a.txt")).isEqualTo("1\n2");
    assertThat(user.files(branch(result) + ".rewound-1")).contains("mine.txt");
    assertThat(user.files(branch(result))).doesNotContain("mine.txt");
  }

  @Test
  void aSecondRewindDropsTheFirstsInstructionAndWorksAfterCleaning() {
    RunResult once = rewind(complete(), 2, "Use tabs.");
    withHost(muster -> muster.clean());

    RunResult twice = rewind(once, 2, "Use spaces.");
    assertThat(landed(twice, "a.txt")).isEqualTo("1\n4");
    assertThat(lastGiven("a")).contains("Use spaces.", "Step-1 of a.").doesNotContain("Use tabs.");

    assertThat(landed(rewind(twice, 1, ""), "a.txt")).isEqualTo("5");
    assertThat(lastGiven("a")).doesNotContain("Step-", "Use spaces.");
  }

  @Test
  void aLiveRunAbortsItsTurnsAndKeepsItsSessions() {
    CountDownLatch working = new CountDownLatch(1);
    scripted.plays(
        "b",
        shell("echo 1 > b.txt").say(" Kept."),
        shell("echo wrong > b.txt").say(" Dropped.").run(folder -> working.countDown()).hang(),
        shell("echo 3 >> b.txt"));

    RunResult result =
        withHost(
            muster -> {
              Run run = start(muster);
              await(working);
              assertThatThrownBy(() -> run.rewind(3, "").join())
                  .hasMessageContaining("it has no iteration 3; give 1 to 2");
              run.rewind(2, "Use tabs.").join();
              return completed(run.await());
            });

    assertThat(landed(result, "b.txt")).isEqualTo("1\n3");
    assertThat(lastGiven("b")).contains("Kept.", "Use tabs.").doesNotContain("Dropped.");
    assertThat(result.turns())
        .filteredOn(turn -> turn.member().equals("b"))
        .extracting(MemberTurn::session)
        .hasSize(2)
        .containsOnly(
            result.turns().stream()
                .filter(turn -> turn.member().equals("b"))
                .findFirst()
                .orElseThrow()
                .session());
    assertThat(user.git("show", branch(result) + ".2-b.rewound-1:b.txt")).isEqualTo("wrong");
  }

  @ParameterizedTest
  @CsvSource({"SHARED, true", "FULLY_ISOLATED, false"})
  void aMembersRewindDuringAPauseIsSavedAsTheUsersChange(Team.Worktrees strategy, boolean newHost) {
    options.worktrees(strategy);
    CountDownLatch working = new CountDownLatch(1);
    CountDownLatch asked = new CountDownLatch(1);
    scripted.plays(
        "a",
        shell("echo wrong > wrong.txt")
            .run(
                folder -> {
                  working.countDown();
                  await(asked);
                }),
        shell("echo right > a.txt"));
    Muster muster = host(journal.healthy());
    Run run = start(muster);
    await(working);
    CompletableFuture<Boolean> paused = run.pause();
    asked.countDown();
    assertThat(paused.join()).isTrue();
    String turn =
        scripted.agent().requests().stream()
            .filter(request -> request.name().equals("a"))
            .findFirst()
            .orElseThrow()
            .turn();
    Checkpoints checkpoints = muster.checkpoints();
    assertThat(
            checkpoints
                .plan(turn, RewindScope.CODE)
                .thenCompose(checkpoints::apply)
                .join()
                .outcome())
        .isEqualTo(RewindResult.Outcome.APPLIED);

    try (muster) {
      if (!newHost) {
        run.resume();
        run.await();
      }
    }
    RunResult result = completed(withHost(next -> next.resume(run.id(), options.build()).await()));

    assertThat(user.files(branch(result))).contains("a.txt").doesNotContain("wrong.txt");
    assertThat(user.git("log", "--all", "--diff-filter=D", "--format=%s", "--", "wrong.txt"))
        .isEqualTo("Keep the changes that the user made while the run stood still");
    List<RunEvent> logged = withHost(next -> next.log(run.id()).orElseThrow().events().join());
    assertThat(logged)
        .filteredOn(event -> event instanceof RunEvent.WorkSaved e && e.byUser().isPresent())
        .singleElement()
        .matches(
            event -> event instanceof RunEvent.WorkSaved e && e.changed() && e.member().isEmpty());
  }

  @Test
  void aRewindThatACrashCutShortIsFinishedByAResume() {
    RunResult first = complete();
    try (Muster muster = host(journal.failingAt("RunRewound", 1))) {
      assertThat(muster.rewind(first.run(), 2, "Use tabs.", options.build()).await().reason())
          .contains("the disk is full");
    }

    RunResult result = resume(first);

    assertThat(landed(result, "a.txt")).isEqualTo("1\n3");
    assertThat(lastGiven("a")).contains("Use tabs.", "Step-1 of a.").doesNotContain("Step-2");
    assertThat(user.git("show", branch(result) + ".rewound-1:a.txt")).isEqualTo("1\n2");
  }

  @ParameterizedTest
  @CsvSource({
    "iteration,it has no iteration 9",
    "place,it works in place",
    "budget,a rewind does not give back"
  })
  void aRefusalChangesNothing(String cause, String message) {
    options
        .worktrees(Team.Worktrees.SHARED)
        .inPlace(cause.equals("place"))
        .budget(Budget.none().withTokens(cause.equals("budget") ? 10 : 1000));
    scripted.plays("b", Script.says("Done.").emit(new AgentEvent.Used(Usage.of(60, 0))));
    RunResult first = run(user.root());
    List<Journal.Entry> before = journal.entries(first.run());

    assertThatThrownBy(() -> rewind(first, cause.equals("iteration") ? 9 : 1, ""))
        .hasMessageContaining("cannot be rewound")
        .hasMessageContaining(message);
    assertThat(journal.entries(first.run())).isEqualTo(before);
  }

  @Test
  void aSecretStaysOffTheBranchWhenTheRuleThatIgnoredItIsTakenBack() {
    scripted.plays(
        "a",
        shell("echo 1 > a.txt"),
        shell("echo key > token; echo token >> .gitignore"),
        shell("echo 3 > a.txt"));

    RunResult result = rewind(complete(), 2, "Again.");

    assertThat(worktree(result, "a").root().resolve("token")).exists();
    assertThat(user.files(branch(result))).doesNotContain("token");
  }

  @Test
  void commitsThatTheUserMadeOnTheBranchInTheirOwnCheckoutAreKept() {
    RunResult first = complete();
    workspace(first).git("checkout", "-q", "--detach");
    user.git("checkout", "-q", branch(first));
    user.write("mine.txt", "mine");
    user.git("add", "mine.txt");
    user.git("commit", "-qm", "Mine");
    String mine = user.git("rev-parse", "HEAD");
    user.git("checkout", "-q", "-");

    rewind(first, 2, "Again.");

    assertThat(user.git("branch", "--contains", mine)).contains(".kept-");
  }

  @Test
  void aRewindThatIsRepeatedKeepsWhatWasEditedSinceItsFirstTry() {
    RunResult first = complete();
    user.git("branch", branch(first) + ".rewound-1", branch(first));
    workspace(first).write("mine.txt", "unsaved");

    rewind(first, 2, "Again.");

    assertThat(user.git("log", "--branches", "--format=%s", "--", "mine.txt")).isNotEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aBranchThatTheUserHasCheckedOutIsNotMoved(boolean cleaned) {
    options.worktrees(Team.Worktrees.SHARED);
    RunResult first = complete();
    if (cleaned) {
      withHost(muster -> muster.clean());
    } else {
      workspace(first).git("checkout", "-q", "--detach");
    }
    user.git("checkout", "-q", branch(first));
    String tip = user.git("rev-parse", "HEAD");
    List<Journal.Entry> before = journal.entries(first.run());

    assertThatThrownBy(() -> rewind(first, 1, ""))
        .hasMessageContainingAll(branch(first), user.root().toString());

    assertThat(user.git("rev-parse", "HEAD")).isEqualTo(tip);
    assertThat(journal.entries(first.run())).isEqualTo(before);
    user.git("checkout", "-q", "main");
    assertThat(landed(rewind(first, 1, ""), "a.txt")).isEqualTo("3");
  }

  @Test
  void norIsItMovedByAMerge() {
    scripted.plays(
        "b",
        Script.says("Done.")
            .run(
                folder -> {
                  TestRepository own =
                      new TestRepository(Path.of(folder.toString().replace(".2-b", "")));
                  String branch = own.git("branch", "--show-current");
                  own.git("checkout", "-q", "--detach");
                  user.git("checkout", "-q", branch);
                }));

    RunResult result = run(user.root());

    assertThat(result.reason()).contains("is checked out in " + user.root());
    assertThat(result.unmerged()).containsExactly("a");
    assertThat(user.git("status", "--porcelain")).isEmpty();
  }

  @Test
  void commitsThatTheUserAmendedAfterCleaningAreKept() {
    options.worktrees(Team.Worktrees.SHARED);
    RunResult first = complete();
    withHost(muster -> muster.clean());
    user.git("checkout", "-q", branch(first));
    user.git("commit", "-q", "--amend", "-m", "In my words");
    String mine = user.git("rev-parse", "HEAD");
    user.git("checkout", "-q", "main");

    assertThat(rewind(first, 2, "Again.").notices()).anyMatch(notice -> notice.contains(".kept-"));
    assertThat(user.git("branch", "--contains", mine)).contains(".kept-");
  }

  @Test
  void soAreThoseAmendedBeforeAResume() {
    options.worktrees(Team.Worktrees.SHARED);
    RunResult first = failAt("IterationEnded", 1);
    workspace(first).git("commit", "-q", "--amend", "-m", "In my words");
    String mine = workspace(first).git("rev-parse", "HEAD");

    resume(first);

    assertThat(user.git("branch", "--contains", mine)).contains(".kept-");
  }

  /** A run in one worktree, which has lost that, and whose rewind has failed as it made it anew. */
  private RunResult rebuiltUnheard() throws IOException {
    team = ScriptedTeam.team(Team.Mode.REFLECT, "a", "b").build();
    options.setup("echo x >> installed.log");
    RunResult failed = failAt("IterationEnded", 1);
    Files.move(workspace(failed).root(), temp.resolve("lost"));
    // What the state folder holds in the middle of a checkout.
    Path scratch = temp.resolve("state/runs/" + failed.run());
    user.git("config", "filter.spy.smudge", "cp -R '" + scratch + "' '" + temp + "/midway'; cat");
    user.write(".git/info/attributes", "a.txt filter=spy\n");
    try (Muster muster = host(journal.failingAt("RewindRequested", 1))) {
      assertThatThrownBy(() -> muster.rewind(failed.run(), 1, "", options.build()))
          .hasMessageContaining("the disk is full");
    }
    Files.delete(user.root().resolve(".git/info/attributes"));
    return failed;
  }

  @Test
  void aPlainResumeRunsTheSetupThatARewindsRebuildLeftOwing() throws IOException {
    RunResult result = resume(rebuiltUnheard());

    assertThat(workspace(result).root().resolve("installed.log")).hasContent("x");
    assertThat(landed(result, "a.txt")).isEqualTo("1\n2");
  }

  @Test
  void theFilesThatARebuildNeverGotToWriteAreNotSavedAsDeleted() throws IOException {
    RunResult failed = rebuiltUnheard();
    Path scratch = temp.resolve("state/runs/" + failed.run());
    Files.move(scratch, temp.resolve("finished"));
    Files.move(temp.resolve("midway"), scratch);
    workspace(failed).shell("rm a.txt b.txt; echo mine > note");

    RunResult result = resume(failed);

    assertThat(landed(result, "a.txt") + " " + landed(result, "b.txt")).isEqualTo("1\n2 1\n2");
    assertThat(workspace(result).root().resolve("installed.log")).hasContent("x");
    assertThat(result.notices().get(0)).contains("was left half made");
    assertThat(Path.of(result.notices().get(0).replaceFirst(".* is in ", ""), "note"))
        .hasContent("mine");
  }
}
