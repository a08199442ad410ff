package dev.muster.core.session.domain;

import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.agent.domain.AgentSetting;
import dev.muster.core.session.domain.SessionEvent.SettingChosen;
import dev.muster.core.session.domain.SessionRefusal.Reason;
import dev.muster.core.session.domain.SessionState.Phase;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.core.turn.domain.FailureCause;
import dev.muster.core.turn.domain.TurnOutcome;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Takes in the agent's status, none of which is progress, and keeps its settings at what the user
 * chose and the policy needs.
 *
 * @param asksUser whether the user can overrule the policy, and so may also switch it off
 */
record StatusDecisions(boolean asksUser, TurnEndings endings) {
  void reported(SessionTransition t, AgentEvent.Status status) {
    if (t.activity().closing()) {
      return;
    }
    if (status instanceof AgentEvent.Settings e) {
      settingsReported(t, ReportBounds.settings(e.settings()));
    } else if (status instanceof AgentEvent.Plan e) {
      recordIfNew(t, new SessionEvent.PlanChanged(ReportBounds.plan(e.entries())));
    } else if (status instanceof AgentEvent.Commands e) {
      recordIfNew(t, new SessionEvent.CommandsChanged(ReportBounds.commands(e.commands())));
    } else if (status instanceof AgentEvent.ContextUse e) {
      recordIfNew(
          t, new SessionEvent.ContextMeasured(Math.max(0, e.used()), Math.max(0, e.size())));
    } else if (status instanceof AgentEvent.Title e) {
      String title = Excerpts.line(e.title(), UserChoices.TITLE_LENGTH);
      if (!title.isEmpty()) {
        recordIfNew(t, new SessionEvent.TitleChanged(title, false));
      }
    } else {
      throw new AssertionError("the session machine has no transition for " + status);
    }
  }

  private static void recordIfNew(SessionTransition t, SessionEvent event) {
    SessionFacts facts = t.facts();
    boolean same =
        facts.status().apply(event).equals(facts.status())
            && facts.choices().apply(event).equals(facts.choices());
    if (!same && !facts.details().isFull()) {
      t.record(event);
    }
  }

  private void settingsReported(SessionTransition t, List<AgentSetting> settings) {
    AgentStatus before = t.facts().status();
    recordIfNew(t, new SessionEvent.SettingsChanged(settings));
    for (AgentSetting setting : settings) {
      String chosen = t.facts().choices().settings().get(setting.id());
      Optional<String> earlier = before.setting(setting.id()).map(AgentSetting::current);
      if (setting.current().equals(chosen) && isAllowed(setting, setting.current())) {
        noticeIfBypassing(t, setting);
      } else if (bypasses(setting, setting.current())) {
        setBack(t, setting, earlier);
      } else if (chosen != null
          && t.phase() == Phase.RUNNING
          && !earlier.equals(Optional.of(setting.current()))
          && !t.facts().details().isFull()) {
        // As when it leaves its planning mode. A new process must not go back there.
        t.record(new SettingChosen(setting.id(), setting.current()));
      }
    }
  }

  private static void setBack(SessionTransition t, AgentSetting setting, Optional<String> earlier) {
    Optional<String> safe =
        Stream.concat(earlier.stream(), setting.choices().stream().map(AgentSetting.Choice::value))
            .filter(value -> setting.choice(value).isPresent() && !bypasses(setting, value))
            .findFirst();
    t.noticeAnyTime(
        "the agent went into "
            + describe(setting, setting.current())
            + ", in which it does not ask for permission"
            + safe.map(value -> "; it is being set back to '" + Excerpts.line(value, 100) + "'")
                .orElse(""));
    safe.ifPresent(value -> t.perform(new SessionEffect.Configure("", setting.id(), value)));
  }

  /** Each turn's result says so if the policy did not hold in it. */
  void turnBegins(SessionTransition t) {
    t.facts().status().settings().forEach(setting -> noticeIfBypassing(t, setting));
  }

