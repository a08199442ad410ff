package dev.muster.orchestration.preset.internal.domain;

import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What a tool does, by its name in Claude Code, Copilot, OpenCode, Gemini CLI or Codex. A policy
 * knows these groups, and no names.
 */
@SuppressWarnings("ImmutableEnumChecker") // Set.of is immutable.
enum ToolGroup {
  READS(
      "read view readfile",
      "grep glob ls list search codebase usages problems changes searchresults findtestfiles lsp"
          + " notebookread readmanyfiles listdirectory grepsearch searchfilecontent rg",
      "todo todos todoread todowrite writetodos think viewimage"),
  EDITS(
      "edit write editfiles writefile replace",
      "multiedit patch applypatch create createfile strreplace strreplaceeditor",
      "notebookedit editnotebook new createdirectory createjupyternotebook"),
  COMMANDS(
      "bash shell execute terminal runcommands runinterminal runshellcommand shelltool",
      "powershell",
      "runtasks runtask runtests bashoutput killbash killshell monitor"),
  /** These do nothing that a command could not, or only pass work on under the same policy. */
  AUXILIARY(
      "",
      "",
      "web webfetch websearch fetch googlewebsearch codesearch agent task subagent customagent"
          + " runsubagent skill activateskill slashcommand question askuser askuserquestion"
          + " enterplanmode exitplanmode taskcreate taskget tasklist taskupdate taskoutput taskstop"
          + " sendmessage toolsearch doomloop externaldirectory planenter planexit"),
  /** An MCP server's, or one that we do not know. */
  OTHER("", "", "");

  private static final Pattern WORD_SEPARATOR = Pattern.compile("(?<=[a-z])[_-](?=[a-z])");

  /** Copilot in VS Code names a tool after its set, as in {@code edit/createFile}. */
  private static final Set<String> SETS =
      Set.of("read", "search", "edit", "execute", "runcommands", "web", "agent");

  private final Set<String> main;
  private final Set<String> alternatives;
  private final Set<String> narrow;

  /**
   * @param main allowing one allows the group, and denying one denies it
   * @param alternatives allowing one allows the group, and denying one leaves the others
   * @param narrow these speak for themselves alone
   */
  ToolGroup(String main, String alternatives, String narrow) {
    this.main = names(main);
    this.alternatives = names(alternatives);
    this.narrow = names(narrow);
  }

  private static Set<String> names(String words) {
    return words.isEmpty() ? Set.of() : Set.of(words.split(" ", -1));
  }

  static ToolGroup of(String tool) {
    String key = key(tool);
    return Stream.of(values())
        .filter(
            group ->
                group.main.contains(key)
                    || group.alternatives.contains(key)
                    || group.narrow.contains(key))
        .findFirst()
        .orElse(OTHER);
  }

  /** The name, if we know it; or the main tools that it covers, if it has a star. */
  static Stream<String> toolsLike(String name) {
    if (!name.contains("*")) {
      return Stream.of(name).filter(tool -> of(tool) != OTHER);
    }
    String[] pieces = key(name).split("\\*", -1);
    return Stream.of(values())
        .flatMap(group -> group.main.stream().sorted())
        .filter(tool -> tool.startsWith(pieces[0]) && Stream.of(pieces).allMatch(tool::contains));
  }

  boolean isAllowedBy(String tool) {
    return of(tool) == this && !narrow.contains(key(tool));
  }

  boolean isDeniedBy(String tool) {
    // A stray mark, as in "_Bash_", must not hide a denial, as it does a permission.
    return main.contains(key(tool)) || main.contains(TeamNames.letters(tool));
  }

  /** Equal for two spellings of one tool's name. */
  static String key(String tool) {
    String[] parts =
        WORD_SEPARATOR.matcher(tool.toLowerCase(Locale.ROOT)).replaceAll("").split("/", 2);
    if (parts.length == 1 || !SETS.contains(parts[0])) {
      return String.join("/", parts);
    }
    return parts[1].equals("*") || parts[0].matches("read|search") ? parts[0] : parts[1];
  }
}
