package dev.muster.http.page;

import static dev.muster.core.permission.domain.PermissionPolicy.WORKSPACE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.fakes.Script;
import dev.muster.fakes.ScriptedAgent;
import dev.muster.orchestration.Muster;
import dev.muster.orchestration.Run;
import java.io.BufferedReader;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Messages, pausing, runs side by side, and a run whose host is gone. */
class SteeringIT extends PageCase {
  private static final List<String> CONTROLS = List.of("Cancel run", "Rewind…", "Resume");

  @Test
  void aHalfTypedMessageIsKeptAndASentOneIsQueuedAndThenRead() {
    ScriptPause pause = new ScriptPause();
    startSolo(WORKSPACE, Script.says("Writing.").run(pause), Script.says("Noted.").hang());
    page.see("#message").sendKeys("Keep it");
    page.see("nav a", "Worktrees").click();
    page.see("nav li a").click();
    page.see("#message").sendKeys(" sh");
    page.reload();
    page.see("#message").sendKeys("ort");
    page.click("Send");

    assertThat(page.see(".sent li", "Queued").getText()).contains("To the team: Keep it short");
    page.screenshot("queued");
    pause.give();
    page.see(".sent li", "Read by writer");
  }

  @Test
  void aDoubleClickOnPausePauses() {
    ScriptPause pause = new ScriptPause();
    startSolo(WORKSPACE, Script.says("Writing.").run(pause));
    page.see(WRITER, "Writing.");
    page.doubleClick("Pause", () -> page.button("Resume"));
    page.button("Resume");
    pause.give();

    page.see(".facts .warn", "Paused");
    page.see("nav .standing.warn", "Paused");
    page.click("Log");
    page.see(".log", "Paused");
    page.seeNo(".log", "Resumed");
  }

  @Test
  void aSecondRunOfARunningTeamStarts() {
    host.runWith(() -> solo(ScriptedAgent.of(Script.says("Writing.").hang())));
    choose(SOLO);
    start("First");
    page.see("nav a", "New run").click();
    start("Second");

    page.see(WRITER, "Writing.");
    page.seeThat("document.querySelectorAll('nav .standing.active').length === 2");
  }

  @Test
  void aRunWhoseHostWasKilledIsNotWorkingAndCanBeTakenUp() throws Exception {
    host.runWith(
        () ->
            solo(
                ScriptedAgent.answering(any -> Script.empty().write("a.txt", "a\n").say("Done."))));
    Process other =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                HostToKill.class.getName(),
                host.folder.toString())
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    try (BufferedReader output = other.inputReader(UTF_8)) {
      page.open(host.address() + "&run=" + output.readLine());
      page.see(WRITER + " > header", "Working");
      page.see(".run-header", "Another program is running this");
    } finally {
      other.destroyForcibly().waitFor();
    }

    for (int i = 0; i < CONTROLS.size(); i++) {
      String control = CONTROLS.get(i);
      page.see("nav li a", "Write " + i).click();
      page.see(".run h1", "Write " + i);
      page.see(".facts", "Interrupted");
      page.see("nav [aria-current]", "Interrupted");
      page.see(WRITER + " > header", "Interrupted");
      page.see(WRITER, "Iteration 1");
      page.seeNo(WRITER, "Working");
      page.screenshot("killed");
      page.click(control);
      switch (control) {
        case "Cancel run" -> page.click("Cancel the run");
        case "Rewind…" -> page.click("Rewind and go on");
        default -> {}
      }
      page.see(".ending", control.equals("Cancel run") ? "Cancelled" : "Completed");
    }
  }

  /** Starts a run for each control, none of which ends, and prints the last one's id. */
  static final class HostToKill {
    private HostToKill() {}

    public static void main(String[] arguments) {
      Muster muster = PageServer.muster(Path.of(arguments[0]));
      Run run = null;
      for (int i = 0; i < CONTROLS.size(); i++) {
        ScriptPause pause = new ScriptPause();
        Script script = Script.says("Writing.").run(pause);
        run =
            muster.start(
                SOLO.withName("Solo " + i), "Write " + i, solo(ScriptedAgent.of(script)).build());
        pause.folder();
      }
      System.out.println(run.id());
      run.await();
    }
  }
}
