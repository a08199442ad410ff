package dev.muster.examples.eclipse;

import dev.muster.core.Subscription;
import dev.muster.core.agent.domain.PlanEntry;
import dev.muster.core.agent.spi.AgentException;
import dev.muster.core.session.Session;
import dev.muster.core.session.domain.SessionRefusal;
import dev.muster.core.session.domain.SessionState;
import dev.muster.core.transcript.Transcripts;
import dev.muster.core.transcript.domain.Transcript;
import dev.muster.core.transcript.domain.TranscriptItem;
import dev.muster.core.turn.domain.FailureCause;
import dev.muster.core.turn.domain.FailureCause.SignInNeeded;
import dev.muster.core.turn.domain.Prompt;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.core.turn.domain.TurnResult;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.eclipse.jface.action.LegacyActionTools;
import org.eclipse.jface.layout.GridDataFactory;
import org.eclipse.jface.layout.GridLayoutFactory;
import org.eclipse.jface.resource.JFaceColors;
import org.eclipse.swt.SWT;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Control;
import org.eclipse.swt.widgets.Label;
import org.eclipse.ui.IEditorPart;
import org.eclipse.ui.IWorkbenchPage;

/** One open chat, from its transcript down to its Send button. It belongs to the UI thread. */
final class ChatPanel implements ChatRequests, TranscriptPane.Links {
  private static final int MILLIS_BETWEEN_DRAWINGS = 40;
  private static final int PLAN_LINES = 5;

  private final UiThread ui = MusterPlugin.repositories().ui();
  private final Repository repository;
  private final Session chat;
  private final IWorkbenchPage page;
  private final Consumer<String> titles;
  private final Composite panel;
  private final TranscriptPane items;
  private final Label plan;
  private final QueuePane queue;
  private final Composite problem;
  private final Composer composer;
  private final Subscription subscription;
  private Transcript transcript = Transcript.empty();
  private boolean drawingIsDue;

  ChatPanel(
      Composite parent,
      IWorkbenchPage page,
      Repository repository,
      Session chat,
      Consumer<String> titles) {
    this.repository = repository;
    this.chat = chat;
    this.page = page;
    this.titles = titles;
    panel = new Composite(parent, SWT.NONE);
    GridLayoutFactory.fillDefaults().spacing(0, 0).applyTo(panel);
    items = new TranscriptPane(panel, this);
    GridDataFactory.fillDefaults().applyTo(new Label(panel, SWT.SEPARATOR | SWT.HORIZONTAL));

    Composite below = new Composite(panel, SWT.NONE);
    GridDataFactory.fillDefaults().applyTo(below);
    GridLayoutFactory.fillDefaults().margins(8, 8).spacing(0, 6).applyTo(below);
    plan = new Label(below, SWT.NONE);
    GridDataFactory.fillDefaults().hint(100, SWT.DEFAULT).exclude(true).applyTo(plan);
    queue = new QueuePane(below, this);
    problem = new Composite(below, SWT.NONE);
    GridDataFactory.fillDefaults().exclude(true).applyTo(problem);
    GridLayoutFactory.fillDefaults().applyTo(problem);
    composer = new Composer(below, this, this::send);

    draw();
    subscription = Transcripts.follow(chat.log(), ui, this::changed);
    watchConnecting(chat.connect());
  }

  Repository repository() {
    return repository;
  }

  Session chat() {
    return chat;
  }

  void setFocus() {
    composer.setFocus();
  }

  /** Ends the agent's process. The chat stays in the history, with its queue held. */
  CompletableFuture<Void> putAway() {
    subscription.close();
    panel.dispose();
    return chat.putAway();
  }

  private void changed(Transcript latest) {
    transcript = latest;
    if (!drawingIsDue && !panel.isDisposed()) {
      drawingIsDue = true;
      panel.getDisplay().timerExec(MILLIS_BETWEEN_DRAWINGS, this::draw);
    }
  }

  private void draw() {
    drawingIsDue = false;
    if (panel.isDisposed()) {
      return;
    }
    SessionState state = transcript.state();
    String context =
        state
            .context()
            .filter(use -> use.size() > 0)
            .map(use -> "  ·  context " + 100 * use.used() / use.size() + "% full")
            .orElse("");
    titles.accept(state.title() + context);
    drawPlan(state.plan());
    queue.draw(state);
    composer.draw(state);
    items.draw(transcript);
  }

