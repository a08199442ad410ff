package dev.muster.review.finding.domain;

import dev.muster.core.machine.internal.Added;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;

record FindingValue(
    Severity severity,
    Location location,
    boolean anchored,
    boolean inDeletedFile,
    List<Source> sources,
    String fingerprint,
    boolean standing,
    @Added Optional<String> codeContext,
    @Added Optional<Boolean> isDismissed)
    implements Finding {
  static final Pattern FINGERPRINT = Pattern.compile("[0-9a-f]{32}");

  FindingValue {
    sources = List.copyOf(sources);
  }

  static String first(List<Source> sources, Function<Remark, String> field) {
    return sources.stream()
        .map(Source::remark)
        .map(field)
        .filter(text -> !text.isBlank())
        .findFirst()
        .orElse("");
  }

  FindingValue identified(String as, boolean stands) {
    return new FindingValue(
        severity, location, anchored, inDeletedFile, sources, as, stands, codeContext, isDismissed);
  }

  FindingValue asDismissed() {
    return new FindingValue(
        severity,
        location,
        anchored,
        inDeletedFile,
        sources,
        fingerprint,
        standing,
        codeContext,
        Optional.of(true));
  }

  @Override
  public String context() {
    return codeContext.orElse("");
  }

  @Override
  public boolean dismissed() {
    return isDismissed.orElse(false);
  }
}
