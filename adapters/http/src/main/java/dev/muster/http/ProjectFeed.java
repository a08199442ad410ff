package dev.muster.http;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.convergence.Radar;
import java.time.Duration;
import java.util.Collections;
import java.util.List;

/**
 * Keeps a project's stream up to date. The journal tells nobody of a run that another process has
 * begun, so the runs are listed again and again, for as long as a client listens. One listing runs
 * at a time, whatever the number of clients, and no method blocks.
 */
final class ProjectFeed {
  private static final Duration POLL = Duration.ofMillis(500);

  /** Listing many runs takes a tenth of the time at most. */
  private static final int DELAY_FACTOR = 9;

  /** A listing that waited out an outage says nothing of the cost of the next. */
  private static final Duration LONGEST_DELAY = Duration.ofSeconds(10);

  private final ServedProject project;
  private final RunList runs;
  private final Radar radar;
  private final Transport transport;
  private final LatestEvents latest = new LatestEvents();
  private final Runnable unwatchPermissions;

  /** Guards the three fields below. */
  private final Object listingLock = new Object();

  private boolean listing;
  private boolean listAgain;
  private Runnable stopPoll = () -> {};

  ProjectFeed(ServedProject project, RunList runs, Radar radar, Transport transport) {
    this.runs = runs;
    this.project = project;
    this.radar = radar;
    this.transport = transport;
    unwatchPermissions = project.permissions().watch(this::showPermissions);
    radar.subscribe(Runnable::run, event -> showCollisions());
  }

  /** A client begins with what is so now, so it gets the runs once they have been listed anew. */
  EventStream.Source follow() {
    latest.forget("runs");
    showPermissions();
    showCollisions();
    EventStream.Source source = latest.follow("runs");
    listRuns();
    return source;
  }

  /** Now, or after the listing that is under way; and not at all if nobody listens. */
  void listRuns() {
    synchronized (listingLock) {
      listAgain = listing;
      if (listing || !latest.isFollowed()) {
        return;
      }
      listing = true;
      stopPoll.run();
    }
    long began = System.nanoTime();
    transport
        .workers()
        .submit(() -> runs.page(0, RunRoutes.DEFAULT_PAGE))
        .thenAccept(page -> show("runs", page))
        .exceptionally(
            failure -> {
              latest.set("runs", SseFrames.notice("problem", Problem.of(failure).detail()));
              return null;
            })
        .thenRun(() -> listed(Duration.ofNanos(System.nanoTime() - began)));
  }

  private void listed(Duration took) {
    Duration delay = POLL.plus(took.multipliedBy(DELAY_FACTOR));
    synchronized (listingLock) {
      listing = false;
      stopPoll =
          transport.later(
              listAgain ? Duration.ZERO : Collections.min(List.of(delay, LONGEST_DELAY)),
              this::listRuns);
    }
  }

  // Each of these reads and shows under a lock, so that an older state never follows a newer one.

  private synchronized void showPermissions() {
    show("permissions", project.permissions().json());
  }

  private synchronized void showCollisions() {
    show("collisions", JsonDocuments.collisionTree(radar.report()));
  }

  private void show(String name, JsonNode state) {
    latest.set(name, SseFrames.event("event: " + name, WireJson.bytes(state)));
  }

  void close() {
    unwatchPermissions.run();
  }
}
