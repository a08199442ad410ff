package dev.muster.examples.command;

import dev.muster.core.Subscription;
import dev.muster.review.Review;
import dev.muster.review.finding.domain.ReviewerResult;
import dev.muster.review.finding.domain.ReviewerStatus;
import dev.muster.review.panel.domain.ReviewEvent;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** Shows on standard error what each reviewer is doing. */
final class ReviewProgress {
  private static final long TICK_MILLIS = 250;

  private final long began = System.nanoTime();
  private final ProgressDisplay display;

  /** What each working reviewer is at. */
  private final Map<String, String> working = new LinkedHashMap<>();

  private boolean ended;

  ReviewProgress(Terminal terminal) {
    display =
        new ProgressDisplay(
            terminal.err(), terminal.screen(), () -> Duration.ofNanos(System.nanoTime() - began));
  }

  /**
   * Listens on this thread until the review ends, so that every event is shown before the report.
   */
  void follow(Review review) {
    BlockingQueue<Runnable> inbox = new LinkedBlockingQueue<>();
    try (Subscription listening = review.subscribe(inbox::add, this::show)) {
      while (!ended) {
        display.status(working.isEmpty() ? "reading" : String.join("; ", working.values()));
        Runnable delivery = inbox.poll(TICK_MILLIS, TimeUnit.MILLISECONDS);
        if (delivery != null) {
          delivery.run();
        }
      }
    } catch (InterruptedException e) {
      review.cancel();
      Thread.currentThread().interrupt();
    } finally {
      display.close();
    }
  }

  private void show(ReviewEvent event) {
    if (event instanceof ReviewEvent.ChangeRead e && e.files() > 0) {
      log(
          "reviewing "
              + e.change()
              + ": "
              + TerminalText.count(e.files(), "file")
              + (e.excluded() > 0 ? ", " + e.excluded() + " excluded" : "")
              + (e.large() ? "; a large diff" : ""));
    } else if (event instanceof ReviewEvent.PartStarted e) {
      log(
          e.reviewer()
              + ": started"
              + (e.parts() > 1 ? " part " + e.part() + " of " + e.parts() : ""));
      working.put(e.reviewer(), TerminalText.escape(e.reviewer()));
    } else if (event instanceof ReviewEvent.ToolCalled e) {
      String calls =
          TerminalText.escape(e.reviewer())
              + ": tool call "
              + e.number()
              + " of at most "
              + e.cap();
      working.put(e.reviewer(), calls);
      display.logUnlessLive(calls + ": " + TerminalText.line(e.title(), 100));
    } else if (event instanceof ReviewEvent.AskedAgain e) {
      log(e.reviewer() + ": asked again, since " + e.reason());
    } else if (event instanceof ReviewEvent.ReviewerEnded e) {
      ReviewerResult result = e.result();
      working.remove(result.name());
      log(
          result.name()
              + ": "
              + result.status().label()
              + (result.status() == ReviewerStatus.OK
                  ? ", " + TerminalText.count(result.remarks().size(), "finding")
                  : "")
              + (result.reason().isEmpty() ? "" : ": " + result.reason()));
    }
    ended = event instanceof ReviewEvent.ReviewEnded;
  }

  private void log(String line) {
    display.log(TerminalText.line(line, 500));
  }
}
