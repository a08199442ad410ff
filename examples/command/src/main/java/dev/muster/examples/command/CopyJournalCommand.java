package dev.muster.examples.command;

import dev.muster.core.MusterException;
import dev.muster.core.journal.spi.Journal;
import dev.muster.jdbc.JournalCopy;
import dev.muster.jdbc.JournalUrl;
import java.nio.file.Files;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "copy-journal",
    description = {
      "Copy a journal between SQLite and PostgreSQL, and check the copy.",
      "It is safe to repeat. A target with events of its own is refused."
    },
    sortOptions = false)
final class CopyJournalCommand implements Callable<Integer> {
  private final Terminal terminal;

  @Mixin CommonOptions common = new CommonOptions();

  @Option(
      names = "--from",
      order = 1,
      paramLabel = "JDBC-URL",
      description = "The source. Default: the project's journal.")
  @Nullable String from;

  @Option(
      names = "--to",
      order = 2,
      paramLabel = "JDBC-URL",
      description = "The target. Default: the project's journal.")
  @Nullable String to;

  CopyJournalCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    JournalUrl source = from == null ? common.journalUrl() : JournalUrl.parse("--from", from);
    JournalUrl target = to == null ? common.journalUrl() : JournalUrl.parse("--to", to);
    if (source.toString().equals(target.toString())) {
      throw new MusterException(
          "the source and the target are the same journal; name another with --from or --to");
    }
    if (source.file().filter(Files::notExists).isPresent()) {
      throw new MusterException("there is no journal at " + source.file().orElseThrow());
    }
    JournalCopy copy;
    try (Journal reading = WatchedJournal.open(source, terminal);
        Journal writing = WatchedJournal.open(target, terminal)) {
      terminal.stop().thenRun(writing::close);
      copy = JournalCopy.copy(reading, writing);
    } catch (MusterException e) {
      if (!terminal.stop().isDone()) {
        throw e;
      }
      terminal.err().println("muster: stopped; run the command again to finish the copy");
      return ExitCodes.OTHER_OUTCOME;
    }
    if (copy.streams() == 0 && copy.isCurrent()) {
      // A mistyped schema reads as an empty journal, and the real one might then be thrown away.
      throw new MusterException("the source " + source + " is empty; nothing was copied");
    }
    if (!copy.isCurrent()) {
      terminal.err().println("muster: the source changed meanwhile; stop its runs and copy again");
    }
    terminal.out().println(common.json ? json(copy) : words(copy, target));
    return copy.isCurrent() ? ExitCodes.SUCCESS : ExitCodes.OTHER_OUTCOME;
  }

  private static String json(JournalCopy copy) {
    return CommandJson.write(
        CommandJson.object()
            .put("streams", copy.streams())
            .put("events", copy.events())
            .put("added", copy.added())
            .put("current", copy.isCurrent()));
  }

  private static String words(JournalCopy copy, JournalUrl target) {
    return "Added "
        + TerminalText.count(copy.added(), "event")
        + " to "
        + TerminalText.escape(target.toString())
        + ", and checked its "
        + TerminalText.count(copy.events(), "event")
        + " in "
        + TerminalText.count(copy.streams(), "stream")
        + ".";
  }
}
