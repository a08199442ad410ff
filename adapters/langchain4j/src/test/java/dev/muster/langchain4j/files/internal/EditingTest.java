package dev.muster.langchain4j.files.internal;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EditingTest {
  @TempDir Path folder;
  private Desk desk;

  @BeforeEach
  void sitDown() {
    desk = new Desk(folder);
  }

  @ParameterizedTest
  @CsvSource({
    "UTF-8, false",
    "UTF-8, true",
    "UTF-16LE, true",
    "UTF-16BE, true",
    "UTF-32LE, true",
    "windows-1252, false"
  })
  void aFileReadsTheSameAndKeepsItsFormHoweverItWasSaved(Charset charset, boolean mark)
      throws IOException {
    for (String ending : List.of("\n", "\r\n", "\r")) {
      Function<String, byte[]> saved =
          text -> ((mark ? "\uFEFF" : "") + text.replace("\n", ending)).getBytes(charset);
      Path file = desk.put("a", saved.apply("café €1\ntwo\nthree"));
      assertThat(desk.call("read_file", "a")).startsWith("1\tcafé €1\n2\ttwo\n3\tthree");
      assertThat(desk.search("^café.*1$")).isEqualTo("a:1: café €1");
      assertThat(desk.edit("a", "café €1\ntwo", "café €2\nand\ntwo"))
          .isEqualTo("Replaced the text at line 1.");
      assertThat(file).hasBinaryContent(saved.apply("café €2\nand\ntwo\nthree"));
      desk.write("a", "all\nnew\n");
      assertThat(file).hasBinaryContent(saved.apply("all\nnew\n"));
    }
    assertThat(folder.toFile().list()).containsExactly("a");
  }

  @Test
  void linesBetweenTwoChangesKeepTheirOwnEndings() throws IOException {
    Path file = desk.put("a", "1\n}\r\n}\n\r\nx\ry\n2\n");
    desk.write("a", "one\nnew\n}\n}\n\nx\ny\ntwo\n");
    assertThat(Files.readString(file)).isEqualTo("one\nnew\n}\r\n}\n\r\nx\ry\ntwo\n");
    desk.edit("a", "w\n}\n}\n\nx\ny", "W\n}\n}\n\nx\nY");
    assertThat(Files.readString(file)).isEqualTo("one\nneW\n}\r\n}\n\r\nx\rY\ntwo\n");
  }

  @Test
  void mixedLineEndingsStayWhereNothingChanged() throws IOException {
    Path file = desk.put("a", "a\r\nb\nc\r\nd\ne\r\n");
    desk.edit("a", "b\nc\nd\ne", "b\nc\nx\nd\ne");
    assertThat(Files.readString(file)).isEqualTo("a\r\nb\nc\r\nx\r\nd\ne\r\n");
  }

  @Test
  void aFileInAnUnknownEncodingKeepsItsBytesAndTakesOnlyAscii() throws IOException {
    Charset japanese = Charset.forName("Shift_JIS");
    Path file = desk.put("a", "// 表示、設定\nint n = 1;\n".getBytes(japanese));
    assertThat(desk.call("read_file", "a")).contains("not UTF-8");
    desk.edit("a", "n = 1", "n = 2");
    assertThat(List.of(desk.edit("a", "n = 2", "é = 2"), desk.write("a", "表")))
        .allMatch(answer -> answer.endsWith("new text must be ASCII"));
    assertThat(file).hasBinaryContent("// 表示、設定\nint n = 2;\n".getBytes(japanese));
  }

  @Test
  void whatIsNotTextIsRefusedAndLeft() throws IOException {
    Map<String, byte[]> files =
        Map.of(
            "is binary", "text".getBytes(UTF_16LE),
            "marked as UTF-8", new byte[] {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF, 't', (byte) 0xE9},
            "at most 8 MiB", "t".repeat(TextFile.MAX_BYTES + 1).getBytes(UTF_8));
    for (var entry : files.entrySet()) {
      Path file = desk.put("a", entry.getValue());
      assertThat(
              List.of(desk.call("read_file", "a"), desk.edit("a", "t", "u"), desk.write("a", "u")))
          .allSatisfy(answer -> assertThat(answer).contains(entry.getKey()));
      assertThat(Arrays.equals(Files.readAllBytes(file), entry.getValue())).isTrue();
    }
  }

  @Test
  void spacingThatCannotBeSeenIsNamedAsTheCause() throws IOException {
    for (String saved : List.of("a b  \r\nc", "a\u00a0b\nc", "a\tb\nc")) {
      desk.put("a", saved);
      assertThat(desk.edit("a", "a b\nc", "d")).contains("in spacing alone");
    }
  }

  @Test
  void aBadEditNamesItsCauseAndChangesNothing() throws IOException {
    Path file = desk.put("a", "aaa b b");
    assertThat(desk.edit("a", "c", "d")).contains("not in the file");
    assertThat(desk.edit("a", "b", "d")).contains("more than once");
    assertThat(desk.edit("a", "aa", "d")).contains("more than once");
    assertThat(desk.edit("a", "", "d")).contains("old_text is empty");
    assertThat(desk.edit("a", "aaa", "aaa")).contains("are the same");
    assertThat(desk.edit("a", "aaa", "🦉".substring(1))).contains("cannot hold");
    assertThat(desk.edit("b", "a", "d")).isEqualTo("Error: b: there is no such file or folder");
    assertThat(desk.write(".", "d")).isEqualTo("Error: .: it is a folder");
    assertThat(desk.write("a/b", "d")).isEqualTo("Error: a/b: a file is in the way of its folder");
    assertThat(file).hasContent("aaa b b");
    desk.call("edit_file", "a", "old_text", "b", "new_text", "$1\\", "replace_all", true);
    assertThat(file).hasContent("aaa $1\\ $1\\");
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void theModeIsKeptAndAReadOnlyFileIsLeft() throws IOException {
    Path file = desk.put("run.sh", "one");
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwxr-x---"));
    desk.edit("run.sh", "one", "two");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rwxr-x---");
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("r--r--r--"));
    assertThat(desk.write("run.sh", "three")).endsWith("the file is read-only");
    assertThat(file).hasContent("two");

    desk.write("new/b", "");
    assertThat(Files.getPosixFilePermissions(folder.resolve("new/b")))
        .isEqualTo(Files.getPosixFilePermissions(desk.put("usual", "")));
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void extendedAttributesAreKept() throws IOException {
    Path file = desk.put("a", "one, and more");
    assumeTrue(Files.getFileStore(file).supportsFileAttributeView("user"));
    Files.setAttribute(file, "user:origin", new byte[] {7});
    desk.write("a", "two");
    assertThat(file).hasContent("two");
    assertThat(Files.getAttribute(file, "user:origin")).isEqualTo(new byte[] {7});
  }

  @Test
  void aWriteThatIsInterruptedLeavesTheOldFileAndNothingElse() throws IOException {
    Path file = desk.put("a", "old");
    Thread.currentThread().interrupt();
    try {
      assertThatThrownBy(() -> AtomicFile.write(file, new byte[] {1}))
          .isInstanceOf(IOException.class);
    } finally {
      Thread.interrupted();
    }
    assertThat(file).hasContent("old");
    assertThat(folder.toFile().list()).containsExactly("a");
  }
}
