package dev.muster.examples.eclipse.driver;

import dev.muster.core.files.spi.FileEvents;
import dev.muster.examples.eclipse.ResourceFeed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.eclipse.core.resources.IFile;
import org.eclipse.core.resources.IMarker;
import org.eclipse.core.resources.IProject;
import org.eclipse.core.resources.IResource;
import org.eclipse.core.runtime.CoreException;
import org.eclipse.core.runtime.Platform;
import org.eclipse.jface.action.ActionContributionItem;
import org.eclipse.jface.text.BadLocationException;
import org.eclipse.jface.text.IDocument;
import org.eclipse.jface.viewers.TreeViewer;
import org.eclipse.swt.SWT;
import org.eclipse.swt.custom.StyledText;
import org.eclipse.swt.widgets.Combo;
import org.eclipse.swt.widgets.Event;
import org.eclipse.swt.widgets.Label;
import org.eclipse.swt.widgets.Shell;
import org.eclipse.swt.widgets.Table;
import org.eclipse.swt.widgets.TableItem;
import org.eclipse.swt.widgets.Text;
import org.eclipse.swt.widgets.Tree;
import org.eclipse.ui.IPageLayout;
import org.eclipse.ui.IViewPart;
import org.eclipse.ui.IWorkbenchPage;
import org.eclipse.ui.PlatformUI;
import org.eclipse.ui.dialogs.PreferencesUtil;
import org.eclipse.ui.editors.text.EditorsUI;
import org.eclipse.ui.ide.IDE;
import org.eclipse.ui.texteditor.ITextEditor;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleException;

/**
 * Uses the plugin as a person would, through its widgets. Each step goes on from the one before.
 */
final class PluginSteps {
  static final String VIEW = "dev.muster.eclipse.chat";

  private static final String MAIN = "Eclipse";
  private static final String PERMISSION = "Permission";

  private static final String MID_TURN = "Saved during the turn.";
  private static final String LATER = "// Typed after the turn.";

  private final Screen screen;
  private final Path out;
  private final Bundle plugin = Platform.getBundle("dev.muster.eclipse");
  private final IProject project;
  private final IFile cart;
  private final IWorkbenchPage page;
  private final ITextEditor editor;
  private final IDocument document;

  PluginSteps(Screen screen, Path out) throws CoreException, IOException, InterruptedException {
    this.screen = screen;
    this.out = out;
    project = ShopProject.create();
    cart = project.getFile(ShopProject.CART);
    page = screen.get(() -> PlatformUI.getWorkbench().getWorkbenchWindows()[0].getActivePage());
    editor = screen.get(this::arrangeWindow);
    document = editor.getDocumentProvider().getDocument(editor.getEditorInput());
  }

  private ITextEditor arrangeWindow() throws CoreException {
    Shell shell = page.getWorkbenchWindow().getShell();
    shell.setBounds(shell.getDisplay().getBounds());

    return (ITextEditor) IDE.openEditor(page, cart, EditorsUI.DEFAULT_TEXT_EDITOR_ID);
  }

  private interface Step {
    void run() throws Exception;
  }

  void run() throws Exception {
    step("the plugin imports only Muster's API", this::importsOnlyTheApi);
    step("the preference names the agent", this::chooseTheAgent);
    step(
        "the user signs in, chooses a model before any prompt, and runs a command",
        this::chooseAModel);
    step("a dirty buffer is saved, edited with permission, and refreshed", this::editADirtyBuffer);
    step("a turn has its own diff", this::showTheDiff);
    step("a rewind keeps the user's edits", this::rewind);
    step("what is always allowed is not asked again", this::editAgain);
    step("a review's findings are markers", this::review);
    step("Stop holds the queue, which can be edited", this::stopWithAQueue);
    step("findings are dismissed and fixed", this::dismissAndFix);
    step("a request is denied, and a question answered", this::denyAndAnswer);
    step("a file that has changed on disk and in its editor loses neither", this::changeBoth);
    step("resource changes are file events", this::feedFileEvents);
    step("a team's change is applied", this::handAGoalToATeam);
    step("a chat is put away, and reopened from the history", this::reopenAChat);
    step(
        "stopping the bundle, amid a turn and a run, leaves no thread or process",
        this::stopTheBundle);
    step("the chat, its held queue and the run are back after a restart", this::startTheBundle);
  }

