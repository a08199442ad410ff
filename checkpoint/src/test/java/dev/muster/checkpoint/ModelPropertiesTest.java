package dev.muster.checkpoint;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.checkpoint.rewind.domain.RewindPlan;
import dev.muster.checkpoint.rewind.domain.RewindResult;
import dev.muster.checkpoint.rewind.domain.RewindScope;
import dev.muster.core.files.spi.FileEvents;
import dev.muster.core.session.SessionOptions;
import dev.muster.core.session.domain.SessionLimits;
import dev.muster.fakes.Script;
import dev.muster.fakes.ScriptedAgent;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Tag;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

/**
 * Random file operations, turns, compactions, rewinds, redos, restarts and cleanings, against a
 * model that keeps whole copies. The agent works under one folder and the user under another, so
 * the model knows what a rewind must give.
 */
class ModelPropertiesTest {
  private static final List<String> PATHS = List.of("a", "A", "b", "d", "d/a", "d/e", "d/e/f");
  private static final List<Integer> MODES = List.of(0644, 0600, 0755, 0700);

  @Property(tries = 10, seed = "20261225")
  void theTreeAndTheConversationAreAlwaysWhatANaiveCopySays(
      @ForAll @Size(min = 15, max = 40) List<@IntRange(max = 999_999) Integer> steps,
      @ForAll boolean watching)
      throws IOException {
    Path temporary = Files.createTempDirectory("muster-model-");
    Model model = new Model(watching);
    model.setUp(temporary);
    try {
      model.begin();
      for (int i = 0; i < steps.size(); i++) {
        model.step(new Random(31L * steps.get(i) + i));
      }
    } finally {
      model.tearDown();
      Folders.sh(temporary, "rm -rf \"$PWD\"");
    }
  }

  @Tag("sweep")
  @Property(tries = 80, seed = "20261225")
  void theTreeAndTheConversationAreAlwaysWhatANaiveCopySaysAtLength(
      @ForAll @Size(min = 15, max = 40) List<@IntRange(max = 999_999) Integer> steps,
      @ForAll boolean watching)
      throws IOException {
    theTreeAndTheConversationAreAlwaysWhatANaiveCopySays(steps, watching);
  }

  /**
   * The user and two sessions write unique lines into the same few files. The user does so between
   * turns, during them and during rewinds.
   */
  @Property(tries = 5, seed = "20261230")
  void everyLineOfTheUsersIsInTheFolderOrWasForcedAndCanBeGotBack(
      @ForAll @Size(min = 25, max = 45) List<@IntRange(max = 999_999) Integer> steps)
      throws IOException {
    Path temporary = Files.createTempDirectory("muster-model-");
    SharedFolderModel model = new SharedFolderModel();
    model.setUp(temporary);
    try {
      model.begin();
      for (int i = 0; i < steps.size(); i++) {
        model.step(new Random(31L * steps.get(i) + i));
      }
      model.getEverythingBack();
    } finally {
      model.tearDown();
      Folders.sh(temporary, "rm -rf \"$PWD\"");
    }
  }

  @Tag("sweep")
  @Property(tries = 40, seed = "20261230")
  void everyLineOfTheUsersIsInTheFolderOrWasForcedAndCanBeGotBackAtLength(
      @ForAll @Size(min = 25, max = 45) List<@IntRange(max = 999_999) Integer> steps)
      throws IOException {
    everyLineOfTheUsersIsInTheFolderOrWasForcedAndCanBeGotBack(steps);
  }

  private record Moment(
      String id, Map<String, String> agents, Map<String, String> users, List<String> prompts) {}

  private record Done(Moment before, RewindScope scope) {}

  private static final class Model extends CheckpointFixture {
    private final boolean watching;
    private final List<Moment> turns = new ArrayList<>();
    private final Deque<Done> rewinds = new ArrayDeque<>();
    private List<String> prompts = List.of();
    private Random random;

    Model(boolean watching) {
      this.watching = watching;
    }

    void begin() throws IOException {
      Files.createDirectories(root.resolve("agent"));
      Files.createDirectories(root.resolve("user"));
      reopen();
    }

