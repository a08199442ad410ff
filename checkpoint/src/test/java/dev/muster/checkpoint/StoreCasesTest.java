package dev.muster.checkpoint;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.muster.checkpoint.rewind.domain.RewindPlan;
import dev.muster.checkpoint.rewind.domain.RewindResult;
import dev.muster.checkpoint.snapshot.spi.SnapshotStore;
import dev.muster.core.MusterException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A store that is damaged, full, old or shared. */
class StoreCasesTest extends CheckpointFixture {
  private Path log() throws IOException {
    try (Stream<Path> files = Files.list(top.resolve("store"))) {
      return files.filter(file -> file.toString().contains("log-")).findFirst().orElseThrow();
    }
  }

  @Test
  void damageAnywhereIsAnErrorBeforeAnyWriteOrDoesNoHarm() throws IOException {
    sh("seq 300 > a; seq 5 > b");
    Map<String, String> start = contents();
    String id = take();
    checkpoints.close();
    byte[] whole = Files.readAllBytes(log());
    Set<String> errors = new HashSet<>();
    for (int at = 0; at < whole.length; at += 23) {
      byte[] damaged = at % 2 == 0 ? whole.clone() : Arrays.copyOf(whole, at);
      damaged[at % 2 == 0 ? at : at - 1] ^= 0x10;
      Files.write(log(), damaged);
      Files.writeString(root.resolve("a"), "changed");
      Files.deleteIfExists(root.resolve("b"));
      newHost(builder -> builder);

      errors.add(
          catchThrowable(() -> rewind(id)).getMessage().replaceAll("[0-9a-f]{12}|\\d+|" + top, ""));
      assertThat(contents()).isEqualTo(Map.of("a", "100644 changed")).isNotEqualTo(start);
      String next = take();
      Files.delete(root.resolve("a"));
      rewind(next);
      checkpoints.close();
    }
    assertThat(errors)
        .allMatch(
            error -> error.contains("is damaged") || error.startsWith("there is no checkpoint"));
  }

  @Test
  void aDamagedObjectIsPutBackByTheNextCheckpointOfAnyHost() throws IOException {
    sh("seq 1000 > a");
    String id = take();
    sh("head -c 3000000 /dev/urandom > later");
    take();
    checkpoints.close();
    byte[] bytes = Files.readAllBytes(log());
    bytes[500] ^= 1;
    Files.write(log(), bytes);
    newHost(builder -> builder);
    assertThatThrownBy(() -> plan(id)).hasMessageContaining("does not match its checksum");

    restart(builder -> builder);
    sh("rm later");
    take();
    sh("rm a");
    rewind(id);
    assertThat(sh("wc -l < a")).isEqualTo("1000\n");
  }

  @Test
  void anObjectThatAHostsStoreLosesOrAltersIsNeverWritten() {
    WatchedStore store = new WatchedStore(top.resolve("store"));
    restart(builder -> builder.store(store));
    sh("echo first > a; printf 'second\\0' > b");
    String id = take();
    sh("rm a b");
    RewindPlan plan = plan(id);
    Predicate<byte[]> isB = bytes -> new String(bytes, UTF_8).startsWith("second");

    store.reading = found -> found.filter(isB.negate());
    assertThatThrownBy(() -> apply(plan)).hasMessageContaining("is missing");
    store.reading = found -> found.map(bytes -> isB.test(bytes) ? new byte[1] : bytes);
    assertThatThrownBy(() -> apply(plan)).hasMessageContaining("does not match its hash");
    assertThat(contents()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"objects", "RewindBegan", "RewindEnded"})
  void aFullDiskLeavesTheFolderAsItWas(String when) {
    WatchedStore store = new WatchedStore(top.resolve("store"));
    restart(builder -> builder.store(store));
    String id = take();
    sh("echo new > a");
    store.full = note -> note.contains(when);

    String cause =
        time.await(
            checkpoints
                .plan(id)
                .thenCompose(checkpoints::apply)
                .handle(
                    (result, failure) -> result == null ? failure.getMessage() : result.reason()));
    assertThat(cause).contains("No space left on device");
    assertThat(contents()).containsOnlyKeys("a");
    store.full = note -> false;
    rewind(id);
    assertThat(contents()).isEmpty();
  }

  @Test
  void aCancelledRewindIsUndone() {
    String id = take();
    sh("touch $(seq 50)");
    Map<String, String> before = contents();
    CompletableFuture<RewindResult> rewind = checkpoints.apply(plan(id));
    while (contents().size() > 25) {
      time.runNext();
    }
    rewind.cancel(false);
    assertThat(time.await(rewind).reason()).isEqualTo("it was cancelled");
    assertThat(contents()).isEqualTo(before);
  }

  @Test
  void aNewerOrForeignStoreIsRefusedUntouched() {
    take();
    checkpoints.close();
    for (String[] format :
        new String[][] {
          {"echo muster-snapshots 3 > format", "format version 3"},
          {"echo junk > format", "damaged"},
          {"rm format", "holds other files"}
        }) {
      Folders.sh(top.resolve("store"), format[0]);
      Map<String, String> before = Folders.contents(top.resolve("store"));
      newHost(builder -> builder);
      assertThatThrownBy(this::take)
          .isInstanceOf(MusterException.class)
          .hasMessageContaining(format[1]);
      checkpoints.close();
      assertThat(Folders.contents(top.resolve("store"))).isEqualTo(before);
    }
  }

