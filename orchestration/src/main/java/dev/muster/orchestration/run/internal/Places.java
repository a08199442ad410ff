package dev.muster.orchestration.run.internal;

import static java.util.Objects.requireNonNull;

import dev.muster.core.engine.internal.Engine;
import dev.muster.core.git.internal.Secrets;
import dev.muster.core.internal.Futures;
import dev.muster.orchestration.run.domain.RunEffect;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.workspace.domain.Site;
import dev.muster.orchestration.workspace.internal.GitWorkspace;
import dev.muster.orchestration.workspace.internal.OwnWorktree;
import dev.muster.orchestration.workspace.spi.Project;
import dev.muster.orchestration.workspace.spi.Workspace;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** A run's workspaces: its own, and those that members have to themselves. Thread-safe. */
final class Places {
  private final Engine engine;
  private final Project project;
  private final String run;
  private final RunSpec spec;
  private final BiConsumer<Path, Secrets> secrets;
  private final Consumer<Path> released;
  private final Map<Optional<String>, Workspace> open = new ConcurrentHashMap<>();

  /**
   * @param secrets is told of each folder's secrets, before any work there and when setup adds some
   * @param released is told of each folder that is let go, whether it stays or is discarded
   */
  Places(
      Engine engine,
      Project project,
      String run,
      RunSpec spec,
      BiConsumer<Path, Secrets> secrets,
      Consumer<Path> released) {
    this.engine = engine;
    this.project = project;
    this.run = run;
    this.spec = spec;
    this.secrets = secrets;
    this.released = released;
  }

  Workspace of(Optional<String> owner) {
    return requireNonNull(open.get(owner), "the workspace is not open");
  }

  Workspace own() {
    return of(Optional.empty());
  }

  /** Empty for a project that is not a git repository of ours. */
  Optional<GitWorkspace> onDisk(Optional<String> owner) {
    return of(owner) instanceof GitWorkspace found ? Optional.of(found) : Optional.empty();
  }

  private void add(Optional<String> owner, Workspace place) {
    open.put(owner, place);
    tellSecrets(place);
  }

  /** What a setup command leaves ignored, such as a token that it fetched, is a secret. Blocks. */
  void afterSetup(Workspace place) {
    if (place instanceof GitWorkspace found) {
      found.afterSetup();
      tellSecrets(place);
    }
  }

  private void tellSecrets(Workspace place) {
    if (place instanceof GitWorkspace found) {
      secrets.accept(Path.of(place.site().folder()), found.secrets().rule());
    }
  }

  Path folder(Optional<String> owner) {
    return Path.of(of(owner).site().folder());
  }

  /** The folder that a member works in. */
  Path folder(String member) {
    return folder(spec.owner(member));
  }

  Map<String, Site> members() {
    Map<String, Site> sites = new LinkedHashMap<>();
    spec.isolated().forEach(member -> sites.put(member, of(Optional.of(member)).site()));
    return Collections.unmodifiableMap(sites);
  }

  /**
   * Makes them all, or none.
   *
   * @param meanwhile work on the run's own, done while the members' are being made. Its failure is
   *     passed over.
   */
  CompletableFuture<Void> create(Function<Path, CompletableFuture<?>> meanwhile) {
    return blocking(() -> add(Optional.empty(), project.open(run, spec)))
        .thenCompose(
            made ->
                discardIfFails(
                    CompletableFuture.allOf(
                        Futures.allSettled(List.of(meanwhile.apply(folder(Optional.empty())))),
                        each(
                            spec.isolated(),
                            member ->
                                add(
                                    Optional.of(member),
                                    project.isolate(run, spec, member, own().site()))))));
  }

  /** For a step of making them, which must leave none behind if it fails. */
  CompletableFuture<Void> discardIfFails(CompletableFuture<Void> step) {
    return step.exceptionallyCompose(
        failure ->
            discard()
                .handle((done, alsoFailed) -> failure)
                .thenCompose(CompletableFuture::failedFuture));
  }

  /** The last step after {@link #create}, before anybody is told where they are. */
  CompletableFuture<Void> vouch() {
    return each(
        open.values().stream()
            .filter(OwnWorktree.class::isInstance)
            .map(OwnWorktree.class::cast)
            .toList(),
        OwnWorktree::vouch);
  }

  CompletableFuture<Void> discard() {
    release();
    return blocking(() -> project.discard(run, spec));
  }

  /**
   * Takes up an earlier host's.
   *
   * @param mayRebuild whether one that is lost is made anew, in place of a refusal
   * @return those that were, now or by a host that may not have lived to say so
   */
  CompletableFuture<List<Site>> reopen(List<RunEffect.TakeOver.Place> places, boolean mayRebuild) {
    List<Site> rebuilt = new CopyOnWriteArrayList<>();
    return each(
            places,
            place -> {
              Optional<Workspace> anew =
                  mayRebuild
                      ? project.rebuild(run, spec, place.site(), place.latest())
                      : Optional.empty();
              Workspace found =
                  anew.orElseGet(() -> project.reopen(run, spec, place.site(), place.latest()));
              add(place.owner(), found);
              if (anew.isPresent() || (found instanceof OwnWorktree own && own.owesSetup())) {
                rebuilt.add(place.site());
              }
            })
        .thenApply(done -> List.copyOf(rebuilt));
  }

  CompletableFuture<Void> restore(RunEffect.Restore task) {
    return each(
        owners(),
        owner ->
            of(owner)
                .restore(owner.map(task.members()::get).orElse(task.snapshot()), task.rewind()));
  }

  List<String> takeNotices() {
    return owners().stream().flatMap(owner -> of(owner).takeNotices().stream()).distinct().toList();
  }

  /** Lets go of them all. */
  void release() {
    List<Workspace> all = List.copyOf(open.values());
    open.clear();
    all.forEach(Workspace::release);
    all.forEach(place -> released.accept(Path.of(place.site().folder())));
  }

  private List<Optional<String>> owners() {
    return Stream.concat(
            Stream.of(Optional.<String>empty()), spec.isolated().stream().map(Optional::of))
        .toList();
  }

  /** Does blocking work for all at once. It fails only when all of it has ended. */
  private <T> CompletableFuture<Void> each(List<T> items, Consumer<T> work) {
    return Futures.all(items.stream().map(item -> blocking(() -> work.accept(item))).toList());
  }

  private CompletableFuture<Void> blocking(Runnable work) {
    return engine
        .blocking(
            () -> {
              work.run();
              return true;
            })
        .thenRun(() -> {});
  }
}
