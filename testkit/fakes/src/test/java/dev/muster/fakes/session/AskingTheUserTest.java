package dev.muster.fakes.session;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.agent.domain.AgentQuestion;
import dev.muster.core.agent.domain.AgentSetting;
import dev.muster.core.permission.domain.PermissionAnswer;
import dev.muster.core.permission.domain.PermissionPolicy;
import dev.muster.core.permission.spi.PermissionHandler;
import dev.muster.core.session.SessionOptions;
import dev.muster.core.session.domain.PermissionGrant;
import dev.muster.core.session.domain.SessionEvent;
import dev.muster.core.session.domain.SessionRefusal.Reason;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.ToolKind;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.core.turn.domain.TurnResult;
import dev.muster.fakes.Script;
import dev.muster.fakes.ScriptedAgent;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

class AskingTheUserTest extends SessionFixture {
  private final List<String> asked = new ArrayList<>();

  private UnaryOperator<SessionOptions.Builder> user(
      PermissionPolicy policy, PermissionAnswer answer) {
    PermissionHandler handler =
        PermissionHandler.deciding(
            (name, call) -> {
              asked.add(call.title());
              return completedFuture(answer);
            });
    return options -> options.permissions(policy).permissionHandler(handler);
  }

  private static Script runs(Script script, String command, String why) {
    ToolCall call =
        ToolCall.of(why, ToolKind.EXECUTE, why)
            .withInput("{\"command\":\"" + command + "\",\"description\":\"" + why + "\"}");
    return script.ask(call, Script.says("y"), Script.says("n"));
  }

  @Test
  void thePolicyDecidesAndTheUserIsAskedOnlyAboutTheRest() {
    open(
        user(PermissionPolicy.EDITS, PermissionAnswer.DENY),
        runs(Script.empty().write("a.txt", "a").write(".git/config", "b"), "make", "build"));
    assertThat(turn("go").denials())
        .extracting(TurnResult.Denial::reason)
        .containsExactly("the user said no", "the user said no");
    assertThat(asked).containsExactly("write .git/config", "build");
    assertThat(folder.resolve("a.txt")).hasContent("a");
  }

  @Test
  void anEditThatTheUserAllowsBesideAReadOnlyPolicyStays() {
    open(
        user(PermissionPolicy.READ_ONLY, PermissionAnswer.ALLOW_ONCE),
        Script.empty().write("a.txt", "a").write("a.txt", "b"));
    assertThat(turn("go").notices()).isEmpty();
    assertThat(agent.opened().get(0).permissions()).isEqualTo(PermissionPolicy.ASK);
    assertThat(asked).hasSize(2);
    assertThat(folder.resolve("a.txt")).hasContent("b");
  }

  @Test
  void aMembersPolicyIsNotOverruled() {
    UnaryOperator<SessionOptions.Builder> user =
        user(PermissionPolicy.EDITS, PermissionAnswer.ALLOW_ONCE);
    open(options -> user.apply(options).team("run"), runs(Script.empty(), "make", "build"));
    assertThat(turn("go").text()).isEqualTo("n");
    assertThat(asked).isEmpty();
  }

  @Test
  void alwaysCoversTheSameCommandInALaterHostUntilItIsRevoked() {
    Script makes = runs(Script.empty(), "make", "again");
    open(
        user(PermissionPolicy.ASK, PermissionAnswer.ALLOW_ALWAYS),
        runs(Script.empty(), "make", "build"));
    turn("go");
    time.await(session.putAway());
    open(
        user(PermissionPolicy.ASK, PermissionAnswer.DENY),
        makes,
        runs(Script.empty(), "make; make clean", "more"),
        makes);
    assertThat(turn("go").text() + turn("go").text()).isEqualTo("yn");

    PermissionGrant grant = new PermissionGrant(ToolKind.EXECUTE, "make");
    assertThat(session.state().grants()).containsExactly(grant);
    assertDone(session.revoke(grant));
    assertRefused(Reason.NOT_FOUND, session.revoke(grant));
    assertThat(turn("go").text()).isEqualTo("n");
    assertThat(asked).containsExactly("build", "more", "again");
  }

  @Test
  void alwaysCoversEditsOnlyInsideTheFolder() {
    ToolCall nowhere = ToolCall.of("n", ToolKind.EDIT, "no path");
    ToolCall outside = ToolCall.of("o", ToolKind.EDIT, "outside").withPaths(List.of("../a.txt"));
    Script none = Script.empty();
    open(
        user(PermissionPolicy.ASK, PermissionAnswer.ALLOW_ALWAYS),
        none.write("a.txt", "a")
            .write("b.txt", "b")
            .ask(outside, none, none)
            .ask(nowhere, none, none));
    turn("go");
    assertThat(asked).containsExactly("write a.txt", "outside", "no path");
  }

  @Test
  void alwaysAlsoAnswersTheLikeRequestsThatAreOpenAndClosesTheirDialogs() {
    List<CompletableFuture<PermissionAnswer>> dialogs = new ArrayList<>();
    PermissionHandler handler =
        PermissionHandler.deciding(
            (name, call) -> {
              dialogs.add(new CompletableFuture<>());
              return dialogs.get(dialogs.size() - 1);
            });
    open(
        options -> options.permissionHandler(handler),
        Script.empty()
            .emit(new AgentEvent.PermissionRequested("1", BUILD))
            .emit(new AgentEvent.PermissionRequested("2", BUILD))
            .hang());
    session.send("go");
    time.advance(seconds(1));
    dialogs.get(0).complete(PermissionAnswer.ALLOW_ALWAYS);
    assertThat(events(SessionEvent.PermissionAllowed.class)).hasSize(2);
    assertThat(dialogs.get(1)).isCancelled();
  }

