package dev.muster.core.git.internal;

import dev.muster.core.MusterException;
import dev.muster.core.files.internal.PortableFiles;
import dev.muster.core.machine.internal.Immutable;
import dev.muster.core.process.internal.Environments;
import dev.muster.core.process.internal.OutputCapture;
import dev.muster.core.process.internal.ProcessTree;
import dev.muster.core.process.internal.Programs;
import dev.muster.core.text.internal.Excerpts;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Runs git in a folder, with hooks, signing, prompts and background upkeep off, and without the
 * variables that would point it at another repository. Immutable. Every call blocks.
 */
public final class Git {
  public static final String OUR_EMAIL = "muster@localhost";

  private static final Duration TIME_LIMIT = Duration.ofMinutes(10);
  private static final int OUTPUT_LIMIT = 256 * 1024 * 1024;
  private static final int TRIES = 10;

  /** The exit codes of a process that SIGBUS killed, on Linux and on macOS. */
  private static final Set<Integer> BUS_ERROR = Set.of(135, 138);

  private static final Pattern VERSION = Pattern.compile("git version (\\d{1,4})\\.(\\d{1,4})");
  private static final List<String> SETTINGS =
      Stream.of(
              "core.hooksPath=/dev/null",
              "core.fsmonitor=false",
              "core.ignoreStat=false",
              // Git for Windows stops at 260 characters without it, and worktrees lie deep.
              "core.longpaths=true",
              "core.quotePath=false",
              "core.splitIndex=false",
              "core.safecrlf=false",
              "commit.gpgSign=false",
              "gc.auto=0",
              "maintenance.auto=false",
              "submodule.recurse=false",
              "i18n.commitEncoding=UTF-8")
          .flatMap(setting -> Stream.of("-c", setting))
          .toList();

  private final Path program;
  private final Path folder;
  private final Map<String, String> environment;
  private final Duration limit;

  /** A command reached its time limit, and was ended. */
  public static final class TimedOut extends MusterException {
    private TimedOut(String message) {
      super(message);
    }
  }

  private Git(Path program, Path folder, Map<String, String> environment, Duration limit) {
    this.limit = limit;
    this.program = program;
    this.folder = folder;
    this.environment = environment;
  }

  /** Git for a folder. Throws a {@link MusterException} if git is missing or older than 2.39. */
  public static Git find(Path folder) {
    return find(folder, Environments.inherited());
  }

  /** As {@link #find(Path)}, where that has succeeded before. It saves asking for the version. */
  public static Git findAgain(Path folder) {
    return locate(folder, Environments.inherited());
  }

  private static Git locate(Path folder, Map<String, String> inherited) {
    Map<String, String> environment = new TreeMap<>(inherited);
    environment
        .keySet()
        .removeIf(
            name ->
                name.matches("GIT_(\\w+_PATHSPECS|(AUTHOR|COMMITTER)_\\w+|DIFF_OPTS|TRACE\\w*)"));
    environment.putAll(
        Map.of("LC_ALL", "C", "GIT_TERMINAL_PROMPT", "0", "GIT_OPTIONAL_LOCKS", "0"));
    Path program =
        Programs.find("git", inherited)
            .orElseThrow(
                () -> new MusterException("git was not found on PATH; install git 2.39 or newer"));
    return new Git(program, folder, environment, TIME_LIMIT);
  }

  static Git find(Path folder, Map<String, String> inherited) {
    Git git = locate(folder, inherited);
    String version = git.run("version").text();
    Matcher numbers = VERSION.matcher(version);
    if (!numbers.find()
        || Integer.parseInt(numbers.group(1)) * 10_000 + Integer.parseInt(numbers.group(2))
            < 2_0039) {
      throw new MusterException(
          "Muster needs git 2.39 or newer, and found " + Excerpts.line(version, 80));
    }
    return git;
  }

  public Git in(Path folder) {
    return new Git(program, folder, environment, limit);
  }

  /** Git with another time limit for each command than ten minutes. */
  public Git within(Duration limit) {
    return new Git(program, folder, environment, limit);
  }

  public Git with(String variable, String value) {
    return new Git(program, folder, Immutable.with(environment, variable, value), limit);
  }

  public Git without(String variable) {
    return new Git(program, folder, Immutable.without(environment, variable), limit);
  }

  public Git withIndex(PrivateIndex index) {
    return with("GIT_INDEX_FILE", index.file().toString());
  }

  /** Git that is told its repository and work tree, and so reads no {@code .git} to find them. */
  public Git withWorkTree(Path gitFolder, Path root) {
    return with("GIT_DIR", gitFolder.toString()).with("GIT_WORK_TREE", root.toString());
  }

  /** Git that reads and writes every path, whatever the user has chosen to check out. */
  public Git withoutSparseCheckout() {
    return setting("core.sparseCheckout", "false").setting("index.sparse", "false");
  }

  /** Git that makes commits and reflog entries as Muster. */
  public Git asMuster() {
    return with("GIT_AUTHOR_NAME", "Muster")
        .with("GIT_AUTHOR_EMAIL", OUR_EMAIL)
        .with("GIT_COMMITTER_NAME", "Muster")
        .with("GIT_COMMITTER_EMAIL", OUR_EMAIL);
  }

  /** Git with one more setting, which the programs that it starts get too. */
  public Git setting(String key, String value) {
    String earlier = environment.get("GIT_CONFIG_PARAMETERS");
    String quoted = "'" + (key + "=" + value).replace("'", "'\\''") + "'";
    return with("GIT_CONFIG_PARAMETERS", earlier == null ? quoted : earlier + " " + quoted);
  }

