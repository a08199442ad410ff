package dev.muster.http.page;

import static dev.muster.core.permission.domain.PermissionPolicy.ASK;
import static dev.muster.core.permission.domain.PermissionPolicy.WORKSPACE;
import static dev.muster.http.page.Page.member;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.turn.domain.FailureCause;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.ToolKind;
import dev.muster.fakes.Script;
import dev.muster.fakes.ScriptedAgent;
import dev.muster.orchestration.RunOptions;
import dev.muster.orchestration.gate.spi.Gate;
import dev.muster.orchestration.team.domain.Member;
import dev.muster.orchestration.team.domain.Team;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** Starting, watching and steering a run. */
class RunIT extends PageCase {
  @Test
  void aRunIsShownFromItsStartToWhyItEnded() {
    ScriptPause pause = new ScriptPause();
    ToolCall read = ToolCall.of("r", ToolKind.READ, "Read the notes");
    Script plan = Script.says("@worker:writer\nWrite.\n@end");
    ScriptedAgent orchestrator =
        ScriptedAgent.of(
            plan,
            Script.says("Too short.\n[[NEEDS_ITERATION]]"),
            plan,
            Script.says("It still lacks an end.\n[[NEEDS_ITERATION]]"));
    ScriptedAgent writer =
        ScriptedAgent.of(
            Script.empty()
                .think("Where to begin?")
                .tool(read, "five lines")
                .say("A draft")
                .run(pause)
                .say(" is ready."),
            Script.empty().write("more.txt", "more\n").say("I added more."));
    host.runWith(() -> solo(writer).agent("orchestrator", orchestrator));
    choose(Team.builder("Docs (scripted)").worker(Member.of("writer", "You write.")).build());
    page.seeThat("document.getElementById('limit').value === '5'");
    page.see("#limit").sendKeys(Keys.BACK_SPACE, "2");
    page.see("#worktrees").sendKeys("Orchestrator");
    start("Write the manual");

    page.see(".facts", "Iteration 1 of 2");
    page.see(".facts", "Orchestrator isolated");
    page.see(WRITER + " > header", "Working");
    page.see(member("orchestrator") + " > header", "Idle");
    page.see(WRITER + " .reasoning", "Where to begin?");
    page.see(WRITER + " .said", "A draft");
    page.see(WRITER + " .tool summary", "Done").click();
    page.see(WRITER + " .tool", "five lines");
    pause.give();

    page.see(".ending", "Iteration limit reached");
    page.see(".facts", "Iteration 2 of 2");
    page.see("nav [aria-current]", "Iteration limit reached");
    page.reload();
    page.see(".last-word", "I added more.");
    page.click("Members");
    page.see(WRITER, "I added more.");
    page.see(WRITER, "A draft is ready.");
    assertThat(page.texts(WRITER + " .said")).containsExactly("A draft is ready.", "I added more.");
    page.click("Log");
    page.see(".log", "Iteration 1 ended: more work is needed");
  }

  @Test
  void aBlockedRunIsAnsweredAndItsEditsAreAllowed() {
    Script edit = Script.says("I cut <b>it</b>.").write("notes.txt", "one\n");
    ScriptedAgent writer =
        ScriptedAgent.answering(
            turn ->
                turn.prompt().text().contains("Cut them")
                        || turn.prompt().text().contains("notes.txt")
                    ? edit
                    : Script.says("Shorter <i>or</i> longer?\n[[BLOCKED]]"));
    host.runWith(() -> solo(writer).gate(Gate.command("! git grep -q two")).checkPath("*.txt"));
    choose(SOLO);
    start("Write");

    page.see(".ending", "Needs you.");
    page.see(".ending .markdown", "Shorter <i>or</i> longer?");
    page.seeNo("button", "Resume");
    page.seeNo("button", "Allow");
    page.see("#answer").sendKeys("Cut them");
    page.click("Answer");
    page.see(".blocked .diff", "-two");
    page.screenshot("blocked");
    page.click("Allow these edits");

    page.see(".ending", "Completed");
    page.seeNo(".blocked");
    page.see(".evidence", "Passed on a clean checkout");
    page.see(".evidence", "The team edited the checks");
    page.see(".last-word", "I cut <b>it</b>.");
    page.click("Log");
    page.see(".log", "on a clean checkout without the edits to its files did not pass");
    page.see(".log", "You allowed edits to the checks");
    page.seeNo(".log", "undefined");
  }

