package dev.muster.review.finding.internal.domain;

import dev.muster.review.finding.domain.Severity;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Tells the prose that is not worth a question: "I read the diff and found nothing."
 *
 * <p>All prose may be an objection until it is shown not to be, so these words only save a turn. A
 * wording or a language that is not here is asked about, and is never taken for approval. Prose is
 * ordinary if it names no line, has no reservation or denial, and each of its clauses says what was
 * reviewed or that all is well.
 */
public final class OrdinaryProse {
  private static final int LONGEST = 1_200;
  private static final int FLAGS =
      Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE | Pattern.UNICODE_CHARACTER_CLASS;

  /** Stands in for words that say that all is well. */
  private static final String FINE = " lgtm ";

  private static final String PROBLEMS =
      "(?:issue|problem|finding|concern|bug|defect|regression|risk|objection|blocker|nit|comment|flaw|vulnerabilitie)s?\\b";
  private static final String RANK = "(?:critical|blocker|high|major|medium|moderate|low|minor)";
  private static final String KIND =
      "(?:"
          + RANK
          + "|other|further|more|new|additional|remaining|real|actual|obvious|apparent|clear|concrete|potential|significant|substantive|material|notable|serious|severe|blocking|actionable|reportable"
          + "|severity|priority|related|specific|such|correctness|security|performance|design|style|logic|functional|concurrency|safety|quality|code|test|testing|maintainability|compatibility|regression|sql|injection)";

  /** What may stand between "no" and "issues". Any other word may be the thing that is missing. */
  private static final String KINDS =
      "(?:(?:" + KIND + ",?[ -]){1,6}(?:or|and) )?(?:" + KIND + "[ /-]){0,4}";

  private static final String NEED_WORK =
      "(?:needs?|requires?) (?:to be (?:fixed|addressed|changed)|fixing|addressing|attention|changes)";
  private static final String THE_CHANGE = "(?:the|this) (?:changes?|diff|patch|commit|pr)";

  private static final Pattern ALL_CLEAR =
      any(
          "(?:\\bno|(?:\\bnot|n't) (?:find|see|spot|identify|notice|introduce) any|\\bwithout (?:finding )?any) "
              + KINDS
              + PROBLEMS
              + "(?: that "
              + NEED_WORK
              + ")?",
          "\\bnothing(?: else)?(?: here| in "
              + THE_CHANGE
              + ")? (?:"
              + NEED_WORK
              + "|affects (?:security|performance|correctness|behaviou?r)|(?:rises to|reaches|is|at|of) (?:the level of )?"
              + RANK
              + "(?:(?:,? or |, |/)"
              + RANK
              + "){0,3}(?: severity| priority| level)?)(?=\\W*+$|[.,;])",
          "(?:(?<![\\w.:])(?:0|zero) "
              + RANK
              + "(?: issues| findings)?|\\b"
              + RANK
              + ": 0)(?=\\W*+$|[.,;]\\s| and )",
          "\\b(?:found|find|see|saw) (?:nothing|none)\\b|\\bno_findings|^\\W*+(?:\\w+\\W+)?none\\b(?: found| that I could see)?(?=\\W*+$)",
          "(?:\\bnothing|(?:\\bnot|n't) (?:find|see|spot) anything)(?: else| here| further)?(?: (?:to (?:report|flag|add)|worth \\w+|of (?:note|concern)|st(?:ood|ands) out|wrong|concerning)|(?=\\W*+$))",
          "\\bno (?:behaviou?r(?:al)?|functional) changes?|(?:\\bnot|n't) (?:change|alter|affect) (?:\\w+ )?behaviou?r",
          "\\bkeine (?:\\w+ )?(?:probleme|fehler|befunde|mängel|einwände|auffälligkeiten)\\b|\\bnichts (?:gefunden|zu beanstanden)",
          "(?:\\bn'ai (?:trouvé|relevé|vu) )?\\b(?:aucun (?:autre )?(?:problème|défaut)|rien à signaler|pas de problème)|\\bn'ai rien trouvé",
          "\\b(?:no|não) (?:he encontrado|encontré|encontrei|veo|hay|há) (?:ningún |nenhum )?problemas?|\\b(?:ningún|nenhum|sin|sem) problemas?",
          "(?:\\bnon ho trovato (?:alcun |nessun )?|\\bnessun )problem[ai]|\\bgeen problemen",
          "(?:проблем|замечаний|ошибок) (?:нет|не (?:найдено|обнаруж\\w+|наш\\w+))|не (?:наш|обнаруж)\\w+ (?:проблем|ошибок)",
          "(?:問題|指摘)(?:点|事項)?[はがも]?(?:ありません|見つかりません|見当たりません|なし)(?:でした)?|[没未]有?(?:发现)?(?:任何)?问题|문제[가는를]? (?:없|발견하지 못했)습니다");

