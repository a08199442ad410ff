package dev.muster.examples.command;

import static java.util.stream.Collectors.joining;

import dev.muster.acp.AcpAgent;
import dev.muster.core.MusterException;
import dev.muster.core.agent.spi.Agent;
import dev.muster.core.permission.domain.PermissionPolicy;
import dev.muster.core.session.domain.SessionLimits;
import dev.muster.orchestration.Muster;
import dev.muster.orchestration.RunOptions;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.team.domain.Member;
import dev.muster.orchestration.team.domain.Team;
import dev.muster.review.ReviewOptions;
import dev.muster.review.finding.domain.Finding;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that say who plays each member, and within what limits. */
final class AgentOptions {
  private static final List<PermissionPolicy> POLICIES =
      List.of(
          PermissionPolicy.READ_ONLY,
          PermissionPolicy.EDITS,
          PermissionPolicy.WORKSPACE,
          PermissionPolicy.ASK);
  private static final List<String> WORKERS_OWN =
      List.of(
          "--agent",
          "--reviewer",
          "--quorum",
          "--dismissed",
          "--no-checkpoints",
          "--idle-timeout",
          "--tool-timeout");

  @Option(
      names = "--agent",
      order = 1,
      paramLabel = "[MEMBER=]CMD",
      description =
          "The agent for all members, or for one: claude, codex, copilot, gemini, opencode, qwen, or any ACP agent's command. Repeatable.")
  List<String> agents = new ArrayList<>();

  @Option(
      names = "--model",
      order = 2,
      paramLabel = "[MEMBER=]NAME",
      description =
          "The model for all members, or for one. Repeatable. Default: the team's, else the agent's choice.")
  List<String> models = new ArrayList<>();

  @Option(
      names = "--reviewer",
      order = 3,
      paramLabel = "NAME=CMD",
      description =
          "A reviewer and its agent, as for --agent. With any, their panel must approve the change. Repeatable.")
  List<String> reviewers = new ArrayList<>();

  @Option(
      names = "--quorum",
      order = 4,
      paramLabel = "N",
      description = "How many of those reviewers must be ok to approve. Default: all.")
  @Nullable Integer quorum;

  @Mixin DismissedOption dismissed = new DismissedOption();

  @Option(names = "--no-checkpoints", order = 26, description = "Take no checkpoint at each turn.")
  boolean noCheckpoints;

  @Option(
      names = "--permissions",
      order = 30,
      paramLabel = "POLICY",
      description =
          "How agents' requests are answered: read-only, edits, workspace or ask. Not a sandbox. Default: workspace, or edits in place.")
  @Nullable String permissions;

  @Option(
      names = "--idle-timeout",
      order = 40,
      paramLabel = "D",
      description = "How long a turn may be silent with no tool running. Default: 10m.")
  @Nullable Duration idleTimeout;

  @Option(
      names = "--tool-timeout",
      order = 41,
      paramLabel = "D",
      description = "The same, with a tool running. Default: 10m.")
  @Nullable Duration toolTimeout;

  /** Muster for the project, with these set. */
  Muster open(CommonOptions common) {
    Optional<ReviewOptions> panel = panel(List.of());
    return configure(common.builder(), panel).build();
  }

  Muster.Builder configure(Muster.Builder builder) {
    return configure(builder, panel(List.of()));
  }

  private Muster.Builder configure(Muster.Builder builder, Optional<ReviewOptions> panel) {
    panel.ifPresent(builder::review);
    return noCheckpoints ? builder.noCheckpoints() : builder;
  }

  /** The reviewers, if any were named, with these findings dismissed besides the files'. */
  Optional<ReviewOptions> panel(List<Finding.Known> alsoDismissed) {
    if (reviewers.isEmpty()) {
      if (quorum != null || !dismissed.files.isEmpty()) {
        throw new IllegalArgumentException(
            (quorum != null ? "--quorum" : "--dismissed")
                + " is for a panel, and there is none; add --reviewer, or leave it out");
      }
      return Optional.empty();
    }
    ReviewerOptions named = new ReviewerOptions();
    named.reviewers = reviewers;
    ReviewOptions.Builder panel =
        ReviewOptions.builder()
            .sessionLimits(limits())
            .dismissed(
                Stream.concat(dismissed.findings().stream(), alsoDismissed.stream()).toList());
    named.reviewers().forEach(panel::reviewer);
    Optional.ofNullable(quorum).ifPresent(panel::quorum);
    return Optional.of(panel.build());
  }

  /** Run options for this team, with these set. */
  RunOptions.Builder forTeam(Team team) {
    RunOptions.Builder options = withPolicy();
    assignAgents(team, agents, models, options);
    return options;
  }

  /**
   * Run options for any team, to which a member's value applies if it has that member. What would
   * be wrong at each run of these teams is refused now, as is having agents for none of them.
   */
  Function<Team, RunOptions.Builder> forTeams(List<Team> teams) {
    Function<Team, RunOptions.Builder> forTeam =
        team -> {
          RunOptions.Builder options = withPolicy();
          assignAgents(
              team,
              PerMember.known(agents, team, teams),
              PerMember.known(models, team, teams),
              options);
          return options;
        };
    Set<String> commands = new LinkedHashSet<>();
    Team fitting = teams.get(0);
    for (Team team : teams) {
      PerMember given = PerMember.parse("--agent", PerMember.known(agents, team, teams), team);
      PerMember.parse("--model", PerMember.known(models, team, teams), team);
      team.members().forEach(member -> given.of(member).ifPresent(commands::add));
      if (team.speakers().stream().allMatch(member -> given.of(member).isPresent())) {
        fitting = team;
      }
    }
    RunOptions.Builder unused = forTeam.apply(fitting);
    commands.forEach(command -> AcpAgent.commandLine(command).check());
    return forTeam;
  }

