package dev.muster.examples.eclipse;

import dev.muster.checkpoint.rewind.spi.EditorBuffers;
import dev.muster.core.MusterException;
import dev.muster.core.turn.domain.Prompt;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;
import org.eclipse.core.filebuffers.FileBuffers;
import org.eclipse.core.filebuffers.IFileBuffer;
import org.eclipse.core.filebuffers.ITextFileBufferManager;
import org.eclipse.core.filebuffers.LocationKind;
import org.eclipse.core.resources.IFile;
import org.eclipse.core.resources.IResource;
import org.eclipse.core.runtime.Adapters;
import org.eclipse.core.runtime.CoreException;
import org.eclipse.core.runtime.IPath;
import org.eclipse.jface.text.BadLocationException;
import org.eclipse.jface.text.IDocument;
import org.eclipse.jface.text.ITextSelection;
import org.eclipse.ui.IEditorPart;
import org.eclipse.ui.IURIEditorInput;
import org.eclipse.ui.IWorkbenchPage;
import org.eclipse.ui.PartInitException;
import org.eclipse.ui.PlatformUI;
import org.eclipse.ui.ide.IDE;
import org.eclipse.ui.ide.ResourceUtil;
import org.eclipse.ui.texteditor.ITextEditor;

/** Has each turn begin with the user's edits on disk, and shows the agent's in the editors. */
final class WorkspaceEditors implements EditorBuffers {
  private final UiThread ui;

  WorkspaceEditors(UiThread ui) {
    this.ui = ui;
  }

  static List<IWorkbenchPage> pages() {
    return Stream.of(PlatformUI.getWorkbench().getWorkbenchWindows())
        .flatMap(window -> Stream.of(window.getPages()))
        .toList();
  }

  @Override
  public CompletableFuture<Void> save(Path folder) {
    Path real = WorkspacePaths.real(folder);
    return ui.call(
        () -> {
          for (IWorkbenchPage page : pages()) {
            for (IEditorPart editor : page.getDirtyEditors()) {
              pathOf(editor)
                  .filter(file -> file.startsWith(real))
                  .ifPresent(file -> saveEditor(page, editor, file));
            }
          }
        });
  }

  private static void saveEditor(IWorkbenchPage page, IEditorPart editor, Path path) {
    ITextFileBufferManager buffers = FileBuffers.getTextFileBufferManager();
    IFile file = ResourceUtil.getFile(editor.getEditorInput());
    IFileBuffer buffer =
        file == null
            ? buffers.getFileBuffer(IPath.fromPath(path), LocationKind.LOCATION)
            : buffers.getFileBuffer(file.getFullPath(), LocationKind.IFILE);
    // Only the user can say which of the two texts to keep.
    if (buffer != null && !buffer.isSynchronized()) {
      throw new MusterException(
          path + " has changed both on disk and in its editor; save or revert it, and try again");
    }
    if (editor.isDirty() && (!page.saveEditor(editor, false) || editor.isDirty())) {
      throw new MusterException("could not save " + path);
    }
  }

  /** Muster calls this off the UI thread. A clean editor reloads once its file is refreshed. */
  @Override
  public CompletionStage<Void> refresh(List<Path> paths) {
    try {
      for (Path path : paths) {
        for (IResource resource : WorkspacePaths.resourcesAt(path)) {
          resource.refreshLocal(IResource.DEPTH_INFINITE, null);
        }
      }
      return CompletableFuture.allOf();
    } catch (CoreException e) {
      return CompletableFuture.failedFuture(e);
    }
  }

  static Optional<Path> pathOf(IEditorPart editor) {
    return editor.getEditorInput() instanceof IURIEditorInput input
        ? Optional.ofNullable(input.getURI())
            .filter(uri -> "file".equals(uri.getScheme()))
            .map(uri -> WorkspacePaths.real(Path.of(uri)))
        : Optional.empty();
  }

  /** Adds the editor's selection to a prompt, or else its unsaved text, or else its file's name. */
  static Prompt attach(Prompt prompt, IEditorPart editor) {
    Optional<String> path = pathOf(editor).map(Path::toString);
    ITextEditor text = Adapters.adapt(editor, ITextEditor.class);
    if (path.isEmpty() || text == null) {
      return path.map(prompt::withFile).orElse(prompt);
    }
    if (text.getSelectionProvider().getSelection() instanceof ITextSelection selected
        && selected.getLength() > 0) {
      return prompt.withSelection(
          path.get(), selected.getStartLine() + 1, selected.getEndLine() + 1, selected.getText());
    }
    return editor.isDirty()
        ? prompt.withBuffer(path.get(), document(text).get())
        : prompt.withFile(path.get());
  }

  /** Opens a file at a line, which counts from 1. */
  static void show(IWorkbenchPage page, IFile file, int line) {
    try {
      ITextEditor text = Adapters.adapt(IDE.openEditor(page, file), ITextEditor.class);
      if (text != null && line >= 1 && line <= document(text).getNumberOfLines()) {
        text.selectAndReveal(document(text).getLineOffset(line - 1), 0);
      }
    } catch (PartInitException | BadLocationException e) {
      AnswerDialog.tell(UiThread.message(e));
    }
  }

  private static IDocument document(ITextEditor editor) {
    return editor.getDocumentProvider().getDocument(editor.getEditorInput());
  }
}