  private static void step(String claim, Step step) throws Exception {
    step.run();
    System.out.println("check: ok: " + claim);
  }

  private void importsOnlyTheApi() {
    String imports = plugin.getHeaders().get("Import-Package");
    require(imports.contains("dev.muster.orchestration") && !imports.contains("internal"), imports);
    require(
        !plugin.getHeaders().get("Require-Bundle").contains("muster"),
        "no bundle of Muster's is required whole");
  }

  private void chooseTheAgent() {
    String command =
        "'"
            + Path.of(System.getProperty("java.home"), "bin", "java")
            + "' -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData -cp '"
            + System.getProperty("check.agent.classpath")
            + "' "
            + ShopAgent.class.getName();
    screen.begin(
        () ->
            PreferencesUtil.createPreferenceDialogOn(
                    null, "dev.muster.eclipse.preferences", null, null)
                .open());
    Text agent =
        screen.control(
            "Preferences", Text.class, "the agent", text -> text.getText().equals("claude"));
    screen.run(() -> agent.setText(command));
    screen.click("Preferences", "Apply and Close");
  }

  private void chooseAModel() {
    screen.get(() -> page.showView(VIEW));
    screen.click(MAIN, "Sign In");
    Combo models = model("Scripted small");
    screen.run(
        () -> {
          models.select(models.indexOf("Scripted large"));
          models.notifyListeners(SWT.Selection, new Event());
        });
    model("Scripted large");
    Text box =
        screen.control(MAIN, Text.class, "the prompt", text -> (text.getStyle() & SWT.MULTI) != 0);
    screen.run(
        () -> {
          box.setText("/");
          Screen.press(box, '/');
        });
    screen.control("", Table.class, "the commands", table -> table.getItemCount() == 1);
    screen.run(() -> Screen.press(box, SWT.CR));
    require(
        screen.get(box::getText).equals("/whoami "),
        "Enter chooses a command, and does not send it");
    screen.run(() -> Screen.press(box, SWT.CR));
    screen.reading(MAIN, "I am the scripted large model.");
    screen.follow(MAIN, "Rewind");
    screen.click("Rewind", "Rewind");
    awaitGone("I am the scripted");
    chooseInMenu("Undo Rewind…");
    screen.click("Undo Rewind", "Undo Rewind");
    screen.reading(MAIN, "I am the scripted large model.");
    screen.follow(MAIN, "Rewind");
    screen.click("Rewind", "Rewind");
    awaitGone("I am the scripted");
  }

  private void editADirtyBuffer() {
    screen.run(() -> type(0, ShopProject.TYPED + "\n"));
    require(screen.get(editor::isDirty), "the editor is dirty");
    askForTheEdit();
    screen.reading(PERMISSION, "+      " + ShopProject.FIXED_SUM);
    screen.reading(MAIN, "total adds each price once, however many were bought.");
    require(!screen.get(editor::isDirty), "the editor was saved");
    screen.click(PERMISSION, "Allow Once");

    screen.reading(PERMISSION, "make test");

    screen.await(
        "the edit in the editor, in mid-turn",
        () -> has(ShopProject.TYPED) && has(ShopProject.FIXED_SUM));
    screen.get(this::saveTheReadme);
    screen.click(PERMISSION, "Always Allow");
    screen.reading(MAIN, "Edit Cart.java   succeeded");
    screen.reading(MAIN, "12 tests passed");
    screen.reading(MAIN, "every unit.\nCompleted");
  }

  private boolean saveTheReadme() throws CoreException {
    ITextEditor readme =
        (ITextEditor)
            IDE.openEditor(page, project.getFile("README.md"), EditorsUI.DEFAULT_TEXT_EDITOR_ID);
    readme.getDocumentProvider().getDocument(readme.getEditorInput()).set(MID_TURN);
    return page.saveEditor(readme, false) && page.closeEditor(readme, false);
  }

  private void askForTheEdit() {
    screen.run(
        () ->
            editor.selectAndReveal(
                document.get().indexOf(ShopProject.SUM), ShopProject.SUM.length()));
    screen.click(MAIN, "Attach editor");
    send("The total ignores the quantity. Please fix it.");
  }

