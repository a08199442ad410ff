package dev.muster.orchestration.chat.internal;

import dev.muster.checkpoint.Checkpoints;
import dev.muster.core.MusterException;
import dev.muster.core.engine.internal.Engine;
import dev.muster.core.internal.Failures;
import dev.muster.core.internal.Futures;
import dev.muster.core.journal.spi.Journal;
import dev.muster.core.session.internal.SessionRegistry;
import dev.muster.orchestration.CleanOptions;
import dev.muster.orchestration.workspace.domain.Cleanup;
import dev.muster.orchestration.workspace.internal.GitProject;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * Removes what chats have left: those that were closed for good; and if one is named, or with
 * force, those that were put away. An open chat is never touched. Every method blocks.
 */
record ChatCleaner(
    Engine engine,
    SessionRegistry sessions,
    GitProject project,
    ChatStore store,
    CleanOptions options,
    Optional<Checkpoints> checkpoints) {
  Cleanup clean() {
    Optional<String> only = options.run().map(ChatStore::name);
    if (only.isPresent()) {
      return clean(only.get(), await(store.require(only.get())));
    }
    Cleanup all = Cleanup.NOTHING;
    for (String name : new TreeSet<>(await(store.names()))) {
      // One that cannot be read may be another project's.
      Optional<ChatEvent.ChatStarted> started =
          await(store.startedHere(name).exceptionally(unreadable -> Optional.empty()));
      if (started.isPresent()) {
        all = all.plus(clean(name, started.get()));
      }
    }
    return all;
  }

  private Cleanup clean(String name, ChatEvent.ChatStarted started) {
    boolean hasWorktree = started.worktree().isPresent();
    if (!hasWorktree && !options.forget()) {
      return Cleanup.NOTHING;
    }
    try {
      return withLease(
              SessionRegistry.stream(ChatStore.id(name)), lease -> clean(name, hasWorktree, lease))
          .orElseGet(() -> keeping(name, "the chat " + name + " is open; put it away first"));
    } catch (MusterException e) {
      return keeping(name, Failures.describe(e));
    }
  }

  private Cleanup clean(String name, boolean hasWorktree, Journal.Lease session) {
    String id = ChatStore.id(name);
    boolean canGoOn =
        await(sessions.summary(id)).filter(found -> !found.state().isClosed()).isPresent();
    if (canGoOn && !options.force() && options.run().isEmpty()) {
      return keeping(
          name, "the chat " + name + " can be opened again; name it to remove it anyway");
    }
    Cleanup done = Cleanup.NOTHING;
    if (hasWorktree) {
      done = options.force() ? project.cleanByForce(name) : project.clean(name);
    }
    boolean forgets = options.forget() && done.kept().isEmpty();
    if (forgets || !done.removed().isEmpty()) {
      checkpoints.ifPresent(all -> await(all.forgetSessions(List.of(id))));
    }
    if (!forgets) {
      return done;
    }
    // The chat's own stream goes last, so that a deletion that was cut short can be repeated.
    delete(session);
    return done.plus(
        withLease(
                ChatStore.stream(name),
                own -> {
                  delete(own);
                  return Cleanup.forgetting(id);
                })
            .orElse(Cleanup.NOTHING));
  }

  /** A chat with no folder is named itself, if there was more to remove of it than a folder. */
  private Cleanup keeping(String name, String reason) {
    Path folder = project.layout().worktree(name);
    if (Files.exists(folder)) {
      return Cleanup.keeping(List.of(folder.toString()), reason);
    }
    return options.forget()
        ? Cleanup.keeping(List.of(ChatStore.id(name)), reason)
        : Cleanup.NOTHING;
  }

  private void delete(Journal.Lease lease) {
    engine.journalCalls().await(() -> engine.journal().delete(lease));
  }

  /** Empty if the stream is held. */
  private Optional<Cleanup> withLease(String stream, Function<Journal.Lease, Cleanup> work) {
    Optional<Journal.Lease> lease = await(engine.journalCalls().acquireIfFree(stream));
    try {
      return lease.map(work);
    } finally {
      lease.ifPresent(
          held -> await(Futures.allSettled(List.of(engine.journalCalls().release(held)))));
    }
  }

  private <T> T await(CompletableFuture<T> future) {
    return engine.scheduler().await(future);
  }
}
