package dev.muster.examples.hosts;

import java.io.IOException;
import javax.swing.JOptionPane;

/** What the tool window needs from its IDE. Every call comes on the UI thread. */
interface Ide {
  /** Writes the editors' unsaved changes to disk. */
  void saveBuffers() throws IOException;

  /** Takes up what changed on disk. */
  void reloadBuffers() throws IOException;

  /**
   * Shows a question in a dialog, without blocking. Closing the dialog sets the pane's value.
   *
   * @return takes the dialog away
   */
  Runnable show(JOptionPane question);
}
