package dev.muster.core.process.internal;

import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The variables that children start with. */
public final class Environments {
  /** These tie git to one repository; a host started by a git hook or alias has them set. */
  private static final Set<String> REPOSITORY_VARIABLES =
      Set.of(
          "GIT_ALTERNATE_OBJECT_DIRECTORIES",
          "GIT_COMMON_DIR",
          "GIT_CONFIG",
          "GIT_CONFIG_PARAMETERS",
          "GIT_DIR",
          "GIT_GRAFT_FILE",
          "GIT_IMPLICIT_WORK_TREE",
          "GIT_INDEX_FILE",
          "GIT_INTERNAL_SUPER_PREFIX",
          "GIT_NAMESPACE",
          "GIT_NO_REPLACE_OBJECTS",
          "GIT_OBJECT_DIRECTORY",
          "GIT_PREFIX",
          "GIT_QUARANTINE_PATH",
          "GIT_REPLACE_REF_BASE",
          "GIT_SHALLOW_FILE",
          "GIT_WORK_TREE");

  private Environments() {}

  /**
   * A changeable copy of the host's variables, less those that point git at a repository, and those
   * that the system property {@code muster.privateVariables} lists between commas.
   */
  public static Map<String, String> inherited() {
    return inherited(Set.of());
  }

  /** The same, less these too. */
  public static Map<String, String> inherited(Set<String> privateVariables) {
    Map<String, String> variables =
        Programs.onWindows() ? new TreeMap<>(String.CASE_INSENSITIVE_ORDER) : new TreeMap<>();
    variables.putAll(System.getenv());
    REPOSITORY_VARIABLES.forEach(variables::remove);
    privateVariables.forEach(variables::remove);
    for (String name : System.getProperty("muster.privateVariables", "").split(",", -1)) {
      variables.remove(name.strip());
    }
    return variables;
  }
}
