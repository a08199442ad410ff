package dev.muster.examples.eclipse;

import dev.muster.acp.AcpAgent;
import org.eclipse.core.runtime.preferences.InstanceScope;
import org.eclipse.jface.preference.FieldEditorPreferencePage;
import org.eclipse.jface.preference.IPreferenceStore;
import org.eclipse.jface.preference.StringFieldEditor;
import org.eclipse.ui.IWorkbench;
import org.eclipse.ui.IWorkbenchPreferencePage;
import org.eclipse.ui.preferences.ScopedPreferenceStore;

/** Window, Preferences, Muster. */
public final class MusterPreferencePage extends FieldEditorPreferencePage
    implements IWorkbenchPreferencePage {
  public MusterPreferencePage() {
    super(GRID);
    setDescription(
        "The agent is claude, codex, gemini, opencode, qwen or copilot, or the command line of any"
            + " program that speaks the Agent Client Protocol.");
  }

  @Override
  public void init(IWorkbench workbench) {
    IPreferenceStore store = new ScopedPreferenceStore(InstanceScope.INSTANCE, MusterPlugin.ID);
    for (MusterPreference preference : MusterPreference.values()) {
      store.setDefault(preference.key, preference.standard);
    }
    setPreferenceStore(store);
  }

  @Override
  protected void createFieldEditors() {
    StringFieldEditor agent =
        new StringFieldEditor(MusterPreference.AGENT.key, "&Agent:", getFieldEditorParent()) {
          @Override
          protected boolean doCheckState() {
            try {
              AcpAgent.commandLine(getStringValue());
              return true;
            } catch (IllegalArgumentException e) {
              setErrorMessage(UiThread.message(e));
              return false;
            }
          }
        };
    addField(agent);
    StringFieldEditor reviewers =
        new StringFieldEditor(
            MusterPreference.REVIEWERS.key, "&Reviewers:", getFieldEditorParent());
    reviewers.setEmptyStringAllowed(false);
    reviewers.setErrorMessage(
        "Name a reviewer: correctness, security, performance, tests or design");
    addField(reviewers);
  }
}
