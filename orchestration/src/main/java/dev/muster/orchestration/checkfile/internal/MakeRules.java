package dev.muster.orchestration.checkfile.internal;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A Makefile's plain rules and variables, as far as it takes to see what a target runs. */
final class MakeRules {
  private static final Pattern VARIABLE = Pattern.compile("(\\w+)\\s*[:?]*=\\s*(.*)");
  private static final Pattern RULE = Pattern.compile("([^\\s:=#][^:=]*)::?([^;]*);?(.*)");
  private static final Pattern REFERENCE = Pattern.compile("(?<!\\$)\\$[({](\\w+)[)}]");

  private record Rule(List<String> needs, List<String> recipe) {}

  private final Map<String, Rule> rules = new LinkedHashMap<>();
  private final Map<String, String> variables = new HashMap<>(Map.of("MAKE", "make"));

  private final boolean includes;

  MakeRules(String text) {
    includes = text.lines().anyMatch(line -> line.matches("[-s]?include\\s.*"));
    List<Rule> current = new ArrayList<>();
    for (String line : text.replaceAll("\\\\\\r?\\n", " ").lines().toList()) {
      Matcher variable = VARIABLE.matcher(line);
      Matcher rule = RULE.matcher(line);
      if (line.startsWith("\t")) {
        current.forEach(each -> each.recipe().add(line));
      } else if (variable.matches()) {
        variables.put(variable.group(1), variable.group(2));
      } else if (rule.matches()) {
        current.clear();
        for (String target : words(rule.group(1))) {
          Rule found =
              rules.computeIfAbsent(target, any -> new Rule(new ArrayList<>(), new ArrayList<>()));
          found.needs().addAll(words(rule.group(2)));
          found.recipe().add(rule.group(3));
          current.add(found);
        }
      }
    }
  }

  /** A pattern or an included file may have any. */
  boolean has(String target) {
    return includes || rules.containsKey(target) || rules.containsKey("%");
  }

  /** The commands of these targets and of all that they need; with none, of the first target. */
  List<String> recipesFor(List<String> targets) {
    Deque<String> left = new ArrayDeque<>(targets);
    if (targets.isEmpty()) {
      rules.keySet().stream().filter(name -> !name.startsWith(".")).limit(1).forEach(left::add);
    }
    Set<String> seen = new HashSet<>();
    List<String> recipes = new ArrayList<>();
    while (!left.isEmpty()) {
      String target = left.pop();
      Rule rule = rules.get(target);
      if (rule != null && seen.add(target)) {
        left.addAll(rule.needs());
        rule.recipe().stream()
            .map(line -> expand(line.replaceFirst("^[\\s@+-]+", "")).replace("$$", "$"))
            .forEach(recipes::add);
      }
    }
    return recipes;
  }

  private List<String> words(String text) {
    return List.of(expand(text).strip().split("\\s+", -1));
  }

  private String expand(String text) {
    return REFERENCE
        .matcher(text)
        .replaceAll(
            name ->
                Matcher.quoteReplacement(
                    variables.getOrDefault(name.group(1), "$" + name.group(1))));
  }
}
