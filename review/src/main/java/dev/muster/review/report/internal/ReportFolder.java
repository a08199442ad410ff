package dev.muster.review.report.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import dev.muster.core.MusterException;
import dev.muster.core.files.internal.PortableFiles;
import dev.muster.core.internal.Failures;
import dev.muster.review.change.internal.ReviewInputFiles;
import dev.muster.review.finding.domain.ReviewReport;
import dev.muster.review.finding.domain.ReviewerResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * The folder that a review is saved in. It may be the user's own, so the answers that were written
 * are listed in a file, and no other is removed.
 */
public final class ReportFolder {
  private static final String LIST = ".muster-review";
  private static final String VERSION = "muster-review 1";
  private static final Pattern ANSWER = Pattern.compile("(?:answers|set-aside)/[^/\\\\]+\\.txt");

  private final Path folder;
  private final Map<String, Function<ReviewReport, String>> formats;

  /** Each format is given as the name of its file, and what writes its text. */
  public ReportFolder(Path folder, Map<String, Function<ReviewReport, String>> formats) {
    this.folder = folder.toAbsolutePath();
    this.formats = formats;
  }

  public void clear() {
    try {
      Files.createDirectories(folder);
      Path list = folder.resolve(LIST);
      List<String> lines =
          Files.exists(list)
              ? ReviewInputFiles.text("the list", list, 1 << 20).lines().toList()
              : List.of();
      if (!lines.isEmpty() && !lines.get(0).equals(VERSION)) {
        throw new MusterException(
            folder + " was written by a newer Muster; use that one, or another folder");
      }
      for (String name : formats.keySet()) {
        Path report = folder.resolve(name);
        if (lines.isEmpty() && Files.exists(report) && Files.size(report) > 0) {
          throw new MusterException(
              report
                  + " was not written by a review, and would be overwritten; remove it, or name another folder");
        }
        Files.deleteIfExists(report);
      }
      for (String line : lines) {
        if (ANSWER.matcher(line).matches()
            && !Files.isSymbolicLink(folder.resolve(line).getParent())) {
          Files.deleteIfExists(folder.resolve(line));
        }
      }
      Files.deleteIfExists(list);
    } catch (IOException e) {
      throw unusable(e);
    }
  }

  public void write(ReviewReport report) {
    clear();
    Map<String, String> answers = new LinkedHashMap<>();
    Set<String> taken = new HashSet<>();
    for (ReviewerResult reviewer : report.reviewers()) {
      for (boolean counted : List.of(true, false)) {
        List<String> texts =
            reviewer.answers().stream()
                .filter(answer -> answer.counted() == counted)
                .map(ReviewerResult.Answer::text)
                .toList();
        if (!texts.isEmpty()) {
          answers.put(
              freeName((counted ? "answers/" : "set-aside/") + stem(reviewer.name()), taken),
              String.join("\n\n", texts));
        }
      }
    }
    try {
      put(LIST, VERSION + "\n" + String.join("\n", answers.keySet()) + "\n");
      for (Map.Entry<String, String> answer : answers.entrySet()) {
        put(answer.getKey(), answer.getValue());
      }
      for (Map.Entry<String, Function<ReviewReport, String>> format : formats.entrySet()) {
        put(format.getKey(), format.getValue().apply(report));
      }
    } catch (IOException e) {
      throw unusable(e);
    }
  }

  /** ASCII, since the platform's charset may name nothing else. */
  private static String stem(String reviewer) {
    String stem = reviewer.replaceAll("[^A-Za-z0-9._ -]|^\\.", "_");
    return PortableFiles.isDevice(stem) ? "_" + stem : stem;
  }

  private String freeName(String stem, Set<String> taken) {
    String name = stem + ".txt";
    for (int n = 2;
        Files.exists(folder.resolve(name), NOFOLLOW_LINKS)
            || !taken.add(name.toLowerCase(Locale.ROOT));
        n++) {
      name = stem + "-" + n + ".txt";
    }
    return name;
  }

  private void put(String name, String text) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(requireNonNull(file.getParent()));
    Files.write(file, text.getBytes(UTF_8), StandardOpenOption.CREATE_NEW);
  }

  private MusterException unusable(IOException e) {
    return new MusterException(
        "the output folder " + folder + " cannot be used: " + Failures.describe(e), e);
  }
}
