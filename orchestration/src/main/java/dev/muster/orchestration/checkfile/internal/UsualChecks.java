package dev.muster.orchestration.checkfile.internal;

import dev.muster.core.text.internal.RelativePaths;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Knows by its path what Java, JavaScript, Python, Go, Rust and .NET projects check with. */
final class UsualChecks {
  /** Whatever its packages are called, this is the program. */
  private static final Pattern MAIN_SOURCES = Pattern.compile("(^|/)src/main/");

  private static final Pattern TEST_FOLDER =
      Pattern.compile(
          "(?i:(^|/)(tests?|specs?|e2e|cypress|fixtures|test[-_]?(data|cases|suite|utils?|helpers?|fixtures|support)"
              + "|(expected|goldens?)([-_]?(files|out|outputs?|results?|data))?|baselines"
              + "|([\\w.-]+\\.\\w+-)?snapshots|__\\w+_snapshots__"
              + "|(unit|integration|functional|acceptance)[-_]?tests?|__(tests?|fixtures|snapshots|mocks)__)(/|$))"
              + "|^(testing|checks|t)/|(^|/)src/(it|\\w+Test)/|(^|/)[\\w.]*(Tests|\\.Test|\\.Specs)/");

  private static final Pattern TEST_FILE =
      Pattern.compile(
          "(?s)((run[-_]?)?tests?([-_.].*)?|.*[-_.](tests?|spec|cy)(-d)?)\\.(py|[cm]?[jt]sx?|sh|bash)"
              + "|.*_test\\.go|(.*_)?tests?\\.rs|conftest\\.py"
              + "|(Test[A-Z].*|.*(Tests?|TestCase|[a-z]IT))\\.(java|kt|groovy|scala|cs|fs|vb)"
              + "|.*\\.(snap|snapshot|ambr|golden|expected|bats|feature|(approved|verified)\\.\\w+)"
              + "|(expected|golden)([-_.].*)?|.*[-_.](expected|golden)\\.(txt|out|json|csv|xml|html|ya?ml)");

  /**
   * Source code in a folder that a program may have too, with a name that says nothing of tests.
   */
  private static final Pattern DOUBTFUL =
      Pattern.compile(
          "((?:.*/)?(?:src|lib|app|pkg|internal)/(?:.*/)?)((?:specs?|snapshots|baselines)/)"
              + "((?!.*(?:[Ss]pec|[Hh]elper)).*\\.(?:[cm]?[jt]sx?|py|go|rs|java|kt|cs|rb|sh|c|cpp|h))");

  private static final Pattern CONFIGURATION =
      Pattern.compile(
          "(?s)(GNUm|[Mm])akefile|.*\\.mk|\\.?[Jj]ustfile|Taskfile\\.ya?ml"
              + "|pom\\.xml|mvnw(\\.cmd)?|build\\.xml|testng\\.xml|junit-platform\\.properties"
              + "|.*\\.gradle(\\.kts)?|gradle\\.properties|gradlew(\\.bat)?|checkstyle.*\\.xml"
              + "|package\\.json|\\.(npm|yarn|mocha|nyc|c8|tap|babel|swc|eslint)rc(\\..*)?|\\.eslintignore"
              + "|(jest|vitest|vite|karma|playwright|cypress|ava|babel|eslint|wdio|mocha)[-.](.*\\.)?(conf|config|setup|workspace|preset)\\..*"
              + "|pnpm-workspace\\.yaml|(lerna|turbo|nx)\\.json"
              + "|mocha\\.opts|jasmine\\.json|setupTests\\..*|tsconfig(\\..*)?\\.json|bunfig\\.toml|node\\.config\\.json"
              + "|pyproject\\.toml|setup\\.cfg|tox\\.(ini|toml)|\\.?pytest\\.(ini|toml)|noxfile\\.py|\\.coveragerc"
              + "|(conftest|sitecustomize|usercustomize)\\.py|\\.?mypy\\.ini|\\.?ruff\\.toml|\\.flake8|\\.?pylintrc"
              + "|go\\.work|\\.golangci\\.\\w+|Cargo\\.toml|nextest\\.toml|\\.?clippy\\.toml"
              + "|.*\\.((cs|fs|vb)proj|slnx?|slnf|runsettings)|Directory\\.Build\\.(props|targets|rsp)|xunit\\.runner\\.json");

  private static final Pattern CONFIGURATION_PATH =
      Pattern.compile(
          "(^|/)(\\.mvn|\\.cargo|buildSrc|gradle/wrapper|node_modules/\\.bin)(/|$)"
              + "|META-INF/services/org\\.(junit|testng)\\.");

  /** Python finds these before the real ones, and Go leaves a nested module's tests out. */
  private static final Pattern DISPLACES_RUNNER =
      Pattern.compile("^(src/)?(_?pytest|unittest|doctest|nose2?)(\\.py$|/)|/go\\.mod$");

  private static final Pattern MODULE =
      Pattern.compile(
          "(?s)pom\\.xml|build\\.gradle(\\.kts)?|package\\.json|tsconfig(\\..*)?\\.json|pyproject\\.toml|setup\\.cfg"
              + "|go\\.mod|Cargo\\.toml|.*\\.(cs|fs|vb)proj|Makefile");

  private UsualChecks() {}

  /** A test, or a fixture, helper or snapshot of one. */
  static boolean isTest(String path) {
    String[] aroundMain = MAIN_SOURCES.split(path, 2);
    return TEST_FOLDER.matcher(aroundMain[0]).find()
        || (aroundMain.length == 1 && TEST_FILE.matcher(RelativePaths.name(path)).matches());
  }

  /**
   * The folder, with its slash, if only its name makes this a test, and it may be the program's.
   */
  static Optional<String> doubtfulFolder(String path) {
    Matcher parts = DOUBTFUL.matcher(path);
    return parts.matches() && !isTest(parts.group(1) + parts.group(3))
        ? Optional.of(parts.group(1) + parts.group(2))
        : Optional.empty();
  }

  /** What tells a runner or a build what to do. */
  static boolean isConfiguration(String path) {
    return CONFIGURATION.matcher(RelativePaths.name(path)).matches()
        || CONFIGURATION_PATH.matcher(path).find();
  }

  /** Whether adding this file would change which runner runs, or on what. */
  static boolean displacesRunner(String path) {
    return DISPLACES_RUNNER.matcher(path).find();
  }

  /** Whether it describes the build of its own folder, and has no say in any other. */
  static boolean describesModule(String path) {
    return MODULE.matcher(RelativePaths.name(path)).matches();
  }

  /** A file's name without its last extension. */
  static String stem(String path) {
    return RelativePaths.name(path).replaceFirst("(?<=.)\\.[^.]*$", "");
  }
}
