package dev.muster.examples.command;

import static java.util.Objects.requireNonNull;

import dev.muster.core.MusterException;
import dev.muster.jdbc.JdbcJournal;
import dev.muster.jdbc.JournalUrl;
import dev.muster.orchestration.Muster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The options that every command takes. */
final class CommonOptions {
  @Option(
      names = "-C",
      order = 90,
      paramLabel = "DIR",
      description = "The project. Default: the current folder.")
  Path folder = Path.of("");

  @Option(
      names = "--state",
      order = 91,
      paramLabel = "DIR",
      description =
          "Where the journal, worktrees and snapshots go. Default: a folder for the project in your state directory.")
  @Nullable Path state;

  @Option(
      names = "--journal",
      order = 92,
      paramLabel = "JDBC-URL",
      description = {
        "Keep the journal here instead, such as jdbc:postgresql://HOST/DATABASE?user=NAME.",
        "Add &currentSchema=NAME to give a project its own. The password may come from ~/.pgpass or PGPASSWORD."
      })
  @Nullable String journal;

  @Option(names = "--json", order = 93, description = "Print one JSON document on standard output.")
  boolean json;

  @Spec(Spec.Target.MIXEE)
  @Nullable CommandSpec spec;

  private Supplier<Optional<String>> damage = Optional::empty;

  /** The project's real path. */
  Path project() {
    try {
      Path real = folder.toRealPath();
      if (!Files.isDirectory(real)) {
        throw new MusterException("the project " + real + " is not a folder");
      }
      return real;
    } catch (NoSuchFileException e) {
      throw new MusterException("the project " + folder.toAbsolutePath() + " does not exist", e);
    } catch (IOException e) {
      throw new MusterException("the project cannot be reached: " + e.getMessage(), e);
    }
  }

  /** Muster for the project. It creates nothing until a run starts. */
  Muster open() {
    return builder().build();
  }

  /** Muster for another project, with its own state unless {@code --state} was given. */
  Muster open(Path project, Path usualState) {
    return builder(project, usualState).build();
  }

  /** As {@link #open()}, for a command that has more to set. */
  Muster.Builder builder() {
    Path project = project();
    return builder(project, Muster.defaultStateFolder(project));
  }

  private Muster.Builder builder(Path project, Path usualState) {
    Path chosen = stateFolder(usualState);
    return Muster.builder().project(project).state(chosen).journal(journal(() -> chosen));
  }

  /** A new handle on the project's journal, for the caller to close. */
  JdbcJournal journal() {
    return journal(this::stateFolder);
  }

  /** Refuses a journal that cannot be read, for a command that would find out only in mid-work. */
  void requireJournal() {
    try (JdbcJournal tried = journal()) {
      tried.streams("", Long.MAX_VALUE, 1).join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof MusterException cause ? cause : e;
    }
  }

  private JdbcJournal journal(Supplier<Path> stateFolder) {
    JdbcJournal opened = WatchedJournal.open(journalUrl(stateFolder), terminal());
    damage = opened::damage;
    return opened;
  }

  /** Where the project's journal is. */
  JournalUrl journalUrl() {
    return journalUrl(this::stateFolder);
  }

  private JournalUrl journalUrl(Supplier<Path> stateFolder) {
    return journal == null
        ? JournalUrl.sqlite(stateFolder.get().resolve("journal.db"))
        : JournalUrl.parse("--journal", journal);
  }

  /** The folder that holds the project's state. It may not exist yet. */
  Path stateFolder() {
    return stateFolder(Muster.defaultStateFolder(project()));
  }

  private Path stateFolder(Path usual) {
    if (state != null && state.toString().isEmpty()) {
      throw new IllegalArgumentException("--state is empty; name a folder");
    }
    return state == null ? usual : state.toAbsolutePath();
  }

  /** What the open Muster has found wrong with its journal's file. */
  Optional<String> damage() {
    return damage.get();
  }

  /**
   * The words that begin a command for a run, on the same project, state and journal. No password
   * is among them.
   */
  List<String> command(String name, String id) {
    return command(name, id, project(), Optional.empty());
  }

  /** As the other, for another folder, with its own state unless {@code --state} was given. */
  List<String> command(String name, String id, Path project, Optional<Path> usualState) {
    List<String> words =
        new ArrayList<>(List.of(terminal().program(), name, id, "-C", project.toString()));
    Optional.ofNullable(state)
        .or(() -> usualState)
        .ifPresent(folder -> words.addAll(List.of("--state", folder.toAbsolutePath().toString())));
    if (journal != null) {
      words.addAll(List.of("--journal", journalUrl().toString()));
    }
    return words;
  }

  private Terminal terminal() {
    return ((MusterCommand) requireNonNull(spec).root().userObject()).terminal();
  }
}
