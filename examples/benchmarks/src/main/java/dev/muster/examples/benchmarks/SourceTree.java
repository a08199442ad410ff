package dev.muster.examples.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;

/**
 * A tree of generated files that read like source code: about 4 KB each, 20 to a folder. Names are
 * drawn with a skew, as a program's are, so that the text compresses about as real code does.
 */
final class SourceTree {
  private static final int PER_FOLDER = 20;
  private static final int PER_MODULE = 50;
  private static final List<String> LINES =
      List.of(
          "  private final # @;\n",
          "  public # @(# @, # @) {\n",
          "    # @ = @.@(@, $);\n",
          "    if (@ != null && @.@() > $) {\n",
          "      return new #(@, @.@());\n",
          "      throw new #(\"@ @ @: \" + @);\n",
          "    for (# @ : @.@()) {\n",
          "    // @ @ @ @ @ @\n",
          "    }\n",
          "  }\n\n");

  final Path root;
  final int files;
  private final Random random;
  private final List<String> words = new ArrayList<>();

  SourceTree(Path root, int files) throws IOException {
    this.root = root;
    this.files = files;
    this.random = new Random(files);
    while (words.size() < 5000) {
      StringBuilder word = new StringBuilder();
      for (int left = 1 + random.nextInt(4); left > 0; left--) {
        word.append("bcdfghklmnprstvw".charAt(random.nextInt(16)))
            .append("aeiou".charAt(random.nextInt(5)));
      }
      words.add(word.append("nrst".charAt(random.nextInt(4))).toString());
    }
    for (int n = 0; n < files; n++) {
      Files.createDirectories(root.resolve(name(n)).resolveSibling(""));
      Files.writeString(root.resolve(name(n)), text());
    }
  }

  static String name(int n) {
    return "module"
        + n / (PER_FOLDER * PER_MODULE)
        + "/package"
        + n / PER_FOLDER % PER_MODULE
        + "/File"
        + n
        + ".java";
  }

  /** Rewrites five files, anywhere in the tree, and gives what they held. */
  Map<String, String> changeFive() throws IOException {
    Map<String, String> before = new TreeMap<>();
    while (before.size() < 5) {
      String name = name(random.nextInt(files));
      before.putIfAbsent(name, Files.readString(root.resolve(name)));
    }
    for (String name : before.keySet()) {
      Files.writeString(root.resolve(name), text());
    }
    return before;
  }

  private String text() {
    StringBuilder text = new StringBuilder();
    for (int size = 3700 + random.nextInt(400); text.length() < size - 70; ) {
      for (char c : LINES.get(random.nextInt(LINES.size())).toCharArray()) {
        switch (c) {
          case '@' -> text.append(word());
          case '#' -> text.append(word().toUpperCase(Locale.ROOT), 0, 1).append(word());
          case '$' -> text.append(random.nextInt(1000));
          default -> text.append(c);
        }
      }
    }
    return text.toString();
  }

  private String word() {
    return words.get((int) Math.pow(words.size(), random.nextDouble()) - 1);
  }
}
