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
import java.util.HexFormat;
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
import org.junit.jupiter.params.provider.ValueSource;

class EditingTest {
  @TempDir Path folder;
  private FileToolsFixture tools;

  @BeforeEach
  void setUp() {
    tools = new FileToolsFixture(folder);
  }

  @ParameterizedTest
  @CsvSource({
    "UTF-8, false",
    "UTF-8, true",
    "UTF-16LE, true",
    "UTF-16BE, true",
    "UTF-32LE, true",
    "UTF-32BE, true"
  })
  void aFileReadsTheSameAndKeepsItsFormHoweverItWasSaved(Charset charset, boolean mark)
      throws IOException {
    for (String ending : List.of("\n", "\r\n", "\r")) {
      Function<String, byte[]> saved =
          text -> ((mark ? "\uFEFF" : "") + text.replace("\n", ending)).getBytes(charset);
      Path file = tools.put("a", saved.apply("café €1\ntwo\nthree"));
      assertThat(tools.call("read_file", "a")).startsWith("1\tcafé €1\n2\ttwo\n3\tthree");
      assertThat(tools.search("^café.*1$")).isEqualTo("a:1: café €1");
      assertThat(tools.edit("a", "café €1\ntwo", "café €2\nand\ntwo"))
          .isEqualTo("Replaced the text at line 1.");
      assertThat(file).hasBinaryContent(saved.apply("café €2\nand\ntwo\nthree"));
      tools.write("a", "all\nnew\n");
      assertThat(file).hasBinaryContent(saved.apply("all\nnew\n"));
    }
    assertThat(folder.toFile().list()).containsExactly("a");
  }

  @Test
  void linesBetweenTwoChangesKeepTheirOwnEndings() throws IOException {
    Path file = tools.put("a", "1\n}\r\n}\n\r\nx\ry\n2\n");
    tools.write("a", "one\nnew\n}\n}\n\nx\ny\ntwo\n");
    assertThat(Files.readString(file)).isEqualTo("one\nnew\n}\r\n}\n\r\nx\ry\ntwo\n");
    tools.edit("a", "w\n}\n}\n\nx\ny", "W\n}\n}\n\nx\nY");
    assertThat(Files.readString(file)).isEqualTo("one\nneW\n}\r\n}\n\r\nx\rY\ntwo\n");
  }

  @Test
  void mixedLineEndingsStayWhereNothingChanged() throws IOException {
    Path file = tools.put("a", "a\r\nb\nc\r\nd\ne\r\n");
    tools.edit("a", "b\nc\nd\ne", "b\nc\nx\nd\ne");
    assertThat(Files.readString(file)).isEqualTo("a\r\nb\nc\r\nx\r\nd\ne\r\n");
  }