  /** How a reviewer speaks of the findings that it has given. */
  private static final Pattern ITS_FINDINGS =
      any(
          "\\b(?:an?|one|two|three|four|five|\\d+|some|few|several|my|following) (?:[\\w-]+ ){0,2}?(?:"
              + PROBLEMS
              + "|(?:thing|note|suggestion|point)s?\\b)(?=(?: below| found| only)?\\W*+$)",
          "\\bwhat I found\\b");

  private static final Pattern COUNT = any("^\\W*+\\d++ (\\w++)(?: " + PROBLEMS + ")?\\W*+$");

  /** A title is made of these alone, since any other word may be a verdict or a fault. */
  private static final Pattern TITLE =
      any(
          "(?:\\W*+(?:(?:an?|the|my|of|for|on|in|and|this|these|here|it|is|are|s|what|I|found|checked|following|below|\\d++|one|two|three|some|few|small|minor|low|medium|other|full|final|overall|detailed|general|optional"
              + "|code|security|correctness|performance|tests?|testing|design|style|docs|documentation|changes?|diff|patch|pr|files?|review(?:ed|er)?|summary|overview|analysis|assessment|verification|checks?|scope|context|report|results?|answer|verdict|conclusion|details"
              + "|findings?|issues?|problems?|comments?|notes|nits?|nitpicks?|suggestions?|observations?|remarks?"
              + "|eine?|kleiner?|hinweise?|zusammenfassung|ergebnis(?:se)?|befunde?|anmerkung(?:en)?|voici|mes|remarques?|résumé|revue|résultats?|resumen|resumo|revisión|revisão|hallazgos|observaciones|resultados?|riepilogo|samenvatting|итоги?|обзор|замечания)\\b"
              + "|代码|审查|结果|总结|建议|如下|コード|レビュー|結果|概要|指摘|事項|리뷰|결과|요약)){0,16}+\\W*+");

  /** Harmless beside findings; beside none, it says that there is one. */
  private static final Pattern THE_REST =
      any(
          "\\b(?:otherwise|(?:no|any) (?:other|further|more)|(?:no|every|any)thing else|the rest|(?:apart|aside) from|other than)\\b",
          "\\b(?:sonst\\w*|ansonsten|weitere\\w*|sinon|autre|demás|otros?|outros?|altr[oi]|verder|других|остальном)\\b|他に|以外|其他|其余");

  private static final Pattern RESERVATION =
      any(
          "[?？❌⚠🔴🚨]|\\b(?:but|however|(?:al)?though|except|unless|until|if|once|provided|assum\\w+|yet|caveat|note|beware|should|must|needs?|please|recommend\\w*|consider|reject\\w*|request(?:ed|ing)|unable|truncated|skipp?ed|skimmed|partial\\w*|half)\\b",
          "\\b(?:could|can|was|were)(?: ?not|n?'t)\\b|\\b(?:only (?:\\w+ed|read|saw|the|part)|(?:\\w+ed|read|saw) only)\\b",
          "\\b(?:\\w+ed|read|saw|at|through) (?:(?:\\d+|one|two|three|four|five|some|most|parts?)(?: \\w+)? (?:out )?of|\\d+/\\d+|the first|a few|some)\\b",
          "\\b(?:aber|jedoch|allerdings|außer|nur|muss|sollte|mais|cependant|sauf|seulement|doit|pero|embargo|salvo|solo|debe|mas|porém|apenas|ma|però|maar|но|однако|кроме|только)\\b|が、|しかし|ただし|のみ|但|不过|只|지만");

  private static final Pattern DENIES =
      any(
          "n't\\b|\\bn'|\\b(?:no|not|none|nothing|never|nobody|without|fails?|lacks?|nicht|kein\\w*|ohne|ne|pas|sans|sin|não|sem|non|niet|geen|не|нет|без)\\b|ません|ない|[不没未无]|않|없|못");

  private static final Pattern FAULT =
      any(
          "\\b(?:vulnerab|exploit|inje[ck]|inyec|bypass|leak|crash|corrupt|overflow|deadlock|unsafe|insecure|incorrect|attacker|broken|breaks|hard-?coded|backdoor|critical|severe|serious|dangerous)",
          "\\b(?:races?|bugs?|wrong|missing|anyone|data loss|plain ?text)\\b");

