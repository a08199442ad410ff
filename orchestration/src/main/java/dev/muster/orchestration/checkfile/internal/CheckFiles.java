package dev.muster.orchestration.checkfile.internal;

import dev.muster.core.text.internal.Glob;
import dev.muster.core.text.internal.RelativePaths;
import dev.muster.orchestration.run.domain.RunSpec;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Finds the changes to what a run's checks are made of, and how to put each back. It judges none of
 * them: only running the checks does.
 */
public final class CheckFiles {
  /**
   * How to undo the changes to one file.
   *
   * @param text what the file is to hold; empty if it is to be as in the base, or gone if it is new
   */
  public record PutBack(String path, Optional<String> text) {}

  private record PathRule(Glob glob, boolean isCheck) {}

  private final FileTree base;
  private final FileTree work;
  private final List<PathRule> rules = new ArrayList<>();
  private final GateCommands commands;
  private final Set<String> oldFolders = new HashSet<>(Set.of(""));
  private final Map<String, Boolean> holdsTests = new HashMap<>();

  /**
   * Reads what the spec's gates run.
   *
   * @param base the start, with the edits that the user has allowed
   */
  public CheckFiles(RunSpec spec, FileTree base, FileTree work) {
    this.base = base;
    this.work = work;
    this.commands = new GateCommands(spec.gates(), base);
    for (String glob : spec.checkPaths()) {
      Glob.parse(glob.replaceFirst("^!", "").replaceFirst("^\\./", "/").replaceFirst("/$", ""))
          .ifPresent(parsed -> rules.add(new PathRule(parsed, !glob.startsWith("!"))));
    }
    for (String path : base.paths()) {
      if (oldFolders.add(RelativePaths.parent(path))) {
        oldFolders.addAll(RelativePaths.above(path));
      }
    }
  }

  /**
   * The edits to checks among the work's changes.
   *
   * @param changed the paths in which the work differs from the base
   * @param allowed those that the base has as the user allowed them
   */
  public List<PutBack> among(List<String> changed, Collection<String> allowed) {
    List<String> checks = changed.stream().filter(this::isCheck).toList();
    List<String> rust = changed.stream().filter(this::mayHaveInlineTests).toList();
    if (checks.isEmpty() && rust.isEmpty()) {
      return List.of();
    }
    boolean firstTests = !hadTests();
    NamedTests named = new NamedTests(commands, base, work, oldFolders, checks, allowed);
    List<PutBack> edits = new ArrayList<>();
    for (String path : checks) {
      if (!named.keepsWhole(path) && !(firstTests && setsUpFirstTests(path, changed))) {
        Optional<String> text =
            named.keptPartOf(path).or(() -> Manifests.putBack(path, base, work, this::isCheck));
        if (text.isEmpty() || !text.equals(work.text(path))) {
          edits.add(new PutBack(path, text));
        }
      }
    }
    if (!firstTests) {
      edits.addAll(InlineTests.putBack(rust, base, work, named::isSelectedIn));
    }
    return edits;
  }

  /** Whether a file configures a build or a runner, by its name. */
  public static boolean isConfiguration(String path) {
    return UsualChecks.isConfiguration(path);
  }

  /** The last of the host's globs that matches decides, as in {@code .gitignore}. */
  private Optional<Boolean> byHost(String path) {
    return rules.stream()
        .filter(rule -> rule.glob().covers(path))
        .reduce((earlier, later) -> later)
        .map(PathRule::isCheck);
  }

  private boolean isCheck(String path) {
    return byHost(path).orElseGet(() -> isUsuallyCheck(path) && !commands.onlyInspect(path));
  }

  private boolean isUsuallyCheck(String path) {
    boolean added = !base.paths().contains(path);
    return !(added && belongsToNewModule(path))
        && (commands.runners().contains(path)
            || (UsualChecks.isTest(path)
                && UsualChecks.doubtfulFolder(path).map(this::holdsTests).orElse(true))
            || UsualChecks.isConfiguration(path)
            || (added && UsualChecks.displacesRunner(path)));
  }

  private boolean holdsTests(String folder) {
    return holdsTests.computeIfAbsent(
        folder,
        any ->
            base.paths().stream()
                .filter(path -> path.startsWith(folder))
                .anyMatch(
                    path ->
                        commands.runners().contains(path)
                            || UsualChecks.isTest(path.substring(folder.length()))
                            || base.text(path).filter(ScriptRoles::asserts).isPresent()));
  }

  /** The build's other modules may need it, and a module may fail without its source or tests. */
  private boolean belongsToNewModule(String path) {
    Predicate<String> isNew = folder -> !oldFolders.contains(folder);
    return UsualChecks.describesModule(path)
        ? isNew.test(RelativePaths.parent(path))
        : RelativePaths.above(path).stream()
            .filter(isNew)
            .anyMatch(folder -> runsApart(folder, path));
  }

  /**
   * Whether the folder is a module that has this file to itself. One that the old tests' runner
   * collects, as pytest does whatever manifest lies beside it, could silence them.
   */
  private boolean runsApart(String folder, String path) {
    Predicate<String> has = name -> work.paths().contains(folder + "/" + name);
    if (path.endsWith(".rs") && has.test("Cargo.toml")) {
      return true;
    }
    return !UsualChecks.isTest(folder + "/")
        && !UsualChecks.isConfiguration(folder)
        && ((has.test("package.json") && commands.runsAsPackage(folder))
            || (path.matches("(?s).*\\.(java|kt|groovy|scala)|.*/src/test/resources/.*")
                && Stream.of("pom.xml", "build.gradle", "build.gradle.kts").anyMatch(has)));
  }

  private boolean mayHaveInlineTests(String path) {
    return path.endsWith(".rs")
        && byHost(path).isEmpty()
        && !isCheck(path)
        && !commands.onlyInspect(path);
  }

  /** An empty {@code tests} folder, held by a placeholder, is no test. */
  private boolean hadTests() {
    return base.paths().stream()
            .filter(path -> byHost(path).orElseGet(() -> UsualChecks.isTest(path)))
            .filter(path -> !UsualChecks.isConfiguration(path))
            .anyMatch(path -> !RelativePaths.name(path).matches("\\..*|__init__\\.py|README.*"))
        || (base.paths().stream().anyMatch(path -> path.endsWith(".rs"))
            && base.containing("test]").stream().anyMatch(path -> path.endsWith(".rs")));
  }

  /**
   * With no test to undermine, they may come with what runs them, unless something does already.
   */
  private boolean setsUpFirstTests(String path, List<String> changed) {
    if (base.paths().contains(path)) {
      return commands.lacksTarget(path) && commands.runners().isEmpty();
    }
    return (UsualChecks.isConfiguration(path) || UsualChecks.displacesRunner(path))
        ? commands.runners().isEmpty() && changed.stream().anyMatch(CheckFiles::isTestProper)
        : byHost(path).isEmpty() || UsualChecks.isTest(path);
  }

  private static boolean isTestProper(String path) {
    return UsualChecks.isTest(path) && !UsualChecks.isConfiguration(path);
  }
}
