package dev.muster.fakes.session;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.journal.spi.ForwardingJournal;
import dev.muster.core.journal.spi.Journal;
import dev.muster.core.session.Conversations;
import dev.muster.core.session.Session;
import dev.muster.core.session.SessionOptions;
import dev.muster.core.session.Sessions;
import dev.muster.core.transcript.Transcripts;
import dev.muster.core.transcript.domain.Transcript;
import dev.muster.core.transcript.domain.TranscriptItem;
import dev.muster.core.turn.domain.Message;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.fakes.Script;
import dev.muster.fakes.ScriptedAgent;
import dev.muster.fakes.VirtualScheduler;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;

/** A user does anything to a real session, whose host may exit or die at any moment. */
class TranscriptPropertiesTest {
  private static final ToolCall BUILD = SessionFixture.BUILD;
  private static final Duration MOMENT = Duration.ofMillis(300);

  enum Act {
    TALK,
    USE_TOOLS,
    FAIL,
    HANG,
    WAIT,
    STOP,
    RELEASE,
    WITHDRAW,
    NUDGE,
    REWIND,
    REWIND_FAR,
    EXIT,
    CRASH
  }

  private final ScriptedAgent agent =
      ScriptedAgent.answering(request -> script(request.prompt().text()));

  private static Script script(String prompt) {
    if (prompt.contains(Act.USE_TOOLS.name())) {
      return Script.says("Look.")
          .emit(new AgentEvent.ToolStarted(BUILD))
          .pause(MOMENT)
          .emit(new AgentEvent.ToolOutput("build", "half"))
          .say("Still.")
          .pause(MOMENT)
          .ask(BUILD, Script.empty(), Script.empty())
          .emit(new AgentEvent.ToolEnded("build", false, "no"))
          .say("So.");
    }
    Script talk = Script.empty().think("Hm.").say("One ").pause(MOMENT).say("two.");
    return prompt.contains(Act.HANG.name())
        ? talk.hang()
        : prompt.contains(Act.FAIL.name()) ? talk.fail("broken") : talk;
  }

  @Property(tries = 120, seed = "21")
  void aViewThatFollowedShowsWhatALaterHostReadsAndWhatTheHistoryHas(
      @ForAll @Size(max = 30) List<Act> acts) {
    Host host = new Host(Journal.inMemory());
    List<String> marks = new ArrayList<>(List.of(Conversations.START));
    for (Act act : acts) {
      Session session = host.session;
      switch (act) {
        case TALK, USE_TOOLS, FAIL, HANG -> session.send(act.name());
        case WAIT -> host.time.advance(MOMENT.plusMillis(150));
        case STOP -> session.stop();
        case RELEASE -> session.releaseQueue();
        case WITHDRAW -> session.state().queuedTurns().stream().limit(1).forEach(session::withdraw);
        case NUDGE -> session.postNotice("clash", "Mind line " + marks.size());
        case REWIND -> host.rewind(marks.get(Math.max(0, marks.size() - 2)));
        case REWIND_FAR -> host.rewind(marks.get(marks.size() / 2));
        case EXIT, CRASH -> host = host.replaced(act == Act.CRASH);
      }
      host.time.runUntilIdle();
      host.session
          .state()
          .runningTurn()
          .filter(turn -> !marks.contains(turn))
          .ifPresent(marks::add);
      host.check();
    }
  }

  /** Has its own leases, so that they can die with it. */
  private static final class Leases extends ForwardingJournal {
    final List<Lease> held = new ArrayList<>();

    Leases(Journal journal) {
      super(journal);
    }

    @Override
    public CompletableFuture<Lease> acquire(String stream) {
      return super.acquire(stream)
          .thenApply(
              lease -> {
                held.add(lease);
                return lease;
              });
    }
  }

  private final class Host {
    final VirtualScheduler time = new VirtualScheduler();
    final List<TranscriptItem> view = new ArrayList<>();
    final Journal journal;
    final Leases leases;
    final Sessions sessions;
    final Session session;
    Transcript drawn = Transcript.empty();
    Transcript heard;

    Host(Journal journal) {
      this.journal = journal;
      leases = new Leases(journal);
      sessions = Sessions.builder().scheduler(time).executor(time).sharedJournal(leases).build();
      session =
          time.await(
              sessions.open(SessionOptions.builder("chat", agent, Path.of("nowhere")).build()));
      Transcripts.follow(session.log(), time, this::draw);
      time.runUntilIdle();
      heard = drawn;
      session.subscribe(time, event -> heard = heard.apply(event));
    }

    void draw(Transcript now) {
      int from = now.firstChangeSince(drawn);
      view.subList(from, view.size()).clear();
      view.addAll(now.items().subList(from, now.items().size()));
      drawn = now;
    }

    Host replaced(boolean dies) {
      if (dies) {
        leases.held.forEach(journal::release);
      } else {
        sessions.close();
      }
      return new Host(journal);
    }

    void rewind(String to) {
      Conversations all = sessions.conversations();
      all.outline(session.id()).thenCompose(now -> all.rewind(session.id(), "r", now.mark(), to));
    }

    void check() {
      try (Sessions other =
          Sessions.builder().scheduler(time).executor(time).sharedJournal(journal).build()) {
        Transcript read = time.await(Transcripts.read(other.log(session.id())));
        assertThat(drawn).isEqualTo(read).isEqualTo(heard);
        assertThat(view).isEqualTo(read.items());
      }
      List<Message> history = time.await(session.history()).messages();
      assertThat(
              view.stream()
                  .filter(
                      item ->
                          item instanceof TranscriptItem.UserMessage
                              || item instanceof TranscriptItem.AgentText)
                  .map(TranscriptItem::text)
                  .collect(joining()))
          .isEqualTo(
              history.stream()
                  .filter(
                      message ->
                          Set.of(Message.Role.USER, Message.Role.AGENT, Message.Role.REASONING)
                              .contains(message.role()))
                  .map(Message::text)
                  .collect(joining()));
      assertThat(view)
          .filteredOn(item -> !session.state().runningTurn().equals(Optional.of(item.turn())))
          .noneMatch(item -> item.text().endsWith("(running)") || item.text().endsWith("(asking)"));
    }
  }
}
