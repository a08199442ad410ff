package dev.muster.orchestration.workspace.internal;

import dev.muster.core.files.internal.FileNames;
import dev.muster.core.git.internal.Secrets;
import dev.muster.core.guard.internal.EditCheck;
import dev.muster.core.machine.internal.Immutable;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.core.turn.domain.TurnResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * A check that keeps no exact copy of a secret among the files that it takes back. It is for
 * folders of ours: in the user's, such a file may be the original, moved.
 *
 * @param scratch the scratch folder of the member's workspace
 */
record DroppingSecrets(EditCheck check, Path scratch) implements EditCheck {
  @Override
  public Path before(String turn) throws IOException {
    return check.before(turn);
  }

  @Override
  public void running(String turn) throws IOException {
    check.running(turn);
  }

  @Override
  public Findings after(String turn, Calls calls) throws IOException {
    Findings found = check.after(turn, calls);
    if (found.takenBack().isEmpty()) {
      return found;
    }
    TurnResult.TakenBack taken = found.takenBack().get();
    Path kept = Path.of(taken.keptIn());
    Secrets secrets = WorkspaceSecrets.stored(scratch).orElse(Secrets.NONE);
    List<String> copies =
        taken.paths().stream()
            .filter(path -> secrets.isCopy(FileNames.resolve(kept, path)))
            .toList();
    for (String path : copies) {
      Files.delete(FileNames.resolve(kept, path));
    }
    return copies.isEmpty()
        ? found
        : new Findings(
            found.takenBack(),
            Immutable.plus(
                found.notices(), "copies of secrets are not kept: " + Excerpts.some(copies)));
  }

  @Override
  public void abandon(String turn) {
    check.abandon(turn);
  }
}
