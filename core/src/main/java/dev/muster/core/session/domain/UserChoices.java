package dev.muster.core.session.domain;

import dev.muster.core.machine.internal.Immutable;
import dev.muster.core.session.domain.SessionEvent.TitleChanged;
import dev.muster.core.text.internal.Excerpts;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What holds for a session whichever agent process serves it.
 *
 * @param settings the chosen value of each, by id
 * @param title the user's, or else what stands in for it
 */
record UserChoices(
    Map<String, String> settings, List<PermissionGrant> grants, Optional<TitleChanged> title) {
  static final UserChoices NONE = new UserChoices(Map.of(), List.of(), Optional.empty());
  static final int TITLE_LENGTH = 100;
  private static final int MAX_GRANTS = 200;

  UserChoices apply(SessionEvent event) {
    if (event instanceof SessionEvent.SettingChosen e) {
      return new UserChoices(Immutable.with(settings, e.settingId(), e.value()), grants, title);
    } else if (event instanceof SessionEvent.PermissionGranted e) {
      return new UserChoices(
          settings, Immutable.last(Immutable.plus(grants, e.grant()), MAX_GRANTS), title);
    } else if (event instanceof SessionEvent.PermissionRevoked e) {
      return new UserChoices(settings, Immutable.without(grants, e.grant()::equals), title);
    } else if (event instanceof TitleChanged e
        && (e.byUser() || title.filter(TitleChanged::byUser).isEmpty())) {
      return new UserChoices(settings, grants, Optional.of(e));
    } else if (event instanceof SessionEvent.TurnStarted e
        && title.isEmpty()
        && e.prompt().notice().isEmpty()) {
      String start = Excerpts.line(e.prompt().parts().get(0).text(), TITLE_LENGTH);
      return start.isEmpty() ? this : apply(new TitleChanged(start, false));
    }
    return this;
  }
}
