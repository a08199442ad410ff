package dev.muster.orchestration.preset.internal.domain;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.muster.core.permission.domain.PermissionPolicy;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.orchestration.preset.internal.domain.AgentSettings.Setting;
import dev.muster.orchestration.preset.internal.domain.ToolRule.Effect;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * Turns the restrictions in an agent's file into a policy. Every key holds at once, in whichever
 * tool's file it stands, and what a policy cannot say counts as a denial.
 */
final class ToolPolicy {
  private static final Set<String> ALLOWING = Set.of("tools", "allowedtools");
  private static final Pattern DENYING =
      Pattern.compile("(?:disallow|exclud|den[yi]|disabl|block|forbid)[a-z]{0,3}tools?");
  private static final Set<String> RULES = Set.of("permission", "permissions");

  /** A rule that has lost its indentation is a key by itself. */
  private static final Set<String> UNINDENTED_RULES = Set.of("edit", "write", "bash");

  /** The keys that set a mode, each with the values that leave it to the run's policy. */
  private static final Map<String, Set<String>> MODES =
      Map.of(
          "permissionmode", Set.of("default", "manual", "acceptedits", "auto", "bypasspermissions"),
          "sandboxmode", Set.of("workspacewrite", "dangerfullaccess"),
          "defaultpermissions", Set.of("workspace", "dangerfullaccess"),
          "approvalpolicy", Set.of("onrequest", "onfailure", "never"),
          "readonly", Set.of("false"));

  private static final Set<String> READ_ONLY_MODES = Set.of("plan", "readonly", "true");

  private final Consumer<String> problems;

  /** The rules of each key, in their order. */
  private final List<List<ToolRule>> keys = new ArrayList<>();

  private boolean readOnlyMode;

  private ToolPolicy(Consumer<String> problems) {
    this.problems = problems;
  }

  /** Whether a key of this name can restrict an agent. */
  static boolean reads(String name) {
    return ALLOWING.contains(name)
        || DENYING.matcher(name).matches()
        || RULES.contains(name)
        || UNINDENTED_RULES.contains(name)
        || MODES.containsKey(name);
  }

  /** {@code WORKSPACE} if the file restricts nothing. Each way that the two differ is a problem. */
  static PermissionPolicy of(AgentSettings settings, Consumer<String> problems) {
    ToolPolicy reader = new ToolPolicy(problems);
    settings.all().forEach(reader::add);
    reader.keys.replaceAll(rules -> rules.stream().flatMap(ToolRule::spelledOut).toList());
    PermissionPolicy policy = reader.policy();
    reader.explain(policy);
    return policy;
  }

  private void add(Setting setting) {
    String name = setting.name();
    Object value = setting.value();
    if (ALLOWING.contains(name)) {
      keys.add(ToolRule.allowing(value));
    } else if (DENYING.matcher(name).matches()) {
      keys.add(ToolRule.denying(value));
    } else if (RULES.contains(name)) {
      keys.add(ToolRule.of(value));
    } else if (UNINDENTED_RULES.contains(name)) {
      keys.add(ToolRule.of(new AgentSettings(List.of(setting))));
    } else if (name.equals("features") && value instanceof AgentSettings features) {
      features
          .values("shelltool")
          .forEach(on -> keys.add(List.of(new ToolRule("shell", ToolRule.ALL, Effect.of(on)))));
    } else if (MODES.containsKey(name)) {
      String written = value instanceof String word ? word : "";
      String mode = TeamNames.letters(written);
      if (!MODES.get(name).contains(mode)) {
        readOnlyMode = true;
        if (!READ_ONLY_MODES.contains(mode)) {
          problems.accept(
              "no policy matches its "
                  + setting.key()
                  + (written.isBlank() ? "" : " '" + Excerpts.line(written, 60) + "'")
                  + ", so it may only read");
        }
      }
    }
  }

  private PermissionPolicy policy() {
    boolean edits = allows(ToolGroup.EDITS);
    // The policies that allow commands allow every other tool too.
    boolean commands =
        allows(ToolGroup.COMMANDS) && denials().stream().noneMatch(rule -> isOther(rule.tool()));
    if (isDenied(ToolGroup.READS)
        || !(allows(ToolGroup.READS) || edits || allows(ToolGroup.COMMANDS))) {
      return PermissionPolicy.NO_TOOLS;
    }
    if (readOnlyMode || !(edits || commands)) {
      return PermissionPolicy.READ_ONLY;
    }
    return !commands
        ? PermissionPolicy.EDITS
        : edits ? PermissionPolicy.WORKSPACE : PermissionPolicy.NO_EDITS;
  }

