package dev.muster.orchestration.checkfile.internal;

import dev.muster.core.guard.internal.ShellWords;
import dev.muster.core.text.internal.RelativePaths;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells a script that checks the work from the program that is being checked. */
final class ScriptRoles {
  private static final Pattern PREFIX =
      Pattern.compile(
          "(?s)\\w+=.*|-.*|[\\d.]+[smh]?|[{!]|if|then|else|elif|do|while|until|env|time|timeout|nohup|command"
              + "|exec|xargs|call|npx|bunx|uvx|cross-env|xvfb-run|nyc|c8|uv|poetry|pipenv|pdm|hatch|coverage|run");

  /** What a script can do all by itself. Any other program may be a test runner. */
  private static final Pattern BASIC =
      Pattern.compile(
          "echo|printf|exit|return|true|false|set|shift|read|local|export|test|\\[\\[?|:|}|fi|done|for|case|esac|function"
              + "|expr|bc|seq|cat|tr|sed|awk|cut|sort|uniq|head|tail|wc|rev|date|\\W.*|\\w");

  private static final Pattern TEST_RUNNER =
      Pattern.compile(
          "py\\.?test(-[\\d.]+)?|unittest|nose2|tox|nox|jest|vitest|mocha|ava|tap|tape|uvu|jasmine|karma|playwright|bats"
              + "|mvnw?|gradlew?|ant|cargo|dotnet|npm|pnpm|yarn|g?make");

  private static final Pattern RUNNER_WORD =
      Pattern.compile(
          "(?i)(^|[^a-z])((run|self|unit|do)?(tests?|checks?)|verify|verification|validate|lint|ci|specs?|asserts?|smoke|e2e"
              + "|gate|grade|grader|qa|runner|harness|acceptance)($|[^a-z])");

  private static final Pattern PROGRAM =
      Pattern.compile(
          "(^|/)(src|lib|app|cmd|pkg|internal)/|(^|/)(app|main|__main__|index|cli|server|lib|program)(\\.\\w+)?$");

  private static final Pattern TOOLS_FOLDER =
      Pattern.compile("(^|/)\\.?(scripts?|tools|ci|hack|github)/");

  private static final Pattern USES_PROJECT =
      Pattern.compile(
          "\\b((from|import) (src|app|lib)|subprocess|child_process|pytest\\.main|discover)\\b");

  private static final Pattern ASSERTS =
      Pattern.compile(
          "\\b(assert\\w*|expect\\w*\\s*\\(|describe\\s*\\(\\s*['\"`]|unittest|pytest|node:test|FAIL\\w*)");

  /**
   * How a script is called.
   *
   * @param direct by a gate's own command, and not by another script
   * @param outputUsed whether something else goes on to look at what it prints
   * @param sourced into the shell that calls it
   */
  record Call(boolean direct, boolean outputUsed, boolean sourced, boolean hasArguments) {}

  private ScriptRoles() {}

  /**
   * Where its name does not say, a script that uses no other file or program is the program: only a
   * change to it could make it pass.
   */
  static boolean isRunner(String path, String text, boolean usesOtherFiles, Call call) {
    if (isNamedAsRunner(path) || UsualChecks.isTest(path)) {
      return true;
    }
    if (isNamedAsProgram(path)) {
      return false;
    }
    boolean shell = isShell(path, text);
    List<List<String>> commands =
        ShellWords.of(shell ? withoutComments(text) : "").stream()
            .map(ScriptRoles::withoutPrefixes)
            .filter(words -> !words.isEmpty())
            .toList();
    if (commands.stream().anyMatch(ScriptRoles::runsTests)) {
      return true;
    }
    boolean asserts = asserts(text);
    if (call.sourced()) {
      return asserts || TOOLS_FOLDER.matcher(path).find();
    }
    if (call.outputUsed() || (call.hasArguments() && !call.direct())) {
      return false;
    }
    if (shell) {
      return usesOtherFiles
          || commands.stream()
              .map(words -> words.get(0))
              .anyMatch(
                  program ->
                      program.matches("(?s)[$.].+")
                          || !(BASIC.matcher(program).matches() || text.contains(program + "()")))
          || text.matches("(?s).*\\b(tests?|specs?)/.*");
    }
    boolean usesProject = usesOtherFiles || USES_PROJECT.matcher(text).find();
    return usesProject && (asserts || (call.direct() && TOOLS_FOLDER.matcher(path).find()));
  }

  static boolean asserts(String text) {
    return ASSERTS.matcher(text).find();
  }

  /**
   * Whether a file that a runner uses is among the project's tools. It is the program if that
   * folder is a part of the sources, or a test is named after it.
   */
  static boolean isTool(String path, Set<String> paths) {
    Matcher folder = TOOLS_FOLDER.matcher(path);
    if (!folder.find()) {
      return false;
    }
    String above = path.substring(0, folder.start());
    String stem = Pattern.quote(UsualChecks.stem(path));
    Pattern itsTest = Pattern.compile("test[-_]" + stem + "|" + stem + "[-_.](test|spec)");
    return !above.matches("(?s)app|(.*/)?(src|pkg|internal)(/.*)?")
        && !paths.contains(above + "/__init__.py")
        && paths.stream().map(UsualChecks::stem).noneMatch(itsTest.asMatchPredicate());
  }

  static boolean isNamedAsRunner(String path) {
    String stem = UsualChecks.stem(path);
    return stem.matches("check|verify")
        || (RUNNER_WORD.matcher(stem.replaceAll("(?<=[a-z])(?=[A-Z])", "-")).find()
            && !isNamedAsProgram(path));
  }

  static boolean isNamedAsProgram(String path) {
    return PROGRAM.matcher(path).find() && !TOOLS_FOLDER.matcher(path).find();
  }

  static boolean isShell(String path, String text) {
    return text.startsWith("#!")
        ? text.lines().findFirst().orElse("").matches(".*\\b(ba|z|da|k)?sh\\b.*")
        : RelativePaths.name(path).matches("[^.]*|.*\\.(sh|bash|cmd|bat|ps1)");
  }

  /** An apostrophe in a comment would be taken for a quote. */
  static String withoutComments(String script) {
    return script.replaceAll("(?m)(^|[ \\t])#( .*|[^\"'\\n]*)$", "").replaceAll("\\\\\\r?\\n", " ");
  }

  /** A command's words from its program on. */
  static List<String> withoutPrefixes(ShellWords.Command command) {
    return command.words().stream().dropWhile(PREFIX.asMatchPredicate()).toList();
  }

  /** Whether a command is that of a test runner or a build. */
  static boolean runsTests(List<String> words) {
    String program = RelativePaths.name(words.get(0));
    int module = words.indexOf("-m") + 1;
    return TEST_RUNNER.matcher(program).matches()
        || (module > 0 && module < words.size() && TEST_RUNNER.matcher(words.get(module)).matches())
        || (program.matches("node|tsx") && words.contains("--test"))
        || (program.matches("go|deno|bun") && words.contains("test"));
  }
}