  private void showTheDiff() {
    screen.follow(MAIN, "Diff");
    StyledText diff = screen.reading("Changed", "+      " + ShopProject.FIXED_SUM);
    require(
        !screen.get(diff::getText).contains(ShopProject.TYPED),
        "the user's edit is not in the turn's diff");
    screen.click("Changed", "Close");
  }

  private void rewind() throws IOException {
    screen.run(() -> type(document.get().indexOf("final class"), LATER + "\n"));
    screen.follow(MAIN, "Rewind");
    screen.reading("Rewind", "-      " + ShopProject.FIXED_SUM);
    require(screen.get(editor::isDirty), "a preview saves nothing");
    screen.click("Rewind", "Rewind");
    screen.reading("Rewind", "The files have changed");
    screen.click("Rewind", "Rewind");
    screen.await(
        "the rewind in the editor",
        () -> has(ShopProject.SUM) && has(ShopProject.TYPED) && has(LATER) && !editor.isDirty());
    awaitGone("every unit.");
    require(
        Files.readString(project.getFile("README.md").getLocation().toPath()).equals(MID_TURN),
        "a save in mid-turn is kept");
    screen.run(() -> document.set(document.get().replace(LATER + "\n", "")));
  }

  private void editAgain() {
    askForTheEdit();
    screen.reading(PERMISSION, "Edit Cart.java");
    screen.click(PERMISSION, "Always Allow");
    screen.reading(MAIN, "every unit.\nCompleted");
  }

  private void review() throws CoreException {
    screen.clickTool(MAIN, "Review Changes");
    screen.await("two findings and a verdict", () -> markers().size() == 3);
    marker("Review: changes requested");
    IMarker finding = marker("[high] percentOff is not checked");
    int line = finding.getAttribute(IMarker.LINE_NUMBER, 0);
    require(finding.getResource().equals(cart), "the finding is on its file");
    require(
        screen.get(document::get).lines().toList().get(line - 1).contains(ShopProject.RETURN),
        "the finding is on its line");
  }

  private void stopWithAQueue() {
    send("Profile it on a large cart.");
    screen.reading(MAIN, "Rewind\nYou   Profile it on a large cart.\nI will time total");
    send("Then update the changelog.");
    queue("Then update the changelog.");
    photograph();

    send("Delete the README.");
    Table queue = queue("Then update the changelog.", "Delete the README.");
    screen.click(MAIN, "Stop");
    screen.reading(MAIN, "Aborted");
    screen.control(MAIN, Label.class, "a held queue", label -> label.getText().equals("Held"));
    screen.select(queue, 0);
    screen.clickTool(MAIN, "Edit");
    screen.write("Edit the Prompt", "Leave the changelog for later.");
    screen.click("Edit the Prompt", "OK");
    queue("Leave the changelog for later.", "Delete the README.");
    screen.select(queue, 1);
    screen.clickTool(MAIN, "Move to Front");
    queue("Delete the README.", "Leave the changelog for later.");
    screen.clickTool(MAIN, "Remove");
    queue("Leave the changelog for later.");
    screen.clickTool(MAIN, "Resume");
    screen.reading(MAIN, "Noted: Leave the changelog for later.");
  }

  private void photograph() {
    Tree problems =
        screen.control(MAIN, Tree.class, "the Problems view", tree -> tree.getItemCount() == 2);
    screen.run(
        () -> {
          IViewPart view = page.findView(IPageLayout.ID_PROBLEM_VIEW);
          ((TreeViewer) view.getSite().getSelectionProvider()).expandAll();
          problems.getColumn(0).setWidth(problems.getSize().x * 2 / 3);
          editor.selectAndReveal(0, 0);
          page.activate(page.findView(VIEW));
        });
    screen.write(MAIN, "What would a Stream cost here?");
    screen.photograph(out.resolve("eclipse.png"));
  }

  private void dismissAndFix() {
    resolve(marker("[low] The sum can overflow"), "Dismiss");
    screen.await("the dismissed marker to go", () -> markers().size() == 2);
    resolve(marker("[high]"), "Fix with the agent");
    screen.await("the fix in the editor", () -> has(ShopProject.CHECKED_RETURN));
    screen.clickTool(MAIN, "Review Changes");
    marker("Review: approve");
    require(markers().size() == 1, "the finding that is reported again stays dismissed");
  }

