package dev.muster.harness;

import static java.util.Objects.requireNonNull;

import dev.muster.core.agent.spi.Agent;
import dev.muster.core.agent.spi.AgentSession;
import dev.muster.orchestration.Muster;
import dev.muster.orchestration.Run;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.team.domain.Member;
import dev.muster.orchestration.team.domain.Team;
import dev.muster.orchestration.workspace.spi.Project;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Three workers in any mode and with any worktrees, and at times an approver among them, whose user
 * also sends messages, stops members and rewinds.
 */
final class SimulatedTrio implements SimulatedTeam {
  private static final List<String> WORKERS = List.of("a", "b", "c");

  private final SimulatedAgent agent;
  private final RunSpec spec;
  private final RunWorktrees project = new RunWorktrees();
  private final List<AgentAttempt> attempts = new ArrayList<>();
  private final Set<String> unread = new HashSet<>();
  private final Set<String> approved = new HashSet<>();
  private boolean judgedComplete;

  SimulatedTrio(SimulatedEnvironment environment, Random setUp) {
    agent = environment.agent;
    Team.Builder team =
        Team.builder("Simulated")
            .mode(pick(setUp, List.of(Team.Mode.values())))
            .worktrees(
                setUp.nextBoolean()
                    ? Team.Worktrees.FULLY_ISOLATED
                    : pick(setUp, List.of(Team.Worktrees.values())));
    WORKERS.forEach(worker -> team.worker(Member.of(worker, "")));
    if (setUp.nextInt(3) == 0) {
      team.approver("b");
    }
    spec = RunSpec.builder(team.build(), "any").build();
  }

  private static <T> T pick(Random random, List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  @Override
  public Team team() {
    return spec.team();
  }

  @Override
  public Project project() {
    return project;
  }

  @Override
  public SimulatedExam exam() {
    return project.exam();
  }

  @Override
  public boolean isParallel() {
    return spec.isParallel();
  }

  @Override
  public Muster.Builder configure(Muster.Builder muster, Agent given) {
    return muster.agent(recordingTurns(Agent.class, given)).effects(project::withRadar);
  }

  /** The simulated agent tells only of its latest turn, so each is noted as it begins. */
  private <T> T recordingTurns(Class<T> port, T real) {
    return port.cast(
        Proxy.newProxyInstance(
            port.getClassLoader(),
            new Class<?>[] {port},
            (proxy, method, arguments) -> {
              try {
                Object result = method.invoke(real, arguments);
                agent
                    .running()
                    .filter(attempt -> !attempts.contains(attempt))
                    .ifPresent(attempts::add);
                return result instanceof AgentSession session
                    ? recordingTurns(AgentSession.class, session)
                    : result;
              } catch (InvocationTargetException e) {
                throw requireNonNull(e.getCause());
              }
            }));
  }

  @Override
  public Optional<AgentAttempt> running(int choice) {
    attempts.removeIf(attempt -> !attempt.isRunning() || !attempt.channel().host.isAlive());
    return attempts.isEmpty()
        ? agent.running()
        : Optional.of(attempts.get(choice / 16 % attempts.size()));
  }

  @Override
  public int interventionWeight() {
    return 4;
  }

  /** Any of these may be refused, which changes nothing. */
  @Override
  public void intervene(Run run, int choice) {
    String member = team().members().get(choice / 8 % team().members().size()).name();
    switch (choice % 8) {
      case 0 -> run.cancel();
      case 1 -> run.send("and more");
      case 2, 3 -> run.send(member, "and you");
      case 4, 5 -> run.stop(member);
      default -> run.rewind(1 + choice / 8 % 2, "again");
    }
  }

  @Override
  public String answer(StoredEvent request, boolean mayEdit, int choice) {
    String purpose = request.field("purpose");
    if (purpose.equals("PLAN")) {
      return choice % 8 == 0
          ? "let me think"
          : WORKERS.stream()
              .skip(choice % 8 == 1 ? 1 : 0)
              .map(worker -> "@worker:" + worker + "\nmake it\n")
              .collect(Collectors.joining());
    }
    String member = request.field("member");
    if (mayEdit && choice % 4 != 0 && !RunCheck.isJudging(request) && !isApprover(member)) {
      project.edit(spec.owner(member));
      if (choice % 7 == 0) {
        project.editTests(spec.owner(member));
      } else if (choice % 7 == 5) {
        project.exam().writeIgnoredFile();
      }
    }
    return RunCheck.verdict(choice);
  }

  private boolean isApprover(String member) {
    return team().approver().equals(Optional.of(member));
  }

  @Override
  public void stored(StoredEvent event) {
    switch (event.type()) {
      case "RunStarted", "RunRewound" -> unread.clear();
      case "MessageSent" -> unread.add(event.field("member"));
      case "MemberTurnRequested" -> unread.remove(event.field("member"));
      case "MemberTurnEnded" -> {
        StoredEvent result = event.inside("result");
        boolean saidYes =
            result.field("outcome").equals("COMPLETED")
                && result.field("text").contains(RunCheck.VERDICT);
        judgedComplete = saidYes && RunCheck.isJudging(event);
        if (saidYes
            && isApprover(event.field("member"))
            && Set.of("WORK", "VERDICT").contains(event.field("purpose"))) {
          approved.add(project.content());
        }
      }
      default -> {}
    }
  }

  @Override
  public boolean isSaved(String member) {
    return project.isSaved(spec.owner(member));
  }

  @Override
  public Optional<String> whyIncomplete() {
    if (team().mode() == Team.Mode.REFLECT && !judgedComplete) {
      return Optional.of("without the judge's verdict");
    }
    if (team().members().stream().map(Member::name).anyMatch(unread::contains)) {
      return Optional.of("before a member had read its message");
    }
    if (team().approver().isPresent()
        && !project.content().isEmpty()
        && !approved.contains(project.content())) {
      return Optional.of("with code that the approver had not approved");
    }
    return project.whyUnfit();
  }
}
