package dev.muster.convergence.names.internal.domain;

import dev.muster.convergence.change.domain.LineRange;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A line that surely gives a name its meaning.
 *
 * @param reach the lines of its file that can see it
 * @param callable whether it is written with parameters, as a function is
 */
record Declaration(String name, Scope scope, int line, LineRange reach, boolean callable) {
  /** Who can use a name. */
  enum Scope {
    /** The file itself, under the name that others import it by. */
    FILE,
    IMPORT,
    TOP,
    MEMBER,
    PRIVATE,
    LOCAL
  }

  private static final String TYPES =
      "class|interface|enum|struct|union|trait|record|object|protocol|module";
  private static final String KEYWORDS =
      TYPES + "|type|def|defp|defn|fn|func|fun|function|sub|proc|const|let|var|val|local|define";
  private static final Pattern KEYWORD = Pattern.compile(KEYWORDS);
  private static final String NAME = "\\$?(?<name>" + SourceFile.NAME + ")";

  /** After a keyword; after a type; assigned; and with a body but no keyword. */
  private static final List<Pattern> FORMS =
      Stream.of(
              "(?:[@\\w]++(?:\\([^)]*+\\))? )*?[#(]?(?:"
                  + KEYWORDS
                  + ")(?: (?:mut|class|function|fn))?[ *]++(?:\\([^)]*+\\) |self\\.|\\w++\\.)?"
                  + NAME
                  + "(?:\\s*+(?:[(<\\[{=:;?!]|$)|(?<![=,]) (?!\\w++\\s*+[(=;])).*",
              "(?!(?:"
                  + Occurrence.BEFORE_USE
                  + ")\\b)(?:@?[\\p{L}_][\\w.:]*+(?<!:)(?:<[^()=;]*>)?(?:\\[])*+\\??[ *&]++)+"
                  + NAME
                  + "\\s*+(?:[(;]|=(?!=)|\\{ get).*",
              "(?:(?:module\\.)?exports\\.|self\\.|this\\.)?"
                  + NAME
                  + "\\s*+(?::[^=]++)?(?::?=(?![=>~])|<-).*(?<!,)",
              "(?:(?:async|static|get) )*+(?!(?:for|catch|function|synchronized|"
                  + Occurrence.BEFORE_USE
                  + ")\\b)"
                  + NAME
                  + "\\s*+\\([^()\"]*+\\)\\s*+(?::[^={;]++)?\\{.*")
          .map(Pattern::compile)
          .toList();

  private static final Pattern CONSTANT =
      Pattern.compile("(?=[A-Z])" + NAME + "\\s*+(?:[,;({].*)?");
  private static final Pattern OPENS_TYPE =
      Pattern.compile(
          "[^(=]*?\\b(?:" + TYPES + "|impl|namespace|defmodule|extension)\\b.*|(?:const|var) \\(");
  private static final Pattern IS_OWN_FIELD = Pattern.compile("(?:self|this)\\..*");
  private static final int LONGEST_LINE = 400;

  static boolean isKeyword(String word) {
    return KEYWORD.matcher(word).matches();
  }

  static Declaration of(String name, Scope scope, int line) {
    return new Declaration(name, scope, line, new LineRange(1, Integer.MAX_VALUE), false);
  }

  static Optional<Declaration> on(SourceFile file, int line) {
    String words = file.line(line).strip();
    if (words.length() > LONGEST_LINE) {
      return Optional.empty();
    }
    return Stream.concat(FORMS.stream(), Stream.of(CONSTANT))
        .map(form -> form.matcher(words))
        .filter(Matcher::matches)
        .findFirst()
        .flatMap(found -> scoped(file, line, words, found));
  }

  private static Optional<Declaration> scoped(
      SourceFile file, int line, String words, Matcher found) {
    int opener = file.opener(line);
    String outer = opener == 0 ? "" : file.line(opener).strip();
    boolean argument = outer.endsWith("(") && !OPENS_TYPE.matcher(outer).matches();
    if (argument || (found.pattern().equals(CONSTANT) && !outer.matches("[^(]*\\benum\\b.*"))) {
      return Optional.empty();
    }
    Scope scope;
    if (opener == 0) {
      scope = words.startsWith("func (") ? Scope.MEMBER : Scope.TOP;
    } else if (OPENS_TYPE.matcher(outer).matches() || IS_OWN_FIELD.matcher(words).matches()) {
      scope = words.startsWith("private ") ? Scope.PRIVATE : Scope.MEMBER;
    } else {
      scope = Scope.LOCAL;
    }
    return Optional.of(
        new Declaration(
            found.group("name"),
            scope,
            line,
            scope == Scope.LOCAL
                ? new LineRange(line, file.endOfBlock(opener))
                : new LineRange(1, Integer.MAX_VALUE),
            words.substring(found.end("name")).stripLeading().startsWith("(")));
  }
}
