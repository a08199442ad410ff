package dev.muster.examples.hosts;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.agent.domain.AgentSetting;
import dev.muster.fakes.Script;
import dev.muster.fakes.ScriptedAgent;
import dev.muster.orchestration.Muster;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import javax.swing.JOptionPane;
import javax.swing.JTextArea;
import javax.swing.SwingUtilities;
import javax.swing.Timer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Drives the tool window's real components with no display. Only the dialogs' frames are left out.
 */
class ToolWindowTest {
  static final String DONE = "\n[[GROUP_REFLECT_COMPLETE]]";
  static final String PLAN = "@worker:implementer\nDo it.\n@end\n@worker:challenger\nTry it.\n@end";

  private final BlockingQueue<JOptionPane> shown = new LinkedBlockingQueue<>();
  private final BlockingQueue<JOptionPane> dismissed = new LinkedBlockingQueue<>();
  private final CompletableFuture<String> ended = new CompletableFuture<>();
  private final List<String> offTheUiThread = new CopyOnWriteArrayList<>();
  private final List<String> agentFound = new CopyOnWriteArrayList<>();
  private ScriptedAgent agent;
  private Path file;
  private TinyIde ide;
  private ToolWindow window;

  @BeforeAll
  static void useNoDisplay() {
    System.setProperty("java.awt.headless", "true");
  }

  @BeforeEach
  void openTheWindow(@TempDir Path temporary) throws Exception {
    HostProject sandbox = HostProject.in(temporary);
    file = sandbox.project().resolve("README");
    List<AgentSetting.Choice> models =
        List.of(AgentSetting.Choice.of("small"), AgentSetting.Choice.of("big"));
    agent =
        ScriptedAgent.answering(this::script)
            .offering(
                new AgentEvent.Settings(
                    List.of(
                        new AgentSetting(
                            "model", "Model", AgentSetting.Kind.MODEL, "small", models))));
    Muster.Builder muster =
        Muster.builder().project(sandbox.project()).state(sandbox.state()).agent(agent);
    ide = onUi(() -> new HeadlessIde(file));
    window =
        onUi(
            () -> {
              ide.reloadBuffers();
              ToolWindow tools = new ToolWindow(muster, ide);
              tools.log.addCaretListener(moved -> noteThread("the log"));
              tools.start.addPropertyChangeListener(
                  "enabled",
                  change -> {
                    if (tools.start.isEnabled()) {
                      ended.complete(tools.log.getText());
                    }
                  });
              return tools;
            });
  }

  @AfterEach
  void dispose() throws Exception {
    onUi(window::dispose).get(30, TimeUnit.SECONDS);
    assertThat(agent.openSessions()).isZero();
    assertThat(offTheUiThread).isEmpty();
  }

  @Test
  void theAgentSeesUnsavedTextAndItsAllowedEditReachesTheEditor() throws Exception {
    click(() -> ide.editor.setText("Not saved yet.\n"));
    run("Improve it");
    JOptionPane question = next(shown);
    click(() -> question.setValue(PermissionDialog.ALLOW));

    assertThat(ended.get(30, TimeUnit.SECONDS))
        .containsSubsequence(
            "Iteration 1", "[implementer]", "<html><b>Edited.", "ended as completed");
    assertThat(agentFound).containsExactly("Not saved yet.\n");
    assertThat(editorText()).isEqualTo("Improved.\n");
    assertThat(next(dismissed)).isSameAs(question);
  }

  @Test
  void closingTheDialogDenies() throws Exception {
    run("Improve it");
    JOptionPane question = next(shown);
    click(() -> question.setValue(null));
    ended.get(30, TimeUnit.SECONDS);
    assertThat(file).hasContent("A project.");
  }

  @Test
  void stopCancelsTheRunAndTakesItsDialogAway() throws Exception {
    run("Improve it");
    JOptionPane question = next(shown);
    click(() -> window.stop.doClick(0));
    assertThat(next(dismissed)).isSameAs(question);
    assertThat(ended.get(30, TimeUnit.SECONDS)).contains("ended as cancelled");
  }

  @Test
  void disposalInMidRunLeavesTheUiThreadFreeForTheLastHook() throws Exception {
    run("Improve it");
    JOptionPane question = next(shown);
    Files.writeString(file, "Half done.\n");
    onUi(window::dispose).get(20, TimeUnit.SECONDS);
    assertThat(next(dismissed)).isSameAs(question);
    assertThat(editorText()).isEqualTo("Half done.\n");
  }

  @Test
  void noAgentIsPromptedWhileABufferCannotBeSaved() throws Exception {
    click(() -> ide.editor.setText("Mine.\n"));
    Files.writeString(file, "Theirs.\n");
    run("Improve it");
    assertThat(ended.get(30, TimeUnit.SECONDS)).contains("both in the editor and on disk");
    assertThat(agent.requests()).isEmpty();
  }

