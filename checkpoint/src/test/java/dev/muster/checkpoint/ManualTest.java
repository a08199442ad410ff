package dev.muster.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.checkpoint.rewind.domain.RewindPlan;
import dev.muster.checkpoint.rewind.domain.RewindResult;
import dev.muster.checkpoint.rewind.domain.RewindScope;
import dev.muster.core.agent.spi.Agent;
import dev.muster.core.session.Session;
import dev.muster.core.session.SessionOptions;
import dev.muster.core.session.Sessions;
import dev.muster.core.turn.domain.TurnResult;
import dev.muster.fakes.Script;
import dev.muster.fakes.ScriptedAgent;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The manual's examples, on real threads. */
class ManualTest {
  @TempDir Path folder;
  @TempDir Path state;

  @AfterEach
  void noThreadIsLeft() {
    assertThat(Thread.getAllStackTraces().keySet())
        .noneMatch(thread -> thread.getName().startsWith("muster-"));
  }

  @Test
  void aFolderAlone() throws IOException {
    List<String> preview = new ArrayList<>();
    try (Checkpoints checkpoints = Checkpoints.builder().store(state).build()) {
      String id = checkpoints.take(folder).join().id();
      Files.writeString(folder.resolve("new.txt"), "hello\n");
      RewindPlan plan = checkpoints.plan(id).join();
      plan.changes().forEach(change -> preview.add(change.diff().text()));
      RewindResult result = checkpoints.apply(plan).join();
      assertThat(result.outcome()).isEqualTo(RewindResult.Outcome.APPLIED);
    }
    assertThat(preview).singleElement().asString().endsWith("-hello\n");
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void aSession() throws IOException {
    Files.writeString(folder.resolve("notes"), "mine");
    Agent agent = ScriptedAgent.of(Script.empty().run(in -> Folders.sh(in, "rm notes")));
    try (Sessions sessions = Sessions.builder().build();
        Checkpoints checkpoints =
            Checkpoints.builder().store(state).conversations(sessions.conversations()).build()) {
      SessionOptions options =
          SessionOptions.builder("chat", agent, folder).hook(checkpoints.hook()).build();
      Session session = sessions.open(options).join();
      TurnResult turn = session.send("Delete the notes").join();

      checkpoints.plan(turn.turn(), RewindScope.BOTH).thenCompose(checkpoints::apply).join();
      assertThat(folder.resolve("notes")).hasContent("mine");
      assertThat(session.history().join().messages()).isEmpty();
    }
  }
}