  private static final Pattern REVIEWED =
      any(
          "^\\W*+(?:(?:now|first|next|then) )?(?:(?:(?:I|we)(?:'ve|'ll|'m| have| will| am)?|let me|after|having) |(?=(?:\\w+ly )?(?:\\w+ed|read|went)\\b))(?:(?:also|now|then|\\w+ly) )?"
              + "(?:review(?:ed|ing)?|read(?:ing)?|re-?read|look(?:ed|ing)?|check(?:ed|ing)?|trac(?:ed?|ing)|examin(?:ed?|ing)|inspect(?:ed|ing)?|analy[sz](?:ed?|ing)|compared|followed|finished|completed|went (?:through|over)|gone through|walked through|(?:took|take|had) a (?:\\w+ )?look|start by)\\b"
              + "(?!.*\\b(?:that|which|where|because|while|shows?|reveal\\w*)\\b)",
          "^\\W*+based on (?:my|the) (?:review|analysis|diff)\\b",
          "\\bich habe .*(?:geprüft|überprüft|gelesen|durchgesehen|angesehen)\\W*+$|\\bj'ai (?:relu|lu|examiné|vérifié|passé en revue)\\b",
          "\\b(?:he (?:revisado|leído)|revisé|revisei|analisei|ho (?:esaminato|letto|controllato)|я (?:проверил|просмотрел|прочитал)а?)\\b",
          "(?:確認|レビュー)(?:いた)?しました\\W*+$|^\\W*+我?已?经?(?:审查|检查|审阅|查看)了|검토했습니다\\W*+$");

  /** The end of a list of what was reviewed. */
  private static final Pattern THING_REVIEWED =
      any(
          "^\\W*+how (?:\\w+ ){1,3}(?:is|are) (?:called|used)\\W*+$",
          "^\\W*+(?:(?:all|the|its|their|of) )*+(?:[\\w-]+ ){0,2}(?:code|tests?|callers?|call sites?|files?|context|usages?|uses|diffs?|docs|documentation|cases|paths|handling|security|performance|correctness|design)(?: (?:around|of|in|for) (?:the )?\\w+| it touches)?\\W*+$");

  private static final Pattern ALL_IS_WELL =
      any(
          "\\blgtm\\b|^\\W*+(?:ok(?:ay)?|sure|certainly|of course|fine|done|approved?|pass(?:ed)?|success|completed?|clean|all (?:good|clear|fine|is well)|(?:well|fully)[ -](?:tested|covered|structured)|(?:it )?does what it (?:says|claims)|that is all|thanks?(?: you)?.{0,30}|(?:well|nicely) done|(?:nice|good|great) \\w+|here(?: is|'s| are) (?:my|the) \\w+(?: of th(?:e|is) \\w+)?|this is an? (?:documentation|docs|test|comment|formatting)[ -]only \\w+|(?:my|code|security|correctness|performance|tests?|design) review|review completed?|as asked)\\W*+$",
          "(?:\\b(?:is|are|looks?|seems?|appears?|remains?)|'s)(?: (?:\\w+ly|all|still|to be|well|an?))*+ (?:good|fine|ok(?:ay)?|correct|right|sound|safe|clean|solid|consistent|harmless|straightforward|reasonable|adequate|small|simple|trivial|covered|tested|handled|preserved|unaffected|unchanged|equivalent|in order|ready)\\b(?: (?:to me|overall|to merge|by .{1,30}|with .{1,30}|throughout|\\w+))?\\W*+$",
          "\\b(?:(?:(?:is|are) \\w+ed|works?|behaves?|handles(?: \\w+){1,4}) (?:correctly|properly|consistently|as (?:intended|expected|described))|checks out|tests? pass(?:es)?)\\W*+$|\\b(?:tests? covers?|handles (?:\\w+ ){0,3}cases?|(?:correctly|properly) \\w+s|preserves (?:\\w+ ){0,2}behaviou?r)\\b",
          "^\\W*+(?:the|this) (?:change|diff|patch|commit|pr) (?:(?:only|just|simply) (?:updates|touches)|(?:only |just |simply )?(?:renames|refactors|extracts|reformats|documents))\\b(?!.*\\b(?:that|which)\\b)",
          "\\bsieht (?:alles )?gut aus|\\b(?:alles|ist) in ordnung|\\b(?:semble|est) correcte?\\W*+$|\\btodo (?:está )?(?:bien|correcto)|\\bвс[её] в порядке");

