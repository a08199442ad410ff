package dev.muster.http.page;

import dev.muster.core.agent.spi.Agent;
import dev.muster.core.permission.domain.PermissionPolicy;
import dev.muster.fakes.Script;
import dev.muster.fakes.ScriptedAgent;
import dev.muster.orchestration.RunOptions;
import dev.muster.orchestration.team.domain.Member;
import dev.muster.orchestration.team.domain.Team;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.chrome.ChromeDriver;

/** A test of the page in the shared browser, against a project and a server of its own. */
@ExtendWith(Chromium.class)
abstract class PageCase {
  static final String WRITER = Page.member("writer");
  static final Team SOLO =
      Team.builder("Solo (scripted)")
          .mode(Team.Mode.BROADCAST)
          .worker(Member.of("writer", "You write."))
          .build();

  PageServer host;
  Page page;

  @BeforeEach
  void serve(ChromeDriver driver, @TempDir Path root) throws Exception {
    page = new Page(driver);
    host = new PageServer(root);
  }

  @AfterEach
  void leave() {
    try {
      page.leave();
    } finally {
      host.close();
    }
  }

  /** Opens the page, and chooses a team. */
  void choose(Team team) {
    host.presets.save(team);
    page.open(host.address());
    page.see(".team label", team.name()).click();
  }

  void start(String goal) {
    page.see("#goal").sendKeys(goal);
    page.click("Start the run");
    page.see(".run h1", goal);
  }

  /** Has one member, the writer, play these turns. */
  ScriptedAgent startSolo(PermissionPolicy policy, Script... turns) {
    ScriptedAgent writer = ScriptedAgent.of(turns);
    host.runWith(() -> solo(writer).permissions(policy));
    choose(SOLO);
    start("Write");
    return writer;
  }

  /** Waits for the run's end, and turns back to its members. */
  void seeMembersAfter(String ending) {
    page.see(".ending", ending);
    page.click("Members");
  }

  static RunOptions.Builder solo(Agent writer) {
    return RunOptions.builder().agent("orchestrator", ScriptedAgent.of()).agent("writer", writer);
  }
}
