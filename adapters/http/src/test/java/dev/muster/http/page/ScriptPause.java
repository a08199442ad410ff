package dev.muster.http.page;

import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;

/** A step at which a script waits for the test, and which tells the test its folder. */
final class ScriptPause implements Consumer<Path> {
  private final CompletableFuture<Path> reached = new CompletableFuture<>();
  private final CountDownLatch given = new CountDownLatch(1);

  @Override
  public void accept(Path folder) {
    reached.complete(folder);
    try {
      given.await();
    } catch (InterruptedException stopped) {
      Thread.currentThread().interrupt();
    }
  }

  /** Waits until the script has come this far. */
  Path folder() {
    return reached.join();
  }

  void give() {
    given.countDown();
  }
}
