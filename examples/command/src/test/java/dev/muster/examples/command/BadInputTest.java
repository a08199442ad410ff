package dev.muster.examples.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each is refused with exit code 2 and one line that names the cause, and nothing is created. */
class BadInputTest {
  @TempDir Path temporary;
  private Sandbox sandbox;

  @BeforeEach
  void makeRepository() throws IOException {
    sandbox = Sandbox.in(temporary);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
          --agent|git|--team|pirates|goal => unknown team 'pirates'
          --agent|git|--agent|nobody=git|goal => unknown member 'nobody' in --agent
          --agent|git|--model|nobody=big|goal => unknown member 'nobody' in --model
          --agent|implementer=git|--agent|Implementer=git|goal => twice for the member 'implementer'
          --agent|git|--agent|git|goal => twice for all members
          --agent|challenger=|goal => --agent for the member 'challenger' is empty
          --agent|orchestrator=git|--agent|implementer=git|goal => 'challenger' has no agent
          goal => has no agent
          --agent|git => no goal was given
          `--agent|git|` => the goal is empty
          `--agent|git|  ` => the goal is empty
          --agent|git|fix|it => put the goal, and each command, in quotes
          --agent|git|- fix it => put -- before a goal
          --agent|git|--max|0|goal => the iteration limit is 0
          --agent|git|--max|many|goal => --max
          --agent|no-such-agent --flag=x|goal => no-such-agent was not found
          --agent|git|--agent|challenger=./no/agent|goal => ./no/agent is not an executable file
          --agent|git 'acp|goal => unbalanced quote
          --agent|git|--idle-timeout|30|goal => '30' is not a duration
          --agent|git|--tool-timeout|0s|goal => '0s' must be between
          --agent|git|--setup-timeout|999999999999h|goal => must be between
          --agent|git|--verify-timeout|soon|goal => --verify-timeout
          --agent|git|--verify||goal => the command is empty
          --agent|git|--permissions|no-tools|goal => takes: read-only, edits, workspace, ask
          --agent|git|--max|3|--no-max|--max-time|1h|goal => --max and --no-max
          --agent|git|--no-max|--max-cost|5|goal => needs a time or token budget
          --agent|git|--max-time|long|goal => 'long' is not a duration
          --agent|git|--max-tokens|0|goal => the token budget is 0
          --agent|git|--turn-tokens|many|goal => --turn-tokens
          --agent|git|--max-cost|$5|goal => '$5' is not an amount
          --agent|git|--turn-cost|0|goal => the cost budget is 0
          --agent|git|- => the goal is empty
          --agent|git|--permissions|ask|- => give the goal as an argument
          --agent|git|--frobnicate|goal => unknown option '--frobnicate'
          """)
  void aBadOption(String arguments, String cause) throws IOException {
    assertRefused(sandbox.arguments("run", ("--json|" + arguments).split("\\|", -1)), cause);
  }

  @Test
  void noCommandOrAnUnknownOne() throws IOException {
    assertRefused(List.of(), "no command was given; the commands are: demo, ");
    assertRefused(List.of("walk"), "unknown command 'walk'");
    assertRefused(List.of("--json", "runs"), "options go after one");
  }

  @Test
  void aRunThatIsNotNamedOrNotKnown() throws IOException {
    assertRefused(sandbox.arguments("resume", "--agent", "git"), "RUN");
    assertRefused(sandbox.arguments("resume", "nope", "--agent", "git"), "there is no run 'nope'");
    assertRefused(sandbox.arguments("report", "nope"), "there is no run 'nope'");
  }

  @Test
  void aCauseThatQuotesTheUserStaysOneSafeLine() throws IOException {
    assertRefused(
        sandbox.arguments("run", "--max", "one\ntwo\033[2J", "goal"), "one two\\u001b[2J");
  }

  @Test
  void aFolderThatIsMissingOrNoRepository() throws IOException {
    Sandbox plain = new Sandbox(temporary.resolve("plain"), sandbox.state());
    assertRefused(goodRun(plain), "does not exist");
    assertRefused(plain.arguments("runs"), "does not exist");

    Files.createDirectory(plain.project());
    assertRefused(goodRun(plain), "is not a git repository");
    assertRefused(List.of("runs", "-C", plain.project().toString()), "is not a git repository");
  }

  @Test
  void aRepositoryWithNoCommit() throws IOException {
    Sandbox empty = new Sandbox(Files.createDirectory(temporary.resolve("new")), sandbox.state());
    empty.git("init", "--quiet");

    assertRefused(goodRun(empty), "has no commit yet");
  }

  @Test
  void aJournalThatIsNoDatabase() throws IOException {
    Path journal = Files.createDirectory(sandbox.state()).resolve("journal.db");
    Files.writeString(journal, "not a database\n".repeat(100));

    assertRefused(goodRun(sandbox), "journal.db");
    assertRefused(sandbox.arguments("runs"), "journal.db");
    assertRefused(sandbox.arguments("demo"), "journal.db");
    assertThat(journal).hasContent("not a database\n".repeat(100));
  }

  @Test
  void aStateFolderThatIsAFileOrInTheWorkTree() throws IOException {
    Files.writeString(sandbox.state(), "");

    assertRefused(goodRun(sandbox), "is a file");
    assertRefused(
        goodRun(new Sandbox(sandbox.project(), sandbox.project().resolve("state"))),
        "inside the work tree");
  }

  private static List<String> goodRun(Sandbox where) {
    return where.arguments("run", "--agent", "git", "goal");
  }

  private void assertRefused(List<String> arguments, String cause) throws IOException {
    List<Path> before = files();

    Invocation.of(arguments).refused(cause);

    assertThat(files()).isEqualTo(before);
  }

  private List<Path> files() throws IOException {
    try (Stream<Path> all = Files.walk(temporary)) {
      return all.sorted().toList();
    }
  }
}
