package dev.muster.orchestration;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/** A real git repository, worked with plain git as a user or an agent would. */
public record TestRepository(Path root) {
  /** A repository on {@code main} with no commit. */
  public static TestRepository empty(Path folder, String... initOptions) {
    TestRepository repository =
        new TestRepository(io(() -> Files.createDirectories(folder).toRealPath()));
    repository.git(
        Stream.concat(Stream.of("init", "-q", "--template=", "-b", "main"), Stream.of(initOptions))
            .toArray(String[]::new));
    return repository;
  }

  /** A repository whose one commit holds {@code README} and a {@code .gitignore} for logs. */
  public static TestRepository create(Path folder, String... initOptions) {
    return empty(folder, initOptions)
        .write("README", "hello\n")
        .write(".gitignore", "*.log\n")
        .commit("First");
  }

  public TestRepository write(String path, String content) {
    Path file = root.resolve(path);
    io(() -> Files.createDirectories(file.getParent()));
    io(() -> Files.writeString(file, content));
    return this;
  }

  public String read(String path) {
    return io(() -> Files.readString(root.resolve(path)));
  }

  public TestRepository commit(String message) {
    git("add", "--all");
    git("commit", "-q", "--allow-empty", "-m", message);
    return this;
  }

  public String git(String... arguments) {
    return run(Stream.concat(Stream.of("git"), Stream.of(arguments)).toList());
  }

  public TestRepository shell(String command) {
    run(List.of("sh", "-ec", command));
    return this;
  }

  /** The paths in a commit. */
  public List<String> files(String commit) {
    return Stream.of(git("ls-tree", "-r", "-z", "--name-only", commit).split("\0", -1))
        .filter(path -> !path.isEmpty())
        .toList();
  }

  /** Every file under the root, those in {@code .git} too, with its bytes in hex. */
  public Map<String, String> contents() {
    return io(
        () -> {
          Map<String, String> contents = new TreeMap<>();
          try (Stream<Path> files = Files.walk(root)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
              contents.put(
                  root.relativize(file).toString().replace('\\', '/'),
                  HexFormat.of().formatHex(Files.readAllBytes(file)));
            }
          }
          return contents;
        });
  }

  private String run(List<String> words) {
    ProcessBuilder builder =
        new ProcessBuilder(words).directory(root.toFile()).redirectErrorStream(true);
    Map<String, String> variables = builder.environment();
    variables.keySet().removeIf(name -> name.startsWith("GIT_"));
    variables.putAll(
        Map.of(
            "GIT_CONFIG_GLOBAL",
            "/dev/null",
            "GIT_CONFIG_NOSYSTEM",
            "1",
            "GIT_AUTHOR_NAME",
            "Ada",
            "GIT_AUTHOR_EMAIL",
            "ada@example.com",
            "GIT_COMMITTER_NAME",
            "Ada",
            "GIT_COMMITTER_EMAIL",
            "ada@example.com"));
    // Otherwise each commit starts a second git, to find that there is nothing to tidy.
    variables.put("GIT_CONFIG_PARAMETERS", "'maintenance.auto=false'");
    return io(
        () -> {
          Process process = builder.start();
          process.getOutputStream().close();
          String output = new String(process.getInputStream().readAllBytes(), UTF_8);
          if (process.waitFor() != 0) {
            throw new AssertionError(words + " failed: " + output);
          }
          return output.stripTrailing();
        });
  }

  private static <T> T io(Callable<T> work) {
    try {
      return work.call();
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }
}