  private void denyAndAnswer() {
    send("Delete the README.");
    screen.reading(PERMISSION, "rm README.md");
    screen.click(PERMISSION, "Deny");
    screen.reading(MAIN, "rm README.md   denied");
    screen.reading(MAIN, "I have left it alone.");

    send("Round the discount.");
    screen.click("Question", "down");
    screen.click("Question", "Answer");
    StyledText chat = screen.reading(MAIN, "I will round down.");
    screen.await(
        "the end of the chat in view",
        () ->
            chat.getTopIndex() > 0
                && chat.getLinePixel(chat.getLineCount() - 1) <= chat.getClientArea().height);
  }

  private void changeBoth() throws IOException {
    Path file = cart.getLocation().toPath();
    String outside = Files.readString(file) + "// Written by another program.\n";
    screen.run(() -> type(0, LATER));
    Files.writeString(file, outside);
    send("Add it to the changelog.");
    screen.control(
        MAIN,
        Label.class,
        "the file's name",
        label -> label.getText().contains("Cart.java has changed both"));
    screen.control(
        MAIN,
        Text.class,
        "the prompt, given back",
        text -> text.getText().equals("Add it to the changelog."));
    require(
        Files.readString(file).equals(outside) && screen.get(() -> has(LATER)),
        "both texts are kept");
    screen.run(editor::doRevertToSaved);
  }

  /** With no second source, so that the event can only be Eclipse's. */
  private void feedFileEvents() {
    CompletableFuture<String> told = new CompletableFuture<>();
    try (FileEvents.Watch watch =
        new ResourceFeed(FileEvents.none()).watch(project.getLocation().toPath(), told::complete)) {
      screen.run(
          () -> {
            type(document.getLength(), "\n");
            page.saveEditor(editor, false);
          });
      require(
          Screen.result(told, "a file event").equals(ShopProject.CART), "the saved file is told");
      require(!watch.flush(), "Eclipse alone does not promise that nothing was missed");
    }
  }

  private void handAGoalToATeam() {
    screen.clickTool(MAIN, "Hand a Goal to a Team");
    screen.write("a Team", ShopProject.GOAL);
    screen.click("a Team", "Start");
    screen.reading("Result", "+Prices are in cents.");
    screen.reading("Result", "completed");
    IFile notes = project.getFile(ShopProject.NOTES);
    require(!Files.exists(notes.getLocation().toPath()), "nothing is applied unasked");
    screen.click("Result", "Apply");
    screen.await("the team's file in the workspace", notes::exists);
  }

  private void reopenAChat() {
    List<ProcessHandle> agents = agents();
    require(agents.size() == 1, "only the chat's agent is left, of " + agents);
    screen.clickTool(MAIN, "New Chat");
    model("Scripted small");
    Screen.result(agents.get(0).onExit(), "the end of the agent whose chat was put away");
    awaitGone("I will round down.");
    screen.clickTool(MAIN, "History");
    Table chats =
        screen.control("Chats", Table.class, "two chats", table -> table.getItemCount() == 2);
    screen.select(
        chats, screen.get(() -> chats.getItem(0).getText().endsWith("Cart totals") ? 0 : 1));
    screen.click("Chats", "OK");
    screen.reading(MAIN, "I will round down.");
    model("Scripted large");
  }

  private void stopTheBundle() throws BundleException {
    chooseTheRun("(completed)");
    screen.click("Result", "Go On…");
    screen.write("Go On", ShopProject.ENDLESS);
    screen.click("Go On", "OK");
    awaitAgents(2);
    send("Delete the README after all.");
    screen.reading(PERMISSION, "rm README.md");
    send("Mention it in the changelog.");
    queue("Mention it in the changelog.");
    require(!musterThreads().isEmpty(), "Muster's threads can be seen");
    List<ProcessHandle> processes = ProcessHandle.current().descendants().toList();

    plugin.stop();

    require(musterThreads().isEmpty(), "no thread is left, of " + musterThreads());
    require(
        processes.stream().noneMatch(ProcessHandle::isAlive)
            && ProcessHandle.current().descendants().findAny().isEmpty(),
        "no process is left");
    screen.await(
        "the view and the dialog to close",
        () ->
            page.findView(VIEW) == null
                && screen.controls(PERMISSION, Shell.class).findAny().isEmpty());
  }

