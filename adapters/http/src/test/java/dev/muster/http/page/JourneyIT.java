package dev.muster.http.page;

import static dev.muster.http.page.Page.DIALOG;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.fakes.Script;
import dev.muster.fakes.ScriptedAgent;
import dev.muster.orchestration.gate.spi.Gate;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.openqa.selenium.Keys;

/** From a goal to an applied change and a follow-up. One of its pictures is the README's. */
class JourneyIT extends PageCase {
  private static final String ROUTER =
      """
      def handle(request):
          route = ROUTES.get(request.path)
          if route is None:
              return Response(404)
          return route(request)
      """;
  private static final String LIMITED =
      ROUTER.replace(
          "    route =",
          "    if not limiter.allow(request.client, per_minute=100):\n        return Response(429)\n    route =");
  private static final String LIMITER =
      """
      def allow(client, per_minute):
          bucket = BUCKETS.setdefault(client, Bucket(per_minute))
          return bucket.take()
      """;
  private static final String REPORT =
      """
      Limit each client to **100 requests a minute**.

      - `router.py` answers 429 once a client's bucket is empty.
      - `limiter.py` keeps one token bucket for each client.""";

  private boolean byKeyboard;

  @ParameterizedTest
  @CsvSource({"1280,light,false", "360,dark,false", "1280,dark,true", "360,light,true"})
  void aGoalBecomesAnAppliedChangeAndAFollowUp(int width, String scheme, boolean byKeyboard)
      throws Exception {
    this.byKeyboard = byKeyboard;
    String look = "-" + width + "-" + scheme;
    host.commit("api/router.py", ROUTER);
    host.commit("test.sh", "grep -q 429 api/router.py\n");
    Path router = host.folder.resolve("api/router.py");
    String revised = LIMITED.replace("429)", "429, retry_after=60)");
    ScriptedAgent writer =
        ScriptedAgent.answering(
            turn ->
                turn.prompt().text().contains("Add Retry-After")
                    ? Script.empty().write("api/router.py", revised).say("Say when to try again.")
                    : Script.empty()
                        .write("api/router.py", LIMITED)
                        .write("api/limiter.py", LIMITER)
                        .say(REPORT));
    host.runWith(() -> solo(writer).gate(Gate.command("sh test.sh")));
    host.presets.save(SOLO);
    page.emulate(width, scheme);
    page.open(host.address());
    page.see(".team", SOLO.name());

    type("Goal", "#goal", "Scripted demo: add a rate limit to the API");
    if (byKeyboard) {
      page.press(Keys.TAB, Keys.ARROW_UP);
    } else {
      page.see(".team label", SOLO.name()).click();
    }
    page.screenshot("new-run" + look);
    use("Start the run");

    page.see(".ending", "Completed");
    page.see(".toolbar", "2 files changed");
    page.see(".evidence", "Passed on a clean checkout");
    page.see(".last-word strong", "100 requests a minute");
    page.see(".line.good", "return Response(429)");
    page.screenshot("changes" + look);
    assertThat(router).hasContent(ROUTER);

    use("Apply…");
    page.see(DIALOG, "2 files will change");
    page.screenshot("apply" + look);
    use("Apply");
    page.see(".applied", "Applied 2 files to notes, with no commit.");
    assertThat(router).hasContent(LIMITED);
    assertThat(host.git("status", "--porcelain"))
        .isEqualTo(" M api/router.py\n?? api/limiter.py\n");

    if (byKeyboard) {
      page.tabTo("api/router.py");
      page.press(Keys.TAB, Keys.ARROW_DOWN, Keys.ARROW_DOWN, Keys.ENTER);
    } else {
      page.click(page.see(".file:nth-of-type(2) [data-line='3']"));
    }
    page.seeFocusOn("textarea", "Your comment on line 3");
    page.press("Add Retry-After");
    page.see(".composer", "1 line comment");
    type("What the team should do next", "#message", "Nearly there");
    page.screenshot("comment" + look);
    use("Go on");

    page.see(".last-word", "Say when to try again.");
    page.see(".line.good", "retry_after=60");
    page.seeNo(".comment");
    page.see(".applied .neutral", "That was the work of iteration 1.");
    assertThat(writer.requests().get(1).prompt().text())
        .contains("Nearly there", "api/router.py", "Add Retry-After");
    use("Apply…");
    page.see(DIALOG, "1 file will change");
    use("Apply");
    page.see(".applied", "Applied 1 file");
    page.screenshot("applied" + look);
    assertThat(router).hasContent(revised);
  }

  private void use(String button) {
    if (byKeyboard) {
      page.button(button);
      page.tabTo(button);
      page.press(Keys.ENTER);
    } else {
      page.click(button);
    }
  }

  private void type(String name, String selector, String text) {
    if (byKeyboard) {
      page.tabTo(name);
      page.press(text);
    } else {
      page.see(selector).sendKeys(text);
    }
  }
}
