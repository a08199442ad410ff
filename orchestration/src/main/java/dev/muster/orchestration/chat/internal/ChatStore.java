package dev.muster.orchestration.chat.internal;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.MusterException;
import dev.muster.core.UnknownIdException;
import dev.muster.core.engine.internal.Engine;
import dev.muster.core.engine.internal.EventCodec;
import dev.muster.core.engine.internal.JournalCalls;
import dev.muster.core.files.internal.PortableFiles;
import dev.muster.core.journal.spi.Journal;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.orchestration.workspace.domain.ProjectId;
import dev.muster.orchestration.workspace.domain.Site;
import dev.muster.orchestration.workspace.domain.Snapshot;
import dev.muster.orchestration.workspace.internal.GitProject;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * A project's chats in the journal, which other projects may share. A chat's name is that of its
 * session and of its worktree. Its stream {@code chat/<name>} has no lease of its own: only whoever
 * holds that of its session writes there. Thread-safe.
 */
final class ChatStore {
  private static final String PREFIX = "chat/";
  private static final String FIRST_SESSION = "~1";

  private final Engine engine;
  private final GitProject project;
  private final EventCodec<ChatEvent> codec = new EventCodec<>(ChatEvent.class);

  ChatStore(Engine engine, GitProject project) {
    this.engine = engine;
    this.project = project;
  }

  /** A host may give a chat's name for its id, as a radar or a clean shows it. */
  static String name(String id) {
    return id.endsWith(FIRST_SESSION) ? id.substring(0, id.length() - FIRST_SESSION.length()) : id;
  }

  static String id(String name) {
    return name + FIRST_SESSION;
  }

  static String stream(String name) {
    return PREFIX + name;
  }

  /** Empty if the journal has no such chat, of any project. */
  CompletableFuture<Optional<ChatEvent.ChatStarted>> started(String name) {
    if (!name.matches("chat-[a-z0-9-]{1,80}")) {
      return completedFuture(Optional.empty());
    }
    return read(name, () -> engine.journal().readForwards(stream(name), 0, 1))
        .thenApply(first -> first.map(ChatEvent.ChatStarted.class::cast));
  }

  /** Empty if this project has no such chat. */
  CompletableFuture<Optional<ChatEvent.ChatStarted>> startedHere(String name) {
    return started(name)
        .thenCompose(started -> engine.blocking(() -> started.filter(this::isOurs)));
  }

  CompletableFuture<ChatEvent.ChatStarted> require(String name) {
    return startedHere(name).thenApply(started -> started.orElseThrow(() -> unknown(name)));
  }

  private static UnknownIdException unknown(String name) {
    return new UnknownIdException("this project has no chat '" + Excerpts.line(name, 100) + "'");
  }

  /** A chat knows its folder's files, so it is no other clone's, but follows a rename. Blocks. */
  private boolean isOurs(ChatEvent.ChatStarted started) {
    if (started.folder().equals(folder())) {
      return true;
    }
    ProjectId then = started.project().orElse(null);
    if (then == null || then.inode().isEmpty() || Files.exists(Path.of(started.folder()))) {
      return false;
    }
    return projectId()
        .filter(
            now -> now.inode().equals(then.inode()) && now.firstCommit().equals(then.firstCommit()))
        .isPresent();
  }

  /** The first event of a chat that starts now. Blocks. */
  ChatEvent.ChatStarted starting(Optional<Site> worktree, List<String> copy) {
    return new ChatEvent.ChatStarted(folder(), projectId(), worktree, copy);
  }

  private String folder() {
    return PortableFiles.real(project.folder()).toString();
  }

  private Optional<ProjectId> projectId() {
    try {
      return project.id();
    } catch (MusterException noRepository) {
      return Optional.empty();
    }
  }

  /** Empty if its worktree is as it was made. */
  CompletableFuture<Optional<Snapshot>> lastSave(String name) {
    return read(name, () -> engine.journal().readBackwards(stream(name), Long.MAX_VALUE, 1))
        .thenApply(
            last ->
                last.map(event -> event instanceof ChatEvent.WorktreeSaved e ? e.save() : null));
  }

  private CompletableFuture<Optional<ChatEvent>> read(
      String name, Supplier<CompletableFuture<List<Journal.Entry>>> one) {
    return engine
        .journalCalls()
        .timed(one)
        .thenApply(
            page -> page.stream().findFirst().map(entry -> codec.decode(stream(name), entry)));
  }

  CompletableFuture<Void> append(String name, ChatEvent event) {
    List<Journal.Event> events = List.of(codec.encode(event, engine.scheduler().now()));
    JournalCalls calls = engine.journalCalls();
    return calls
        .timed(
            () ->
                calls
                    .end(stream(name))
                    .thenCompose(
                        end ->
                            engine
                                .journal()
                                .append(List.of(Journal.Append.to(stream(name), end, events)))))
        .thenRun(() -> {});
  }

  /** The names of every project's chats. */
  CompletableFuture<List<String>> names() {
    return engine.journalCalls().names(PREFIX);
  }

  /** Those of this project's; and of any that cannot be read, so that opening it can say why. */
  CompletableFuture<List<String>> namesHere() {
    List<String> found = new ArrayList<>();
    return names()
        .thenCompose(
            names -> {
              CompletableFuture<?> chain = CompletableFuture.allOf();
              for (String name : names) {
                chain =
                    chain
                        .thenCompose(done -> mayBeOurs(name))
                        .thenApply(ours -> ours && found.add(name));
              }
              return chain.thenApply(done -> found);
            });
  }

  private CompletableFuture<Boolean> mayBeOurs(String name) {
    return startedHere(name)
        .thenApply(Optional::isPresent)
        .exceptionallyCompose(
            failure ->
                JournalCalls.isOutage(failure)
                    ? CompletableFuture.failedFuture(failure)
                    : completedFuture(true));
  }
}
