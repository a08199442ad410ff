package dev.muster.http.page;

import static dev.muster.core.permission.domain.PermissionPolicy.ASK;
import static dev.muster.http.page.Page.DIALOG;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.ToolKind;
import dev.muster.fakes.Script;
import dev.muster.fakes.ScriptedAgent;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** The token, what may be deleted, agents' markup, and the page without a mouse. */
class AccessIT extends PageCase {
  @Test
  void nothingIsShownWithoutTheTokenWhichLeavesTheAddress() {
    String bare = host.address().replaceFirst("#.*", "");
    page.open(bare);
    page.see("h1", "This page needs a token");
    page.seeNo("[role=alert]");
    page.open(bare + "#token=wrong");
    page.see("[role=alert]", "The server refused that token");
    page.seeNo("nav");

    page.open(host.address());
    page.see("h1", "New run");
    assertThat(page.value("location.href")).isEqualTo(bare);
    page.reload();
    page.see(".link", "Live");
    page.see("#goal").sendKeys("Half a goal");

    host.stopServer();
    host.startServer("the-token-of-a-second-server");
    page.see("[role=alert]", "The server refused that token");
    page.see("#token").sendKeys(host.address(), Keys.ENTER);
    page.see(".link", "Live");
    assertThat(page.see("#goal").getDomProperty("value")).isEqualTo("Half a goal");
  }

  @Test
  void aTeamIsDeletedOnlyAfterConfirmationAndNeverABuiltInOne() {
    Path squad = host.presets.export(SOLO.withName("Ours (scripted)"));
    choose(SOLO.withName("Mine / 100% #1?"));
    assertThat(page.texts(".team:has(button) strong"))
        .containsExactlyInAnyOrder("Mine / 100% #1?", "Ours (scripted)");

    page.click("Delete Ours");
    page.see(DIALOG, ".squad");
    page.click("Keep it");
    page.seeNo(DIALOG);
    assertThat(squad).isDirectory();

    page.click("Delete Ours");
    page.click("Delete the team");
    page.seeNo(".team", "Ours");
    assertThat(squad).doesNotExist();
    page.click("Delete Mine");
    page.click("Delete the team");
    page.seeNo(".team", "Mine");
    assertThat(host.presets.userFile()).content().doesNotContain("Mine");
  }

  @Test
  void agentsMarkupIsShownAsText() {
    String markup = "<img src=x onerror=\"window.ran=1\"><script>window.ran=1</script><b>&amp;</b>";
    ToolCall call =
        ToolCall.of("1", ToolKind.EXECUTE, markup).withInput(markup).withPaths(List.of("<i>.txt"));
    startSolo(
        ASK,
        Script.says(markup)
            .think(markup)
            .tool(call, markup)
            .ask(call, Script.empty(), Script.empty())
            .fail(markup));
    String made = "document.querySelectorAll(':is(main, dialog) :is(img, script, b, i)').length";

    page.see(".permission", markup);
    // Markdown has entities too.
    page.see(WRITER + " .said", markup.replace("&amp;", "&"));
    page.see(WRITER + " .reasoning", markup);
    assertThat(page.value(made)).isEqualTo(0L);
    page.click("Allow");
    seeMembersAfter("Failed");
    page.see(WRITER + " .remark", markup);
    page.click("History of writer");
    page.see(DIALOG + " .message", markup);
    assertThat(page.value(made)).isEqualTo(0L);
    assertThat(page.value("window.ran")).isNull();
  }

  @Test
  void aRunCanBeStartedAnsweredAndInspectedByKeyboardAlone() {
    ToolCall build = ToolCall.of("1", ToolKind.EXECUTE, "Build");
    Script script = Script.empty().ask(build, Script.says("Built."), Script.empty()).hang();
    host.runWith(() -> solo(ScriptedAgent.of(script)).permissions(ASK));
    host.presets.save(SOLO);
    page.open(host.address());
    page.see(".team", SOLO.name());

    page.press(Keys.TAB);
    page.seeFocusOn("button", "Skip to the content");
    page.press(Keys.ENTER, Keys.TAB, "Build it", Keys.TAB, Keys.ARROW_UP);
    page.see(".team.chosen", SOLO.name());
    page.tabTo("Start the run");
    page.press(Keys.ENTER);

    page.see(".permission", "Build");
    page.seeFocusOn("main", "");
    page.tabTo("Allow writer: Build");
    page.press(Keys.SPACE);
    page.see(WRITER, "Built.");
    page.tabTo("Members");
    page.press(Keys.ARROW_LEFT);
    page.see(".log", "Iteration 1 began");
    page.press(Keys.HOME);
    page.see(WRITER);

    page.tabTo("Report a bug in writer");
    page.press(Keys.ENTER);
    page.seeFocusOn(DIALOG + " button", "Close");
    page.press(Keys.ESCAPE);
    page.seeFocusOn("button", "Report a bug in writer");
    page.tabTo("Stop writer");
    page.press(Keys.ENTER);
    page.see(WRITER + " > header", "Stopped");
    page.seeFocusOn(WRITER, "writer");
  }
}
