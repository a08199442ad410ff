package dev.muster.orchestration;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.checkpoint.rewind.domain.RewindResult;
import dev.muster.core.Subscription;
import dev.muster.core.journal.spi.Journal;
import dev.muster.core.session.Session;
import dev.muster.core.transcript.Transcripts;
import dev.muster.core.transcript.domain.TranscriptItem;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.ToolKind;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.core.turn.domain.TurnResult;
import dev.muster.fakes.Script;
import dev.muster.fakes.ScriptedAgent;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Real git and threads, and a scripted agent that does as each prompt says. */
abstract class ChatFixture {
  static final ChatOptions IN_WORKTREE = ChatOptions.builder().worktree(true).build();

  final Journal journal = Journal.inMemory();
  final ScriptedAgent agent =
      ScriptedAgent.answering(request -> script(request.prompt().parts().get(0).text()));
  private final List<Muster> hosts = new ArrayList<>();

  @TempDir Path temp;
  TestRepository repository;
  Muster muster;

  /** {@code write FILE TEXT}, {@code print TEXT}, or anything; and then {@code and hang}. */
  private static Script script(String prompt) {
    String[] words = prompt.split(" ", -1);
    Script script =
        switch (words[0]) {
          case "write" -> Script.empty().write(words[1], words[2] + "\n");
          case "print" -> Script.empty().tool(ToolCall.of("p", ToolKind.READ, "print"), words[1]);
          default -> Script.empty();
        };
    return prompt.endsWith("hang") ? script.say("Working.").hang() : script.say("Done.");
  }

  @BeforeEach
  void openTheProject() {
    repository = TestRepository.create(temp.resolve("project"));
    muster = host(builder -> builder);
  }

  @AfterEach
  void closeTheHosts() {
    hosts.forEach(Muster::close);
    assertThat(agent.openSessions()).isZero();
  }

  Muster host(UnaryOperator<Muster.Builder> settings) {
    Muster.Builder builder =
        Muster.builder()
            .project(repository.root())
            .state(temp.resolve("state"))
            .sharedJournal(journal)
            .agent(agent);
    Muster host = settings.apply(builder).build();
    hosts.add(host);
    return host;
  }

  void restart(UnaryOperator<Muster.Builder> settings) {
    muster.close();
    muster = host(settings);
  }

  static String turn(Session chat, String prompt) {
    TurnResult result = chat.send(prompt).join();
    assertThat(result.outcome()).as(result.reason()).isEqualTo(TurnOutcome.COMPLETED);
    assertThat(result.notices()).noneMatch(notice -> notice.contains("hook"));
    return result.turn();
  }

  static List<String> rows(Session chat) {
    return Transcripts.read(chat.log()).join().items().stream().map(TranscriptItem::text).toList();
  }

  /** Waits for the chat to show an item. */
  static TranscriptItem shown(Session chat, Predicate<TranscriptItem> wanted) {
    CompletableFuture<TranscriptItem> found = new CompletableFuture<>();
    Subscription following =
        Transcripts.follow(
            chat.log(),
            Runnable::run,
            now -> now.items().stream().filter(wanted).forEach(found::complete));
    try (following) {
      return found.orTimeout(30, SECONDS).join();
    }
  }

  static Path folder(Session chat) {
    return Path.of(chat.state().opened().orElseThrow().folder());
  }

  RewindResult.Outcome rewind(String turn) {
    return muster
        .checkpoints()
        .plan(turn)
        .thenCompose(muster.checkpoints()::apply)
        .join()
        .outcome();
  }
}
