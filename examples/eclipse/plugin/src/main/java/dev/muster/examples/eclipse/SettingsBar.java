package dev.muster.examples.eclipse;

import dev.muster.core.agent.domain.AgentSetting;
import java.util.List;
import org.eclipse.jface.action.LegacyActionTools;
import org.eclipse.jface.layout.GridDataFactory;
import org.eclipse.jface.layout.RowLayoutFactory;
import org.eclipse.swt.SWT;
import org.eclipse.swt.widgets.Combo;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Control;

/** A picker for each setting that the agent offers, such as its model. */
final class SettingsBar {
  private final Composite bar;
  private final ChatRequests requests;
  private List<AgentSetting> drawn = List.of();

  SettingsBar(Composite parent, ChatRequests requests) {
    this.requests = requests;
    bar = new Composite(parent, SWT.NONE);
    RowLayoutFactory.fillDefaults().spacing(4).applyTo(bar);
    GridDataFactory.fillDefaults().align(SWT.FILL, SWT.CENTER).grab(true, false).applyTo(bar);
  }

  void draw(List<AgentSetting> settings) {
    if (settings.equals(drawn)) {
      return;
    }
    drawn = settings;
    for (Control old : bar.getChildren()) {
      old.dispose();
    }
    settings.forEach(this::addPicker);
    bar.getShell().layout(bar.getChildren(), SWT.DEFER);
    bar.requestLayout();
  }

  private void addPicker(AgentSetting setting) {
    List<AgentSetting.Choice> choices = setting.choices();
    int current = setting.choice(setting.current()).map(choices::indexOf).orElse(-1);
    Combo picker = new Combo(bar, SWT.READ_ONLY);
    picker.setToolTipText(LegacyActionTools.escapeMnemonics(setting.name()));
    choices.forEach(choice -> picker.add(choice.name()));
    picker.select(current);
    picker.addListener(
        SWT.Selection,
        picked -> {
          String value = choices.get(picker.getSelectionIndex()).value();
          // It shows what is in force. The agent may refuse, and an event says if it did not.
          picker.deselectAll();
          picker.select(current);
          requests.make(chat -> chat.choose(setting.id(), value));
        });
  }
}
