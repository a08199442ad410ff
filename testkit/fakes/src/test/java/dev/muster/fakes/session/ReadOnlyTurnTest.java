package dev.muster.fakes.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.files.internal.PortableFiles;
import dev.muster.core.git.internal.Git;
import dev.muster.core.permission.domain.PermissionPolicy;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.ToolKind;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.core.turn.domain.TurnResult;
import dev.muster.fakes.Script;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A scripted agent that does not ask, in a folder where the user works too. */
class ReadOnlyTurnTest extends SessionFixture {
  private TurnResult result;

  @AfterEach
  void removeWhatWasKept() throws IOException {
    if (result.takenBack().isPresent()) {
      PortableFiles.deleteTree(kept(""));
    }
  }

  private Path kept(String path) {
    return Path.of(result.takenBack().orElseThrow().keptIn(), path);
  }

  private void write(String path, String text) {
    try {
      Files.writeString(folder.resolve(path), text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Script unasked(ToolCall call, Consumer<Path> action) {
    return Script.empty()
        .emit(new AgentEvent.ToolStarted(call))
        .run(action)
        .emit(new AgentEvent.ToolEnded(call.id(), true, ""));
  }

  private static ToolCall edit(String path) {
    return ToolCall.of("e", ToolKind.EDIT, "write").withPaths(List.of(path));
  }

  private static ToolCall command(String line) {
    return ToolCall.of("c", ToolKind.EXECUTE, line);
  }

  private void play(PermissionPolicy policy, Script script) {
    open(options -> options.permissions(policy), script);
    result = turn("go");
  }

  @ParameterizedTest
  @EnumSource(names = {"NO_TOOLS", "READ_ONLY", "NO_EDITS"})
  void whatItsCallsWroteIsTakenBackAndKeptAndWhatTheUserSavedStays(PermissionPolicy policy) {
    write("notes.txt", "mine");
    play(
        policy,
        unasked(edit("notes.txt"), at -> write("notes.txt", "its"))
            .run(at -> write("draft.txt", "saved meanwhile"))
            .say("Done."));

    assertThat(folder.resolve("notes.txt")).hasContent("mine");
    assertThat(folder.resolve("draft.txt")).hasContent("saved meanwhile");
    assertThat(result.takenBack().orElseThrow().paths()).containsExactly("notes.txt");
    assertThat(kept("notes.txt")).hasContent("its");
    assertThat(result.notices())
        .anyMatch(
            notice ->
                notice.contains("notes.txt were taken back")
                    && notice.endsWith(kept("").toString()))
        .anyMatch(notice -> notice.contains("draft.txt changed meanwhile"));
  }

  @Test
  void aSaveDuringACommandThatDoesNotNameTheFileStays() {
    play(
        PermissionPolicy.READ_ONLY,
        unasked(
            command("pytest . >report.txt"),
            at -> {
              write("report.txt", "3 passed");
              write("app.py", "the user's");
            }));

    assertThat(folder.resolve("app.py")).hasContent("the user's");
    assertThat(folder.resolve("report.txt")).doesNotExist();
  }

  @Test
  void uncommittedWorkThatACommandThrewAwayComesBack() {
    Git git = Git.find(folder).asMuster();
    git.run("init", "--quiet");
    write("app.py", "committed");
    write(".gitignore", ".env\n");
    git.run("add", ".");
    git.run("commit", "--quiet", "--message=First");
    write("app.py", "uncommitted\r\nwork\n");
    write("new.py", "untracked");
    write(".env", "KEY=1");

    play(
        PermissionPolicy.READ_ONLY,
        unasked(
            command("git checkout -- . && git clean -fdx"),
            at -> {
              git.run("checkout", "--", ".");
              git.run("clean", "-fdx");
            }));

    assertThat(folder.resolve("app.py")).content().isEqualTo("uncommitted\r\nwork\n");
    assertThat(folder.resolve("new.py")).hasContent("untracked");
    assertThat(folder.resolve(".env")).hasContent("KEY=1");
    assertThat(result.takenBack().orElseThrow().paths())
        .containsExactly(".env", "app.py", "new.py");
  }

  @Test
  void aTurnThatStallsIsCheckedToo() {
    play(PermissionPolicy.READ_ONLY, unasked(edit("a.txt"), at -> write("a.txt", "its")).hang());

    assertThat(result.outcome()).isEqualTo(TurnOutcome.STALLED);
    assertThat(folder).isEmptyDirectory();
    assertThat(session.state().lastResult()).contains(result);
  }

  @Test
  void aDeniedEditGivesTheAgentNoClaimOnTheFile() {
    play(
        PermissionPolicy.READ_ONLY,
        Script.empty().write("a.txt", "its").run(at -> write("a.txt", "mine")).say("Sorry."));

    assertThat(folder.resolve("a.txt")).hasContent("mine");
    assertThat(result.takenBack()).isEmpty();
  }

  @Test
  void aTurnThatMayEditKeepsItsEdits() {
    play(PermissionPolicy.EDITS, unasked(edit("a.txt"), at -> write("a.txt", "its")));

    assertThat(folder.resolve("a.txt")).hasContent("its");
    assertThat(result.notices()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "pytest app.py gone.py old.py",
        "cat app.py; git log; sleep 1",
        "{\"command\":\"make\",\"description\":\"rm app.py\"}"
      })
  void whatTheUserSavesDeletesOrRenamesDuringACommandStaysAndNothingIsLostIfItWasTheCommand(
      String input) throws IOException {
    List.of("app.py", "gone.py", "old.py").forEach(name -> write(name, "earlier"));
    play(
        PermissionPolicy.NO_EDITS,
        unasked(
            command("bash").withInput(input),
            at -> {
              write("app.py", "the user's");
              at.resolve("gone.py").toFile().delete();
              at.resolve("old.py").toFile().renameTo(at.resolve("new.py").toFile());
            }));

    assertThat(folder.toFile().list()).containsExactlyInAnyOrder("app.py", "new.py");
    assertThat(folder.resolve("app.py")).hasContent("the user's");
    assertThat(result.takenBack()).isEmpty();
    Path earlier = Path.of(result.notices().get(0).replaceFirst(".* is in ", ""));
    assertThat(earlier.resolve("gone.py")).hasContent("earlier");
    PortableFiles.deleteTree(earlier);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "make 2>&1 | tee 'my notes.txt'",
        "sed -i s/a/b/ *.txt",
        "echo x>>my\\ notes.txt",
        "{\"command\":[\"bash\",\"-lc\",\"cd sub && FOO=1 cp a \\\"../my notes.txt\\\"\"]}",
        "{\"cmd\":\"cp '/elsewhere/my notes.txt' ..\",\"workdir\":\"sub\"}"
      })
  void whatACommandIsKnownToWriteIsTakenBack(String input) {
    write("my notes.txt", "mine");
    play(
        PermissionPolicy.READ_ONLY,
        unasked(command("bash").withInput(input), at -> write("my notes.txt", "its")));

    assertThat(folder.resolve("my notes.txt")).hasContent("mine");
  }

  @Test
  void anEditThatFailedGivesNoClaimEither() {
    play(
        PermissionPolicy.READ_ONLY,
        Script.empty()
            .emit(new AgentEvent.ToolStarted(edit("a.txt")))
            .run(at -> write("a.txt", "mine"))
            .emit(new AgentEvent.ToolEnded("e", false, "the file has changed"))
            .say("Sorry."));

    assertThat(folder.resolve("a.txt")).hasContent("mine");
  }
}