  @ParameterizedTest
  @CsvSource({
    "windows-1252, café",
    "Shift_JIS, 表示、設定",
    "KOI8-R, Привет",
    "UTF-16LE, plain",
    "UTF-16BE, plain"
  })
  void aFileInAnotherEncodingIsRefusedWithTheCureAndKeepsItsBytes(Charset charset, String word)
      throws IOException {
    byte[] saved = ("// " + word + "\nint n = 1;\n").getBytes(charset);
    Path file = tools.put("A.java", saved);

    assertThat(
            List.of(
                tools.call("read_file", "A.java"),
                tools.call("search_files", "A.java", "pattern", "n"),
                tools.edit("A.java", "n = 1", "n = 2"),
                tools.edit("A.java", "n = 1", "é = 2"),
                tools.write("A.java", "new")))
        .allSatisfy(
            answer ->
                assertThat(answer)
                    .startsWith("Error: A.java: ")
                    .contains("not UTF-8")
                    .endsWith("save it as UTF-8"));
    assertThat(file).hasBinaryContent(saved);
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"})
  void aFileThatIsOnlyAMarkKeepsIt(Charset charset) throws IOException {
    Path file = tools.put("a", "\uFEFF".getBytes(charset));

    tools.write("a", "é\n");

    assertThat(file).hasBinaryContent("\uFEFFé\n".getBytes(charset));
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void anEditLeavesASecondMarkAndOtherRareCharacters(Charset charset) throws IOException {
    String saved = "\uFEFF\uFEFF\uFFFD e\u0301\u0085\u2028🦉\r\none\r";
    Path file = tools.put("a", saved.getBytes(charset));

    tools.edit("a", "one", "two");

    assertThat(file).hasBinaryContent(saved.replace("one", "two").getBytes(charset));
  }

  @Test
  void aFileThatWouldNotBeWrittenBackTheSameIsRefused() throws IOException {
    // UTF-32 with a mark, half a surrogate pair and the letter t.
    byte[] saved = HexFormat.of().parseHex("fffe000000d8000074000000");
    Path file = tools.put("a", saved);

    assertThat(tools.edit("a", "t", "u")).endsWith("save it as UTF-8");
    assertThat(file).hasBinaryContent(saved);
  }

  @Test
  void whatIsNotTextIsRefusedAndLeft() throws IOException {
    Map<String, byte[]> files =
        Map.of(
            "is binary", "text".getBytes(UTF_16LE),
            "not UTF-8 text", new byte[] {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF, 't', (byte) 0xE9},
            "at most 8 MiB", "t".repeat(TextFile.MAX_BYTES + 1).getBytes(UTF_8));
    for (var entry : files.entrySet()) {
      Path file = tools.put("a", entry.getValue());
      assertThat(
              List.of(
                  tools.call("read_file", "a"), tools.edit("a", "t", "u"), tools.write("a", "u")))
          .allSatisfy(answer -> assertThat(answer).contains(entry.getKey()));
      assertThat(Arrays.equals(Files.readAllBytes(file), entry.getValue())).isTrue();
    }
  }

  @Test
  void spacingThatCannotBeSeenIsNamedAsTheCause() throws IOException {
    for (String saved : List.of("a b  \r\nc", "a\u00a0b\nc", "a\tb\nc")) {
      tools.put("a", saved);
      assertThat(tools.edit("a", "a b\nc", "d")).contains("in spacing alone");
    }
  }

  @Test
  void aBadEditNamesItsCauseAndChangesNothing() throws IOException {
    Path file = tools.put("a", "aaa b b");
    assertThat(tools.edit("a", "c", "d")).contains("not in the file");
    assertThat(tools.edit("a", "b", "d")).contains("more than once");
    assertThat(tools.edit("a", "aa", "d")).contains("more than once");
    assertThat(tools.edit("a", "", "d")).contains("old_text is empty");
    assertThat(tools.edit("a", "aaa", "aaa")).contains("are the same");
    assertThat(tools.edit("a", "aaa", "🦉".substring(1))).contains("cannot hold");
    assertThat(tools.edit("b", "a", "d")).isEqualTo("Error: b: there is no such file or folder");
    assertThat(tools.write(".", "d")).isEqualTo("Error: .: it is a folder");
    assertThat(tools.write("a/b", "d")).isEqualTo("Error: a/b: a file is in the way of its folder");
    assertThat(file).hasContent("aaa b b");
    tools.call("edit_file", "a", "old_text", "b", "new_text", "$1\\", "replace_all", true);
    assertThat(file).hasContent("aaa $1\\ $1\\");
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void theModeIsKeptAndAReadOnlyFileIsLeft() throws IOException {
    Path file = tools.put("run.sh", "one");
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwxr-x---"));
    tools.edit("run.sh", "one", "two");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rwxr-x---");
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("r--r--r--"));
    assertThat(tools.write("run.sh", "three")).endsWith("the file is read-only");
    assertThat(file).hasContent("two");

    tools.write("new/b", "");
    assertThat(Files.getPosixFilePermissions(folder.resolve("new/b")))
        .isEqualTo(Files.getPosixFilePermissions(tools.put("usual", "")));
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void extendedAttributesAreKept() throws IOException {
    Path file = tools.put("a", "one, and more");
    assumeTrue(Files.getFileStore(file).supportsFileAttributeView("user"));
    Files.setAttribute(file, "user:origin", new byte[] {7});
    tools.write("a", "two");
    assertThat(file).hasContent("two");
    assertThat(Files.getAttribute(file, "user:origin")).isEqualTo(new byte[] {7});
  }

  @Test
  void aWriteThatIsInterruptedLeavesTheOldFileAndNothingElse() throws IOException {
    Path file = tools.put("a", "old");
    Thread.currentThread().interrupt();
    try {
      assertThatThrownBy(() -> TextFile.empty().write(file, "new")).isInstanceOf(IOException.class);
    } finally {
      Thread.interrupted();
    }
    assertThat(file).hasContent("old");
    assertThat(folder.toFile().list()).containsExactly("a");
  }
}
