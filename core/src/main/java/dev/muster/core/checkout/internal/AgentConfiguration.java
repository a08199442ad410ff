package dev.muster.core.checkout.internal;

import dev.muster.core.git.internal.Git;
import dev.muster.core.git.internal.GitPath;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The files of a repository that agents load by themselves: settings, hooks, servers, plugins and
 * instructions. Whoever writes them can run commands as the agent, or tell it what to find.
 */
public final class AgentConfiguration {
  private static final String FOLDERS =
      "\\.(claude|codex)(-plugin)?|\\.(agents|gemini|qwen|opencode|copilot|cursor)"
          + "|\\.github/(hooks|copilot|extensions|plugin|instructions|agents|skills)";

  /** The last two are there for a link that stands in for the folder. */
  private static final String FILES =
      "\\.(mcp|lsp)\\.json|\\.(github|vscode)/(mcp|lsp)\\.json|opencode\\.jsonc?|\\.env"
          + "|(AGENTS|CLAUDE|GEMINI|QWEN)(\\.local|\\.override)?\\.md|(CONTEXT|REVIEW)\\.md"
          + "|\\.github/(copilot-instructions\\.md|allowed_models\\.txt)"
          + "|\\.(gemini|qwen|agent|ai|copilot)ignore|\\.github|\\.vscode";

  /** At any depth, and in any letter case, as a disk may find them. */
  private static final Pattern PATHS =
      Pattern.compile("(?is)(^|/)((" + FOLDERS + ")(/|\\z)|(" + FILES + ")\\z)");

  private static final int MAX_LINKS = 200;

  private AgentConfiguration() {}

  /**
   * A path in which a tree and its base differ.
   *
   * @param baseEntry the base's mode and object, as git lists them
   */
  public record Difference(GitPath path, String baseEntry, boolean inBase, boolean inTree) {
    /** For {@code git update-index --index-info}, to make the path the base's. */
    public GitPath indexInfo() {
      return new GitPath(baseEntry + "\t" + path.raw());
    }
  }

  public static boolean includes(String path) {
    return PATHS.matcher(path).find();
  }

  /** The configuration in which a tree differs from its base. Blocks. */
  public static List<Difference> differences(Git git, String base, String tree) {
    List<GitPath> fields = git.run("diff-tree", "-r", "-z", "--no-renames", base, tree).paths();
    Set<String> linked = fields.isEmpty() ? Set.of() : linkedTo(git, base);
    List<Difference> differences = new ArrayList<>();
    for (int i = 0; i < fields.size(); i += 2) {
      String[] parts = fields.get(i).raw().substring(1).split(" ", -1);
      GitPath path = fields.get(i + 1);
      if (isConfiguration(path.name(), linked)) {
        differences.add(
            new Difference(
                path, parts[0] + " " + parts[2], !parts[4].equals("A"), !parts[4].equals("D")));
      }
    }
    return differences;
  }

  private static boolean isConfiguration(String path, Set<String> linked) {
    return includes(path)
        || linked.stream().anyMatch(target -> (path + "/").startsWith(target + "/"));
  }

  /** Where the base's configuration is a link, what that leads to is configuration too. */
  private static Set<String> linkedTo(Git git, String base) {
    List<String> links =
        new ArrayList<>(
            git.run("ls-tree", "-r", "-z", base).paths().stream()
                .filter(entry -> entry.raw().startsWith("120000 "))
                .map(GitPath::name)
                .toList());
    Set<String> targets = new LinkedHashSet<>();
    for (int i = 0; i < links.size() && targets.size() < MAX_LINKS; i++) {
      String[] entry = links.get(i).split("[ \t]", 4);
      if (isConfiguration(entry[3], targets)) {
        targets.add(resolve(entry[3], git.run("cat-file", "blob", entry[2]).text()));
        links.remove(i);
        // A link that was passed over may be one that this leads to.
        i = -1;
      }
    }
    return targets;
  }

  private static String resolve(String link, String target) {
    List<String> names = new ArrayList<>();
    for (String name : (link + "/../" + target).split("/", -1)) {
      if (name.equals("..") && !names.isEmpty()) {
        names.remove(names.size() - 1);
      } else if (!name.isEmpty() && !name.equals(".")) {
        names.add(name);
      }
    }
    return String.join("/", names);
  }
}