  @Test
  void aRunThatCannotStartSaysWhy() throws Exception {
    run(" ");
    assertThat(ended.get(30, TimeUnit.SECONDS)).contains("Could not start", "goal");
  }

  @Test
  void theChatEditsAnUnsavedBufferAndItsRewindBringsThatBack() throws Exception {
    ChatPanel chat = window.chat;
    click(() -> ide.editor.setText("Not saved yet.\n"));
    send("Improve it");
    JOptionPane question = next(shown);
    click(() -> question.setValue(PermissionDialog.ALWAYS));
    until(chat.rewind::isEnabled);
    assertThat(textOf(chat.conversation))
        .containsSubsequence(
            "You: Improve it", "(succeeded)", "Agent: <html><b>Edited.", "[completed]");
    until(() -> ide.editor.getText().equals("Improved.\n"));

    click(() -> chat.rewind.doClick(0));
    JOptionPane preview = next(shown);
    click(() -> preview.setValue(ChatPanel.REWIND));
    until(
        () ->
            chat.conversation.getText().isEmpty()
                && ide.editor.getText().equals("Not saved yet.\n"));
  }

  @Test
  void theChatsStopHoldsItsQueueAndItsModelIsChosenBeforeAnyPrompt() throws Exception {
    ChatPanel chat = window.chat;
    until(() -> chat.models.getItemCount() == 2);
    click(() -> chat.models.setSelectedItem("big"));
    send("Improve it");
    send("And again");
    JOptionPane question = next(shown);
    until(chat.dropQueued::isEnabled);
    click(() -> chat.stop.doClick(0));

    assertThat(next(dismissed)).isSameAs(question);
    until(chat.sendQueued::isEnabled);
    assertThat(textOf(chat.status)).isEqualTo("Queued: And again");
    click(() -> chat.dropQueued.doClick(0));
    until(() -> chat.status.getText().isEmpty());
    assertThat(agent.requests())
        .singleElement()
        .extracting(ScriptedAgent.Request::settings)
        .isEqualTo(Map.of("model", "big"));
  }

  private void send(String prompt) throws Exception {
    until(window.chat.prompt::isEnabled);
    click(
        () -> {
          window.chat.prompt.setText(prompt);
          window.chat.prompt.postActionEvent();
        });
  }

  /** Looks on the UI thread, between its events. */
  private static void until(BooleanSupplier condition) throws Exception {
    CompletableFuture<Boolean> met = new CompletableFuture<>();
    Timer timer =
        new Timer(
            10,
            tick -> {
              if (condition.getAsBoolean()) {
                met.complete(true);
              }
            });
    timer.start();
    try {
      met.get(30, TimeUnit.SECONDS);
    } finally {
      timer.stop();
    }
  }

  private Script script(ScriptedAgent.Request request) {
    return switch (request.name().startsWith("chat-") ? "implementer" : request.name()) {
      case "implementer" ->
          Script.empty()
              .run(folder -> agentFound.add(read(file)))
              .write("README", "Improved.\n")
              .say("<html><b>Edited." + DONE);
      case "challenger" -> Script.says("It holds." + DONE);
      default ->
          Script.says(request.prompt().text().contains("is the goal met?") ? "Yes." + DONE : PLAN);
    };
  }

  private void run(String goal) throws Exception {
    click(
        () -> {
          window.goal.setText(goal);
          window.start.doClick(0);
        });
  }

  private String editorText() throws Exception {
    return textOf(ide.editor);
  }

  private static String textOf(JTextArea area) throws Exception {
    return onUi(area::getText);
  }

  private void noteThread(String what) {
    if (!SwingUtilities.isEventDispatchThread()) {
      offTheUiThread.add(what);
    }
  }

  private static String read(Path file) {
    try {
      return Files.readString(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static JOptionPane next(BlockingQueue<JOptionPane> dialogs) throws InterruptedException {
    return requireNonNull(dialogs.poll(30, TimeUnit.SECONDS), "no dialog");
  }

  private static void click(Runnable action) throws Exception {
    SwingUtilities.invokeAndWait(action);
  }

  private static <T> T onUi(Callable<T> work) throws Exception {
    FutureTask<T> task = new FutureTask<>(work);
    SwingUtilities.invokeLater(task);
    return task.get(30, TimeUnit.SECONDS);
  }

  private final class HeadlessIde extends TinyIde {
    HeadlessIde(Path file) {
      super(file);
    }

    @Override
    public void saveBuffers() throws IOException {
      noteThread("saving");
      super.saveBuffers();
    }

    @Override
    public void reloadBuffers() throws IOException {
      noteThread("reloading");
      super.reloadBuffers();
    }

    @Override
    public Runnable show(JOptionPane question) {
      noteThread("showing");
      shown.add(question);
      return () -> {
        noteThread("dismissing");
        dismissed.add(question);
      };
    }
  }
}
