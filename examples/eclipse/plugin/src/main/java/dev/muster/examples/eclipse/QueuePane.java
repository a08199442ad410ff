package dev.muster.examples.eclipse;

import dev.muster.core.session.Session;
import dev.muster.core.session.domain.SessionEvent;
import dev.muster.core.session.domain.SessionState;
import dev.muster.core.turn.domain.Prompt;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.eclipse.jface.layout.GridDataFactory;
import org.eclipse.jface.layout.GridLayoutFactory;
import org.eclipse.swt.SWT;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Label;
import org.eclipse.swt.widgets.Table;
import org.eclipse.swt.widgets.TableItem;
import org.eclipse.swt.widgets.ToolBar;
import org.eclipse.swt.widgets.ToolItem;

/** The prompts that wait, with what can be done to them. It takes no room while there are none. */
final class QueuePane {
  private static final int ROWS = 4;

  private final Composite pane;
  private final Label heading;
  private final Table table;
  private final ToolBar tools;
  private final ToolItem resume;
  private final List<ToolItem> needSelection = new ArrayList<>();
  private final ChatRequests requests;
  private List<SessionEvent.PromptQueued> queue = List.of();

  QueuePane(Composite parent, ChatRequests requests) {
    this.requests = requests;
    pane = new Composite(parent, SWT.NONE);
    GridDataFactory.fillDefaults().exclude(true).applyTo(pane);
    GridLayoutFactory.fillDefaults().numColumns(2).spacing(0, 0).applyTo(pane);
    pane.setVisible(false);
    heading = new Label(pane, SWT.NONE);
    GridDataFactory.swtDefaults().align(SWT.FILL, SWT.CENTER).grab(true, false).applyTo(heading);
    tools = new ToolBar(pane, SWT.FLAT);
    resume = tool("Resume", () -> requests.make(Session::releaseQueue));
    forSelected("Edit", this::edit);
    forSelected("Move to Front", queued -> requests.make(chat -> chat.move(queued.turn(), 0)));
    forSelected("Remove", queued -> requests.make(chat -> chat.withdraw(queued.turn())));
    table = new Table(pane, SWT.SINGLE | SWT.FULL_SELECTION | SWT.NO_SCROLL | SWT.V_SCROLL);
    table.addListener(SWT.Selection, picked -> enableTools());
  }

  void draw(SessionState state) {
    boolean held = !state.heldTurns().isEmpty();
    heading.setText(held ? "Held" : "Queued");
    resume.setEnabled(held);
    if (!state.queue().equals(queue)) {
      Optional<String> selected =
          selected()
              .filter(one -> table.getSelectionCount() > 0)
              .map(SessionEvent.PromptQueued::turn);
      queue = state.queue();
      table.removeAll();
      for (SessionEvent.PromptQueued queued : queue) {
        new TableItem(table, SWT.NONE).setText(Controls.firstLine(queued.prompt().text()));
      }
      table.setSelection(selected.map(state.queuedTurns()::indexOf).orElse(-1));
      enableTools();
      int height = Math.min(ROWS, queue.size()) * table.getItemHeight();
      GridDataFactory.fillDefaults().span(2, 1).hint(100, height).applyTo(table);
      table.requestLayout();
      Controls.show(pane, !queue.isEmpty());
    }
  }

  private void enableTools() {
    needSelection.forEach(tool -> tool.setEnabled(selected().isPresent()));
  }

  /** An only prompt need not be selected. */
  private Optional<SessionEvent.PromptQueued> selected() {
    int index = queue.size() == 1 ? 0 : table.getSelectionIndex();
    return index < 0 ? Optional.empty() : Optional.of(queue.get(index));
  }

  private void forSelected(String label, Consumer<SessionEvent.PromptQueued> action) {
    needSelection.add(tool(label, () -> selected().ifPresent(action)));
  }

  private ToolItem tool(String label, Runnable action) {
    if (tools.getItemCount() > 0) {
      new ToolItem(tools, SWT.SEPARATOR);
    }
    ToolItem tool = new ToolItem(tools, SWT.PUSH);
    tool.setText(label);
    tool.addListener(SWT.Selection, click -> action.run());
    return tool;
  }

  /** What was attached stays. */
  private void edit(SessionEvent.PromptQueued queued) {
    List<Prompt.Part> parts = new ArrayList<>(queued.prompt().parts());
    TextDialog.ask(
        "Edit the Prompt",
        "It keeps its place in the queue.",
        parts.get(0).text(),
        text -> {
          parts.set(0, new Prompt.Text(text));
          requests.make(chat -> chat.change(queued.turn(), new Prompt(parts)));
        });
  }
}
