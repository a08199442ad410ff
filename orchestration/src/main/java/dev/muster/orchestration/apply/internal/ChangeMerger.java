package dev.muster.orchestration.apply.internal;

import dev.muster.checkpoint.apply.internal.ApplyDraft;
import dev.muster.checkpoint.apply.internal.TreeEntry;
import dev.muster.checkpoint.apply.internal.TreeMerge;
import dev.muster.checkpoint.apply.internal.UserCommit;
import dev.muster.core.git.internal.Git;
import dev.muster.core.git.internal.GitPath;
import dev.muster.core.git.internal.Secrets;
import dev.muster.core.git.internal.TreeChanges;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.core.text.internal.RelativePaths;
import dev.muster.orchestration.apply.domain.ApplyOptions;
import dev.muster.orchestration.reply.internal.domain.CommitMessages;
import dev.muster.orchestration.workspace.domain.Snapshot;
import dev.muster.orchestration.workspace.internal.GitCommands;
import dev.muster.orchestration.workspace.internal.UncheckedIo;
import dev.muster.orchestration.workspace.internal.UserRepository;
import dev.muster.orchestration.workspace.internal.WorkspaceSecrets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Drafts one apply. The work is merged into the user's files; and for a commit also into {@code
 * HEAD} and into the index, each by itself, so that no edit of theirs passes from one to another.
 * Every call blocks.
 */
final class ChangeMerger {
  private final UserRepository repository;
  private final ScratchGit scratch;
  private final UserCheckout checkout;
  private final SavedWork work;
  private final ApplyOptions options;
  private final AppliedParts parts;
  private final Set<GitPath> paths;
  private final AppliedParts.Note note;
  private final Map<String, TreeMerge> merges = new HashMap<>();
  private final Set<String> conflicts = new TreeSet<>();
  private final List<String> notices = new ArrayList<>();

  /** The files that will differ from the team's, since they have the user's edits too. */
  final Set<String> merged = new HashSet<>();

  /** Present once a commit has been drafted. */
  Optional<String> message = Optional.empty();

  ChangeMerger(
      UserRepository repository,
      ScratchGit scratch,
      SavedWork work,
      ApplyOptions options,
      List<String> earlierNotes) {
    this.repository = repository;
    this.scratch = scratch;
    this.work = work;
    this.options = options;
    checkout = new UserCheckout(repository, scratch);
    checkout.requireIdle(options.commit());
    parts = new AppliedParts(scratch, work, earlierNotes);
    paths = parts.paths();
    note = parts.note(chosen());
  }

  /** With the other name of each renamed file. */
  private List<String> chosen() {
    Set<String> chosen = new TreeSet<>();
    for (String top : options.files().orElse(List.of())) {
      Predicate<GitPath> within =
          path -> !top.isEmpty() && RelativePaths.isWithin(path.name(), top);
      if (paths.stream().noneMatch(within)) {
        throw new ApplyDraft.Refused(work.noSuchFile(top));
      }
      chosen.add(top);
      work.entries.stream()
          .filter(e -> e.isRename() && (within.test(e.from()) || within.test(e.path())))
          .forEach(e -> chosen.addAll(List.of(e.from().name(), e.path().name())));
    }
    return List.copyOf(chosen);
  }

  ApplyDraft draft() {
    Set<GitPath> expected = new HashSet<>(paths);
    if (!parts.hasEarlier()) {
      work.entries.stream()
          .flatMap(TreeEntry::withoutRename)
          .filter(entry -> TreeEntry.isAbsent(entry.before()))
          .forEach(entry -> expected.remove(entry.path()));
    }
    String start = work.from.state();
    String fork = fork();
    Set<GitPath> read = new LinkedHashSet<>(paths);
    scratch.between(fork, start).forEach(entry -> read.add(entry.path()));
    String ours = checkout.filesTree(read, expected);
    TreeMerge files = mergeInto(ours);
    notice(
        "you have changed what an earlier apply brought, and your version stays, in ",
        List.copyOf(parts.edited));
    notice(
        "the work began from changes that your checkout lacks, and may need them; they are in ",
        scratch.merge(fork, ours, start).since(scratch.git(), ours).stream()
            .filter(entry -> !parts.hasEarlier() || !paths.contains(entry.path()))
            .map(entry -> entry.path().name())
            .toList());
    files.names().forEach(conflicts::add);
    Optional<UserCommit> commit = options.commit() ? commit() : Optional.empty();
    Set<GitPath> unresolved = Set.copyOf(files.conflicts());
    List<TreeEntry> entries =
        TreeEntry.between(scratch.git(), ours, files.tree(), true).stream()
            .filter(entry -> !unresolved.contains(entry.path()))
            .filter(entry -> !conflicts.contains(entry.from().name()))
            .filter(this::isInReach)
            .toList();
    scratch.between(work.to.state(), files.tree()).forEach(e -> merged.add(e.path().name()));
    List<TreeEntry> sides = entries.stream().flatMap(TreeEntry::withoutRename).toList();
    return new ApplyDraft(
        UncheckedIo.get(() -> checkout.draft(ours, files.tree(), entries)),
        List.copyOf(names(sides, entry -> true)),
        names(sides, entry -> TreeEntry.isAbsent(entry.before())),
        names(sides, entry -> TreeEntry.isAbsent(entry.after())),
        List.copyOf(conflicts),
        notices,
        note.write(),
        commit,
        () -> {
          scratch.copyTo(repository.git(), commit.orElseThrow());
          return message.orElseThrow();
        });
  }

