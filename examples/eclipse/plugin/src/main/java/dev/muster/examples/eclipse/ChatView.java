package dev.muster.examples.eclipse;

import static java.util.Objects.requireNonNull;

import dev.muster.core.permission.domain.PermissionPolicy;
import dev.muster.core.session.Session;
import dev.muster.core.session.domain.PermissionGrant;
import dev.muster.core.turn.domain.Prompt;
import dev.muster.orchestration.ChatOptions;
import dev.muster.orchestration.Chats;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.eclipse.core.resources.IProject;
import org.eclipse.core.resources.IResource;
import org.eclipse.core.resources.ResourcesPlugin;
import org.eclipse.jface.action.Action;
import org.eclipse.jface.action.IMenuManager;
import org.eclipse.jface.action.IToolBarManager;
import org.eclipse.jface.action.Separator;
import org.eclipse.jface.resource.ResourceLocator;
import org.eclipse.jface.viewers.IStructuredSelection;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Shell;
import org.eclipse.ui.IEditorPart;
import org.eclipse.ui.IMemento;
import org.eclipse.ui.IPageLayout;
import org.eclipse.ui.IViewSite;
import org.eclipse.ui.IWorkbenchPage;
import org.eclipse.ui.PartInitException;
import org.eclipse.ui.ide.ResourceUtil;
import org.eclipse.ui.part.ViewPart;
import org.jspecify.annotations.Nullable;

/** The Muster view: which chat is shown, and the commands of its tool bar and menu. */
public final class ChatView extends ViewPart {
  static final String ID = "dev.muster.eclipse.chat";

  private static final String PROJECT = "project";
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm", Locale.ROOT).withZone(ZoneId.systemDefault());

  private final Repositories repositories = MusterPlugin.repositories();
  private final UiThread ui = repositories.ui();
  private @Nullable Composite parent;
  private @Nullable ChatPanel panel;
  private @Nullable String projectName;

  /** Each change of chat waits for the one before, so that no chat is left open and unseen. */
  private CompletableFuture<?> changing = CompletableFuture.allOf();

  @Override
  public void init(IViewSite site, @Nullable IMemento memento) throws PartInitException {
    super.init(site, memento);
    projectName = memento == null ? null : memento.getString(PROJECT);
  }

  @Override
  public void saveState(IMemento memento) {
    memento.putString(PROJECT, projectName);
  }

  @Override
  public void createPartControl(Composite parent) {
    this.parent = parent;
    IToolBarManager tools = getViewSite().getActionBars().getToolBarManager();
    tools.add(
        action("New Chat", "new", () -> inProject(repository -> show(repository, this::start))));
    tools.add(action("History", "history", () -> inProject(this::chooseChat)));
    tools.add(new Separator());
    tools.add(
        action(
            "Review Changes",
            "review",
            () -> inProject(repository -> new Reviews(repository).start(page()))));
    tools.add(
        action(
            "Hand a Goal to a Team",
            "team",
            () -> inProject(repository -> new TeamRuns(repository).askForGoal())));
    IMenuManager menu = getViewSite().getActionBars().getMenuManager();
    menu.add(action("Rename Chat…", "", () -> inChat(this::rename)));
    menu.add(action("Stop Allowing…", "", () -> inChat(this::revoke)));
    menu.add(
        action("Undo Rewind…", "", () -> inProject(repository -> new Rewinds(repository).undo())));
    menu.add(
        action(
            "Team Runs…",
            "",
            () -> inProject(repository -> new TeamRuns(repository).choose(shell()))));

    setContentDescription("  Select a project, and start a new chat.");
    if (project().isPresent()) {
      inProject(repository -> ui.then(showUnlessShown(repository), shown -> {}));
    }
  }

  @Override
  public void setFocus() {
    if (panel != null) {
      panel.setFocus();
    } else if (parent != null && !parent.isDisposed()) {
      parent.setFocus();
    }
  }

  @Override
  public void dispose() {
    putAway();
    super.dispose();
  }

  /** Sends a prompt in the chat that is shown, or else in the repository's latest. */
  void send(Repository repository, Prompt prompt) {
    ui.then(showUnlessShown(repository), shown -> inChat(chat -> chat.send(prompt)));
  }

  private CompletableFuture<?> showUnlessShown(Repository repository) {
    return change(
        () ->
            panel != null && panel.repository().root().equals(repository.root())
                ? CompletableFuture.allOf()
                : replace(repository, this::openLatest));
  }

  private void show(Repository repository, Function<Chats, CompletableFuture<Session>> opener) {
    ui.then(change(() -> replace(repository, opener)), shown -> setFocus());
  }

