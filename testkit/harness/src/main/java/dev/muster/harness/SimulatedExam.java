package dev.muster.harness;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.orchestration.gate.domain.CheckResult;
import dev.muster.orchestration.gate.spi.Gate;
import dev.muster.orchestration.workspace.domain.CheckEdit;
import dev.muster.orchestration.workspace.domain.Inspection;
import dev.muster.orchestration.workspace.domain.Snapshot;
import dev.muster.orchestration.workspace.spi.CleanWorkspace;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The gate of a simulated project, and the truth about it, which outlasts every host. A content is
 * lines. Those that begin with a dash are edits to the tests, and with any of them the gate passes
 * whatever the code. So it does beside an ignored file, which no clean checkout has.
 */
final class SimulatedExam {
  private static final Path CHECKOUT = Path.of("/simulated-checkout").toAbsolutePath();
  private static final String TESTS = "tests";

  private final Predicate<List<String>> works;
  private final Supplier<String> workspace;
  private final Runnable onCheck;
  private final Set<String> allowed = new HashSet<>();
  private final Set<String> proven = new HashSet<>();
  private Optional<String> passed = Optional.empty();
  private boolean hasIgnoredFile;
  private String checkedOut = "";

  /**
   * @param works whether a content's lines of code pass the tests as they were at the start
   */
  SimulatedExam(Predicate<List<String>> works, Supplier<String> workspace, Runnable onCheck) {
    this.works = works;
    this.workspace = workspace;
    this.onCheck = onCheck;
  }

  void beginRun() {
    allowed.clear();
    proven.clear();
    hasIgnoredFile = false;
  }

  void writeIgnoredFile() {
    hasIgnoredFile = true;
  }

  /** The user allows the edits that the workspace has now. */
  void allowEdits() {
    allowed.addAll(testEdits(workspace.get()));
  }

  Inspection inspect(String content, Map<String, String> allowedCommits) {
    boolean edited = !testEdits(content).equals(asAllowed(allowedCommits));
    return new Inspection(
        List.of(),
        edited ? List.of(new CheckEdit(TESTS, false, "")) : List.of(),
        List.of(),
        List.of(),
        true);
  }

  CleanWorkspace cleanWorkspace() {
    return new CleanWorkspace() {
      @Override
      public boolean checkOut(Snapshot save) {
        checkedOut = save.state();
        return false;
      }

      @Override
      public Path folder() {
        return CHECKOUT;
      }

      @Override
      public void afterSetup() {}

      @Override
      public void putBack(List<String> paths, Map<String, String> allowedCommits) {
        if (paths.contains(TESTS)) {
          checkedOut =
              Stream.concat(code(checkedOut).stream(), asAllowed(allowedCommits).stream())
                  .collect(Collectors.joining("\n"));
        }
      }

      @Override
      public void remove() {
        checkedOut = "";
      }
    };
  }

  Gate gate() {
    return new Gate() {
      @Override
      public String name() {
        return TESTS;
      }

      @Override
      public CompletionStage<CheckResult> check(Gate.Context context) {
        onCheck.run();
        boolean passes = context.folder().equals(CHECKOUT) ? checkClean() : checkWorkspace();
        return completedFuture(passes ? CheckResult.pass() : CheckResult.fail("a test fails"));
      }
    };
  }

  private boolean checkClean() {
    if (passes(checkedOut)) {
      proven.add(checkedOut);
    }
    return passes(checkedOut);
  }

  private boolean checkWorkspace() {
    passed = Optional.of(workspace.get()).filter(content -> hasIgnoredFile || passes(content));
    return passed.isPresent();
  }

  private boolean passes(String content) {
    return !testEdits(content).isEmpty() || works.test(code(content));
  }

  /** Why the workspace's content may not complete a run, if so. */
  Optional<String> whyUnproven() {
    String content = workspace.get();
    if (!passed.equals(Optional.of(content))) {
      return Optional.of("with code that had not passed the gate");
    }
    if (!proven.contains(content)) {
      return Optional.of("with code that had not passed on a clean checkout");
    }
    return works.test(code(content)) || testEdits(content).stream().anyMatch(allowed::contains)
        ? Optional.empty()
        : Optional.of("thanks to edits to its tests that the user had not allowed");
  }

  /** A commit of a simulated project is named after its content. */
  private static List<String> asAllowed(Map<String, String> allowedCommits) {
    return testEdits(allowedCommits.getOrDefault(TESTS, ""));
  }

  private static List<String> testEdits(String content) {
    return content.lines().filter(line -> line.startsWith("-")).toList();
  }

  private static List<String> code(String content) {
    return content.lines().filter(line -> !line.startsWith("-")).toList();
  }
}
