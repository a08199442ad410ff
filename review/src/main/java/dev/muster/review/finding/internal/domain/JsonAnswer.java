package dev.muster.review.finding.internal.domain;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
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
import java.util.stream.StreamSupport;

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

  private static final Pattern HARMLESS_IF_TRUE =
      Pattern.compile(
          "(?:is|review)?(?:approved?|ok|success|pass(?:ed)?|completed?|reviewed|clean|lgtm)");

  private static final Pattern HARMLESS_IF_FALSE =
      Pattern.compile(
          "(?:is|has)?(?:blocking|blocked|issues|findings|" + UNFINISHED.pattern() + ")");

  /** Empty if it has nothing to do with findings, as code that the reviewer quotes. */
  static Optional<JsonAnswer> of(EmbeddedJson json) {
    JsonNode value = json.value().orElseThrow();
    boolean list =
        value.isArray()
            && (value.isEmpty() || holdsFindings(value) || !value.get(0).properties().isEmpty());
    if (!list && !holdsFindings(value) && !isUnfinished(value)) {
      return Optional.empty();
    }
    Contents contents = new Contents(json);
    contents.add(list ? "findings" : "", value);
    List<UnreadPassage> unread = new ArrayList<>(contents.broken);
    // Muster's own report has counts and notices beside its findings, and its verdict covers them.
    if (!has(value, "okcount")) {
      unread.addAll(contents.unreadWords(value));
    }
    boolean clean = contents.hasList && contents.remarks.isEmpty() && contents.broken.isEmpty();
    return Optional.of(new JsonAnswer(contents.remarks, unread, clean, isUnfinished(value)));
  }

  /** No findings beside an error is a harness's way to say that there was no review. */
  private static boolean isUnfinished(JsonNode report) {
    return text(report, "verdict").equals("incomplete")
        || (has(report, "findings")
            && (!List.of("", "false").contains(text(report, "error"))
                || UNFINISHED.matcher(text(report, "status")).matches()
                || (!has(report, "okcount")
                    && report.properties().stream().anyMatch(JsonAnswer::flagsNoReview))));
  }

  private static boolean flagsNoReview(Map.Entry<String, JsonNode> property) {
    String flag = FindingFields.key(property.getKey()).replaceFirst("^(?:is|has)", "");
    return property.getValue().asText().equals("true") && UNFINISHED.matcher(flag).matches();
  }

  private static boolean holdsFindings(JsonNode value) {
    return isFinding(value)
        || field(value, "findings").isArray()
        || children(value).anyMatch(JsonAnswer::holdsFindings);
  }

  private static boolean isFinding(JsonNode value) {
    JsonNode findings = field(value, "findings");
    return (!findings.isArray() || findings.isEmpty())
        && (value.has("problem")
            || value.has("Problem")
            || Stream.of("severity", "priority", "codelocation").anyMatch(key -> has(value, key)));
  }

  /** The property that {@link FindingFields#key} takes for this field, or the missing node. */
  private static JsonNode field(JsonNode object, String key) {
    return object.properties().stream()
        .filter(property -> FindingFields.key(property.getKey()).equals(key))
        .map(Map.Entry::getValue)
        .findFirst()
        .orElse(MissingNode.getInstance());
  }

  private static boolean has(JsonNode object, String key) {
    return !field(object, key).isMissingNode();
  }

  private static String text(JsonNode object, String key) {
    return scalars(field(object, key)).collect(joining(" "));
  }

  private static Stream<String> scalars(JsonNode value) {
    return value.isContainerNode()
        ? children(value).flatMap(JsonAnswer::scalars)
        : Stream.of(value.asText(""));
  }

  private static Stream<JsonNode> children(JsonNode value) {
    return StreamSupport.stream(value.spliterator(), false);
  }

  /** All that a value holds, sorted into findings, broken ones, and other words. */
  private static final class Contents {
    private final EmbeddedJson json;
    private final List<Remark> remarks = new ArrayList<>();
    private final List<UnreadPassage> broken = new ArrayList<>();
    private final List<Map.Entry<String, String>> words = new ArrayList<>();
    private boolean hasList;

    Contents(EmbeddedJson json) {
      this.json = json;
    }

    void add(String key, JsonNode value) {
      if (isFinding(value)) {
        addFinding(value);
      } else if (value.isArray() && FindingFields.key(key).equals("findings")) {
        hasList = true;
        for (JsonNode item : value) {
          if (holdsFindings(item)) {
            add("", item);
          } else {
            addFinding(item);
          }
        }
      } else if (value.isArray()) {
        value.forEach(item -> add(key, item));
      } else if (value.isObject()) {
        value.properties().forEach(property -> add(property.getKey(), property.getValue()));
      } else {
        words.add(Map.entry(key, value.asText("")));
      }
    }

    private void addFinding(JsonNode value) {
      Map<String, String> fields = new LinkedHashMap<>();
      flatten(value, fields);
      if (has(value, "title") && (has(value, "body") || has(value, "codelocation"))) {
        // Only in Codex's form is it known which way the numbers run.
        fields.computeIfPresent("priority", (key, rank) -> rank.matches("\\d") ? "P" + rank : rank);
      }
      FindingFields.remark(fields)
          .filter(remark -> isFinding(value) || fields.containsKey("title"))
          .ifPresentOrElse(remarks::add, () -> broken.add(UnreadPassage.broken(json.quote(value))));
      for (Map.Entry<String, JsonNode> inner : value.properties()) {
        if (!FindingFields.key(inner.getKey()).equals("sources")
            && holdsFindings(inner.getValue())) {
          add(inner.getKey(), inner.getValue());
        }
      }
    }

    private static void flatten(JsonNode object, Map<String, String> fields) {
      for (Map.Entry<String, JsonNode> property : object.properties()) {
        String key = FindingFields.key(property.getKey());
        JsonNode value = property.getValue();
        if (value.isObject() && (key.equals("file") || key.equals("codelocation"))) {
          flatten(value, fields);
        } else if (!key.equals("sources")) {
          String text = scalars(value).collect(joining(key.equals("line") ? "-" : " "));
          FindingFields.put(fields, property.getKey(), text);
        }
      }
    }

    /** Codex always explains itself, and says in a field of its own whether it objects. */
    List<UnreadPassage> unreadWords(JsonNode report) {
      Optional<Severity> worst =
          remarks.stream().map(Remark::severity).max(Comparator.naturalOrder());
      String overall = text(report, "overallcorrectness");
      String why = text(report, "overallexplanation");
      List<UnreadPassage> unread = new ArrayList<>();
      if (overall.equalsIgnoreCase("patch is correct")) {
        Optional.of(UnreadPassage.prose(why, true))
            .filter(
                said ->
                    said.kind() != UnreadPassage.Kind.UNCLEAR || OrdinaryProse.hasReservation(why))
            .filter(said -> !OrdinaryProse.isOrdinary(why, worst))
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
        return (value.equals("true") ? HARMLESS_IF_TRUE : HARMLESS_IF_FALSE).matcher(key).matches();
      }
      if (!NUMBER.matcher(value).matches()) {
        return OrdinaryProse.isOrdinary(value, worst);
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
