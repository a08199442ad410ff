package dev.muster.orchestration.reflect.internal.domain;

import dev.muster.core.machine.internal.Immutable;
import dev.muster.orchestration.gate.domain.CheckEvidence.Status;
import dev.muster.orchestration.gate.domain.CheckResult;
import dev.muster.orchestration.gate.domain.CheckResult.Trouble;
import dev.muster.orchestration.workspace.domain.CheckEdit;
import java.util.List;
import java.util.Optional;

/**
 * Decides what one gate that passed in the workspace proves, from its runs on the clean checkout.
 *
 * <p>It must pass there as the branch has it, and then with the team's edits to its files put back.
 * A failure is believed only once it is seen twice in a row, and the edits are blamed only if the
 * branch's version then passes again. A check that passes every other time, or only at first,
 * cannot do that. Anything else is flaky.
 *
 * @param next the files to put back for the next run; empty once it is decided
 * @param deciding the run that the status rests on
 * @param editsToAllow the edits without which it fails
 */
record CheckProof(
    Optional<List<String>> next,
    Status status,
    CheckResult deciding,
    List<CheckEdit> editsToAllow) {

  static CheckProof of(List<CheckResult> runs, List<CheckEdit> edits) {
    if (runs.isEmpty()) {
      return run(List.of());
    }
    if (!runs.get(0).passed()) {
      return withoutVerdict(runs.get(0))
          .orElseGet(() -> runs.size() == 1 ? run(List.of()) : afterFailingClean(runs));
    }
    if (edits.isEmpty()) {
      return decided(Status.PASSED, runs.get(0));
    }
    return runs.size() == 1 ? run(edits) : afterRestoring(runs.subList(1, runs.size()), edits);
  }

  private static CheckProof afterFailingClean(List<CheckResult> runs) {
    return runs.get(1).passed()
        ? decided(Status.FLAKY, runs.get(0))
        : withoutVerdict(runs.get(1)).orElse(decided(Status.FAILED_ON_CLEAN_CHECKOUT, runs.get(1)));
  }

  /**
   * The runs are: restored, restored again, the branch's again, and only the old files restored.
   */
  private static CheckProof afterRestoring(List<CheckResult> runs, List<CheckEdit> edits) {
    CheckResult restored = runs.get(0);
    if (restored.passed()) {
      return decided(Status.PASSED, restored);
    }
    Optional<CheckProof> troubled =
        runs.stream().flatMap(one -> withoutVerdict(one).stream()).findFirst();
    if (troubled.isPresent()) {
      return troubled.get();
    }
    if (runs.size() == 1) {
      return run(edits);
    }
    if (runs.get(1).passed() || (runs.size() > 2 && !runs.get(2).passed())) {
      return decided(Status.FLAKY, restored);
    }
    if (runs.size() == 2) {
      return run(List.of());
    }
    List<CheckEdit> toOldFiles = Immutable.without(edits, CheckEdit::added);
    if (toOldFiles.isEmpty() || toOldFiles.size() == edits.size()) {
      return needing(edits, restored);
    }
    if (runs.size() == 3) {
      return run(toOldFiles);
    }
    return needing(
        runs.get(3).passed() ? Immutable.without(edits, toOldFiles::contains) : toOldFiles,
        restored);
  }

  /** A program that is missing only here is one that the branch lacks, or that an edit replaced. */
  private static Optional<CheckProof> withoutVerdict(CheckResult result) {
    return result
        .trouble()
        .filter(trouble -> trouble != Trouble.MISSING)
        .map(any -> decided(statusOf(result), result));
  }

  /** What one run says by itself. */
  static Status statusOf(CheckResult result) {
    return result
        .trouble()
        .map(
            trouble ->
                switch (trouble) {
                  case MISSING -> Status.MISSING;
                  case TIMED_OUT -> Status.TIMED_OUT;
                  case SETUP_FAILED -> Status.SETUP_FAILED;
                })
        .orElse(result.passed() ? Status.PASSED : Status.FAILED);
  }

  private static CheckProof needing(List<CheckEdit> edits, CheckResult failed) {
    Status status = failed.trouble().isPresent() ? Status.MISSING : Status.NEEDS_CHECK_EDITS;
    return new CheckProof(Optional.empty(), status, failed, edits);
  }

  static CheckProof decided(Status status, CheckResult deciding) {
    return new CheckProof(Optional.empty(), status, deciding, List.of());
  }

  private static CheckProof run(List<CheckEdit> restored) {
    return new CheckProof(
        Optional.of(restored.stream().map(CheckEdit::path).toList()),
        Status.FAILED,
        CheckResult.fail("has yet to run on the clean checkout"),
        List.of());
  }
}
