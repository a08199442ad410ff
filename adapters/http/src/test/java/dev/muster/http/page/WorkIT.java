package dev.muster.http.page;

import static dev.muster.core.permission.domain.PermissionPolicy.WORKSPACE;
import static dev.muster.http.page.Page.DIALOG;
import static dev.muster.http.page.Page.member;
import static dev.muster.http.page.PageServer.NOTES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.fakes.Script;
import dev.muster.fakes.ScriptedAgent;
import dev.muster.orchestration.team.domain.Member;
import dev.muster.orchestration.team.domain.Team;
import dev.muster.review.ReviewOptions;
import dev.muster.review.Reviewer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import org.openqa.selenium.WebElement;

/** What the page shows of the work: overlaps, checkpoints, the review and a bug report. */
class WorkIT extends PageCase {
  @Test
  void eachCollidingMemberHasAChipThatOpensTheFilesAndLines() throws Exception {
    ScriptPause moveAside = new ScriptPause();
    Script writer = Script.empty().write("notes.txt", NOTES.replace("two\nthree", "2\n3")).hang();
    Script editor =
        Script.empty()
            .write("notes.txt", NOTES.replace("two\nthree", "II\nIII"))
            .run(moveAside)
            .write("notes.txt", NOTES)
            .hang();
    // The radar's warning comes in mid-turn, as another prompt.
    host.runWith(
        () ->
            solo(ScriptedAgent.answering(any -> writer))
                .agent("editor", ScriptedAgent.answering(any -> editor))
                .agent("reader", ScriptedAgent.of(Script.says("Reading.").hang())));
    choose(
        Team.builder("Three (scripted)")
            .mode(Team.Mode.BROADCAST)
            .worktrees(Team.Worktrees.FULLY_ISOLATED)
            .worker(Member.of("writer", "You write."))
            .worker(Member.of("editor", "You cut."))
            .worker(Member.of("reader", "You read."))
            .build());
    start("Use numerals");

    page.see(member("editor") + " .chip", "Overlaps: 1 file, would conflict");
    page.see(member("reader"), "Reading.");
    page.seeNo(member("reader") + " .chip");
    page.see(member("editor"), "Muster told it: Your changes would conflict");
    page.click("Log");
    page.see(".log li", "Muster told editor");
    page.see(".log", "With \"writer\"");
    page.click("Members");
    page.click("Overlaps: 1 file, would conflict (writer)");
    page.see(DIALOG, "With editor");
    assertThat(page.see(DIALOG + " li").getText())
        .contains("notes.txt", "Lines 2–3", "Would conflict");
    moveAside.give();
    page.see(DIALOG, "Nothing overlaps now");
    page.click("Close");
    page.seeNo(".chip");

    Files.writeString(host.folder.resolve("notes.txt"), NOTES.replace("five", "5"));
    page.see("nav a", "Worktrees").click();
    page.click("Overlaps: 1 file (notes)");
    page.see(DIALOG + " li", "Merges");
  }