  /** Run options for this team on a fleet, where only the policy and the models are the run's. */
  RunOptions.Builder forFleet(Team team) {
    requireNoneOfAWorkers();
    RunOptions.Builder options = withPolicy();
    chooseModels(team, models, options);
    return options;
  }

  void requireNoneOfAWorkers() {
    words().stream()
        .filter(WORKERS_OWN::contains)
        .findFirst()
        .ifPresent(
            option -> {
              throw new IllegalArgumentException(
                  option
                      + " is for 'muster worker', which alone says what runs there; leave it out");
            });
  }

  /** Sets these for a run that has come to a worker, whatever its team. */
  void configureWorker(RunSpec spec, RunOptions.Builder options) {
    if (permissions != null && policy(permissions) != spec.permissions()) {
      throw new MusterException("the worker takes only runs with --permissions " + permissions);
    }
    Team team = spec.team();
    try {
      assignAgents(team, PerMember.known(agents, team), PerMember.known(models, team), options);
    } catch (IllegalArgumentException e) {
      throw new MusterException("on the worker, " + e.getMessage(), e);
    }
  }

  /** Refuses now what a worker would otherwise find wrong at each run. */
  void checkForAnyTeam() {
    if (agents.isEmpty()) {
      throw new IllegalArgumentException(
          "the worker has no agent; name one, such as --agent claude");
    }
    Optional.ofNullable(permissions).ifPresent(AgentOptions::policy);
    limits();
    Set<Optional<String>> members = new HashSet<>();
    for (String given : agents) {
      Optional<String> member = PerMember.named(given);
      if (!members.add(member.map(name -> name.toLowerCase(Locale.ROOT)))) {
        throw new IllegalArgumentException(
            "--agent is given twice for " + member.orElse("all members") + "; keep one");
      }
      AcpAgent.commandLine(given.substring(member.map(name -> name.length() + 1).orElse(0)))
          .check();
    }
  }

  private RunOptions.Builder withPolicy() {
    RunOptions.Builder options = RunOptions.builder();
    return permissions == null ? options : options.permissions(policy(permissions));
  }

  private void assignAgents(
      Team team, List<String> agents, List<String> models, RunOptions.Builder options) {
    options.sessionLimits(limits());
    PerMember commands = PerMember.parse("--agent", agents, team);
    chooseModels(team, models, options);
    Map<String, Agent> byCommand = new HashMap<>();
    for (Member member : team.members()) {
      Optional<String> command = commands.of(member);
      if (command.isPresent()) {
        options.agent(
            member.name(), byCommand.computeIfAbsent(command.get(), AcpAgent::commandLine));
      } else if (team.speakers().contains(member)) {
        // Muster would refuse it too, but later, and without naming the option.
        throw noAgent(member);
      }
    }
  }

  private static void chooseModels(Team team, List<String> models, RunOptions.Builder options) {
    PerMember names = PerMember.parse("--model", models, team);
    for (Member member : team.members()) {
      names.of(member).ifPresent(model -> options.model(member.name(), model));
    }
  }

  /** Refuses a policy other than the one that a run began with, which it keeps. */
  void requirePolicy(PermissionPolicy began) {
    if (permissions != null && policy(permissions) != began) {
      throw new IllegalArgumentException(
          "the run began with the policy '"
              + began.label()
              + "', and keeps it; leave --permissions out");
    }
  }

  /** The options that chose the agents, the models and their time limits, as words. */
  List<String> words() {
    List<String> words = new ArrayList<>();
    agents.forEach(agent -> words.addAll(List.of("--agent", agent)));
    models.forEach(model -> words.addAll(List.of("--model", model)));
    reviewers.forEach(reviewer -> words.addAll(List.of("--reviewer", reviewer)));
    if (quorum != null) {
      words.addAll(List.of("--quorum", quorum.toString()));
    }
    dismissed.files.forEach(
        file -> words.addAll(List.of("--dismissed", file.toAbsolutePath().toString())));
    if (noCheckpoints) {
      words.add("--no-checkpoints");
    }
    if (idleTimeout != null) {
      words.addAll(List.of("--idle-timeout", idleTimeout.toMillis() + "ms"));
    }
    if (toolTimeout != null) {
      words.addAll(List.of("--tool-timeout", toolTimeout.toMillis() + "ms"));
    }
    return words;
  }

  private SessionLimits limits() {
    SessionLimits.Builder limits = SessionLimits.builder();
    if (idleTimeout != null) {
      limits.idle(idleTimeout);
    }
    if (toolTimeout != null) {
      limits.tool(toolTimeout);
    }
    return limits.build();
  }

  private static PermissionPolicy policy(String label) {
    return POLICIES.stream()
        .filter(policy -> policy.label().equals(label))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "unknown policy '"
                        + TerminalText.line(label, 60)
                        + "'; --permissions takes: "
                        + POLICIES.stream().map(PermissionPolicy::label).collect(joining(", "))));
  }

  private IllegalArgumentException noAgent(Member member) {
    String cure =
        agents.isEmpty()
            ? "name one for the team, such as --agent claude"
            : "add --agent " + member.name() + "=CMD, or --agent CMD for all the rest";
    return new IllegalArgumentException("the member '" + member.name() + "' has no agent; " + cure);
  }
}