  @Test
  void aNewerNoteIsRefused() {
    try (SnapshotStore store = SnapshotStore.onDisk(top.resolve("store"))) {
      store.append(0, "2 Taken {}");
    }
    assertThatThrownBy(this::take).hasMessageContaining("upgrade Muster");
    assertThatThrownBy(() -> time.await(checkpoints.clean()))
        .hasMessageContaining("upgrade Muster");
  }

  @Test
  void cleaningDropsWhatIsPastKeepingAndTheRestStillRewinds() throws IOException {
    restart(builder -> builder.keep(3, Duration.ofDays(1)));
    List<String> ids =
        IntStream.range(0, 5)
            .mapToObj(n -> turn("head -c 100000 /dev/urandom > big; echo " + n + " > n"))
            .toList();

    assertThat(time.await(checkpoints.clean())).isEqualTo(2);
    assertThat(Files.size(log())).isBetween(400_000L, 420_000L);
    assertThat(listed()).map(Checkpoint::id).isEqualTo(ids.subList(2, 5));
    rewind(ids.get(2));
    assertThat(sh("cat n")).isEqualTo("1\n");
    time.await(checkpoints.clean());
    applied(planRedo());
    assertThat(sh("cat n")).isEqualTo("4\n");

    time.advance(Duration.ofDays(2));
    time.await(checkpoints.clean());
    assertThat(Files.size(log())).isLessThan(100);
  }

  @Test
  void theStoreCleansItself() {
    restart(builder -> builder.keep(5, Duration.ofDays(1)));
    IntStream.range(0, 21).forEach(n -> take());
    assertThat(listed()).hasSize(5);
  }

  @Test
  void theFolderIsFreeForOthersWhileItsCheckpointCleansTheStore() {
    WatchedStore store = new WatchedStore(top.resolve("store"));
    restart(builder -> builder.store(store).keep(5, Duration.ofDays(1)));
    String lock = "folder " + time.await(checkpoints.find(take())).folder();
    List<Boolean> free = new ArrayList<>();
    store.beforeSweep =
        () -> {
          Optional<SnapshotStore.Lock> held = store.tryLock(lock);
          free.add(held.isPresent());
          held.ifPresent(SnapshotStore.Lock::close);
        };

    IntStream.range(0, 20).forEach(n -> take());

    assertThat(free).containsExactly(true);
  }

  @Test
  void aCheckpointThatAnotherHostsCleaningOvertakesIsStillWhole() {
    WatchedStore store = new WatchedStore(top.resolve("store"));
    restart(builder -> builder.store(store));
    sh("echo precious > a");
    store.afterPut =
        () -> {
          store.afterPut = () -> {};
          try (Checkpoints other = Checkpoints.builder().store(top.resolve("store")).build()) {
            other.clean().join();
          }
        };
    String id = take();
    sh("rm a");
    rewind(id);
    assertThat(sh("cat a")).isEqualTo("precious\n");
  }

  @Test
  void aCancelThatComesTooLateStillGivesTheOutcome() {
    String id = take();
    sh("touch a");
    CompletableFuture<RewindResult> rewind = checkpoints.apply(plan(id));
    while (!contents().isEmpty()) {
      time.runNext();
    }
    rewind.cancel(false);
    assertThat(time.await(rewind).outcome()).isEqualTo(RewindResult.Outcome.APPLIED);
  }

  @Test
  void aRewindWhoseEndWasLostStaysDone() {
    String id = take();
    sh("touch a");
    rewind(id);
    checkpoints.close();
    sh("truncate -s -3 ../store/log-1");
    newHost(builder -> builder);
    time.runUntilIdle();

    assertThat(events).containsExactly(new CheckpointEvent.Recovered(root, true));
    events.clear();
    checkpoints.subscribe(time, events::add);
    time.runUntilIdle();
    assertThat(events)
        .as("what a late listener hears")
        .containsExactly(new CheckpointEvent.Recovered(root, true));
    assertThat(contents()).isEmpty();
    assertThat(changes(planRedo())).containsExactly("RESTORE a");
  }

  @Test
  void anUnfinishedRewindWhoseStepsAreLostDoesNotBlockTheFolder() throws IOException {
    String id = take();
    sh("touch a");
    String saved = apply(plan(id)).saved().orElseThrow();
    checkpoints.close();
    byte[] bytes = Files.readAllBytes(log());
    // The steps are the last data before the note's header and number.
    bytes[new String(bytes, ISO_8859_1).indexOf("1 RewindBegan") - 36] ^= 1;
    Files.write(log(), Arrays.copyOf(bytes, bytes.length - 3));
    newHost(builder -> builder);

    take();
    assertThat(events).singleElement().asString().contains("may be half rewound", saved);
    assertThat(changes(rewind(saved))).containsExactly("RESTORE a");
  }

  @Test
  void whatAFailedCaptureLeftGoesAtTheNextCheckpoint() throws IOException {
    WatchedStore store = new WatchedStore(top.resolve("store"));
    restart(builder -> builder.store(store));
    take();
    sh("for n in 1 2; do head -c 200000 /dev/urandom > $n; done");
    store.afterPut = () -> store.full = note -> true;
    assertThatThrownBy(this::take).hasMessageContaining("No space left");
    store.afterPut = () -> {};
    store.full = note -> false;
    sh("rm 1 2");
    take();
    assertThat(Files.size(log())).isLessThan(5000);
  }
}
