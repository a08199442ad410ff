package dev.muster.convergence.names.internal.domain;

import static java.util.Objects.requireNonNullElse;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A place where a file's code has a name. */
record Occurrence(SourceFile file, int start, int end) {
  /** Words after which a name is used, where any other word would be its type or a keyword. */
  static final String BEFORE_USE =
      "return|new|throw|throws|raise|else|elif|elsif|if|unless|while|until|switch|match|case|when"
          + "|await|yield|in|of|is|not|and|or|assert|print|puts|echo|del|delete|typeof|instanceof"
          + "|extends|implements|with|except|rescue|go|defer|range|do|then|goto|from|import|use"
          + "|using|package|include|require|default";

  private static final Pattern USING_WORD = Pattern.compile(BEFORE_USE);
  private static final Pattern QUALIFIER =
      Pattern.compile(
          "(?:(?<![\\p{L}\\d_])(" + SourceFile.NAME + ")\\??)?(?:(?<!\\.)\\.|::\\$?|->)$");
  private static final Pattern WORD_BEFORE =
      Pattern.compile(
          "(?<![\\p{L}\\d_])(" + SourceFile.NAME + ")[>\\]?]*+(?: [*&]++|[*&]*+ ++)\\$?$");
  private static final Pattern ASSIGNED = Pattern.compile("\\s*+(?::?=(?![=~])|-> |<-).*");
  private static final Pattern DEFINED =
      Pattern.compile("\\s*+\\([^()]*+\\)\\s*+(?::[^={;]++)?\\{");
  private static final Pattern PART_OF_EXPRESSION = Pattern.compile("\\s*+(?:[(.\\[]|::|->).*");

  /** Parameters, loop variables and what is left of an assignment. */
  private static final Pattern BINDINGS =
      Pattern.compile(
          "\\b(?:def|fn|func|fun|function|sub|catch)\\b[^(\\n]*+(?:\\([^)]{0,500}+\\)[^(\\n:{=]*+)++"
              + "|\\([^()]{0,500}+\\)\\s*+(?::[^=\\n]*+)?(?:=>|->)"
              + "|^[ \\t]*+(?:async )?(?!if|while|switch)\\w++\\s*+\\([^()]{0,500}+\\)\\s*+[{:]"
              + "|\\b(?:for|foreach|lambda|case|global|nonlocal)\\b[^\\n]*?(?:\\bin\\b|\\bof\\b|:|$)"
              + "|\\b(?:let|const|var|val|my|local)\\b[^=;]{0,500}+"
              + "|^[^=(\\n]*+=(?!=)(?<![<>!]=)|(?<![^=(\\n;])[^=(\\n;]*+(?<=:)=|(?<!\\|)\\|[^|\\n]++\\|(?!\\|)",
          Pattern.MULTILINE);

  /** How many characters on each side of a name are searched for what binds it. */
  private static final int AROUND = 500;

  private static final Pattern BEFORE_EXPORT =
      Pattern.compile(
          "export (?:(?:async|declare|abstract) )*+(?:function\\*?|class|const|let|var|type|interface|enum) "
              + "|(?:module\\.)?exports\\."
              + "|(?:export (?:type )?|module\\.exports *+= *+)\\{(?:[^{}()]*(?:,|\\bas))?\\s*+");

  int line() {
    return file.lineAt(start);
  }

  Optional<Import> imported() {
    return file.imports().stream()
        .filter(one -> one.start() <= start && start < one.end())
        .min(Comparator.comparing(one -> !one.name().equals(name())));
  }

  /** What it is reached through, as in {@code that.name}: a name, or "" for an expression. */
  Optional<String> qualifier() {
    Matcher found = QUALIFIER.matcher(before());
    return found.find() ? Optional.of(requireNonNullElse(found.group(1), "")) : Optional.empty();
  }

  boolean isOnSelf() {
    return qualifier().filter(name -> name.matches("self|this|cls|Self|static|super")).isPresent();
  }

  boolean isCalled() {
    return after().stripLeading().startsWith("(");
  }

