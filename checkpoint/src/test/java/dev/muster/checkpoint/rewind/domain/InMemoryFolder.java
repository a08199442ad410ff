package dev.muster.checkpoint.rewind.domain;

import dev.muster.checkpoint.snapshot.domain.ObjectId;
import dev.muster.checkpoint.snapshot.domain.PathChange;
import dev.muster.checkpoint.snapshot.domain.PathContent;
import dev.muster.checkpoint.snapshot.domain.Texts;
import dev.muster.checkpoint.snapshot.domain.Uncovered;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** A folder in memory, which remembers the changes that a rewind is to take back. */
final class InMemoryFolder implements Present, Texts {
  static final PathContent FOLDER = PathContent.folder(0700);
  static final RewindPlan.Target ALL =
      new RewindPlan.Target("turn-1", "/work", RewindScope.BOTH, Optional.empty(), false);

  private final SortedMap<String, PathContent> entries = new TreeMap<>();
  private final List<String> contents = new ArrayList<>();
  private final List<Edit> history = new ArrayList<>();

  PathContent file(String text) {
    return file(text, 0644);
  }

  PathContent file(String text, int mode) {
    return new PathContent(PathContent.Kind.FILE, mode, keep(text));
  }

  InMemoryFolder user(String path, PathContent entry) {
    entries.put(path, entry);
    entries.values().removeIf(PathContent::isAbsent);
    return this;
  }

  InMemoryFolder user(String path, String text) {
    return user(path, file(text));
  }

  InMemoryFolder agent(String path, PathContent entry) {
    return by(Edit.Origin.WORK, path, entry);
  }

  InMemoryFolder agent(String path, String text) {
    return agent(path, file(text));
  }

  InMemoryFolder by(Edit.Origin origin, String path, PathContent entry) {
    history.add(new Edit(new PathChange(path, at(path), entry), origin));
    return user(path, entry);
  }

  RewindPlan plan() {
    return plan(ALL, Optional.empty());
  }

  RewindPlan plan(RewindPlan.Target target, Optional<RewindPlan.Move> move) {
    return RewindMachine.plan(target, history, move, List.of(), this, this);
  }

  /** The folder as a forced rewind would leave it. */
  SortedMap<String, PathContent> rewound() {
    SortedMap<String, PathContent> after = new TreeMap<>(entries);
    ((RewindPlanValue) plan()).steps().forEach(step -> after.put(step.path(), step.after()));
    after.values().removeIf(PathContent::isAbsent);
    return after;
  }

  @Override
  public PathContent at(String path) {
    return entries.getOrDefault(path, PathContent.ABSENT);
  }

  @Override
  public List<String> under(String folder) {
    return entries.keySet().stream().filter(path -> path.startsWith(folder + "/")).toList();
  }

  @Override
  public List<Uncovered> uncovered() {
    return entries.keySet().stream()
        .filter(path -> !at(path).isCovered() && at(path).kind() != PathContent.Kind.GIT)
        .map(path -> new Uncovered(path, at(path).kind()))
        .toList();
  }

  @Override
  public Optional<String> read(ObjectId id) {
    return Optional.of(contents.get((int) id.a() - 1)).filter(text -> !text.contains("\0"));
  }

  @Override
  public ObjectId keep(String raw) {
    if (!contents.contains(raw)) {
      contents.add(raw);
    }
    return new ObjectId(contents.indexOf(raw) + 1, 0, 0, 0);
  }

  @Override
  public String readable(String raw) {
    return raw;
  }
}
