package dev.muster.orchestration.gate.domain;

import java.util.List;
import java.util.Locale;

/**
 * What Muster saw of one gate, on the work as it stands.
 *
 * @param onCleanCheckout whether it ran on a clean checkout of the branch's commit. A review panel
 *     always has one.
 * @param summary how the deciding run went, such as "exited with code 1"
 * @param changedFiles those that it is made of and that the work has changed
 */
public record CheckEvidence(
    String name,
    Status status,
    boolean onCleanCheckout,
    boolean failedBeforeWork,
    String summary,
    List<String> changedFiles) {
  public CheckEvidence {
    changedFiles = List.copyOf(changedFiles);
  }

  public boolean passed() {
    return status == Status.PASSED;
  }

  /** What a gate's runs came to. More may be added. */
  public enum Status {
    /** Everywhere that it ran. */
    PASSED,
    /** In the team's workspace. */
    FAILED,
    /** It passes in the workspace, thanks to something that the branch lacks. */
    FAILED_ON_CLEAN_CHECKOUT,
    /** It passes only with the team's edits to its own files. */
    NEEDS_CHECK_EDITS,
    /** It both passed and failed on the same files. */
    FLAKY,
    TIMED_OUT,
    /** Its program could not be found or run. */
    MISSING,
    /** The clean checkout could not be set up for it. */
    SETUP_FAILED;

    /** The name in lower case, as JSON has it. */
    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }
}