  /** The tree of the last commit that both {@code HEAD} and the work's start have. */
  private String fork() {
    Git.Output fork = scratch.git().attempt("merge-base", "HEAD", GitCommands.commitOf(work.from));
    return fork.succeeded() ? GitCommands.treeOf(scratch.git(), fork.text()) : work.from.state();
  }

  private void notice(String words, List<String> files) {
    if (!files.isEmpty()) {
      notices.add(words + Excerpts.some(files));
    }
  }

  private static Set<String> names(List<TreeEntry> entries, Predicate<TreeEntry> wanted) {
    return entries.stream().filter(wanted).map(e -> e.path().name()).collect(Collectors.toSet());
  }

  private TreeMerge mergeInto(String ours) {
    return merges.computeIfAbsent(
        ours,
        tree -> {
          String base = parts.baseFor(ours);
          String theirs =
              note.chosen().isEmpty()
                  ? work.to.state()
                  : scratch.with(
                      base, scratch.between(base, work.to.state()).stream().filter(note::covers));
          return scratch.merge(base, ours, theirs);
        });
  }

  /** Empty if {@code HEAD} has the change already, or it conflicts. */
  private Optional<UserCommit> commit() {
    String parent = scratch.git().run("rev-parse", "HEAD").text();
    Snapshot head = GitCommands.snapshotOf(scratch.git(), parent);
    String index = checkout.indexTree();
    TreeMerge committed = mergeInto(head.state());
    if (committed.isClean() && committed.tree().equals(head.state())) {
      notices.add("HEAD has all of this change already, so there is nothing to commit");
      return Optional.empty();
    }
    TreeMerge staged = mergeInto(index);
    List<String> apart =
        Stream.concat(committed.names(), staged.names()).filter(conflicts::add).toList();
    if (!apart.isEmpty()) {
      notices.add(
          "the change cannot be committed apart from your own uncommitted edits to "
              + Excerpts.some(apart)
              + "; commit those first, or apply it without a commit");
    }
    if (!conflicts.isEmpty()) {
      return Optional.empty();
    }
    requireNoSecret(head.state(), committed.tree());
    message = options.message().or(() -> Optional.of(messageFor(head.state())));
    return Optional.of(new UserCommit(parent, committed.tree(), index, staged.tree()));
  }

  /** No save of today's has one, but one by the first release may. */
  private void requireNoSecret(String head, String tree) {
    TreeChanges changes = new TreeChanges(scratch.git());
    Secrets secrets = work.secrets();
    List<String> found =
        changes
            .matching(
                changes.between(head, tree),
                file -> secrets.covers(file) || secrets.hasKeyIn(file.start()))
            .stream()
            .map(entry -> entry.path().name())
            .toList();
    if (!found.isEmpty()) {
      throw new ApplyDraft.Refused(
          "the commit would hold a secret, in "
              + Excerpts.some(found)
              + "; choose the other files, or apply it without a commit");
    }
  }

  /** From the reports of all that the commit brings, since a follow-up's tells only of its own. */
  private String messageFor(String head) {
    List<SavedWork.Report> reports = work.account.reports();
    String had = reports.size() > 1 ? parts.baseFor(head) : "";
    int first = Math.max(0, reports.size() - 1);
    while (first > 0 && !isIn(reports.get(first - 1), head, had)) {
      first--;
    }
    String said =
        reports.stream()
            .skip(first)
            .map(SavedWork.Report::text)
            .collect(Collectors.joining("\n\n"));
    return WorkspaceSecrets.maskMessage(
        work.secrets(),
        CommitMessages.of(
            said.isBlank() ? work.account.answer().orElse("") : said, work.account.goal()));
  }

  private boolean isIn(SavedWork.Report report, String head, String had) {
    return report.tree().equals(had)
        || scratch.merge(report.base(), head, report.tree()).tree().equals(head);
  }

  /** Only the index and commits know a submodule's commit, or a file that is not checked out. */
  private boolean isInReach(TreeEntry entry) {
    boolean goes = TreeEntry.isAbsent(entry.after()) || entry.isRename();
    if (!entry.isSubmodule() && (!goes || checkout.isFile(entry.from()))) {
      return true;
    }
    String what =
        Excerpts.line(entry.from().name(), 200)
            + (entry.isSubmodule() ? " is a submodule" : " is not checked out");
    if (!options.commit()) {
      throw new ApplyDraft.Refused(
          what + ", so files alone cannot take its change; apply with a commit, or leave it out");
    }
    notices.add(what + ", so only the commit and the index take its change");
    return false;
  }
}
