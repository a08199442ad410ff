package dev.muster.http.page;

import static dev.muster.core.permission.domain.PermissionPolicy.WORKSPACE;
import static dev.muster.http.page.Page.DIALOG;
import static dev.muster.http.page.PageServer.NOTES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.fakes.Script;
import dev.muster.fakes.ScriptedAgent;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;

/** Reading a change, applying it, and choosing where a run starts. */
class ChangesIT extends PageCase {
  private static final String EDITED = NOTES.replace("two", "2");
  private static final Script EDIT =
      Script.empty().write("notes.txt", EDITED).write("more.txt", "more\n").say("Use a digit.");

  @Test
  void chosenFilesAreAppliedTakenBackAndCommitted() throws Exception {
    startSolo(WORKSPACE, EDIT);
    Path notes = host.folder.resolve("notes.txt");
    page.click("Apply…");
    page.see(DIALOG, "2 files will change");
    page.see(DIALOG + " label", "more.txt").click();
    page.see(DIALOG, "1 file will change");

    String mine = NOTES.replace("five", "mine");
    Files.writeString(notes, mine);
    page.click("Apply");
    page.see(DIALOG, "nothing was done");
    page.see(DIALOG, "Merged with yours");
    page.click("Diff of notes.txt");
    page.see(DIALOG + " .diff", "+2");
    assertThat(notes).hasContent(mine);
    page.click("Apply");
    page.see(".applied", "Applied 1 file");
    assertThat(notes).hasContent(mine.replace("two", "2"));
    assertThat(host.folder.resolve("more.txt")).doesNotExist();

    page.reload();
    page.click("Take it back…");
    page.see(DIALOG + " .diff", "+two");
    page.click("Take it back");
    page.see(".applied", "Took back 1 file");
    assertThat(notes).hasContent(mine);

    page.click("Apply…");
    page.see(DIALOG + " label", "Also commit").click();
    page.see(DIALOG + " .excerpt", "Use a digit");
    Path hook = Files.createDirectories(host.folder.resolve(".git/hooks")).resolve("pre-commit");
    Files.writeString(hook, "#!/bin/sh\necho no digits today\nexit 1\n");
    assertThat(hook.toFile().setExecutable(true)).isTrue();
    page.click("Apply and commit");
    page.see(DIALOG + " [role=alert]", "no digits today");
    assertThat(notes).hasContent(mine);
    Files.delete(hook);
    page.click("Apply and commit");
    page.see(".applied", "as commit");
    assertThat(host.git("log", "-1", "--format=%an: %s")).startsWith("Test: Use a digit");
    assertThat(host.git("show", "HEAD:notes.txt")).isEqualTo(EDITED);
    assertThat(notes).hasContent(mine.replace("two", "2"));
  }

  @Test
  void aConflictChangesNothingAndIsHandedToTheTeam() throws Exception {
    String both = NOTES.replace("two", "2, or deux");
    AtomicBoolean first = new AtomicBoolean(true);
    Script resolve = Script.empty().write("notes.txt", both).say("Keep both.");
    host.runWith(
        () -> solo(ScriptedAgent.answering(any -> first.getAndSet(false) ? EDIT : resolve)));
    choose(SOLO);
    start("Write");
    page.see(".ending", "Completed");
    String mine = NOTES.replace("two", "deux");
    Path notes = Files.writeString(host.folder.resolve("notes.txt"), mine);

    page.click("Apply…");
    page.see(DIALOG, "1 conflict");
    page.emulate(360, "light");
    page.screenshot("conflict");
    page.click("Leave out conflicts");
    page.see(DIALOG, "1 file will change");
    page.click("Choose all");
    page.click("Have the team resolve it");
    page.see(".ending", "Completed");
    page.see(".line.good", "2, or deux");
    assertThat(notes).hasContent(mine);
    page.click("Apply…");
    page.click("Apply");
    page.see(".applied", "Applied 2 files");
    assertThat(notes).hasContent(both);
  }

  @Test
  void anEarlierIterationIsShownAndCommentsAreKeptUntilTheyAreSent() {
    ScriptedAgent writer =
        ScriptedAgent.answering(
            turn ->
                turn.prompt().text().contains("Keep the word")
                    ? Script.empty().write("notes.txt", NOTES).say("Kept.")
                    : EDIT);
    host.runWith(() -> solo(writer));
    choose(SOLO);
    start("Write");
    page.click("Apply…");
    page.click("Apply");
    page.see(".applied", "Applied 2 files");
    page.click("Comment on removed line 2");
    page.seeFocusOn("textarea", "Your comment on removed line 2");
    page.press("Keep the word");
    page.see(".composer", "1 line comment");
    page.reload();
    assertThat(page.see(".comment textarea").getDomProperty("value")).isEqualTo("Keep the word");
    page.click("Go on");

    page.see(".toolbar", "1 file changed");
    page.see(".ending", "Completed");
    // The plan takes back what was applied, in a file that the change no longer has.
    page.click("Apply…");
    page.see(DIALOG, "1 file will change");
    page.click("Diff of notes.txt");
    page.see(DIALOG + " .diff", "+two");
    page.screenshot("unlisted");
    page.click("Cancel");
    page.see("[aria-label=Iteration]").sendKeys("After iteration 1");
    page.see(".toolbar", "2 files changed");
    page.see(".line.bad", "two");
    page.seeNo("button.number");
  }

