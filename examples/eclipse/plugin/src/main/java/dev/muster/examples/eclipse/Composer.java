package dev.muster.examples.eclipse;

import dev.muster.core.agent.domain.AgentCommand;
import dev.muster.core.session.Session;
import dev.muster.core.session.domain.SessionState;
import java.util.List;
import org.eclipse.jface.fieldassist.ContentProposal;
import org.eclipse.jface.fieldassist.ContentProposalAdapter;
import org.eclipse.jface.fieldassist.IContentProposal;
import org.eclipse.jface.fieldassist.TextContentAdapter;
import org.eclipse.jface.layout.GridDataFactory;
import org.eclipse.jface.layout.GridLayoutFactory;
import org.eclipse.swt.SWT;
import org.eclipse.swt.widgets.Button;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Text;

/** Where the user writes: the prompt, its commands, the agent's settings, Send and Stop. */
final class Composer {
  /** Sends what was written. */
  interface Sender {
    /** Returns false if it could not be sent, and must stay in the box. */
    boolean send(String text, boolean withEditor);
  }

  private final Text input;
  private final SettingsBar settings;
  private final Button attach;

  private final Button stop;
  private final Button send;
  private final Sender sender;
  private List<AgentCommand> commands = List.of();

  Composer(Composite parent, ChatRequests requests, Sender sender) {
    this.sender = sender;
    input = Controls.textArea(parent, 3);
    input.setToolTipText(
        "Enter sends, Shift+Enter begins a line, and / lists the agent's commands");

    Composite row = new Composite(parent, SWT.NONE);
    GridDataFactory.fillDefaults().grab(true, false).applyTo(row);
    GridLayoutFactory.fillDefaults().numColumns(4).spacing(6, 0).applyTo(row);
    settings = new SettingsBar(row, requests);
    attach = new Button(row, SWT.CHECK);
    attach.setText("Attach editor");
    attach.setToolTipText("Sends the active editor's selection with the prompt, or else its file");
    stop = Controls.button(row, "Stop", () -> requests.make(Session::stop));
    send = Controls.button(row, "Send", this::submit);
    for (Button button : List.of(stop, send)) {
      GridDataFactory.swtDefaults().hint(5 * input.getLineHeight(), SWT.DEFAULT).applyTo(button);
    }
    addKeys();
  }

  private void addKeys() {
    ContentProposalAdapter proposals =
        new ContentProposalAdapter(
            input, new TextContentAdapter(), this::propose, null, new char[] {'/'});
    proposals.setProposalAcceptanceStyle(ContentProposalAdapter.PROPOSAL_REPLACE);
    // The proposals' listener comes first, and clears doit when Enter chose a command.
    input.addListener(
        SWT.KeyDown,
        key -> {
          if (key.doit && key.character == SWT.CR && (key.stateMask & SWT.SHIFT) == 0) {
            key.doit = false;
            submit();
          }
        });
  }

  private IContentProposal[] propose(String typed, int caret) {
    return commands.stream()
        .filter(command -> typed.startsWith("/") && ("/" + command.name()).startsWith(typed))
        .map(
            command ->
                new ContentProposal(
                    "/" + command.name() + " ",
                    "/" + command.name() + " " + command.hint(),
                    command.description()))
        .toArray(IContentProposal[]::new);
  }

  private void submit() {
    if (!input.getText().isBlank() && sender.send(input.getText().strip(), attach.getSelection())) {
      input.setText("");
      attach.setSelection(false);
    }
  }

  void draw(SessionState state) {
    boolean running = state.runningTurn().isPresent();
    commands = state.commands();
    settings.draw(state.settings());
    stop.setEnabled(running || state.queue().size() > state.heldTurns().size());
    send.setText(running ? "Queue" : "Send");
  }

  /** Gives a prompt back to be edited, unless the user is writing another. */
  void offer(String text) {
    if (input.getText().isBlank()) {
      input.setText(text);
    }
  }

  void setFocus() {
    input.setFocus();
  }
}