  private CompletableFuture<Void> change(Supplier<CompletableFuture<Void>> step) {
    CompletableFuture<Void> changed = changing.thenComposeAsync(earlier -> step.get(), ui);
    changing = changed.handle((nothing, failure) -> true);
    return changed;
  }

  /** If the next chat cannot be opened, the one that is shown stays. */
  private CompletableFuture<Void> replace(
      Repository repository, Function<Chats, CompletableFuture<Session>> opener) {
    return opener
        .apply(repository.muster().chats())
        .thenComposeAsync(chat -> draw(repository, chat), ui);
  }

  private CompletableFuture<Void> draw(Repository repository, Session chat) {
    Composite area = requireNonNull(parent);
    if (area.isDisposed()) {
      return chat.putAway();
    } else if (panel != null && panel.chat().equals(chat)) {
      return CompletableFuture.allOf();
    }
    CompletableFuture<Void> left = putAway();
    projectName = repository.project().getName();
    String prefix = "  " + projectName + ": ";
    panel =
        new ChatPanel(
            area, page(), repository, chat, title -> setContentDescription(prefix + title));
    area.layout(true);
    return left;
  }

  private CompletableFuture<Void> putAway() {
    ChatPanel leaving = panel;
    panel = null;
    return leaving == null ? CompletableFuture.allOf() : leaving.putAway();
  }

  private CompletableFuture<Session> start(Chats chats) {
    return chats.start(options());
  }

  private CompletableFuture<Session> openLatest(Chats chats) {
    return chats
        .list()
        .thenCompose(all -> all.isEmpty() ? start(chats) : chats.open(all.get(0).id(), options()));
  }

  /** Reads need no permission, and the user is asked about all else. */
  private ChatOptions options() {
    return ChatOptions.builder()
        .permissions(PermissionPolicy.READ_ONLY)
        .permissionHandler(PermissionPrompt.handler(ui))
        .session(session -> session.questionHandler(QuestionDialog.handler(ui)))
        .build();
  }

  private void chooseChat(Repository repository) {
    ui.then(
        repository.muster().chats().list(),
        all ->
            Controls.choose(
                shell(),
                "Chats",
                all,
                chat ->
                    TIME.format(chat.updatedAt()) + "   " + chat.problem().orElseGet(chat::title),
                chat -> show(repository, chats -> chats.open(chat.id(), options()))));
  }

  private void rename(ChatPanel shown) {
    TextDialog.ask(
        "Rename Chat",
        "The title names it in the history.",
        shown.chat().state().title(),
        title -> shown.make(chat -> chat.rename(Controls.firstLine(title))));
  }

  private void revoke(ChatPanel shown) {
    Controls.choose(
        shell(),
        "Always Allowed",
        shown.chat().state().grants(),
        PermissionGrant::label,
        grant -> shown.make(chat -> chat.revoke(grant)));
  }

  private void inChat(Consumer<ChatPanel> action) {
    Optional.ofNullable(panel).ifPresentOrElse(action, () -> AnswerDialog.tell("No chat is open."));
  }

  private void inProject(Consumer<Repository> action) {
    project()
        .ifPresentOrElse(
            project -> ui.then(repositories.open(project), action),
            () -> AnswerDialog.tell("Select a project, or open one of its files."));
  }

  /** That of the active editor, the Project Explorer's selection or the chat; or the only one. */
  private Optional<IProject> project() {
    IEditorPart editor = page().getActiveEditor();
    Object selected =
        page().getSelection(IPageLayout.ID_PROJECT_EXPLORER)
                instanceof IStructuredSelection selection
            ? selection.getFirstElement()
            : null;
    List<IProject> open = WorkspacePaths.openProjects();
    return Stream.of(
            editor == null ? null : ResourceUtil.getResource(editor.getEditorInput()),
            ResourceUtil.getResource(selected),
            projectName == null
                ? null
                : ResourcesPlugin.getWorkspace().getRoot().getProject(projectName),
            open.size() == 1 ? open.get(0) : null)
        .filter(Objects::nonNull)
        .map(IResource::getProject)
        .filter(open::contains)
        .findFirst();
  }

  private IWorkbenchPage page() {
    return getSite().getPage();
  }

  private Shell shell() {
    return getSite().getShell();
  }

  private static Action action(String label, String icon, Runnable work) {
    Action action =
        new Action(label) {
          @Override
          public void run() {
            work.run();
          }
        };
    if (!icon.isEmpty()) {
      ResourceLocator.imageDescriptorFromBundle(MusterPlugin.ID, "icons/" + icon + ".svg")
          .ifPresent(action::setImageDescriptor);
    }
    return action;
  }
}
