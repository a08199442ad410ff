package dev.muster.orchestration.chat.internal;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.checkpoint.Checkpoints;
import dev.muster.core.MusterException;
import dev.muster.core.engine.internal.Engine;
import dev.muster.core.session.SessionSummary;
import dev.muster.core.session.domain.SessionState;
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
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;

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
    SessionState state = chat.session().state();
    ChatWorktree worktree = chat.worktree.orElseThrow();
    return switch (state.phase()) {
      case IDLE -> worktree.save().thenApply(saved -> true);
      // A host hears of a turn's end before the turn's hooks have run.
      case COMPACTING, FINISHING ->
          worktree.save(state.lastResult().orElseThrow(), List.of()).thenApply(saved -> true);
      default -> completedFuture(false);
    };
  }

  private CompletableFuture<Boolean> saveIfFree(String name, ChatWorktree worktree) {
    return engine
        .journalCalls()
        .withLeaseIfFree(
            SessionRegistry.stream(ChatStore.id(name)),
            lease ->
                worktree
                    .open(Optional.empty())
                    .thenCompose(opened -> worktree.save())
                    .thenApply(saved -> true))
        .thenApply(Optional::isPresent);
  }

  /** See {@link ChatCleaner}. */
  public Cleanup clean(CleanOptions options, Optional<Checkpoints> checkpoints) {
    return new ChatCleaner(engine, sessions, project, store, options, checkpoints).clean();
  }

  private <T> T await(CompletableFuture<T> future) {
    return engine.scheduler().await(future);
  }
}
