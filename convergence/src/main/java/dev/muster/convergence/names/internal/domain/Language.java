package dev.muster.convergence.names.internal.domain;

import static java.util.stream.Collectors.toUnmodifiableMap;

import dev.muster.core.text.internal.RelativePaths;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The little that must be known of a file's language. An extension that is not listed is a language
 * of its own, with the commonest comments and literals.
 *
 * @param family the same for languages that can use each other's names
 * @param notCode matches a comment or a literal
 */
record Language(String family, Pattern notCode) {
  private static final String SLASHES = "//[^\\n]*+|/\\*.*?(?:\\*/|\\z)";
  private static final String HASH = "(?<![$\\w{])#(?!define\\b)[^\\n]*+";
  private static final String DASHES = "--[^\\n]*+";
  private static final String DOUBLE = "\"\"\".*?(?:\"\"\"|\\z)|\"(?:[^\"\\\\\\n]++|\\\\.)*+\"";
  private static final String SINGLE = "'{3}.*?(?:'{3}|\\z)|'(?:[^'\\\\\\n]++|\\\\.)*+'";
  private static final String CHARACTER = "'(?:[^'\\\\\\n]|\\\\[^\\n]{1,9}?)'";
  private static final String BACKTICK = "`(?:[^`\\\\]++|\\\\.)*+`";

  private static final String HERE_DOCUMENT =
      "<<<?[~-]?['\"]?([A-Z_]{2,}+).*?(?:\\n[ \\t]*+\\1\\b|\\z)";
  private static final String REGEX = "(?<=[=(,:]|[=(,:] )/(?![/*>])(?:[^/\\\\\\n]++|\\\\.)++/";
  private static final String JSX_TEXT = "(?<=[\\w\"}]>)[^<>{}()=;]++(?=</|\\{)";
  private static final Pattern INTERPOLATED = Pattern.compile("(?<!\\{)\\{[^{}\"'`:!\\n]++[}:!]");

  /** Names that a language has too, so that a use may outlive the project's. */
  private static final Pattern BUILT_IN =
      Pattern.compile(
          "py:(?:abs|all|any|bool|bytes|dict|filter|float|format|hash|id|input|int|iter|len|list"
              + "|map|max|min|next|object|open|print|range|round|set|sorted|str|sum|type|zip|\\w+Error)"
              + "|js:(?:fetch|process|crypto|performance|Buffer|Map|Promise|Request|Response|Set|URL)"
              + "|go:(?:any|clear|max|min)");

  private static final Pattern USUAL = pattern(SLASHES, HASH, DOUBLE, SINGLE);

  /** Prose, data and markup, in which a word is no name. */
  private static final Set<String> NOT_CODE =
      Set.of(
          ("md markdown mdx txt text rst adoc org tex json jsonl yaml yml toml ini cfg conf env"
                  + " properties xml html htm css scss less svg csv tsv lock sum mod map snap log po"
                  + " pot patch diff ipynb out golden 1")
              .split(" "));

  private static final Map<String, Language> KNOWN =
      Stream.of(
              family("java kt kts scala groovy", SLASHES, DOUBLE, SINGLE),
              family(
                  "js jsx mjs cjs ts tsx mts cts vue svelte",
                  SLASHES,
                  DOUBLE,
                  SINGLE,
                  BACKTICK,
                  REGEX,
                  JSX_TEXT),
              family("c h cc cpp cxx hh hpp m mm", SLASHES, DOUBLE, CHARACTER),
              family("go", SLASHES, DOUBLE, CHARACTER, "`[^`]*+`"),
              family("rs", SLASHES, "\"(?:[^\"\\\\]++|\\\\.)*+\"", CHARACTER),
              family("py pyi", "#[^\\n]*+", DOUBLE, SINGLE),
              family("sh bash zsh", HERE_DOCUMENT, HASH, SINGLE),
              family(
                  "rb rake",
                  HERE_DOCUMENT,
                  "(?<![^\\n])=begin.*?(?:\\n=end|\\z)",
                  HASH,
                  DOUBLE,
                  SINGLE),
              family("php", HERE_DOCUMENT, SLASHES, HASH, DOUBLE, SINGLE),
              family("ex exs", HASH, DOUBLE),
              family("pl pm t", HERE_DOCUMENT, HASH, DOUBLE, SINGLE),
              family("lua", "--\\[\\[.*?(?:]]|\\z)", DASHES, DOUBLE, SINGLE),
              family("hs", "\\{-.*?(?:-}|\\z)", DASHES, DOUBLE),
              family("sql", DASHES, SLASHES, SINGLE))
          .flatMap(Function.identity())
          .collect(toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));

  /** Empty for what is not source code. */
  static Optional<Language> of(String path) {
    String name = RelativePaths.name(path);
    int dot = name.lastIndexOf('.');
    String extension = name.substring(dot + 1).toLowerCase(Locale.ROOT);
    return dot <= 0 || NOT_CODE.contains(extension)
        ? Optional.empty()
        : Optional.of(KNOWN.getOrDefault(extension, new Language(extension, USUAL)));
  }

  boolean is(String... families) {
    return List.of(families).contains(family);
  }

  boolean covers(String path) {
    return of(path).filter(other -> other.is(family)).isPresent();
  }

  /** Whether a file sees no name of its neighbours unless it imports it. */
  boolean hasFileScope() {
    return is("py", "js", "rs");
  }

  boolean isBuiltIn(String name) {
    return BUILT_IN.matcher(family + ":" + name).matches();
  }

  /**
   * A text of the same length and lines, with comments blank, and literals blank in quotes but for
   * the code that is interpolated in them.
   */
  String mask(String text) {
    char[] code = text.toCharArray();
    Matcher found = notCode.matcher(text);
    while (found.find()) {
      boolean literal = "\"'`".indexOf(code[found.start()]) >= 0;
      for (int at = found.start(); at < found.end(); at++) {
        code[at] = code[at] == '\n' ? '\n' : ' ';
      }
      if (literal) {
        code[found.start()] = '"';
        code[found.end() - 1] = '"';
        keepInterpolated(text, found.start(), found.end(), code);
      }
    }
    return new String(code).replace('\r', ' ');
  }

  private void keepInterpolated(String text, int start, int end, char[] code) {
    boolean prefixed = is("py", "cs") && start > 0 && "f$".indexOf(text.charAt(start - 1)) >= 0;
    char quote = text.charAt(start);
    String sign = is("js") && quote == '`' ? "$" : is("rb", "ex") && quote == '"' ? "#" : "";
    if (prefixed || !sign.isEmpty()) {
      for (Matcher part = INTERPOLATED.matcher(text).region(start, end); part.find(); ) {
        if (text.startsWith(sign, part.start() - 1)) {
          text.getChars(part.start(), part.end(), code, part.start());
          code[part.start()] = '(';
          code[part.end() - 1] = ')';
        }
      }
    }
  }

  private static Stream<Map.Entry<String, Language>> family(String extensions, String... notCode) {
    List<String> all = List.of(extensions.split(" "));
    Language language = new Language(all.get(0), pattern(notCode));
    return all.stream().map(extension -> Map.entry(extension, language));
  }

  private static Pattern pattern(String... alternatives) {
    return Pattern.compile(String.join("|", alternatives), Pattern.DOTALL);
  }
}