  /** Shows the steps from the last one that is done, for as long as any is left. */
  private void drawPlan(List<PlanEntry> entries) {
    long done =
        entries.stream().takeWhile(entry -> entry.status() == PlanEntry.Status.DONE).count();
    String steps =
        entries.stream()
            .skip(done == entries.size() ? done : Math.max(0, done - 1))
            .limit(PLAN_LINES)
            .map(entry -> sign(entry.status()) + "  " + Controls.firstLine(entry.text()))
            .map(LegacyActionTools::escapeMnemonics)
            .collect(Collectors.joining("\n"));
    if (!steps.equals(plan.getText())) {
      plan.setText(steps);
      Controls.show(plan, !steps.isEmpty());
    }
  }

  private static String sign(PlanEntry.Status status) {
    return switch (status) {
      case DONE -> "✓";
      case IN_PROGRESS -> "●";
      default -> "○";
    };
  }

  private boolean send(String text, boolean withEditor) {
    IEditorPart editor = withEditor ? page.getActiveEditor() : null;
    return send(
        editor == null ? Prompt.of(text) : WorkspaceEditors.attach(Prompt.of(text), editor));
  }

  boolean send(Prompt prompt) {
    showProblem("", List.of());
    try {
      ui.then(chat.send(prompt), result -> ended(prompt, result));
      items.showEnd();
      return true;
    } catch (IllegalStateException closed) {
      showProblem(UiThread.message(closed), List.of());
      return false;
    }
  }

  /**
   * A prompt that failed goes back into the box, since it may never have reached the transcript.
   */
  private void ended(Prompt prompt, TurnResult result) {
    if (result.outcome() == TurnOutcome.FAILED && !panel.isDisposed()) {
      composer.offer(prompt.parts().get(0).text());
      showProblem(result.reason(), result.cause().map(ChatPanel::waysToSignIn).orElse(List.of()));
    }
  }

  @Override
  public void make(Function<Session, CompletableFuture<Optional<SessionRefusal>>> request) {
    ui.then(
        request.apply(chat),
        refusal -> showProblem(refusal.map(SessionRefusal::message).orElse(""), List.of()));
  }

  private void watchConnecting(CompletableFuture<SessionState> connecting) {
    showProblem("", List.of());
    connecting.whenCompleteAsync(
        (state, failure) -> {
          if (failure != null) {
            showProblem(
                UiThread.message(failure),
                UiThread.cause(failure) instanceof AgentException known
                    ? waysToSignIn(known.failureCause())
                    : List.of());
          }
        },
        ui);
  }

  private static List<SignInNeeded.Method> waysToSignIn(FailureCause cause) {
    return cause instanceof SignInNeeded needed ? needed.methods() : List.of();
  }

  private void showProblem(String words, List<SignInNeeded.Method> waysToSignIn) {
    if (panel.isDisposed()) {
      return;
    }
    for (Control old : problem.getChildren()) {
      old.dispose();
    }
    if (!words.isEmpty()) {
      Label label = new Label(problem, SWT.WRAP);
      label.setText(LegacyActionTools.escapeMnemonics(words));
      label.setForeground(JFaceColors.getErrorText(label.getDisplay()));
      GridDataFactory.fillDefaults().grab(true, false).hint(100, SWT.DEFAULT).applyTo(label);
    }
    for (SignInNeeded.Method method : waysToSignIn) {
      String description = LegacyActionTools.escapeMnemonics(method.description());
      if (method.command().isPresent()) {
        Label label = new Label(problem, SWT.WRAP);
        label.setText(
            LegacyActionTools.escapeMnemonics(
                "Run this in a terminal: " + String.join(" ", method.command().get())));
        label.setToolTipText(description);
        GridDataFactory.fillDefaults().grab(true, false).hint(100, SWT.DEFAULT).applyTo(label);
      } else {
        String name = LegacyActionTools.escapeMnemonics(method.name());
        Controls.button(problem, name, () -> watchConnecting(chat.signIn(method.id())))
            .setToolTipText(description);
      }
    }
    problem.layout(true);
    Controls.show(problem, !words.isEmpty());
  }

  @Override
  public void openFile(String path, int line) {
    WorkspacePaths.file(repository.root(), path)
        .ifPresentOrElse(
            file -> WorkspaceEditors.show(page, file, line),
            () -> showProblem("No open project has " + path, List.of()));
  }

  @Override
  public void showDiff(String turn) {
    new Rewinds(repository).showDiff(turn);
  }

  /** The prompt of the turn goes back into the box, to be said in another way. */
  @Override
  public void rewind(String turn) {
    Optional<String> prompt =
        transcript.items().stream()
            .filter(item -> item instanceof TranscriptItem.UserMessage && item.turn().equals(turn))
            .map(item -> ((TranscriptItem.UserMessage) item).prompt().parts().get(0).text())
            .findFirst();
    new Rewinds(repository)
        .rewind(turn, () -> prompt.filter(text -> !panel.isDisposed()).ifPresent(composer::offer));
  }
}