  /** Harmless only beside words that say that all is well, and not that the rest is. */
  private static final Pattern DESCRIBES =
      any(
          "^\\W*+"
              + THE_CHANGE
              + " (?:\\w+ly |just )?(?:replaces|adds|moves|updates|fixes|simplifies|splits|bumps|introduces|implements|improves|corrects)\\b"
              + "(?!.*\\b(?:any|every|arbitrary|lets?|letting|allow\\w*|so|which|way)\\b)");

  private static final Pattern FORBIDS_MERGING = any("\\bbefore merg|\\b(?:do not|don't) merge\\b");
  private static final Pattern DEMAND =
      any("\\b(?:must|should|needs? to) be fixed\\b", FORBIDS_MERGING.pattern());
  private static final Pattern NO_REVIEW =
      any(
          "(?:\\b(?:could|can|did) ?not|n't|\\bunable to|(?:not|n't) able to) (?:\\w+ly )?"
              + "(?:review\\b|(?:see|read|open|access|view|load|find|get) (?:the|this|any) (?:diff\\b|patch\\b|changes?(?=\\W*+$|[.,;])))",
          "\\b(?:diff|patch) (?:is|was)(?:(?: not|n't) (?:available|provided|shown|included)| unavailable)",
          "\\b(?:read|reviewed) (?:only )?(?<some>\\d++) (?:out )?of (?:the )?+(?!\\k<some>\\b)\\d++ (?:\\w+ )?files");

  /** What a reviewer says on its way to an answer, or in place of one. */
  private static final Pattern NARRATION =
      any(
          "^\\W*+(?:(?:now|first|next|then|ok(?:ay)?),? ){0,3}(?:let me|let's|I(?:'ll|'m| will| am| need to)(?: going to)?)(?: now| first| also| still)? "
              + "(?:see|look|check|read|start|begin|open|review|examin|inspect|run|search|think|verify|tak|try|continu|trac|work|analy[sz]|explor)(?:e|n?ing)?\\b(?!.*(?:[,:]\\h*+\\S|\\b(?:that|which|because|since|why)\\b))",
          "^\\W*+(?:(?:still )?(?:looking|checking|reading|reviewing|thinking|working)(?: \\w+){0,3}|hm+|one moment)\\W*+$",
          "^\\W*+(?:API error\\b|(?:(?:I'm )?sorry, (?:but )?)?I (?:can't|cannot|won't) (?:help|assist)(?: with th\\w+)?(?: request)?\\W*+$)");

  private static final Pattern VERB = any("^\\W*+(?:it|this|they|found|\\w{3,}s|\\w+ed) ");
  private static final Pattern BRIEF = Pattern.compile("\\h*+\\S{1,15}+(?: \\S{1,15}+){0,2}\\h*+");
  private static final Pattern CODE =
      Pattern.compile("`[^`\\s]{1,100}+(?: [^`\\s]{1,100}+){0,2}`|" + ProseLocations.FILE);
  private static final Pattern WRAP = Pattern.compile("\\n\\h*+(?=\\p{Ll})");
  private static final Pattern SENTENCE_END = Pattern.compile("[.!;。！；\\n]");
  private static final Pattern CLAUSE_END =
      Pattern.compile("[,:，、：\u2014\u2013]|(?<= )(?:-|and|so|und|et|y|e|и) ");
  private static final Pattern LETTER = Pattern.compile("\\p{L}");

  private OrdinaryProse() {}

  /** Whether it is ordinary in an answer whose worst finding is this. */
  static boolean isOrdinary(String text, Optional<Severity> worst) {
    return text.length() <= LONGEST
        && !ProseLocations.isNamedIn(text)
        && hasOrdinaryWording(text, worst);
  }

  /** Whether it would be ordinary, but for the places that it names. */
  static boolean hasOrdinaryWording(String text) {
    return text.length() <= LONGEST
        && hasOrdinaryWording(ProseLocations.without(text), Optional.empty());
  }

  /** Whether a heading, or a few words before a colon, is only a title for what follows. */
  static boolean isTitle(String text, Optional<Severity> worst) {
    return !ProseLocations.isNamedIn(text)
        && !hasReservation(text)
        && !DENIES.matcher(text).find()
        && (isGrave(worst) || TITLE.matcher(CODE.matcher(text).replaceAll("code")).matches())
        && SeverityLabels.highest(text)
            .map(named -> worst.filter(given -> given.isAtLeast(named)).isPresent())
            .orElse(true);
  }

  public static boolean namesALine(String text) {
    return ProseLocations.isNamedIn(text);
  }

