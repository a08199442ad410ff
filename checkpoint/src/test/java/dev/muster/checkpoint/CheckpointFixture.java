package dev.muster.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.checkpoint.rewind.domain.RewindPlan;
import dev.muster.checkpoint.rewind.domain.RewindResult;
import dev.muster.core.files.spi.FileEvents;
import dev.muster.core.journal.spi.Journal;
import dev.muster.core.session.Session;
import dev.muster.core.session.SessionOptions;
import dev.muster.core.session.Sessions;
import dev.muster.core.turn.domain.Message;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.core.turn.domain.TurnResult;
import dev.muster.fakes.Script;
import dev.muster.fakes.ScriptedAgent;
import dev.muster.fakes.VirtualScheduler;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Real files and a real store, on virtual time, with a scripted agent that runs each prompt. */
abstract class CheckpointFixture {
  final VirtualScheduler time = new VirtualScheduler();
  final List<CheckpointEvent> events = new ArrayList<>();
  final ScriptedAgent agent =
      ScriptedAgent.answering(
          request ->
              request.prompt().text().equals("hang")
                  ? Script.empty().hang()
                  : Script.empty()
                      .run(folder -> Folders.sh(folder, request.prompt().text()))
                      .say("done"));
  private final List<Checkpoints> opened = new ArrayList<>();
  Path top;
  Path root;
  Journal journal = Journal.inMemory();
  Sessions sessions;
  Checkpoints checkpoints;
  Session session;

  @BeforeEach
  void setUp(@TempDir Path temporary) throws IOException {
    top = temporary.toRealPath();
    root = Files.createDirectory(top.resolve("work"));
    newHost(builder -> builder);
  }

  @AfterEach
  void tearDown() {
    opened.forEach(Checkpoints::close);
  }

  /** Sessions and checkpoints of their own, on the same journal and store. */
  void newHost(UnaryOperator<Checkpoints.Builder> settings) {
    sessions = Sessions.builder().scheduler(time).executor(time).sharedJournal(journal).build();
    checkpoints =
        settings
            .apply(
                Checkpoints.builder()
                    .store(top.resolve("store"))
                    .announceTurnsIn(top.resolve("turns"))
                    .scheduler(time)
                    .executor(time)
                    .conversations(sessions.conversations()))
            .build();
    checkpoints.subscribe(time, events::add);
    opened.add(checkpoints);
    session = null;
  }

  void restart(UnaryOperator<Checkpoints.Builder> settings) {
    sessions.close();
    checkpoints.close();
    newHost(settings);
  }

  Session open(String name, UnaryOperator<SessionOptions.Builder> options) {
    return time.await(
        sessions.open(
            options
                .apply(SessionOptions.builder(name, agent, root).hook(checkpoints.hook()))
                .build()));
  }

  Session session() {
    if (session == null) {
      session = open("chat", options -> options);
    }
    return session;
  }

  /** The agent runs this script. Gives the turn's id. */
  String turn(String script) {
    TurnResult result = time.await(session().send(script));
    assertThat(result.outcome()).as(result.reason()).isEqualTo(TurnOutcome.COMPLETED);
    assertThat(result.notices()).noneMatch(notice -> notice.contains("hook"));
    return result.turn();
  }

  List<String> prompts() {
    return time.await(session().history()).messages().stream()
        .filter(message -> message.role() == Message.Role.USER)
        .map(Message::text)
        .toList();
  }

  String sh(String script) {
    return Folders.sh(root, script);
  }

  SortedMap<String, String> contents() {
    return Folders.contents(root);
  }

  String take() {
    return time.await(checkpoints.take(root)).id();
  }

  RewindPlan plan(String id) {
    return time.await(checkpoints.plan(id));
  }

  RewindResult apply(RewindPlan plan) {
    return time.await(checkpoints.apply(plan));
  }

  RewindPlan applied(RewindPlan plan) {
    RewindResult result = apply(plan);
    assertThat(result.outcome())
        .as("%s %s", result.reason(), plan.conflicts())
        .isEqualTo(RewindResult.Outcome.APPLIED);
    return plan;
  }

  /** The rewind is carried out, and leaves just these paths changed. */
  RewindPlan partly(String id, String... unrestored) {
    RewindResult result = apply(plan(id));
    assertThat(result.outcome()).as(result.reason()).isEqualTo(RewindResult.Outcome.PARTIAL);
    assertThat(result.plan().unrestored()).containsExactly(unrestored);
    return result.plan();
  }

  RewindPlan rewind(String id) {
    return applied(plan(id));
  }

  RewindPlan planRedo() {
    return time.await(checkpoints.planRedo(root));
  }

  List<Checkpoint> listed() {
    return time.await(checkpoints.list(root));
  }

  static List<String> changes(RewindPlan plan) {
    return plan.changes().stream().map(change -> change.action() + " " + change.path()).toList();
  }

  static List<String> uncovered(RewindPlan plan) {
    return plan.uncovered().stream().map(left -> left.why() + " " + left.path()).toList();
  }

  /** Events that claim that nothing ever changes, as a real source does of an mmap write. */
  static FileEvents silent() {
    return (folder, changed) ->
        new FileEvents.Watch() {
          @Override
          public boolean flush() {
            return true;
          }

          @Override
          public void close() {}
        };
  }
}