  @Test
  void aWaitForAUsageLimitIsShown() {
    FailureCause limit = new FailureCause.UsageLimit(Optional.empty());
    startSolo(ASK, Script.empty().emit(new AgentEvent.Failed("no allowance is left", limit)));

    page.see(".facts", "Waiting");
    page.see(".run-header", "writer met a usage limit. The run waits until ");
    page.see("nav", "Waiting for a usage limit");
  }

  @Test
  void permissionIsAskedOfTheUserWhoMayAllowOrDeny() {
    ToolCall build = ToolCall.of("1", ToolKind.EXECUTE, "Build").withInput("make all");
    ToolCall wipe =
        ToolCall.of("2", ToolKind.EXECUTE, "Wipe")
            .withInput("rm \u202Eold")
            .withPaths(List.of("old"));
    startSolo(
        ASK,
        Script.empty()
            .ask(build, Script.says("I built it."), Script.says("I may not build."))
            .ask(wipe, Script.says("I wiped it."), Script.says("I may not wipe.")));

    page.see(".permission", "writer asks to run a command: Build");
    page.see(".permission", "make all");
    page.see(WRITER + " > header", "Needs you");
    page.seeThat("document.title.startsWith('(1) ')");
    page.see("#announcer", "writer asks permission: Build");
    page.click("Allow writer: Build");
    page.see(".permission", "rm \\u{202e}old");
    page.click("Deny writer: Wipe");

    seeMembersAfter("Completed");
    page.see(WRITER, "I may not wipe.");
    page.see(WRITER, "I built it.");
    page.seeNo(".notice");
    page.seeNo(".permission");
    assertThat(page.texts(WRITER + " .said")).containsExactly("I built it.", "I may not wipe.");
    assertThat(page.texts(WRITER + " .tool .toned")).containsExactly("Allowed", "Denied");
  }

  @Test
  void stopEndsOneMembersTurnAndCancelEndsTheRun() {
    ScriptedAgent writer = ScriptedAgent.of(Script.says("Half an ans").hang());
    ScriptedAgent editor = ScriptedAgent.of(Script.says("Reading.").hang());
    host.runWith(() -> solo(writer).agent("editor", editor));
    choose(
        Team.builder("Pair (scripted)")
            .mode(Team.Mode.SEQUENTIAL)
            .worker(Member.of("writer", "You write."))
            .worker(Member.of("editor", "You cut."))
            .build());
    start("Write");
    page.see(WRITER, "Half an ans");
    page.see("[aria-label=Recipient]").sendKeys("To editor");
    page.see("#message").sendKeys("Keep it short");
    page.click("Send");
    page.seeThat("document.getElementById('message').value === ''");
    page.click("Pause");
    page.see(".facts", "Pausing");

    page.click("Stop writer");
    page.see(WRITER + " > header", "Stopped");
    page.see(".facts", "Paused");
    page.click("Resume");
    page.see(member("editor"), "Reading.");
    assertThat(page.texts(WRITER + " .said")).containsExactly("Half an ans");
    assertThat(page.texts(WRITER + " .remark")).singleElement().asString().startsWith("Stopped");
    assertThat(editor.requests().get(0).prompt().text()).contains("Keep it short");
    assertThat(editor.cancelled()).isEmpty();

    page.click("Cancel run");
    page.click("Cancel the run");
    page.see(".ending", "Cancelled");
    page.seeNo("button", "Stop");
  }

  @Test
  void afterALostConnectionNothingIsMissedOrDoubled() {
    ScriptPause lost = new ScriptPause();
    ScriptPause back = new ScriptPause();
    startSolo(
        WORKSPACE, Script.says("Before. ").run(lost).say("Meanwhile. ").run(back).say("After."));
    page.see(WRITER, "Before.");
    page.see(".link", "Live");

    host.stopServer();
    page.see(".link", "Reconnecting");
    page.see(".offline", "The connection is lost");
    lost.give();
    back.folder();
    host.startServer(host.token());
    page.see(WRITER, "Meanwhile.");
    page.see(".link", "Live");
    back.give();

    seeMembersAfter("Completed");
    page.see(WRITER, "After.");
    page.seeNo(".offline");
    assertThat(page.texts(WRITER + " .said")).containsExactly("Before. Meanwhile. After.");
  }

  @Test
  void aRefusedStartSaysWhyAndKeepsTheGoal() {
    host.runWith(RunOptions::builder);
    choose(SOLO);
    page.see("#goal").sendKeys("Write");
    page.click("Start the run");
    page.see("[role=alert]", "has no agent");
    assertThat(page.see("#goal").getDomProperty("value")).isEqualTo("Write");

    page.open(host.address() + "&run=nothing");
    page.see("[role=alert]", "nothing");
  }
}
