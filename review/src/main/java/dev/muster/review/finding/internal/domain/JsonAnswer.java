package dev.muster.review.finding.internal.domain;

import dev.muster.review.finding.domain.Remark;
import dev.muster.review.finding.domain.Severity;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What a JSON value in an answer says.
 *
 * @param clean whether it has an empty list of findings, and no other
 * @param unfinished whether it is the report of a review that was not done
 */
record JsonAnswer(
    List<Remark> remarks, List<UnreadPassage> unread, boolean clean, boolean unfinished) {
  private static final Pattern UNFINISHED =
      Pattern.compile(
          "(?i)incomplete|partial|aborted|failed|error|skipped|cancell?ed|truncated|timeout|timed.?out");

  /** Keys beside the findings that say nothing of the change. */
  private static final Set<String> ABOUT_THE_REVIEW =
      Set.of("reviewer", "model", "id", "version", "schema", "type", "error", "confidence");

  private static final Pattern NUMBER = Pattern.compile("[-\\d.eE+]++");

  /** Keys whose number is no count of findings. */
  private static final Pattern MEASURE =
      Pattern.compile(
          "confidence|duration|elapsed|time|millis|seconds|tokens|cost|turns|version|^(?:total|num)?(?:files|lines)(?:reviewed|read|changed)?$");

  private static final Pattern RANK = Pattern.compile("critical|blocker|high|major|medium");

  /** Keys that are harmless if true, and those that are if false. */
  private static final Pattern GOOD =
      Pattern.compile(
          "(?:is|review)?(?:approved?|ok|success|pass(?:ed)?|completed?|reviewed|clean|lgtm)");

  private static final Pattern BAD =
      Pattern.compile(
          "(?:is|has)?(?:blocking|blocked|issues|findings|" + UNFINISHED.pattern() + ")");

  /** Empty if it has nothing to do with findings, as code that the reviewer quotes. */
  static Optional<JsonAnswer> of(EmbeddedJson value, String text) {
    boolean list =
        value.kind() == EmbeddedJson.Kind.ARRAY
            && (value.items().isEmpty()
                || holdsFindings(value)
                || !value.items().get(0).members().isEmpty());
    if (!list && !holdsFindings(value) && !isUnfinished(value)) {
      return Optional.empty();
    }
    Walk walk = new Walk(text);
    walk.take(list ? "findings" : "", value);
    List<UnreadPassage> unread = new ArrayList<>(walk.broken);
    // Muster's own report has counts and notices beside its findings, and its verdict covers them.
    if (value.field("okcount").isEmpty()) {
      unread.addAll(walk.unreadWords(value));
    }
    boolean clean = walk.listed && walk.remarks.isEmpty() && walk.broken.isEmpty();
    return Optional.of(new JsonAnswer(walk.remarks, unread, clean, isUnfinished(value)));
  }

  /**
   * An empty list of findings beside an error is a harness's way to say that there was no review.
   */
  private static boolean isUnfinished(EmbeddedJson report) {
    return report.text("verdict").equals("incomplete")
        || (report.field("findings").isPresent()
            && (!List.of("", "false").contains(report.text("error"))
                || UNFINISHED.matcher(report.text("status")).matches()
                || (report.field("okcount").isEmpty()
                    && report.members().entrySet().stream().anyMatch(JsonAnswer::flagsNoReview))));
  }

  private static boolean flagsNoReview(Map.Entry<String, EmbeddedJson> member) {
    return member.getValue().scalar().equals("true")
        && UNFINISHED
            .matcher(FindingFields.key(member.getKey()).replaceFirst("^(?:is|has)", ""))
            .matches();
  }

  private static boolean holdsFindings(EmbeddedJson value) {
    return isFinding(value)
        || value
            .field("findings")
            .filter(list -> list.kind() == EmbeddedJson.Kind.ARRAY)
            .isPresent()
        || value.children().anyMatch(JsonAnswer::holdsFindings);
  }

  private static boolean isFinding(EmbeddedJson value) {
    return value.field("findings").filter(list -> !list.items().isEmpty()).isEmpty()
        && (value.members().containsKey("problem")
            || value.members().containsKey("Problem")
            || Stream.of("severity", "priority", "codelocation")
                .anyMatch(key -> value.field(key).isPresent()));
  }

  /** Sorts all that a value holds into findings, broken ones, and other words. */
  private static final class Walk {
    private final String text;
    private final List<Remark> remarks = new ArrayList<>();
    private final List<UnreadPassage> broken = new ArrayList<>();
    private final List<Map.Entry<String, String>> words = new ArrayList<>();
    private boolean listed;

    Walk(String text) {
      this.text = text;
    }

    void take(String key, EmbeddedJson value) {
      if (isFinding(value)) {
        finding(value);
      } else if (FindingFields.key(key).equals("findings")
          && value.kind() == EmbeddedJson.Kind.ARRAY) {
        listed = true;
        for (EmbeddedJson item : value.items()) {
          if (!isFinding(item) && holdsFindings(item)) {
            take("", item);
          } else {
            finding(item);
          }
        }
      } else if (value.kind() == EmbeddedJson.Kind.SCALAR) {
        words.add(Map.entry(key, value.scalar()));
      } else {
        value.items().forEach(item -> take(key, item));
        value.members().forEach(this::take);
      }
    }

    private void finding(EmbeddedJson value) {
      Map<String, String> fields = new LinkedHashMap<>();
      flatten(value, fields);
      if (value.field("title").isPresent()
          && value.field("body").or(() -> value.field("codelocation")).isPresent()) {
        // Only in Codex's form is it known which way the numbers run.
        fields.computeIfPresent("priority", (key, rank) -> rank.matches("\\d") ? "P" + rank : rank);
      }
      Optional<Remark> remark =
          isFinding(value) || fields.containsKey("title")
              ? FindingFields.remark(fields)
              : Optional.empty();
      remark.ifPresentOrElse(
          remarks::add,
          () ->
              broken.add(
                  UnreadPassage.broken(
                      value.kind() == EmbeddedJson.Kind.SCALAR
                          ? value.scalar()
                          : text.substring(value.start(), value.end()))));
      value
          .members()
          .forEach(
              (name, inner) -> {
                if (!FindingFields.key(name).equals("sources") && holdsFindings(inner)) {
                  take(name, inner);
                }
              });
    }

    private static void flatten(EmbeddedJson object, Map<String, String> fields) {
      object
          .members()
          .forEach(
              (name, value) -> {
                String key = FindingFields.key(name);
                boolean place = key.equals("file") || key.equals("codelocation");
                if (place && value.kind() == EmbeddedJson.Kind.OBJECT) {
                  flatten(value, fields);
                } else if (!key.equals("sources")) {
                  String all =
                      String.join(key.equals("line") ? "-" : " ", value.scalars().toList());
                  FindingFields.put(fields, name, all);
                }
              });
    }

    /** Codex always explains itself, and says in a field of its own whether it objects. */
    List<UnreadPassage> unreadWords(EmbeddedJson report) {
      Optional<Severity> worst =
          remarks.stream().map(Remark::severity).max(Comparator.naturalOrder());
      String overall = report.text("overallcorrectness");
      String why = report.text("overallexplanation");
      List<UnreadPassage> unread = new ArrayList<>();
      if (overall.equalsIgnoreCase("patch is correct")) {
        Optional.of(UnreadPassage.prose(why, true))
            .filter(said -> said.kind() != UnreadPassage.Kind.UNCLEAR || OrdinaryProse.turns(why))
            .filter(said -> !OrdinaryProse.is(why, worst))
            .ifPresent(unread::add);
      } else if (!overall.isEmpty() && worst.filter(s -> s.isAtLeast(Severity.HIGH)).isEmpty()) {
        unread.add(
            new UnreadPassage(
                overall + ": " + why,
                worst.isEmpty() ? UnreadPassage.Kind.OBJECTION : UnreadPassage.Kind.SUSPECT));
      }
      for (Map.Entry<String, String> said : words) {
        String key = FindingFields.key(said.getKey());
        boolean passed =
            ABOUT_THE_REVIEW.contains(key)
                || (!overall.isEmpty() && key.matches("overall(?:correctness|explanation)"))
                || isHarmless(key, said.getValue(), worst);
        if (!passed && unread.size() < ParsedAnswer.MAX_UNREAD) {
          unread.add(UnreadPassage.prose(said.getKey() + ": " + said.getValue(), false));
        }
      }
      return unread;
    }

    /** A flag or a number means what its key says. A count needs findings to account for it. */
    private static boolean isHarmless(String key, String value, Optional<Severity> worst) {
      if (value.equals("true") || value.equals("false")) {
        return (value.equals("true") ? GOOD : BAD).matcher(key).matches();
      }
      if (!NUMBER.matcher(value).matches()) {
        return OrdinaryProse.is(value, worst);
      }
      Severity counted =
          RANK.matcher(key.replace("blocking", "high"))
              .results()
              .flatMap(rank -> FindingFields.severity(rank.group()).stream())
              .findFirst()
              .orElse(Severity.LOW);
      return value.equals("0")
          || MEASURE.matcher(key).find()
          || worst.filter(given -> given.isAtLeast(counted)).isPresent();
    }
  }
}
