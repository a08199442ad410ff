package dev.muster.harness;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.checkpoint.rewind.domain.RewindInput;
import dev.muster.checkpoint.rewind.domain.RewindState;
import dev.muster.core.session.domain.SessionInput;
import dev.muster.core.session.domain.SessionLimits;
import dev.muster.core.session.domain.SessionState;
import dev.muster.core.session.domain.Watchdog;
import dev.muster.orchestration.run.domain.RunEffect;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunInput;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * The page's diagrams declare the machines' edges. Each must be taken here, and no other. With
 * {@code -Dmachines.update} the test writes what it saw to the page.
 */
class MachinesPageTest {
  private static final Path PAGE = Path.of("../../docs/machines.md");
  private static final Path RUN_BY_TASK = Path.of("src/test/resources/run-by-task.md");

  private final Random random = new Random(1);

  @Test
  @Tag(Sweep.TAG)
  void theSession() throws IOException {
    Diagram diagram = new Diagram("IDLE");
    for (int i = 0; i < 9000; i++) {
      new SessionWalk(random, diagram).walk();
    }
    assertThat(diagram.inputKinds()).hasSameElementsAs(Diagram.kinds(SessionInput.class));
    assertThat(diagram.states()).hasSameElementsAs(names(SessionState.Phase.values()));
    assertDrawn(PAGE, "A session", diagram);
  }

  @Test
  void theWatchdog() throws IOException {
    Diagram diagram = new Diagram("WATCHING");
    SessionLimits limits = SessionLimits.defaults();
    for (Watchdog.Tier tier : Watchdog.Tier.values()) {
      Instant now = Instant.EPOCH;
      Watchdog watchdog = Watchdog.start(limits, now);
      while (watchdog.status() == Watchdog.Status.WATCHING) {
        diagram.edge("WATCHING", watchdog.progressed(now).status().name(), "progress");
        now = now.plus(watchdog.delay());
        watchdog = watchdog.ticked(limits, tier, now);
        String input = watchdog.status() == Watchdog.Status.STALLED ? "tick as " + tier : "tick";
        diagram.edge("WATCHING", watchdog.status().name(), input);
      }
      assertThat(watchdog.progressed(now).ticked(limits, tier, now).status())
          .isEqualTo(watchdog.status());
    }
    assertThat(diagram.states()).hasSameElementsAs(names(Watchdog.Status.values()));
    assertDrawn(PAGE, "The watchdog", diagram);
  }

  @Test
  void theRewind() throws IOException {
    Diagram diagram = new Diagram("PLANNED");
    for (int i = 0; i < 3000; i++) {
      RewindWalk.walk(random, diagram);
    }
    assertThat(diagram.inputKinds()).hasSameElementsAs(Diagram.kinds(RewindInput.class));
    assertThat(diagram.states()).hasSameElementsAs(names(RewindState.Phase.values()));
    assertDrawn(PAGE, "A rewind", diagram);
  }

  @Test
  @Tag(Sweep.TAG)
  void theRun() throws IOException {
    RunWalk runs = new RunWalk(random);
    for (int i = 0; i < 3000; i++) {
      runs.walk();
    }
    assertThat(runs.byTask.inputKinds()).hasSameElementsAs(Diagram.kinds(RunInput.class));
    assertThat(runs.byTask.states())
        .containsAll(
            Diagram.kinds(RunEffect.Task.class).stream().map(Class::getSimpleName).toList());
    assertDrawn(RUN_BY_TASK, "A run, task by task", runs.byTask);
    assertDrawn(PAGE, "A run", runs.byPhase);
  }

  @Test
  @Tag(Sweep.TAG)
  void theReflectCycle() throws IOException {
    Diagram diagram = new Diagram("Plan");
    for (int i = 0; i < 800; i++) {
      new RunCycleWalk(random, diagram).walk();
    }
    assertThat(diagram.mermaid()).contains(names(RunEvent.IterationVerdict.values()));
    assertDrawn(PAGE, "The reflect cycle", diagram);
  }

  @Test
  void aFewWalksTakeNoEdgeThatIsNotDrawn() throws IOException {
    Diagram session = new Diagram("IDLE");
    Diagram cycle = new Diagram("Plan");
    RunWalk runs = new RunWalk(random);
    for (int i = 0; i < 50; i++) {
      new SessionWalk(random, session).walk();
      new RunCycleWalk(random, cycle).walk();
      runs.walk();
    }

    assertThat(edges(session.mermaid())).isNotEmpty().isSubsetOf(drawn(PAGE, "A session"));
    assertThat(edges(cycle.mermaid())).isNotEmpty().isSubsetOf(drawn(PAGE, "The reflect cycle"));
    assertThat(edges(runs.byPhase.mermaid())).isNotEmpty().isSubsetOf(drawn(PAGE, "A run"));
  }

  private static List<String> drawn(Path file, String heading) throws IOException {
    String page = Files.readString(file).replace("\r\n", "\n");
    int start = page.indexOf("# " + heading + "\n");
    return edges(page.substring(start, page.indexOf("```\n", start)));
  }

  /** Each edge, once for each of its inputs. */
  private static List<String> edges(String mermaid) {
    return mermaid
        .lines()
        .filter(line -> line.contains("-->"))
        .map(line -> List.of(line.strip().split(": |, ", -1)))
        .flatMap(parts -> parts.stream().map(part -> parts.get(0) + ": " + part))
        .toList();
  }

  private static List<String> names(Enum<?>[] constants) {
    return Stream.of(constants).map(Enum::name).toList();
  }

  private static void assertDrawn(Path file, String heading, Diagram diagram) throws IOException {
    String page = Files.readString(file).replace("\r\n", "\n");
    assertThat(page).contains("# " + heading + "\n");
    String fence = "```mermaid\n";
    int start = page.indexOf(fence, page.indexOf("# " + heading + "\n")) + fence.length();
    int end = page.indexOf("```", start);
    if (Boolean.getBoolean("machines.update")) {
      Files.writeString(file, page.substring(0, start) + diagram.mermaid() + page.substring(end));
    } else {
      assertThat(page.substring(start, end))
          .as("%s, which -Dmachines.update rewrites", file)
          .isEqualTo(diagram.mermaid());
    }
  }
}
