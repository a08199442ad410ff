package dev.muster.review.finding.domain;

import static java.util.stream.Collectors.toSet;

import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The stems and operators of one remark, and what they show beside another's. */
final class RemarkTerms {
  /** In a fix, an operator is often all that matters. */
  private static final Pattern OPERATOR =
      Pattern.compile("(?<![\\w<>=!&|-])(?:[=!]==?|[<>]=?|&&|\\|\\||\\?\\?)(?![\\w<>=])");

  /** A code span, or a name with an underscore, a dot or a capital inside it. */
  private static final Pattern CODE =
      Pattern.compile("`[^`]{1,80}+`|\\b\\w{1,60}(?:[_.]\\p{L}|\\p{Ll}\\p{Lu})\\w{1,60}+");

  private static final Pattern CLAUSE_END = Pattern.compile("[,;.](?:\\s|$)|[\uff0c\uff1b\u3002]");

  private static final Pattern CLAUSE_END_OR_JOIN =
      Pattern.compile(CLAUSE_END.pattern() + "|\\s(?:and|but|so|also|plus)\\s");

  /** The stems of words that any fix may have. */
  private static final Set<String> ANY_FIX =
      Set.of("use", "add", "fix", "chang", "make", "check", "handl", "inste", "rathe");

  private static final String EDGE = "";

  /** As much of a text as is searched for operators and names. */
  private static final int MAX_SEARCHED = 2_000;

  /**
   * How two remarks' fixes compare.
   *
   * @param score from 0 to 1
   * @param shared how many terms both have
   */
  record FixOverlap(double score, int shared) {}

  /** Where a clause has words of its own: between these two that both have, or an edge. */
  private record Insertion(String before, String after) {
    boolean touches(Insertion other) {
      return equals(other)
          || (!before.equals(EDGE) && before.equals(other.before))
          || (!after.equals(EDGE) && after.equals(other.after));
    }
  }

  private final String problem;
  private final Set<String> all;
  private final Set<String> fix;
  private final List<String> firstClause;
  private final List<String> secondClause;
  private final List<String> fixClause;
  private final List<String> codeInClause;

  RemarkTerms(String problem, String fix) {
    this.problem = problem.substring(0, Math.min(problem.length(), MAX_SEARCHED));
    this.fix = terms(fix).filter(term -> !ANY_FIX.contains(term)).collect(toSet());
    all = Stream.concat(terms(problem), terms(fix)).collect(toSet());
    String[] clauses = CLAUSE_END.split(problem, 3);
    firstClause = WordSplitter.stems(clauses[0]);
    secondClause = clauses.length > 1 ? WordSplitter.stems(clauses[1]) : List.of();
    fixClause = WordSplitter.stems(CLAUSE_END.split(fix, 2)[0]);
    codeInClause =
        found(CODE, clauses[0]).flatMap(name -> WordSplitter.stems(name).stream()).toList();
  }

  /**
   * The share of each fix that the other remark has too; a term that is only in its problem counts
   * for half. Empty if the fixes say too little to tell.
   */
  Optional<FixOverlap> fixes(RemarkTerms other) {
    int shared = count(fix, other.fix);
    int mine = count(fix, other.all);
    int theirs = count(other.fix, all);
    boolean oneTerm = mine + theirs - shared < 2;
    int shorter = Math.min(fix.size(), other.fix.size());
    if (shorter < (oneTerm ? 2 : 1)) {
      return Optional.empty();
    }
    double score = (mine + shared) / 4.0 / fix.size() + (theirs + shared) / 4.0 / other.fix.size();
    return Optional.of(new FixOverlap(oneTerm ? score / 3 : score, shared));
  }

  /**
   * Whether the problems begin with one sentence that has something else put in: "the owner is not
   * checked" and "the existence is not checked". They share most words, and yet the others are what
   * they are about.
   *
   * @param most how many words of its own the one with fewer may have
   */
  boolean problemsContrast(RemarkTerms other, int most) {
    boolean sameOpening = firstClause.equals(other.firstClause);
    List<String> mine = sameOpening ? secondClause : firstClause;
    List<String> theirs = sameOpening ? other.secondClause : other.firstClause;
    if (!shareASentence(mine, theirs, most)) {
      return false;
    }
    Set<Insertion> theirInsertions = insertions(theirs, mine, all);
    return insertions(mine, theirs, other.all).stream()
        .anyMatch(insertion -> theirInsertions.stream().anyMatch(insertion::touches));
  }

  /** The same of the fixes, which are so short that only one word in the very same place counts. */
  boolean fixesContrast(RemarkTerms other) {
    return shareASentence(fixClause, other.fixClause, 1)
        && insertions(fixClause, other.fixClause, other.all).stream()
            .anyMatch(insertions(other.fixClause, fixClause, all)::contains);
  }

  /** Whether a clause, beside the one that is most like the other remark, is mostly new terms. */
  boolean addsAClauseTo(RemarkTerms other) {
    return CLAUSE_END_OR_JOIN
        .splitAsStream(problem)
        .map(clause -> Set.copyOf(WordSplitter.stems(clause)))
        .sorted(Comparator.comparingInt(clause -> -count(clause, other.all)))
        .skip(1)
        .anyMatch(
            clause -> {
              int known = count(clause, other.all);
              return clause.size() - known >= Math.max(2, known);
            });
  }

  /** Whether each begins by naming code that the other does not mention. */
  boolean namesOtherCode(RemarkTerms other) {
    return !other.all.containsAll(codeInClause) && !all.containsAll(other.codeInClause);
  }

  private static boolean shareASentence(List<String> first, List<String> second, int most) {
    Set<String> a = new HashSet<>(first);
    Set<String> b = new HashSet<>(second);
    int shared = count(a, b);
    return shared >= 2 && Math.min(a.size(), b.size()) - shared <= Math.min(most, shared);
  }

  private static Set<Insertion> insertions(
      List<String> clause, List<String> other, Set<String> mentioned) {
    Set<Insertion> insertions = new HashSet<>();
    String before = EDGE;
    boolean own = false;
    for (String stem : clause) {
      if (other.contains(stem)) {
        if (own) {
          insertions.add(new Insertion(before, stem));
        }
        before = stem;
        own = false;
      } else {
        own |= !mentioned.contains(stem);
      }
    }
    if (own) {
      insertions.add(new Insertion(before, EDGE));
    }
    return insertions;
  }

  private static int count(Set<String> these, Set<String> among) {
    int count = 0;
    for (String term : these) {
      count += among.contains(term) ? 1 : 0;
    }
    return count;
  }

  private static Stream<String> terms(String text) {
    return Stream.concat(WordSplitter.stems(text).stream(), found(OPERATOR, text));
  }

  private static Stream<String> found(Pattern pattern, String text) {
    return pattern
        .matcher(text)
        .region(0, Math.min(text.length(), MAX_SEARCHED))
        .results()
        .map(MatchResult::group);
  }
}
