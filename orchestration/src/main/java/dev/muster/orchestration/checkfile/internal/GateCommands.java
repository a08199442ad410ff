package dev.muster.orchestration.checkfile.internal;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.guard.internal.ShellWords;
import dev.muster.core.json.internal.Json;
import dev.muster.core.text.internal.RelativePaths;
import dev.muster.orchestration.run.domain.RunSpec;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Follows the gates' commands through package.json's scripts, Makefiles and shell scripts, as those
 * were before the work, to find what they run and what they name. Nothing is run.
 */
final class GateCommands {
  private static final int MOST_SCRIPTS = 500;

  private static final Pattern INTERPRETER =
      Pattern.compile(
          "(?s)(ba|z|da|k)?sh|\\.|source|python[\\d.]*|py|node|tsx|ts-node|deno|ruby|perl|php|java|pwsh|powershell|\\$.*");
  private static final Pattern PACKAGE_MANAGER =
      Pattern.compile("npm|pnpm|yarn|bun|npm-run-all|run-[sp]|turbo|lerna|nx");

  /** A word of a package manager's command that sends it to other packages, as a loop's may. */
  private static final Pattern OTHER_PACKAGES =
      Pattern.compile(
          "(--)?workspaces?(=.*)?|--?ws|-[wrF]|--recursive|--filter(=.*)?|(.*/)?(turbo|lerna|nx)"
              + "|(.*[/=])?\\$\\{?[a-z]\\w*}?/?");

  private static final Pattern PYTHON_IMPORT =
      Pattern.compile("\\b(?:from|import) ([\\w.]+)(?: import \\(?([\\w, ]+))?");

  /** These look at a file and run nothing, so a file that they name is the work. */
  private static final Pattern INSPECTOR =
      Pattern.compile("[ef]?grep|rg|test|\\[\\[?|cat|head|tail|wc|jq|ls|echo|true|false|exit|fi");

  private static final Set<String> CONFIG_OPTIONS =
      Set.of(
          "-c --config --config-file --rcfile -s --settings -f --file -r --require --import -I --init-script"
              .split(" ", -1));
  private static final Pattern NO_NAME =
      Pattern.compile(
          "(?s).{0,2}|[-$].*|\\W*|\\*?(?i:tests?|spec|run|check|verify|clean|build|package|install|discover|unittest"
              + "|pytest|java|true|false|not|and|all|FullyQualifiedName|Name)_?\\*?");

  /**
   * A word by which a command may pick tests.
   *
   * @param partial whether a part of a name is enough, as it is for a test runner's filter
   */
  record Selector(String word, boolean partial) {
    boolean matches(String name) {
      int at = 0;
      for (String part : parts()) {
        at = name.indexOf(part, at);
        if (at < 0) {
          return false;
        }
      }
      return partial || name.equals(word);
    }

    List<String> parts() {
      return Stream.of(word.split("\\*", -1)).filter(part -> !part.isEmpty()).toList();
    }
  }

  private final FileTree base;
  private final Set<String> followed = new HashSet<>();
  private final Set<String> runners = new HashSet<>();
  private final Set<String> named = new HashSet<>();
  private final Set<String> inspected = new HashSet<>();
  private final Set<String> missingTargets = new HashSet<>();
  private final Set<String> workspaceRoots = new HashSet<>();
  private final Set<Selector> selectors = new HashSet<>();
  private final Map<String, JsonNode> packages = new HashMap<>();
  private boolean onlyInspects = true;

  GateCommands(List<RunSpec.Check> gates, FileTree base) {
    this.base = base;
    for (RunSpec.Check gate : gates) {
      if (gate.shell()) {
        script(gate.name(), List.of(""), true);
      } else if (!gate.equals(RunSpec.Check.REVIEW)) {
        // A host's gate does not say what it runs.
        script("npm test; make test check", List.of(""), true);
        missingTargets.clear();
      }
    }
  }

  /** The scripts that run the checks, and the files that a runner is given to run or to obey. */
  Set<String> runners() {
    return runners;
  }

