package dev.muster.core.session.domain;

import dev.muster.core.agent.domain.AgentCommand;
import dev.muster.core.agent.domain.AgentSetting;
import dev.muster.core.agent.domain.PlanEntry;
import dev.muster.core.agent.domain.ProcessId;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.TurnResult;
import dev.muster.core.turn.domain.Usage;
import java.util.List;
import java.util.Optional;

record SessionStateValue(SessionFacts facts, SessionActivity activity) implements SessionState {
  @Override
  public SessionStateValue apply(SessionEvent event) {
    return new SessionStateValue(facts.apply(event), activity);
  }

  @Override
  public Phase phase() {
    return activity.phase();
  }

  @Override
  public boolean isClosed() {
    return facts.closed();
  }

  @Override
  public Optional<String> runningTurn() {
    return facts.running().map(TurnState::id);
  }

  @Override
  public List<String> queuedTurns() {
    return queue().stream().map(SessionEvent.PromptQueued::turn).toList();
  }

  @Override
  public List<ToolCall> openTools() {
    return facts.running().map(turn -> List.copyOf(turn.tools().open().values())).orElse(List.of());
  }

  @Override
  public Optional<TurnResult> lastResult() {
    return facts.latest().flatMap(TurnState::result);
  }

  @Override
  public Optional<Usage> usage() {
    return facts.usage();
  }

  @Override
  public Optional<SessionEvent.SessionOpened> opened() {
    return facts.opened();
  }

  @Override
  public Optional<ProcessId> process() {
    return facts.memory().process();
  }

  @Override
  public List<SessionEvent.PromptQueued> queue() {
    return facts.queue().prompts();
  }

  @Override
  public List<String> heldTurns() {
    return queuedTurns().stream().filter(facts.queue().held()::contains).toList();
  }

  @Override
  public List<SessionEvent.NoticePosted> notices() {
    return facts.queue().notices();
  }

  @Override
  public String title() {
    return facts
        .choices()
        .title()
        .map(SessionEvent.TitleChanged::title)
        .or(() -> opened().map(SessionEvent.SessionOpened::name))
        .orElse("");
  }

  @Override
  public List<AgentSetting> settings() {
    return facts.status().settings();
  }

  @Override
  public List<AgentCommand> commands() {
    return facts.status().commands();
  }

  @Override
  public List<PlanEntry> plan() {
    return facts.status().plan();
  }

  @Override
  public Optional<SessionEvent.ContextMeasured> context() {
    return facts.status().context();
  }

  @Override
  public List<PermissionGrant> grants() {
    return facts.choices().grants();
  }
}
