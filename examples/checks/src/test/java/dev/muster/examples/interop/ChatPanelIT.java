package dev.muster.examples.interop;

import static dev.muster.examples.interop.PortSessions.await;
import static dev.muster.examples.interop.RealAgent.CLAUDE;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.agent.domain.AgentCommand;
import dev.muster.core.agent.domain.AgentQuestion;
import dev.muster.core.agent.domain.AgentSetting;
import dev.muster.core.agent.domain.AgentSetting.Kind;
import dev.muster.core.agent.domain.PlanEntry;
import dev.muster.core.journal.spi.Journal;
import dev.muster.core.permission.domain.PermissionAnswer;
import dev.muster.core.permission.domain.PermissionPolicy;
import dev.muster.core.permission.spi.PermissionHandler;
import dev.muster.core.session.Session;
import dev.muster.core.session.SessionOptions;
import dev.muster.core.session.SessionSummary;
import dev.muster.core.session.Sessions;
import dev.muster.core.session.domain.SessionEntry;
import dev.muster.core.session.domain.SessionEvent;
import dev.muster.core.session.domain.SessionRefusal;
import dev.muster.core.turn.domain.Message;
import dev.muster.core.turn.domain.Prompt;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.core.turn.domain.TurnResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * What a chat panel needs, through a {@link Session} with a real agent and a scripted model. The
 * cases share one chat, and those that need it new come first.
 */
