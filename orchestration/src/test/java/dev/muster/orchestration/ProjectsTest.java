package dev.muster.orchestration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.journal.spi.Journal;
import dev.muster.fakes.Script;
import dev.muster.orchestration.run.domain.RunOutcome;
import dev.muster.orchestration.run.domain.RunResult;
import dev.muster.orchestration.run.domain.RunSummary;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Projects that move, and that share a journal and a state folder. */
class ProjectsTest extends GitRuns {
  private CrashingJournal journal = new CrashingJournal();
  private Path state;

  @BeforeEach
  void work() {
    state = temp.resolve("state");
    implementerRuns("echo done > work.txt");
  }

  private Muster host(Path project, Journal handle) {
    return Muster.builder()
        .project(project)
        .state(state)
        .agent(scripted.agent())
        .sharedJournal(handle)
        .build();
  }

  private Muster host(Path project) {
    return host(project, journal.healthy());
  }

  /** Leaves what a crash after the implementer's turn would. */
  private String unfinished() {
    try (Muster muster = host(user.root(), journal.failingAt("MemberTurnEnded", 2))) {
      return start(muster).await().run();
    }
  }

  private TestRepository rename() throws IOException {
    return new TestRepository(Files.move(user.root(), user.root().resolveSibling("renamed é")));
  }

  private RunResult resume(Path project, String run) {
    try (Muster muster = host(project)) {
      assertThat(muster.runs()).map(RunSummary::run).containsExactly(run);
      RunResult result = muster.resume(run).await();
      assertThat(result.outcome()).as(result.reason()).isEqualTo(RunOutcome.COMPLETED);
      assertThat(scripted.prompt("challenger", 1)).contains("+done");
      return result;
    }
  }

