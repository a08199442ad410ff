package dev.muster.http;

import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The latest event of each of a few names. A client is given those that it has not had, and never
 * the ones in between, so a slow one costs nothing. Thread-safe.
 */
final class LatestEvents {
  private final Map<String, byte[]> latest = new LinkedHashMap<>();
  private final Set<Follower> followers = new HashSet<>();

  void set(String name, byte[] event) {
    List<Follower> all;
    synchronized (this) {
      if (Arrays.equals(latest.get(name), event)) {
        return;
      }
      latest.put(name, event);
      all = List.copyOf(followers);
    }
    all.forEach(Follower::offer);
  }

  /** Those who follow from now on get nothing of this name until it is set again. */
  synchronized void forget(String name) {
    latest.remove(name);
  }

  /** A follower, whose stream has begun once it has had the event of this name. */
  synchronized EventStream.Source follow(String first) {
    Follower follower = new Follower(first);
    followers.add(follower);
    return follower;
  }

  synchronized boolean isFollowed() {
    return !followers.isEmpty();
  }

  private final class Follower implements EventStream.Source {
    private final Map<String, byte[]> sent = new HashMap<>();
    private final String first;
    private @Nullable CompletableFuture<SseFrames> waiting;

    Follower(String first) {
      this.first = first;
    }

    @Override
    public boolean hasBegun() {
      synchronized (LatestEvents.this) {
        return sent.containsKey(first);
      }
    }

    @Override
    public CompletableFuture<SseFrames> next() {
      CompletableFuture<SseFrames> next = new CompletableFuture<>();
      synchronized (LatestEvents.this) {
        waiting = next;
      }
      offer();
      return next;
    }

    void offer() {
      ByteArrayOutputStream unsent = new ByteArrayOutputStream();
      CompletableFuture<SseFrames> receiver;
      synchronized (LatestEvents.this) {
        receiver = waiting;
        if (receiver == null) {
          return;
        }
        latest.forEach(
            (name, event) -> {
              if (!Arrays.equals(sent.put(name, event), event)) {
                unsent.writeBytes(event);
              }
            });
        if (unsent.size() == 0) {
          return;
        }
        waiting = null;
      }
      receiver.complete(SseFrames.of(unsent.toByteArray()));
    }

    @Override
    public void close() {
      synchronized (LatestEvents.this) {
        followers.remove(this);
      }
    }
  }
}
