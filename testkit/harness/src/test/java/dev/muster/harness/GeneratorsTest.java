package dev.muster.harness;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.session.Session;
import dev.muster.core.session.SessionOptions;
import dev.muster.core.session.Sessions;
import dev.muster.core.session.domain.SessionEvent;
import dev.muster.fakes.Script;
import dev.muster.fakes.ScriptedAgent;
import dev.muster.fakes.VirtualScheduler;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class GeneratorsTest {
  @Provide
  Arbitrary<Script> scripts() {
    return Generators.scripts();
  }

  @Property(tries = 100, seed = "1")
  void aTurnEndsOnceWhateverItsAgentDoes(@ForAll("scripts") Script script) {
    VirtualScheduler time = new VirtualScheduler();
    ScriptedAgent agent = ScriptedAgent.answering(request -> script);
    List<SessionEvent> events = new ArrayList<>();
    try (Sessions sessions = Sessions.builder().scheduler(time).executor(time).build()) {
      Session session =
          time.await(sessions.open(SessionOptions.builder("a", agent, Path.of("")).build()));
      session.subscribe(time, events::add);
      time.await(session.send("go"));
    }
    time.runUntilIdle();
    assertThat(events).filteredOn(SessionEvent.TurnEnded.class::isInstance).hasSize(1);
    assertThat(time.pendingTimers()).isZero();
  }

  @Provide
  Arbitrary<Schedule> schedules() {
    return Arbitraries.of(Scenario.class).flatMap(Generators::schedules);
  }

  @Property(tries = 100, seed = "1")
  void generatedFaultsBreakNoInvariant(@ForAll("schedules") Schedule schedule) {
    Trial trial = Simulator.inMemory().replay(schedule);
    assertThat(trial.violation()).as(trial::transcript).isEmpty();
  }

  @Provide
  Arbitrary<List<AgentEvent>> manyEvents() {
    return Generators.agentEvents().list().ofSize(1000);
  }

  @Property(tries = 1, seed = "1", edgeCases = EdgeCasesMode.NONE)
  void everyKindOfEventIsGenerated(@ForAll("manyEvents") List<AgentEvent> events) {
    assertThat(events.stream().<Class<?>>map(Object::getClass).distinct())
        .containsExactlyInAnyOrderElementsOf(Diagram.kinds(AgentEvent.class));
  }
}
