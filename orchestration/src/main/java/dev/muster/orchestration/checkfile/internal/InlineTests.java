package dev.muster.orchestration.checkfile.internal;

import dev.muster.orchestration.checkfile.internal.CheckFiles.PutBack;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Puts Rust's tests back inside today's source, with which they share their files. */
final class InlineTests {
  private static final Pattern ATTRIBUTE = Pattern.compile("#\\s*\\[");
  private static final Pattern FOR_TESTS =
      Pattern.compile(
          "#\\[(cfg\\((all\\((.*,)?)?test\\b|(\\w+::)?(test|rstest|test_case)\\b).*",
          Pattern.DOTALL);
  private static final Pattern ITEM =
      Pattern.compile(
          "\\s*+(?:pub\\b\\s*+(?:\\([^)]*+\\))?\\s*+)?((?:mod|fn|async|use|impl|struct|enum|const|static|type|trait|unsafe|extern|\\w+!)[^{(;=]*+)");

  /** Takes a module out of the tests' build, or gives the tests other code than the program has. */
  private static final Pattern NOT_FOR_TESTS =
      Pattern.compile("(?m)^[ \\t]*#!?\\[cfg\\(not\\(test\\)\\)\\]\\s*?\\n?");

  /** With the space before it, and its attributes. */
  private record Item(int from, int to, String header) {}

  private InlineTests() {}

  /**
   * @param changed Rust files that are not tests as a whole
   * @param isAskedFor whether a new test, given as its text, is to stay
   */
  static List<PutBack> putBack(
      List<String> changed, FileTree base, FileTree work, Predicate<String> isAskedFor) {
    List<PutBack> edits = new ArrayList<>();
    List<String> added =
        new ArrayList<>(changed.stream().filter(path -> !base.paths().contains(path)).toList());
    Map<String, String> movedFrom = new HashMap<>();
    for (String path : changed) {
      String old = work.paths().contains(path) ? "" : base.text(path).orElse("");
      if (!items(old).isEmpty()) {
        Optional<String> moved =
            added.stream().filter(to -> isMoved(old, work.text(to).orElse(""))).findFirst();
        moved.ifPresentOrElse(
            to -> {
              added.remove(to);
              movedFrom.put(to, path);
            },
            () -> edits.add(new PutBack(path, Optional.empty())));
      }
    }
    for (String path : changed) {
      if (work.paths().contains(path)) {
        String now = work.text(path).orElse("");
        String text =
            restored(base.text(movedFrom.getOrDefault(path, path)).orElse(""), now, isAskedFor);
        if (!text.equals(now)) {
          edits.add(new PutBack(path, Optional.of(text)));
        }
      }
    }
    return edits;
  }

  /** Whether most of the lines before the old file's tests are in the new one. */
  private static boolean isMoved(String old, String now) {
    Set<String> lines = now.lines().map(String::strip).collect(Collectors.toSet());
    List<String> code =
        old.substring(0, items(old).values().stream().mapToInt(Item::from).max().orElse(0))
            .lines()
            .map(String::strip)
            .filter(line -> line.length() > 3)
            .toList();
    return !code.isEmpty() && 2 * code.stream().filter(lines::contains).count() >= code.size();
  }

  private static String restored(String old, String now, Predicate<String> isAskedFor) {
    Map<String, Item> before = items(old);
    StringBuilder text = new StringBuilder();
    int copied = 0;
    for (Map.Entry<String, Item> entry : items(now).entrySet()) {
      Item item = entry.getValue();
      Item was = before.remove(entry.getKey());
      String own = now.substring(item.from(), item.to());
      text.append(now, copied, item.from());
      copied = item.to();
      if (was != null) {
        text.append(own, 0, own.length() - own.stripLeading().length())
            .append(old.substring(was.from(), was.to()).stripLeading());
      } else if (item.header().startsWith("use ")
          || (!item.header().startsWith("mod ") && old.contains(item.header() + "("))
          || isAskedFor.test(own)) {
        // The old tests may need what the program has stopped using.
        text.append(own);
      }
    }
    text.append(now, copied, now.length());
    for (Item gone : before.values()) {
      if (!gone.header().startsWith("use ") || !now.contains(gone.header())) {
        text.append('\n').append(old.substring(gone.from(), gone.to()).strip()).append('\n');
      }
    }
    return NOT_FOR_TESTS.matcher(old).find()
        ? text.toString()
        : NOT_FOR_TESTS.matcher(text).replaceAll("");
  }

  /** The outermost items that only tests are built with, each under a name of its own. */
  private static Map<String, Item> items(String text) {
    String mask = SourceMask.ofRust(text);
    Map<String, Item> items = new LinkedHashMap<>();
    Matcher attribute = ATTRIBUTE.matcher(mask);
    for (int at = 0; at < mask.length() && attribute.find(at); ) {
      int from = attribute.start();
      boolean forTests = false;
      do {
        at = SourceMask.afterBrackets(mask, attribute.end() - 1);
        forTests |=
            FOR_TESTS
                .matcher(mask.substring(attribute.start(), at).replaceAll("\\s", ""))
                .matches();
      } while (attribute.find(at) && mask.substring(at, attribute.start()).isBlank());
      Matcher item = ITEM.matcher(mask).region(at, mask.length());
      if (forTests && item.lookingAt()) {
        at = endOfItem(mask, item.end());
        while (from > 0 && Character.isWhitespace(text.charAt(from - 1))) {
          from--;
        }
        String header = item.group(1).strip().replaceAll("\\s+", " ");
        String name = header;
        for (int twin = 2; items.containsKey(name); twin++) {
          name = header + " " + twin;
        }
        items.put(name, new Item(from, at, header));
      }
    }
    return items;
  }

  private static int endOfItem(String mask, int from) {
    for (int at = from; at < mask.length(); ) {
      char c = mask.charAt(at);
      at = "([{".indexOf(c) >= 0 ? SourceMask.afterBrackets(mask, at) : at + 1;
      if (c == ';' || (c == '{' && !mask.startsWith(";", at))) {
        return at;
      }
    }
    return mask.length();
  }
}
