package dev.muster.checkpoint.secret.internal;

import dev.muster.checkpoint.Checkpoints;
import dev.muster.core.git.internal.Secrets;
import java.nio.file.Path;

/** Lets a run give its rule for secrets to the checkpoints of its folders. Thread-safe. */
public interface SecretRules {
  static SecretRules of(Checkpoints checkpoints) {
    return (SecretRules) checkpoints.hook();
  }

  /**
   * Keeps these out of the folder's snapshots too, from its next one on. The rule is stored with
   * the next checkpoint. Its names are from the top of this folder, which need not exist yet.
   */
  void add(Path folder, Secrets secrets);
}
