package dev.muster.examples.hosts;

import static java.util.Objects.requireNonNull;

import dev.muster.acp.AcpAgent;
import dev.muster.core.MusterException;
import dev.muster.orchestration.Muster;
import java.awt.Font;
import java.awt.event.WindowAdapter;
import java.awt.event.WindowEvent;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.swing.JDialog;
import javax.swing.JFrame;
import javax.swing.JOptionPane;
import javax.swing.JScrollPane;
import javax.swing.JSplitPane;
import javax.swing.JTextArea;
import javax.swing.SwingUtilities;
import javax.swing.WindowConstants;

/** Stands in for an IDE: an editor for one UTF-8 file, beside the tool window. */
class TinyIde implements Ide {
  final JTextArea editor = new JTextArea(20, 40);

  private final Path file;
  private String saved = "";

  TinyIde(Path file) {
    this.file = file;
  }

  /** Takes a file in a git repository, and then the words of an ACP agent's command. */
  public static void main(String[] arguments) {
    if (arguments.length < 2) {
      System.err.println("usage: TinyIde FILE AGENT_COMMAND...");
      System.exit(2);
    }
    Path file = Path.of(arguments[0]).toAbsolutePath();
    Muster.Builder muster =
        Muster.builder()
            .project(requireNonNull(file.getParent()))
            .agent(AcpAgent.command(List.of(arguments).subList(1, arguments.length)));
    SwingUtilities.invokeLater(
        () -> {
          try {
            new TinyIde(file).open(muster);
          } catch (IOException | MusterException e) {
            System.err.println("TinyIde: " + e);
            System.exit(2);
          }
        });
  }

  ToolWindow open(Muster.Builder muster) throws IOException {
    reloadBuffers();
    ToolWindow tools = new ToolWindow(muster, this);
    editor.setFont(new Font(Font.MONOSPACED, Font.PLAIN, 13));
    JFrame frame = new JFrame(file.toString());
    frame.add(new JSplitPane(JSplitPane.HORIZONTAL_SPLIT, new JScrollPane(editor), tools.panel));
    frame.setDefaultCloseOperation(WindowConstants.DISPOSE_ON_CLOSE);
    frame.addWindowListener(
        new WindowAdapter() {
          @Override
          public void windowClosed(WindowEvent event) {
            tools.dispose();
          }
        });
    frame.pack();
    frame.setVisible(true);
    return tools;
  }

  @Override
  public void saveBuffers() throws IOException {
    if (!editor.getText().equals(saved)) {
      if (!Files.readString(file).equals(saved)) {
        throw new IOException(file + " has changed both in the editor and on disk");
      }
      Files.writeString(file, editor.getText());
      saved = editor.getText();
    }
  }

  /** What the user typed during the turn is kept. */
  @Override
  public void reloadBuffers() throws IOException {
    String onDisk = Files.readString(file);
    if (editor.getText().equals(saved) && !onDisk.equals(saved)) {
      saved = onDisk;
      editor.setText(onDisk);
    }
  }

  @Override
  public Runnable show(JOptionPane question) {
    JDialog dialog = question.createDialog(editor.getRootPane(), "Muster");
    dialog.setModal(false);
    dialog.setVisible(true);
    return dialog::dispose;
  }
}
