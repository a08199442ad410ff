package dev.muster.orchestration.chat.internal;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.muster.core.MusterException;
import dev.muster.core.engine.internal.Engine;
import dev.muster.core.internal.Futures;
import dev.muster.core.session.Session;
import dev.muster.core.session.SessionLog;
import dev.muster.core.session.SessionSummary;
import dev.muster.core.session.domain.SessionRefusal;
import dev.muster.core.session.internal.SessionRegistry;
import dev.muster.orchestration.ChatOptions;
import dev.muster.orchestration.Chats;
import dev.muster.orchestration.run.internal.RunStore;
import dev.muster.orchestration.workspace.internal.GitProject;
import dev.muster.orchestration.workspace.spi.Workspace;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Starts, opens and lists a project's chats. What takes or frees a chat's lease is done one call at
 * a time for that chat, so that this host never finds it held by itself. Thread-safe.
 */
public final class ProjectChats implements Chats {
  private final Engine engine;
  private final RunStore runs;
  private final SessionRegistry sessions;
  private final GitProject project;
  private final ChatBindings bindings;
  private final Supplier<String> ids;
  private final ChatStore store;
  private final Map<String, ChatSession> open = new ConcurrentHashMap<>();

  /** The last call for each chat that has one under way. Guarded by this. */
  private final Map<String, CompletableFuture<?>> lastCalls = new HashMap<>();

  private volatile boolean closed;

  public ProjectChats(
      RunStore runs, GitProject project, ChatBindings bindings, Supplier<String> ids) {
    this.engine = runs.engine();
    this.runs = runs;
    this.sessions = runs.sessions();
    this.project = project;
    this.bindings = bindings;
    this.ids = ids;
    this.store = new ChatStore(engine, project);
  }

  @Override
  public CompletableFuture<Session> start(ChatOptions options) {
    check(options);
    String name = "chat-" + ids.get();
    return engine.forHost(
        inOrder(
            name,
            () ->
                engine
                    .blocking(() -> place(name, options))
                    .thenCompose(made -> record(name, options, made))));
  }

  private void check(ChatOptions options) {
    ChatSession.options(bindings, options, "chat", agent -> agent, project.folder());
  }

  private Optional<Workspace> place(String name, ChatOptions options) {
    if (!Files.isDirectory(project.folder())) {
      throw new MusterException("the project " + project.folder() + " is not a folder that exists");
    }
    return options.worktree()
        ? Optional.of(ChatWorktree.create(project, name, options.copy()))
        : Optional.empty();
  }

  private CompletableFuture<Session> record(
      String name, ChatOptions options, Optional<Workspace> made) {
    return engine
        .blocking(() -> store.starting(made.map(Workspace::site), options.copy()))
        .thenCompose(started -> store.append(name, started).thenApply(stored -> started))
        .exceptionallyComposeAsync(
            failure -> {
              made.ifPresent(unrecorded -> ChatWorktree.discard(project, name));
              return failedFuture(failure);
            },
            engine.executor())
        .thenCompose(started -> open(name, started, options, made));
  }

  @Override
  public CompletableFuture<Session> open(String id, ChatOptions options) {
    check(options);
    String name = ChatStore.name(id);
    return engine.forHost(
        withOpenOrNot(name, chat -> completedFuture(chat.session()), () -> reopen(name, options)));
  }

  private CompletableFuture<Session> reopen(String name, ChatOptions options) {
    return store
        .require(name)
        .thenCompose(
            started ->
                sessions
                    .summary(ChatStore.id(name))
                    .thenCompose(
                        summary -> {
                          if (summary.filter(found -> found.state().isClosed()).isPresent()) {
                            throw new MusterException(
                                "the chat '" + name + "' was closed for good; start another");
                          }
                          return open(name, started, options, Optional.empty());
                        }));
  }

  private CompletableFuture<Session> open(
      String name, ChatEvent.ChatStarted started, ChatOptions options, Optional<Workspace> made) {
    return engine
        .blocking(() -> new ChatSession(runs, project, store, bindings, name, started))
        .thenCompose(
            chat ->
                chat.open(options, made)
                    .thenApply(
                        session -> {
                          open.put(name, chat);
                          sessions.stopped(session).thenRun(() -> release(name, chat));
                          return session;
                        }));
  }

  private synchronized void release(String name, ChatSession chat) {
    if (open.remove(name, chat) && !closed) {
      chat.release();
    }
  }

  /**
   * Does one thing with a chat that is open here, and another with one that is not, in its turn.
   */
  <T> CompletableFuture<T> withOpenOrNot(
      String name,
      Function<ChatSession, CompletableFuture<T>> ifOpen,
      Supplier<CompletableFuture<T>> ifNot) {
    return inOrder(
        name,
        () -> {
          ChatSession chat = open.get(name);
          if (chat == null) {
            return ifNot.get();
          }
          return sessions.isClosing(chat.session())
              ? sessions
                  .stopped(chat.session())
                  .thenRun(() -> release(name, chat))
                  .thenCompose(released -> ifNot.get())
              : ifOpen.apply(chat);
        });
  }

  private <T> CompletableFuture<T> inOrder(String name, Supplier<CompletableFuture<T>> call) {
    CompletableFuture<T> result = new CompletableFuture<>();
    CompletableFuture<?> before;
    synchronized (this) {
      requireOpen();
      before = Objects.requireNonNullElse(lastCalls.put(name, result), CompletableFuture.allOf());
    }
    before
        .handle((value, failure) -> call)
        .thenCompose(Futures::guard)
        .whenComplete(
            (value, failure) -> {
              Futures.settle(result, value, failure);
              synchronized (this) {
                lastCalls.remove(name, result);
              }
            });
    return result;
  }

  @Override
  public CompletableFuture<List<SessionSummary>> list() {
    requireOpen();
    return engine.forHost(
        store
            .namesHere()
            .thenCompose(names -> sessions.list(names.stream().map(ChatStore::id).toList())));
  }

  @Override
  public CompletableFuture<Optional<SessionRefusal>> rename(String id, String title) {
    String name = ChatStore.name(id);
    return engine.forHost(
        withOpenOrNot(
            name,
            chat -> chat.session().rename(title),
            () ->
                store
                    .require(name)
                    .thenCompose(started -> sessions.rename(ChatStore.id(name), title))));
  }

  @Override
  public CompletableFuture<SessionLog> log(String id) {
    requireOpen();
    String name = ChatStore.name(id);
    return engine.forHost(
        store.require(name).thenApply(started -> sessions.log(ChatStore.id(name))));
  }

  /** What Muster does with runs and chats alike. */
  public ChatWork work() {
    return new ChatWork(this, runs, project, store);
  }

  private void requireOpen() {
    if (closed) {
      throw new IllegalStateException("this Muster is closed");
    }
  }

  /** Puts every chat away, also those that are being opened. Never fails. */
  public CompletableFuture<Void> shutDown() {
    List<CompletableFuture<?>> underWay;
    synchronized (this) {
      closed = true;
      underWay = List.copyOf(lastCalls.values());
    }
    return Futures.allSettled(underWay)
        .thenCompose(
            done ->
                Futures.allSettled(
                    open.values().stream().map(chat -> sessions.release(chat.session())).toList()));
  }
}
