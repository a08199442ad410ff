package dev.muster.harness;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.muster.review.change.spi.DiffStore;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** What every {@link DiffStore} must do. Extend it in a JUnit 5 test. */
@SuppressWarnings("exports") // Only those who extend a contract need JUnit.
public abstract class DiffStoreContract {
  protected DiffStoreContract() {}

  protected abstract DiffStore emptyStore();

  /** What a reviewer would find at a path that the store gave; empty if nothing is there. */
  protected abstract Optional<String> read(String path) throws IOException;

  @Test
  final void aTextIsReadBackWhole() throws IOException {
    DiffStore store = emptyStore();
    String text = "1 +caf\u00e9 \ud83d\ude00\r\n".repeat(30_000);

    String full = store.put("r1", "1-a.py.diff", text);
    String empty = store.put("r1", "2-a.py.diff", "");

    assertEquals(Optional.of(text), read(full));
    assertEquals(Optional.of(""), read(empty));
    store.clear("r1");
  }

  @Test
  final void clearingRemovesOneReviewsTextsAndNoOthers() throws IOException {
    DiffStore store = emptyStore();
    String first = store.put("r1", "1-a.py.diff", "first");
    String second = store.put("r10", "1-a.py.diff", "second");
    assertEquals(Optional.of("first"), read(first));

    store.clear("r1");
    store.clear("r1");
    store.clear("unknown");

    assertEquals(Optional.empty(), read(first));
    assertEquals(Optional.of("second"), read(second));
    store.clear("r10");
  }

  @Test
  @Timeout(60)
  final void reviewsMayUseItAtOnce() throws IOException {
    DiffStore store = emptyStore();
    ExecutorService threads = Executors.newFixedThreadPool(8);
    try {
      List<CompletableFuture<String>> paths =
          IntStream.range(0, 32)
              .mapToObj(
                  n ->
                      CompletableFuture.supplyAsync(
                          () -> store.put("r" + n, "1-a.diff", "text " + n), threads))
              .toList();
      for (int n = 0; n < paths.size(); n++) {
        assertEquals(Optional.of("text " + n), read(paths.get(n).join()));
        store.clear("r" + n);
      }
    } finally {
      threads.shutdownNow();
    }
  }
}
