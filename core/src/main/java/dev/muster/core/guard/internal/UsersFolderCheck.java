package dev.muster.core.guard.internal;

import dev.muster.core.MusterException;
import dev.muster.core.files.internal.PortableFiles;
import dev.muster.core.files.internal.TempFolder;
import dev.muster.core.guard.internal.Baseline.Change;
import dev.muster.core.internal.Failures;
import dev.muster.core.turn.domain.ToolKind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The check for a folder in which the user works too. A change is the agent's only if one of its
 * calls was running then, and is {@linkplain CallTargets known to write} that file, or to discard
 * what is in a folder above it. Likewise for a commit. Any other change is reported and left. What
 * the user allowed stays, and with it any other change to the same file.
 */
public final class UsersFolderCheck implements EditCheck {
  private final Path folder;
  private final Path keptUnder;
  private final boolean commands;
  private @Nullable TempFolder scratch;
  private @Nullable Baseline baseline;
  private String problem = "";

  /**
   * @param commands whether the session may run commands
   */
  public UsersFolderCheck(Path folder, Path keptUnder, boolean commands) {
    this.folder = folder;
    this.keptUnder = keptUnder;
    this.commands = commands;
  }

  /** A folder that cannot be compared, such as a home folder, is no reason to refuse a chat. */
  @Override
  public synchronized Path before(String turn) {
    try {
      if (Files.isDirectory(folder)) {
        scratch = TempFolder.in(TempFolder.systemFolder(), "muster-baseline-");
        baseline = new StoredBaseline(scratch.path()).take(folder, false);
      }
    } catch (IOException | MusterException e) {
      problem = Failures.describe(e);
    }
    return folder;
  }

  @Override
  public synchronized Findings after(String turn, Calls calls) throws IOException {
    try {
      if (baseline != null && scratch != null) {
        List<String> dropped =
            new StoredBaseline(scratch.path())
                .dropCommits(
                    baseline, at -> calls.all.stream().anyMatch(call -> call.committedAt(at)));
        FolderListing listing = baseline.listing();
        Predicate<Change> byAgent = writtenBy(listing, calls.all, TimedCall::ranAt);
        Predicate<Change> allowed =
            writtenBy(listing, calls.allowed, (call, at) -> true)
                .or(byAgent.negate().and(duringCommand(listing, calls.allowed)));
        return new TakeBack(baseline, keptUnder, commands)
            .of(byAgent, allowed, !calls.all.isEmpty())
            .plus(dropped);
      }
      if (!problem.isEmpty() && !calls.all.isEmpty()) {
        throw new MusterException(problem);
      }
      return Findings.NONE;
    } finally {
      abandon(turn);
    }
  }

  /** Nothing says what a command writes, or an edit that names no path. */
  private static Predicate<Change> duringCommand(FolderListing listing, List<TimedCall> calls) {
    return change ->
        calls.stream()
            .filter(call -> call.call().kind() != ToolKind.EDIT || call.call().paths().isEmpty())
            .anyMatch(call -> call.ranAt(FileStamp.changedAt(listing.file(change.path()))));
  }

  private Predicate<Change> writtenBy(
      FolderListing listing, List<TimedCall> calls, BiPredicate<TimedCall, Instant> ranThen) {
    Path real = PortableFiles.real(folder);
    Map<TimedCall, List<CallTarget>> targets = new HashMap<>();
    return change -> {
      Path file = listing.file(change.path());
      Instant at = FileStamp.changedAt(file);
      return calls.stream()
          .filter(call -> ranThen.test(call, at) && !call.isFailedEdit())
          .flatMap(
              call ->
                  targets.computeIfAbsent(call, one -> CallTargets.of(one.call(), real)).stream())
          .filter(CallTarget::written)
          .anyMatch(target -> change.holdsNothingNew() ? target.covers(file) : target.is(file));
    };
  }

  @Override
  public synchronized void abandon(String turn) {
    if (scratch != null) {
      scratch.close();
    }
    scratch = null;
    baseline = null;
    problem = "";
  }
}