  private void noticeIfBypassing(SessionTransition t, AgentSetting setting) {
    if (t.phase() == Phase.RUNNING && bypasses(setting, setting.current())) {
      t.notice(
          "in "
              + describe(setting, setting.current())
              + " the agent does not ask, so the policy does not bind it");
      if (asksUser && setting.current().equals(t.facts().choices().settings().get(setting.id()))) {
        t.perform(new SessionEffect.KeepChanges(t.turn().id()));
      }
    }
  }

  /**
   * The choice is stored first, so that the agent's report of it is not taken for its own doing.
   */
  void choose(SessionTransition t, String request, SettingChosen wanted) {
    AgentSetting setting = t.facts().status().setting(wanted.settingId()).orElse(null);
    if (setting == null) {
      t.refuse(
          request,
          Reason.NOT_OFFERED,
          "the agent has no setting '" + Excerpts.line(wanted.settingId(), 100) + "'");
    } else if (setting.choice(wanted.value()).isEmpty()) {
      List<String> values = setting.choices().stream().map(AgentSetting.Choice::value).toList();
      t.refuse(
          request,
          Reason.NOT_OFFERED,
          "the agent does not offer "
              + describe(setting, wanted.value())
              + "; it has "
              + Excerpts.some(values));
    } else if (!isAllowed(setting, wanted.value())) {
      t.refuse(
          request,
          Reason.BYPASSES_POLICY,
          "in "
              + describe(setting, wanted.value())
              + " the agent does not ask, and this session's policy must hold");
    } else {
      t.record(wanted);
      t.perform(new SessionEffect.Configure(request, wanted.settingId(), wanted.value()));
    }
  }

  void configured(SessionTransition t, SessionInput.Configured input) {
    String failure = input.failure().orElse(null);
    Optional<AgentSetting> setting = t.facts().status().setting(input.settingId());
    if (input.id().isEmpty()) {
      if (failure != null) {
        endAgent(t, "the agent would not leave a mode in which it does not ask: " + failure);
      }
    } else if (failure == null) {
      t.accept(input.id());
    } else {
      setting
          .filter(known -> !t.facts().closed())
          .ifPresent(known -> t.record(new SettingChosen(known.id(), known.current())));
      t.refuse(input.id(), Reason.AGENT_FAILED, "the agent did not change the setting: " + failure);
    }
  }

  private void endAgent(SessionTransition t, String reason) {
    if (t.phase() == Phase.RUNNING || t.phase() == Phase.CONNECTING) {
      endings.end(
          t,
          TurnOutcome.FAILED,
          reason,
          Optional.of(new FailureCause.Unsupported()),
          Phase.DISCONNECTING);
    } else if (!t.activity().closing()) {
      t.noticeAnyTime(reason);
      if (t.phase() == Phase.STOPPING) {
        endings.afterEnd(t, Phase.DISCONNECTING);
      } else {
        t.perform(new SessionEffect.Disconnect(""));
      }
    }
  }

  /** What a new agent is given. The model comes first, since it decides what else is offered. */
  List<SettingChosen> toRestore(SessionFacts facts) {
    List<SettingChosen> all = new ArrayList<>();
    facts
        .choices()
        .settings()
        .forEach(
            (id, value) -> {
              Optional<AgentSetting> known = facts.status().setting(id);
              if (known.map(setting -> isAllowed(setting, value)).orElse(true)) {
                boolean isModel =
                    known.filter(setting -> setting.kind() == AgentSetting.Kind.MODEL).isPresent();
                all.add(isModel ? 0 : all.size(), new SettingChosen(id, value));
              }
            });
    return List.copyOf(all);
  }

  private boolean isAllowed(AgentSetting setting, String value) {
    return asksUser || !bypasses(setting, value);
  }

  private static boolean bypasses(AgentSetting setting, String value) {
    return setting.choice(value).filter(AgentSetting.Choice::bypassesPolicy).isPresent();
  }

  private static String describe(AgentSetting setting, String value) {
    return "the "
        + Excerpts.line(setting.name(), 100).toLowerCase(Locale.ROOT)
        + " '"
        + Excerpts.line(value, 100)
        + "'";
  }
}
