package dev.muster.orchestration.apply.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.checkpoint.Checkpoints;
import dev.muster.checkpoint.rewind.domain.RewindResult;
import dev.muster.checkpoint.rewind.domain.RewindResult.Outcome;
import dev.muster.core.engine.internal.Engine;
import dev.muster.orchestration.TestRepository;
import dev.muster.orchestration.apply.domain.ApplyOptions;
import dev.muster.orchestration.apply.domain.ApplyPlan;
import dev.muster.orchestration.apply.domain.ApplyResult;
import dev.muster.orchestration.gate.domain.Evidence;
import dev.muster.orchestration.workspace.domain.Site;
import dev.muster.orchestration.workspace.domain.Snapshot;
import dev.muster.orchestration.workspace.internal.GitProject;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A user's checkout, and a worktree in which shell commands stand for a team. */
final class TwoCheckouts implements AutoCloseable {
  private static final String BRANCH = "muster/work";

  final TestRepository user;
  final Checkpoints checkpoints;
  private final TestRepository team;
  private final Engine engine = new Engine.Builder().start();
  private final GitProject project;
  private final ChangeApplier applier;
  private final Site site;
  private Snapshot saved;

  /** The first commit has the files {@code a} and {@code b} of 20 numbered lines, and more. */
  TwoCheckouts(Path temp, String more, Consumer<Checkpoints.Builder> settings) {
    user = TestRepository.empty(temp.resolve("my project"));
    user.shell(
        "git config user.name Ada; git config user.email ada@example.com;"
            + " git config commit.gpgSign false; git config core.hooksPath .git/hooks;"
            + " mkdir .git/hooks; seq 20 > a; seq 21 40 > b; echo '*.log' > .gitignore; "
            + more
            + "; git add -A; git commit -qm First; git worktree add -q -b "
            + BRANCH
            + " ../team");
    team = new TestRepository(temp.resolve("team"));
    saved = head();
    site = new Site(team.root().toString(), Optional.of(BRANCH), saved);
    project = new GitProject(user.root(), temp.resolve("state"));
    Checkpoints.Builder builder = Checkpoints.builder().store(temp.resolve("state/snapshots"));
    settings.accept(builder);
    checkpoints = builder.build();
    applier = new ChangeApplier(engine, project, () -> checkpoints);
  }

  TwoCheckouts(Path temp, String more) {
    this(temp, more, builder -> {});
  }

  private Snapshot head() {
    List<String> ids = team.git("rev-parse", "HEAD^{tree}", "HEAD").lines().toList();
    return new Snapshot(ids.get(0), Optional.of(ids.get(1)));
  }

  void team(String command) {
    team.shell(command + "; git add -Af; git commit -q --no-verify --allow-empty -m Work");
    saved = head();
  }

  void hook(String name, String script) {
    user.write(".git/hooks/" + name, "#!/bin/sh\n" + script).shell("chmod +x .git/hooks/" + name);
  }

  SavedWork work() {
    Optional<String> answer = Optional.of("Spelled the numbers out. They read better.");
    SavedWork.Account account =
        new SavedWork.Account("Goal", answer, Evidence.none(), 1, List.of());
    return new WorkReader(project, "run").read(site, site.start(), saved, account);
  }

  ApplyPlan plan(ApplyOptions.Builder options) {
    return applier.plan(options.build(), this::work);
  }

  ApplyResult apply(ApplyPlan plan) {
    return applier.apply(plan);
  }

  ApplyResult apply(ApplyOptions.Builder options) {
    return apply(plan(options));
  }

  ApplyResult applied(ApplyOptions.Builder options) {
    ApplyResult result = apply(options);
    assertThat(result.outcome()).as(result.reason()).isEqualTo(Outcome.APPLIED);
    return result;
  }

  void takeBack(ApplyResult result) {
    RewindResult back =
        checkpoints.plan(result.saved().orElseThrow()).thenCompose(checkpoints::apply).join();
    assertThat(back.outcome()).as(back.reason()).isEqualTo(Outcome.APPLIED);
  }

  /** Every path's mode and bytes, those in {@code .git} too. */
  Map<String, String> everything() {
    Map<String, String> all = new TreeMap<>();
    try (Stream<Path> paths = Files.walk(user.root())) {
      for (Path path : paths.toList()) {
        String content =
            Files.isSymbolicLink(path)
                ? "-> " + Files.readSymbolicLink(path)
                : Files.isDirectory(path) ? "" : Files.readString(path, ISO_8859_1);
        all.put(
            user.root().relativize(path).toString(),
            Files.getAttribute(path, "unix:mode", NOFOLLOW_LINKS) + " " + content);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return all;
  }

  /** The files, the index and the refs. A commit that is refused leaves objects, as in git. */
  Map<String, String> butForObjects() {
    Map<String, String> all = everything();
    all.keySet().removeIf(path -> path.matches("\\.git/(objects.*|COMMIT_EDITMSG)"));
    return all;
  }

  @Override
  public void close() {
    checkpoints.close();
    engine.close();
  }
}
