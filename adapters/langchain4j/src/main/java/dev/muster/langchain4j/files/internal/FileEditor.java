package dev.muster.langchain4j.files.internal;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Changes files, one at a time, so that sessions which share a folder lose no edit. */
final class FileEditor {
  synchronized String write(Path path, String content) throws IOException {
    if (!Files.exists(path)) {
      TextFile.empty().write(path, content);
      return "Created the file.";
    }
    TextFile file = TextFile.read(path);
    String text =
        file.text().isEmpty()
            ? content
            : new Replacement(file.text(), content).apply(file.text(), List.of(0));
    file.write(path, text);
    return "Replaced the file's text.";
  }

  synchronized String edit(Path path, String oldText, String newText, boolean all)
      throws IOException {
    if (oldText.isEmpty()) {
      throw new IOException("old_text is empty; to create or fill a file, use write_file");
    }
    if (Replacement.plain(oldText).equals(Replacement.plain(newText))) {
      throw new IOException("old_text and new_text are the same");
    }
    TextFile file = TextFile.read(path);
    String plain = Replacement.plain(file.text());
    Replacement replacement = new Replacement(oldText, newText);
    List<Integer> starts = replacement.find(plain);
    if (starts.isEmpty()) {
      boolean onlySpacing =
          !oldText.isBlank() && unspaced(plain).contains(unspaced(Replacement.plain(oldText)));
      throw new IOException(
          onlySpacing
              ? "old_text differs from the file in spacing alone, such as tabs, no-break spaces or"
                  + " spaces at the end of a line; copy it exactly, or replace one line at a time"
              : "old_text is not in the file; read it again");
    }
    if (!all && replacement.recurs(plain, starts.get(0))) {
      throw new IOException(
          "old_text occurs more than once; give more of the lines around it, or set replace_all");
    }
    file.write(path, replacement.apply(file.text(), starts));
    int line = lineAt(plain, starts.get(0));
    return starts.size() == 1
        ? "Replaced the text at line " + line + "."
        : "Replaced " + starts.size() + " occurrences, the first at line " + line + ".";
  }

  static int lineAt(String plain, int index) {
    return 1 + (int) plain.chars().limit(index).filter(c -> c == '\n').count();
  }

  private static String unspaced(String text) {
    return text.replaceAll("\\h+", "");
  }
}
