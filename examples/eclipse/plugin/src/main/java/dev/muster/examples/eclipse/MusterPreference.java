package dev.muster.examples.eclipse;

import org.eclipse.core.runtime.preferences.InstanceScope;

/** What the user can set. These are the workspace's, since a project may not name a command. */
enum MusterPreference {
  AGENT("agent", "claude"),
  REVIEWERS("reviewers", "correctness security");

  final String key;
  final String standard;

  MusterPreference(String key, String standard) {
    this.key = key;
    this.standard = standard;
  }

  String value() {
    return InstanceScope.INSTANCE.getNode(MusterPlugin.ID).get(key, standard);
  }
}
