package dev.muster.core.guard.internal;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.JsonToken;
import dev.muster.core.json.internal.Json;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.ToolKind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Reads from a tool call where it writes, and what else it mentions. Nothing says which process
 * changed a file, so this is the evidence that tells an agent's change from the user's. A program
 * that is not known here only mentions its folder and its arguments. Blocks.
 */
final class CallTargets {
  private static final int MAX_TARGETS = 500;
  private static final int LONGEST_INPUT = 100_000;

  private static final Set<String> COMMAND_FIELDS = words("command cmd script");
  private static final Set<String> FOLDER_FIELDS = words("cwd workdir dir_path directory");

  private static final Pattern PREFIX =
      Pattern.compile(
          "(?s)\\w+=.*|-.*|[\\d.]+[smh]?|sudo|env|time|timeout|nohup|command|exec|xargs|if|then|else|do|while|[{!]");
  private static final Set<String> SHELLS = words("sh bash zsh dash");
  private static final Set<String> READERS =
      words(
          "cat head tail less ls tree stat file wc du grep egrep rg diff cmp sort uniq cut tr jq nl"
              + " echo printf pwd sleep true false test [ which realpath readlink sed find fi done }");
  private static final Set<String> WRITERS =
      words("rm rmdir unlink mv tee touch truncate chmod mkdir");
  private static final Set<String> COPIERS = words("cp install rsync");
  private static final Set<String> GIT_READERS =
      words(
          "status log show diff grep blame ls-files ls-tree cat-file rev-parse rev-list branch remote describe shortlog merge-base");
  private static final Set<String> GIT_DISCARDERS = words("checkout restore reset clean stash rm");
  private static final Pattern IN_PLACE = Pattern.compile("(?s)-[a-zA-Z]{0,3}i.*|--in-place.*");
  private static final Pattern BETWEEN_PATHS = Pattern.compile("[\\s\"'`=;:|&<>(),]+");

  private final List<CallTarget> targets = new ArrayList<>();

  private CallTargets() {}

  private static Set<String> words(String all) {
    return Set.of(all.split(" ", -1));
  }

  /**
   * @param folder where the agent works
   */
  static List<CallTarget> of(ToolCall call, Path folder) {
    CallTargets found = new CallTargets();
    boolean edits = call.kind() == ToolKind.EDIT;
    // An edit's input is the text that it writes, and a command's paths are only its folder.
    if (call.kind() != ToolKind.EXECUTE) {
      call.paths().forEach(path -> found.add(folder, path, edits));
    }
    if (!edits) {
      found.input(call, folder);
    }
    return found.targets;
  }

  private void input(ToolCall call, Path folder) {
    String input = call.input().substring(0, Math.min(call.input().length(), LONGEST_INPUT));
    List<String> command = new ArrayList<>();
    List<String> others = new ArrayList<>();
    Path in = folder;
    try (JsonParser json = Json.READER.createParser(input)) {
      for (JsonToken token = json.nextToken(); token != null; token = json.nextToken()) {
        if (token == JsonToken.VALUE_STRING) {
          JsonStreamContext at = json.getParsingContext();
          String field = String.valueOf((at.inArray() ? at.getParent() : at).getCurrentName());
          if (FOLDER_FIELDS.contains(field)) {
            in = enter(folder, json.getText());
          } else {
            (COMMAND_FIELDS.contains(field) ? command : others).add(json.getText());
          }
        }
      }
    } catch (IOException notJson) {
      if (command.isEmpty()) {
        command.add(input);
      }
    }
    if (command.size() > 1) {
      run(command, in);
    } else if (command.size() == 1) {
      script(command.get(0), in);
    } else {
      script(call.title(), in);
      mention(others, in);
    }
  }

  private void script(String script, Path start) {
    Path folder = start;
    for (ShellWords.Command command : ShellWords.of(script)) {
      for (String output : command.outputs()) {
        add(folder, output, true);
      }
      List<String> words = command.words();
      if (words.size() > 1 && (words.get(0).equals("cd") || words.get(0).equals("pushd"))) {
        folder = enter(folder, words.get(words.size() - 1));
      } else if (!words.isEmpty()) {
        run(words, folder);
      }
    }
  }

  private void run(List<String> all, Path folder) {
    List<String> words = all.stream().dropWhile(PREFIX.asMatchPredicate()).toList();
    if (words.isEmpty()) {
      mention(all, folder);
      return;
    }
    String program = words.get(0).substring(words.get(0).lastIndexOf('/') + 1);
    List<String> arguments = words.subList(1, words.size());
    List<String> operands = arguments.stream().filter(word -> !word.startsWith("-")).toList();
    boolean editsInPlace =
        (program.equals("sed") || program.equals("perl"))
            && arguments.stream().anyMatch(IN_PLACE.asMatchPredicate());
    if (SHELLS.contains(program)
        && !operands.isEmpty()
        && arguments.stream().anyMatch(word -> word.matches("-\\w*c"))) {
      script(operands.get(0), folder);
    } else if (program.equals("git")) {
      git(arguments, folder);
    } else if (WRITERS.contains(program) || editsInPlace) {
      // The first is then a script or a mode. With no other, it is fed by xargs or the like.
      List<String> files =
          operands.stream().skip(editsInPlace || program.equals("chmod") ? 1 : 0).toList();
      (files.isEmpty() ? List.of(".") : files).forEach(word -> add(folder, word, true));
    } else if (COPIERS.contains(program) && !operands.isEmpty()) {
      String last = operands.get(operands.size() - 1);
      Path to = enter(folder, last);
      if (Files.isDirectory(to)) {
        operands
            .subList(0, operands.size() - 1)
            .forEach(from -> add(to, from.substring(from.lastIndexOf('/') + 1), true));
      } else {
        add(folder, last, true);
      }
    } else if (!READERS.contains(program)
        || arguments.contains("-delete")
        || arguments.contains("-exec")) {
      add(folder, ".", false);
      mention(all, folder);
    }
  }

  private void git(List<String> arguments, Path start) {
    Path folder = start;
    int at = 0;
    for (; at < arguments.size() && arguments.get(at).startsWith("-"); at++) {
      String option = arguments.get(at);
      if (option.equalsIgnoreCase("-c") && ++at < arguments.size() && option.equals("-C")) {
        folder = enter(folder, arguments.get(at));
      }
    }
    if (at < arguments.size() && !GIT_READERS.contains(arguments.get(at))) {
      add(folder, ".", GIT_DISCARDERS.contains(arguments.get(at)) && !arguments.contains("list"));
      mention(arguments, folder);
    }
  }

  /** Each text whole, since a path may have spaces, and each part, since it may be a program. */
  private void mention(List<String> texts, Path folder) {
    for (String text : texts) {
      add(folder, text, false);
      BETWEEN_PATHS
          .splitAsStream(text)
          .filter(part -> !part.equals(text))
          .forEach(part -> add(folder, part, false));
    }
  }

  private static Path enter(Path folder, String word) {
    return CallTarget.of(folder, word, false).map(CallTarget::path).orElse(folder);
  }

  private void add(Path folder, String word, boolean written) {
    if (!word.isEmpty()
        && word.length() < 4096
        && targets.size() < MAX_TARGETS * (written ? 2 : 1)) {
      CallTarget.of(folder, word, written)
          .filter(target -> !targets.contains(target))
          .ifPresent(targets::add);
    }
  }
}