  /** Rewrites a run as versions that recorded no project stored it, under the same id. */
  private void forgetItsProject(String run) {
    CrashingJournal older = new CrashingJournal();
    List<Journal.Head> streams = journal.store().streams("", Long.MAX_VALUE, 100).join();
    for (Journal.Head head : streams) {
      List<Journal.Event> events =
          journal.store().readForwards(head.stream(), 0, Journal.MAX_PAGE).join().stream()
              .map(Journal.Entry::event)
              .map(
                  event ->
                      new Journal.Event(
                          event.type(),
                          event.version(),
                          event.at(),
                          event.json().replaceFirst(",\"project\":\\{[^}]*}", "")))
              .toList();
      older.store().append(List.of(Journal.Append.to(head.stream(), 0, events))).join();
    }
    journal = older;
    assertThat(journal.entries(run).get(0).event().json()).doesNotContain("firstCommit");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "worktree",
        "older run",
        "in place",
        "state inside",
        "repaired by hand",
        "cloned anew"
      })
  void aRenamedProjectsRunResumes(String how) throws IOException {
    options.inPlace(how.equals("in place"));
    if (how.equals("state inside")) {
      state = user.root().resolve(".git/muster");
    }
    String run = unfinished();
    TestRepository renamed = rename();
    switch (how) {
      case "older run" -> forgetItsProject(run);
      case "state inside" -> state = renamed.root().resolve(".git/muster");
      case "repaired by hand" -> renamed.git("worktree", "repair");
      case "cloned anew" -> renamed.git("clone", "-q", ".", user.root().toString());
      default -> {}
    }
    RunResult result = resume(renamed.root(), run);
    assertThat(workspace(result).read("work.txt")).isEqualTo("done\n");
    assertThat(workspace(result).git("status", "--porcelain"))
        .isEqualTo(how.equals("in place") ? "?? work.txt" : "");
    assertThat(result.notices()).noneMatch(notice -> notice.contains("worktree"));
    result.branch().ifPresent(branch -> assertThat(renamed.files(branch)).contains("work.txt"));
    assertThat(renamed.git("worktree", "list", "--porcelain")).doesNotContain("prunable");
  }

  @Test
  void aRenamedProjectsEndedRunIsCleaned() throws IOException {
    RunResult result;
    try (Muster muster = host(user.root())) {
      result = start(muster).await();
    }
    try (Muster muster = host(rename().root())) {
      assertThat(muster.clean().removed()).containsExactly(result.workspace().orElseThrow());
    }
  }

  private TestRepository other(String kind) {
    Path folder = temp.resolve("other");
    if (kind.equals("unrelated")) {
      return TestRepository.empty(folder).write("b", "b").commit("Other");
    }
    user.git("clone", "-q", ".", folder.toString());
    return new TestRepository(folder);
  }

  @ParameterizedTest
  @CsvSource({
    "unrelated,false,false",
    "clone,false,false",
    "clone,true,false",
    "unrelated,false,true",
    "unrelated,true,true"
  })
  void anotherProjectNeitherSeesNorTouchesARun(String kind, boolean inPlace, boolean olderRun) {
    options.inPlace(inPlace);
    String run = unfinished();
    if (olderRun) {
      forgetItsProject(run);
    }
    TestRepository other = other(kind);
    List<Object> before =
        List.of(
            journal.entries(run),
            other.contents(),
            user.contents(),
            new TestRepository(state).contents());
    try (Muster muster = host(other.root())) {
      assertThat(muster.runs()).isEmpty();
      assertThat(muster.log(run)).isEmpty();
      assertThatThrownBy(() -> muster.resume(run))
          .hasMessageContaining("belongs to another project");
      assertThatThrownBy(() -> muster.rewind(run, 1, "", RunOptions.defaults()))
          .hasMessageContaining("belongs to another project");
      assertThatThrownBy(() -> muster.clean(run)).hasMessageContaining("there is no run");
      assertThat(muster.clean().kept()).isEmpty();
    }
    assertThat(
            List.of(
                journal.entries(run),
                other.contents(),
                user.contents(),
                new TestRepository(state).contents()))
        .isEqualTo(before);
    resume(user.root(), run);
  }

  @ParameterizedTest
  @CsvSource({"false,is not in", "true,works in place in"})
  void aCloneCannotTakeUpTheRunOfAProjectThatHasMoved(boolean inPlace, String refusal)
      throws IOException {
    options.inPlace(inPlace);
    String run = unfinished();
    TestRepository clone = other("clone");
    TestRepository renamed = rename();
    try (Muster muster = host(clone.root())) {
      assertThatThrownBy(() -> muster.resume(run)).hasMessageContaining(refusal);
    }
    resume(renamed.root(), run);
  }

  @Test
  void pagesOfRunsPassOverOtherProjects() {
    List<String> own = new ArrayList<>();
    try (Muster ours = host(user.root());
        Muster theirs = host(other("unrelated").root())) {
      for (Muster muster : List.of(ours, theirs, ours, theirs, theirs)) {
        Run run = start(muster);
        run.cancel();
        run.await();
        if (muster.equals(ours)) {
          own.add(0, run.id());
        }
      }
      assertThat(ours.runs(0, 1)).map(RunSummary::run).containsExactly(own.get(0));
      assertThat(ours.runs(1, 5)).map(RunSummary::run).containsExactly(own.get(1));
    }
  }

  @Test
  void hostsWithAJournalEachDoNotWorkInOneCheckoutAtOnce() {
    options.inPlace(true);
    try (Muster first = muster(user.root());
        Muster second = muster(user.root())) {
      scripted.plays("implementer", Script.empty().hang());
      Run run = start(first);
      assertThatThrownBy(() -> start(second)).hasMessageContaining("already working in place");
      run.cancel();
      run.await();
      implementerRuns("true");
      assertThat(start(second).await().outcome()).isEqualTo(RunOutcome.COMPLETED);
    }
  }

  @Test
  void onlyTheWorktreesOfRunsThatAreOverCountAsEnded() {
    String run = unfinished();
    Path worktree = state.resolve("worktrees").resolve(run);
    Path members = worktree.resolveSibling(run + ".1-a");
    List<Path> all = List.of(user.root(), worktree, members, temp.resolve(run));
    try (Muster muster = host(user.root())) {
      assertThat(muster.ofEndedRuns(all)).isEmpty();
      muster.resume(run).await();
      assertThat(muster.ofEndedRuns(all)).containsExactlyInAnyOrder(worktree, members);
      scripted.plays("implementer", Script.empty().hang());
      muster.rewind(run, 1, "", RunOptions.defaults());
      assertThat(muster.ofEndedRuns(all)).isEmpty();
    }
  }
}