  private static boolean isOther(String tool) {
    return !tool.equals(ToolRule.ALL) && ToolGroup.of(tool) == ToolGroup.OTHER;
  }

  private boolean allows(ToolGroup group) {
    Set<String> denied = deniedTools();
    Predicate<String> opens =
        tool ->
            tool.equals(ToolRule.ALL)
                || (group.isAllowedBy(tool) && !denied.contains(ToolGroup.key(tool)));
    return !isDenied(group) && keys.stream().allMatch(rules -> isOpen(rules, opens));
  }

  /** A rule that denies all tools holds until a later one allows some. */
  private static boolean isOpen(List<ToolRule> rules, Predicate<String> opens) {
    boolean open = true;
    for (ToolRule rule : rules) {
      if (rule.effect() == Effect.ALLOW) {
        open |= rule.isWhole() && opens.test(rule.tool());
      } else if (rule.tool().equals(ToolRule.ALL)) {
        open = false;
      }
    }
    return open;
  }

  private boolean isDenied(ToolGroup group) {
    return denials().stream().anyMatch(rule -> group.isDeniedBy(rule.tool()));
  }

  /** The rules that hold a named tool back in any way. No other rule undoes one. */
  private List<ToolRule> denials() {
    return rules(rule -> rule.effect() != Effect.ALLOW && !rule.tool().equals(ToolRule.ALL));
  }

  private Set<String> deniedTools() {
    return denials().stream().map(rule -> ToolGroup.key(rule.tool())).collect(toSet());
  }

  private List<ToolRule> rules(Predicate<ToolRule> wanted) {
    return keys.stream().flatMap(List::stream).filter(wanted).toList();
  }

  private void explain(PermissionPolicy policy) {
    Predicate<ToolRule> allowed = rule -> allows(policy, rule.tool());
    Predicate<ToolRule> plainDenial = rule -> rule.effect() == Effect.DENY && rule.isWhole();
    String under = "it runs under the " + policy.label() + " policy, ";
    report(
        under + "since these have a value that Muster does not know: ",
        rule -> rule.effect() == Effect.UNKNOWN && !allowed.test(rule));
    report(
        under + "since a policy cannot ask about single tools: ",
        rule -> rule.effect() == Effect.ASK && !allowed.test(rule));
    report(
        under + "since a policy cannot hold a tool to a pattern: ",
        rule ->
            !rule.isWhole()
                && (rule.effect() == Effect.DENY || rule.effect() == Effect.ALLOW)
                && !allowed.test(rule));
    Set<String> denied = deniedTools();
    boolean edits = allows(ToolGroup.EDITS);
    boolean commands = allows(ToolGroup.COMMANDS);
    report(
        under + "since a policy cannot deny these alone: ",
        plainDenial.and(rule -> deniesOthersToo(rule.tool(), denied, edits, commands)));
    report(
        under + "which may deny these: ",
        rule ->
            rule.effect() == Effect.ALLOW
                && rule.isWhole()
                && !rule.tool().equals(ToolRule.ALL)
                && !allowed.test(rule)
                && !denied.contains(ToolGroup.key(rule.tool())));
    report(
        "these are not held back, since it may use tools that do as much: ",
        rule ->
            rule.effect() != Effect.ALLOW
                && !rule.tool().equals(ToolRule.ALL)
                && allowed.test(rule));
  }

  private static boolean deniesOthersToo(
      String tool, Set<String> denied, boolean edits, boolean commands) {
    if (ToolGroup.READS.isDeniedBy(tool)) {
      return edits || commands;
    }
    // To OpenCode, "edit" stands for all edits. Claude's "Edit" leaves "Write", and the reverse.
    if (tool.equals("Edit") || tool.equals("Write")) {
      return !denied.containsAll(Set.of("edit", "write"));
    }
    return isOther(tool) && commands;
  }

  private static boolean allows(PermissionPolicy policy, String tool) {
    return !tool.equals(ToolRule.ALL)
        && switch (ToolGroup.of(tool)) {
          case READS -> policy != PermissionPolicy.NO_TOOLS;
          case EDITS -> policy == PermissionPolicy.EDITS || policy == PermissionPolicy.WORKSPACE;
          case COMMANDS, AUXILIARY, OTHER ->
              policy == PermissionPolicy.NO_EDITS || policy == PermissionPolicy.WORKSPACE;
        };
  }

  private void report(String what, Predicate<ToolRule> wanted) {
    List<ToolRule> rules = rules(wanted);
    if (!rules.isEmpty()) {
      problems.accept(
          what
              + Excerpts.line(
                  rules.stream().map(ToolRule::label).distinct().collect(joining(", ")), 300));
    }
  }
}
