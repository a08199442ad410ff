package dev.muster.harness;

import dev.muster.core.permission.spi.PermissionHandler;
import dev.muster.core.session.spi.TurnHook;
import dev.muster.core.turn.domain.Prompt;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.TurnResult;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** The host's own callbacks: a permission dialog that waits for an action, and a turn hook. */
final class SimulatedUser implements PermissionHandler, TurnHook {
  private final SimulatedTime time;
  private final AllTurnChecks turns;
  private final List<CompletableFuture<Boolean>> dialogs = new ArrayList<>();
  private int hooks;

  SimulatedUser(SimulatedTime time, AllTurnChecks turns) {
    this.time = time;
    this.turns = turns;
  }

  @Override
  public CompletionStage<Boolean> ask(String session, ToolCall call) {
    CompletableFuture<Boolean> dialog = new CompletableFuture<>();
    dialogs.add(dialog);
    return dialog;
  }

  Optional<Runnable> prepareAnswer(Action action) {
    return dialogs.stream()
        .filter(dialog -> !dialog.isDone())
        .findFirst()
        .map(dialog -> () -> dialog.complete(action.choice() % 3 != 0));
  }

  void hostEnded() {
    dialogs.clear();
  }

  @Override
  public CompletionStage<Prompt> before(TurnHook.Context turn, Prompt prompt) {
    turns.beforeHook(turn.turn());
    return work().thenApply(done -> prompt);
  }

  @Override
  public CompletionStage<Void> after(TurnHook.Context turn, TurnResult result) {
    turns.checkResult(result, false);
    return work();
  }

  /** Every third call takes a moment, so that actions also land while a hook runs. */
  private CompletableFuture<Void> work() {
    if (++hooks % 3 != 0) {
      return CompletableFuture.allOf();
    }
    CompletableFuture<Void> done = new CompletableFuture<>();
    time.schedule(Duration.ofMillis(2), () -> done.complete(null));
    return done;
  }
}
