package dev.muster.examples.hosts;

import static java.util.stream.Collectors.joining;

import dev.muster.checkpoint.rewind.domain.RewindPlan;
import dev.muster.core.Subscription;
import dev.muster.core.agent.domain.AgentSetting;
import dev.muster.core.session.Session;
import dev.muster.core.session.domain.SessionRefusal;
import dev.muster.core.session.domain.SessionState;
import dev.muster.core.transcript.Transcripts;
import dev.muster.core.transcript.domain.Transcript;
import dev.muster.core.transcript.domain.TranscriptItem;
import dev.muster.orchestration.ChatOptions;
import dev.muster.orchestration.Muster;
import java.awt.BorderLayout;
import java.awt.FlowLayout;
import java.awt.GridLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import javax.swing.BorderFactory;
import javax.swing.DefaultComboBoxModel;
import javax.swing.DefaultListCellRenderer;
import javax.swing.JButton;
import javax.swing.JComboBox;
import javax.swing.JOptionPane;
import javax.swing.JPanel;
import javax.swing.JScrollPane;
import javax.swing.JTextArea;
import javax.swing.JTextField;
import javax.swing.SwingUtilities;
import org.jspecify.annotations.Nullable;

/** The project's latest chat. It belongs to the UI thread, and none of its calls blocks. */
final class ChatPanel {
  static final String REWIND = "Rewind";

  private static final Executor UI = SwingUtilities::invokeLater;

  final JPanel panel = new JPanel(new BorderLayout(6, 6));
  final JTextArea conversation = ToolWindow.plainText("Conversation", 20, 50);
  final JTextArea status = ToolWindow.plainText("Status", 3, 50);
  final JTextField prompt = new JTextField();
  final JComboBox<String> models = new JComboBox<>();
  final JButton stop = new JButton("Stop");
  final JButton sendQueued = new JButton("Send queued");
  final JButton dropQueued = new JButton("Drop last queued");
  final JButton rewind = new JButton("Rewind last turn");
  final JButton newChat = new JButton("New chat");

  private final Muster muster;

  private final Ide ide;

  /** Where each item that is drawn begins in the text. */
  private final List<Integer> offsets = new ArrayList<>();

  private Transcript drawn = Transcript.empty();
  private @Nullable Session chat;
  private @Nullable Subscription following;
  private String problem = "";
  private boolean disposed;

  ChatPanel(Muster muster, ChatOptions options, Ide ide) {
    this.muster = muster;

    this.ide = ide;
    layOut();
    prompt.addActionListener(enter -> send());
    models.addActionListener(picked -> chooseModel());
    stop.addActionListener(click -> ask(Session::stop));
    sendQueued.addActionListener(click -> ask(Session::releaseQueue));
    dropQueued.addActionListener(
        click -> ask(open -> open.withdraw(last(drawn.state().queuedTurns()))));
    rewind.addActionListener(click -> planRewind());
    newChat.addActionListener(click -> then(muster.chats().start(options), this::show));
    then(
        muster.chats().list(),
        earlier ->
            then(
                earlier.isEmpty()
                    ? muster.chats().start(options)
                    : muster.chats().open(earlier.get(0).id(), options),
                this::show));
    drawControls();
  }

  void dispose() {
    disposed = true;
    if (following != null) {
      following.close();
    }
  }

  private void show(Session next) {
    if (chat != null && following != null) {
      following.close();
      then(chat.putAway(), away -> {});
    }
    chat = next;
    following = Transcripts.follow(next.log(), UI, this::draw);
    // The models then come with the transcript.
    then(next.connect(), connected -> {});
  }

  private void draw(Transcript now) {
    int from = now.firstChangeSince(drawn);
    if (from < offsets.size()) {
      conversation.replaceRange("", offsets.get(from), conversation.getDocument().getLength());
      offsets.subList(from, offsets.size()).clear();
    }
    for (TranscriptItem item : now.items().subList(from, now.items().size())) {
      offsets.add(conversation.getDocument().getLength());
      conversation.append(words(item) + "\n");
    }
    drawn = now;
    drawControls();
  }

  private static String words(TranscriptItem item) {
    if (item instanceof TranscriptItem.UserMessage) {
      return "You: " + item.text();
    }
    if (item instanceof TranscriptItem.AgentText text) {
      return (text.isReasoning() ? "Thinking: " : "Agent: ") + text.text();
    }
    return "[" + item.text() + "]";
  }

