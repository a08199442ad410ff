package dev.muster.examples.manual;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.MusterException;
import dev.muster.core.UnknownIdException;
import dev.muster.core.agent.spi.Agent;
import dev.muster.core.journal.spi.JournalException;
import dev.muster.core.session.SessionOptions;
import dev.muster.core.session.Sessions;
import dev.muster.fakes.Script;
import dev.muster.fakes.ScriptedAgent;
import dev.muster.orchestration.Muster;
import dev.muster.orchestration.run.domain.RunOutcome;
import dev.muster.orchestration.run.domain.RunResult;
import dev.muster.orchestration.team.domain.Member;
import dev.muster.orchestration.team.domain.Team;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The code of docs/errors.md. Every agent here is scripted. */
class ErrorsPageTest {
  private final Agent failing = ScriptedAgent.of(Script.empty().fail("the model is gone"));
  private final Team team =
      Team.builder("One").mode(Team.Mode.BROADCAST).worker(Member.of("ann", "Work.")).build();
  private final View view = new View();

  @TempDir Path temporary;

  private static final class View {
    final List<String> shown = new ArrayList<>();

    void warn(String notice) {
      shown.add("notice: " + notice);
    }

    void stopped(String reason, boolean offerResume) {
      shown.add((offerResume ? "resumable: " : "over: ") + reason);
    }

    void couldNotStart(String message) {
      shown.add("not started: " + message);
    }
  }

  private void runAndShow(Path project, String goal) {
    try (Muster muster =
        Muster.builder().project(project).state(temporary.resolve("own")).agent(failing).build()) {
      try {
        RunResult result = muster.start(team, goal).await();
        result.notices().forEach(view::warn);
        if (result.outcome() != RunOutcome.COMPLETED) {
          view.stopped(result.reason(), result.canBeResumed());
        }
      } catch (MusterException | IllegalArgumentException e) {
        view.couldNotStart(e.getMessage());
      }
    }
  }

  @Test
  void aFailedAgentIsAnOutcome() throws IOException {
    runAndShow(SampleProject.in(temporary).project(), "Greet");

    assertThat(view.shown).last().asString().startsWith("over: ").contains("the model is gone");
  }

  @Test
  void aFolderThatIsNoRepositoryIsAnExceptionOfOneLine() throws IOException {
    runAndShow(Files.createDirectory(temporary.resolve("plain")), "Greet");

    assertThat(view.shown)
        .singleElement()
        .asString()
        .startsWith("not started: ")
        .contains("git repository")
        .hasLineCount(1);
  }

  @Test
  void anEmptyGoalIsAnException() throws IOException {
    runAndShow(SampleProject.in(temporary).project(), " ");

    assertThat(view.shown).singleElement().asString().startsWith("not started: ").contains("goal");
  }

  @Test
  void joinWrapsWhatAFutureFailsWith() {
    SessionOptions options = SessionOptions.builder("chat", failing, temporary).build();
    try (Sessions sessions = Sessions.builder().build()) {
      sessions.open(options).join();

      assertThatThrownBy(() -> sessions.open(options).join())
          .isInstanceOf(CompletionException.class)
          .cause()
          .isInstanceOfSatisfying(
              JournalException.class,
              e -> assertThat(e.kind()).isEqualTo(JournalException.Kind.HELD));
      assertThatThrownBy(() -> sessions.history("nobody~1").join())
          .hasCauseInstanceOf(UnknownIdException.class);
    }
  }
}
