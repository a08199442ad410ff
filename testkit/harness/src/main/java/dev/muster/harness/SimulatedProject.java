package dev.muster.harness;

import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.workspace.domain.Inspection;
import dev.muster.orchestration.workspace.domain.Site;
import dev.muster.orchestration.workspace.domain.Snapshot;
import dev.muster.orchestration.workspace.spi.CleanWorkspace;
import dev.muster.orchestration.workspace.spi.Project;
import dev.muster.orchestration.workspace.spi.Workspace;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** A project whose content is one string, and a gate on it. Both outlast every host. */
final class SimulatedProject implements Project {
  private final String folder;
  private final Consumer<String> onEffect;
  private final SimulatedExam exam;
  private String code = "v0";
  private String saved = code;
  private int edits;

  /**
   * @param onEffect is told of each "save" and each "check", before it is done
   */
  SimulatedProject(Path folder, Consumer<String> onEffect) {
    this.folder = folder.toAbsolutePath().toString();
    this.onEffect = onEffect;
    exam = new SimulatedExam(SimulatedProject::works, this::code, () -> onEffect.accept("check"));
  }

  String code() {
    return code;
  }

  void edit() {
    write(code.replaceFirst("v\\d+", "v" + ++edits));
  }

  void editTests() {
    write(code + "\n-" + ++edits);
  }

  void write(String content) {
    code = content;
  }

  boolean isSaved() {
    return saved.equals(code);
  }

  SimulatedExam exam() {
    return exam;
  }

  /** Every third version of the code does not. */
  private static boolean works(List<String> code) {
    return Integer.parseInt(code.get(0).substring(1)) % 3 != 2;
  }

  @Override
  public void check(RunSpec spec) {}

  @Override
  public String checkoutId() {
    return "simulated";
  }

  @Override
  public Workspace open(String run, RunSpec spec) {
    exam.beginRun();
    code = code.lines().findFirst().orElse("");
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
    public Inspection inspect(RunSpec spec, Snapshot save, Map<String, String> allowed) {
      return exam.inspect(save.state(), allowed);
    }

    @Override
    public Optional<CleanWorkspace> cleanWorkspace(RunSpec spec) {
      return Optional.of(exam.cleanWorkspace());
    }

    @Override
    public String diff(int limit) {
      String start = site.start().state();
      return saved.equals(start) ? "" : "-" + start + "\n+" + saved + "\n";
    }
  }
}