    private void reopen() {
      restart(builder -> builder.fileEvents(watching ? FileEvents.system() : FileEvents.none()));
      ScriptedAgent editing =
          ScriptedAgent.answering(
              request -> Script.empty().run(folder -> edit(folder.resolve("agent"))).say("done"));
      session =
          time.await(
              sessions.open(
                  SessionOptions.builder("chat", editing, root)
                      .hook(checkpoints.hook())
                      .limits(SessionLimits.builder().compactAfter(25).build())
                      .summariser(messages -> completedFuture("a summary"))
                      .build()));
    }

    private Moment now(String id) {
      return new Moment(
          id,
          Folders.contents(root.resolve("agent")),
          Folders.contents(root.resolve("user")),
          prompts);
    }

    void step(Random next) {
      random = next;
      switch (random.nextInt(12)) {
        case 0, 1 -> edit(root.resolve("user"));
        case 2 -> reopen();
        case 3 -> assertThat(time.await(checkpoints.clean())).isZero();
        case 4, 5, 6 -> rewindAnywhere();
        case 7, 8 -> redo();
        default -> takeTurn();
      }
      assertThat(prompts()).isEqualTo(prompts);
    }

    private void takeTurn() {
      Moment start = now("");
      String prompt = "turn " + turns.size();
      turns.add(new Moment(turn(prompt), start.agents(), start.users(), prompts));
      prompts = Stream.concat(prompts.stream(), Stream.of(prompt)).toList();
      rewinds.clear();
    }

    private void rewindAnywhere() {
      if (turns.isEmpty()) {
        takeTurn();
      }
      Moment target = turns.get(random.nextInt(turns.size()));
      RewindScope scope = List.of(RewindScope.values()).get(random.nextInt(3));
      Moment before = now("");
      RewindPlan plan = time.await(checkpoints.plan(target.id(), scope));
      if (!plan.changes().isEmpty()) {
        assertThat(time.await(checkpoints.find(target.id())).canCode()).isTrue();
      }
      RewindResult result = apply(plan);
      assertThat(result.outcome()).as(result.reason()).isEqualTo(RewindResult.Outcome.APPLIED);
      result.saved().ifPresent(saved -> rewinds.push(new Done(before, scope)));
      expect(target, scope, before);
    }

    private void redo() {
      if (!rewinds.isEmpty()) {
        Moment before = now("");
        Done done = rewinds.pop();
        applied(planRedo());
        expect(done.before(), done.scope(), before);
      }
    }

    private void expect(Moment target, RewindScope scope, Moment before) {
      prompts = (scope.hasConversation() ? target : before).prompts();
      assertThat(now(""))
          .isEqualTo(
              new Moment(
                  "", (scope.hasCode() ? target : before).agents(), before.users(), prompts));
    }

    private void edit(Path top) {
      for (int left = random.nextInt(5); left > 0; left--) {
        try {
          operate(pick(top), pick(top));
        } catch (IOException doesNotApply) {
          // Such as a file where a folder is needed.
        }
      }
    }

    private Path pick(Path top) {
      return top.resolve(PATHS.get(random.nextInt(PATHS.size())));
    }

    private void operate(Path path, Path other) throws IOException {
      switch (random.nextInt(9)) {
        case 0 -> Files.createDirectories(path);
        case 1 -> remove(path);
        case 2 -> Files.move(path, other, StandardCopyOption.REPLACE_EXISTING);
        case 3 -> Files.createSymbolicLink(path, Path.of("nowhere/" + random.nextInt(3)));
        case 4 ->
            Files.setAttribute(
                path,
                "unix:mode",
                MODES.get(random.nextInt(4)) | (Files.isDirectory(path) ? 0100 : 0));
        case 5 -> Files.write(path, new byte[] {0, (byte) random.nextInt(3)});
        default -> {
          Files.createDirectories(path.getParent());
          Files.writeString(path, "line\r\n".repeat(random.nextInt(3)) + random.nextInt(3));
        }
      }
    }

    private static void remove(Path path) throws IOException {
      try (Stream<Path> all = Files.walk(path)) {
        for (Path inner : all.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(inner);
        }
      }
    }
  }
}