  @Test
  void aLargeChangeIsDrawnAPartAtATime() {
    String lines =
        IntStream.rangeClosed(1, 20_000)
            .mapToObj(i -> "line " + i + " of a generated file\n")
            .collect(Collectors.joining());
    Map<String, String> files =
        new HashMap<>(Map.of("a.txt", lines, "b.txt", lines + "b\n", "z.txt", lines + "z\n"));
    IntStream.range(100, 220).forEach(i -> files.put("page-" + i + ".txt", "page " + i + "\n"));
    startSolo(WORKSPACE, Script.empty().run(folder -> write(folder, files)).say("Generated."));

    page.see(".toolbar", "123 files changed");
    page.see(".files", "1–50 of 123");
    page.see(".line", "page 107");
    page.screenshot("large");
    assertThat(page.texts(".line")).hasSizeBetween(1, 500);
    page.see("#filter").sendKeys("z.txt");
    page.see(".file-name", "z.txt").click();
    page.see(".line", "line 499 of");
    assertThat(page.texts(".line")).hasSize(500);
    page.click("Show more (19,502 lines left)");
    page.see(".line", "line 999 of");
    assertThat(page.texts(".line")).hasSize(1000);
  }

  @Test
  void aRunStartsFromARefOrFromUncommittedWork() throws Exception {
    host.git("switch", "-c", "draft");
    host.commit("notes.txt", "a draft\n");
    host.git("switch", "main");
    Files.writeString(host.folder.resolve("notes.txt"), "half done\n");
    host.runWith(
        () -> solo(ScriptedAgent.of(Script.empty().write("notes.txt", "done\n").say("Done."))));
    choose(SOLO);

    page.see("#from").sendKeys("A branch");
    page.see("#ref").sendKeys("drafty");
    page.see("#goal").sendKeys("Finish");
    page.click("Start the run");
    page.see("[role=alert]", "drafty");
    page.see("#ref").sendKeys(Keys.BACK_SPACE, Keys.ENTER);
    page.see(".line.bad", "a draft");

    page.see("nav a", "New run").click();
    page.see("#from").sendKeys("My uncommitted");
    start("Finish mine");
    page.see(".line.bad", "half done");
  }

  @Test
  void aLongAnswerIsRenderedWithRoomToReadItInANarrowWindow() {
    String answer =
        """
        # How the notes are kept

        They are **plain text**, read by `Notes.load`. <img src=x onerror="window.ran=1">
        See [the format](https://example.org/format), and [not this](javascript:window.ran=1).

        | File | Lines | Read by | Written by | Kept since |
        |---|--:|---|---|---|
        | notes.txt | 5 | the_reader_of_all_notes | the_writer_of_all_notes | the first commit |

        ```java
        List<String> lines = Files.readAllLines(folder.resolve("notes.txt")); // [[BLOCKED]] <b>
        ```

        """
            + "1. One line is one note, and an empty line is passed over.\n".repeat(30)
            + "\n**@worker:editor**\nCheck this.\n@end\nHIGH|notes.txt:2|Too short|Add more\n"
            + "\nNO_FINDINGS\n\n[[GROUP_REFLECT_COMPLETE]]";
    page.emulate(360, "light");
    startSolo(WORKSPACE, Script.says(answer));

    page.see(".ending .neutral", "Completed, no changes");
    page.see(".last-word h3", "How the notes are kept");
    page.screenshot("answer");
    page.seeNo("button", "Apply");
    for (String tab : List.of("Changes", "Members")) {
      page.click(tab);
      page.see("[aria-selected=true]", tab);
      WebElement shown = page.see(".panel .markdown", "<img src=x");
      assertThat(shown.getText()).doesNotContain("GROUP_REFLECT", "NO_FINDINGS", "@", "**", "|");
      assertThat(shown.getRect().width).isGreaterThan(280);
      assertThat(page.texts(".panel .markdown a")).containsExactly("the format");
      assertThat(page.texts(".panel .markdown ol li")).hasSize(30);
      page.see(".panel .markdown td", "notes.txt");
      page.see(".panel .markdown pre", "// [[BLOCKED]] <b>");
      page.see(".panel .markdown .badge", "Task for editor");
      page.fits();
    }
    assertThat(page.see(WRITER + " .stream").getRect().height).isGreaterThan(450);
    assertThat(page.value("window.ran")).isNull();
  }

  /** As a generator would, with no tool call for each. */
  private static void write(Path folder, Map<String, String> files) {
    try {
      for (Map.Entry<String, String> file : files.entrySet()) {
        Files.writeString(folder.resolve(file.getKey()), file.getValue());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
