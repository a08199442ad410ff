package dev.muster.examples.command;

import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Standard error while a run goes on: a log, and below it either a status or a question. It is
 * given only text that {@link TerminalText} has made safe. Thread-safe.
 */
final class ProgressDisplay {
  private static final Duration HEARTBEAT = Duration.ofSeconds(30);
  private static final int HELD_LIMIT = 1000;
  private static final String ERASE_LINE = "\r\033[K";
  private static final String WRAP_OFF = "\033[?7l";
  private static final String WRAP_ON = "\033[?7h";

  private final PrintWriter err;
  private final boolean live;
  private final Supplier<Duration> elapsed;
  private final Deque<String> held = new ArrayDeque<>();
  private Duration lastLine = Duration.ZERO;
  private String shownStatus = "";
  private boolean asking;

  /** With {@code live}, the status is a line that is redrawn; without, an occasional log line. */
  ProgressDisplay(PrintWriter err, boolean live, Supplier<Duration> elapsed) {
    this.err = err;
    this.live = live;
    this.elapsed = elapsed;
  }

  /** Logs a line after the time used. */
  synchronized void log(String text) {
    write(timestamp() + text);
  }

  /** Logs a line that belongs to the one before. */
  synchronized void detail(String text) {
    write(" ".repeat(timestamp().length() + 2) + text);
  }

  /** Logs what a status line shows anyway, if there is none. */
  synchronized void logUnlessLive(String text) {
    if (!live) {
      log(text);
    }
  }

  /** Says what is going on now. Called several times a second. */
  synchronized void status(String text) {
    if (asking) {
      return;
    }
    String line = timestamp() + text;
    if (live && !line.equals(shownStatus)) {
      // A line that wrapped could not be erased, and this needs no knowledge of the width.
      err.append(ERASE_LINE + WRAP_OFF + line + WRAP_ON).flush();
      shownStatus = line;
    } else if (!live && elapsed.get().minus(lastLine).compareTo(HEARTBEAT) >= 0) {
      log("still at it: " + text);
    }
  }

  /** Shows a question, and holds all else back until it is {@link #answered}. */
  synchronized void ask(String heading, List<String> details, String question) {
    log(heading);
    details.forEach(this::detail);
    err.append(question).flush();
    asking = true;
  }

  /** Ends the question's line with this, unless the user's own Enter has ended it. */
  synchronized void answered(Optional<String> ending) {
    if (asking) {
      ending.ifPresent(err::println);
      asking = false;
      held.forEach(this::write);
      held.clear();
    }
  }

  /** Leaves the cursor at the start of an empty line. */
  synchronized void close() {
    answered(Optional.of(""));
    eraseStatus();
  }

  private void write(String line) {
    if (asking) {
      if (held.size() == HELD_LIMIT) {
        held.removeFirst();
      }
      held.addLast(line);
    } else {
      eraseStatus();
      err.println(line);
      lastLine = elapsed.get();
    }
  }

  private void eraseStatus() {
    if (!shownStatus.isEmpty()) {
      err.append(ERASE_LINE).flush();
      shownStatus = "";
    }
  }

  private String timestamp() {
    return "[" + Durations.clock(elapsed.get()) + "] ";
  }
}
