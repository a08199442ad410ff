package dev.muster.convergence.names.internal.domain;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A place that surely gives a name its meaning.
 *
 * @param callable whether it is written with parameters, as a function is
 * @param owner the type that it is a member of, or else empty
 */
record Declaration(String name, Scope scope, int line, boolean callable, String owner) {
  /** Who can use a name. */
  enum Scope {
    /** The file itself, under the name that others import it by. */
    FILE,
    IMPORT,
    /** Other files only, since its own may still have the name. */
    EXPORT,
    TOP,
    MEMBER,
    PRIVATE,
    LOCAL
  }

  private static final int LONGEST_LINE = 400;
  private static final String TYPES =
      "class|interface|enum|struct|union|trait|record|object|protocol|module";
  private static final String KEYWORDS =
      TYPES + "|type|def|defp|defn|fn|func|fun|function|sub|proc|const|let|var|val|local|define";
  private static final Pattern KEYWORD = Pattern.compile(KEYWORDS);
  private static final String NAME = "\\$?(?<name>" + SourceFile.NAME + ")";
  private static final String MODIFIERS =
      "(?:(?:pub|pub\\(\\w++\\)|public|private|protected|readonly|static|async|abstract|get) )*+";

  private static final Pattern AFTER_KEYWORD =
      Pattern.compile(
          "(?:[@\\w]++(?:\\([^)]*+\\))? )*?[#(]?(?:"
              + KEYWORDS
              + ")(?: (?:mut|class|function|fn))?[ *]++(?:<[^<>]*+> )?"
              + "(?:\\([^)]*+\\) |\\w++(?:<[^<>]*+>)?\\.)?"
              + NAME
              + "(?:\\s*+(?:[(<\\[{=:;?!]|$)|(?<![=,]) (?!\\w++\\s*+[(=;])).*");
  private static final Pattern AFTER_TYPE =
      Pattern.compile(
          "(?!(?:"
              + Occurrence.BEFORE_USE
              + ")\\b)(?:} (?=\\w++;)|(?:@?[\\p{L}_][\\w.:]*+(?<!:)(?><[^()=;]*>)?(?:\\[])*+\\??[ *&]++|(?><[^()=;]*> ))+)"
              + NAME
              + "\\s*+(?:[(;]|=(?!=)|\\{ get).*");
  private static final Pattern ASSIGNED =
      Pattern.compile(
          "(?:(?:module\\.)?exports\\.|self\\.|this\\.|using )?"
              + NAME
              + "\\s*+(?::(?!:)[^=]++)?(?::?=(?![=>~])|<-|(?<= ):: ).*");
  private static final Pattern WITH_BODY =
      Pattern.compile(
          MODIFIERS
              + "(?!(?:for|catch|function|synchronized|"
              + Occurrence.BEFORE_USE
              + ")\\b)"
              + NAME
              + "\\s*+\\([^()\"]*+\\)\\s*+(?::[^={;]++)?\\{.*");

  // These declare only in the body of a type.
  private static final Pattern BEFORE_TYPE = Pattern.compile(MODIFIERS + NAME + "[?!]?: .+");
  private static final Pattern SIGNATURE = Pattern.compile(MODIFIERS + NAME + "[<(].*");
  private static final Pattern GO_FIELD = Pattern.compile(NAME + "\\s++[\\w*\\[].*");
  private static final Pattern CONSTANT =
      Pattern.compile("(?:case )?" + NAME + "\\s*+(?:[,;({=].*)?");

  private static final Pattern OPENS_TYPE =
      Pattern.compile(
          "[^(=]*?\\b(?!object \\w++\\(|struct \\w++[ *]++\\w++\\()(?:type (\\w++) )?(?:"
              + TYPES
              + "|impl|defmodule|extension)\\b(?!\\.)(?:<[^<>]*+>)?"
              + "(?: (?:class |[\\w:]++ for )?(?:\\w++(?:\\.|::))*+(\\w++))?.*");
  private static final Pattern OPENS_GROUP = Pattern.compile("namespace\\b.*|(?:const|var) \\(");
  private static final Pattern RECEIVER =
      Pattern.compile("func \\((?:\\w++ )?\\*?(\\w++)|\\bfun (?:<[^<>]*+> )?(\\w++)\\S*\\.$");

