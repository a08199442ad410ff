package dev.muster.convergence.names.internal.domain;

import static java.util.Objects.requireNonNullElse;

import dev.muster.core.text.internal.RelativePaths;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One thing that an import statement brings into a file.
 *
 * @param module where from, with {@code /} between names; from the root if it starts with one
 * @param name what; {@code *} for all of the module's names, and empty for the module itself
 * @param bound what the file calls it
 * @param start of the statement in the file's text
 */
record Import(String module, String name, String bound, int start, int end) {
  private static final int MOST = 2_000;
  private static final String LITERAL = "(?<literal>\" *+\")";
  private static final Pattern FROM =
      compile(
          "^[ \\t]*+from ++(?<module>[\\w.]++) ++import ++(?<names>\\([^()]*+\\)|(?:.*\\\\\\n)*+.*+)");
  private static final Pattern FROM_LITERAL =
      compile(
          "^[ \\t]*+(?:import|export) (?<names>[\\w$ ,*]*?(?:\\{[\\w$\\s,]*+}\\s*+)?)\\bfrom\\s*+"
              + LITERAL);
  private static final Pattern REQUIRE =
      compile(
          "\\b(?:const|let|var|local)\\s\\s*+(?<names>[\\w$]++|\\{[\\w$\\s,:]*+})\\s*+=\\s*+require\\s*+\\(?"
              + LITERAL
              + "(?!\\)?[.(])");
  private static final Pattern REQUIRE_ONE =
      compile("\\brequire\\(" + LITERAL + "\\)\\.(?<names>\\w++)");
  private static final Pattern GO_IMPORT =
      compile("^(?:import[ \\t]++|[ \\t]++)(?:(?<names>[\\w.]++)[ \\t]++)?" + LITERAL + " *+$");
  private static final Pattern PATH =
      compile(
          "^[ \\t]*+(?:pub(?:\\(\\w++\\))? )?(?:import|use) ++(?:static ++|function ++)?"
              + "(?<module>(?:\\w++(?:\\.|::|\\\\))*+)(?<names>\\{(?:[^;{}]++|\\{[^;{}]*+})*+}|[\\w*, ]++)[ ;]*+$");
  private static final Pattern ITEM =
      Pattern.compile(
          "(?<![\\w$*])([\\w$*]++)(?:(?:\\s++as\\s|\\s*+:(?!:)|\\s*+=>)\\s*+([\\w$]++))?\\s*+(?:[,)}]|\\z)");
  private static final Pattern GO_CODE = compile("^(?:func|type|var|const)\\b");
  private static final Pattern PACKAGE_FILE = Pattern.compile("(?:^|/)(?:__init__|index|mod)$");

  static List<Import> allIn(SourceFile file) {
    List<Import> all = new ArrayList<>();
    if (file.language.is("go")) {
      Matcher code = GO_CODE.matcher(file.code);
      Matcher found = GO_IMPORT.matcher(file.code);
      found.region(0, code.find() ? code.start() : file.code.length());
      while (all.size() < MOST && found.find()) {
        String module = literal(file, found);
        String bound = requireNonNullElse(found.group("names"), RelativePaths.name(module));
        all.add(
            new Import(module, bound.equals(".") ? "*" : "", bound, found.start(), found.end()));
      }
      return all;
    }
    for (Pattern form : List.of(FROM, FROM_LITERAL, REQUIRE, PATH)) {
      boolean quoted = form.equals(FROM_LITERAL) || form.equals(REQUIRE);
      for (Matcher found = form.matcher(file.code); all.size() < MOST && found.find(); ) {
        String module = quoted ? literalModule(file, found) : dottedModule(file, found);
        String names = found.group("names").strip();
        for (Matcher item = ITEM.matcher(names); all.size() < MOST && item.find(); ) {
          String name = item.group(1);
          String bound = requireNonNullElse(item.group(2), name);
          boolean whole = quoted && !bound.equals("*") && names.lastIndexOf('{', item.start()) < 0;
          // Python's "import a.b" gives the file a, and not b.
          if (form.equals(PATH) && file.language.is("py") && item.group(2) == null) {
            bound = (found.group("module") + name).split("\\.", 2)[0];
          }
          all.add(new Import(module, whole ? "" : name, bound, found.start(), found.end()));
        }
      }
    }
    for (Matcher found = REQUIRE_ONE.matcher(file.code); all.size() < MOST && found.find(); ) {
      all.add(
          new Import(
              literalModule(file, found), found.group("names"), "", found.start(), found.end()));
    }
    return all;
  }

  /** A file's path as an import names it. */
  static String moduleOf(String path) {
    return PACKAGE_FILE.matcher(path.replaceFirst("(?:\\.d)?\\.\\w++$", "")).replaceFirst("");
  }

  /** Whether it takes a name from this file. */
  boolean isFrom(String path) {
    return !name.isEmpty() && names(module, path);
  }

  /** Whether what it brings is this file as a whole, or the class that the file is named for. */
  boolean isOf(String path) {
    if (path.endsWith(".go")) {
      return path.contains("/") && module.endsWith("/" + RelativePaths.parent(path));
    }
    boolean joined = name.isEmpty() || module.isEmpty() || module.endsWith("/");
    return names(module + (joined ? "" : "/") + name, path);
  }

  /** Whether it takes a name from a package that holds this file, and may pass the name on. */
  boolean isFromAbove(String path) {
    return RelativePaths.above(path).stream().anyMatch(folder -> isFrom(folder + "/index"))
        || (path.endsWith("src/lib.rs") && isBare() && !module.equals("std"));
  }

  /** Whether it may bring this file, or a name that the file declares. */
  boolean mayReach(String path) {
    return isOf(path) || isFrom(path) || isFromAbove(path);
  }

  /** Whether its module has one name only, and so may as well be one of the language's own. */
  boolean isBare() {
    return !module.contains("/");
  }

  private static boolean names(String module, String path) {
    String own = "/" + moduleOf(path);
    return module.startsWith("/") ? own.equals(module) : own.endsWith("/" + module);
  }

  private static String literal(SourceFile file, Matcher found) {
    return file.text.substring(found.start("literal") + 1, found.end("literal") - 1);
  }

  private static String literalModule(SourceFile file, Matcher found) {
    String module = literal(file, found);
    if (!file.language.is("js")) {
      return module.replace('.', '/');
    }
    String path = moduleOf(module.matches(".*\\.[cm]?[jt]sx?") ? module : module + ".js");
    if (module.startsWith(".")) {
      return relative(file, path);
    }
    // Any other is a package's, and no file's.
    return module.matches("[@~]/.*") ? path.substring(2) : "package:" + path;
  }

  private static String dottedModule(SourceFile file, Matcher found) {
    String module = found.group("module");
    String names = module.replaceAll("^\\.++|^(?:crate|self|super)::|[.:\\\\]++$", "");
    String path = names.replaceAll("[.:\\\\]++", "/");
    int dots = module.length() - module.replaceFirst("^\\.++", "").length();
    return dots > 0 ? relative(file, "../".repeat(dots - 1) + path) : path;
  }

  private static String relative(SourceFile file, String path) {
    Deque<String> names = new ArrayDeque<>();
    for (String name : (RelativePaths.parent(file.path) + "/" + path).split("/", -1)) {
      if (name.equals("..")) {
        names.pollLast();
      } else if (!name.isEmpty() && !name.equals(".")) {
        names.add(name);
      }
    }
    return "/" + String.join("/", names);
  }

  private static Pattern compile(String regex) {
    return Pattern.compile(regex, Pattern.MULTILINE);
  }
}
