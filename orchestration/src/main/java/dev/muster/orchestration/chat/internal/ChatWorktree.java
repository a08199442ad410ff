package dev.muster.orchestration.chat.internal;

import dev.muster.core.engine.internal.Engine;
import dev.muster.core.internal.Futures;
import dev.muster.core.session.spi.TurnHook;
import dev.muster.core.turn.domain.Prompt;
import dev.muster.core.turn.domain.ToolKind;
import dev.muster.core.turn.domain.TurnResult;
import dev.muster.orchestration.reply.internal.domain.CommitMessages;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.team.domain.Member;
import dev.muster.orchestration.team.domain.Team;
import dev.muster.orchestration.workspace.domain.Site;
import dev.muster.orchestration.workspace.domain.Snapshot;
import dev.muster.orchestration.workspace.internal.GitProject;
import dev.muster.orchestration.workspace.internal.UnsavedWork;
import dev.muster.orchestration.workspace.spi.Workspace;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;

/**
 * A chat's own worktree, made and saved as a run's is, for as long as this host holds the lease of
 * the chat's session. As a hook, it commits each turn. Thread-safe.
 */
final class ChatWorktree implements TurnHook {
  private static final String BETWEEN_TURNS = "Keep the changes made between turns\n";

  private final Engine engine;
  private final GitProject project;
  private final ChatStore store;
  private final String name;
  private final RunSpec spec;
  private final Site site;
  private final Consumer<String> notices;

  /**
   * A turn that a crash cut short has its last hooks as soon as the session is open, and waits
   * here.
   */
  private final CompletableFuture<Workspace> opened = new CompletableFuture<>();

  /** The last save, for the next to follow. It never fails. Guarded by this. */
  private CompletableFuture<?> saving = CompletableFuture.allOf();

  private volatile String lastPrompt = "";

  /** Blocks for a moment, and touches nothing. */
  ChatWorktree(
      Engine engine,
      GitProject project,
      ChatStore store,
      String name,
      ChatEvent.ChatStarted started,
      Consumer<String> notices) {
    this.engine = engine;
    this.project = project;
    this.store = store;
    this.name = name;
    this.notices = notices;
    spec = spec(started.copy());
    Site stored = started.worktree().orElseThrow();
    site =
        new Site(project.locate(spec, started.project(), stored), stored.branch(), stored.start());
  }

  /**
   * To the project it is a run of one. A goal with no word leaves the branch to the chat's name.
   */
  private static RunSpec spec(List<String> copy) {
    RunSpec.Builder spec =
        RunSpec.builder(Team.builder("chat").worker(Member.of("agent", "")).build(), "-");
    copy.forEach(spec::copy);
    return spec.build();
  }

  /** Makes a new chat's worktree. Blocks. */
  static Workspace create(GitProject project, String name, List<String> copy) {
    RunSpec spec = spec(copy);
    project.check(spec);
    return ready(project, project.open(name, spec));
  }

  /** Removes one that no chat came to work in. Blocks. */
  static void discard(GitProject project, String name) {
    project.discard(name, spec(List.of()));
  }

  private static Workspace ready(GitProject project, Workspace made) {
    new UnsavedWork(Path.of(made.site().folder()), project.layout()).afterCommand();
    return made;
  }

  Site site() {
    return site;
  }

  Path folder() {
    return Path.of(site.folder());
  }

  /** Takes up the one that was just made; or else the one that is there, or makes it anew. */
  CompletableFuture<Void> open(Optional<Workspace> made) {
    lastSave()
        .thenCompose(latest -> engine.blocking(() -> made.orElseGet(() -> reopen(latest))))
        .whenComplete((workspace, failure) -> Futures.settle(opened, workspace, failure));
    return opened.thenAccept(this::tellNotices);
  }

  private Workspace reopen(Snapshot latest) {
    return project
        .rebuild(name, spec, site, latest)
        .map(anew -> ready(project, anew))
        .orElseGet(() -> project.reopen(name, spec, site, latest));
  }

  CompletableFuture<Snapshot> lastSave() {
    return store.lastSave(name).thenApply(save -> save.orElse(site.start()));
  }

  /** Commits what a rewind or the user has changed. No turn may be running. */
  CompletableFuture<Void> save() {
    return save(BETWEEN_TURNS, List.of());
  }

  /** Commits a turn whose agent has stopped. */
  CompletableFuture<Void> save(TurnResult turn, List<String> edited) {
    return save(CommitMessages.of(turn.text(), lastPrompt), edited);
  }

  private synchronized CompletableFuture<Void> save(String message, List<String> edited) {
    CompletableFuture<Void> saved =
        saving
            .thenCompose(earlier -> opened)
            .thenCompose(workspace -> engine.blocking(() -> commit(workspace, message, edited)))
            .thenCompose(this::record);
    saving = Futures.allSettled(List.of(saved));
    return saved;
  }

  private Snapshot commit(Workspace workspace, String message, List<String> edited) {
    Snapshot save = workspace.save(message, true);
    tellNotices(workspace);
    new UnsavedWork(folder(), project.layout())
        .afterTurn(workspace, "the agent", edited)
        .ifPresent(notices);
    return save;
  }

  private CompletableFuture<Void> record(Snapshot save) {
    return lastSave()
        .thenCompose(
            stored ->
                stored.equals(save)
                    ? CompletableFuture.allOf()
                    : store.append(name, new ChatEvent.WorktreeSaved(save)));
  }

  /** They are worded for a run. */
  private void tellNotices(Workspace workspace) {
    workspace
        .takeNotices()
        .forEach(notice -> notices.accept(notice.replace("the team ", "the chat ")));
  }

  @Override
  public CompletionStage<Prompt> before(Context turn, Prompt prompt) {
    lastPrompt = prompt.text();
    return save().thenApply(saved -> prompt);
  }

  @Override
  public CompletionStage<Void> after(Context turn, TurnResult result) {
    List<String> edited =
        turn.toolCalls().stream()
            .filter(call -> call.kind() == ToolKind.EDIT)
            .flatMap(call -> call.paths().stream())
            .toList();
    return save(result, edited);
  }
}