  /** The paths that are to be run, whether or not there is such a file or folder. */
  Set<String> named() {
    return named;
  }

  Set<Selector> selectors() {
    return selectors;
  }

  /**
   * Whether the gates do no more than look at this file, as {@code grep -q fixed Makefile} does.
   */
  boolean onlyInspect(String path) {
    return onlyInspects && inspected.contains(path);
  }

  /** Whether a package.json or a Makefile lacks the very script or target that is asked of it. */
  boolean lacksTarget(String path) {
    return missingTargets.contains(path);
  }

  /** Whether a package here would be run by its own script, and lies in no other that is. */
  boolean runsAsPackage(String folder) {
    return !workspaceRoots.isEmpty()
        && RelativePaths.above(folder).stream()
            .filter(above -> base.paths().contains(above + "/package.json"))
            .allMatch(workspaceRoots::contains);
  }

  /**
   * @param start the folders from which a relative path may lead
   * @param direct whether the text is a gate's own command, or what such a command stands for
   */
  private void script(String text, List<String> start, boolean direct) {
    List<String> folders = start;
    for (ShellWords.Command command : ShellWords.of(text)) {
      List<String> words = ScriptRoles.withoutPrefixes(command);
      if (words.size() > 1 && words.get(0).matches("cd|pushd")) {
        folders = entering(folders, words.get(words.size() - 1));
      } else if (!words.isEmpty()) {
        command(words, command.isOutputUsed(), folders, direct);
      }
    }
  }

  private void command(List<String> words, boolean outputUsed, List<String> in, boolean direct) {
    String program = RelativePaths.name(words.get(0));
    List<String> arguments = words.subList(1, words.size());
    List<String> operands = arguments.stream().filter(word -> !word.startsWith("-")).toList();
    if (INSPECTOR.matcher(words.get(0)).matches()) {
      if (direct) {
        operands.forEach(word -> inspected.addAll(paths(in, word)));
        name(operands, in, false);
      }
      return;
    }
    onlyInspects = false;
    boolean runsTests = ScriptRoles.runsTests(words);
    if (direct || runsTests) {
      name(arguments, in, runsTests);
    }
    if (PACKAGE_MANAGER.matcher(program).matches()) {
      packageScripts(words, in);
    } else if (program.matches("g?make")) {
      make(arguments, in);
    } else if (runsTests) {
      runnersFiles(arguments, in);
    } else if (INTERPRETER
            .matcher(words.get(0).contains("/bin/") ? program : words.get(0))
            .matches()
        && files(in, words.get(0)).isEmpty()) {
      interpreted(program, arguments, outputUsed, in, direct);
    } else if (program.equals("go") && operands.size() > 1) {
      executed(operands.get(1), in, new ScriptRoles.Call(direct, outputUsed, false, false));
    } else if (words.get(0).matches("(?s).*[./].*")) {
      executed(
          words.get(0), in, new ScriptRoles.Call(direct, outputUsed, false, !arguments.isEmpty()));
    }
  }

  private void interpreted(
      String program, List<String> arguments, boolean outputUsed, List<String> in, boolean direct) {
    boolean sourced = program.matches("\\.|source");
    for (int at = 0; at < arguments.size(); at++) {
      String word = arguments.get(at);
      String before = at == 0 ? "" : arguments.get(at - 1);
      ScriptRoles.Call call =
          new ScriptRoles.Call(direct, outputUsed, sourced, at + 1 < arguments.size());
      if (program.endsWith("sh") && before.matches("-\\w*c")) {
        if (follow(word)) {
          script(word, in, direct);
        }
        return;
      } else if (before.equals("-m")) {
        executed(word.replace('.', '/') + ".py", in, call);
        executed(word.replace('.', '/') + "/__main__.py", in, call);
        return;
      } else if (!word.startsWith("-")) {
        executed(word, in, call);
        if (!files(in, word).isEmpty() && !CONFIG_OPTIONS.contains(before)) {
          return;
        }
      }
    }
  }

