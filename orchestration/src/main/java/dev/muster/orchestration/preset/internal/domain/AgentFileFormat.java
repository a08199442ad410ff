package dev.muster.orchestration.preset.internal.domain;

import dev.muster.core.permission.domain.PermissionPolicy;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.core.text.internal.Names;
import dev.muster.orchestration.team.domain.Member;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** The tools that keep one file for each agent. */
public enum AgentFileFormat {
  CLAUDE("Claude agents"),
  COPILOT("Copilot agents"),
  OPENCODE("OpenCode agents"),
  GEMINI("Gemini agents"),
  /** Its files are TOML. The others' are front matter, then the prompt. */
  CODEX("Codex agents");

  private static final Pattern MARKDOWN = Pattern.compile("(?i)(\\.agent)?\\.md$");
  private static final Pattern TOML = Pattern.compile("(?i)\\.toml$");
  private static final Pattern README = Pattern.compile("(?i)readme([._-]\\w{2,5})?\\.md");
  private static final Set<String> SWITCHES = Set.of("disable", "disabled");

  private final String team;

  AgentFileFormat(String team) {
    this.team = team;
  }

  /** The name of the team that its agents form. */
  public String team() {
    return team;
  }

  public List<String> folders() {
    return switch (this) {
      case CLAUDE -> List.of(".claude/agents");
      case COPILOT -> List.of(".github/agents");
      case OPENCODE -> List.of(".opencode/agents", ".opencode/agent");
      case GEMINI -> List.of(".gemini/agents");
      case CODEX -> List.of(".codex/agents");
    };
  }

  /** Whether a file of this name is meant as an agent. */
  public boolean takes(String file) {
    return suffix().matcher(file).find()
        && !README.matcher(file).matches()
        && !(this == GEMINI && file.startsWith("_"));
  }

  /** A file's name or path, without the ending that marks it as an agent. */
  public String stem(String file) {
    return suffix().matcher(file).replaceFirst("");
  }

  private Pattern suffix() {
    return this == CODEX ? TOML : MARKDOWN;
  }

  /** Whether this is the file that Squad installs, which stands for the whole Squad. */
  public boolean isCoordinator(String file) {
    return this == COPILOT && file.equalsIgnoreCase("squad.agent.md");
  }

  /** Whether a key of this name can take something away from an agent. */
  static boolean restricts(String name) {
    return ToolPolicy.reads(name) || SWITCHES.contains(name);
  }

  /** Whether a key of this name counts, in front matter. */
  static boolean reads(String name) {
    return restricts(name) || name.equals("name") || name.equals("model");
  }

  /**
   * The agent in a file with front matter, unless it is disabled.
   *
   * @param stem its name if it gives itself none
   * @throws IllegalArgumentException with the reason, if the file holds none
   */
  public Optional<Member> markdown(
      String file, String stem, String text, Consumer<String> problems) {
    FrontMatter header = FrontMatter.parse(text);
    AgentSettings settings = header.settings();
    boolean marked = this == COPILOT && Names.key(file).endsWith(".agent.md");
    if (!header.present() && (!marked || header.body().isEmpty())) {
      throw new IllegalArgumentException("it has no front matter, so it is not read as an agent");
    }
    if (!header.present() && FrontMatterQuoter.mayRestrict(header.body().split("\n\n", 2)[0])) {
      throw new IllegalArgumentException(
          "it is left out, since it restricts its tools outside front matter; begin it with ---");
    }
    if (this == OPENCODE && isDisabled(settings)) {
      return Optional.empty();
    }
    if (this == GEMINI && Names.key(settings.text("kind")).equals("remote")) {
      throw new IllegalArgumentException("it is a remote agent, which Muster cannot run");
    }
    if (this == CLAUDE && settings.text("name").isEmpty()) {
      throw new IllegalArgumentException("its front matter has no name; add a line 'name: ...'");
    }
    return Optional.of(member(stem, settings, header.body(), problems));
  }

  /** As {@link #markdown}, for a TOML file's settings. */
  public Member toml(String stem, AgentSettings settings, Consumer<String> problems) {
    String prompt = settings.text("developerinstructions");
    if (prompt.isEmpty() && settings.text("description").isEmpty()) {
      throw new IllegalArgumentException(
          "it has no developer_instructions, so it is not read as an agent");
    }
    return member(stem, settings, prompt, problems);
  }

  private static boolean isDisabled(AgentSettings settings) {
    List<String> words =
        SWITCHES.stream()
            .flatMap(settings::values)
            .map(value -> value instanceof String word ? Names.key(word) : "")
            .filter(word -> !word.matches("false|no|off|0"))
            .toList();
    if (!words.stream().allMatch(word -> word.matches("true|yes|on|1"))) {
      throw new IllegalArgumentException("it is left out, since 'disable' is not true or false");
    }
    return !words.isEmpty();
  }

  private Member member(
      String stem, AgentSettings settings, String prompt, Consumer<String> problems) {
    String name = this == OPENCODE ? "" : settings.text("name");
    String description = settings.text("description");
    Member plain =
        Member.of(name.isEmpty() ? stem : name, prompt.isEmpty() ? description : prompt)
            .withDescription(description);
    Member member = TeamNames.model(settings.text("model")).map(plain::withModel).orElse(plain);
    reportRepeats(settings, problems);
    PermissionPolicy policy = ToolPolicy.of(settings, problems);
    return policy == PermissionPolicy.WORKSPACE ? member : member.withPermissions(policy);
  }

  private static void reportRepeats(AgentSettings settings, Consumer<String> problems) {
    for (AgentSettings.Setting repeat : settings.repeats()) {
      if (reads(repeat.name()) || repeat.name().equals("description")) {
        problems.accept(repeated(repeat, restricts(repeat.name()) ? "stricter" : "first"));
      }
    }
    for (AgentSettings.Setting setting : settings.all()) {
      if (restricts(setting.name()) && setting.value() instanceof AgentSettings tools) {
        tools.repeats().forEach(repeat -> problems.accept(repeated(repeat, "stricter")));
      }
    }
  }

  private static String repeated(AgentSettings.Setting setting, String which) {
    return "'" + Excerpts.line(setting.key(), 60) + "' is given twice; the " + which + " counts";
  }
}
