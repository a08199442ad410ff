package dev.muster.fakes.session;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.permission.domain.PermissionPolicy;
import dev.muster.core.permission.spi.PermissionHandler;
import dev.muster.core.session.domain.SessionEvent;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.ToolKind;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.core.turn.domain.TurnResult;
import dev.muster.fakes.Script;
import dev.muster.fakes.ScriptedAgent;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PermissionCasesTest extends SessionFixture {
  private static Script asking(ToolCall call) {
    return Script.empty().ask(call, Script.says("allowed"), Script.says("denied"));
  }

  private static ToolCall edit(String path) {
    return ToolCall.of("edit", ToolKind.EDIT, "write").withPaths(List.of("fine.txt", path));
  }

  @ParameterizedTest
  @CsvSource({
    "NO_TOOLS,''",
    "READ_ONLY,READ",
    "EDITS,READ EDIT",
    "WORKSPACE,READ EDIT EXECUTE FETCH THINK OTHER",
  })
  void eachPolicyAllowsItsKindsAtOnce(PermissionPolicy policy, String allowed) {
    open(
        ScriptedAgent.answering(
            request ->
                asking(
                    ToolCall.of("call", ToolKind.valueOf(request.prompt().text()), "tool")
                        .withPaths(List.of("a.txt")))),
        options -> options.permissions(policy));
    Instant start = time.now();
    assertThat(
            Stream.of(ToolKind.values())
                .map(ToolKind::name)
                .filter(kind -> turn(kind).text().equals("allowed"))
                .collect(joining(" ")))
        .isEqualTo(allowed);
    assertThat(time.now()).isEqualTo(start);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "../x",
        "/etc/x",
        "out/x",
        "out/../x",
        "dangling",
        ".git/hooks/pre-commit",
        "sub/.GIT/config",
        ".git",
        "new/../../x",
        "~/x",
        "file:///etc/x",
        "a\0b"
      })
  void anEditThatLeavesTheWorkspaceIsDenied(String path, @TempDir Path elsewhere)
      throws IOException {
    Files.createSymbolicLink(folder.resolve("out"), elsewhere);
    Files.createSymbolicLink(folder.resolve("dangling"), elsewhere.resolve("missing"));
    open(options -> options.permissions(PermissionPolicy.WORKSPACE), asking(edit(path)));
    assertThat(turn("go").denials())
        .singleElement()
        .satisfies(denial -> assertThat(denial.reason()).contains("outside the workspace"));
  }

  @Test
  void aSiblingFolderWithTheSamePrefixIsOutside() {
    open(asking(edit(folder + "-other/x")));
    assertThat(turn("go").text()).isEqualTo("denied");
  }

  @Test
  void editsInsideAreAllowedHoweverTheyAreSpelt(@TempDir Path elsewhere) throws IOException {
    Path alias = Files.createSymbolicLink(elsewhere.resolve("alias"), folder);
    open(
        ScriptedAgent.answering(request -> asking(edit(request.prompt().text()))),
        options -> options);
    for (String path :
        List.of(
            "new/deep/x", "a/../b", ".gitignore", ".github/ci.yml", folder + "/x", alias + "/x")) {
      assertThat(turn(path).text()).as(path).isEqualTo("allowed");
    }
  }

  @Test
  void anEditThatNamesNoPathIsDeniedUnderEdits() {
    open(asking(ToolCall.of("edit", ToolKind.EDIT, "write")));
    assertThat(turn("go").text()).isEqualTo("denied");
  }

  @Test
  void aDenialShowsInTheEventsAndTheResult() {
    open(asking(BUILD));
    TurnResult result = turn("go");
    TurnResult.Denial denial =
        new TurnResult.Denial(BUILD, "the edits policy does not allow commands");
    assertThat(result.outcome()).isEqualTo(TurnOutcome.COMPLETED);
    assertThat(result.denials()).containsExactly(denial);
    assertThat(events(SessionEvent.PermissionDenied.class))
        .extracting(SessionEvent.PermissionDenied::denial)
        .containsExactly(denial);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", " \n"})
  void aTurnThatJustEndsAfterADenialIsRefused(String after) {
    open(Script.says("I will build it.").ask(BUILD, Script.empty(), Script.says(after)));
    TurnResult result = turn("go");
    assertThat(result.outcome()).isEqualTo(TurnOutcome.REFUSED);
    assertThat(result.reason()).contains("mvn verify", "does not allow commands");
  }

  @Test
  void aTurnThatFindsAnotherWayAfterADenialCompletes() {
    open(Script.empty().ask(BUILD, Script.empty(), Script.empty().write("a.txt", "x")));
    assertThat(turn("go").outcome()).isEqualTo(TurnOutcome.COMPLETED);
    assertThat(folder.resolve("a.txt")).hasContent("x");
  }

  @Test
  void aDeniedToolIsNotRunning() {
    open(
        Script.empty()
            .emit(new AgentEvent.ToolStarted(BUILD))
            .ask(BUILD, Script.empty(), Script.empty().hang()));
    assertThat(timeUntil(TurnOutcome.STALLED)).isEqualTo(seconds(120));
  }

  @Test
  void anAgentThatUsesToolsWithoutAskingIsReported() {
    open(
        options -> options.permissions(PermissionPolicy.NO_TOOLS),
        Script.empty().tool(BUILD, "ok").say("done"));
    assertThat(turn("go").notices())
        .containsExactly("the agent may use no tools, but ran 1 anyway");
    assertThat(agent.opened().get(0).tools()).isFalse();
  }

  @Test
  void theClockStopsWhileTheHostDecides() {
    CompletableFuture<Boolean> answer = new CompletableFuture<>();
    ask((name, call) -> answer, Script.empty().ask(BUILD, Script.empty().hang(), Script.empty()));
    time.schedule(seconds(283), () -> answer.complete(true));
    assertThat(timeUntil(TurnOutcome.STALLED)).isEqualTo(seconds(283 + 120));
  }

  @Test
  void anUnansweredRequestIsDeniedAtItsLimitAndWithdrawn() {
    CompletableFuture<Boolean> answer = new CompletableFuture<>();
    ask((name, call) -> answer, asking(BUILD));
    assertThat(timeUntil(TurnOutcome.COMPLETED)).isEqualTo(Duration.ofMinutes(5));
    assertThat(session.state().lastResult().orElseThrow().denials().get(0).reason())
        .isEqualTo("no answer came within 5m");
    assertThat(answer).isCancelled();
  }

  @Test
  void aStopWithdrawsTheQuestion() {
    CompletableFuture<Boolean> answer = new CompletableFuture<>();
    ask((name, call) -> answer, asking(BUILD));
    time.schedule(seconds(1), session::abort);
    assertThat(turn("go").outcome()).isEqualTo(TurnOutcome.ABORTED);
    assertThat(answer).isCancelled();
  }

  @Test
  void aHandlerThatThrowsDenies() {
    ask(
        (name, call) -> {
          throw new IllegalStateException("no window");
        },
        asking(BUILD));
    assertThat(turn("go").denials().get(0).reason()).contains("no window");
  }

  @Test
  void askingNeedsSomebodyToAsk() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> open(options -> options.permissions(PermissionPolicy.ASK)))
        .withMessage("the ask policy needs a permission handler");
  }

  private void ask(PermissionHandler handler, Script script) {
    open(options -> options.permissions(PermissionPolicy.ASK).permissionHandler(handler), script);
  }
}
