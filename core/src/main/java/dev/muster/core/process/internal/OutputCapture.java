package dev.muster.core.process.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Drains a child's output on a thread of its own, and keeps a bounded part of it. */
public final class OutputCapture {
  private final int limit;
  private final boolean keepEnd;
  private final Thread thread;
  private final ByteArrayOutputStream kept = new ByteArrayOutputStream();
  private long total;
  private volatile @Nullable Error failure;

  private OutputCapture(InputStream in, int limit, boolean keepEnd, String threadName) {
    this.limit = limit;
    this.keepEnd = keepEnd;
    this.thread = new Thread(() -> drain(in), threadName);
    thread.setDaemon(true);
  }

  /** Keeps the first {@code limit} bytes. */
  public static OutputCapture head(InputStream in, int limit, String threadName) {
    return new OutputCapture(in, limit, false, threadName).started();
  }

  /** Keeps the last {@code limit} bytes. */
  public static OutputCapture tail(InputStream in, int limit, String threadName) {
    return new OutputCapture(in, limit, true, threadName).started();
  }

  private OutputCapture started() {
    thread.start();
    return this;
  }

  private void drain(InputStream in) {
    byte[] buffer = new byte[8192];
    try (in) {
      for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
        keep(buffer, count);
      }
    } catch (IOException closed) {
      // The pipe went away with its process; what was read stands.
    } catch (Error e) {
      failure = e;
    }
  }

  private synchronized void keep(byte[] buffer, int count) {
    total += count;
    kept.write(buffer, 0, keepEnd ? count : Math.min(count, limit - kept.size()));
    if (kept.size() > 2L * limit) {
      byte[] end = bytes();
      kept.reset();
      kept.writeBytes(end);
    }
  }

  /** Waits for the end of the output, and tells whether it came. */
  public boolean join(Duration limit) throws InterruptedException {
    thread.join(limit.toMillis());
    return !thread.isAlive();
  }

  /** Throws the error that ended the reading, if one did: a part must not pass for the whole. */
  void throwIfFailed() {
    Error met = failure;
    if (met != null) {
      throw met;
    }
  }

  /** What was kept, unless the reading {@linkplain #throwIfFailed failed}. */
  public synchronized byte[] bytes() {
    throwIfFailed();
    byte[] all = kept.toByteArray();
    return all.length <= limit ? all : Arrays.copyOfRange(all, all.length - limit, all.length);
  }

  /** What was kept, read as UTF-8 whatever the platform's charset. */
  public String text() {
    return new String(bytes(), UTF_8);
  }

  /** Whether there was more than was kept. */
  public synchronized boolean isCut() {
    return total > limit;
  }
}