@ParameterizedClass
@EnumSource(names = {"CLAUDE", "OPENCODE"})
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ChatPanelIT {
  private static final String KEY = "scripted-key-0123456789";

  @Parameter RealAgent kind;
  private final List<ToolCall> asked = new CopyOnWriteArrayList<>();
  private final List<AgentQuestion> questions = new CopyOnWriteArrayList<>();
  private volatile PermissionAnswer answer;
  private Path temporary;
  private PortSessions port;
  private Journal journal;
  private Sessions sessions;
  private SessionOptions options;
  private Session chat;
  private long start;

  @BeforeAll
  void keep(@TempDir Path temporary) {
    this.temporary = temporary;
  }

  @BeforeParameterizedClassInvocation
  void open(RealAgent next) throws Exception {
    port = new PortSessions(next, temporary);
    String commands = next == CLAUDE ? ".claude/commands" : ".config/opencode/commands";
    RealAgent.save(
        port.home.resolve(commands).resolve("greet.md"), "Greet them.\nsay hello $ARGUMENTS");
    Map<String, String> variables = port.environment();
    variables.put("ACME_TOKEN", KEY);
    options =
        SessionOptions.builder("chat", port.agent(variables), port.folder)
            .instructions("Be brief.")
            .permissions(PermissionPolicy.EDITS)
            .permissionHandler(
                PermissionHandler.deciding(
                    (name, call) -> {
                      asked.add(call);
                      return completedFuture(answer);
                    }))
            .questionHandler(
                (name, question) -> {
                  questions.add(question);
                  return completedFuture(
                      Optional.of(Map.of(question.fields().get(0).id(), List.of("Blue"))));
                })
            .build();
    journal = Journal.inMemory();
    startHost();
  }

  @BeforeEach
  void noteWhereTheLogEnds() throws Exception {
    answer = PermissionAnswer.ALLOW_ONCE;
    asked.clear();
    start = 0;
    for (var page = await(chat.log().read(0));
        !page.isEmpty();
        page = await(chat.log().read(start))) {
      start = page.get(page.size() - 1).position();
    }
  }

  @AfterParameterizedClassInvocation
  void everyMessageWasValidAndNoProcessIsLeft() throws Exception {
    sessions.close();
    port.close();
  }

  @Test
  @Order(1)
  void modelsModesAndCommandsAreListedAndChosenBeforeAnyPrompt() throws Exception {
    AgentSetting mode = await(chat.connect()).setting(Kind.MODE).orElseThrow();

    assertThat(mode.current()).isEqualTo(usualMode());
    assertThat(
            mode.choices().stream()
                .filter(AgentSetting.Choice::bypassesPolicy)
                .map(AgentSetting.Choice::value))
        .containsExactlyElementsOf(kind == CLAUDE ? List.of("acceptEdits", "auto") : List.of());
    assertThat(stored(SessionEvent.CommandsChanged.class, any -> true).commands())
        .extracting(AgentCommand::name)
        .contains("greet");
    assertThat(await(chat.choose(Kind.MODEL, "no-such-model")).map(SessionRefusal::reason))
        .contains(SessionRefusal.Reason.NOT_OFFERED);
    assertThat(await(chat.choose(Kind.MODEL, kind == CLAUDE ? "sonnet" : kind.otherModel)))
        .isEmpty();
    assertThat(await(chat.choose(Kind.EFFORT, "high"))).isEmpty();
    assertThat(port.server.requests()).isEmpty();
  }

  @Test
  @Order(2)
  void aCommandIsStillOneAsTheFirstPromptAndAsTheFirstAfterARewind() throws Exception {
    assertThat(completes("/greet Ann").text()).isEqualTo("hello Ann");
    completes("say plum");
    assertThat(port.lastRequest().conversation()).containsOnlyOnce("Be brief.");
    String kept = mark();
    completes("say pear");
    assertThat(await(sessions.conversations().rewind(chat.id(), "r", mark(), kept))).isEmpty();

    assertThat(completes("/greet Bob").text()).isEqualTo("hello Bob");

    // A process that has had only a command must not be resumed as if it knew the rest.
    await(chat.putAway());
    chat = await(sessions.open(options));
    completes("say next");
    assertThat(port.lastRequest().conversation())
        .contains("Be brief.", "say plum")
        .doesNotContain("pear");
  }

  @Test
  void theModelAndEffortAreChosenInMidChatAndATabThatWasClosedGoesOnWithThem() throws Exception {
    completes("say marmalade");
    assertThat(await(chat.choose(Kind.MODEL, kind == CLAUDE ? "sonnet" : kind.otherModel)))
        .isEmpty();
    assertThat(await(chat.choose(Kind.EFFORT, "low"))).isEmpty();
    completes("say chosen");
    assertModelAndLowEffort();

    await(chat.putAway());
    assertThat(RealAgent.processes(port.home)).isEmpty();
    assertThat(await(sessions.list())).extracting(SessionSummary::id).containsExactly(chat.id());
    chat = await(sessions.open(options));

    assertThat(completes("say again").text()).isEqualTo("again");
    assertThat(stored(SessionEvent.AgentConnected.class, any -> true).resumed()).isTrue();
    assertThat(port.lastRequest().conversation()).containsOnlyOnce("say marmalade");
    assertModelAndLowEffort();
  }

  @Test
  void aCallThatIsAnnouncedBareIsStoredFinishedWithItsDiff() throws Exception {
    String turn = completes("write filled.txt").turn();

    ToolCall call =
        stored(SessionEvent.ToolUpdated.class, event -> !event.call().diffs().isEmpty()).call();
    assertThat(call.diffs())
        .singleElement()
        .satisfies(
            diff -> {
              assertThat(diff.path()).endsWith("filled.txt");
              assertThat(diff.after()).startsWith("héllo 日本");
            });
    assertThat(await(chat.history()).messages())
        .filteredOn(message -> message.turn().equals(turn) && message.role() == Message.Role.TOOL)
        .singleElement()
        .satisfies(message -> assertThat(message.text()).contains("filled.txt", "héllo"));
    assertThat(asked).as("what the policy left to the user").isEmpty();
  }

  @Test
  void thePlanContextUseTitleAndAQuestionAreTypedAndStored() throws Exception {
    completes("plan Peel the pears");

    assertThat(stored(SessionEvent.PlanChanged.class, any -> true).entries())
        .containsExactly(new PlanEntry("Peel the pears", PlanEntry.Status.IN_PROGRESS));
    assertThat(chat.state().context())
        .hasValueSatisfying(use -> assertThat(use.used()).isBetween(100L, use.size()));
    // opencode sends no title, and asks no questions.
    if (kind == CLAUDE) {
      completes("ask Which colour?");
      assertThat(questions)
          .singleElement()
          .satisfies(question -> assertThat(question.text()).isEqualTo("Which colour?"));
      assertThat(port.lastRequest().body().toString())
          .contains("\\\"Which colour?\\\"=\\\"Blue\\\"");
      start = 0;
      assertThat(stored(SessionEvent.TitleChanged.class, any -> true).byUser()).isFalse();
      assertThat(chat.state().title()).doesNotContain("Be brief");
    }
  }

  @Test
  void aCommandsOutputIsShownWhileItRunsWithoutTheKeyAndANoticeFollowsIt() throws Exception {
    CompletableFuture<TurnResult> turn =
        chat.send("run printenv ACME_TOKEN; until [ -e go ]; do sleep 0.1; done; echo over");

    assertThat(stored(SessionEvent.ToolOutputStreamed.class, any -> true).text())
        .isEqualTo("${ACME_TOKEN}\n");
    CompletableFuture<Boolean> told = chat.interject("Bob edits it too.");
    port.afterTool = () -> told.thenApply(yes -> PortSessions.DONE.get()).join();
    Files.createFile(port.folder.resolve("go"));

    assertThat(await(told)).isTrue();
    assertThat(await(turn).outcome()).isEqualTo(TurnOutcome.COMPLETED);
    assertThat(stored(SessionEvent.ToolEnded.class, any -> true).output().strip())
        .isEqualTo("${ACME_TOKEN}\nover");
    assertThat(port.lastRequest().conversation()).containsOnlyOnce("Bob edits it too.");
    assertNotTheUsersWords("Bob edits it too.");
  }

  @Test
  void aCommandIsDeniedAllowedOnceOrAllowedAlwaysAndTheAgentsSettingsAreUntouched()
      throws Exception {
    for (PermissionAnswer next :
        List.of(
            PermissionAnswer.DENY,
            PermissionAnswer.ALLOW_ONCE,
            PermissionAnswer.ALLOW_ALWAYS,
            PermissionAnswer.DENY)) {
      answer = next;
      await(chat.send("run echo x >> count.txt"));
    }
    assertThat(asked).hasSize(3);
    await(chat.send("run touch other.txt"));

    assertThat(asked).hasSize(4);
    assertThat(port.folder.resolve("count.txt")).hasContent("x\nx\nx");
    assertThat(port.folder.resolve("other.txt")).doesNotExist();
    assertThat(port.folder.resolve(".claude")).doesNotExist();
  }

  @Test
  void inAChosenModeACommandIsStillAskedAboutOrTheUserIsWarned() throws Exception {
    answer = PermissionAnswer.DENY;
    assertThat(await(chat.choose(Kind.MODE, kind == CLAUDE ? "acceptEdits" : "plan"))).isEmpty();

    await(chat.send("run touch unasked.txt"));

    assertThat(asked).hasSize(1);
    assertThat(port.folder.resolve("unasked.txt")).doesNotExist();
    if (kind == CLAUDE) {
      assertThat(stored(SessionEvent.Noticed.class, any -> true).notice())
          .containsIgnoringCase("accept");
    } else {
      assertThat(port.lastRequest().offers("write")).isFalse();
    }
    assertThat(await(chat.choose(Kind.MODE, usualMode()))).isEmpty();
  }

  @Test
  void anUnsavedBufferAndASelectionGoWithThePromptAndNothingIsSaved() throws Exception {
    Path file = Files.writeString(port.folder.resolve("notes.txt"), "on disk");

    await(
        chat.send(
            Prompt.of("Look")
                .withBuffer("notes.txt", "unsaved quince")
                .withSelection("other.txt", 2, 3, "a fig")));

    assertThat(port.lastRequest().prompt())
        .containsSubsequence("notes.txt", "unsaved quince", "other.txt, lines 2-3", "a fig");
    assertThat(file).hasContent("on disk");
  }

  @Test
  void stopAndAnExitHoldTheQueueAndANudgeWaitsForTheNextPrompt() throws Exception {
    CompletableFuture<TurnResult> running = chat.send("hang half");
    chat.send("say queued");
    stored(SessionEvent.TextStreamed.class, any -> true);
    await(chat.postNotice("radar", "Cat edits it too."));
    int requests = port.server.requests().size();

    await(chat.stop());
    assertThat(await(running).outcome()).isEqualTo(TurnOutcome.ABORTED);
    sessions.close();
    startHost();
    await(chat.connect());

    assertThat(port.server.requests()).hasSize(requests);
    String held = List.copyOf(chat.state().heldTurns()).get(0);
    assertThat(await(chat.change(held, Prompt.of("say changed")))).isEmpty();
    await(chat.releaseQueue());
    stored(SessionEvent.TurnEnded.class, ended -> ended.turn().equals(held));
    assertThat(port.lastRequest().prompt()).contains("say changed", "Cat edits it too.");
    assertNotTheUsersWords("Cat edits it too.");
  }

  private void startHost() throws Exception {
    sessions = Sessions.builder().sharedJournal(journal).build();
    chat = await(sessions.open(options));
  }

  private String usualMode() {
    return kind == CLAUDE ? "default" : "build";
  }

  private TurnResult completes(String prompt) throws Exception {
    TurnResult result = await(chat.send(prompt));
    assertThat(result.outcome()).as("%s", result).isEqualTo(TurnOutcome.COMPLETED);
    return result;
  }

  private String mark() throws Exception {
    return await(sessions.conversations().outline(chat.id())).mark();
  }

  /** Waits for the first such event since this case began. */
  private <T extends SessionEvent> T stored(Class<T> type, Predicate<T> which) throws Exception {
    for (long after = start; ; ) {
      List<SessionEntry> entries = await(chat.log().follow(after));
      assertThat(entries).as("events up to a %s", type.getSimpleName()).isNotEmpty();
      for (SessionEntry entry : entries) {
        if (type.isInstance(entry.event()) && which.test(type.cast(entry.event()))) {
          return type.cast(entry.event());
        }
        after = entry.position();
      }
    }
  }

  private void assertModelAndLowEffort() {
    ModelRequest request = port.lastRequest();
    assertThat(request.model()).contains(kind == CLAUDE ? "sonnet" : "other");
    assertThat(
            request
                .body()
                .at(kind == CLAUDE ? "/output_config/effort" : "/reasoning_effort")
                .asText())
        .isEqualTo("low");
  }

  private void assertNotTheUsersWords(String notice) throws Exception {
    assertThat(await(chat.history()).messages())
        .filteredOn(message -> message.text().contains(notice))
        .extracting(Message::role)
        .containsExactly(Message.Role.NOTICE);
  }
}