  @Test
  void aRewindShowsItsDiffFirstAndCanBeUndone() throws Exception {
    ScriptPause pause = new ScriptPause();
    pause.give();
    String edited = NOTES.replace("two", "2");
    startSolo(WORKSPACE, Script.empty().write("notes.txt", edited).run(pause).say("Edited."));
    page.see(".ending", "Completed");
    Path notes = pause.folder().resolve("notes.txt");

    page.click("Checkpoints");
    page.see(".timeline li", "Takes back files and conversation");
    page.click("Rewind… Before writer’s turn");
    page.see(DIALOG + " .change", "notes.txt");
    page.see(DIALOG + " h2", "Rewind writer");
    page.see(DIALOG, pause.folder().toString());
    assertThat(page.texts(".diff .bad")).containsExactly("-2\n");
    assertThat(page.texts(".diff .good")).containsExactly("+two\n");
    assertThat(notes).hasContent(edited);
    page.click("Rewind");
    page.see(".note", "Rewound 1 file and the conversation.");
    assertThat(notes).hasContent(NOTES);
    page.click("Members");
    page.see(WRITER, "Taken back");

    page.click("Checkpoints");
    page.click("Undo the last rewind");
    page.see(DIALOG + " h2", "Undo the last rewind of writer");
    page.see(DIALOG, pause.folder().toString());
    page.click("Undo the rewind");
    page.see(".note", "Undid the rewind");
    assertThat(notes).hasContent(edited);
    page.click("Members");
    page.see(WRITER, "Edited.");
    page.seeNo(WRITER, "Taken back");

    page.click("Checkpoints");
    page.click("Rewind… Before writer’s turn");
    page.see(DIALOG + " .change");
    String mine = NOTES.replace("two", "mine");
    Files.writeString(notes, mine);
    page.click("Rewind");
    page.see(DIALOG, "nothing was done");
    page.see(DIALOG, "1 conflict");
    page.see(DIALOG, "No other file will change.");
    page.screenshot("rewind");
    assertThat(notes).hasContent(mine);
    page.click("Overwrite and rewind");
    page.see(".note", "Rewound 1 file");
    assertThat(notes).hasContent(NOTES);

    page.see(".timeline li:nth-child(3)", "Saved by a rewind for writer");
    page.click("Rewind… Saved by a rewind");
    page.see(DIALOG + " .diff", "+mine");
    page.click("Rewind");
    page.seeNo(DIALOG);
    assertThat(notes).hasContent(mine);
  }

  @Test
  void theReviewHasItsFindingsAndEachReviewersStatus() {
    String rows =
        "LOW|notes.txt:5|The end is abrupt|Add a line|style\nHIGH|notes.txt:2|A <b>digit</b> breaks the parser|Spell it out|bug";
    ReviewOptions panel =
        ReviewOptions.builder()
            .reviewer(Reviewer.of("correctness", ScriptedAgent.answering(any -> Script.says(rows))))
            .reviewer(
                Reviewer.of(
                    "design",
                    ScriptedAgent.answering(any -> Script.empty().fail("no credit left"))))
            .build();
    Script edit = Script.empty().write("notes.txt", NOTES.replace("two", "2")).say("Edited.");
    host.runWith(() -> solo(ScriptedAgent.answering(any -> edit)).review(panel));
    choose(SOLO);
    start("Write");
    page.click("Review");

    page.see(".verdict", "Changes requested");
    page.see(".finding", "Fix: Add a line");
    page.see(".finding", "Fix: Spell it out");
    assertThat(page.texts(".finding"))
        .satisfiesExactly(
            first ->
                assertThat(first)
                    .contains(
                        "High",
                        "notes.txt:2",
                        "A <b>digit</b>",
                        "Fix: Spell it out",
                        "From correctness"),
            second -> assertThat(second).contains("Low", "The end is abrupt"));
    assertThat(page.texts(".reviewers li"))
        .satisfiesExactly(
            first -> assertThat(first).contains("correctness", "OK"),
            second ->
                assertThat(second)
                    .contains("design", "Failed")
                    .containsIgnoringCase("no credit left"));

    page.see(".ending");
    page.click("Fix all 2");
    page.seeFocusOn("textarea", "What the team should do next");
    assertThat(page.focused().getDomProperty("value")).contains("Spell it out", "Add a line");
  }

