package dev.muster.orchestration;

import dev.muster.fakes.Script;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.workspace.domain.Site;
import dev.muster.orchestration.workspace.domain.Snapshot;
import dev.muster.orchestration.workspace.spi.Project;
import dev.muster.orchestration.workspace.spi.RewindableWorkspace;
import dev.muster.orchestration.workspace.spi.Workspace;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;

/** A project whose whole content is one string. It touches no file. */
public final class MemoryProject implements Project {
  private final List<String> saves = new CopyOnWriteArrayList<>();
  private volatile String code = "start";

  /** A turn that changes the code, then says so. */
  public Script edit(String newCode) {
    return write(newCode).say("Wrote " + newCode + ".");
  }

  /** The same without a word. */
  public Script write(String newCode) {
    return Script.empty().run(folder -> code = newCode);
  }

  /** The code at each save. */
  public List<String> saves() {
    return List.copyOf(saves);
  }

  @Override
  public void check(RunSpec spec) {}

  @Override
  public String checkoutId() {
    return Path.of("").toAbsolutePath().toString();
  }

  @Override
  public Workspace open(String run, RunSpec spec) {
    Site site =
        new Site(Path.of("").toAbsolutePath().toString(), Optional.of("muster/" + run), snapshot());
    return reopen(run, spec, site, site.start());
  }

  @Override
  public Workspace reopen(String run, RunSpec spec, Site site, Snapshot latest) {
    return new RewindableWorkspace() {
      @Override
      public void restore(Snapshot snapshot, int rewind) {
        code = snapshot.state();
      }

      @Override
      public Site site() {
        return site;
      }

      @Override
      public Snapshot save(String message, boolean byMember) {
        saves.add(code);
        return snapshot();
      }

      @Override
      public String diff(int limit) {
        return code.equals(site.start().state()) ? "" : "-" + site.start().state() + "\n+" + code;
      }
    };
  }

  private Snapshot snapshot() {
    return new Snapshot(code, Optional.of("commit-" + code));
  }
}
