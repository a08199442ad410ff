package dev.muster.orchestration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.fakes.Script;
import dev.muster.orchestration.run.domain.RunOutcome;
import dev.muster.orchestration.run.domain.RunResult;
import dev.muster.orchestration.team.domain.Teams;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A base for tests that run a {@link ScriptedTeam} on a real repository, with real threads. */
abstract class GitRuns {
  final ScriptedTeam scripted = new ScriptedTeam();
  final RunOptions.Builder options = RunOptions.builder();

  @TempDir Path temp;
  TestRepository user;

  @BeforeEach
  void createRepository() {
    user = TestRepository.create(temp.resolve("my project"));
  }

  Muster.Builder builder(Path project) {
    return Muster.builder().project(project).state(temp.resolve("state")).agent(scripted.agent());
  }

  Muster muster(Path project) {
    return builder(project).build();
  }

  Run start(Muster muster) {
    return muster.start(Teams.implementAndChallenge(), "Add a café menu", options.build());
  }

  RunResult run(Path project) {
    try (Muster muster = muster(project)) {
      return start(muster).await();
    }
  }

  /** Runs the team, which must complete with no failed turn. */
  RunResult complete(Path project) {
    RunResult result = run(project);
    assertThat(result.turns()).allSatisfy(turn -> assertThat(turn.result().reason()).isEmpty());
    assertThat(result.outcome()).as(result.reason()).isEqualTo(RunOutcome.COMPLETED);
    return result;
  }

  RunResult complete() {
    return complete(user.root());
  }

  static Script shell(String command) {
    return Script.says("Done.").run(folder -> new TestRepository(folder).shell(command));
  }

  void implementerRuns(String command) {
    scripted.plays("implementer", shell(command));
  }

  static String branch(RunResult result) {
    return result.branch().orElseThrow();
  }

  static TestRepository workspace(RunResult result) {
    return new TestRepository(Path.of(result.workspace().orElseThrow()));
  }

  /** The user's files and git's, but for what a new branch and its worktree add. */
  static Map<String, String> usersOwn(TestRepository repository) {
    Map<String, String> contents = repository.contents();
    contents
        .keySet()
        .removeIf(path -> path.matches("\\.git/(objects|worktrees|(logs/)?refs/heads/muster)/.*"));
    return contents;
  }
}