  private void drawControls() {
    SessionState state = drawn.state();
    Stream<String> queue =
        state.queue().stream().map(queued -> "Queued: " + queued.prompt().text());
    status.setText(Stream.concat(problem.lines(), queue).collect(joining("\n")));
    prompt.setEnabled(chat != null);
    stop.setEnabled(state.runningTurn().isPresent());
    sendQueued.setEnabled(!state.heldTurns().isEmpty());
    dropQueued.setEnabled(!state.queue().isEmpty());
    rewind.setEnabled(state.runningTurn().isEmpty() && lastTurn().isPresent());
    if (!models.isPopupVisible()) {
      Optional<AgentSetting> model = state.setting(AgentSetting.Kind.MODEL);
      DefaultComboBoxModel<String> offered = new DefaultComboBoxModel<>();
      model.ifPresent(
          setting -> setting.choices().forEach(choice -> offered.addElement(choice.value())));
      model.ifPresent(setting -> offered.setSelectedItem(setting.current()));
      models.setModel(offered);
    }
  }

  /** Shows why something was not done, until the next prompt. */
  private void tell(String words) {
    problem = words;
    drawControls();
  }

  private void send() {
    if (chat != null && !prompt.getText().isBlank()) {
      // How the turn ends is in the transcript.
      then(chat.send(prompt.getText()), result -> {});
      prompt.setText("");
      tell("");
    }
  }

  private void chooseModel() {
    if (models.getSelectedItem() instanceof String model) {
      ask(open -> open.choose(AgentSetting.Kind.MODEL, model));
    }
  }

  private Optional<String> lastTurn() {
    List<TranscriptItem> items = drawn.items();
    for (int i = items.size() - 1; i >= 0; i--) {
      if (items.get(i) instanceof TranscriptItem.UserMessage message) {
        return Optional.of(message.turn());
      }
    }
    return Optional.empty();
  }

  private void planRewind() {
    lastTurn().ifPresent(turn -> then(muster.checkpoints().plan(turn), this::confirm));
  }

  private void confirm(RewindPlan plan) {
    JTextArea preview = ToolWindow.plainText("What the rewind changes", 16, 60);
    preview.setText(plan.refusal().orElse("The turn leaves the conversation.") + "\n\n");
    plan.conflicts().forEach(path -> preview.append("In the way: your change to " + path + "\n"));
    plan.changes().forEach(change -> preview.append(change.diff().text()));
    JOptionPane question = new JOptionPane(new JScrollPane(preview), JOptionPane.QUESTION_MESSAGE);
    question.setOptions(new Object[] {REWIND, "Cancel"});
    Runnable dismiss = ide.show(question);
    question.addPropertyChangeListener(
        JOptionPane.VALUE_PROPERTY,
        answer -> {
          dismiss.run();
          if (REWIND.equals(answer.getNewValue()) && !disposed) {
            then(muster.checkpoints().apply(plan), result -> tell(result.reason()));
          }
        });
  }

  private void ask(Function<Session, CompletableFuture<Optional<SessionRefusal>>> request) {
    if (chat != null) {
      then(request.apply(chat), refusal -> refusal.ifPresent(why -> tell(why.message())));
    }
  }

  /** Goes on with a call's value on the UI thread, or shows why it failed. */
  private <T> void then(CompletableFuture<T> call, Consumer<T> next) {
    call.whenCompleteAsync(
        (value, failure) -> {
          if (failure != null) {
            Throwable cause = failure.getCause();
            tell(
                String.valueOf(
                    (failure instanceof CompletionException && cause != null ? cause : failure)
                        .getMessage()));
          } else if (!disposed) {
            next.accept(value);
          }
        },
        UI);
  }

  private static String last(List<String> all) {
    return all.get(all.size() - 1);
  }

  private void layOut() {
    // Swing would render a model's name as HTML if the agent so chose.
    DefaultListCellRenderer plain = new DefaultListCellRenderer();
    plain.putClientProperty("html.disable", true);
    models.setRenderer(plain);
    models.getAccessibleContext().setAccessibleName("Model");
    prompt.getAccessibleContext().setAccessibleName("Prompt");
    JPanel top = new JPanel(new FlowLayout(FlowLayout.LEADING, 6, 0));
    List.of(newChat, rewind, models).forEach(top::add);
    JPanel buttons = new JPanel(new GridLayout(1, 3, 6, 0));
    List.of(stop, sendQueued, dropQueued).forEach(buttons::add);
    JPanel bottom = new JPanel(new BorderLayout(6, 6));
    bottom.add(new JScrollPane(status), BorderLayout.PAGE_START);
    bottom.add(prompt);
    bottom.add(buttons, BorderLayout.PAGE_END);
    panel.setBorder(BorderFactory.createEmptyBorder(6, 6, 6, 6));
    panel.add(top, BorderLayout.PAGE_START);
    panel.add(new JScrollPane(conversation));
    panel.add(bottom, BorderLayout.PAGE_END);
  }
}