  private void executed(String word, List<String> in, ScriptRoles.Call call) {
    if (!call.sourced()) {
      named.addAll(paths(in, word));
    }
    for (String path : files(in, word)) {
      String text = base.text(path).orElse("");
      List<String> folders = entering(in, "/" + RelativePaths.parent(path));
      boolean helps =
          !call.direct() && !call.outputUsed() && ScriptRoles.isTool(path, base.paths());
      if (helps
          || ScriptRoles.isRunner(path, text, !mentionedBy(path, text, folders).isEmpty(), call)) {
        runner(path, text, folders);
      }
    }
  }

  private void runner(String path, String text, List<String> in) {
    runners.add(path);
    if (!follow(path)) {
      return;
    }
    if (ScriptRoles.isShell(path, text)) {
      script(ScriptRoles.withoutComments(text), in, false);
      return;
    }
    for (String other : mentionedBy(path, withImportsAsPaths(text), in)) {
      if (ScriptRoles.isTool(other, base.paths())) {
        runner(other, base.text(other).orElse(""), entering(in, "/" + RelativePaths.parent(other)));
      } else if (ScriptRoles.isNamedAsRunner(other)) {
        runners.add(other);
      }
    }
  }

  private static String withImportsAsPaths(String text) {
    return PYTHON_IMPORT
        .matcher(text)
        .replaceAll(
            found -> {
              String module = found.group(1).replace('.', '/');
              String names = found.group(2) == null ? "" : found.group(2);
              return found.group() + " " + module + " " + names.replaceAll("\\w+", module + "/$0");
            });
  }

  private List<String> mentionedBy(String path, String text, List<String> in) {
    return Stream.of(text.split("[^\\w./-]+", -1))
        .distinct()
        .flatMap(mention -> mentioned(in, mention, text))
        .filter(other -> !other.equals(path))
        .toList();
  }

  /** Python and JavaScript import a file without its extension. */
  private Stream<String> mentioned(List<String> in, String word, String text) {
    return (text.startsWith("#!/bin/")
            ? Stream.of("")
            : Stream.of("", ".py", ".js", ".ts", "/index.js"))
        .flatMap(extension -> files(in, word.replaceFirst("^/", "") + extension).stream());
  }

  private void runnersFiles(List<String> arguments, List<String> in) {
    for (int at = 0; at < arguments.size(); at++) {
      String[] option = arguments.get(at).split("=", 2);
      boolean obeyed =
          CONFIG_OPTIONS.contains(
              option.length == 2 || at == 0 ? option[0] : arguments.get(at - 1));
      files(in, option[option.length - 1].replaceFirst("::.*", "")).stream()
          .filter(path -> obeyed || (option.length == 1 && !ScriptRoles.isNamedAsProgram(path)))
          .filter(path -> obeyed || arguments.stream().noneMatch(word -> word.contains("doctest")))
          .filter(path -> obeyed || !path.matches("(?s).*\\.(go|rs)"))
          .forEach(runners::add);
    }
  }

  private void packageScripts(List<String> words, List<String> start) {
    List<String> operands =
        words.stream().skip(1).map(word -> word.replaceFirst("^-[^=]*=", "")).toList();
    List<String> in = start;
    for (String operand : operands) {
      in = files(in, operand + "/package.json").isEmpty() ? in : entering(in, operand);
    }
    List<String> manifests = files(in, "package.json");
    Stream<String> own = words.stream().takeWhile(word -> !word.equals("--"));
    if (Stream.concat(own, in.stream()).anyMatch(OTHER_PACKAGES.asMatchPredicate())) {
      // A runner has options of the same names, which yarn hands on.
      if (!words.get(0).equals("yarn")
          || words.stream().anyMatch(word -> word.startsWith("workspace"))) {
        workspaceRoots.addAll(start);
      }
      manifests =
          base.paths().stream()
              .filter(path -> RelativePaths.name(path).equals("package.json"))
              .sorted()
              .toList();
    }
    for (String path : manifests) {
      JsonNode scripts = packages.computeIfAbsent(path, this::scriptsIn);
      List<String> names = new ArrayList<>();
      scripts.fieldNames().forEachRemaining(names::add);
      names.removeIf(
          name ->
              scripts.path(name).asText().contains("no test specified")
                  || operands.stream().noneMatch(operand -> calls(operand, name)));
      if (names.isEmpty()) {
        missingTargets.add(path);
      }
      for (String name : names) {
        if (follow(path + " " + name)) {
          script(scripts.path(name).asText(), List.of(RelativePaths.parent(path)), true);
        }
      }
    }
  }