  Declaration(String name, Scope scope, int line) {
    this(name, scope, line, false, "");
  }

  static boolean isKeyword(String word) {
    return KEYWORD.matcher(word).matches();
  }

  boolean isMember() {
    return scope == Scope.MEMBER || scope == Scope.PRIVATE;
  }

  /** The line's own, and then the members of a type that is written on it. */
  static List<Declaration> on(SourceFile file, int line) {
    String words = file.line(line).strip();
    List<Declaration> all = new ArrayList<>();
    if (words.length() <= LONGEST_LINE) {
      read(file, line, words, file.opener(line)).ifPresent(all::add);
      if (!all.isEmpty() && typeOpenedBy(words).isPresent()) {
        parts(words).forEach(part -> read(file, line, part + ";", line).ifPresent(all::add));
      }
    }
    return all;
  }

  private static Optional<Declaration> read(SourceFile file, int line, String words, int opener) {
    String outer = opener == 0 ? "" : file.line(opener).strip();
    boolean top = opener == 0 || OPENS_GROUP.matcher(outer).matches();
    boolean inType = typeOpenedBy(outer).isPresent();
    if (!top && !inType && (outer.endsWith("(") || words.endsWith(","))) {
      return Optional.empty(); // An argument.
    }
    List<Pattern> forms = new ArrayList<>(List.of(AFTER_KEYWORD, AFTER_TYPE, ASSIGNED, WITH_BODY));
    if (outer.equals("const (") || (inType && outer.matches("[^(]*\\benum\\b.*"))) {
      forms.add(CONSTANT);
    } else if (inType) {
      forms.add(file.language.is("go") ? GO_FIELD : BEFORE_TYPE);
      forms.addAll(file.language.is("go", "js") ? List.of(SIGNATURE) : List.of());
    }
    return forms.stream()
        .map(form -> form.matcher(words))
        .filter(Matcher::matches)
        .findFirst()
        .map(
            found -> {
              Matcher receiver = RECEIVER.matcher(words.substring(0, found.start("name")));
              Scope scope = top ? Scope.TOP : Scope.LOCAL;
              String owner = "";
              if (receiver.find()) {
                scope = Scope.MEMBER;
                owner = requireNonNullElse(receiver.group(1), receiver.group(2));
              } else if (inType || words.startsWith("self.") || words.startsWith("this.")) {
                scope = words.startsWith("private ") ? Scope.PRIVATE : Scope.MEMBER;
                owner = typeAround(file, opener);
              } else if (top && words.startsWith("static ") && file.path.endsWith(".c")) {
                scope = Scope.PRIVATE;
              }
              boolean callable =
                  words.substring(found.end("name")).matches("(?:<[^()]*>)?\\s*+\\(.*")
                      && typeOpenedBy(words).isEmpty();
              return new Declaration(found.group("name"), scope, line, callable, owner);
            });
  }

  /** Its name, which is empty if it has none. */
  private static Optional<String> typeOpenedBy(String words) {
    return Optional.of(OPENS_TYPE.matcher(words))
        .filter(Matcher::matches)
        .map(found -> requireNonNullElse(found.group(1), requireNonNullElse(found.group(2), "")));
  }

  private static String typeAround(SourceFile file, int opener) {
    return file.outwards(opener).stream()
        .flatMap(line -> typeOpenedBy(file.line(line).strip()).stream())
        .findFirst()
        .orElse("");
  }

  /** What lies between commas, semicolons and bodies, just inside a line's outermost brackets. */
  private static Stream<String> parts(String words) {
    StringBuilder parts = new StringBuilder();
    int depth = 0;
    for (int at = 0; at < words.length(); at++) {
      char next = words.charAt(at);
      depth -= next == ')' || next == '}' ? 1 : 0;
      parts.append(depth < 1 || (depth == 1 && (next == ',' || next == ';')) ? '\n' : next);
      parts.append(depth == 1 && next == '}' ? "\n" : "");
      depth += next == '(' || next == '{' ? 1 : 0;
    }
    return parts.toString().lines().map(String::strip).filter(part -> !part.isEmpty());
  }
}
