package dev.muster.checkpoint;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.checkpoint.rewind.domain.RewindPlan;
import dev.muster.checkpoint.rewind.domain.RewindResult;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A save that lands while a rewind is writing is never lost. */
class RacingSavesTest extends CheckpointFixture {
  private WatchedStore store;

  private String prepare() {
    store = new WatchedStore(top.resolve("store"));
    restart(builder -> builder.store(store));
    sh("echo old | tee a b gone");
    String id = take();
    sh("echo new | tee a b made; rm gone");
    return id;
  }

  /** Once the steps are recorded, each read of the store is for a file that is being written. */
  private void whileWriting(int file, Runnable save) {
    AtomicInteger reads = new AtomicInteger(Integer.MIN_VALUE);
    store.full = note -> note.contains("RewindBegan") && reads.getAndSet(0) > 0;
    store.reading =
        bytes -> {
          if (reads.incrementAndGet() == file) {
            save.run();
          }
          return bytes;
        };
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "1 | echo mine > a | a",
        "2 | echo mine > ../b; mv ../b b | b",
        "3 | echo mine > gone | gone"
      })
  void aSaveOfTheFileThatIsBeingWrittenStaysAndTheRestIsUndone(int file, String save, String path) {
    RewindPlan plan = plan(prepare());
    Map<String, String> expected = contents();
    expected.put(path, "100644 mine\n");
    whileWriting(file, () -> sh(save));

    RewindResult result = apply(plan);

    assertThat(result.outcome()).isEqualTo(RewindResult.Outcome.FAILED);
    assertThat(result.reason()).isEqualTo(path + " changed during the rewind");
    assertThat(contents()).isEqualTo(expected);
  }

  private void writeLate(String path, RewindPlan plan, String then) throws IOException {
    try (OutputStream opened =
        Files.newOutputStream(root.resolve(path), StandardOpenOption.APPEND)) {
      whileWriting(
          3,
          () -> {
            try {
              opened.write("mine\n".getBytes(UTF_8));
            } catch (IOException e) {
              throw new UncheckedIOException(e);
            }
            sh(then);
          });
      assertThat(apply(plan).outcome()).isEqualTo(RewindResult.Outcome.FAILED);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"a", "made"})
  void aWriterThatOpenedTheFileBeforeItWasReplacedLosesNothing(String path) throws IOException {
    RewindPlan plan = plan(prepare());
    Map<String, String> expected = contents();
    expected.put(path, "100644 new\nmine\n");

    writeLate(path, plan, "true");

    assertThat(contents()).isEqualTo(expected);
  }

  @Test
  void ofTwoSavesTheEarlierIsKeptBesideTheLater() throws IOException {
    writeLate("a", plan(prepare()), "echo later > a");
    time.runUntilIdle();

    assertThat(sh("cat a muster-kept-*")).isEqualTo("later\nnew\nmine\n");
    assertThat(events).singleElement().isInstanceOf(CheckpointEvent.KeptAside.class);
  }

  @Test
  void aSaveFromAnotherThreadStaysWhereverItLands() throws IOException {
    sh("echo start > a");
    String id = take();
    for (int round = 0; round < 40; round++) {
      sh("echo agent > a");
      RewindPlan plan = plan(id);
      Path file = root.resolve("a");
      Path draft = Files.writeString(top.resolve("draft"), "save " + round);
      AtomicBoolean over = new AtomicBoolean();
      CompletableFuture<Void> saver =
          CompletableFuture.runAsync(
              () -> {
                try {
                  while (!over.get() && root.toFile().list().length < 2 && Files.exists(file)) {
                    Thread.onSpinWait();
                  }
                  Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
                } catch (IOException e) {
                  throw new UncheckedIOException(e);
                }
              },
              task -> new Thread(task).start());
      apply(plan);
      over.set(true);
      saver.join();

      assertThat(file).hasContent("save " + round);
    }
  }
}