  public static boolean hasReservation(String text) {
    return RESERVATION.matcher(normalised(text)).find();
  }

  public static boolean namesAFault(String text) {
    return FAULT.matcher(withoutAllClears(text)).find();
  }

  static boolean demandsAFix(String text) {
    return affirms(DEMAND, text);
  }

  static boolean forbidsMerging(String text) {
    return affirms(FORBIDS_MERGING, text);
  }

  /** Whether each sentence is ordinary, or says what its reviewer is about to do or cannot do. */
  static boolean isNarration(String text) {
    return Stream.of(SENTENCE_END.split(CODE.matcher(normalised(text)).replaceAll("code")))
        .allMatch(
            sentence ->
                NARRATION.matcher(sentence).find()
                    || admitsNoReview(sentence)
                    || isOrdinary(sentence, Optional.empty()));
  }

  static boolean admitsNoReview(String text) {
    return NO_REVIEW.matcher(normalised(text)).find();
  }

  public static String withoutAllClears(String text) {
    return ALL_CLEAR.matcher(text).replaceAll(FINE);
  }

  private static boolean affirms(Pattern words, String text) {
    return words.matcher(text).find() && !DENIES.matcher(text.replace("not merge", "")).find();
  }

  private static boolean hasOrdinaryWording(String text, Optional<Severity> worst) {
    String words = WRAP.matcher(CODE.matcher(normalised(text)).replaceAll("code")).replaceAll(" ");
    List<String> sentences =
        Stream.of(SENTENCE_END.split(words)).map(OrdinaryProse::withoutAllClears).toList();
    boolean rest = THE_REST.matcher(words).find();
    boolean cleared = !rest && sentences.stream().anyMatch(ALL_IS_WELL.asPredicate());
    return (worst.isPresent() || !rest)
        && sentences.stream().allMatch(sentence -> isOrdinarySentence(sentence, worst, cleared));
  }

  private static boolean isOrdinarySentence(
      String sentence, Optional<Severity> worst, boolean cleared) {
    if (RESERVATION.matcher(sentence).find() || DENIES.matcher(sentence).find()) {
      return false;
    }
    List<String> clauses =
        Stream.of(CLAUSE_END.split(sentence)).filter(LETTER.asPredicate()).toList();
    if (clauses.isEmpty()) {
      return true;
    }
    String last = clauses.get(clauses.size() - 1);
    boolean account = REVIEWED.matcher(clauses.get(0)).find();
    // In "I looked for leaks and found none", the fault is what was sought.
    boolean sought = account && last.contains(FINE.strip());
    if (!sought && !isGrave(worst) && FAULT.matcher(sentence).find()) {
      return false;
    }
    if (cleared && DESCRIBES.matcher(sentence).find()) {
      return true;
    }
    return (isOrdinaryClause(last, worst)
            || (isThingReviewed(last) && (account || isOneWord(last))))
        && clauses.subList(0, clauses.size() - 1).stream()
            .allMatch(
                clause ->
                    isOrdinaryClause(clause, worst) || isThingReviewed(clause) || isBrief(clause));
  }

  private static boolean isOrdinaryClause(String clause, Optional<Severity> worst) {
    return ALL_IS_WELL.matcher(clause).find()
        || REVIEWED.matcher(clause).find()
        || (worst.isPresent() && ITS_FINDINGS.matcher(clause).find())
        || COUNT
            .matcher(clause)
            .results()
            .flatMap(count -> FindingFields.severity(count.group(1)).stream())
            .anyMatch(counted -> worst.filter(given -> given.isAtLeast(counted)).isPresent());
  }

  private static boolean isThingReviewed(String clause) {
    return THING_REVIEWED.matcher(clause).find()
        && (isOneWord(clause) || !VERB.matcher(clause).find());
  }

  /** Such as "Overall", or an item of a list. */
  private static boolean isBrief(String clause) {
    return BRIEF.matcher(clause).matches()
        && !COUNT.matcher(clause).find()
        && (isOneWord(clause) || !VERB.matcher(clause).find());
  }

  private static boolean isOneWord(String clause) {
    return clause.strip().indexOf(' ') < 0;
  }

  private static boolean isGrave(Optional<Severity> worst) {
    return worst.filter(severity -> severity.isAtLeast(Severity.HIGH)).isPresent();
  }

  private static String normalised(String text) {
    return text.replace('\u2019', '\'').replace("*", "");
  }

  private static Pattern any(String... patterns) {
    return Pattern.compile(String.join("|", patterns), FLAGS);
  }
}