  /**
   * Runs a command that must succeed; otherwise throws a {@link MusterException} with git's words.
   */
  public Output run(String... arguments) {
    return runWithInput(new byte[0], arguments);
  }

  /** As {@link #run}, with bytes for its standard input. */
  public Output runWithInput(byte[] input, String... arguments) {
    Output output = execute(input, OUTPUT_LIMIT, arguments).orThrow();
    if (output.isCut()) {
      throw new MusterException("git " + arguments[0] + " printed more than the limit of 256 MB");
    }
    return output;
  }

  /** Runs a command that must succeed, and keeps only the start of what it prints. */
  public Output head(int bytes, String... arguments) {
    return execute(new byte[0], bytes, arguments).orThrow();
  }

  /**
   * The commit that {@code HEAD} names, a space, and its branch's ref, or {@code HEAD} if it is on
   * none. Empty if there is no commit. It is asked around every turn, so where the git folder is
   * known and the branch has a file of its own, no process is started.
   */
  public Optional<String> position() {
    return Optional.ofNullable(environment.get("GIT_DIR"))
        .flatMap(gitFolder -> GitFiles.position(folder.resolve(gitFolder)))
        .or(
            () ->
                Optional.of(attempt("rev-parse", "HEAD", "--symbolic-full-name", "HEAD"))
                    .filter(Output::succeeded)
                    .map(found -> found.text().replace('\n', ' ')));
  }

  /** The entries of a short status, with each untracked file and each path that a rule ignores. */
  public List<GitPath> status(String... options) {
    return runForPaths(
        "status --porcelain -z --no-renames --untracked-files=all --ignored=matching", options);
  }

  /** The paths that are neither in the index nor ignored, unless the options ask for those. */
  public List<GitPath> others(String... options) {
    return runForPaths("ls-files -z --others --exclude-standard", options);
  }

  private List<GitPath> runForPaths(String words, String... more) {
    return run(Stream.concat(Stream.of(words.split(" ", -1)), Stream.of(more))
            .toArray(String[]::new))
        .paths();
  }

  /** Runs a command whose failure is an answer. */
  public Output attempt(String... arguments) {
    return execute(new byte[0], OUTPUT_LIMIT, arguments);
  }

  /** As {@link #attempt(String...)}, with bytes for its standard input. */
  public Output attempt(byte[] input, String... arguments) {
    return execute(input, OUTPUT_LIMIT, arguments);
  }

  /**
   * Git maps a file to read it, and is killed if the file shrinks meanwhile, as under a build
   * watcher. Any command that looks at an index may read one, and it leaves its lock behind.
   */
  private Output execute(byte[] input, int outputLimit, String... arguments) {
    for (int tries = 1; ; tries++) {
      Output output = executeOnce(input, outputLimit, arguments);
      if (!BUS_ERROR.contains(output.exitCode)) {
        return output;
      }
      // Only an index of our own is ever named, so the lock is nobody else's.
      Optional.ofNullable(environment.get("GIT_INDEX_FILE"))
          .ifPresent(index -> PortableFiles.deleteQuietly(folder.resolve(index + ".lock")));
      if (tries == TRIES) {
        return output;
      }
    }
  }

  private Output executeOnce(byte[] input, int outputLimit, String... arguments) {
    String name = "git " + arguments[0];
    List<String> words = Stream.concat(SETTINGS.stream(), Stream.of(arguments)).toList();
    try {
      ProcessTree tree = ProcessTree.start(program, words, folder, environment);
      Process process = tree.process();
      try {
        OutputCapture out =
            OutputCapture.head(process.getInputStream(), outputLimit, "muster-git-output");
        OutputCapture err = OutputCapture.tail(process.getErrorStream(), 4096, "muster-git-errors");
        write(process, input);
        if (!process.waitFor(limit.toMillis(), TimeUnit.MILLISECONDS) || !out.join(limit)) {
          throw new TimedOut(name + " took longer than " + Excerpts.duration(limit));
        }
        err.join(Duration.ofSeconds(1));
        return new Output(name, process.exitValue(), out, err.text());
      } finally {
        if (process.isAlive()) {
          tree.end(Duration.ZERO);
        }
      }
    } catch (IOException e) {
      throw new MusterException(name + " could not be run in " + folder + ": " + e.getMessage(), e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new MusterException(name + " was interrupted", e);
    }
  }

  private static void write(Process process, byte[] input) {
    try (OutputStream in = process.getOutputStream()) {
      in.write(input);
    } catch (IOException exitedEarly) {
      // Its exit code and its own words say why.
    }
  }

  /** What a command printed. */
  public static final class Output {
    private final String command;
    private final int exitCode;
    private final OutputCapture out;
    private final String errors;

    private Output(String command, int exitCode, OutputCapture out, String errors) {
      this.command = command;
      this.exitCode = exitCode;
      this.out = out;
      this.errors = errors;
    }

    public boolean succeeded() {
      return exitCode == 0;
    }

    public boolean isCut() {
      return out.isCut();
    }

    /** Standard output as UTF-8, less its last line break. */
    public String text() {
      String text = out.text();
      return text.endsWith("\n") ? text.substring(0, text.length() - 1) : text;
    }

    /** Standard output as it is. */
    public byte[] bytes() {
      return out.bytes();
    }

    /** The paths that a command run with {@code -z} printed. */
    public List<GitPath> paths() {
      return GitPath.split(out.bytes());
    }

    /** Standard error, on one line. */
    public String errors() {
      return Excerpts.line(errors, 500);
    }

    private Output orThrow() {
      if (!succeeded()) {
        throw new MusterException(
            command + " failed: " + (errors.isBlank() ? "exit code " + exitCode : errors()));
      }
      return this;
    }
  }
}