  /** An edit that the agent reports, and makes without asking. */
  private static Script writesUnasked(Script script, String file) {
    ToolCall call = ToolCall.of(file, ToolKind.EDIT, "edit").withPaths(List.of(file));
    return script
        .emit(new AgentEvent.ToolStarted(call))
        .run(folder -> write(folder.resolve(file), "unasked"))
        .emit(new AgentEvent.ToolEnded(file, true, ""));
  }

  private static void write(Path file, String text) {
    try {
      Files.writeString(file, text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Test
  void besideAReadOnlyPolicyOnlyWhatNobodyAllowedIsTakenBack() {
    write(folder.resolve("b.txt"), "mine");
    Script builds = Script.empty().run(folder -> write(folder.resolve("built"), "by make"));
    open(
        user(PermissionPolicy.READ_ONLY, PermissionAnswer.ALLOW_ONCE),
        writesUnasked(Script.empty().write("a.txt", "a"), "b.txt")
            .ask(BUILD, builds.tool(BUILD, ""), Script.empty()));

    TurnResult result = turn("go");

    assertThat(result.takenBack().map(TurnResult.TakenBack::paths)).contains(List.of("b.txt"));
    assertThat(result.notices()).hasSize(1);
    assertThat(folder.resolve("a.txt")).hasContent("a");
    assertThat(folder.resolve("b.txt")).hasContent("mine");
    assertThat(folder.resolve("built")).exists();
  }

  @Test
  void anAllowedEditIsNotLostWithALaterOneThatNobodyAllowed() {
    open(
        user(PermissionPolicy.READ_ONLY, PermissionAnswer.ALLOW_ONCE),
        writesUnasked(Script.empty().write("a.txt", "a"), "a.txt"));

    assertThat(turn("go").notices()).singleElement().asString().contains("could not be taken back");
    assertThat(folder.resolve("a.txt")).exists();
  }

  @Test
  void nothingIsTakenBackWhileTheUserHasChosenAModeThatDoesNotAsk() {
    List<AgentSetting.Choice> modes =
        List.of(AgentSetting.Choice.of("ask"), new AgentSetting.Choice("yolo", "YOLO", "", true));
    AgentSetting mode = new AgentSetting("mode", "Mode", AgentSetting.Kind.MODE, "ask", modes);
    open(
        ScriptedAgent.of(writesUnasked(Script.empty(), "a"), writesUnasked(Script.empty(), "b"))
            .offering(new AgentEvent.Settings(List.of(mode))),
        user(PermissionPolicy.READ_ONLY, PermissionAnswer.DENY));

    assertDone(session.choose("mode", "yolo"));
    turn("go");
    assertDone(session.choose("mode", "ask"));
    turn("go");

    assertThat(folder.resolve("a")).exists();
    assertThat(folder.resolve("b")).doesNotExist();
  }

  @Test
  void alwaysGrantsNothingThatWouldNotCoverTheCallItself() {
    ToolCall nowhere = ToolCall.of("n", ToolKind.EDIT, "no path");
    Script none = Script.empty();
    open(
        user(PermissionPolicy.ASK, PermissionAnswer.ALLOW_ALWAYS),
        none.ask(nowhere, none, none).ask(nowhere.withPaths(List.of("../a.txt")), none, none));

    assertThat(turn("go").denials()).isEmpty();
    assertThat(session.state().grants()).isEmpty();
  }

  @Test
  void alwaysIsOnceForACommandThatAnAdapterMayHaveCutShort() {
    ToolCall cut = ToolCall.of("c", ToolKind.EXECUTE, "make ".repeat(199) + "...");
    open(
        user(PermissionPolicy.ASK, PermissionAnswer.ALLOW_ALWAYS),
        Script.empty().ask(cut, Script.says("y"), Script.says("n")));

    assertThat(turn("go").text()).isEqualTo("y");
    assertThat(session.state().grants()).isEmpty();
  }

  @Test
  void whatTheAgentWithdrawsClosesItsDialogAndTheWatchdogGoesOn() {
    CompletableFuture<Boolean> permission = new CompletableFuture<>();
    CompletableFuture<Optional<Map<String, List<String>>>> answer = new CompletableFuture<>();
    open(
        options ->
            options.permissionHandler((name, call) -> permission).questionHandler((n, q) -> answer),
        Script.empty()
            .emit(new AgentEvent.PermissionRequested("p", BUILD))
            .emit(new AgentEvent.QuestionAsked("q", AgentQuestion.of("Which?")))
            .pause(seconds(1))
            .emit(new AgentEvent.RequestWithdrawn("p"))
            .emit(new AgentEvent.RequestWithdrawn("q"))
            .hang());
    CompletableFuture<TurnResult> result = session.send("go");

    time.advance(seconds(2));

    assertThat(List.of(permission, answer)).allMatch(CompletableFuture::isCancelled);
    assertThat(events(SessionEvent.QuestionAnswered.class)).hasSize(1);
    time.advance(seconds(130));
    assertThat(result.getNow(null).outcome()).isEqualTo(TurnOutcome.STALLED);
  }
}
