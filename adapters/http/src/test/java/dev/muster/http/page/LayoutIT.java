package dev.muster.http.page;

import static dev.muster.core.permission.domain.PermissionPolicy.ASK;
import static dev.muster.http.page.Page.member;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.ToolKind;
import dev.muster.fakes.Script;
import dev.muster.fakes.ScriptedAgent;
import dev.muster.orchestration.RunOptions;
import dev.muster.orchestration.team.domain.Member;
import dev.muster.orchestration.team.domain.Team;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A busy run in both themes and at two widths. Its picture is the manual's. */
class LayoutIT extends PageCase {
  private static final String PLAN =
      """
      The limit and its tests can be written side by side.

      @worker:implementer
      Limit each client to 100 requests a minute. Answer 429 beyond that.
      @end
      @worker:tester
      Cover the limit, and the moment when it resets.
      @end""";
  private static final String BACKGROUND = "getComputedStyle(document.body).backgroundColor";

  @Test
  void aBusyRunFollowsTheThemeAndFitsAToolWindow() {
    host.runWith(LayoutIT::scripts);
    page.emulate(1280, "light");
    choose(
        Team.builder("Build and test (scripted)")
            .worktrees(Team.Worktrees.FULLY_ISOLATED)
            .worker(Member.of("implementer", "You write the code."))
            .worker(Member.of("tester", "You write the tests."))
            .build());
    start("Scripted demo: add a rate limit to the API");
    page.see(".permission", "Run the tests");
    page.see(member("tester") + " .chip", "would conflict");
    page.see(member("tester"), "reset");
    page.see(member("implementer") + " .tool", "Waiting");
    page.see("nav", "Needs you");
    assertThat(page.see("body").getText()).doesNotContain(host.folder.getParent().toString());
    page.see("h1").click();
    page.see(member("orchestrator"), "Task for tester");
    page.screenshot("page");
    assertThat(page.see(member("orchestrator") + " .said").getText()).doesNotContain("@");

    Object light = page.value(BACKGROUND);
    page.emulate(320, "dark");
    page.seeNo("nav");
    assertThat(page.value(BACKGROUND)).isNotEqualTo(light);
    for (String tab : List.of("Members", "Changes", "Checkpoints", "Review", "Log")) {
      page.click(tab);
      page.see("[aria-selected=true]", tab);
      page.seeNo(".empty", "Loading");
      page.fits();
    }
    page.click("Runs and worktrees");
    page.see("nav a", "New run").click();
    page.see("h1", "New run");
  }

  static RunOptions.Builder scripts() {
    ToolCall tests =
        ToolCall.of("t", ToolKind.EXECUTE, "Run the tests")
            .withInput("mvn test -Dtest=RateLimitTest");
    Script implementer =
        Script.empty()
            .think("A token bucket for each client will do.")
            .tool(ToolCall.of("r", ToolKind.READ, "src/Router.java"), "")
            .run(folder -> setLimit(folder, 100))
            .tool(ToolCall.of("e", ToolKind.EDIT, "limits.properties"), "")
            .say("The router now answers 429 once a client's bucket is empty.")
            .ask(tests, Script.says("They pass."), Script.says("I could not run them."));
    Script tester =
        Script.says("A low limit will keep the tests quick.")
            .run(folder -> setLimit(folder, 3))
            .tool(ToolCall.of("e", ToolKind.EDIT, "limits.properties"), "")
            .tool(ToolCall.of("w", ToolKind.EDIT, "test/RateLimitTest.java"), "")
            .say("The fourth request is refused. Next is the reset after a minute.")
            .hang();
    return RunOptions.builder()
        .permissions(ASK)
        .agent("orchestrator", ScriptedAgent.of(Script.says(PLAN)))
        .agent("implementer", ScriptedAgent.of(implementer).steerable())
        .agent("tester", ScriptedAgent.of(tester).steerable());
  }

  private static void setLimit(Path folder, int perMinute) {
    try {
      Files.writeString(folder.resolve("limits.properties"), "perMinute=" + perMinute + "\n");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
