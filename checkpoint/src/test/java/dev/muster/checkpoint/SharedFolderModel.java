package dev.muster.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.checkpoint.rewind.domain.RewindPlan;
import dev.muster.checkpoint.rewind.domain.RewindResult;
import dev.muster.checkpoint.rewind.domain.RewindScope;
import dev.muster.core.session.Session;
import dev.muster.core.session.SessionOptions;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.ToolKind;
import dev.muster.core.turn.domain.TurnResult;
import dev.muster.fakes.Script;
import dev.muster.fakes.ScriptedAgent;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;

/** A user and two scripted sessions in one folder, and where each of the user's lines must be. */
final class SharedFolderModel extends CheckpointFixture {
  private static final List<String> FILES = List.of("a", "b", "d/c");

  private final List<Session> agents = new ArrayList<>();
  private final List<String> targets = new ArrayList<>();
  private final List<String> log = new ArrayList<>();

  /** Each line of the user's that must be in the folder, with its file. */
  private final Map<String, String> present = new TreeMap<>();

  /** Each line that a forced conflict has ever overwritten, with the checkpoint that has it. */
  private final Map<String, String> forced = new TreeMap<>();

  private final Map<String, String> fileOf = new TreeMap<>();
  private WatchedStore store;
  private Random random;
  private int lines;

  void begin() {
    sh("seq 12 > a");
    reopen();
  }

  private void reopen() {
    store = new WatchedStore(top.resolve("store"));
    restart(builder -> builder.store(store));
    agents.clear();
    for (String name : List.of("one", "two")) {
      agents.add(
          time.await(
              sessions.open(
                  SessionOptions.builder(
                          name,
                          ScriptedAgent.answering(request -> script(request.prompt().text())),
                          root)
                      .hook(checkpoints.hook())
                      .build())));
    }
  }

  /** The prompt is the file to edit and how the call is reported, or that it is only to talk. */
  private Script script(String prompt) {
    String[] words = prompt.split(" ", 2);
    Script waiting = Script.empty().pause(Duration.ofSeconds(1));
    return words.length < 2
        ? waiting.say("done")
        : waiting
            .run(folder -> insert(words[0], "agent"))
            .tool(
                ToolCall.of("1", ToolKind.valueOf(words[1]), "a call").withPaths(List.of(words[0])),
                "ok")
            .say("done");
  }

  void step(Random next) {
    random = next;
    switch (random.nextInt(13)) {
      case 0, 1, 2 -> save(pick(FILES));
      case 3 -> reopen();
      case 4, 5, 6 -> {
        if (!targets.isEmpty()) {
          RewindScope scope = random.nextInt(3) == 0 ? RewindScope.BOTH : RewindScope.CODE;
          carryOut(time.await(checkpoints.plan(pick(targets), scope)));
        }
      }
      case 7, 8, 9 -> carryOut(planRedo());
      default -> takeTurns();
    }
    present.forEach((line, file) -> assertThat(read(root, file)).as("%s", log).contains(line));
  }

  private void takeTurns() {
    List<CompletableFuture<TurnResult>> turns = new ArrayList<>();
    Set<String> edited = new HashSet<>();
    boolean allNamed = true;
    for (Session one : random.nextInt(3) == 0 ? agents : List.of(pick(agents))) {
      String file = pick(FILES);
      String prompt = pick(List.of("talk", file + " EXECUTE", file + " EDIT", file + " EDIT"));
      edited.add(file);
      allNamed &= prompt.endsWith("EDIT");
      log.add(one.id() + ": " + prompt);
      turns.add(one.send(prompt));
      time.runUntilIdle();
    }
    if (random.nextBoolean()) {
      String file = pick(FILES);
      save(file);
      if (!allNamed || edited.contains(file)) {
        time.await(checkpoints.userSaved(root.resolve(file)));
      }
    }
    turns.forEach(turn -> targets.add(time.await(turn).turn()));
  }

  private void carryOut(RewindPlan plan) {
    boolean force = random.nextBoolean();
    AtomicInteger untilSave = new AtomicInteger(-1);
    int race = random.nextInt(4) == 0 ? 1 + random.nextInt(2) : -1;
    store.full = note -> note.contains("RewindBegan") && untilSave.getAndSet(race) > 0;
    store.reading =
        bytes -> {
          if (untilSave.decrementAndGet() == 0) {
            save(pick(FILES));
          }
          return bytes;
        };
    RewindResult result = time.await(force ? checkpoints.force(plan) : checkpoints.apply(plan));
    untilSave.set(-1);
    log.add(
        (plan.target().redo() ? "redo " : "rewind ")
            + targets.indexOf(plan.target().checkpoint())
            + plan.conflicts()
            + result.outcome());
    if (result.outcome() != RewindResult.Outcome.APPLIED || result.saved().isEmpty()) {
      return;
    }
    String saved = result.saved().orElseThrow();
    targets.add(saved);
    fileOf.forEach(
        (line, file) -> {
          if (read(root, file).contains(line)) {
            present.put(line, file);
          } else if (present.containsKey(line) && force && plan.conflicts().contains(file)) {
            present.remove(line);
            forced.put(line, saved);
          } else if (forced.containsKey(line) && isRepeatOfForce(plan)) {
            present.remove(line);
          }
        });
  }

  /** Taking back the very rewind that brought a forced line back gives it up again. */
  private boolean isRepeatOfForce(RewindPlan plan) {
    return plan.target().redo()
        || !time.await(checkpoints.find(plan.target().checkpoint())).isTurn();
  }

  void getEverythingBack() {
    time.await(checkpoints.clean());
    forced.forEach(
        (line, saved) -> {
          Path copy = top.resolve(line);
          time.await(checkpoints.export(saved, copy));
          assertThat(read(copy, fileOf.get(line))).as("%s", log).contains(line);
        });
  }

  private void save(String file) {
    String line = insert(file, "user");
    present.put(line, file);
    fileOf.put(line, file);
  }

  private String insert(String file, String who) {
    List<String> text = new ArrayList<>(read(root, file));
    String line = who + "-" + ++lines;
    text.add(random.nextInt(text.size() + 1), line);
    log.add(line + " in " + file);
    try {
      Files.createDirectories(root.resolve(file).getParent());
      Files.write(root.resolve(file), text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return line;
  }

  private static List<String> read(Path folder, String file) {
    try {
      return Files.exists(folder.resolve(file))
          ? Files.readAllLines(folder.resolve(file))
          : List.of();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
