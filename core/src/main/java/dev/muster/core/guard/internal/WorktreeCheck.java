package dev.muster.core.guard.internal;

import dev.muster.core.files.internal.Digests;
import dev.muster.core.files.internal.PortableFiles;
import dev.muster.core.files.internal.TempFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The check for a worktree of Muster's, where whatever changes during a turn is that turn's doing.
 * A turn that a killed host left is checked by the next, which leaves alone what changed after the
 * first was last alive.
 */
public final class WorktreeCheck implements EditCheck {
  private static final Duration MAX_TIME_AFTER_TOUCH = TurnGuard.CHECK_INTERVAL.multipliedBy(2);

  private final Path folder;
  private final Path baselines;
  private final Path keptUnder;
  private final boolean commands;
  private final boolean hooks;
  private volatile Optional<List<String>> leftAsIndexed = Optional.empty();
  private volatile @Nullable Baseline taken;

  /**
   * @param baselines a folder that the next host is given too
   * @param commands whether the session may run commands
   * @param hooks whether it has hooks of the host's, which may write before and after our looks
   */
  public WorktreeCheck(
      Path folder, Path baselines, Path keptUnder, boolean commands, boolean hooks) {
    this.folder = folder;
    this.baselines = baselines;
    this.keptUnder = keptUnder;
    this.commands = commands;
    this.hooks = hooks;
  }

  @Override
  public Path before(String turn) throws IOException {
    leftAsIndexed = Optional.empty();
    PortableFiles.deleteQuietly(home(turn));
    Files.move(TempFolder.in(baselines, "new-").path(), home(turn));
    taken = new StoredBaseline(home(turn)).take(folder, !hooks);
    return folder;
  }

  @Override
  public void running(String turn) throws IOException {
    new StoredBaseline(home(turn)).touch();
  }

  @Override
  public Findings after(String turn, Calls calls) throws IOException {
    StoredBaseline stored = new StoredBaseline(home(turn));
    Optional<Baseline> inMemory = Optional.ofNullable(taken);
    taken = null;
    Optional<Baseline> baseline = inMemory.isPresent() ? inMemory : stored.read();
    Findings findings = Findings.NONE;
    // A worktree that is lost is made anew from its last save.
    if (baseline.isPresent() && (inMemory.isPresent() || Files.isDirectory(folder))) {
      Files.createDirectories(folder);
      Instant until =
          inMemory.isPresent() ? Instant.MAX : stored.touched().plus(MAX_TIME_AFTER_TOUCH);
      FolderListing listing = baseline.get().listing();
      List<String> dropped = stored.dropCommits(baseline.get(), until::isAfter);
      findings =
          new TakeBack(baseline.get(), keptUnder, commands)
              .of(change -> FileStamp.changedAt(listing.file(change.path())).isBefore(until), true)
              .plus(dropped);
    }
    PortableFiles.deleteQuietly(home(turn));
    if (!hooks && findings.equals(Findings.NONE)) {
      leftAsIndexed = inMemory.flatMap(known -> known.listing().onlyIgnored());
    }
    return findings;
  }

  /**
   * The paths that git ignores, if the last turn was seen to leave every other file as git's index
   * has it. That is said once.
   */
  public Optional<List<String>> takeLeftAsIndexed() {
    Optional<List<String>> ignored = leftAsIndexed;
    leftAsIndexed = Optional.empty();
    return ignored;
  }

  @Override
  public void abandon(String turn) {
    taken = null;
  }

  private Path home(String turn) {
    return baselines.resolve(Digests.hex(turn, 8));
  }
}
