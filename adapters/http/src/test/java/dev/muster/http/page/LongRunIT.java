package dev.muster.http.page;

import static dev.muster.core.permission.domain.PermissionPolicy.WORKSPACE;
import static dev.muster.http.page.Page.DIALOG;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.ToolKind;
import dev.muster.fakes.Script;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** A member that says a great deal neither disturbs the reader nor fills the page. */
class LongRunIT extends PageCase {
  private static final String STREAM = "document.querySelector('.member .stream')";
  private static final String AT_END =
      "(s => s.scrollTop > 0 && s.scrollHeight - s.clientHeight - s.scrollTop < 10)("
          + STREAM
          + ")";

  @Test
  void updatesKeepTheFocusScrollAndSelectionAndOldEntriesAreDropped() {
    ScriptPause reading = new ScriptPause();
    ScriptPause following = new ScriptPause();
    Script script =
        Script.says("A line.\n".repeat(100)).run(reading).say("More.\n".repeat(100)).run(following);
    for (int i = 1; i <= 300; i++) {
      script = script.tool(ToolCall.of("c" + i, ToolKind.READ, "Page " + i), "text " + i);
    }
    startSolo(WORKSPACE, script.say("The end.").hang());
    page.see(WRITER, "A line.");
    page.seeThat(AT_END);

    page.see("#message").sendKeys("Half a mess");
    page.value(STREAM + ".scrollTop = 40");
    page.value(
        "(t => getSelection().setBaseAndExtent(t, 2, t, 6))(document.querySelector('.said p').firstChild)");
    reading.give();
    page.see(WRITER, "More.");
    assertThat(page.value(STREAM + ".scrollTop")).isEqualTo(40L);
    assertThat(page.value("String(getSelection())")).isEqualTo("line");

    page.see("#message").click();
    page.press(Keys.END, "age");
    page.value(STREAM + ".scrollTop = 1e9");
    following.give();
    page.see(WRITER, "The end.");
    page.seeThat(AT_END);
    assertThat(page.focused().getDomProperty("value")).isEqualTo("Half a message");
    assertThat(page.texts(WRITER + " .tool code"))
        .hasSize(199)
        .startsWith("Page 102")
        .endsWith("Page 300");
    assertThat(page.texts("#announcer").get(0)).doesNotContain("line", "Page", "The end");

    page.see(WRITER, "Earlier activity is under History.");
    page.click("History of writer");
    page.see(DIALOG, "text 300");
    page.click("Older");
    page.see(DIALOG, "text 220");
    page.seeNo(DIALOG, "text 300");
  }
}