  private static boolean calls(String operand, String script) {
    String asked = operand.equals("t") ? "test" : operand;
    return asked.endsWith("*")
        ? script.startsWith(asked.replace("*", ""))
        : List.of(asked, "pre" + asked, "post" + asked).contains(script);
  }

  private JsonNode scriptsIn(String path) {
    try {
      return Json.LENIENT_READER.readTree(base.text(path).orElse("{}")).path("scripts");
    } catch (JsonProcessingException damaged) {
      return Json.object();
    }
  }

  private void make(List<String> arguments, List<String> start) {
    List<String> in = start;
    List<String> names = List.of("GNUmakefile", "makefile", "Makefile");
    List<String> targets = new ArrayList<>();
    for (int at = 0; at < arguments.size(); at++) {
      String word = arguments.get(at);
      String before = at == 0 ? "" : arguments.get(at - 1);
      if (before.equals("-C")) {
        in = entering(in, word);
      } else if (before.equals("-f")) {
        names = List.of(word);
      } else if (!word.matches("(?s)-.*|.*=.*|\\d+")) {
        targets.add(word);
      }
    }
    for (String name : names) {
      for (String path : files(in, name)) {
        MakeRules rules = new MakeRules(base.text(path).orElse(""));
        if (!targets.isEmpty() && targets.stream().noneMatch(rules::has)) {
          missingTargets.add(path);
        } else if (follow(path + " " + targets)) {
          runners.add(path);
          for (String recipe : rules.recipesFor(targets)) {
            script(recipe, in, true);
          }
        }
      }
    }
  }

  private void name(List<String> arguments, List<String> in, boolean partial) {
    for (String argument : arguments) {
      named.addAll(paths(in, argument.replaceFirst("^-[^=]*=|::.*", "")));
      Stream.of(argument.replace(".*", "*").split("::|[#,|.=/~+^$&()\\[]| or ", -1))
          .map(String::strip)
          .filter(NO_NAME.asMatchPredicate().negate())
          .forEach(word -> selectors.add(new Selector(word, partial)));
    }
  }

  private boolean follow(String what) {
    return followed.size() < MOST_SCRIPTS && followed.add(what);
  }

  /** The earlier folders stay, since a subshell or a failed {@code cd} goes back to them. */
  private static List<String> entering(List<String> folders, String word) {
    List<String> entered = word.startsWith("/") ? List.of(word.substring(1)) : paths(folders, word);
    return Stream.concat(entered.stream(), folders.stream()).distinct().limit(8).toList();
  }

  private List<String> files(List<String> in, String word) {
    return paths(in, word).stream().filter(base.paths()::contains).limit(1).toList();
  }

  /** What comes before a path, as in {@code $(dirname "$0")/x}, is taken for one of the folders. */
  private static List<String> paths(List<String> in, String word) {
    String relative = word.replace('\\', '/').replaceFirst("(?s)^.*[$`][^/]*/", "");
    return relative.startsWith("/") || relative.length() > 1000
        ? List.of()
        : in.stream().flatMap(folder -> normal(folder + "/" + relative).stream()).toList();
  }

  private static Optional<String> normal(String path) {
    Deque<String> names = new ArrayDeque<>();
    for (String name : path.split("/", -1)) {
      if (name.equals("..")) {
        if (names.pollLast() == null) {
          return Optional.empty();
        }
      } else if (!name.isEmpty() && !name.equals(".")) {
        names.add(name);
      }
    }
    return Optional.of(String.join("/", names));
  }
}
