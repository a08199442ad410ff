package dev.muster.http.page;

import static dev.muster.http.page.PageServer.NOTES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.fakes.Script;
import dev.muster.fakes.ScriptedAgent;
import dev.muster.orchestration.RunOptions;
import dev.muster.orchestration.team.domain.Member;
import dev.muster.orchestration.team.domain.Team;
import org.junit.jupiter.api.Test;

/** What a team of reviewers found, and dismissing and fixing that. */
class FindingsIT extends PageCase {
  private static final Team SQUAD =
      Team.builder("Squad (scripted)")
          .mode(Team.Mode.BROADCAST)
          .worker(Member.of("ann", "You review.").asReviewer())
          .worker(Member.of("ben", "You review.").asReviewer())
          .build();

  private void review(String ann, String ben) throws Exception {
    host.git("branch", "develop");
    host.git("switch", "-c", "digits");
    host.commit("notes.txt", NOTES.replace("two", "2"));
    host.runWith(
        () ->
            RunOptions.builder()
                .base("develop")
                .agent("orchestrator", ScriptedAgent.of())
                .agent("ann", ScriptedAgent.answering(any -> Script.says(ann)))
                .agent("ben", ScriptedAgent.answering(any -> Script.says(ben))));
    choose(SQUAD);
    start("Review the digits");
  }

  @Test
  void findingsShowTheirSourcesAndAreDismissedOrFixed() throws Exception {
    review(
        "HIGH|notes.txt:2|The digit breaks the `words` parser|Spell the digit out|bug\n"
            + "LOW|manual.txt:9|The manual is outdated|Mention numerals|docs",
        "MEDIUM|notes.txt:2|A digit breaks the parser of words|Spell out the digit|bug");

    page.see(".facts .bad", "Changes requested");
    page.see("nav .standing.bad", "Changes requested");
    page.see(".verdict", "Compared with develop");
    page.see(".finding summary", "2 sources").click();
    page.see(".sources", "A digit breaks the parser of words");
    assertThat(page.see(".finding", "manual is outdated").getText()).contains("Not in the diff");
    assertThat(page.see(".finding", "2 sources").getText()).doesNotContain("Not in the diff");
    page.screenshot("review");

    page.click("Dismiss: The digit");
    page.see(".finding", "Dismissed");
    page.see(".verdict", "Approved");
    page.see("nav .standing.good", "Approved");
    page.click("Restore: The digit");
    page.see(".verdict", "Changes requested");

    host.presets.save(SOLO);
    ScriptedAgent writer = ScriptedAgent.of(Script.empty().write("notes.txt", NOTES).say("Spelt."));
    host.runWith(() -> solo(writer));
    page.click("Fix… The digit");
    page.see(".team label", SOLO.name()).click();
    page.click("Start the run");
    page.see(".line.good", "two");
    assertThat(writer.requests().get(0).prompt().text())
        .contains("Spell the digit out")
        .doesNotContain("outdated");
  }

  @Test
  void anIncompleteReviewIsNotGreenAndShowsTheUnreadWords() throws Exception {
    review("NO_FINDINGS", "The parser may well lose data here.");

    page.see(".facts .warn", "Review incomplete");
    page.see("nav .standing.warn", "Review incomplete");
    page.see(".unread", "The parser may well lose data here.");
  }
}
