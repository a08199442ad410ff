package dev.muster.orchestration.workspace.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.muster.core.MusterException;
import dev.muster.core.files.internal.AtomicFile;
import dev.muster.core.git.internal.Git;
import dev.muster.core.git.internal.GitFiles;
import dev.muster.core.git.internal.GitPath;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * The repository's configuration, attributes, branches and tags as they were before any work, since
 * a member can change them all from its worktree. One file holds a version line, then the name and
 * the content of each file of a git folder, each ended by NUL. Every call blocks.
 *
 * @param files by name; a character stands for one byte
 */
record RepositorySettings(Map<String, String> files) {
  private static final String FILE = "repository";
  private static final String HEADER = "muster repository 1\n";
  private static final String CONFIG = "config";
  private static final String REFS = "packed-refs";
  private static final List<String> COPIED =
      List.of("info/attributes", "info/exclude", "info/sparse-checkout");

  /** What describes the user's git folder itself, or names programs that lie in it. */
  private static final Pattern NOT_SHARED =
      Pattern.compile(
          "(?s)core\\.(repositoryformatversion|bare|worktree|hookspath|fsmonitor|logallrefupdates)"
              + "|(extensions|include|includeif|hook)\\..*");

  /** Stores them, unless an earlier host has. */
  static void keep(UserRepository user, Path scratch) throws IOException {
    if (Files.exists(scratch.resolve(FILE))) {
      return;
    }
    Map<String, String> files = new LinkedHashMap<>();
    files.put(CONFIG, config(user.git()));
    files.put(
        REFS,
        text(
            user.git()
                .run(
                    "for-each-ref",
                    "--format=%(objectname) %(refname)",
                    "refs/heads",
                    "refs/remotes",
                    "refs/tags")
                .bytes()));
    for (String name : COPIED) {
      Path own =
          name.endsWith("sparse-checkout") ? user.gitPath(name) : user.common().resolve(name);
      GitFiles.read(own).ifPresent(bytes -> files.put(name, text(bytes).replace("\0", "")));
    }
    StringBuilder text = new StringBuilder(HEADER);
    files.forEach((name, content) -> text.append(name).append('\0').append(content).append('\0'));
    AtomicFile.write(scratch.resolve(FILE), text.toString().getBytes(ISO_8859_1));
  }

  /** With the files that it includes written out. */
  private static String config(Git git) {
    List<GitPath> fields = git.run("config", "--list", "--show-scope", "-z").paths();
    StringBuilder text = new StringBuilder();
    for (int at = 0; at + 1 < fields.size(); at += 2) {
      String[] entry = fields.get(at + 1).raw().split("\n", 2);
      String key = entry[0];
      if (fields.get(at).raw().matches("local|worktree") && !NOT_SHARED.matcher(key).matches()) {
        int first = key.indexOf('.');
        int last = key.lastIndexOf('.');
        text.append('[')
            .append(key, 0, first)
            .append(first == last ? "" : " " + quoted(key.substring(first + 1, last)))
            .append("]\n\t")
            .append(key, last + 1, key.length())
            .append(entry.length == 1 ? "" : " = " + quoted(entry[1]))
            .append('\n');
      }
    }
    return text.toString();
  }

  private static String quoted(String value) {
    return '"' + value.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n") + '"';
  }

  static RepositorySettings read(Path scratch) throws IOException {
    Path file = scratch.resolve(FILE);
    String text = Files.readString(file, ISO_8859_1);
    if (!text.startsWith(HEADER) || !text.endsWith("\0")) {
      throw new MusterException(file + " is damaged, or was written by a newer version of Muster");
    }
    String[] fields = text.substring(HEADER.length()).split("\0", -1);
    Map<String, String> files = new LinkedHashMap<>();
    for (int at = 0; at + 1 < fields.length; at += 2) {
      files.put(fields[at], fields[at + 1]);
    }
    return new RepositorySettings(files);
  }

  /** Gives them to a new repository, which has the user's objects. */
  void writeTo(Git git, Path gitFolder) throws IOException {
    Files.writeString(
        gitFolder.resolve(CONFIG),
        files.getOrDefault(CONFIG, ""),
        ISO_8859_1,
        StandardOpenOption.APPEND);
    Files.createDirectories(gitFolder.resolve("info"));
    for (String name : COPIED) {
      if (files.containsKey(name)) {
        Files.writeString(gitFolder.resolve(name), files.get(name), ISO_8859_1);
      }
    }
    // The commit of a branch that the user has deleted since may be gone.
    byte[] refs = files.getOrDefault(REFS, "").getBytes(ISO_8859_1);
    String known =
        text(git.runWithInput(refs, "cat-file", "--batch-check=%(objectname) %(rest)").bytes());
    Files.writeString(
        gitFolder.resolve(REFS), known.replaceAll("(?md)^\\w+ missing\n", ""), ISO_8859_1);
  }

  private static String text(byte[] bytes) {
    return new String(bytes, ISO_8859_1);
  }
}
