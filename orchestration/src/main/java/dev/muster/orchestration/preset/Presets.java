package dev.muster.orchestration.preset;

import dev.muster.core.MusterException;
import dev.muster.orchestration.preset.internal.AgentFolders;
import dev.muster.orchestration.preset.internal.PresetListing;
import dev.muster.orchestration.preset.internal.RepoTeams;
import dev.muster.orchestration.preset.internal.UserTeamsFile;
import dev.muster.orchestration.preset.internal.domain.TeamNames;
import dev.muster.orchestration.team.domain.Team;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * The teams that a project can use: the built-in ones, the user's own and the repository's.
 *
 * <p>Thread-safe, and holds nothing open. Every call reads the files afresh and blocks while it
 * does, so keep it off a UI thread. Nothing outside the project is read, but for the user's own
 * files.
 */
public final class Presets {
  private final Path project;
  private final Path userFile;
  private final Optional<Path> userAgents;

  private Presets(Path project, Path userFile, Optional<Path> userAgents) {
    this.project = project.toAbsolutePath();
    this.userFile = userFile.toAbsolutePath();
    this.userAgents = userAgents.map(Path::toAbsolutePath);
  }

  /** With the user's teams in {@code muster/teams.json} under their configuration directory. */
  public static Presets of(Path project) {
    return new Presets(project, UserTeamsFile.defaultFile(), Optional.empty());
  }

  /** The same project, with the user's teams in this file. It need not exist yet. */
  public Presets withUserFile(Path file) {
    return new Presets(project, file, userAgents);
  }

  /**
   * The same, and the user's own Claude Code agents as the team "My Claude agents". They are in
   * {@code ~/.claude/agents}, or under {@code $CLAUDE_CONFIG_DIR} if that is set.
   */
  public Presets withUserAgents() {
    return withUserAgents(UserTeamsFile.defaultAgentsFolder());
  }

  /** As {@link #withUserAgents()}, from this folder. It need not exist. */
  public Presets withUserAgents(Path folder) {
    return new Presets(project, userFile, Optional.of(folder));
  }

  /** Where the user's teams are kept. */
  public Path userFile() {
    return userFile;
  }

  /**
   * Every team, and what is wrong with the files. A bad file never hides the others.
   *
   * @throws MusterException if the project is not a folder
   */
  public Listing list() {
    return listing();
  }

  /**
   * The team of this name, in any letter case. Where only one fits, punctuation does not matter
   * either, and "and" stands for "&amp;".
   *
   * @throws IllegalArgumentException if there is none, with the known names and the problems that
   *     could be the reason
   * @throws MusterException if the project is not a folder
   */
  public Team find(String name) {
    return listing().find(name);
  }

  /**
   * Saves a team as the user's own, in place of one with its name. Once this returns the team is on
   * disk; a crash leaves the old file or the new one, and other processes' saves are kept.
   *
   * @throws IllegalArgumentException if it is named like a built-in team
   * @throws MusterException if the file is corrupt, is of a newer version or cannot be written; it
   *     is then left as it was
   */
  public void save(Team team) {
    TeamNames.requireFree(team.name());
    new UserTeamsFile(userFile).save(team);
  }

  /**
   * Deletes the user's team of this name, or the repository's with all that is in its folder. The
   * name must be whole, in any letter case; a team that another of its name hides is reached too.
   *
   * @return whether that source had such a team
   * @throws IllegalArgumentException for a built-in team, the user's agents, and a repo team that
   *     is not a {@code .squad} or {@code .ai-team} folder really inside the project
   * @throws MusterException if the user's file is corrupt, or the disk refuses
   */
  public boolean delete(Preset.Source source, String name) {
    return switch (source) {
      case BUILT_IN -> throw new IllegalArgumentException("a built-in team cannot be deleted");
      case USER -> {
        boolean deleted = new UserTeamsFile(userFile).delete(name);
        if (!deleted) {
          userAgents.ifPresent(folder -> AgentFolders.refuseToDelete(folder, name));
        }
        yield deleted;
      }
      case REPO -> new RepoTeams(project).delete(name);
    };
  }

  /**
   * Writes a team as the project's {@code .squad} folder, which reads back as an equal team. The
   * folder appears whole or not at all.
   *
   * @return the folder
   * @throws IllegalArgumentException if it is named like a built-in team, the project already has a
   *     Squad folder, or the team would not read back the same
   * @throws MusterException if the disk refuses
   */
  public Path export(Team team) {
    TeamNames.requireFree(team.name());
    return new RepoTeams(project).export(team);
  }

  private PresetListing listing() {
    return PresetListing.read(new UserTeamsFile(userFile), userAgents, new RepoTeams(project));
  }

  /** What the files held at one moment. Immutable. */
  public interface Listing {
    /** The built-in teams, the user's, then the repository's. No two have one name. */
    List<Preset> presets();

    List<Problem> problems();

    /**
     * Those that a user should see before running this team: its own, and those of files that could
     * have held it.
     */
    List<Problem> problemsOf(Team team);
  }

  /** Something in a file that was passed over, cut or not understood. Immutable. */
  public interface Problem {
    /** The file or folder, written as {@link Preset#path} is. */
    String path();

    /** One line, fit to show to a user. */
    String message();

    /** The team that it concerns, which may still be listed. Empty if that is not known. */
    Optional<String> team();
  }
}
