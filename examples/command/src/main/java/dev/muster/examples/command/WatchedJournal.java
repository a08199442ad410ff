package dev.muster.examples.command;

import dev.muster.jdbc.JdbcJournal;
import dev.muster.jdbc.JournalUrl;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Tells the user of a journal's outages, and stops waiting for the server when asked to stop. */
final class WatchedJournal {
  private static final String PRIVATE_VARIABLES = "muster.privateVariables";

  private final Terminal terminal;
  private final CompletableFuture<JdbcJournal> journal = new CompletableFuture<>();
  private volatile boolean down;

  private WatchedJournal(Terminal terminal) {
    this.terminal = terminal;
  }

  /** From now on, no child of this process gets the variables that reveal the URL's password. */
  static JdbcJournal open(JournalUrl url, Terminal terminal) {
    for (String name : url.revealingVariables()) {
      System.getProperties().merge(PRIVATE_VARIABLES, name, (earlier, one) -> earlier + "," + one);
    }
    WatchedJournal watched = new WatchedJournal(terminal);
    JdbcJournal opened = url.open(Runnable::run, watched::changed);
    watched.journal.complete(opened);
    terminal.stop().thenRun(watched::giveUpIfAsked);
    return opened;
  }

  private void changed(Optional<String> outage) {
    down = outage.isPresent();
    String news =
        outage
            .map(cause -> "paused, and trying again: " + TerminalText.line(cause, 2000))
            .orElse("the journal can be used again");
    // On a screen, in place of any status line, which is then drawn again below.
    terminal.err().println((terminal.screen() ? "\r\033[K" : "") + "muster: " + news);
    giveUpIfAsked();
  }

  /** A run cannot be cancelled without its journal. This leaves it to be resumed instead. */
  private void giveUpIfAsked() {
    if (down && terminal.stop().isDone()) {
      journal.thenAccept(JdbcJournal::close);
    }
  }
}
