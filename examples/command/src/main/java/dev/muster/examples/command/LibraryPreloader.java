package dev.muster.examples.command;

import dev.muster.core.journal.spi.Journal;
import dev.muster.orchestration.run.spi.RunFormat;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Instant;
import org.sqlite.SQLiteConfig;

/**
 * Sets up the libraries that nearly every command needs, on another core, while picocli reads the
 * command line. It writes nothing, so the JVM may end in the middle of it. It leaves SLF4J alone,
 * which warns on standard error if one thread logs while another sets it up.
 */
final class LibraryPreloader extends Thread {
  LibraryPreloader() {
    super("muster-preload");
    setDaemon(true);
  }

  @Override
  public void run() {
    try {
      // A state folder's name has a digest, for which the JDK loads its security providers.
      MessageDigest.getInstance("SHA-256");
      // The driver's date formats load the JDK's time zones and locales.
      new SQLiteConfig().toProperties();
      // Jackson studies a run's records, and keeps what it learns, before it finds this one empty.
      new RunFormat().event(new Journal.Event("RunStarted", 1, Instant.EPOCH, "{}"));
    } catch (NoSuchAlgorithmException | RuntimeException | LinkageError e) {
      // Any other fault is met again by a command that needs the library, which reports it.
    }
  }
}
