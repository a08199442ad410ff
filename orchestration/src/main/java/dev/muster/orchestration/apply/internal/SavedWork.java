package dev.muster.orchestration.apply.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.checkpoint.apply.internal.TreeEntry;
import dev.muster.core.files.internal.TempFolder;
import dev.muster.core.git.internal.Git;
import dev.muster.core.git.internal.GitPath;
import dev.muster.core.git.internal.Secrets;
import dev.muster.core.git.internal.TreeChanges;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.orchestration.apply.domain.ChangedPath;
import dev.muster.orchestration.apply.domain.DiffText;
import dev.muster.orchestration.apply.domain.WorkChange;
import dev.muster.orchestration.gate.domain.Evidence;
import dev.muster.orchestration.workspace.domain.Snapshot;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The change between two saves, whoever made them. Making one blocks. */
public final class SavedWork implements WorkChange {
  private static final int WHOLE_BYTES = 4_000_000;
  private static final int FILE_BYTES = 1_000_000;

  final String id;
  final Git git;
  final Snapshot from;
  final Snapshot to;
  final List<TreeEntry> entries;
  final Account account;
  private final Optional<String> branch;
  private final List<ChangedPath> files;
  private final Supplier<Secrets> findSecrets;
  private @Nullable Secrets secrets;

  /**
   * What is known of the work beside its files.
   *
   * @param goal for a commit's message, where the answer gives none
   * @param reports of the work and of each follow-up that changed it, in order
   */
  public record Account(
      String goal,
      Optional<String> answer,
      Evidence evidence,
      int iteration,
      List<String> notices,
      List<Report> reports) {
    /** For work of which the answer tells all. */
    public Account(
        String goal,
        Optional<String> answer,
        Evidence evidence,
        int iteration,
        List<String> notices) {
      this(goal, answer, evidence, iteration, notices, List.of());
    }
  }

  /** The last word on the work when it lay between these two trees. */
  public record Report(String base, String tree, String text) {}

  SavedWork(
      String id,
      Git git,
      Snapshot from,
      Snapshot to,
      Optional<String> branch,
      Supplier<Secrets> secrets,
      Account account) {
    this.id = id;
    this.git = git;
    this.from = from;
    this.to = to;
    this.branch = branch;
    this.findSecrets = secrets;
    this.account = account;
    entries = TreeEntry.between(git, from.state(), to.state(), true);
    files = entries.isEmpty() ? List.of() : countLines();
  }

  /** Git lists the same entries in the same order, with a rename's two paths after its counts. */
  private List<ChangedPath> countLines() {
    Iterator<GitPath> counts =
        git.run(diff(to.state(), "-r", "-z", "--numstat")).paths().iterator();
    List<ChangedPath> found = new ArrayList<>();
    for (TreeEntry entry : entries) {
      String[] lines = counts.next().raw().split("\t", 3);
      if (entry.isRename()) {
        counts.next();
        counts.next();
      }
      boolean binary = lines[0].equals("-");
      found.add(
          new ChangedPath(
              entry.path().name(),
              kind(entry),
              Optional.of(entry.from().name()).filter(path -> entry.isRename()),
              binary,
              binary ? 0 : Integer.parseInt(lines[0]),
              binary ? 0 : Integer.parseInt(lines[1])));
    }
    return List.copyOf(found);
  }

  private static ChangedPath.Kind kind(TreeEntry entry) {
    if (entry.isRename()) {
      return ChangedPath.Kind.RENAMED;
    }
    if (TreeEntry.isAbsent(entry.before())) {
      return ChangedPath.Kind.ADDED;
    }
    return TreeEntry.isAbsent(entry.after()) ? ChangedPath.Kind.DELETED : ChangedPath.Kind.MODIFIED;
  }

  private String[] diff(String tree, String... options) {
    return Stream.of(
            Stream.of("diff-tree", "-M", "--no-ext-diff", "--no-textconv", "--no-color"),
            Stream.of("--ignore-submodules=none"),
            Stream.of(options),
            Stream.of(from.state(), tree))
        .flatMap(words -> words)
        .toArray(String[]::new);
  }

  @Override
  public List<ChangedPath> files() {
    return files;
  }

  @Override
  public DiffText patch() {
    return text(entries, WHOLE_BYTES);
  }

  @Override
  public DiffText patch(String path) {
    List<TreeEntry> one = entries.stream().filter(e -> e.path().name().equals(path)).toList();
    if (one.isEmpty()) {
      throw new IllegalArgumentException(noSuchFile(path));
    }
    return text(one, FILE_BYTES);
  }

  String noSuchFile(String path) {
    return "the change of " + id + " has no file '" + Excerpts.line(path, 200) + "'";
  }

  private DiffText text(List<TreeEntry> chosen, int limit) {
    if (chosen.isEmpty()) {
      return new DiffText("", false);
    }
    Set<String> withheld = withheld();
    Git.Output diff = read(chosen, withheld, (in, tree) -> in.head(limit, diff(tree, "--patch")));
    String text = new String(diff.bytes(), UTF_8);
    // At a line's end, so that half of a key is not left where the whole would be masked.
    text = diff.isCut() ? text.substring(0, text.lastIndexOf('\n') + 1) : text;
    String left =
        chosen.stream()
            .map(entry -> entry.path().name())
            .filter(withheld::contains)
            .map(SavedWork::withheldLine)
            .collect(Collectors.joining());
    return new DiffText(left + secrets().maskKeys(text), diff.isCut());
  }

  static String withheldLine(String path) {
    return "[" + Excerpts.line(path, 200) + " is not shown: it is a secret, or a copy of one]\n";
  }

  @Override
  public byte[] rawPatch() {
    if (entries.isEmpty()) {
      return new byte[0];
    }
    byte[] patch = read(entries, withheld(), (in, tree) -> in.run(diff(tree, "--binary"))).bytes();
    return secrets().maskKeys(new String(patch, ISO_8859_1)).getBytes(ISO_8859_1);
  }

  /** Files are chosen by making a tree of them, since an argument cannot carry every name. */
  private Git.Output read(
      List<TreeEntry> chosen, Set<String> withheld, BiFunction<Git, String, Git.Output> diff) {
    if (chosen.size() == entries.size() && withheld.isEmpty()) {
      return diff.apply(git, to.state());
    }
    try (ScratchGit scratch =
        ScratchGit.over(git, TempFolder.in(TempFolder.systemFolder(), "muster-diff-"))) {
      Stream<TreeEntry> shown = chosen.stream().filter(e -> !withheld.contains(e.path().name()));
      return diff.apply(scratch.git(), scratch.with(from.state(), shown));
    }
  }

  /** No save of today's has such a file, but one by the first release may. */
  Set<String> withheld() {
    return new TreeChanges(git)
        .coveredBy(secrets(), from.state(), to.state()).stream()
            .map(entry -> entry.path().name())
            .collect(Collectors.toSet());
  }

  /** Finding them can mean reading every ignored file, which a list of files does not need. */
  synchronized Secrets secrets() {
    if (secrets == null) {
      secrets = findSecrets.get();
    }
    return secrets;
  }

  @Override
  public Evidence evidence() {
    return account.evidence();
  }

  @Override
  public Optional<String> answer() {
    return account.answer().map(text -> secrets().maskKeys(text));
  }

  @Override
  public int iteration() {
    return account.iteration();
  }

  @Override
  public Optional<String> base() {
    return from.commit();
  }

  @Override
  public Optional<String> commit() {
    return to.commit();
  }

  @Override
  public Optional<String> branch() {
    return branch;
  }

  @Override
  public List<String> notices() {
    return account.notices();
  }
}