  /** Whether the name may be given a meaning here. In doubt it is, which keeps the radar silent. */
  boolean mayDeclare() {
    String before = before();
    String after = after();
    if (ASSIGNED.matcher(after).matches()) {
      return true;
    }
    if (qualifier().isPresent()) {
      return before.strip().startsWith("def ") && !before.contains("(");
    }
    boolean capital = Character.isUpperCase(file.code.charAt(start));
    // Go puts a type after its variable.
    boolean type =
        file.language.is("go")
            ? capital || before.endsWith("*")
            : capital && after.matches("(?:\\s++[\\w*&]|[<\\[*&?.]).*");
    Matcher word = WORD_BEFORE.matcher(before);
    if (word.find()
        && !USING_WORD.matcher(word.group(1)).matches()
        && (!type || Declaration.isKeyword(word.group(1)))) {
      return true;
    }
    boolean first = before.isBlank() || before.matches(".*[{,(]\\s*+");
    if ((first && after.matches("\\??:(?!:).*"))
        || (before.isBlank() && DEFINED.matcher(after).lookingAt())
        || declaration().isPresent()) {
      return true;
    }
    return !type
        && !PART_OF_EXPRESSION.matcher(after).matches()
        && !(capital && before.matches(".*(?:[:=<]|->)\\s*+"))
        && BINDINGS
            .matcher(file.code)
            .region(Math.max(0, start - AROUND), Math.min(file.code.length(), end + AROUND))
            .results()
            .anyMatch(found -> found.start() <= start && end <= found.end());
  }

  Optional<Declaration> declaration() {
    return file.declaredOn(line()).stream().filter(one -> one.name().equals(name())).findFirst();
  }

  /** Whether it surely declares a variable that is no member. */
  boolean declaresVariable() {
    return qualifier().isEmpty()
        && declaration().filter(one -> !one.callable() && !one.isMember()).isPresent();
  }

  /** The outermost function around it, beyond which a meaning that it gives the name is unseen. */
  Optional<Declaration> function() {
    return file.outwards(line()).stream()
        .flatMap(line -> file.declaredOn(line).stream().limit(1))
        .filter(Declaration::callable)
        .reduce((inner, outer) -> outer)
        .filter(one -> !one.name().equals(name()))
        .filter(one -> !file.language.is("sh", "lua") && !before().contains("global "));
  }

  /** In a shell, a word that is neither a command nor a variable is only text. */
  boolean isText() {
    return file.language.is("sh")
        && !before().matches("(?:.*(?:[;&|(`{!$]|\\b(?:if|then|else|do|while)))?\\s*+");
  }

  /** The text of its top-level statement, up to here. */
  String statement() {
    List<Integer> lines = file.outwards(line());
    int from = file.startOf(lines.get(lines.size() - 1));
    return file.code.substring(from, Math.min(start, from + 8 * AROUND));
  }

  /** Whether JavaScript surely exports it here. */
  boolean isExported() {
    int opener = file.opener(line());
    return (BEFORE_EXPORT.matcher(statement()).matches() && !after().startsWith(" as "))
        || (opener > 0
            && file.line(opener).equals("module.exports = {")
            && before().matches("\\s*+(?:async )?")
            && after().matches("(?:[(:,].*)?"));
  }

  /** Whether it is reached through this type, a new one, or a variable that was last given one. */
  boolean isOn(String type) {
    String named = "(?<![\\w.])(?:\\w++\\.)*" + Pattern.quote(type) + "(?:<[^<>]*+>)?";
    String made = named + "(?:(?:\\.|::)new)?";
    return endsWith(before(), made + "(?:\\([^()]*+\\))?(?:\\.|->|::)\\$?")
        || qualifier().stream()
            .flatMap(name -> file.occurrences(name).stream())
            .filter(at -> at.start < start)
            .sorted(Comparator.comparing(at -> -at.start))
            .limit(50)
            .filter(Occurrence::mayDeclare)
            .findFirst()
            .filter(
                at ->
                    endsWith(at.before(), named + "\\??[ *&]++\\$?")
                        || at.after()
                            .matches(
                                "\\s*+:?=?\\s*+[&*]?(?:mut |new )?"
                                    + made
                                    + "(?![\\w.\\[:]|.*[)}]\\.).*"))
            .isPresent();
  }

  private static boolean endsWith(String text, String regex) {
    return Pattern.compile(regex + "$").matcher(text).find();
  }

  String name() {
    return file.code.substring(start, end);
  }

  String before() {
    return file.code.substring(file.startOf(line()), start);
  }

  private String after() {
    return file.code.substring(end, file.startOf(line() + 1)).stripTrailing();
  }
}