  private void startTheBundle() throws BundleException {
    plugin.start();
    screen.get(() -> page.showView(VIEW));
    screen.reading(MAIN, "Edit Cart.java   succeeded");
    screen.reading(MAIN, "Interrupted");
    queue("Mention it in the changelog.");
    screen.clickTool(MAIN, "Resume");
    screen.reading(MAIN, "Noted: Mention it in the changelog.");
    chooseTheRun("(unfinished)");
    awaitAgents(2);
    send("Profile it once more.");
    screen.control(
        MAIN,
        StyledText.class,
        "a turn under way",
        text -> text.getText().endsWith("a million items.\n"));
  }

  private void send(String prompt) {
    screen.write(MAIN, prompt);
    Text box =
        screen.control(MAIN, Text.class, "the prompt", text -> text.getText().equals(prompt));
    screen.run(() -> Screen.press(box, SWT.CR));
  }

  private void chooseInMenu(String label) {
    screen.begin(
        () ->
            Stream.of(page.findView(VIEW).getViewSite().getActionBars().getMenuManager().getItems())
                .filter(ActionContributionItem.class::isInstance)
                .map(item -> ((ActionContributionItem) item).getAction())
                .filter(action -> action.getText().equals(label))
                .findFirst()
                .orElseThrow()
                .run());
  }

  private void chooseTheRun(String outcome) {
    chooseInMenu("Team Runs…");
    screen.control(
        "Team Runs",
        Table.class,
        outcome,
        runs -> runs.getItemCount() == 1 && runs.getItem(0).getText().endsWith(outcome));
    screen.click("Team Runs", "OK");
  }

  private void awaitAgents(int count) {
    screen.await(count + " agents", () -> agents().size() == count);
  }

  private Combo model(String name) {
    return screen.control(MAIN, Combo.class, name, combo -> combo.getText().equals(name));
  }

  private Table queue(String... prompts) {
    return screen.control(
        MAIN,
        Table.class,
        "the queue " + List.of(prompts),
        table ->
            Stream.of(table.getItems()).map(TableItem::getText).toList().equals(List.of(prompts)));
  }

  private void awaitGone(String words) {
    screen.await(
        "the words '" + words + "' to go",
        () ->
            screen
                .controls(MAIN, StyledText.class)
                .noneMatch(text -> text.getText().contains(words)));
  }

  private void type(int offset, String text) {
    try {
      document.replace(offset, 0, text);
    } catch (BadLocationException e) {
      throw new IllegalArgumentException(e);
    }
  }

  private boolean has(String text) {
    return document.get().contains(text);
  }

  private List<IMarker> markers() {
    try {
      return List.of(
          project.findMarkers("dev.muster.eclipse.finding", false, IResource.DEPTH_INFINITE));
    } catch (CoreException e) {
      throw new IllegalStateException(e);
    }
  }

  private IMarker marker(String start) {
    return screen.find(
        "the marker " + start,
        () ->
            markers().stream()
                .filter(marker -> marker.getAttribute(IMarker.MESSAGE, "").startsWith(start))
                .findFirst());
  }

  private void resolve(IMarker marker, String label) {
    screen.run(
        () ->
            Stream.of(IDE.getMarkerHelpRegistry().getResolutions(marker))
                .filter(resolution -> resolution.getLabel().equals(label))
                .findFirst()
                .orElseThrow()
                .run(marker));
  }

  private static List<ProcessHandle> agents() {
    return ProcessHandle.current()
        .descendants()
        .filter(process -> process.info().command().orElse("").endsWith("java"))
        .toList();
  }

  private static List<String> musterThreads() {
    return Thread.getAllStackTraces().entrySet().stream()
        .filter(
            thread ->
                thread.getKey().getName().startsWith("muster")
                    || Stream.of(thread.getValue()).anyMatch(UiThreadWatch::isMusters))
        .map(thread -> thread.getKey().getName())
        .toList();
  }

  private static void require(boolean holds, String claim) {
    if (!holds) {
      throw new AssertionError("not so: " + claim);
    }
  }
}
