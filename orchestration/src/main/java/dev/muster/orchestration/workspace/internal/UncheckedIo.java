package dev.muster.orchestration.workspace.internal;

import dev.muster.core.MusterException;
import dev.muster.core.internal.Failures;
import java.io.IOException;

/** Reports a failure of the disk as the workspace ports ask: in a {@link MusterException}. */
public final class UncheckedIo {
  public interface Query<T> {
    T get() throws IOException;
  }

  public interface Action {
    void run() throws IOException;
  }

  private UncheckedIo() {}

  public static <T> T get(Query<T> query) {
    try {
      return query.get();
    } catch (IOException e) {
      throw new MusterException(Failures.describe(e), e);
    }
  }

  public static void run(Action action) {
    get(
        () -> {
          action.run();
          return true;
        });
  }
}
