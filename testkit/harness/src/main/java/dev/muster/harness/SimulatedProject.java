package dev.muster.harness;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.orchestration.gate.domain.CheckResult;
import dev.muster.orchestration.gate.spi.Gate;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.workspace.domain.Site;
import dev.muster.orchestration.workspace.domain.Snapshot;
import dev.muster.orchestration.workspace.spi.Project;
import dev.muster.orchestration.workspace.spi.Workspace;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;

/** A project whose content is one string, and a gate on it. Both outlast every host. */
final class SimulatedProject implements Project {
  private final String folder;
  private final Consumer<String> onEffect;
  private String code = "v0";
  private String saved = code;
  private Optional<String> passed = Optional.empty();
  private int edits;

  /**
   * @param onEffect is told of each "save" and each "check", before it is done
   */
  SimulatedProject(Path folder, Consumer<String> onEffect) {
    this.folder = folder.toAbsolutePath().toString();
    this.onEffect = onEffect;
  }

  String code() {
    return code;
  }

  void edit() {
    write("v" + ++edits);
  }

  void write(String content) {
    code = content;
  }

  boolean isSaved() {
    return saved.equals(code);
  }

  /** Whether the gate's latest check was of the code as it is now, and passed. */
  boolean hasPassed() {
    return passed.equals(Optional.of(code));
  }

  /** Fails every third version of the code. */
  Gate gate() {
    return new Gate() {
      @Override
      public String name() {
        return "tests";
      }

      @Override
      public CompletionStage<CheckResult> check(Gate.Context context) {
        onEffect.accept("check");
        passed = Optional.of(code).filter(checked -> edits % 3 != 2);
        return completedFuture(hasPassed() ? CheckResult.pass() : CheckResult.fail("a test fails"));
      }
    };
  }

  @Override
  public void check(RunSpec spec) {}

  @Override
  public String checkoutId() {
    return "simulated";
  }

  @Override
  public Workspace open(String run, RunSpec spec) {
    saved = code;
    return new SimulatedWorkspace(new Site(folder, Optional.of("muster/" + run), snapshot()));
  }

  @Override
  public Workspace reopen(String run, RunSpec spec, Site site, Snapshot latest) {
    return new SimulatedWorkspace(site);
  }

  private Snapshot snapshot() {
    return new Snapshot(code, Optional.of("commit-" + code));
  }

  private final class SimulatedWorkspace implements Workspace {
    private final Site site;

    SimulatedWorkspace(Site site) {
      this.site = site;
    }

    @Override
    public Site site() {
      return site;
    }

    @Override
    public Snapshot save(String message, boolean byMember) {
      onEffect.accept("save");
      saved = code;
      return snapshot();
    }

    @Override
    public String diff(int limit) {
      String start = site.start().state();
      return saved.equals(start) ? "" : "-" + start + "\n+" + saved + "\n";
    }
  }
}
