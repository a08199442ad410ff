package dev.muster.orchestration.chat.internal;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.muster.checkpoint.Checkpoints;
import dev.muster.core.MusterException;
import dev.muster.core.engine.internal.Engine;
import dev.muster.core.engine.internal.JournalCalls;
import dev.muster.core.internal.Failures;
import dev.muster.core.internal.Futures;
import dev.muster.core.journal.spi.Journal;
import dev.muster.core.journal.spi.JournalException;
import dev.muster.core.session.SessionSummary;
import dev.muster.core.session.internal.SessionRegistry;
import dev.muster.core.turn.domain.TurnResult;
import dev.muster.orchestration.CleanOptions;
import dev.muster.orchestration.apply.internal.SavedWork;
import dev.muster.orchestration.apply.internal.WorkReader;
import dev.muster.orchestration.gate.domain.Evidence;
import dev.muster.orchestration.run.internal.RunStore;
import dev.muster.orchestration.workspace.domain.Cleanup;
import dev.muster.orchestration.workspace.domain.Site;
import dev.muster.orchestration.workspace.internal.GitProject;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;

/** Shows and cleans what chats have left, as is done for runs. Its public methods block. */
public final class ChatWork {
  private final ProjectChats chats;
  private final Engine engine;
  private final SessionRegistry sessions;
  private final GitProject project;
  private final ChatStore store;

  ChatWork(ProjectChats chats, RunStore runs, GitProject project, ChatStore store) {
    this.chats = chats;
    this.engine = runs.engine();
    this.sessions = runs.sessions();
    this.project = project;
    this.store = store;
  }

  /** Whether the journal has a chat of this id, of any project. */
  public boolean isChat(String id) {
    return await(store.started(ChatStore.name(id))).isPresent();
  }

  /** The names of every project's chats, which are also those of their worktrees. */
  public Set<String> names() {
    return Set.copyOf(await(store.names()));
  }

  /**
   * A chat's change. If no turn can be writing, what a rewind or the user changed is saved first.
   */
  public SavedWork change(String id) {
    String name = ChatStore.name(id);
    ChatEvent.ChatStarted started = await(store.require(name));
    if (started.worktree().isEmpty()) {
      throw new MusterException(
          "the chat '"
              + name
              + "' works in your own folder, so its change is there already; each of its turns has a diff");
    }
    List<String> notices = new CopyOnWriteArrayList<>();
    ChatWorktree worktree = new ChatWorktree(engine, project, store, name, started, notices::add);
    boolean onDisk = Files.isDirectory(worktree.folder());
    boolean current =
        await(
            chats.withOpenOrNot(
                name,
                ChatWork::saveIfIdle,
                () -> onDisk ? saveIfFree(name, worktree) : completedFuture(true)));
    if (!current) {
      notices.add(
          "the chat may be at work; this has only what it had saved when its last turn ended");
    }
    Optional<SessionSummary> summary = await(sessions.summary(ChatStore.id(name)));
    SavedWork.Account account =
        new SavedWork.Account(
            summary.map(SessionSummary::title).orElse(name),
            summary
                .flatMap(found -> found.state().lastResult())
                .map(TurnResult::text)
                .filter(text -> !text.isBlank()),
            Evidence.none(),
            0,
            List.copyOf(notices));
    Site site = worktree.site();
    return new WorkReader(project, name)
        .read(site, site.start(), await(worktree.lastSave()), account);
  }

  private static CompletableFuture<Boolean> saveIfIdle(ChatSession chat) {
    return chat.session().state().runningTurn().isPresent()
        ? completedFuture(false)
        : chat.worktree.orElseThrow().save().thenApply(saved -> true);
  }

  private CompletableFuture<Boolean> saveIfFree(String name, ChatWorktree worktree) {
    return withLease(
        SessionRegistry.stream(ChatStore.id(name)),
        lease ->
            worktree
                .open(Optional.empty())
                .thenCompose(opened -> worktree.save())
                .thenApply(saved -> true),
        false);
  }

