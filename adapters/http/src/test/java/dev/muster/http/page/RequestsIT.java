package dev.muster.http.page;

import static dev.muster.core.permission.domain.PermissionPolicy.ASK;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.session.domain.SessionLimits;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.ToolKind;
import dev.muster.fakes.Script;
import dev.muster.fakes.ScriptedAgent;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.chrome.ChromeDriver;

/** Permission requests, several tabs, and being called back to the page. */
class RequestsIT extends PageCase {
  private static final ToolCall BUILD = ToolCall.of("1", ToolKind.EXECUTE, "Build");
  private static final String IN_VIEW =
      """
      [...document.querySelectorAll('.permission button')].every(button => {
        const { x, y, width, height } = button.getBoundingClientRect();
        return document.elementFromPoint(x + width / 2, y + height - 2) === button;
      })""";

  @Test
  void aScriptIsShownAsLinesAndAnEditAsADiffWithTheAnswersInView() {
    ToolCall script =
        BUILD.withInput(
            "{\"command\":\"cd \\\"my app\\\"\\n" + "make all\\n".repeat(60) + "\",\"timeout\":9}");
    ToolCall edit =
        ToolCall.of("2", ToolKind.EDIT, "Edit the notes")
            .withPaths(List.of("notes.txt"))
            .withInput(
                "{\"file_path\":\"notes.txt\",\"old_string\":\"one\\ntwo\",\"new_string\":\"one\\n2\"}");
    page.emulate(360, "light");
    startSolo(
        ASK,
        Script.empty()
            .ask(script, Script.empty(), Script.empty())
            .ask(edit, Script.empty(), Script.empty())
            .hang());

    page.see(".permission pre", "cd \"my app\"\nmake all\nmake all");
    page.see(".permission", "timeout: 9");
    page.see(".permission", "61 lines");
    page.screenshot("script");
    assertThat(page.value(IN_VIEW)).isEqualTo(true);
    page.click("Allow");
    page.see(".permission", "notes.txt");
    page.screenshot("edit");
    assertThat(page.texts(".permission .diff span")).containsExactly(" one\n", "-two\n", "+2\n");
    assertThat(page.value(IN_VIEW)).isEqualTo(true);
  }

  @Test
  void aRequestThatTimesOutIsSaidAndLogged() {
    ScriptPause watching = new ScriptPause();
    Script script =
        Script.says("Ready.").run(watching).ask(BUILD, Script.empty(), Script.empty()).hang();
    SessionLimits limits = SessionLimits.builder().permission(Duration.ofSeconds(1)).build();
    host.runWith(() -> solo(ScriptedAgent.of(script)).permissions(ASK).sessionLimits(limits));
    choose(SOLO);
    start("Write");
    page.click("Log");
    watching.give();

    page.see(".notice", "Not answered in time. writer’s request: Build");
    page.seeNo(".permission");
    assertThat(page.see(".log li", "writer’s request was denied: Build").getText())
        .contains("No answer came");
    page.click("Dismiss");
    page.seeNo(".notice");
  }

  @Test
  void fiveWindowsAllWorkAndHearWhichAnsweredFirst() {
    startSolo(ASK, Script.empty().ask(BUILD, Script.says("Built."), Script.empty()).hang());
    String address = host.address() + "&run=" + host.muster.runs().get(0).run();
    List<String> windows = new ArrayList<>(List.of(page.window()));
    page.see(".permission", "Build");
    while (windows.size() < 5) {
      windows.add(page.openWindow(address));
      page.see(".permission", "Build");
      page.see(WRITER + " .tool", "Waiting");
    }
    page.click("Allow");
    page.see(WRITER, "Built.");
    page.seeNo(".notice");

    for (String window : windows.subList(0, 4)) {
      page.switchTo(window);
      assertThat(page.value("document.hidden")).isEqualTo(false);
      page.see(WRITER, "Built.");
      page.see(".notice", "Allowed in another tab. writer’s request: Build");
      page.click("Log");
      page.see(".log", "writer’s request was allowed: Build");
      page.see(".link", "Live");
    }
    page.click("Pause");
    page.switchTo(windows.get(4));
    page.see(".facts", "Pausing");
  }

  @Test
  void theUserIsNotifiedWhenARunNeedsThemAndWhenItEnds(ChromeDriver driver) {
    ScriptPause away = new ScriptPause();
    startSolo(ASK, Script.empty().run(away).ask(BUILD, Script.says("Built."), Script.empty()));
    page.see("nav a", "New run").click();
    // The browser's own question cannot be reached, and the button goes once it is answered.
    driver.executeScript(
        "Notification.requestPermission = () => new Promise(yes => window.answer = yes)");
    page.click("Notify me");
    driver.executeCdpCommand(
        "Browser.setPermission",
        Map.of(
            "permission",
            Map.of("name", "notifications"),
            "setting",
            "granted",
            "origin",
            page.value("location.origin")));
    driver.executeScript("answer(Notification.permission)");
    page.seeNo("[aria-label^='Notify me']");
    // A headless window always has the focus, and has no desktop on which to see a notification.
    driver.executeScript(
        """
        document.hasFocus = () => false;
        window.notified = [];
        Notification = class extends Notification {
          constructor(title, options) {
            super(title, options);
            notified.push(`${title}: ${options.body}`);
          }
        };""");

    away.give();
    page.click("Allow");
    page.see(".notice", "Completed, no changes. Write");
    assertThat(page.value("notified"))
        .isEqualTo(List.of("writer asks permission: Build", "Completed, no changes: Write"));
    page.seeThat("document.title.startsWith('(1) ')");
    page.see(".notice a").click();
    page.see(".ending", "Completed");
    page.seeNo(".notice");
  }
}