  @Test
  void aBugReportHoldsTextOnlyOnRequestAndFixItStartsARunWithIt() {
    ScriptedAgent writer =
        ScriptedAgent.answering(any -> Script.says("The key is hunter2.").fail("it broke"));
    host.runWith(() -> solo(writer));
    choose(SOLO);
    start("Write");
    page.see(".ending", "Failed");
    String failed = host.muster.runs().get(0).run();

    page.click("Report a bug in writer");
    assertThat(page.see(".report pre", failed).getText())
        .contains("writer")
        .doesNotContain("hunter2");
    page.see(DIALOG + " label", "Include prompts").click();
    page.see(".report pre", "hunter2");
    page.see(DIALOG, "These can hold secrets");
    page.click("Copy");
    page.button("Copied");
    page.see(DIALOG + " label", "Include prompts").click();
    page.seeNo(".report pre", "hunter2");
    page.click("Fix it");

    page.see("h1", "Fix it");
    page.see(".attachment a[href*='" + failed + "']");
    assertThat(page.see("#goal").getDomProperty("value"))
        .startsWith("Fix writer’s fault in “Write”\n")
        .contains("it broke");
    page.see("#goal").sendKeys(" The writer fails");
    page.screenshot("fix-it");
    page.click("Start the run");
    page.see(".run h1", "Fix writer’s fault in “Write”");
    page.see(".ending");
    assertThat(writer.requests().get(1).prompt().text())
        .contains("The writer fails", "it broke", failed)
        .doesNotContain("hunter2");
    page.see(".facts a", "Fixes run " + failed).click();
    page.seeNo(".run h1", "Fix");
    page.see(".run h1", "Write");
  }

  @Test
  void aRemovedNameAndAFailedTrialMergeAreShownWithTheirPlacesAndOutput() throws Exception {
    host.commit("lib.py", "def total(): pass\n");
    Files.writeString(host.worktree("ann").resolve("lib.py"), "def add(): pass\n");
    Files.writeString(host.worktree("bob").resolve("use.py"), "from lib import total\n");
    Files.writeString(host.worktree("cy").resolve("strict"), "\n");
    host.verifyWith(
        "if [ -e strict -a -e use.py ]; then echo '<b>use.py</b> is not strict'; exit 1; fi");
    page.open(host.address());

    page.see("nav a", "Worktrees").click();
    page.see(".worktree:has(.badge.bad)", host.folder.resolveSibling("cy").toString());
    page.click("Overlaps: 1 file, would break (bob)");
    assertThat(page.see(DIALOG + " .pair", "With ann").getText())
        .contains(
            "Would break",
            "total was removed by ann (lib.py, line 1), and is used by bob (use.py, line 1).");
    assertThat(page.see(DIALOG + " .pair", "With cy").getText())
        .contains("The merge of bob and cy fails the check", "<b>use.py</b> is not strict");
    page.emulate(360, "dark");
    page.screenshot("breaks");
  }

  @Test
  void theLogNamesACollidingPairAndWorktreesHaveTheirBranchPathRunAndLines() throws Exception {
    ScriptPause pause = new ScriptPause();
    Script writer = Script.empty().write("notes.txt", NOTES.replace("two", "2")).run(pause);
    Script editor = Script.empty().write("notes.txt", NOTES.replace("two", "II")).say("Done.");
    host.runWith(
        () ->
            solo(ScriptedAgent.answering(any -> writer.say("Done.")))
                .agent("editor", ScriptedAgent.answering(any -> editor)));
    choose(
        Team.builder("Two (scripted)")
            .mode(Team.Mode.BROADCAST)
            .worktrees(Team.Worktrees.FULLY_ISOLATED)
            .worker(Member.of("writer", "You write."))
            .worker(Member.of("editor", "You cut."))
            .build());
    start("Use numerals");
    Path folder = pause.folder();
    host.commit("notes.txt", NOTES.replace("two", "deux"));

    page.see("nav a", "Worktrees").click();
    page.see(".worktree", host.folder + "");
    page.see(".worktree .branch", "main");
    WebElement worktree = page.see(".worktree:has(.badge.bad)", folder.toString());
    assertThat(worktree.getText()).contains("muster/", "Run: Use numerals");
    page.screenshot("worktrees");
    worktree.findElement(By.tagName("button")).click();
    assertThat(page.see(DIALOG + " .pair", "with the base branch").getText())
        .contains("notes.txt", "Line 2");
    page.click("Close");
    page.see(".worktree a", "Use numerals").click();

    pause.give();
    page.click("Log");
    assertThat(page.see(".log li", "The radar found").getText())
        .containsPattern("(writer and editor|editor and writer): notes.txt");
    page.seeNo(".log", "undefined");
  }
}
