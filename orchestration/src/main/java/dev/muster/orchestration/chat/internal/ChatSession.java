package dev.muster.orchestration.chat.internal;

import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.muster.checkpoint.Checkpoints;
import dev.muster.checkpoint.internal.RunCheckpoints;
import dev.muster.convergence.Radar;
import dev.muster.core.MusterException;
import dev.muster.core.agent.spi.Agent;
import dev.muster.core.engine.internal.Engine;
import dev.muster.core.files.internal.Digests;
import dev.muster.core.git.internal.Git;
import dev.muster.core.git.internal.Secrets;
import dev.muster.core.guard.internal.TurnChecks;
import dev.muster.core.session.Session;
import dev.muster.core.session.SessionOptions;
import dev.muster.core.session.internal.SessionRegistry;
import dev.muster.core.session.spi.TurnHook;
import dev.muster.core.turn.domain.Prompt;
import dev.muster.orchestration.ChatOptions;
import dev.muster.orchestration.run.internal.MaskingAgent;
import dev.muster.orchestration.run.internal.RunStore;
import dev.muster.orchestration.workspace.internal.GitProject;
import dev.muster.orchestration.workspace.internal.ProjectFolders;
import dev.muster.orchestration.workspace.internal.WorkspaceSecrets;
import dev.muster.orchestration.workspace.spi.Workspace;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.UnaryOperator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One opening of a chat: its session, and all that this is wired to. As a hook, it finds the
 * secrets that the user has added to their folder since the last turn.
 */
final class ChatSession implements TurnHook {
  private static final Logger LOG = LoggerFactory.getLogger(ChatSession.class);

  final Optional<ChatWorktree> worktree;

  private final Engine engine;
  private final SessionRegistry sessions;
  private final String name;
  private final Path folder;
  private final ProjectFolders folders;
  private final ChatBindings bindings;
  private final Optional<Checkpoints> checkpoints;
  private final Optional<Radar> radar;
  private final CompletableFuture<Session> session = new CompletableFuture<>();
  private volatile Secrets secrets = Secrets.NONE;

  /** Blocks, and touches nothing of the chat's: another process may be driving it. */
  ChatSession(
      RunStore runs,
      GitProject project,
      ChatStore store,
      ChatBindings bindings,
      String name,
      ChatEvent.ChatStarted started) {
    this.engine = runs.engine();
    this.sessions = runs.sessions();
    this.name = name;
    this.bindings = bindings;
    worktree =
        started
            .worktree()
            .map(site -> new ChatWorktree(engine, project, store, name, started, this::notice));
    folder = worktree.map(ChatWorktree::folder).orElse(project.folder());
    folders = ProjectFolders.of(project.folder(), project.state());
    checkpoints = bindings.checkpoints().get();
    radar = radar(bindings);
  }

  private static Optional<Radar> radar(ChatBindings bindings) {
    try {
      return bindings.radar().get();
    } catch (MusterException e) {
      LOG.info("A chat is not watched for collisions: {}", e.getMessage());
      return Optional.empty();
    }
  }

  /** The session's options, but for what depends on where it works. */
  static SessionOptions.Builder options(
      ChatBindings bindings,
      ChatOptions options,
      String name,
      UnaryOperator<Agent> wrap,
      Path folder) {
    Agent agent =
        options
            .agent()
            .or(bindings::agent)
            .orElseThrow(
                () ->
                    new IllegalArgumentException(
                        "a chat needs an agent; give one to its options or to Muster's builder"));
    SessionOptions.Builder builder = SessionOptions.builder(name, wrap.apply(agent), folder);
    bindings.summariser().ifPresent(builder::summariser);
    bindings.hooks().forEach(builder::hook);
    options.session().accept(builder);
    if (builder.build().team().isPresent()) {
      throw new IllegalArgumentException("a chat cannot be in a team");
    }
    return builder;
  }

  /**
   * The session comes first, since its lease is what allows touching the worktree.
   *
   * @param made the worktree of a new chat
   */
  CompletableFuture<Session> open(ChatOptions given, Optional<Workspace> made) {
    SessionOptions.Builder builder =
        options(bindings, given, name, agent -> new MaskingAgent(agent, () -> secrets), folder);
    builder.hook(worktree.<TurnHook>map(own -> own).orElse(this));
    // Last, so that what other hooks write before the turn is not taken for the agent's.
    checkpoints.map(Checkpoints::hook).ifPresent(builder::hook);
    SessionOptions options = builder.build();
    TurnChecks checks =
        new TurnChecks(
            TurnChecks.inUsersFolder(folder, options.permissions()).edits(),
            worktree.map(own -> folders.usersCheckout()));
    return sessions
        .open(options, checks, event -> {})
        .thenCompose(
            opened -> {
              session.complete(opened);
              return worktree
                  .map(own -> own.open(made))
                  .orElseGet(CompletableFuture::allOf)
                  .thenCompose(ready -> engine.blocking(() -> wire(opened)))
                  .exceptionallyCompose(
                      failure ->
                          sessions.release(opened).thenCompose(released -> failedFuture(failure)));
            });
  }

  private Session wire(Session opened) {
    if (worktree.isPresent()) {
      secrets = WorkspaceSecrets.stored(folders.state().scratchOf(folder)).orElse(Secrets.NONE);
      checkpoints.ifPresent(all -> RunCheckpoints.of(all).addSecrets(folder, secrets));
    }
    radar.ifPresent(watching -> watching.watchChat(opened));
    return opened;
  }

  @Override
  public CompletionStage<Prompt> before(Context turn, Prompt prompt) {
    return reattached(turn).thenApply(found -> prompt);
  }

  @Override
  public CompletionStage<Void> reattached(Context turn) {
    Path root = folders.usersCheckout();
    if (Files.exists(root.resolve(".git"))) {
      secrets =
          secrets.plus(Secrets.ignoredIn(Git.find(root), root, List.of(folders.state().root())));
    }
    return CompletableFuture.allOf();
  }

  /** Only once it is open. */
  Session session() {
    return session.join();
  }

  /** The agent is told too, since it is about the files that it works on. */
  private void notice(String text) {
    session.thenAccept(open -> open.postNotice("worktree " + Digests.hex(text, 8), text));
  }

  /** Lets go of what watches it, once its session has stopped. */
  void release() {
    radar.ifPresent(watching -> watching.unwatch(name));
    if (worktree.isPresent()) {
      checkpoints.ifPresent(all -> all.release(folder));
    }
  }
}
