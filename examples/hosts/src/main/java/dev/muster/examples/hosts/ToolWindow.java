package dev.muster.examples.hosts;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Subscription;
import dev.muster.core.permission.spi.PermissionHandler;
import dev.muster.core.session.domain.SessionEvent;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.orchestration.ChatOptions;
import dev.muster.orchestration.Muster;
import dev.muster.orchestration.Run;
import dev.muster.orchestration.RunOptions;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.team.domain.Teams;
import java.awt.BorderLayout;
import java.awt.GridLayout;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import javax.swing.BorderFactory;
import javax.swing.JButton;
import javax.swing.JLabel;
import javax.swing.JPanel;
import javax.swing.JScrollPane;
import javax.swing.JTabbedPane;
import javax.swing.JTextArea;
import javax.swing.JTextField;
import javax.swing.SwingUtilities;
import org.jspecify.annotations.Nullable;

/**
 * A chat and a team on the open project, as an IDE plugin has them. It belongs to the UI thread,
 * which never waits for Muster: {@code start} and {@code close} block, so they go to a thread of
 * their own.
 */
final class ToolWindow {
  private static final Executor UI = SwingUtilities::invokeLater;
  private static final int LOG_LIMIT = 200_000;

  final JTabbedPane panel = new JTabbedPane();
  final ChatPanel chat;
  final JTextField goal = new JTextField();
  final JButton start = new JButton("Run");
  final JButton stop = new JButton("Stop");
  final JTextArea log = plainText("Progress", 20, 50);

  private final ExecutorService background = Executors.newSingleThreadExecutor();
  private final Muster muster;
  private final RunOptions options;
  private @Nullable Run run;
  private @Nullable Subscription subscription;
  private @Nullable CompletableFuture<Void> disposal;
  private String speaker = "";

  /** The builder has its project and agent. */
  ToolWindow(Muster.Builder builder, Ide ide) {
    muster = builder.editor(new SwingBuffers(ide)).build();
    PermissionHandler dialog = PermissionHandler.deciding(new PermissionDialog(ide)::ask);
    options = RunOptions.builder().inPlace(true).permissionHandler(dialog).build();
    chat = new ChatPanel(muster, ChatOptions.builder().permissionHandler(dialog).build(), ide);
    layOut();
    goal.addActionListener(enter -> start.doClick(0));
    start.addActionListener(click -> start(goal.getText()));
    stop.addActionListener(click -> requireNonNull(run).cancel());
  }

  /**
   * Cancels the run, puts the chat away, and ends Muster's threads and processes. Do not wait for
   * the result on the UI thread: the last turn's hook needs it. Safe to repeat.
   */
  CompletableFuture<Void> dispose() {
    if (disposal == null) {
      chat.dispose();
      if (subscription != null) {
        subscription.close();
      }
      start.setEnabled(false);
      stop.setEnabled(false);
      disposal = CompletableFuture.runAsync(muster::close, background);
      background.shutdown();
    }
    return disposal;
  }

  private void start(String text) {
    start.setEnabled(false);
    log.setText("");
    speaker = "";
    CompletableFuture.supplyAsync(
            () -> muster.start(Teams.implementAndChallenge(), text, options), background)
        .whenCompleteAsync(this::started, UI);
  }

  private void started(@Nullable Run started, @Nullable Throwable failure) {
    if (disposal != null) {
      return;
    }
    if (started == null) {
      Throwable cause = requireNonNull(requireNonNull(failure).getCause());
      ended("Could not start: " + cause.getMessage());
      return;
    }
    run = started;
    subscription = started.subscribe(UI, this::show);
    stop.setEnabled(true);
  }

  private void show(RunEvent event) {
    if (event instanceof RunEvent.MemberActivity activity) {
      show(activity.member(), activity.event());
    } else if (event instanceof RunEvent.IterationStarted iteration) {
      append("Muster", "Iteration " + iteration.iteration() + "\n");
    } else if (event instanceof RunEvent.RunEnded end) {
      // The result comes a moment later, when the agents are gone and the team can run again.
      String words = "The run ended as " + end.outcome().label() + ": " + end.reason();
      requireNonNull(run).result().thenRunAsync(() -> ended(words), UI);
    }
  }

  private void show(String member, SessionEvent event) {
    if (event instanceof SessionEvent.TextStreamed piece) {
      append(member, piece.text());
    } else if (event instanceof SessionEvent.ToolStarted tool) {
      append(member, "\n> " + tool.call().title() + "\n");
    } else if (event instanceof SessionEvent.TurnEnded end
        && end.outcome() != TurnOutcome.COMPLETED) {
      append(member, "\n> " + end.outcome().label() + ": " + end.reason() + "\n");
    }
  }

  private void ended(String words) {
    if (disposal == null) {
      append("Muster", words + "\n");
      stop.setEnabled(false);
      start.setEnabled(true);
    }
  }

  private void append(String from, String text) {
    if (!from.equals(speaker)) {
      log.append((speaker.isEmpty() ? "" : "\n\n") + "[" + from + "]\n");
      speaker = from;
    }
    log.append(text);
    log.replaceRange("", 0, Math.max(0, log.getDocument().getLength() - LOG_LIMIT));
    log.setCaretPosition(log.getDocument().getLength());
  }

  private void layOut() {
    JLabel label = new JLabel("Goal");
    label.setLabelFor(goal);
    JPanel buttons = new JPanel(new GridLayout(1, 2, 6, 0));
    buttons.add(start);
    buttons.add(stop);
    stop.setEnabled(false);
    JPanel top = new JPanel(new BorderLayout(6, 0));
    top.add(label, BorderLayout.LINE_START);
    top.add(goal);
    top.add(buttons, BorderLayout.LINE_END);
    JPanel team = new JPanel(new BorderLayout(6, 6));
    team.setBorder(BorderFactory.createEmptyBorder(6, 6, 6, 6));
    team.add(top, BorderLayout.PAGE_START);
    team.add(new JScrollPane(log));
    panel.addTab("Chat", chat.panel);
    panel.addTab("Team", team);
  }

  static JTextArea plainText(String name, int rows, int columns) {
    JTextArea area = new JTextArea(rows, columns);
    area.setEditable(false);
    area.setLineWrap(true);
    area.setWrapStyleWord(true);
    area.setBorder(BorderFactory.createEmptyBorder(4, 6, 4, 6));
    area.getAccessibleContext().setAccessibleName(name);
    return area;
  }
}
