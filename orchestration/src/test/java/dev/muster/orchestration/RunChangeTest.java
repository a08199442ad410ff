package dev.muster.orchestration;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.checkpoint.Checkpoints;
import dev.muster.checkpoint.rewind.domain.RewindResult.Outcome;
import dev.muster.core.UnknownIdException;
import dev.muster.core.git.internal.Git;
import dev.muster.fakes.Script;
import dev.muster.orchestration.apply.domain.ApplyOptions;
import dev.muster.orchestration.apply.domain.ApplyPlan;
import dev.muster.orchestration.apply.domain.ApplyResult;
import dev.muster.orchestration.apply.domain.ChangedPath;
import dev.muster.orchestration.apply.domain.ChangedPath.Kind;
import dev.muster.orchestration.apply.domain.WorkChange;
import dev.muster.orchestration.apply.internal.SavedWork;
import dev.muster.orchestration.apply.internal.WorkReader;
import dev.muster.orchestration.gate.domain.Evidence;
import dev.muster.orchestration.run.domain.RunResult;
import dev.muster.orchestration.workspace.domain.Site;
import dev.muster.orchestration.workspace.domain.Snapshot;
import dev.muster.orchestration.workspace.internal.GitCommands;
import dev.muster.orchestration.workspace.internal.GitProject;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RunChangeTest extends GitRuns {
  private static List<String> files(WorkChange change) {
    return change.files().stream().map(file -> file.kind() + " " + file.path()).toList();
  }

  @Test
  void aRunsChangeIsShownAppliedAndTakenBack() {
    user.shell("seq 20 > old; echo x > gone").commit("More");
    implementerRuns(
        "mv old moved; rm gone; echo tea >> README; printf 'a\\0' > bin; printf 'caf\\351\\n' > latin");
    try (Muster muster = muster(user.root())) {
      RunResult result = start(muster).await();
      Map<String, String> before = user.contents();

      WorkChange change = muster.change(result.run());

      assertThat(change.files())
          .containsExactly(
              new ChangedPath("README", Kind.MODIFIED, Optional.empty(), false, 1, 0),
              new ChangedPath("bin", Kind.ADDED, Optional.empty(), true, 0, 0),
              new ChangedPath("gone", Kind.DELETED, Optional.empty(), false, 0, 1),
              new ChangedPath("latin", Kind.ADDED, Optional.empty(), false, 1, 0),
              new ChangedPath("moved", Kind.RENAMED, Optional.of("old"), false, 0, 0));
      assertThat(change.patch().text()).contains("+tea", "rename from old");
      assertThat(change.patch("moved").text()).contains("rename from old").doesNotContain("tea");
      assertThat(new String(change.rawPatch(), ISO_8859_1)).contains("GIT binary patch", "+café");
      assertThat(change.evidence()).isEqualTo(result.evidence());
      assertThat(change.answer()).isEqualTo(result.answer());
      assertThat(change.base()).isEqualTo(result.base());
      assertThatThrownBy(() -> change.patch("other")).hasMessageContaining("has no file 'other'");

      ApplyPlan plan = muster.planApply(result.run());
      assertThat(user.contents()).isEqualTo(before);
      ApplyResult applied = muster.apply(plan);
      assertThat(applied.outcome()).isEqualTo(Outcome.APPLIED);
      assertThat(user.read("README")).isEqualTo("hello\ntea\n");

      Checkpoints checkpoints = muster.checkpoints();
      checkpoints.plan(applied.saved().orElseThrow()).thenCompose(checkpoints::apply).join();
      assertThat(user.contents()).isEqualTo(before);
    }
  }

  @Test
  void workBegunFromUncommittedEditsIsAppliedOverThemAndCommittedWithoutThem() {
    user.shell("git config user.name Ada; git config user.email ada@example.com")
        .shell("git config commit.gpgSign false; git config core.hooksPath .git/hooks")
        .shell("seq 20 > README; git commit -qam Lines; sed -i 1cmine README; echo mine > notes");
    implementerRuns("sed -i 9cteam README");
    options.withUncommitted();
    try (Muster muster = muster(user.root())) {
      String run = start(muster).await().run();

      muster.apply(muster.planApply(run, ApplyOptions.builder().commit().build()));

      assertThat(user.read("README")).contains("mine", "team");
      assertThat(user.git("show")).contains("+team").doesNotContain("mine");
    }
  }

  /** The manual quotes this. */
  @Test
  void threeCallsApplyIt() {
    implementerRuns("echo tea > menu");
    try (Muster muster = muster(user.root())) {
      String run = start(muster).await().run();

      WorkChange change = muster.change(run);
      ApplyPlan plan = muster.planApply(run);
      ApplyResult applied = muster.apply(plan);

      assertThat(files(change)).containsExactly("ADDED menu");
      assertThat(applied.outcome()).isEqualTo(Outcome.APPLIED);
    }
  }

  @Test
  void eachIterationHasItsOwn() {
    scripted
        .plays("implementer", shell("echo 1 > one"), shell("echo 2 > two"))
        .says("challenger", "No. " + ScriptedTeam.NEEDS_WORK, ScriptedTeam.COMPLETE);
    try (Muster muster = muster(user.root())) {
      String run = start(muster).await().run();

      assertThat(files(muster.change(run, 1))).containsExactly("ADDED one");
      assertThat(files(muster.change(run, 2))).containsExactly("ADDED one", "ADDED two");
      assertThat(files(muster.changeDuring(run, 2))).containsExactly("ADDED two");
      assertThat(muster.planApply(run, ApplyOptions.builder().iteration(1).build()).changes())
          .map(ApplyPlan.PlannedFile::path)
          .containsExactly("one");
      assertThatThrownBy(() -> muster.change(run, 3)).hasMessageContaining("no iteration 3");
      assertThatThrownBy(() -> muster.planApply("other")).isInstanceOf(UnknownIdException.class);
    }
  }

  @Test
  void aCommitTellsOfAllThatItBringsAndOfNoAnswerToAQuestion() {
    user.shell("git config user.name Ada; git config user.email ada@example.com")
        .shell("git config commit.gpgSign false; git config core.hooksPath .git/hooks");
    scripted.plays(
        "implementer",
        Script.says("Added the menu.").write("menu", "tea\n"),
        Script.says("Put cake on it.").write("menu", "tea\ncake\n"),
        Script.says("Because it sells well."));
    ApplyOptions.Builder commit = ApplyOptions.builder().commit();
    try (Muster muster = muster(user.root())) {
      String run = start(muster).await().run();
      muster.goOn(run, "Add cake.", options.build()).await();
      muster.goOn(run, "Why tea?", options.build()).await();

      assertThat(muster.change(run, 1).answer()).contains("Added the menu.");
      assertThat(muster.planApply(run, commit.build()).message())
          .contains("Added the menu\n\nPut cake on it.\n");
      muster.apply(muster.planApply(run, ApplyOptions.builder().commit().iteration(1).build()));
      assertThat(muster.planApply(run, commit.build()).message()).contains("Put cake on it\n");
    }
  }

  @Test
  void aConflictGoesToTheTeamAndThenApplies() {
    scripted.plays("implementer", shell("echo team > README"), shell("echo both > README"));
    try (Muster muster = muster(user.root())) {
      String run = start(muster).await().run();
      user.write("README", "mine\n").write("notes", "mine\n");
      assertThat(muster.apply(muster.planApply(run)).outcome()).isEqualTo(Outcome.CONFLICT);

      muster.goOn(run, Instruction.builder().mergeUsersWork().build(), options.build()).await();

      assertThat(files(muster.change(run))).containsExactly("MODIFIED README");
      assertThat(muster.apply(muster.planApply(run)).outcome()).isEqualTo(Outcome.APPLIED);
      assertThat(user.read("README")).isEqualTo("both\n");

      implementerRuns("echo again > README");
      muster.goOn(run, "Once more", options.build()).await();
      assertThat(muster.apply(muster.planApply(run)).outcome()).isEqualTo(Outcome.APPLIED);
      assertThat(user.read("README") + user.read("notes")).isEqualTo("again\nmine\n");
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void inFlightAndAfterACancel(boolean inPlace) {
    CompletableFuture<Void> challenged = new CompletableFuture<>();
    implementerRuns("echo tea > menu");
    scripted.plays("challenger", Script.empty().run(folder -> challenged.complete(null)).hang());
    options.inPlace(inPlace);
    try (Muster muster = muster(user.root())) {
      Run run = start(muster);
      challenged.join();
      assertThat(files(muster.change(run.id()))).containsExactly("ADDED menu");
      assertThat(muster.change(run.id()).notices()).anyMatch(text -> text.contains("not ended"));

      muster.cancel(run.id());

      assertThat(muster.change(run.id()).patch("menu").text()).contains("+tea");
      assertThat(muster.planApply(run.id()).refusal().isPresent()).isEqualTo(inPlace);
    }
  }

  @Test
  void itOutlastsACleanButNotItsBranch() {
    implementerRuns("echo tea > menu");
    try (Muster muster = muster(user.root())) {
      RunResult result = start(muster).await();
      muster.clean();
      assertThat(muster.change(result.run()).patch().text()).contains("+tea");

      String commit = user.git("rev-parse", branch(result));
      user.git("branch", "-f", branch(result), "HEAD");
      assertThat(muster.change(result.run()).notices())
          .anyMatch(text -> text.contains("has moved"));
      user.git("branch", "-D", branch(result));
      assertThatThrownBy(() -> muster.planApply(result.run()))
          .hasMessageContaining("the branch " + branch(result) + " is gone");

      user.git("merge", commit);
      assertThat(files(muster.change(result.run()))).containsExactly("ADDED menu");
    }
  }

  @Test
  void aLongPatchSaysThatItIsCutAndEachFileStillHasItsOwn() {
    implementerRuns(
        "yes a line of some length, as in a lock file | head -100000 > a; echo tea > z");
    try (Muster muster = muster(user.root())) {
      WorkChange change = muster.change(start(muster).await().run());
      assertThat(change.patch().cut()).isTrue();
      assertThat(change.patch("a").cut()).isTrue();
      assertThat(change.patch("a").text()).endsWith("lock file\n").hasSizeLessThan(1_000_001);
      assertThat(change.patch("z").cut()).isFalse();
      assertThat(change.patch("z").text()).contains("+tea");
    }
  }

  @Test
  void aFleetsWorkIsFetchedIntoTheStateFolder() {
    user.shell("git clone -q . ../remote; git remote add origin ../remote");
    TestRepository remote = new TestRepository(temp.resolve("remote"));
    remote.shell("git checkout -qb muster/far").write("menu", "tea\n").commit("Far");
    Site site = new Site("/elsewhere", Optional.of("muster/far"), head(user));
    WorkReader reader = new WorkReader(new GitProject(user.root(), temp.resolve("state")), "far");
    SavedWork.Account account =
        new SavedWork.Account("Goal", Optional.empty(), Evidence.none(), 1, List.of());
    Map<String, String> before = user.contents();

    WorkChange change =
        reader.read(site, site.start(), head(remote), account, Optional.of(List.of()));

    assertThat(change.patch().text()).contains("+tea");
    assertThat(user.contents()).isEqualTo(before);
  }

  private static Snapshot head(TestRepository repository) {
    return GitCommands.snapshotOf(Git.find(repository.root()), repository.git("rev-parse", "HEAD"));
  }

  @Test
  void aSecretThatReachedTheBranchIsNotShown() {
    String key = "sk-9fQ2xLw7Rt4Zp1Vb8Nc3";
    user.write(".gitignore", ".env\n").commit("Ignore").write(".env", "API_KEY=" + key + "\n");
    Site site = new Site("/gone", Optional.of("muster/old"), head(user));
    user.shell("git checkout -qb muster/old; cp .env copy; echo 'use " + key + " here' > note")
        .commit("Leak");
    Snapshot leaked = head(user);
    user.git("checkout", "-q", "main");
    SavedWork.Account account =
        new SavedWork.Account("Goal", Optional.of("Used " + key), Evidence.none(), 1, List.of());

    WorkChange change =
        new WorkReader(new GitProject(user.root(), temp.resolve("state")), "old")
            .read(site, site.start(), leaked, account);

    assertThat(change.patch().text()).contains("copy is not shown", " here").doesNotContain(key);
    assertThat(new String(change.rawPatch(), ISO_8859_1)).doesNotContain("API_KEY", key);
    assertThat(change.answer().orElseThrow()).doesNotContain(key);
  }
}