  /**
   * Removes the worktrees of chats that were closed for good, and of one that is named or with
   * force of those that were put away. An open chat is never touched.
   */
  public Cleanup clean(CleanOptions options, Optional<Checkpoints> checkpoints) {
    Optional<String> only = options.run().map(ChatStore::name);
    only.ifPresent(name -> await(store.require(name)));
    Cleanup all = Cleanup.NOTHING;
    for (String name : new TreeSet<>(only.map(Set::of).orElseGet(this::names))) {
      // One that cannot be read may be another project's.
      Optional<ChatEvent.ChatStarted> started =
          await(store.startedHere(name).exceptionally(unreadable -> Optional.empty()));
      if (started.isPresent()) {
        all = all.plus(clean(name, started.get().worktree().isPresent(), options, checkpoints));
      }
    }
    return all;
  }

  private Cleanup clean(
      String name, boolean hasWorktree, CleanOptions options, Optional<Checkpoints> checkpoints) {
    Path folder = project.layout().worktree(name);
    List<String> left =
        Files.exists(folder)
            ? List.of(folder.toString())
            : options.forget() ? List.of(name) : List.of();
    if (!hasWorktree && !options.forget()) {
      return Cleanup.NOTHING;
    }
    String id = ChatStore.id(name);
    Cleanup inUse = Cleanup.keeping(left, "the chat " + name + " is open; put it away first");
    Function<Journal.Lease, CompletableFuture<Cleanup>> remove =
        lease ->
            sessions
                .summary(id)
                .thenCompose(
                    summary -> {
                      boolean over = summary.map(found -> found.state().isClosed()).orElse(true);
                      // Of one that was cleaned before, only a branch can be left, and that is safe
                      // to judge.
                      if (!over && !options.force() && options.run().isEmpty() && !left.isEmpty()) {
                        return completedFuture(
                            Cleanup.keeping(
                                left,
                                "the chat "
                                    + name
                                    + " can be opened again; name it to remove it anyway"));
                      }
                      return engine
                          .blocking(
                              () ->
                                  !hasWorktree
                                      ? Cleanup.NOTHING
                                      : options.force()
                                          ? project.cleanByForce(name)
                                          : project.clean(name))
                          .thenCompose(
                              done ->
                                  forget(name, lease, done, options.forget(), checkpoints)
                                      .thenApply(done::plus));
                    });
    try {
      return await(
          chats.withOpenOrNot(
              name,
              open -> completedFuture(inUse),
              () -> withLease(SessionRegistry.stream(id), remove, inUse)));
    } catch (MusterException e) {
      return Cleanup.keeping(left, Failures.describe(e));
    }
  }

  /** Drops the checkpoints of a worktree that was removed; and if asked, all that is stored. */
  private CompletableFuture<Cleanup> forget(
      String name,
      Journal.Lease session,
      Cleanup done,
      boolean history,
      Optional<Checkpoints> checkpoints) {
    boolean all = history && done.kept().isEmpty();
    if (!all && done.removed().isEmpty()) {
      return completedFuture(Cleanup.NOTHING);
    }
    CompletableFuture<Integer> dropped =
        checkpoints
            .map(stored -> stored.forgetSessions(List.of(ChatStore.id(name))))
            .orElse(completedFuture(0));
    if (!all) {
      return dropped.thenApply(count -> Cleanup.NOTHING);
    }
    // The chat's own stream goes last, so that a deletion that was cut short can be repeated.
    return dropped
        .thenCompose(count -> delete(session))
        .thenCompose(
            gone ->
                withLease(
                    ChatStore.stream(name),
                    own -> delete(own).thenApply(deleted -> Cleanup.forgetting(ChatStore.id(name))),
                    Cleanup.NOTHING));
  }

  private CompletableFuture<Void> delete(Journal.Lease lease) {
    return engine.journalCalls().timed(() -> engine.journal().delete(lease));
  }

  private <T> CompletableFuture<T> withLease(
      String stream, Function<Journal.Lease, CompletableFuture<T>> work, T ifHeld) {
    JournalCalls journal = engine.journalCalls();
    return journal
        .acquire(stream)
        .thenCompose(
            lease -> {
              CompletableFuture<T> result = Futures.guard(() -> work.apply(lease));
              return Futures.allSettled(List.of(result))
                  .thenCompose(ended -> Futures.allSettled(List.of(journal.release(lease))))
                  .thenCompose(released -> result);
            })
        .exceptionallyCompose(
            failure ->
                Failures.unwrap(failure) instanceof JournalException e
                        && e.kind() == JournalException.Kind.HELD
                    ? completedFuture(ifHeld)
                    : failedFuture(failure));
  }

  private <T> T await(CompletableFuture<T> future) {
    return engine.scheduler().await(future);
  }
}
