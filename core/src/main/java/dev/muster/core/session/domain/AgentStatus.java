package dev.muster.core.session.domain;

import dev.muster.core.agent.domain.AgentCommand;
import dev.muster.core.agent.domain.AgentSetting;
import dev.muster.core.agent.domain.PlanEntry;
import dev.muster.core.session.domain.SessionEvent.ContextMeasured;
import java.util.List;
import java.util.Optional;

/** The latest that the agent has said of each {@code AgentEvent.Status} but its title. */
record AgentStatus(
    List<AgentSetting> settings,
    List<AgentCommand> commands,
    List<PlanEntry> plan,
    Optional<ContextMeasured> context) {
  static final AgentStatus NONE =
      new AgentStatus(List.of(), List.of(), List.of(), Optional.empty());

  Optional<AgentSetting> setting(String id) {
    return settings.stream().filter(setting -> setting.id().equals(id)).findFirst();
  }

  AgentStatus apply(SessionEvent event) {
    if (event instanceof SessionEvent.SettingsChanged e) {
      return new AgentStatus(e.settings(), commands, plan, context);
    } else if (event instanceof SessionEvent.CommandsChanged e) {
      return new AgentStatus(settings, e.commands(), plan, context);
    } else if (event instanceof SessionEvent.PlanChanged e) {
      return new AgentStatus(settings, commands, e.entries(), context);
    } else if (event instanceof ContextMeasured e) {
      return new AgentStatus(settings, commands, plan, Optional.of(e));
    } else if (event instanceof SessionEvent.Rewound) {
      return new AgentStatus(settings, commands, List.of(), Optional.empty());
    }
    boolean forgot =
        event instanceof SessionEvent.Compacted || event instanceof SessionEvent.AgentDropped;
    return forgot ? new AgentStatus(settings, commands, plan, Optional.empty()) : this;
  }
}
