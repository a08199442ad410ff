package dev.muster.convergence;

import dev.muster.convergence.change.domain.Changes;
import dev.muster.convergence.change.domain.FileChange;
import dev.muster.convergence.change.domain.Hunk;
import dev.muster.convergence.change.spi.WorkspaceDiffer;
import dev.muster.convergence.radar.domain.RadarReport;
import dev.muster.core.MusterException;
import dev.muster.fakes.VirtualScheduler;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** A scripted differ with no git: each worktree has edited the lines that a test says. */
final class ScriptedDiffer implements WorkspaceDiffer {
  private final Map<String, Changes> byName = new HashMap<>();

  /** Replaces each of these lines of f.txt, which are in order and apart. */
  ScriptedDiffer lines(String session, int... lines) {
    List<Hunk> hunks =
        IntStream.of(lines)
            .mapToObj(line -> new Hunk(line, 1, 1, "line " + line, session))
            .toList();
    return lines.length == 0
        ? files(session)
        : files(session, FileChange.edited("f.txt", "base", session + hunks, hunks));
  }

  ScriptedDiffer files(String session, FileChange... files) {
    return changes(session, Changes.of("base", List.of(files)));
  }

  ScriptedDiffer changes(String session, Changes changes) {
    byName.put(session, changes);
    return this;
  }

  ScriptedDiffer broken(String session) {
    return changes(session, null);
  }

  @Override
  public Changes diff(Path worktree) {
    return Optional.ofNullable(byName.get(worktree.getFileName().toString()))
        .orElseThrow(() -> new MusterException("it is broken"));
  }

  @Override
  public List<Path> worktrees() {
    return byName.keySet().stream().map(name -> Path.of(name).toAbsolutePath()).toList();
  }

  RadarReport report() {
    VirtualScheduler time = new VirtualScheduler();
    try (Radar radar =
        Radar.builder("test", this).allWorktrees().scheduler(time).executor(time).build()) {
      return time.await(radar.scan());
    }
  }
}
