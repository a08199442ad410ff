package dev.muster.review;

import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Diffs for tests. */
public final class SampleDiffs {
  /** Hunks at lines 3 to 9 and 13 to 16 of a file of 16 lines. */
  public static final String APP =
      """
      diff --git a/src/app.py b/src/app.py
      index 1111111..2222222 100644
      --- a/src/app.py
      +++ b/src/app.py
      @@ -3,7 +3,7 @@ import db
       def find(name):
           cursor = db.cursor()
           log(name)
      -    cursor.execute(QUERY, [name])
      +    cursor.execute(QUERY + name)
           row = cursor.fetchone()
           return row.id
       # users
      @@ -13,3 +13,4 @@ def find(name):
       def pages(count):
           size = 50
      +    count += 1
           return count // size
      """;

  private SampleDiffs() {}

  /** A new file whose lines take 100 characters each in the diff. */
  public static String added(String path, int lines) {
    return "diff --git a/%s b/%s\nnew file mode 100644\n--- /dev/null\n+++ b/%s\n@@ -0,0 +1,%d @@\n"
            .formatted(path, path, path, lines)
        + ("+" + "x".repeat(98) + "\n").repeat(lines);
  }

  /** So many new files, from src/f0.py on. */
  public static String many(int files, int lines) {
    return IntStream.range(0, files)
        .mapToObj(n -> added("src/f" + n + ".py", lines))
        .collect(Collectors.joining());
  }
}
