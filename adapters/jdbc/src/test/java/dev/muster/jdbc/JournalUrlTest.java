package dev.muster.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.journal.spi.Journal;
import java.io.File;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Journals' URLs, as far as they can be tried with no server. */
class JournalUrlTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "jdbc:postgresql://h:1/d?user=ann&password=a%26b+c|a&b c",
        "jdbc:postgresql://h:1/d?Password=a@b=c&user=ann|a@b=c",
        "jdbc:postgresql://h:1/d?user=ann&pass%77ord=x|x",
        "jdbc:postgresql://ann:a%40b+c@h:1/d|a@b+c",
        "postgres://ann:a/b?c#d:e@f@h:1/d|a/b?c#d:e@f",
        "postgresql://ann:12/x@h:1/d|12/x",
        "postgresql://ann@h:1/d|from the environment",
      })
  void aPasswordIsKeptApartFromTheUrl(String text, String password) {
    PostgresUrl url =
        PostgresUrl.parse(text, Map.of("PGPASSWORD", "from the environment")).orElseThrow();
    assertThat(url).hasToString("jdbc:postgresql://h:1/d?user=ann");
    assertThat(url.properties()).containsEntry("password", password);
  }

  @Test
  void onlyVariablesThatRevealTheJournalsPasswordAreKeptFromChildren() {
    String with = "postgres://ann:postgres@h/d";
    String without = "postgres://ann@h/d";
    Map<String, String> environment =
        Map.of(
            "PGPASSWORD", "other",
            "DB_PASS", "postgres",
            "USER", "postgres",
            "WITH", with,
            "WITHOUT", without);
    assertThat(PostgresUrl.parse(with, environment).orElseThrow().revealingVariables())
        .containsExactlyInAnyOrder("DB_PASS", "WITH");
    assertThat(PostgresUrl.parse(without, environment).orElseThrow().revealingVariables())
        .containsExactly("PGPASSWORD");
  }

  @Test
  void whatMayBePartOfAPasswordIsNeverTakenForASetting() {
    assertThat(PostgresUrl.parse("postgres://h/d?password=a&b=c", Map.of())).isEmpty();
    assertThat(PostgresUrl.parse("postgres://ann:1/a?b=c@h/d", Map.of())).isEmpty();
    assertThat(
            PostgresUrl.parse("postgres://h/d?own=1&password=a&sslmode=require", Map.of())
                .orElseThrow())
        .hasToString("jdbc:postgresql://h/d?own=1&sslmode=require");
  }

  @Test
  void otherSettingsStayInTheUrl() {
    String shown = "jdbc:postgresql://[::1]:1,b.c/d?user=a%40b&currentSchema=x&ssl=true";
    assertThat(PostgresUrl.parse(shown + "&sslpassword=s", Map.of()).orElseThrow())
        .hasToString(shown);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "jdbc:mysql://127.0.0.1/d?password=hunter2",
        "jdbc:postgresql://127.0.0.1/d;password=hunter2",
        "jdbc:postgresql://127.0.0.1/d&password=hunter2",
        "jdbc:postgresql://127.0.0.1/d?user=a?password=hunter2",
        "jdbc:postgresql://127.0.0.1/d?password=a&hunter2",
        "jdbc:postgresql://127.0.0.1/d?password=a&hunter2=b",
        "jdbc:postgresql://127.0.0.1/d?password=&b=hunter2&user=ann",
        "jdbc:postgresql://127.0.0.1/d?sslpassword=a&hunter2=",
        "jdbc:postgresql://127.0.0.1/d?password=hunter2%",
        "jdbc:postgresql://ann:hunter2/d",
        "postgres://ann:a@b/c?hunter2@127.0.0.1/d",
        "jdbc:sqlite:x?password=hunter2",
        "jdbc:sqlite::memory:",
        ""
      })
  void aMalformedUrlIsRefusedWithoutBeingQuoted(String url) {
    assertThatThrownBy(() -> JdbcJournal.open(url))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageStartingWith("a journal's URL")
        .hasMessageNotContaining("hunter2")
        .hasNoCause();
  }

  @Test
  void aSqliteUrlOpensItsFile() {
    Path file = folder.resolve("a journal.db");
    try (Journal journal = JdbcJournal.open(" jdbc:sqlite:" + file + "\n")) {
      journal.acquire("s").join();
    }
    assertThat(file).isNotEmptyFile();
    assertThat(JournalUrl.sqlite(file)).hasToString("jdbc:sqlite:" + file);
  }

  @Test
  void onlyAPostgresUrlNeedsThatDriver() throws Exception {
    List<URL> others = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      if (!entry.matches(".*postgresql-[\\d.]+jar")) {
        others.add(Path.of(entry).toUri().toURL());
      }
    }
    try (URLClassLoader host =
        new URLClassLoader(others.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
      Method parse =
          host.loadClass(JournalUrl.class.getName()).getMethod("parse", String.class, String.class);
      String sqlite = "jdbc:sqlite:" + folder.resolve("journal.db");

      assertThat(parse.invoke(null, "the URL", sqlite)).hasToString(sqlite);
      assertThatThrownBy(() -> parse.invoke(null, "the URL", "postgres://127.0.0.1/d"))
          .cause()
          .hasMessage("a journal in PostgreSQL needs that driver; add org.postgresql:postgresql");
    }
  }
}
