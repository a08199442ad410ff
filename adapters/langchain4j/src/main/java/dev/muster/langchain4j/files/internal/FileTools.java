package dev.muster.langchain4j.files.internal;

import static java.util.Objects.requireNonNullElse;

import dev.langchain4j.agent.tool.ToolSpecification;
import dev.langchain4j.model.chat.request.json.JsonObjectSchema;
import dev.muster.core.agent.spi.AgentContext;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.ToolKind;
import dev.muster.langchain4j.tools.internal.ModelExcerpts;
import dev.muster.langchain4j.tools.internal.ToolArguments;
import dev.muster.langchain4j.tools.internal.ToolDefinition;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;

/** The five file tools, as the model is told of them. What they refuse, they throw. */
public final class FileTools {
  private static final String PATH = "A path inside the workspace, relative to its root.";
  private static final String FOLDER = PATH + " \".\" is the root.";
  private static final Duration SEARCH_TIME = Duration.ofSeconds(10);

  private final FileEditor editor = new FileEditor();
  private final int outputLimit;

  public FileTools(int outputLimit) {
    this.outputLimit = outputLimit;
  }

  public List<ToolDefinition> definitions() {
    return List.of(
        tool(
            ToolKind.READ,
            "read_file",
            "Reads a text file. Each line is shown after its number and a tab, which are not part"
                + " of the file. If the file goes on, the last line says where to continue.",
            schema(PATH)
                .addIntegerProperty("offset", "The first line to show, from 1.")
                .addIntegerProperty("limit", "The most lines to show.")
                .required("path"),
            this::read),
        tool(
            ToolKind.READ,
            "list_files",
            "Lists a folder, less what .gitignore files name. A folder's name ends with a slash.",
            schema(FOLDER)
                .addIntegerProperty("depth", "How many levels to list; by default 2.")
                .required("path"),
            this::list),
        tool(
            ToolKind.READ,
            "search_files",
            "Finds the lines that match a regular expression, in a file or below a folder, less"
                + " what .gitignore files name.",
            schema(FOLDER)
                .addStringProperty("pattern", "RE2 syntax: no look-around or back-references.")
                .addStringProperty("glob", "Only files that match this, such as *.java.")
                .addBooleanProperty("ignore_case")
                .required("path", "pattern"),
            (workspace, path, arguments) ->
                new LineSearch(arguments, new ToolOutput(outputLimit), SEARCH_TIME)
                    .in(workspace, path)),
        tool(
                ToolKind.EDIT,
                "write_file",
                "Creates a text file and its folders, or replaces all of a file's text.",
                schema(PATH).addStringProperty("content").required("path", "content"),
                (workspace, path, arguments) -> editor.write(path, arguments.text("content")))
            .previewedBy(FileTools::previewWrite),
        tool(
                ToolKind.EDIT,
                "edit_file",
                "Replaces a piece of a text file. The file keeps its encoding and line endings.",
                schema(PATH)
                    .addStringProperty(
                        "old_text",
                        "The exact text, without line numbers. It must occur only once.")
                    .addStringProperty("new_text")
                    .addBooleanProperty("replace_all", "Replace every occurrence instead.")
                    .required("path", "old_text", "new_text"),
                (workspace, path, arguments) ->
                    editor.edit(
                        path,
                        arguments.text("old_text"),
                        arguments.text("new_text"),
                        arguments.flag("replace_all")))
            .previewedBy(FileTools::previewEdit));
  }

  private static ToolCall previewWrite(ToolCall call, Path folder, ToolArguments arguments)
      throws IOException {
    String name = arguments.text("path");
    Path path = new ConfinedWorkspace(folder).locate(name);
    Optional<String> before =
        Files.exists(path) ? Optional.of(TextFile.read(path).text()) : Optional.empty();
    return call.withDiffs(List.of(new ToolCall.Diff(name, before, arguments.text("content"))));
  }

