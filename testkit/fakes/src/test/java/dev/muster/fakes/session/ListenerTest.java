package dev.muster.fakes.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Subscription;
import dev.muster.core.session.domain.SessionEvent;
import dev.muster.fakes.Script;
import dev.muster.fakes.ScriptedAgent;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ListenerTest extends SessionFixture {
  @Test
  void aListenerRunsOnItsExecutorAndStopsWhenClosed() {
    open(Script.says("one"), Script.says("two"));
    List<Runnable> ui = new ArrayList<>();
    List<SessionEvent> seen = new ArrayList<>();
    Subscription subscription = session.subscribe(ui::add, seen::add);
    turn("a");
    assertThat(seen).isEmpty();
    ui.remove(0).run();
    assertThat(seen)
        .isEqualTo(events(SessionEvent.class))
        .last()
        .isInstanceOf(SessionEvent.TurnEnded.class);
    subscription.close();
    turn("b");
    assertThat(ui).isEmpty();
  }

  @Test
  void aListenerThatFallsFarBehindIsToldHowMuchItMissed() {
    open(ScriptedAgent.answering(request -> Script.says("ok")), options -> options);
    List<Runnable> ui = new ArrayList<>();
    List<SessionEvent> seen = new ArrayList<>();
    session.subscribe(ui::add, seen::add);
    for (int i = 0; i < 3400; i++) {
      turn("ask");
    }
    List<SessionEvent> all = events(SessionEvent.class);
    ui.remove(0).run();
    assertThat(seen.get(0)).isEqualTo(new SessionEvent.Missed(all.size() - 10_000));
    assertThat(seen.subList(1, seen.size()))
        .isEqualTo(all.subList(all.size() - 10_000, all.size()));
  }
}
