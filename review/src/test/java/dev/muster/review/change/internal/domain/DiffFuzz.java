package dev.muster.review.change.internal.domain;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The input is a diff. */
public final class DiffFuzz {
  private static final int SLICE = 50;

  private DiffFuzz() {}

  public static void fuzzerTestOneInput(byte[] input) {
    String text = new String(input, UTF_8);
    List<Object> whole = read(List.of(text));

    List<String> pieces = new ArrayList<>();
    for (int at = 0; at < text.length(); at += 7) {
      pieces.add(text.substring(at, Math.min(text.length(), at + 7)));
    }
    assertEquals(whole, read(pieces), "in pieces");
    if (!text.contains("\r") && !text.startsWith("\uFEFF")) {
      assertEquals(
          whole, read(List.of("\uFEFF" + text.replace("\n", "\r\n"))), "with a BOM and CRLF");
    }
  }

  /** All that the diff says, or why it was refused. */
  private static List<Object> read(List<String> pieces) {
    ParsedDiff diff;
    try {
      DiffParser parser = new DiffParser();
      pieces.forEach(parser::feed);
      diff = parser.finish();
    } catch (IllegalArgumentException refused) {
      assertTrue(refused.getMessage().startsWith("the diff "), refused.toString());
      return List.of(refused.getMessage());
    }
    List<Object> facts = new ArrayList<>();
    for (FileDiff file : diff.files()) {
      assertFalse(file.path().isEmpty(), "a file with no name");
      assertEquals(Optional.of(file), diff.file(file.path()));
      List<String> slices = file.numbered(SLICE);
      assertTrue(slices.stream().allMatch(slice -> slice.length() <= SLICE), "a long slice");
      String shown = String.join("", file.numbered(Integer.MAX_VALUE));
      assertEquals(shown, String.join("", slices));
      file.clamp(new FileDiff.Range(1, Integer.MAX_VALUE))
          .ifPresent(
              range ->
                  Stream.of(range.start(), range.end())
                      .forEach(line -> isShown(file, line, shown)));
      facts.add(List.of(file.toString(), file.kind(), file.isOpaque(), shown));
    }
    return facts;
  }

  /** A line that a finding may be put on is one that the reviewer saw under that number. */
  private static void isShown(FileDiff file, int line, String shown) {
    String text = file.line(line).orElseThrow() + "\n";
    assertTrue(
        Stream.of("  ", " +", " -").anyMatch(sign -> shown.contains(line + sign + text)),
        "line " + line);
  }
}