  private static ToolCall previewEdit(ToolCall call, Path folder, ToolArguments arguments)
      throws IOException {
    String name = arguments.text("path");
    String before = arguments.text("old_text");
    String after = arguments.text("new_text");
    String plain =
        Replacement.plain(TextFile.read(new ConfinedWorkspace(folder).locate(name)).text());
    List<Integer> starts =
        before.isEmpty() ? List.of() : new Replacement(before, after).find(plain);
    return call.withDiffs(List.of(new ToolCall.Diff(name, Optional.of(before), after)))
        .withLocations(
            starts.stream()
                .limit(1)
                .map(at -> new ToolCall.Location(name, FileEditor.lineAt(plain, at)))
                .toList());
  }

  private String read(ConfinedWorkspace workspace, Path path, ToolArguments arguments)
      throws IOException {
    int offset = arguments.count("offset", 1);
    int limit = arguments.count("limit", Integer.MAX_VALUE);
    TextFile file = TextFile.read(path);
    long total = file.text().lines().count();
    if (total == 0) {
      return "[The file is empty.]";
    }
    if (offset > total) {
      throw new IOException("the offset is " + offset + ", and the last line is " + total);
    }
    ToolOutput output = new ToolOutput(outputLimit);
    Iterator<String> lines = file.text().lines().skip(offset - 1).limit(limit).iterator();
    int next = offset;
    while (lines.hasNext() && output.add(next + "\t" + lines.next())) {
      next++;
    }
    if (next <= total) {
      output.note("The file has " + total + " lines. Continue at offset " + next + ".");
    }
    return output.text();
  }

  private String list(ConfinedWorkspace workspace, Path path, ToolArguments arguments)
      throws IOException {
    ToolOutput output = new ToolOutput(outputLimit);
    FolderWalk walk = new FolderWalk(workspace, output);
    walk.below(
        path,
        arguments.count("depth", 2),
        (entry, kind) ->
            output.add(
                workspace.name(entry)
                    + (kind.isDirectory() ? "/" : kind.isSymbolicLink() ? " (link)" : "")));
    if (output.isFull()) {
      output.note("There is more. List a folder further down, or fewer levels.");
    }
    return output.textOr("[The folder is empty.]");
  }

  private ToolDefinition tool(
      ToolKind kind,
      String name,
      String description,
      JsonObjectSchema.Builder schema,
      ToolBody body) {
    return ToolDefinition.specified(
        kind,
        ToolSpecification.builder()
            .name(name)
            .description(description)
            .parameters(schema.build())
            .build(),
        (request, session) ->
            run(body, ((AgentContext) session).folder(), ToolArguments.parse(request.arguments())),
        List.of("path"));
  }

  private static String run(ToolBody body, Path folder, ToolArguments arguments) {
    String asked = arguments.text("path");
    try {
      ConfinedWorkspace workspace = new ConfinedWorkspace(folder);
      return body.run(workspace, workspace.locate(asked), arguments);
    } catch (IOException e) {
      throw new UncheckedIOException(ModelExcerpts.line(asked, 200) + ": " + cause(e), e);
    }
  }

  private static String cause(IOException e) {
    if (e instanceof NoSuchFileException) {
      return "there is no such file or folder";
    }
    if (e instanceof FileAlreadyExistsException) {
      return "a file is in the way of its folder";
    }
    if (e instanceof AccessDeniedException) {
      return "the file system does not allow it";
    }
    String words = e instanceof FileSystemException refusal ? refusal.getReason() : e.getMessage();
    return requireNonNullElse(words, e.getClass().getSimpleName());
  }

  private static JsonObjectSchema.Builder schema(String path) {
    return JsonObjectSchema.builder().addStringProperty("path", path);
  }

  private interface ToolBody {
    String run(ConfinedWorkspace workspace, Path path, ToolArguments arguments) throws IOException;
  }
}
