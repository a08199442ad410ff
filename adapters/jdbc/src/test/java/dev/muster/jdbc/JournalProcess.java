package dev.muster.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.core.journal.spi.Journal;
import dev.muster.core.journal.spi.JournalException;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.postgresql.ds.PGSimpleDataSource;

/** Another JVM, which opens a journal and answers each line of input with one of output. */
final class JournalProcess implements AutoCloseable {
  private final Process process;
  private final BufferedReader answers;

  /** The scratch folder takes the driver's native library, which a killed JVM leaves behind. */
  JournalProcess(Path journal, Path scratch) throws IOException {
    this(
        List.of("-Dorg.sqlite.tmpdir=" + Files.createTempDirectory(scratch, "child")),
        System.getProperty("java.class.path"),
        journal.toString());
  }

  /** On PostgreSQL, and without SQLite's driver. */
  JournalProcess(String url, String schema) throws IOException {
    this(
        List.of(),
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
            .filter(entry -> !entry.contains("sqlite-jdbc"))
            .collect(Collectors.joining(File.pathSeparator)),
        url,
        schema);
  }

  private JournalProcess(List<String> options, String classPath, String... arguments)
      throws IOException {
    List<String> words = new ArrayList<>();
    words.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    words.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:-UsePerfData"));
    words.addAll(options);
    words.addAll(List.of("-cp", classPath, JournalProcess.class.getName()));
    words.addAll(List.of(arguments));
    process = new ProcessBuilder(words).redirectError(ProcessBuilder.Redirect.DISCARD).start();
    answers = process.inputReader(UTF_8);
  }

  void tell(String line) throws IOException {
    process.getOutputStream().write((line + "\n").getBytes(UTF_8));
    process.getOutputStream().flush();
  }

  String hear() throws IOException {
    return answers.readLine();
  }

  String ask(String line) throws IOException {
    tell(line);
    return hear();
  }

  long pid() {
    return process.pid();
  }

  /** SIGKILL. What the child had written can still be heard. */
  void kill() {
    process.toHandle().destroyForcibly();
    process.onExit().join();
  }

  @Override
  public void close() {
    kill();
  }

  public static void main(String[] args) throws IOException {
    var input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    try (Journal journal = open(args)) {
      for (String line = input.readLine(); line != null; line = input.readLine()) {
        try {
          System.out.println(obey(journal, line.split(" ", -1)));
        } catch (CompletionException e) {
          System.out.println(((JournalException) e.getCause()).kind() + " " + e.getMessage());
        }
      }
    }
  }

  private static Journal open(String[] args) {
    if (args.length == 1) {
      return JdbcJournal.sqlite(Path.of(args[0]));
    }
    PGSimpleDataSource source = new PGSimpleDataSource();
    source.setUrl(args[0]);
    return JdbcJournal.postgresBuilder(source).schema(args[1]).build();
  }

  private static Object obey(Journal journal, String[] words) {
    return switch (words[0]) {
      case "read" -> Journals.read(journal, words[1]).size();
      case "acquire" -> journal.acquire(words[1]).join().token();
      case "append" -> {
        for (int i = 0; i < Integer.parseInt(words[2]); i++) {
          journal
              .append(
                  List.of(
                      Journal.Append.to(words[1], i, Journals.event("1")),
                      Journal.Append.to(words[1] + "-twin", i, Journals.event("1"))))
              .join();
          System.out.println(i + 1);
        }
        yield "done";
      }
      default -> throw new IllegalArgumentException(words[0]);
    };
  }
}
